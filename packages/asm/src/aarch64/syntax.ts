/** Writes one instruction for GNU as, from the same row of the table that the encoder reads. */
import { joinHalves } from "@rucc/base/internal";
import { type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { IndexWidth } from "@rucc/mir/internal";
import { aarch64 } from "@rucc/target";
import { type a64, Flow } from "@rucc/target/internal";
import type { Labels } from "../instruction-writer.ts";
import { trailingJump } from "../jumps.ts";
import { formOf } from "./forms.ts";
import { relocationsOf } from "./references.ts";

const EXTENSIONS = { [IndexWidth.Whole]: "lsl", [IndexWidth.Unsigned32]: "uxtw", [IndexWidth.Signed32]: "sxtw" };
const REFERENCES = new Set(["page", "offset", "callee"]);

export function format(func: MachineFunc, block: Block, inst: Inst, labels: Labels): string[] {
  const form = formOf(func, inst);
  const reference = (word: number): string => labels.reference(inst, relocationsOf(func, inst)[word]);
  const lines = (form.flow === Flow.Jump ? [] : form.words).map(({ pieces }, word) =>
    pieces
      .map((piece) => (REFERENCES.has(piece.kind) ? reference(word) : formatPiece(func, block, inst, piece, labels)))
      .join("")
      .replace(" ", "\t"),
  );
  if (form.extension !== undefined) lines.unshift(`.arch_extension\t${form.extension}`);
  // This marks the last instruction of a call through a descriptor, for the linker.
  if (form.callsDescriptor) lines.splice(-1, 0, `.tlsdesccall\t${reference(lines.length - 1)}`);
  const target = inst === func.lastInst(block) ? trailingJump(func, block) : undefined;
  return target === undefined ? lines : [...lines, `b\t${labels.block(target)}`];
}

function formatPiece(func: MachineFunc, block: Block, inst: Inst, piece: a64.Piece, labels: Labels): string {
  switch (piece.kind) {
    case "text":
      return piece.text;
    case "register": {
      const reg = func.reg(func.firstListedOperand(inst) + piece.operand);
      return piece.width === "P" ? aarch64.REGS.name(reg) : `${piece.width.toLowerCase()}${reg & 31}`;
    }
    case "immediate":
      return piece.immediate.format(
        joinHalves(func.immediateLow(inst), func.immediateHigh(inst)),
        formOf(func, inst).bits,
      );
    case "sum":
      return `${aarch64.REGS.name(func.baseReg(inst))}, #${func.displacement(inst)}`;
    case "address":
    case "pair":
      return formatAddress(func, inst);
    default:
      return labels.block(func.successor(block, 0));
  }
}

function formatAddress(func: MachineFunc, inst: Inst): string {
  const base = aarch64.REGS.name(func.baseReg(inst));
  const scale = func.scale(inst);
  if (scale === 0) return func.displacement(inst) === 0 ? `[${base}]` : `[${base}, #${func.displacement(inst)}]`;
  const width = func.indexWidth(inst);
  const index = `${width === IndexWidth.Whole ? "x" : "w"}${func.indexReg(inst)}`;
  if (scale === 1 && width === IndexWidth.Whole) return `[${base}, ${index}]`;
  return `[${base}, ${index}, ${EXTENSIONS[width]}${scale === 1 ? "" : ` #${Math.log2(scale)}`}]`;
}

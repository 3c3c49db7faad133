/** Writes one instruction for GNU as, from the same row of the table that the encoder reads. The assembler compresses it. */
import type { Block, Inst, MachineFunc } from "@rucc/mir";
import { RelocationKind } from "@rucc/object";
import { riscv64 } from "@rucc/target";
import { Flow, type rv } from "@rucc/target/internal";
import type { Labels } from "../instruction-writer.ts";
import { trailingJump } from "../jumps.ts";
import { formOf } from "./forms.ts";
import { highKindOf } from "./references.ts";

export function format(func: MachineFunc, block: Block, inst: Inst, labels: Labels): string[] {
  const { words, flow } = formOf(func, inst);
  const target = inst === func.lastInst(block) ? trailingJump(func, block) : undefined;
  if (flow === Flow.Jump && target === undefined) return [];
  // A row's own labels are the numbers of its words. A low part names its high part, which is the word before.
  const isLabelled = (at: number): boolean =>
    words.some((word, index) => word.target === at || (index === at + 1 && word.reference === "low"));
  const lines = [...words.keys(), words.length].flatMap((index) => {
    const pieces = words.at(index)?.pieces ?? [];
    const text = pieces.map((piece) => formatPiece(func, block, inst, index, piece, labels)).join("");
    return [...(isLabelled(index) ? [`${index}:`] : []), ...(text === "" ? [] : [text.replace(" ", "\t")])];
  });
  return flow === Flow.Branch && target !== undefined ? [...lines, `j\t${labels.block(target)}`] : lines;
}

function formatPiece(
  func: MachineFunc,
  block: Block,
  inst: Inst,
  word: number,
  piece: rv.Piece,
  labels: Labels,
): string {
  const { REGS } = riscv64;
  switch (piece.kind) {
    case "text":
      return piece.text;
    case "register":
      return REGS.name(func.reg(func.firstListedOperand(inst) + piece.operand));
    case "immediate":
      return String(func.immediateLow(inst));
    case "load":
    case "store":
      return `${func.displacement(inst)}(${REGS.name(func.baseReg(inst))})`;
    case "sum":
      return `${REGS.name(func.baseReg(inst))}, ${func.displacement(inst)}`;
    case "local":
      return `${piece.target}${piece.target > word ? "f" : "b"}`;
    case "label":
      return labels.block(func.successor(block, 0));
    case "high":
      return labels.reference(inst, highKindOf(func, inst, formOf(func, inst)) as RelocationKind);
    case "low":
      return `%pcrel_lo(${word - 1}b)`;
    case "index":
      return labels.reference(inst, RelocationKind.ThreadIndexHigh);
    case "callee":
      return labels.reference(inst, RelocationKind.CallPair);
    case "helper":
      return labels.reference(inst, RelocationKind.CallPair, labels.system.threadHelper);
  }
}

/** Encodes one instruction from its row of the table. What the row cannot hold is refused: layout should have split it. */
import { CompileError } from "@rucc/base";
import type { ByteBuffer } from "@rucc/base/internal";
import type { Inst, MachineFunc } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { rvFields } from "@rucc/object/internal";
import { rv } from "@rucc/target/internal";
import { compress, compressBranch, UNCOMPRESSED } from "./compress.ts";
import { highKindOf } from "./references.ts";

/** A label's field is left zero. */
export function encodeWord(func: MachineFunc, inst: Inst, form: rv.RvForm, { opcode, fields }: rv.Word): number {
  let word = opcode;
  for (let index = 0; index < fields.length; index++) {
    const { kind } = fields[index];
    const bits = encodePiece(func, inst, form, fields[index]);
    if (bits === undefined)
      throw new CompileError(
        `${form.name} cannot hold this ${kind === "immediate" ? kind : "address"}`,
        func.locate(inst),
      );
    word |= bits;
  }
  return word;
}

function encodePiece(func: MachineFunc, inst: Inst, form: rv.RvForm, piece: rv.Piece): number | undefined {
  switch (piece.kind) {
    case "register":
      return rv.CODES[func.reg(func.firstListedOperand(inst) + piece.operand)] << piece.shift;
    case "immediate": {
      const { min, max, shift } = piece.immediate;
      const value = func.immediateLow(inst);
      return func.immediateHigh(inst) === value >> 31 && value >= min && value <= max ? value << shift : undefined;
    }
    case "load":
    case "store":
    case "sum": {
      const kind = func.addressKind(inst);
      const offset = func.displacement(inst);
      const hasBase = kind === AddressKind.Register || kind === AddressKind.Fixed;
      if (!hasBase || func.scale(inst) !== 0 || !rv.isSmall(offset)) return undefined;
      return (rv.CODES[func.baseReg(inst)] << 15) | (piece.kind === "store" ? rvFields.store(offset) : offset << 20);
    }
    case "high":
      return highKindOf(func, inst, form) === undefined ? undefined : 0;
    default:
      return 0;
  }
}

/** Appends any row but a branch or a jump to a block. */
export function encodeRow(func: MachineFunc, inst: Inst, form: rv.RvForm, out: ByteBuffer): void {
  const { words } = form;
  if (form.branchesWithin) {
    encodeBranchingRow(func, inst, form, out);
    return;
  }
  for (let index = 0; index < words.length; index++) {
    const word = encodeWord(func, inst, form, words[index]);
    append(out, word, words[index].isPatched ? UNCOMPRESSED : compress(word));
  }
}

/** The distances are known only once each word has its size. */
function encodeBranchingRow(func: MachineFunc, inst: Inst, form: rv.RvForm, out: ByteBuffer): void {
  const { words } = form;
  const full = words.map((word) => encodeWord(func, inst, form, word));
  const short = words.map(({ isPatched, target }, index) =>
    isPatched ? UNCOMPRESSED : (target === -1 ? compress : compressBranch)(full[index]),
  );
  const offsets = [0];
  for (const [index, half] of short.entries()) offsets.push(offsets[index] + (half === UNCOMPRESSED ? 4 : 2));
  words.forEach(({ target }, index) => {
    if (target === -1) append(out, full[index], short[index]);
    else appendBranch(out, full[index], offsets[target] - offsets[index], short[index] !== UNCOMPRESSED);
  });
}

function append(out: ByteBuffer, word: number, half: number): void {
  if (half === UNCOMPRESSED) out.u32(word);
  else out.u16(half);
}

export function appendBranch(out: ByteBuffer, word: number, distance: number, isShort: boolean): void {
  if (isShort) out.u16(compressBranch(word) | rvFields.shortBranch(distance));
  else out.u32(word | rvFields.branch(distance));
}

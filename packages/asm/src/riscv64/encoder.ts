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
export function encodeWord(func: MachineFunc, inst: Inst, form: rv.RvForm, word: rv.Word): number {
  const { registers, immediate, reference } = word;
  const first = func.firstListedOperand(inst);
  let bits = word.opcode;
  for (let index = 0; index < registers.length; index++)
    bits |= rv.CODES[func.reg(first + registers[index].operand)] << registers[index].shift;
  if (immediate !== undefined) {
    const value = func.immediateLow(inst);
    if (func.immediateHigh(inst) !== value >> 31 || value < immediate.min || value > immediate.max)
      refuse(func, inst, "immediate");
    return bits | (value << immediate.shift);
  }
  if (reference === "load" || reference === "store" || reference === "sum") {
    const kind = func.addressKind(inst);
    const offset = func.displacement(inst);
    const hasBase = kind === AddressKind.Register || kind === AddressKind.Fixed;
    if (!hasBase || func.scale(inst) !== 0 || !rv.isSmall(offset)) refuse(func, inst, "address");
    return (
      bits |
      (rv.CODES[func.baseReg(inst)] << 15) |
      (reference === "store" ? rvFields.store(offset) : rvFields.low(offset))
    );
  }
  if (reference === "high" && highKindOf(func, inst, form) === undefined) refuse(func, inst, "address");
  return bits;
}

function refuse(func: MachineFunc, inst: Inst, part: string): never {
  throw new CompileError(`${func.form(inst).name} cannot hold this ${part}`, func.locate(inst));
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

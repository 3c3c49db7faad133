/** Bulk memory operations, atomics without an instruction of their own, and `alloca`. */
import { IntCond, Opcode, RmwOp, Type, type Value } from "@rucc/ir";
import { chunks, MAX_INLINE_BYTES } from "../context/chunks.ts";
import { PAGE_SIZE } from "../context/platform.ts";
import type { Expand, Rewriter } from "../context/rewriter.ts";
import { callLibrary, isTaken } from "./library.ts";
import { copyByLoop, fillByLoop } from "./stand-ins.ts";

function inlineSize({ func }: Rewriter, size: Value): number | undefined {
  const bytes = func.constantLow(size);
  return func.isInt32(size) && bytes >= 0 && bytes <= MAX_INLINE_BYTES ? bytes : undefined;
}

export const copyMemory: Expand = (b, site) => {
  const [destination, source, size] = site.args;
  const bytes = inlineSize(b, size);
  if (bytes === undefined) {
    const name = site.opcode === Opcode.MemCopy ? "memcpy" : "memmove";
    return isTaken(b, name) ? copyByLoop(b, site) : callLibrary(b, name, Type.Void, site.args);
  }
  // Every load comes before any store, so the ranges may overlap.
  const parts = chunks(bytes);
  const values = parts.map(({ type, offset }) => b.load(type, b.offset(source, offset)));
  parts.forEach(({ offset }, index) => {
    b.store(values[index], b.offset(destination, offset));
  });
  return [];
};

const EACH_BYTE = 0x0101_0101_0101_0101n;

export const fillMemory: Expand = (b, site) => {
  const { func } = b;
  const [destination, byte, size] = site.args;
  const bytes = inlineSize(b, size);
  if (bytes === undefined && !isTaken(b, "memset")) {
    const isKnown = func.opcode(byte) === Opcode.Const;
    const int = isKnown ? b.int(Type.I32, func.constantBits(byte)) : b.convert(Opcode.ZExt, Type.I32, byte);
    return callLibrary(b, "memset", Type.Void, [destination, int, size]);
  }
  const known = func.opcode(byte) === Opcode.Const ? func.constantBits(byte) * EACH_BYTE : undefined;
  const word = known ?? b.withConstant(Opcode.Mul, b.convert(Opcode.ZExt, Type.I64, byte), EACH_BYTE);
  if (bytes === undefined) return fillByLoop(b, site, typeof word === "bigint" ? b.int(Type.I64, word) : word);
  for (const { type, offset } of chunks(bytes, known === 0n ? Type.V128 : Type.I64)) {
    let value = typeof word === "bigint" ? func.constantFromBits(type, word) : word;
    if (b.typeOf(value) !== type) value = b.convert(Opcode.Trunc, type, value);
    b.store(value, b.offset(destination, offset));
  }
  return [];
};

const RMW_OPCODES: Readonly<Record<RmwOp, Opcode | undefined>> = {
  [RmwOp.Xchg]: undefined,
  [RmwOp.Add]: Opcode.Add,
  [RmwOp.Sub]: Opcode.Sub,
  [RmwOp.And]: Opcode.And,
  [RmwOp.Nand]: Opcode.And,
  [RmwOp.Or]: Opcode.Or,
  [RmwOp.Xor]: Opcode.Xor,
  [RmwOp.SMin]: Opcode.SMin,
  [RmwOp.SMax]: Opcode.SMax,
  [RmwOp.UMin]: Opcode.UMin,
  [RmwOp.UMax]: Opcode.UMax,
};

/** A read-modify-write as a loop around `cmpxchg`, unless it is one that the machine has. */
export function retryAtomic(native: readonly RmwOp[]): Expand {
  return (b, { inst, type, args: [address, operand] }) => {
    const op = b.func.rmwOp(inst);
    if (native.includes(op)) return undefined;
    const opcode = RMW_OPCODES[op];
    const done = b.cut(inst);
    const loop = b.blockAfter([type]);
    b.jump({ block: loop, args: [b.load(type, address, true)] });
    b.moveTo(loop);
    const expected = b.func.firstParam(loop);
    const combined = opcode === undefined ? operand : b.binary(opcode, expected, operand);
    const desired = op === RmwOp.Nand ? b.withConstant(Opcode.Xor, combined, -1) : combined;
    const [found, succeeded] = b.cmpxchg(b.func.ordering(inst), address, expected, desired);
    b.brIf(succeeded, done, { block: loop, args: [found] });
    return found;
  };
}

/** A narrow `cmpxchg` on the 32 bits around it. It tries again for as long as only the neighbouring bytes were wrong. */
export const exchangeWithinWord: Expand = (b, { inst, type, args: [address, expected, replacement] }) => {
  const done = b.cut(inst);
  const bits = b.convert(Opcode.Bitcast, Type.I64, address);
  const place = b.convert(Opcode.Bitcast, Type.Ptr, b.withConstant(Opcode.And, bits, -4));
  const shift = b.withConstant(Opcode.Shl, b.withConstant(Opcode.And, b.convert(Opcode.Trunc, Type.I32, bits), 3), 3);
  const placed = (value: Value): Value => b.binary(Opcode.Shl, b.extend(value, Type.I32, false), shift);
  const others = b.withConstant(Opcode.Xor, placed(b.int(type, -1)), -1);
  const [before, after] = [placed(expected), placed(replacement)];
  const loop = b.blockAfter([Type.I32]);
  b.jump({ block: loop, args: [b.binary(Opcode.And, b.load(Type.I32, place, true), others)] });
  b.moveTo(loop);
  const neighbours = b.func.firstParam(loop);
  const whole = (part: Value): Value => b.binary(Opcode.Or, neighbours, part);
  const [found, succeeded] = b.cmpxchg(b.func.ordering(inst), place, whole(before), whole(after));
  const old = b.convert(Opcode.Trunc, type, b.binary(Opcode.LShr, found, shift));
  const actual = b.binary(Opcode.And, found, others);
  b.brIf(b.icmp(IntCond.Eq, actual, neighbours), done, { block: loop, args: [actual] });
  return [old, succeeded];
};

/** Lowers the stack a page at a time. Each `stack_restore` touches the new top, so no guard page is stepped over. */
export function allocateOnStack(stackAlign: number): Expand {
  return (b, { inst, args: [size] }) => {
    const moveTop = (top: Value): void => {
      b.inst(Opcode.StackRestore, Type.Void, [b.convert(Opcode.Bitcast, Type.Ptr, top)]);
    };
    const done = b.cut(inst);
    const top = b.convert(Opcode.Bitcast, Type.I64, b.func.result(b.inst(Opcode.StackSave, Type.Ptr)));
    const align = Math.max(b.func.allocaAlign(inst), stackAlign);
    const goal = b.withConstant(Opcode.And, b.binary(Opcode.Sub, top, size), -align);
    const loop = b.blockAfter([Type.I64]);
    b.jump({ block: loop, args: [top] });

    b.moveTo(loop);
    const current = b.func.firstParam(loop);
    moveTop(current);
    const far = b.icmp(IntCond.Ugt, b.binary(Opcode.Sub, current, goal), b.int(Type.I64, PAGE_SIZE));
    b.brIf(far, { block: loop, args: [b.withConstant(Opcode.Sub, current, PAGE_SIZE)] }, done);

    b.moveBefore(inst);
    moveTop(goal);
    return b.convert(Opcode.Bitcast, Type.Ptr, goal);
  };
}

/** The `know-library` pass: does the work of some of the C library's functions in place of calling them. */
import { Builder, CallFlag, FloatCond, type Func, type Inst, IntCond, NO_INST, Opcode, Type } from "@rucc/ir";
import type { Value } from "@rucc/ir";
import { has, integerType, isEquality, mapUses, Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import type { Globals } from "../analysis/globals.ts";
import type { LibraryFunction } from "../analysis/library.ts";
import { argsOf } from "../edit/blocks.ts";

const WORD_SIZES = [8, 4, 2, 1];
const MAX_COMPARED = 16;
/** How much more often `sqrt` is taken to succeed than to fail. */
const USUAL = 2000;

export function knowLibrary(func: Func, flow: ControlFlow, globals: Globals): boolean {
  const { order } = flow.update(func);
  const calls: [Inst, LibraryFunction][] = [];
  for (let index = 0; index < order.length; index++) {
    for (let inst = func.firstInst(order.get(index)); inst !== NO_INST; inst = func.nextInst(inst)) {
      const callee =
        func.opcode(inst) === Opcode.Call &&
        (func.callFlags(inst) & ~CallFlag.NoCollect) === 0 &&
        func.landing(inst) === undefined
          ? globals.libraryCallee(func, inst)
          : undefined;
      if (callee !== undefined) calls.push([inst, callee]);
    }
  }
  const builder = new Builder(func);
  let used: Set<Value> | undefined;
  /** For more than a test of whether it is zero. */
  const isUsed = (call: Inst): boolean => (used ??= usedForMoreThanZero(func)).has(func.result(call));
  let changed = false;
  for (const [call, callee] of calls.toReversed()) {
    builder.moveBefore(call);
    if (callee.opcode === Opcode.Sqrt && globals.mayWrite(func, call)) {
      // One whose result is unused is the guarded call, from a callee that has been inlined.
      if (!isUsed(call)) continue;
      guardRoot(builder, call);
      flow.invalidate();
    } else {
      const result = compute(
        builder,
        globals,
        callee,
        argsOf(func, call)
          .slice(1)
          .map((arg) => func.resolve(arg)),
        () => isUsed(call),
      );
      if (result === undefined) continue;
      func.removeInst(call);
      func.replace(func.result(call), result);
    }
    changed = true;
  }
  func.resolveAliases();
  return changed;
}

function compute(
  builder: Builder,
  globals: Globals,
  { name, opcode }: LibraryFunction,
  args: Value[],
  needsOrder: () => boolean,
): Value | undefined {
  const { func } = builder;
  const [first, second, size] = args;
  if (opcode !== undefined && !has(opcode, Trait.Bulk)) return builder.unary(opcode, first);
  if (opcode !== undefined) {
    builder.inst(opcode, Type.Void, [
      first,
      opcode === Opcode.MemSet ? builder.convert(Opcode.Trunc, Type.I8, second) : second,
      size,
    ]);
    return first;
  }
  switch (name) {
    case "abs":
    case "labs":
    case "llabs":
      return builder.binary(Opcode.SMax, first, builder.binary(Opcode.Sub, builder.int(func.type(first), 0), first));
    case "strlen": {
      const length = globals.lengthOfString(func, first);
      return length === undefined ? undefined : builder.int(Type.I64, length);
    }
    case "memcmp":
    case "bcmp": {
      const count = func.isInt32(size) ? func.constantLow(size) : -1;
      if (count < 0 || count > MAX_COMPARED) return undefined;
      if (count === 0) return builder.int(Type.I32, 0);
      // Its value may be any that has the right sign, but a program that prints it should print the same at every level.
      return name === "memcmp" && needsOrder() ? undefined : differ(builder, first, second, count);
    }
    default:
      return undefined;
  }
}

/** Two words that may overlap cover any size up to twice theirs. */
function differ(builder: Builder, first: Value, second: Value, count: number): Value {
  const size = WORD_SIZES.find((each) => each <= count) as number;
  const wordsAt = (offset: number): Value[] =>
    [first, second].map((start) => builder.load(integerType(size * 8), builder.offset(start, offset)));
  let [left, right] = wordsAt(0);
  if (size < count) {
    left = builder.binary(
      Opcode.Or,
      builder.binary(Opcode.Xor, left, right),
      builder.operation(Opcode.Xor, wordsAt(count - size)),
    );
    right = builder.int(integerType(size * 8), 0);
  }
  return builder.convert(Opcode.ZExt, Type.I32, builder.icmp(IntCond.Ne, left, right));
}

function usedForMoreThanZero(func: Func): Set<Value> {
  const values = new Set<Value>();
  const zero = func.constant(Type.I32, 0, 0);
  mapUses(func, (value, user) => {
    const isTest = func.opcode(user) === Opcode.Icmp && isEquality(func.intCond(user)) && func.arg(user, 1) === zero;
    if (!isTest && func.opcode(value) === Opcode.Call) values.add(value);
    return value;
  });
  return values;
}

/** The library is still called for a negative operand, to set `errno`. Its result is not needed. */
function guardRoot(builder: Builder, call: Inst): void {
  const { func } = builder;
  const block = func.blockOf(call);
  const operand = func.resolve(func.arg(call, 1));
  const root = builder.unary(Opcode.Sqrt, operand);
  const rest = func.splitBlock(func.nextInst(call));
  const failure = builder.createBlock();
  builder.moveTo(block);
  func.removeInst(call);
  builder.brIf(builder.fcmp(FloatCond.Olt, operand, builder.int(func.type(operand), 0)), failure, rest);
  func.setEdgeWeight(func.edge(func.lastInst(block), 0), 1);
  func.setEdgeWeight(func.edge(func.lastInst(block), 1), USUAL);
  builder.moveTo(failure);
  builder.callAddress(func.callSignature(call), func.arg(call, 0), [operand]);
  builder.jump(rest);
  func.replace(func.result(call), root);
}

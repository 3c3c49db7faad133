/**
 * The `reduce-strength` pass: rewrites the addresses of a loop so that a turn does no more than an addressing mode can.
 *
 * The invariant terms of an address are summed ahead of the loop. If what is left is more than one value times a scale, and
 * is affine, the address becomes a pointer that each turn steps on. Addresses that differ by a constant share all that.
 */
import { Builder, type Func, type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { addressOf, isPlainAccess } from "../analysis/aliases.ts";
import { argsOf } from "../edit/blocks.ts";
import type { LoopContext } from "./context.ts";
import { LinearSum } from "./linear.ts";
import { Recurrences } from "./recurrences.ts";

const SCALES = new Set([1n, 2n, 4n, 8n]);
/** Each takes a register. */
const MAX_BASES = 6;

export function reduceStrength(func: Func, context: LoopContext): boolean {
  return context.transform(func, (loop) => {
    const recurrences = new Recurrences(loop, false);
    const groups = new Map<string, { sum: LinearSum; accesses: [Inst, bigint][] }>();
    for (const access of loop.insts) {
      if (!isPlainAccess(func, access) || !loop.runsEveryTurn(func.blockOf(access))) continue;
      const sum = new LinearSum(func, (value) => loop.defines(value)).add(addressOf(func, access));
      const key = [...sum.terms].map(String).sort().join(" ");
      const group = groups.get(key) ?? { sum, accesses: [] };
      if (formOfSum(recurrences, sum) === undefined || (groups.size === MAX_BASES && !groups.has(key))) continue;
      group.accesses.push([access, sum.constant]);
      groups.set(key, group);
    }
    if (groups.size === 0) return undefined;
    return () => {
      const builder = new Builder(func);
      for (const { sum, accesses } of groups.values()) {
        const shared = rewrite(builder, recurrences, sum, accesses[0][0]);
        for (const [access, constant] of accesses) {
          builder.moveBefore(access);
          func.setArg(
            access,
            func.argCount(access) - 1,
            builder.binary(Opcode.PtrAdd, shared, builder.int(Type.I64, constant)),
          );
        }
      }
      return true;
    };
  });
}

/** Undefined if it is as good as it can be made. */
function formOfSum(recurrences: Recurrences, { terms }: LinearSum): "indexed" | "stepped" | undefined {
  const { func } = recurrences.loop;
  const all = [...terms];
  const pointers = all.filter(([value]) => func.type(value) === Type.Ptr);
  const varying = all.filter(([value]) => !recurrences.isInvariant(value));
  if (pointers.length !== 1 || pointers[0][1] !== 1n || varying.length === 0) return undefined;
  const [[index, factor]] = varying;
  const isAffine = varying.every(([value]) => recurrences.stepOf(value) !== undefined);
  const isIndex = varying.length === 1 && (!isAffine || (recurrences.loop.isCarried(index) && SCALES.has(factor)));
  if (!isIndex) return isAffine ? "stepped" : undefined;
  return all.length > 2 && index !== pointers[0][0] ? "indexed" : undefined;
}

/** The address without its constant, for use from `first` on. */
function rewrite(builder: Builder, recurrences: Recurrences, sum: LinearSum, first: Inst): Value {
  const { loop } = recurrences;
  const { func } = loop;
  const all = [...sum.terms];
  const isPointer = ([value]: [Value, bigint]): boolean => func.type(value) === Type.Ptr;
  const scaled = (value: Value, factor: bigint): Value =>
    builder.binary(Opcode.Mul, value, builder.int(Type.I64, factor));
  /** Of some terms, the pointer among them, on one turn. */
  const total = (terms: readonly [Value, bigint][], turn: number): Value => {
    const on = recurrences.on(builder, builder.int(Type.I64, turn));
    const base = on((terms.find(isPointer) as [Value, bigint])[0]);
    return terms
      .filter((term) => !isPointer(term))
      .reduce((address, [value, factor]) => builder.binary(Opcode.PtrAdd, address, scaled(on(value), factor)), base);
  };
  const varying = all.filter(([value]) => !recurrences.isInvariant(value));
  builder.moveBefore(func.lastInst(loop.preheader));
  if (formOfSum(recurrences, sum) === "indexed") {
    const base = total(
      all.filter((term) => !varying.includes(term)),
      0,
    );
    builder.moveBefore(first);
    return builder.binary(Opcode.PtrAdd, base, scaled(...varying[0]));
  }
  const step = varying
    .map(([value, factor]) => scaled(stepValue(builder, recurrences, value), factor))
    .reduce((a, b) => builder.binary(Opcode.Add, a, b));
  return loop.carry(total(all, 0), (pointer) => {
    builder.moveBefore(func.lastInst(loop.latch));
    return builder.binary(Opcode.PtrAdd, pointer, step);
  });
}

/** The step of an affine i64 or pointer. */
function stepValue(builder: Builder, recurrences: Recurrences, value: Value): Value {
  const { func } = builder;
  const step = recurrences.stepOf(value);
  if (typeof step === "bigint") return builder.int(Type.I64, step);
  if (recurrences.loop.isCarried(value)) return recurrences.incrementOf(value) as Value;
  const [first, second] = [0, 1].map((turn) => recurrences.on(builder, builder.int(Type.I64, turn)));
  if (func.opcode(value) === Opcode.Mul) {
    const [left, right] = argsOf(func, value).map((arg) =>
      recurrences.isInvariant(arg) ? first(arg) : stepValue(builder, recurrences, arg),
    );
    return builder.binary(Opcode.Mul, left, right);
  }
  const number = (of: Value): Value =>
    func.type(of) === Type.Ptr ? builder.convert(Opcode.Bitcast, Type.I64, of) : of;
  return builder.binary(Opcode.Sub, number(second(value)), number(first(value)));
}

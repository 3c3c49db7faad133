/**
 * The `widen-counters` pass: a narrow counter that cannot wrap, and that is extended to index memory, becomes an i64. The
 * extension moves inward through arithmetic that cannot wrap either, until it is only of invariants.
 */
import { Builder, Fact, type Func, type Inst, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { allowedFacts, INT_CONDS, mapUses, NO_WRAP } from "@rucc/ir/internal";
import { hasRange } from "../analysis/ranges.ts";
import { argsOf } from "../edit/blocks.ts";
import type { LoopContext } from "./context.ts";
import type { Loop } from "./loop.ts";

const MAX_DEPTH = 6;

export function widenCounters(func: Func, context: LoopContext): boolean {
  const replaced = new Map<Value, Value>();
  const changed = context.transform(func, (loop) => {
    const wideners = [Opcode.SExt, Opcode.ZExt].map((opcode) => new Widener(loop, opcode));
    const extensions = wideners.map((widener) => loop.insts.filter((inst) => widener.suits(inst)));
    if (extensions.every(({ length }) => length === 0)) return undefined;
    return () => {
      // A counter is widened one way only. Where both give the same, it serves for both.
      const counters = new Map<Value, [Value, Widener]>();
      for (const [index, widener] of wideners.entries()) {
        for (const inst of extensions[index])
          if (widener.canShare(func.arg(inst, 0), counters))
            replaced.set(func.result(inst), widener.widen(func.arg(inst, 0), counters));
      }
      for (const inst of loop.insts.filter((each) => func.opcode(each) === Opcode.Icmp)) {
        const wide = wideners.map((widener) => widener.compare(inst, counters)).find((value) => value !== undefined);
        if (wide !== undefined) replaced.set(func.result(inst), wide);
      }
      const builder = new Builder(func);
      builder.moveBefore(func.firstInst(loop.header));
      for (const [narrow, [wide]] of counters)
        replaced.set(narrow, builder.convert(Opcode.Trunc, func.type(narrow), wide));
      return true;
    };
  });
  if (changed) mapUses(func, (value) => replaced.get(value) ?? value);
  return changed;
}

/** By narrow counter: the wide one, and what made it. */
type Counters = Map<Value, [Value, Widener]>;

class Widener {
  private readonly loop: Loop;
  private readonly func: Func;
  private readonly extension: Opcode;
  private readonly fact: Fact;
  private readonly wide = new Map<Value, Value>();

  constructor(loop: Loop, extension: Opcode) {
    this.loop = loop;
    this.func = loop.func;
    this.extension = extension;
    this.fact = extension === Opcode.SExt ? Fact.NoSignedWrap : Fact.NoUnsignedWrap;
  }

  suits(inst: Inst): boolean {
    const { func } = this;
    return (
      func.opcode(inst) === this.extension &&
      func.type(inst) === Type.I64 &&
      (this.countersOf(func.arg(inst, 0))?.length ?? 0) > 0
    );
  }

  canShare(value: Value, counters: Counters): boolean {
    return (
      this.countersOf(value)?.every(
        (counter) => (counters.get(counter)?.[1] ?? this) === this || this.isNatural(counter),
      ) === true
    );
  }

  /** The same comparison of wide values, if its counters are wide already. */
  compare(icmp: Inst, counters: Counters): Value | undefined {
    const { func } = this;
    const args = argsOf(func, icmp);
    if (this.extension === Opcode.ZExt && INT_CONDS[func.intCond(icmp)].order === "signed") return undefined;
    const used = args.flatMap((arg) => this.countersOf(arg) ?? NO_VALUE);
    if (used.length === 0 || !used.every((counter) => counters.get(counter)?.[1] === this)) return undefined;
    const builder = new Builder(func);
    const [left, right] = args.map((arg) => this.widen(arg, counters));
    builder.moveBefore(icmp);
    return builder.icmp(func.intCond(icmp), left, right);
  }

  widen(value: Value, counters: Counters): Value {
    const { func, loop } = this;
    const known = this.wide.get(value) ?? counters.get(value)?.[0];
    if (known !== undefined && (loop.defines(value) || this.wide.has(value))) return known;
    const builder = new Builder(func);
    let made: Value;
    if (!loop.defines(value)) {
      builder.moveBefore(func.lastInst(loop.preheader));
      made = builder.convert(this.extension, Type.I64, value);
    } else if (loop.isCarried(value)) {
      made = loop.carry(this.widen(loop.initial(value), counters), (param) => {
        counters.set(value, [param, this]);
        return this.widen(loop.next(value), counters);
      });
    } else {
      const [left, right] = argsOf(func, value).map((arg) => this.widen(arg, counters));
      // Widening a counter has widened its increment.
      if (this.wide.has(value)) return this.wide.get(value) as Value;
      builder.moveBefore(func.definition(value));
      made = builder.binary(func.opcode(value), left, right);
    }
    this.wide.set(value, made);
    return made;
  }

  /** The counters that a value is made of, or undefined if it may wrap. */
  private countersOf(value: Value, depth = MAX_DEPTH): Value[] | undefined {
    const { func, loop } = this;
    if (!loop.defines(value)) return [];
    if (loop.isCarried(value)) return this.isCounter(value) ? [value] : undefined;
    if (depth === 0 || !this.cannotWrap(value)) return undefined;
    const [left, right] = argsOf(func, value).map((arg) => this.countersOf(arg, depth - 1));
    return left && right && [...left, ...right];
  }

  private cannotWrap(value: Value): boolean {
    const { func } = this;
    const isScalar = hasRange(func.type(value)) && func.type(value) !== Type.I64;
    if (func.opcode(value) === Opcode.Shl && !func.isInt32(func.arg(value, 1))) return false;
    return isScalar && (allowedFacts(func.opcode(value)) & func.facts(value) & this.fact) !== 0;
  }

  private isCounter(param: Value): boolean {
    const { func, loop } = this;
    const next = loop.next(param);
    if (func.opcode(next) !== Opcode.Add && func.opcode(next) !== Opcode.Sub) return false;
    const [left, right] = argsOf(func, next);
    return this.cannotWrap(next) && (left === param ? !loop.defines(right) : right === param && !loop.defines(left));
  }

  /** Whether it starts at 0 or above, and goes up without wrapping in either sense. */
  private isNatural(counter: Value): boolean {
    const { func, loop } = this;
    const isSmall = (value: Value): boolean => func.isInt32(value) && func.constantLow(value) >= 0;
    const next = loop.next(counter);
    return (
      func.opcode(next) === Opcode.Add &&
      func.facts(next) === NO_WRAP &&
      isSmall(loop.initial(counter)) &&
      isSmall(func.arg(next, 1))
    );
  }
}

/**
 * The `bound-values` pass: decides comparisons and overflow checks by ranges, divides without a sign where there is none,
 * and marks the arithmetic of loops that cannot wrap.
 *
 * The marks come first, since they are what shows that a counter only goes up. Nothing is replaced until every question has
 * been asked, for the answers rest on the branches as they were.
 */
import { type Block, Builder, Fact, type Func, type Inst, NO_INST, Opcode, Type, type Value } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { exactRange, hasRange, isWithin, Ranges, wholeRange } from "../analysis/ranges.ts";

/** The plain operation of each checked one, and whether it is signed. */
const CHECKED = new Map<Opcode, readonly [Opcode, boolean]>([
  [Opcode.SAddOverflow, [Opcode.Add, true]],
  [Opcode.SSubOverflow, [Opcode.Sub, true]],
  [Opcode.SMulOverflow, [Opcode.Mul, true]],
  [Opcode.UAddOverflow, [Opcode.Add, false]],
  [Opcode.USubOverflow, [Opcode.Sub, false]],
  [Opcode.UMulOverflow, [Opcode.Mul, false]],
]);
const UNSIGNED = new Map([
  [Opcode.SDiv, Opcode.UDiv],
  [Opcode.SRem, Opcode.URem],
]);

export function boundValues(func: Func, flow: ControlFlow): boolean {
  const loops = flow.loops(func);
  let ranges = new Ranges(func, flow);
  const builder = new Builder(func);
  const replaced: [Inst, ...Value[]][] = [];
  const sweep = (visit: (inst: Inst, block: Block) => Value[] | undefined): boolean => {
    for (let index = 0; index < flow.order.length; index++) {
      const block = flow.order.get(index);
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        if (!func.is(inst, Trait.Arithmetic | Trait.Compares) || !hasRange(func.type(func.arg(inst, 0)))) continue;
        builder.moveBefore(inst);
        const results = visit(inst, block);
        if (results !== undefined) replaced.push([inst, ...results]);
      }
    }
    for (const [inst, ...results] of replaced) {
      func.removeInst(inst);
      results.forEach((result, index) => {
        func.replace(func.result(inst, index), result);
      });
    }
    func.resolveAliases();
    return replaced.splice(0).length > 0;
  };

  const dropsChecks = sweep((inst, block) => mark(builder, ranges, inst, loops.depth(block) > 0));
  if (dropsChecks) ranges = new Ranges(func, flow);
  return sweep((inst) => decide(builder, ranges, inst)) || dropsChecks;
}

function wrapFacts(func: Func, ranges: Ranges, inst: Inst, opcode: Opcode): Fact {
  const known = ranges.at(func.blockOf(inst));
  const [x, y] = [func.arg(inst, 0), func.arg(inst, 1)];
  const [left, right] = [ranges.of(x, known), ranges.of(y, known)];
  const exact = exactRange(opcode, left, right);
  const isPromised = opcode === func.opcode(inst) && (func.facts(inst) & Fact.NoSignedWrap) !== 0;
  const signed = isPromised || isWithin(exact, wholeRange(func.type(inst)));
  const isNatural = signed && left.min >= 0n && right.min >= 0n && exact.min >= 0n;
  const isNext = opcode === Opcode.Add && right.min === 1n && right.max === 1n && ranges.isBelowSomething(x, known);
  return (signed ? Fact.NoSignedWrap : Fact.None) | (isNatural || isNext ? Fact.NoUnsignedWrap : Fact.None);
}

function mark(builder: Builder, ranges: Ranges, inst: Inst, isInLoop: boolean): Value[] | undefined {
  const { func } = builder;
  const opcode = func.opcode(inst);
  if (isInLoop && (opcode === Opcode.Add || opcode === Opcode.Sub || opcode === Opcode.Mul)) {
    func.setFacts(inst, func.facts(inst) | wrapFacts(func, ranges, inst, opcode));
    return undefined;
  }
  const checked = func.resultCount(inst) === 2 ? CHECKED.get(opcode) : undefined;
  if (checked === undefined) return undefined;
  const facts = wrapFacts(func, ranges, inst, checked[0]);
  if ((facts & (checked[1] ? Fact.NoSignedWrap : Fact.NoUnsignedWrap)) === 0) return undefined;
  const result = builder.binary(checked[0], func.arg(inst, 0), func.arg(inst, 1));
  func.setFacts(result, facts);
  return [result, builder.int(Type.I1, 0)];
}

function decide(builder: Builder, ranges: Ranges, inst: Inst): Value[] | undefined {
  const { func } = builder;
  const known = ranges.at(func.blockOf(inst));
  const [left, right] = [func.arg(inst, 0), func.arg(inst, func.argCount(inst) - 1)];
  if (func.opcode(inst) === Opcode.Icmp) {
    if (ranges.proves(func.intCond(inst), left, right, known)) return [builder.int(Type.I1, 1)];
    return ranges.proves(func.intCond(inst) ^ 1, left, right, known) ? [builder.int(Type.I1, 0)] : undefined;
  }
  const unsigned = func.is(inst, Trait.Divides) ? UNSIGNED.get(func.opcode(inst)) : undefined;
  if (unsigned === undefined || ranges.of(right, known).min < 0n || ranges.of(left, known).min < 0n) return undefined;
  return [builder.binary(unsigned, left, right)];
}

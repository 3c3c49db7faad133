/** What must be true of a selection rule, stated over the flattened form that the matcher runs. */
import { Opcode, Type } from "@rucc/ir";
import { bitsOf, has, isFloat } from "@rucc/ir/internal";
import { NONE, RuleTable, TestKind } from "../../../codegen/src/rules/rule-table.ts";
import { Transform } from "../../../codegen/src/rules/rule.ts";
import { SignBits, ZeroBits } from "../../../codegen/src/analysis/upper-bits.ts";
import { product, range } from "./choices.ts";
import { refines } from "./ir.ts";
import { Processor } from "./processor.ts";
import { all, constant, TRUE, variable } from "./smt.ts";

const isConstant = ({ kind }) => kind === TestKind.Constant;
const isFlags = ({ kind }) => kind === TestKind.Flags || kind === TestKind.FreshFlags;

/** A constant as the compiler holds it: extended by its sign, unless it is an i1. */
const held = (value) => (value.width === 1 ? value.zext(64) : value.sext(64));

/** The guard of the leaf at a place, as the rule states it. */
const guardAt = ({ places }, place) => [...places].find(([, own]) => own === place)?.[0].guard;

/** A function guard is taken to let every constant through. */
function passesGuard(guard, value) {
  const number = held(value);
  const isInt32 = number.eq(number.slice(0, 32).sext(64));
  if (guard === "any") return isInt32;
  if (guard === "positive") return all(isInt32, number.sgt(0));
  if (guard === "count") return number.ult(value.width);
  if (guard === "low-ones") return all(number.sgt(0), number.and(number.add(1)).eq(0));
  if (guard === "one-bit") return all(value.ne(0), value.and(value.sub(1)).eq(0));
  return typeof guard === "number" ? number.eq(guard) : TRUE;
}

/** The values that the leaf at a place can have. The solver multiplies quickly only by a power of two that it knows. */
function valuesOf(test, place, guard) {
  const width = test.kind === TestKind.Address ? 64 : isFlags(test) ? 1 : bitsOf(test.type);
  if (test.kind === TestKind.Operation || test.kind === TestKind.Same) return [undefined];
  if (typeof guard === "number") return [constant(width, guard)];
  if (guard !== "power-of-two") return [variable(`operand${place}`, width)];
  return range(Math.max(Math.min(width, 32) - 1, 1)).map((bit) => constant(width, 2 ** bit));
}

function immediateOf({ constant: place, transform, immediate }, values) {
  if (place === NONE) return constant(64, immediate);
  const { width } = values[place];
  const number = held(values[place]);
  return {
    [Transform.None]: () => number,
    [Transform.Log2]: () => number.ctz(),
    [Transform.MinusOne]: () => number.sub(1),
    [Transform.Negate]: () => number.neg(),
    [Transform.LeadingZeros]: () => number.clz(),
    [Transform.ShiftCount]: () => number.and(63),
    [Transform.Unsigned]: () => values[place].zext(64),
    [Transform.Complement]: () => number.neg().and(width - 1),
  }[transform]();
}

/** A register that holds a value, with anything at all in the bits that the rule has no right to. */
function inRegister({ type, mask }, value, place, { inFloatRegister }) {
  if (isFloat(type) && inFloatRegister !== undefined) return inFloatRegister(value);
  const junk = variable(`junk${place}`, type <= Type.I64 ? 64 : 128);
  if (mask === 0) return junk.withLow(value);
  return junk.and(~mask).or(value.zext(64).and(mask));
}

/** The pattern as a tree. Each node is a test with its place, and the root is made to look like one. */
function treeOf({ rule: { pattern }, tests }, variant) {
  const nodes = [{ ...pattern, kind: TestKind.Operation, variant }, ...tests].map((test, place) => ({
    ...test,
    place,
    args: [],
  }));
  for (const node of nodes.slice(1))
    nodes[node.parent].args[node.arg] = node.kind === TestKind.Same ? nodes[node.twin] : node;
  return nodes[0];
}

function evaluate(evaluation, node, values) {
  if (node.kind !== TestKind.Operation) return [values[node.place]];
  const args = node.args.map((arg) => evaluate(evaluation, arg, values)[0]);
  return evaluation.apply(node.opcode, node.type, node.variant, args);
}

const resultType = ({ opcode, type }) => (opcode === Opcode.Icmp || opcode === Opcode.Fcmp ? Type.I1 : type);
const isExtended = (extend) => (register, type) => register.eq(register.slice(0, bitsOf(type))[extend](64));
const [hasZeros, hasSign] = ["zext", "sext"].map(isExtended);

/** Each analysis, with what it promises. Its leaves may come from these operations, and it then relies on this of them. */
const ANALYSES = [
  { Analysis: ZeroBits, leaves: "leavesZeros", isClean: hasZeros, sources: { [Opcode.ZExt]: hasZeros } },
  {
    Analysis: SignBits,
    leaves: "leavesSigns",
    isClean: hasSign,
    sources: { [Opcode.SExt]: hasSign, [Opcode.ZExt]: (...leaf) => all(hasZeros(...leaf), hasSign(...leaf)) },
  },
];

/** Asks the real analysis about the pattern, given by place the operations that some of its leaves come from. */
function isTakenAsClean(analysis, root, sources) {
  const opcodeOf = (node) =>
    node.kind === TestKind.Operation || isConstant(node) ? node.opcode : (sources.get(node.place) ?? Opcode.Opaque);
  analysis.begin({
    opcode: opcodeOf,
    is: (node, trait) => has(opcodeOf(node), trait),
    type: resultType,
    argCount: ({ args }) => args.length,
    arg: ({ args }, index) => args[index],
    isInt32: isConstant,
    constantLow: ({ place }) => (sources.get(place) === Opcode.ZExt ? 0 : -1),
  });
  return analysis.isClean(root);
}

/** That the result is already extended wherever selection would drop an extension of it. */
function keepsUpperBits(backend, { tests }, root, values, registers, result) {
  const type = resultType(root);
  if (result === undefined || result.width !== 64 || type > Type.I32) return TRUE;
  const places = range(tests.length + 1).filter(
    (place) => place > 0 && (isConstant(tests[place - 1]) || tests[place - 1].kind === TestKind.Register),
  );
  const claims = ANALYSES.filter(({ leaves }) => backend[leaves]).flatMap(({ Analysis, leaves, isClean, sources }) => {
    const analysis = new Analysis(backend[leaves], false);
    if (isTakenAsClean(analysis, root, new Map())) return isClean(result, type);
    const choices = places.map((place) => [[], ...Object.keys(sources).map((opcode) => [[place, Number(opcode)]])]);
    const relied = ([place, opcode]) => sources[opcode](registers[place] ?? held(values[place]), tests[place - 1].type);
    return product(choices)
      .map((choice) => choice.flat())
      .filter((choice) => isTakenAsClean(analysis, root, new Map(choice)))
      .map((choice) => all(...choice.map(relied)).implies(isClean(result, type)));
  });
  return all(...claims);
}

/** That a float is left in its register as other instructions need it. */
function keepsFloatWhole({ inFloatRegister }, root, result) {
  const type = resultType(root);
  if (result === undefined || inFloatRegister === undefined || !isFloat(type)) return TRUE;
  return result.eq(inFloatRegister(result.slice(0, bitsOf(type))));
}

/** `cond` is the machine condition that stands for the flags leaf, and `swaps` whether the tied operands change places. */
function claimFor(flat, semantics, backend, { values, variant, cond, swaps }) {
  const { tests, emissions, tied, untied } = flat;
  const placeOf = (isWanted) => tests.findIndex(isWanted) + 1;
  const assumptions = [];
  const registers = [];
  tests.forEach((test, index) => {
    if (test.kind === TestKind.Register)
      registers[index + 1] = inRegister(test, values[index + 1], index + 1, semantics);
    else if (isConstant(test)) assumptions.push(passesGuard(guardAt(flat, index + 1), values[index + 1]));
  });

  const cpu = new Processor(semantics);
  const swapped = (place) => (swaps && (place === tied || place === untied) ? tied + untied - place : place);
  for (const emission of emissions) {
    const { forms, uses, literal, place } = emission;
    if (forms.length > 1) {
      cpu.forgetFlags();
      assumptions.push(semantics.holds(cond, cpu.flags).eq(values[placeOf(isFlags)].eq(1)));
    }
    const form = forms[forms.length > 1 ? cond ^ Number(swaps) : 0];
    const at = values[placeOf(({ kind }) => kind === TestKind.Address)];
    const address = literal === undefined ? at : { literal: constant(64, literal) };
    const inputs = uses.map((use) => registers[swapped(use)]);
    const defined = cpu.execute(form, inputs, immediateOf(emission, values), address);
    defined.forEach((register, index) => (registers[place + index] = register));
  }

  const root = treeOf(flat, variant);
  const results =
    flat.conds === undefined
      ? flat.results.map((place) => registers[place])
      : [semantics.holds(flat.conds[variant], cpu.flags).toBits(1)];
  const claim = refines(results[0] === undefined ? [] : [results[0]], (original) => {
    const expected = evaluate(original, root, values);
    return all(
      cpu.agreesWith(original),
      ...expected.map((value, index) => results[index].slice(0, value.width).eq(value)),
      keepsUpperBits(backend, flat, root, values, registers, results[0]),
      keepsFloatWhole(semantics, root, results[0]),
    );
  });
  return all(...assumptions).implies(claim);
}

/** A claim for each order of the operands and each condition of a compare. */
export function ruleClaims(rule, semantics, backend) {
  const { opcode, type } = rule.pattern;
  return new RuleTable([rule]).candidates(opcode, type).flatMap((flat, order) => {
    const { tests, emissions, conds } = flat;
    const variants = conds === undefined ? [flat.variant] : range(conds.length).filter((at) => conds[at] !== NONE);
    const operands = product([
      [undefined],
      ...tests.map((test, index) => valuesOf(test, index + 1, guardAt(flat, index + 1))),
    ]);
    const choices = product([
      range(Math.max(1, ...emissions.map(({ forms }) => forms.length))),
      flat.tied === NONE ? [false] : [false, true],
    ]);
    return product([variants, operands]).map(([variant, values]) => [
      `${rule.name}, order ${order}, variant ${variant}`,
      all(...choices.map(([cond, swaps]) => claimFor(flat, semantics, backend, { values, variant, cond, swaps }))),
    ]);
  });
}

/** Each rule, alone, at random types and constants: the function must give what it gave before, in the interpreter. */
import { CompileError } from "@rucc/base";
import { Random } from "@rucc/base/internal";
import { Builder, Interpreter, Module, NO_VALUE, Opcode, printFunc } from "@rucc/ir";
import { signature, Type, verifyFunc } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import { expect, test } from "vitest";
import { Rewriter } from "../src/simplify/rewriter.ts";
import { RuleTable } from "../src/simplify/rule-table.ts";
import { listRules } from "../src/simplify/rules.ts";
import { Kind, parseTerm, variantsOf } from "../src/simplify/term.ts";
import { INTEGERS, someBits } from "./numbers.js";

const TYPES = [...INTEGERS, Type.Ptr, Type.F64];
const WANTED = 25;
const ATTEMPTS = 30_000;

/** Chooses a type for each part of a pattern, and a value for each constant. Undefined if a variable got two types. */
function instantiate(term, type, random, variables) {
  const { kind, opcode, operands } = term;
  if (kind === Kind.Literal) return type === Type.F64 ? undefined : { type, bits: BigInt(term.immediate) };
  if (kind !== Kind.Operation) {
    if (kind === Kind.Boolean && type !== Type.I1) return undefined;
    variables[term.variable] ??= { type, bits: kind === Kind.Constant ? someBits(random, type) : undefined };
    return variables[term.variable].type === type ? variables[term.variable] : undefined;
  }
  const free = random.pick(TYPES);
  let types = operands.map(() => (opcode >= Opcode.Trunc && opcode <= Opcode.Icmp ? free : type));
  if (opcode === Opcode.Select) types = [Type.I1, type, type];
  if (opcode === Opcode.PtrAdd) types = [Type.Ptr, Type.I64];
  if (opcode === Opcode.Bitcast) types = [Type.Ptr];
  // Both compares of a range are of one variable, so a type that it has already is the only one worth trying.
  const known = opcode === Opcode.Icmp ? variables[operands[0].variable]?.type : undefined;
  if (known !== undefined && operands[0].kind !== Kind.Operation) types = [known, known];
  const args = operands.map((operand, index) => instantiate(operand, types[index], random, variables));
  const fits = !args.includes(undefined) && (opcode !== Opcode.Icmp || type === Type.I1);
  return fits ? { type, opcode, cond: term.immediate, facts: term.facts, args } : undefined;
}

function define(tree, params) {
  const module = new Module();
  const types = params.map(({ type }) => type);
  const func = module.defineFunction(module.declareFunction("f", signature(types, [tree.type])));
  const builder = new Builder(func);
  const values = builder.begin();
  const emit = (node) => {
    if (node.args === undefined)
      return node.bits === undefined ? values[params.indexOf(node)] : builder.int(node.type, node.bits);
    const inst = builder.inst(node.opcode, node.type, node.args.map(emit));
    func.setImmediates(inst, node.cond, node.facts);
    return inst;
  };
  const root = emit(tree);
  builder.ret([root]);
  return { module, func, builder, root };
}

function isWellTyped({ func, module }) {
  try {
    verifyFunc(func, module.names);
    return true;
  } catch (error) {
    if (error instanceof CompileError) return false;
    throw error;
  }
}

/** Undefined where the result is. An unspecified part shows as a result that changes with the junk. */
function resultsOf(module, inputs) {
  const interpreters = [0, 0xff, 0x5a].map((junk) => new Interpreter(module, { junk }));
  return inputs.map((args) => {
    try {
      const [first, ...rest] = interpreters.map((interpreter) => interpreter.call("f", args)[0]);
      return rest.every((other) => Object.is(other, first)) ? first : undefined;
    } catch (error) {
      if (error.name !== "ExecutionError") throw error;
      return undefined;
    }
  });
}

/** Whether the inputs break an `nsw` of the pattern. The interpreter only wraps. */
function wraps(tree, params, input) {
  if (tree.args === undefined) return false;
  if (tree.args.some((arg) => wraps(arg, params, input))) return true;
  if (tree.facts === 0) return false;
  const valueOf = (part) =>
    BigInt.asIntN(bitsOf(part.type), BigInt(resultsOf(define(part, params).module, [input])[0] ?? 0));
  const [a, b] = tree.args.map(valueOf);
  const exact = { [Opcode.Add]: a + b, [Opcode.Sub]: a - b, [Opcode.Mul]: a * b, [Opcode.Shl]: a << (b & 127n) }[
    tree.opcode
  ];
  return exact !== BigInt.asIntN(bitsOf(tree.type), exact);
}

/** Returns how many results it compared. */
function check(rule) {
  const random = new Random(rule.pattern.length);
  const rewriter = new Rewriter(new RuleTable([rule]));
  const patterns = variantsOf(parseTerm(rule.pattern));
  let compared = 0;
  for (let attempt = 0, fired = 0; attempt < ATTEMPTS && fired < WANTED; attempt++) {
    const variables = [];
    const pattern = random.pick(patterns);
    const tree = instantiate(pattern, pattern.opcode === Opcode.Icmp ? Type.I1 : random.pick(TYPES), random, variables);
    if (tree === undefined) continue;
    const params = variables.filter(({ bits }) => bits === undefined);
    const after = define(tree, params);
    rewriter.begin(after.builder);
    if (!isWellTyped(after)) continue;
    const replacement = rewriter.rewrite(after.root);
    if (replacement === NO_VALUE) continue;
    fired++;
    after.func.setArg(after.func.lastInst(after.func.entry), 0, replacement);
    after.func.removeInst(after.root);

    const before = define(tree, params);
    const inputs = Array.from({ length: 12 }, () => params.map(({ type }) => someBits(random, type)));
    const expected = resultsOf(before.module, inputs).map((result, at) =>
      wraps(tree, params, inputs[at]) ? undefined : result,
    );
    const actual = resultsOf(after.module, inputs).map((result, at) =>
      expected[at] === undefined ? undefined : result,
    );
    expect(actual, printFunc(before.func, before.module.names)).toEqual(expected);
    compared += expected.filter((result) => result !== undefined).length;
  }
  return compared;
}

test.each(listRules())("$name applies, and keeps the value", (rule) => {
  expect(check(rule)).toBeGreaterThan(10);
});

test("a rule that is wrong at only one width is caught", () => {
  expect(() => check({ pattern: "slt(0, or(x, 1))", replacement: "sge(x, 0)" })).toThrow(/func @f\(i1\)/);
});

test("no two rules have one name", () => {
  const names = listRules().map(({ name }) => name);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});

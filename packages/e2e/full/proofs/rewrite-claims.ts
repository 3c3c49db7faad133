/**
 * What must be true of an algebraic rewrite.
 *
 * The pattern is built as a function at each type that suits it, with a parameter for every variable, and the real
 * rewriter makes the guard and the replacement. So their types are the compiler's own, and constants stay symbolic.
 */
import { Builder, Module, NO_VALUE, printFunc, signature, Type, verifyFunc } from "@rucc/ir";
import { bitsOf, conversionFault, formOf, has, Trait, isFloat } from "@rucc/ir/internal";
import { Rewriter } from "../../../opt/src/simplify/rewriter.ts";
import { candidatesOf } from "../../../opt/src/simplify/rule-table.ts";
import { Kind, parseTerm, VARIABLES } from "../../../opt/src/simplify/term.ts";
import { product } from "./choices.ts";
import { Evaluation, parameter, refines } from "./ir.ts";
import { all, variable } from "./smt.ts";

/** Each way to give the parts of a term types, such that it has this one. */
function typings(term, type, types) {
  const { kind, opcode } = term;
  if (kind === Kind.Literal && isFloat(type)) return [];
  if (kind !== Kind.Operation) return kind === Kind.Boolean && type !== Type.I1 ? [] : [{ ...term, type }];
  const { operands, results, T, R } = formOf(opcode);
  if (R?.has(type) === false) return [];
  return (T === undefined ? [Type.Void] : types.filter(T.has)).flatMap((from) => {
    const resolve = (pattern) => ({ T: from, R: type })[pattern] ?? pattern;
    if (resolve(results[0]) !== type || (has(opcode, Trait.Converts) && conversionFault(opcode, from, type))) return [];
    const choices = term.operands.map((operand, index) => typings(operand, resolve(operands[index]), types));
    return product(choices).map((typed) => ({ ...term, type, operands: typed }));
  });
}

const leavesOf = (term) => (term.kind === Kind.Operation ? term.operands.flatMap(leavesOf) : [term]);

/** Undefined if the typing gives a variable two types. */
function define(tree) {
  const leaves = leavesOf(tree).filter(({ kind }) => kind !== Kind.Literal);
  const types = new Map(leaves.map((leaf) => [leaf.variable, leaf.type]));
  if (leaves.some((leaf) => types.get(leaf.variable) !== leaf.type)) return undefined;
  const module = new Module();
  const func = module.defineFunction(module.declareFunction("f", signature([...types.values()], [tree.type])));
  const builder = new Builder(func);
  const params = builder.begin();
  const emit = (term) => {
    if (term.kind === Kind.Literal) return builder.int(term.type, term.immediate);
    if (term.kind !== Kind.Operation) return params[[...types.keys()].indexOf(term.variable)];
    const inst = builder.inst(term.opcode, term.type, term.operands.map(emit));
    func.setImmediates(inst, term.immediate, term.facts);
    return inst;
  };
  const root = emit(tree);
  builder.ret([root]);
  const variables = Object.fromEntries(
    [...types.keys()].map((key, at) => [VARIABLES[key], parameter(func, params[at])]),
  );
  return { names: module.names, func, builder, root, variables };
}

/** The pattern, with variables for numbers that match parameters too. */
const loosened = (term) => ({
  ...term,
  kind: term.kind === Kind.Constant ? Kind.Value : term.kind,
  operands: term.operands.map(loosened),
});

/** What a rewriter that knows one candidate, and ignores its guard, makes of the root. */
function build({ builder, root }, candidate, replacement) {
  const only = { ...candidate, first: -1, second: -1, pattern: loosened(candidate.pattern), guard: undefined };
  const rewriter = new Rewriter({ candidates: () => [{ ...only, replacement }] });
  rewriter.begin(builder);
  return rewriter.rewrite(root);
}

function claimFor(tree, candidate, rule) {
  const instance = define(tree);
  if (instance === undefined) return [];
  const { func, names, root, variables } = instance;
  const description = printFunc(func, names);
  let choices = 0;
  const anything = (width) => variable(`unspecified${choices++}`, width);

  // The compiler passes over a rule whose guard it cannot evaluate.
  const guarding = new Evaluation(anything);
  const conditions = [];
  if (rule.guard !== undefined) {
    const select = build(instance, candidate, parseTerm(`select(${rule.guard}, 1, 0)`));
    if (select === NO_VALUE) return [];
    const guard = func.arg(select, 0);
    if (guard === func.constant(Type.I1, 0, 0)) return [];
    conditions.push(guarding.valueOf(func, guard).eq(1));
  }
  const applies = all(...conditions, ...guarding.specified, ...guarding.defined);

  const replacement = build(instance, candidate, candidate.replacement);
  if (replacement === NO_VALUE) return [];
  func.setArg(func.lastInst(func.entry), 0, replacement);
  verifyFunc(func, names);
  const witnesses = [];
  const rewritten = new Evaluation((width) => witnesses[witnesses.push(anything(width)) - 1]);
  const result = rewritten.valueOf(func, replacement);
  const claim = refines([result, ...witnesses], (original) =>
    all(original.valueOf(func, root).eq(result), ...rewritten.defined),
  );
  return [{ description, variables, applies, claim: applies.implies(claim) }];
}

/** A claim for each order of the operands and each typing in which no integer is wider than `widest`. */
export function rewriteClaims(rule, widest) {
  const integers = [Type.I1, Type.I8, Type.I16, Type.I32, Type.I64, Type.I128].filter((type) => bitsOf(type) <= widest);
  const types = [...integers, Type.F32, Type.F64, Type.F80, Type.F128, Type.Ptr];
  return candidatesOf(rule).flatMap((candidate) => {
    const trees = types.flatMap((type) => typings(candidate.pattern, type, types));
    return trees.flatMap((tree) => claimFor(tree, candidate, rule));
  });
}

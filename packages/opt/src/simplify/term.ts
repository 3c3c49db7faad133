/** The language of the rewrite rules, which rules.ts describes, as trees. */
import { Fact, IntCond, Opcode } from "@rucc/ir";
import { has, INT_CONDS, mnemonic, OPCODES, Trait } from "@rucc/ir/internal";

export enum Kind {
  /** Variables: for any value, for a number, and for an i1. */
  Value,
  Constant,
  Boolean,
  Literal,
  /** The number of bits in a variable's type. */
  Width,
  Operation,
}

export const VARIABLES = "xyzcdepq";
export const NO_VARIABLE = -1;

export interface Term {
  readonly kind: Kind;
  readonly opcode: Opcode;
  /** A literal's value, or a comparison's condition. */
  readonly immediate: number;
  /** An index into VARIABLES: the variable itself, or the one whose type is meant. */
  readonly variable: number;
  readonly operands: readonly Term[];
  /** What an operation must have in a pattern, and is given in a replacement. */
  readonly facts: Fact;
}

function makeTerm(
  kind: Kind,
  opcode: Opcode,
  immediate: number,
  variable: number,
  operands: Term[] = [],
  facts = Fact.None,
): Term {
  return { kind, opcode, immediate, variable, operands, facts };
}

let operations: Map<string, readonly [Opcode, number]> | undefined;

function operationNamed(name: string): readonly [Opcode, number] {
  if (operations === undefined) {
    operations = new Map();
    for (const opcode of OPCODES) if (has(opcode, Trait.Pure)) operations.set(mnemonic(opcode), [opcode, 0]);
    for (const cond of Object.keys(INT_CONDS).map(Number))
      operations.set(IntCond[cond].toLowerCase(), [Opcode.Icmp, cond]);
  }
  const operation = operations.get(name);
  if (operation === undefined) throw new SyntaxError(`a rule names the unknown operation '${name}'`);
  return operation;
}

/** The operation that a pattern starts with, without parsing the rest. */
export function rootOpcode(pattern: string): Opcode {
  return operationNamed(pattern.slice(0, pattern.search(/[(:!]/)))[0];
}

export function parseTerm(text: string): Term {
  return readTerm(text.split(/[\s,(]+|(?=\))/).reverse());
}

function readTerm(words: string[]): Term {
  const [name, typed = "?"] = (words.pop() as string).split(":");
  if (/^-?\d+$/.test(name)) return makeTerm(Kind.Literal, Opcode.Const, Number(name), NO_VARIABLE);
  if (name.length === 1) {
    const kind = "cde".includes(name) ? Kind.Constant : "pq".includes(name) ? Kind.Boolean : Kind.Value;
    return makeTerm(kind, Opcode.Const, 0, VARIABLES.indexOf(name));
  }
  const operands: Term[] = [];
  while (words.at(-1) !== ")") operands.push(readTerm(words));
  words.pop();
  if (name === "width") return makeTerm(Kind.Width, Opcode.Const, 0, operands[0].variable);
  return makeTerm(
    Kind.Operation,
    ...operationNamed(name.replace("!", "")),
    VARIABLES.indexOf(typed),
    operands,
    name.endsWith("!") ? Fact.NoSignedWrap : Fact.None,
  );
}

/** The pattern with its commutative operands each way round. Constants are always on the right, and stay there. */
export function variantsOf(pattern: Term): Term[] {
  const { kind, opcode, immediate, variable, operands, facts } = pattern;
  if (kind !== Kind.Operation) return [pattern];
  let lists: Term[][] = [[]];
  for (const operand of operands) lists = lists.flatMap((list) => variantsOf(operand).map((last) => [...list, last]));
  const variants = lists.map((list) => makeTerm(kind, opcode, immediate, variable, list, facts));
  const isComparison = opcode === Opcode.Icmp;
  if (!isComparison && !has(opcode, Trait.Commutative)) return variants;
  if (operands[1].kind === Kind.Constant || operands[1].kind === Kind.Literal) return variants;
  const cond = isComparison ? INT_CONDS[immediate as IntCond].mirrored : 0;
  return [...variants, ...lists.map((list) => makeTerm(kind, opcode, cond, variable, list.toReversed(), facts))];
}

/** Shorthands for writing families of rules. */
import { type FloatCond, type IntCond, Opcode, type Type } from "@rucc/ir";
import { sizeOf, typeName } from "@rucc/ir/internal";
import { address, immediate, type ImmediateLeaf, op, type Operation, type Output, type Pattern } from "./rule.ts";
import { register, type RegisterLeaf, type Rule, type Step } from "./rule.ts";

/** A type's width in memory, and the width at which it is computed where upper bits do no harm. */
export const exact = (type: Type): number => sizeOf(type) * 8;
export const wide = (type: Type): number => Math.max(exact(type), 32);

/** The leaves that most rules for a type need, and shorthands for operations at that type. */
export class Terms {
  readonly type: Type;
  readonly x: RegisterLeaf;
  readonly y: RegisterLeaf;
  readonly k: ImmediateLeaf;
  readonly at = address();
  readonly loaded: Operation;

  constructor(type: Type) {
    this.type = type;
    this.x = register(type);
    this.y = register(type);
    this.k = immediate(type);
    this.loaded = op(Opcode.Load, type, [this.at]);
  }

  readonly ir = (opcode: Opcode, ...args: Pattern[]): Operation => op(opcode, this.type, args);
}

export class RuleList {
  readonly rules: Rule[] = [];

  readonly rule = (name: string, pattern: Operation, ...replacement: Output[]): void => {
    this.rules.push({ name: `${name}.${typeName(pattern.type)}`, pattern, replacement });
  };

  readonly condition = (name: string, pattern: Operation, conds: readonly number[], compare: Step): void => {
    this.rules.push({ name: `${name}.${typeName(pattern.type)}`, pattern, replacement: [compare], conds });
  };
}

/** No kind of condition has more members. */
const CONDITION_LIMIT = 16;

/** A table from IR conditions to machine conditions, with -1 for those left out. */
export function conds(entries: readonly (readonly [IntCond | FloatCond, number])[]): number[] {
  const table = new Array<number>(CONDITION_LIMIT).fill(-1);
  // On both sides a condition and its negation differ in the lowest bit.
  for (const [from, to] of entries) [table[from], table[from ^ 1]] = [to, to ^ 1];
  return table;
}

/** Each group is told `what` the machine has. */
export function collect<What>(groups: readonly ((list: RuleList, what: What) => void)[], what: What): Rule[] {
  const list = new RuleList();
  for (const group of groups) group(list, what);
  return list.rules;
}

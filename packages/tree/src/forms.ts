/** The shape of each node, which the parser, the printer and the checker all go by. */
import { BINARY_OPS, COMPARISONS, type Tree, UNARY_OPS } from "./tree.ts";

/** A field is a 64-bit integer, a small natural number, a name, or one of some words. */
export type FieldKind = "word" | "natural" | "name" | readonly string[];

export interface Form {
  readonly role: "expression" | "statement" | "either";
  readonly fields: Readonly<Record<string, FieldKind>>;
  /** `e` for each expression and `s` for each statement; a `*` repeats the last any number of times. */
  readonly operands: string;
}

const expression = (operands: string, fields: Form["fields"] = {}): Form => ({ role: "expression", fields, operands });
const statement = (operands: string, fields: Form["fields"] = {}): Form => ({ role: "statement", fields, operands });

const FORMS: Record<Tree["op"], Form> = {
  CONST: expression("", { value: "word" }),
  GLOBAL: expression("", { name: "name" }),
  LOCAL: expression("", { offset: "natural" }),
  TEMP: expression("", { temp: "natural" }),
  LOADW: expression("e"),
  LOADC: expression("e"),
  MONOP: expression("e", { operator: UNARY_OPS }),
  BINOP: expression("ee", { operator: BINARY_OPS }),
  OFFSET: expression("ee"),
  AFTER: expression("se"),
  CALL: { role: "either", fields: { count: "natural" }, operands: "e*" },
  STOREW: statement("ee"),
  STOREC: statement("ee"),
  DEFTEMP: statement("e", { temp: "natural" }),
  ARG: statement("e", { index: "natural" }),
  LABEL: statement("", { label: "name" }),
  JUMP: statement("", { label: "name" }),
  JUMPC: statement("ee", { operator: COMPARISONS, label: "name" }),
  RESULTW: statement("e"),
  SEQ: statement("s*"),
};

export const MAX_NATURAL = 2 ** 30;

export function formOf(op: string): Form | undefined {
  return Object.hasOwn(FORMS, op) ? FORMS[op as Tree["op"]] : undefined;
}

export function fieldOf(tree: Tree, field: string): unknown {
  return Reflect.get(tree, field);
}

/** The operator and its fields, as they are written. Equal heads mean equal nodes, but for their operands. */
export function formatHead(tree: Tree): string {
  return [tree.op, ...Object.keys(FORMS[tree.op].fields).map((field) => String(fieldOf(tree, field)))].join(" ");
}

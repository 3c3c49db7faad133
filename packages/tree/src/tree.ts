/** The trees. spec/05-trees.md says what each means. Every value is a 64-bit word. */
import type { Source } from "@rucc/base";

export const COMPARISONS = ["Eq", "Neq", "Lt", "Leq", "Gt", "Geq"] as const;
export const BINARY_OPS = [
  "Plus",
  "Minus",
  "Times",
  "Div",
  "Mod",
  "And",
  "Or",
  "Xor",
  "Lsl",
  "Lsr",
  "Asr",
  ...COMPARISONS,
] as const;
export const UNARY_OPS = ["Uminus", "Not", "BitNot"] as const;

export type Comparison = (typeof COMPARISONS)[number];
export type BinaryOp = (typeof BINARY_OPS)[number];
export type UnaryOp = (typeof UNARY_OPS)[number];

/** Besides these, a node has its operator's own fields. */
interface Node<Op extends string, Args extends readonly unknown[]> {
  readonly op: Op;
  readonly args: Args;
  /** Where it is in the text that it was read from. */
  readonly position?: number;
}

type None = readonly [];

/** Its operands are the callee and then the arguments; or, once it is flattened, the callee alone. */
export type Call = Node<"CALL", readonly Expr[]> & { readonly count: number };

export type Expr =
  | (Node<"CONST", None> & { readonly value: bigint })
  | (Node<"GLOBAL", None> & { readonly name: string })
  | (Node<"LOCAL", None> & { readonly offset: number })
  | (Node<"TEMP", None> & { readonly temp: number })
  | Node<"LOADW" | "LOADC", readonly [address: Expr]>
  | (Node<"MONOP", readonly [Expr]> & { readonly operator: UnaryOp })
  | (Node<"BINOP", readonly [Expr, Expr]> & { readonly operator: BinaryOp })
  | Node<"OFFSET", readonly [Expr, Expr]>
  | Node<"AFTER", readonly [Stmt, Expr]>
  | Call;

export type Stmt =
  | Node<"STOREW" | "STOREC", readonly [value: Expr, address: Expr]>
  | (Node<"DEFTEMP", readonly [Expr]> & { readonly temp: number })
  | (Node<"ARG", readonly [Expr]> & { readonly index: number })
  | (Node<"LABEL" | "JUMP", None> & { readonly label: string })
  | (Node<"JUMPC", readonly [Expr, Expr]> & { readonly operator: Comparison; readonly label: string })
  | Node<"RESULTW", readonly [Expr]>
  | Node<"SEQ", readonly Stmt[]>
  | Call;

export type Tree = Expr | Stmt;

export interface Procedure {
  readonly name: string;
  readonly paramCount: number;
  /** In bytes. The parameters are its first words. */
  readonly frameSize: number;
  readonly body: readonly Stmt[];
  readonly position?: number;
}

export interface Variable {
  readonly name: string;
  readonly size: number;
  /** The first bytes. The rest are zero. */
  readonly bytes?: Uint8Array;
  readonly position?: number;
}

export interface Program {
  readonly variables: readonly Variable[];
  readonly procedures: readonly Procedure[];
  readonly source?: Source;
}

export const WORD = 8;
/** The passes recurse, so this keeps them well within the stack. */
export const MAX_DEPTH = 500;

/** The node with other operands, which must be of the kinds that it had. */
export function withArgs<T extends Tree>(tree: T, args: readonly Tree[]): T {
  return { ...tree, args };
}

export function temp(number: number): Expr {
  return { op: "TEMP", temp: number, args: [] };
}

export function defineTemp(number: number, value: Expr): Stmt {
  return { op: "DEFTEMP", temp: number, args: [value] };
}

/** Gives out numbers for temporaries that a body does not have yet. */
export function freshTemps(body: readonly Stmt[]): () => number {
  const highest = (most: number, tree: Tree): number =>
    (tree.args as readonly Tree[]).reduce(highest, tree.op === "DEFTEMP" ? Math.max(most, tree.temp) : most);
  let last = body.reduce(highest, 0);
  return () => ++last;
}

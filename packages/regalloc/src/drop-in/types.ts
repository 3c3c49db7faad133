/** The shapes of the `linearscan` API. */

/** Where an operand may be. A `js` input is a plain value, which is passed through. */
export type OperandDeclaration =
  { readonly type: "js" | "any" | "stack" } | { readonly type: "register"; readonly id?: string };

export interface InstructionDeclaration {
  /** By default `any`. Null for an instruction with no result. */
  readonly output?: OperandDeclaration | null;
  readonly inputs?: readonly OperandDeclaration[];
  /** Places that the instruction may overwrite while it runs. `scratch` is a later name for the same thing. */
  readonly temporary?: readonly OperandDeclaration[];
  readonly scratch?: readonly OperandDeclaration[];
  /** Whether it destroys every register. */
  readonly call?: boolean;
}

export interface Config {
  readonly registers: readonly string[];
  readonly instructions: Readonly<Record<string, InstructionDeclaration | undefined>>;
}

export interface JsValue {
  readonly type: "js";
  readonly value: unknown;
}

export type Input = JsValue | { readonly type: "instruction"; readonly id: string };

export interface Instruction {
  readonly id?: string | null;
  readonly type: string;
  readonly inputs?: readonly Input[];
  /** Passed through, for clients that map code back to their source. */
  readonly astId?: unknown;
  readonly ast?: unknown;
}

export interface Block {
  readonly id: string;
  readonly instructions: readonly Instruction[];
  /** With more than one, the last instruction is the branch. */
  readonly successors?: readonly string[];
}

export type Place =
  { readonly type: "register"; readonly id: string } | { readonly type: "stack"; readonly id: number };

export interface Move {
  readonly type: "move" | "swap";
  readonly from: Place;
  readonly to: Place;
}

export interface AllocatedInstruction {
  id: string | null;
  type: string;
  inputs: (Place | JsValue)[];
  /** For a `gap`, the moves to make, in order. */
  moves: Move[] | null;
  temporary: Place[];
  /** The same as `temporary`, if the config uses this name. */
  scratch?: Place[];
  output: Place | null;
  astId?: unknown;
  ast?: unknown;
}

export interface AllocatedBlock {
  id: string;
  instructions: AllocatedInstruction[];
  successors: string[];
}

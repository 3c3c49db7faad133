/**
 * The language of selection rules. A rule is data: a name, a pattern over the IR, and the instructions that replace it.
 *
 * Every rule relies on one convention: a register's bits above the width of its value are unspecified, and for an i1
 * that is all but the lowest. A pointer is an i64.
 */
import type { Opcode, Type } from "@rucc/ir";
import type { InstForm } from "@rucc/target";

/** Any value of the type, in a register. */
export interface RegisterLeaf {
  readonly kind: "register";
  readonly type: Type;
  /** If not 0, the instructions read only these bits, so any value that agrees on them will do. */
  readonly mask: number;
}

/** Whether an instruction can hold a constant. It decides only where a rule applies, and never whether it is right. */
export type Fits = (low: number, high: number) => boolean;

/**
 * A constant that passes the guard. Unless the guard is a function, `one-bit` or `low-ones`, it fits in 32 bits with sign
 * extension too. `one-bit` is a power of two at any width, read as unsigned, and `low-ones` is positive and one less than a
 * power of two. A `count` is below the type's width.
 */
export interface ImmediateLeaf {
  readonly kind: "immediate";
  readonly type: Type;
  readonly guard: "any" | "positive" | "power-of-two" | "one-bit" | "low-ones" | "count" | number | Fits;
}

/** By the bits of a vector constant, the immediate that stands for it. */
export type Choices = ReadonlyMap<bigint, number>;

/** One of some vector constants. */
export interface LanesLeaf {
  readonly kind: "lanes";
  readonly type: Type;
  readonly choices: Choices;
}

/** A pointer, as whatever addressing mode reaches it. */
export interface AddressLeaf {
  readonly kind: "address";
}

/** An i1, as a condition in the flags. A condition rule puts it there. */
export interface FlagsLeaf {
  readonly kind: "flags";
  /** Whether it must be a compare in the same block. */
  readonly fresh: boolean;
}

export type Leaf = RegisterLeaf | ImmediateLeaf | LanesLeaf | AddressLeaf | FlagsLeaf;

export interface Operation {
  readonly kind: "operation";
  readonly opcode: Opcode;
  /** The type of the result, or that of the first operand where `Trait.TypedByOperand` says so. */
  readonly type: Type;
  readonly args: readonly Pattern[];
  /** The condition, ordering or atomic operation that it must have, if any. */
  readonly variant: number | undefined;
}

/** A leaf that appears twice must be the same value in both places. */
export type Pattern = Leaf | Operation;

export const register = (type: Type, mask = 0): RegisterLeaf => ({ kind: "register", type, mask });
export const immediate = (type: Type, guard: ImmediateLeaf["guard"] = "any"): ImmediateLeaf => ({
  kind: "immediate",
  type,
  guard,
});
export const lanes = (type: Type, choices: readonly bigint[]): LanesLeaf => ({
  kind: "lanes",
  type,
  choices: new Map(choices.map((bits, choice) => [BigInt.asUintN(128, bits), choice])),
});
export const address = (): AddressLeaf => ({ kind: "address" });
export const flags = (fresh = false): FlagsLeaf => ({ kind: "flags", fresh });

export function op(opcode: Opcode, type: Type, args: readonly Pattern[], variant?: number): Operation {
  return { kind: "operation", opcode, type, args, variant };
}

export enum Transform {
  None,
  /** The number of the lowest set bit. */
  Log2,
  MinusOne,
  Negate,
  /** How many zeros lead it, in 64 bits. */
  LeadingZeros,
  /** The low six bits, which are all that a shift or a rotation looks at. */
  ShiftCount,
  /** A narrow constant without its sign extension. */
  Unsigned,
  /** The width less the constant, modulo the width. */
  Complement,
}

/** An immediate worked out from a matched constant. */
export interface Derived {
  readonly kind: "derived";
  readonly transform: Transform;
  readonly leaf: ImmediateLeaf;
}

/** The address of 64 constant bits. */
export interface Literal {
  readonly kind: "literal";
  readonly bits: bigint;
}

/** One machine instruction. As an input it stands for its first result, or for nothing if it has none. */
export interface Step {
  readonly kind: "step";
  /** One form, or one for each condition, of which the rule's flags leaf picks. */
  readonly forms: readonly InstForm[];
  readonly inputs: readonly Input[];
}

export interface SecondResult {
  readonly kind: "second";
  readonly step: Step;
}

export type Output = Step | SecondResult;
export type Input = Leaf | Derived | Literal | Output | number;

export const derive = (transform: Transform, leaf: ImmediateLeaf): Derived => ({ kind: "derived", transform, leaf });
export const literal = (bits: bigint): Literal => ({ kind: "literal", bits });
export const second = (step: Step): SecondResult => ({ kind: "second", step });

export interface Rule {
  readonly name: string;
  readonly pattern: Operation;
  /** One output for each result of the operation. One without results has its instructions here, in order. */
  readonly replacement: readonly Output[];
  /** For a condition rule, the machine condition for each condition of the compare, or -1 if the rule does not apply. */
  readonly conds?: readonly number[];
}

export interface Rules {
  /** In each list, the first rule that matches is taken. A commutative operation is tried both ways round. */
  readonly values: readonly Rule[];
  /** A machine without flags has none, and matches compares among its values. */
  readonly flags?: FlagRules;
}

export interface FlagRules {
  /** Their replacements leave a compare's result in the flags. A condition and its negation differ in the lowest bit. */
  readonly conditions: readonly Rule[];
  /** Sets the flags from an i1 in a register, where no condition rule applies. */
  readonly test: { readonly form: InstForm; readonly immediate: number; readonly cond: number };
  /** For each machine condition, the instruction that puts it in a register. */
  readonly setFromFlags: readonly InstForm[];
}

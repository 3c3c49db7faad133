/** What a machine function says of itself to an unwinder, a collector and a debugger. */
import type { LandingOf, Name } from "@rucc/base";
import type { PhysReg } from "@rucc/target";
import type { Inst, VReg } from "./insts.ts";

/** If a call has one, its block ends in a jump with a second successor, which the unwinder enters. */
export type Landing = LandingOf<Name>;

/** Where the references are during a call. Until allocation they are its `Stack` operands, and the slots that hold roots. */
export interface StackMap {
  readonly base: PhysReg;
  readonly runs: readonly (readonly [displacement: number, words: number])[];
}

/** A variable of the source, as selection leaves it. With no holder it has been optimised out. */
export interface Declaration {
  readonly position: number;
  readonly holder?:
    | { readonly kind: "slot"; readonly slot: number; readonly align: number }
    | { readonly kind: "incoming"; readonly offset: number }
    | { readonly kind: "value" | "address"; readonly vreg: VReg }
    | undefined;
}

/** A register, or with a displacement the memory that it points to. */
export interface Whereabouts {
  readonly reg: PhysReg;
  readonly displacement?: number | undefined;
  /** Whether what is there is the variable's address. */
  readonly isAddress?: boolean;
  /** What the address is rounded up to, for a slot that is aligned beyond the stack. */
  readonly align?: number;
}

/** From the start of one instruction to the start of another, or with NO_INST to the end of the function. */
export interface Span<Point = Inst> {
  readonly from: Point;
  readonly to: Point;
  readonly where: Whereabouts;
}

export interface LocatedVariable {
  readonly position: number;
  readonly places: Whereabouts | readonly Span[];
}

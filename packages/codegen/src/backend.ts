import type { Block, MachineFunc } from "@rucc/mir";
import type { Convention, InstForm, InstructionSet, PhysReg } from "@rucc/target";
import type { Expansion } from "./expand/expander.ts";
import type { TargetFrame } from "./frame/finish.ts";
import type { Rules } from "./lower/rule.ts";
import type { Selection, TargetSelection } from "./lower/selection.ts";

/** Tidies one block of finished code. */
export interface PeepholePass {
  run(func: MachineFunc, block: Block): void;
}

/** All that the shared passes need from an architecture. */
export interface Backend {
  readonly instructions: InstructionSet;
  readonly conventions: readonly Convention[];
  /** The registers that may be allocated when there is no frame pointer. */
  readonly allocatable: readonly PhysReg[];
  readonly jump: InstForm;
  readonly trap: InstForm;
  /** What a hot loop is aligned to. */
  readonly loopAlign: number;
  readonly frame: TargetFrame;
  readonly expansions: (platform: Convention, optimises: boolean) => readonly Expansion[];
  readonly rules: () => Rules;
  readonly createSelection: (selection: Selection) => TargetSelection;
  readonly createPeepholes: () => PeepholePass;
  /** Once the layout is fixed, rewrites whatever is too far or too large for its instruction. */
  readonly legalise?: (func: MachineFunc) => void;
  readonly negateBranch: (branch: InstForm) => InstForm;
}

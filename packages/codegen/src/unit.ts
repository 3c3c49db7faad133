import type { Interner } from "@rucc/base";
import type { Func } from "@rucc/ir";
import type { MachineFunc } from "@rucc/mir";
import type { Allocation } from "@rucc/regalloc";
import type { Backend } from "./backend.ts";
import type { Machine } from "./machine.ts";
import type { Flags, Level } from "./pipeline.ts";
import type { Parts } from "./workspace.ts";

/** One function on its way through the passes. */
export interface Unit {
  /** There is none for a function that came as machine IR. */
  readonly source: Func | undefined;
  readonly func: MachineFunc;
  readonly names: Interner;
  readonly flags: Flags;
  readonly level: Level;
  readonly machine: Machine;
  readonly backend: Backend;
  readonly parts: Parts;
  allocation: Allocation | undefined;
}

import type { Name } from "@rucc/base";
import { MachineFunc } from "@rucc/mir";
import {
  type Allocator,
  Environment,
  FastAllocator,
  GreedyAllocator,
  LinearScanAllocator,
  LocalAllocator,
  TreeAllocator,
} from "@rucc/regalloc";
import type { Convention } from "@rucc/target";
import type { PeepholePass } from "./backend.ts";
import { ExpansionTable } from "./expand/expander.ts";
import { Frame } from "./frame/frame.ts";
import { Layout } from "./layout/layout.ts";
import { Lowering } from "./lower/lowering.ts";
import type { Machine } from "./machine.ts";
import { EdgeSplitter } from "./split-edges.ts";

const ALLOCATOR_CLASSES = {
  fast: FastAllocator,
  "linear-scan": LinearScanAllocator,
  greedy: GreedyAllocator,
  local: LocalAllocator,
  tree: TreeAllocator,
};

export type AllocatorName = keyof typeof ALLOCATOR_CLASSES;
export const ALLOCATORS = Object.keys(ALLOCATOR_CLASSES) as readonly AllocatorName[];

/**
 * The tables and buffers that the passes keep from one function to the next. Sharing one makes compiling many functions
 * much faster; the price is that each machine function is good only until the workspace is used again.
 */
export class Workspace {
  readonly machine: Machine;
  /** @internal */
  readonly parts: Parts;

  constructor(machine: Machine) {
    this.machine = machine;
    this.parts = new Parts(machine);
  }
}

export class Parts {
  readonly out: MachineFunc;
  readonly lowering: Lowering;
  readonly splitter = new EdgeSplitter();
  readonly frame = new Frame();
  readonly layout = new Layout();
  private readonly machine: Machine;
  private readonly expansionTables: (ExpansionTable | undefined)[] = [];
  private tidier: PeepholePass | undefined = undefined;
  private readonly allocators: Partial<Record<AllocatorName, Allocator>> = {};
  /** By a function's convention: without a frame pointer, and with one. */
  private readonly environments = new Map<Convention, Environment[]>();

  constructor(machine: Machine) {
    const { backend, convention } = (this.machine = machine);
    this.out = new MachineFunc(0 as Name, backend.instructions, convention);
    this.lowering = new Lowering(this.out, machine);
  }

  expansions(optimises: boolean): ExpansionTable {
    const { backend, convention } = this.machine;
    return (this.expansionTables[Number(optimises)] ??= new ExpansionTable(backend.expansions(convention, optimises)));
  }

  peepholes(): PeepholePass {
    return (this.tidier ??= this.machine.backend.createPeepholes());
  }

  allocator(name: AllocatorName): Allocator {
    return (this.allocators[name] ??= new ALLOCATOR_CLASSES[name]());
  }

  environment(func: MachineFunc): Environment {
    const { convention } = func;
    let both = this.environments.get(convention);
    if (both === undefined) {
      const { allocatable, frame } = this.machine.backend;
      const others = allocatable.filter((reg) => reg !== frame.framePointer);
      both = [allocatable, others].map((regs) => new Environment(regs, convention.calleeSaved));
      this.environments.set(convention, both);
    }
    return both[Number(func.framePointer)];
  }
}

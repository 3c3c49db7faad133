import type { Name } from "@rucc/base";
import { DepthFirst } from "@rucc/base/internal";
import type { Block } from "@rucc/ir";
import { MachineFunc } from "@rucc/mir";
import { type Allocator, Environment } from "@rucc/regalloc";
import type { Convention } from "@rucc/target";
import { ALLOCATOR_CLASSES, type AllocatorName } from "./allocators.ts";
import { ControlFlow } from "./analysis/control-flow.ts";
import type { PeepholePass } from "./backend.ts";
import { THROW_BY_CALL } from "./expand/exceptions.ts";
import { ExpansionTable } from "./expand/expand.ts";
import { portableExpansions } from "./expand/portable.ts";
import { GUARD_IN_VARIABLE } from "./expand/stack-protector.ts";
import { Subscripts } from "./expand/subscripts.ts";
import { varargs } from "./expand/varargs.ts";
import { Frame } from "./frame/frame.ts";
import { Layout } from "./layout/layout.ts";
import { Lowering } from "./lower/lowering.ts";
import type { Machine } from "./machine.ts";
import { EdgeSplitter } from "./split-edges.ts";

/**
 * The tables and buffers that the passes keep from one function to the next. Sharing one makes compiling many functions
 * much faster; the price is that each machine function is good only until the workspace is used again.
 */
export class Workspace {
  readonly machine: Machine;
  /** @internal */
  readonly parts: Parts;

  private readonly extended = new Map<string, Workspace>();

  constructor(machine: Machine) {
    this.machine = machine;
    this.parts = new Parts(machine);
  }

  /** @internal The one for code that may use these extensions too. */
  withFeatures(names: readonly string[] | undefined): Workspace {
    if (names === undefined || names.length === 0) return this;
    const workspace = this.extended.get(names.join()) ?? new Workspace(this.machine.withFeatures(names));
    this.extended.set(names.join(), workspace);
    return workspace;
  }
}

export class Parts {
  readonly out: MachineFunc;
  readonly search = new DepthFirst<Block>();
  readonly flow = new ControlFlow();
  readonly subscripts = new Subscripts(this.flow);
  readonly splitter = new EdgeSplitter();
  readonly frame = new Frame();
  readonly layout = new Layout();
  private readonly machine: Machine;
  /** Each for level 0, and for the others. */
  private readonly expansionTables: (ExpansionTable | undefined)[] = [];
  private readonly lowerings: (Lowering | undefined)[] = [];
  private tidier: PeepholePass | undefined = undefined;
  private readonly allocators: Partial<Record<AllocatorName, Allocator>> = {};
  /** By a function's convention: without a frame pointer, and with one. */
  private readonly environments = new Map<Convention, Environment[]>();

  constructor(machine: Machine) {
    this.machine = machine;
    this.out = new MachineFunc(0 as Name, machine.instructions, machine.convention);
  }

  expansions(optimises: boolean): ExpansionTable {
    const { backend, platform, system } = this.machine;
    return (this.expansionTables[Number(optimises)] ??= new ExpansionTable([
      ...portableExpansions(platform, backend),
      ...backend.expansions(platform, optimises),
      ...varargs(backend.varargs),
      THROW_BY_CALL,
      ...(system.stackGuard === undefined ? [GUARD_IN_VARIABLE] : []),
    ]));
  }

  lowering(optimises: boolean): Lowering {
    const { backend, platform, system } = this.machine;
    const flow = optimises ? this.flow : undefined;
    return (this.lowerings[Number(optimises)] ??= new Lowering(this.out, platform, backend, system, flow));
  }

  peepholes(): PeepholePass | undefined {
    return (this.tidier ??= this.machine.backend.createPeepholes?.());
  }

  allocator(name: AllocatorName): Allocator {
    return (this.allocators[name] ??= new ALLOCATOR_CLASSES[name]());
  }

  environment(func: MachineFunc): Environment {
    const { convention } = func;
    let both = this.environments.get(convention);
    if (both === undefined) {
      const { allocatable } = this.machine.backend;
      const { frame } = this.machine.system;
      const others = allocatable.filter((reg) => reg !== frame.framePointer);
      both = [frame.keepsFrameChain === true ? others : allocatable, others].map(
        (regs) => new Environment(regs, convention.calleeSaved),
      );
      this.environments.set(convention, both);
    }
    return both[Number(func.framePointer)];
  }
}

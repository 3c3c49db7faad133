import type { Name } from "@rucc/base";
import { MachineFunc } from "@rucc/mir";
import { Environment, FastAllocator } from "@rucc/regalloc";
import { ExpansionTable } from "./expand/expander.ts";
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

  constructor(machine: Machine) {
    this.machine = machine;
    this.parts = new Parts(machine);
  }
}

export class Parts {
  readonly out: MachineFunc;
  readonly expansions: ExpansionTable;
  readonly lowering: Lowering;
  readonly splitter = new EdgeSplitter();
  readonly allocators = { fast: new FastAllocator() };
  readonly frame = new Frame();
  readonly layout = new Layout();
  private readonly withFramePointer: Environment;
  private readonly withoutFramePointer: Environment;

  constructor({ backend, convention }: Machine) {
    this.out = new MachineFunc(0 as Name, backend.instructions, convention);
    this.expansions = new ExpansionTable(backend.expansions(convention));
    this.lowering = new Lowering(this.out, backend);
    const others = backend.allocatable.filter((reg) => reg !== backend.frame.framePointer);
    this.withFramePointer = new Environment(others, convention.calleeSaved);
    this.withoutFramePointer = new Environment(backend.allocatable, convention.calleeSaved);
  }

  environment(func: MachineFunc): Environment {
    return func.framePointer ? this.withFramePointer : this.withoutFramePointer;
  }
}

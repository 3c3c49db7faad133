/** One IR function to one machine function. This is the only place that knows the order; spec/10-backend.md says why. */
import { CompileError, type Interner } from "@rucc/base";
import { alignUp, formatGlobal } from "@rucc/base/internal";
import { type Func, verifyFunc } from "@rucc/ir";
import { type Inst, MachineFunc } from "@rucc/mir";
import { NO_BLOCK, NO_INST } from "@rucc/mir/internal";
import { type Allocation, AllocationError, check, type Environment, validate } from "@rucc/regalloc";
import { defaultAllocator } from "./allocators.ts";
import type { PeepholePass } from "./backend.ts";
import { PAGE_SIZE } from "./context/platform.ts";
import { Rewriter } from "./context/rewriter.ts";
import { InternalError, Unsupported } from "./errors.ts";
import { emptyDeadBlocks } from "./expand/dead-blocks.ts";
import { expand } from "./expand/expand.ts";
import { finishCallSites } from "./frame/call-sites.ts";
import { checkRewrite } from "./frame/check-rewrite.ts";
import { Finisher } from "./frame/finish.ts";
import { locateVariables } from "./frame/variables.ts";
import { findRoots } from "./lower/roots.ts";
import type { Machine } from "./machine.ts";
import type { Flags, Level } from "./options.ts";
import { type PassName, PassReport, type Reported } from "./pass-report.ts";
import { type Parts, Workspace } from "./workspace.ts";

/** One function on its way through the passes. */
class Unit implements Reported {
  readonly source: Func | undefined;
  readonly func: MachineFunc;
  readonly names: Interner;
  readonly flags: Flags;
  readonly level: Level;
  readonly machine: Machine;
  readonly parts: Parts;
  isSelected: boolean;
  allocation: Allocation | undefined = undefined;

  constructor(input: Func | MachineFunc, names: Interner, machine: Machine, flags: Flags, workspace: Workspace) {
    if (workspace.machine !== machine) throw new TypeError("the workspace was made for another machine");
    const own = input instanceof MachineFunc ? workspace : workspaceFor(input, workspace.withFeatures(flags.features));
    this.source = input instanceof MachineFunc ? undefined : input;
    this.func = input instanceof MachineFunc ? input : own.parts.out;
    this.names = names;
    this.flags = flags;
    this.level = flags.level ?? 0;
    this.machine = own.machine;
    this.parts = own.parts;
    this.isSelected = this.source === undefined;
  }

  origins(): ReadonlyMap<number, number> {
    return this.parts.lowering(this.level > 0).values.origins();
  }

  environment(): Environment {
    return this.parts.environment(this.func);
  }
}

function workspaceFor(source: Func, common: Workspace): Workspace {
  try {
    return common.withFeatures(source.symbol.features);
  } catch (error) {
    throw error instanceof CompileError ? new CompileError(error.message, source.locate()) : error;
  }
}

interface Pass {
  readonly name: PassName;
  /** The lowest level that runs it. */
  readonly from?: Level;
  /** Whether the function has anything for it, which most have not. */
  readonly applies?: (unit: Unit) => boolean;
  readonly run: (unit: Unit) => void;
  readonly verify?: (unit: Unit) => void;
}

function verifySource({ source, names }: Unit): void {
  verifyFunc(source as Func, names);
}

const PASSES: readonly Pass[] = [
  {
    name: "expand",
    run: ({ source, names, flags, level, machine, parts }) => {
      const rewriter = new Rewriter(source as Func, names, machine.platform, flags.lookup);
      emptyDeadBlocks(rewriter, parts.search);
      expand(rewriter, parts.expansions(level > 0), flags);
      // Control flow is now settled, so one analysis serves the next two passes.
      if (level > 0) parts.flow.run(source as Func);
    },
    verify: verifySource,
  },
  {
    name: "subscripts",
    from: 2,
    run: ({ source, parts }) => {
      if (parts.flow.loops.headers.length > 0) parts.subscripts.run(source as Func);
    },
    verify: verifySource,
  },
  {
    name: "lower",
    run: (unit) => {
      const { source, func, names, flags, level, parts } = unit;
      parts.lowering(level > 0).run(source as Func, names, flags);
      const wanted = (source as Func).symbol.framePointer;
      func.framePointer ||= wanted === "always" || (wanted === "non_leaf" && func.hasCalls);
      unit.isSelected = true;
    },
  },
  {
    name: "roots",
    applies: ({ parts, level }) => parts.lowering(level > 0).cursor.roots.hasReferences,
    run: ({ func, names, parts, level }) => {
      const call = findRoots(func, parts.lowering(level > 0).cursor.roots);
      if (call !== NO_INST)
        throw new Unsupported(
          names,
          func.name,
          "keeping a ref across a call that returns twice, other than in a slot of roots,",
          func.locate(call),
        );
    },
  },
  {
    name: "split",
    run: ({ func, machine, parts }) => {
      parts.splitter.run(func, machine.backend.jump);
    },
    verify: ({ func, parts }) => {
      validate(func, parts.environment(func));
    },
  },
  {
    name: "allocate",
    run: (unit) => {
      const { func, flags, machine, parts } = unit;
      const allocator = parts.allocator(flags.regalloc ?? defaultAllocator(unit.level));
      func.framePointer ||= flags.framePointer === true || needsFramePointer(func);
      func.framePointer ||= machine.system.frame.keepsFrameChain === true && func.hasCalls;
      unit.allocation = allocator.run(func, parts.environment(func));
      if (func.framePointer || unit.allocation.slotCount <= machine.system.frame.maxSpillsWithoutFramePointer) return;
      func.framePointer = true;
      unit.allocation = allocator.run(func, parts.environment(func));
    },
    verify: ({ func, parts, allocation }) => {
      check(func, parts.environment(func), allocation as Allocation);
    },
  },
  {
    name: "frame",
    run: ({ func, names, flags, level, machine, parts, allocation }) => {
      if (!parts.frame.run(func, machine.system.frame, allocation as Allocation, flags.redZone ?? true, level > 0)) {
        throw new Unsupported(names, func.name, "a stack frame over 1 GiB", func.locate());
      }
      func.frameSize = parts.frame.depth;
    },
  },
  {
    name: "finish",
    run: ({ func, machine, parts, allocation }) => {
      new Finisher(func, parts.frame, machine.system.frame).run(allocation as Allocation);
    },
    verify: ({ func, machine, parts, allocation }) => {
      checkRewrite(func, parts.frame, machine.system.frame, allocation as Allocation, parts.environment(func));
    },
  },
  {
    name: "call-sites",
    applies: ({ func }) => func.landings.size + func.safepoints.size > 0,
    run: ({ func, machine, parts }) => {
      finishCallSites(func, parts.frame, machine.system.frame, machine.backend.jump);
    },
  },
  {
    name: "peephole",
    from: 1,
    applies: ({ parts }) => parts.peepholes() !== undefined,
    run: ({ func, parts }) => {
      const peepholes = parts.peepholes() as PeepholePass;
      for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) peepholes.run(func, block);
    },
  },
  {
    name: "layout",
    run: ({ func, machine, level, parts }) => {
      parts.layout.run(func, machine.backend, level);
      machine.backend.legalise?.(func);
    },
  },
  {
    name: "variables",
    applies: ({ func }) => func.declarations.length > 0,
    run: ({ func, machine, parts }) => {
      locateVariables(func, parts.frame, machine.system.frame);
    },
  },
];

const ALLOCATE = PASSES.findIndex(({ name }) => name === "allocate");

/**
 * Compiles a function that passes the verifier. The first pass rewrites it in place, for this machine alone.
 *
 * @throws Unsupported for a construct that the machine has no code for.
 */
export function compile(
  source: Func,
  names: Interner,
  machine: Machine,
  flags: Flags = {},
  workspace: Workspace = new Workspace(machine),
): MachineFunc {
  const unit = new Unit(source, names, machine, flags, workspace);
  runPasses(unit, 0, flags.stopBeforeAllocation === true ? ALLOCATE : PASSES.length);
  return unit.func;
}

/** Takes a machine function, such as one read from text, through the passes that it has still to go through. */
export function resume(
  func: MachineFunc,
  names: Interner,
  machine: Machine,
  flags: Flags = {},
  workspace: Workspace = new Workspace(machine),
): MachineFunc {
  if (func.allocated) return func;
  const unit = new Unit(func, names, machine, flags, workspace);
  unit.parts.splitter.run(func, machine.backend.jump);
  try {
    validate(func, unit.parts.environment(func));
  } catch (error) {
    if (!(error instanceof AllocationError)) throw error;
    throw new CompileError(`in ${formatGlobal(names, func.name)}: ${error.message}`, func.locate(error.inst as Inst));
  }
  if (flags.stopBeforeAllocation !== true) runPasses(unit, ALLOCATE, PASSES.length);
  return func;
}

function runPasses(unit: Unit, start: number, end: number): void {
  const { source, func, names, flags } = unit;
  for (let index = start; index < end; index++) {
    const pass = PASSES[index];
    if (unit.level < (pass.from ?? 0) || pass.applies?.(unit) === false) continue;
    const began = flags.afterPass === undefined ? 0 : performance.now();
    let verifying = false;
    try {
      pass.run(unit);
      flags.afterPass?.(new PassReport(unit, pass.name, performance.now() - began));
      verifying = true;
      if (flags.verify === true) pass.verify?.(unit);
    } catch (error) {
      if (error instanceof CompileError && !verifying) throw error;
      throw new InternalError(names, source?.symbol.name ?? func.name, pass.name, error);
    }
  }
}

/** A frame of many pages is probed by a loop, during which the unwinder cannot go by the stack pointer. */
function needsFramePointer(func: MachineFunc): boolean {
  let size = func.outgoingSize;
  for (const slot of func.slots) size += alignUp(slot.size, slot.align);
  return func.dynamicStack || size > 4 * PAGE_SIZE;
}

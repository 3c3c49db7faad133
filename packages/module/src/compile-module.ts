/** A module to an object, to assembly or to the text of a stage in between, one function at a time. */
import { type Emitter, type EmitterOptions, objectEmitter, textEmitter } from "@rucc/asm";
import { CompileError, type Name } from "@rucc/base";
import { type AllocatorName, compile, type Flags, type Level, type Machine, resume, Workspace } from "@rucc/codegen";
import { Func, type FunctionDefinition, type Module, printModule, verifyFunc, verifyModule } from "@rucc/ir";
import { verifyDeclarations } from "@rucc/ir/internal";
import type { MachineFunc } from "@rucc/mir";
import { writeCoff, writeElf } from "@rucc/object";
import { optimiseFunctions, optimiseModule, type OptimiseOptions, type PassName } from "@rucc/opt";
import { formatPage } from "./html/page.ts";
import { Trace } from "./html/trace.ts";
import { machineBodyOf, printMachineModule } from "./machine-module.ts";
import type { Statistics } from "./statistics.ts";
import { chooseTarget } from "./target.ts";

export type TextFormat = "assembly" | "ir" | "mir" | "mir-final" | "html";

export interface CompileOptions {
  /** By default an object. `mir` is the machine IR before allocation, and `mir-final` what is encoded. `html` shows every pass. */
  readonly emit?: "object" | TextFormat | undefined;
  /** A triple. By default the module's own, or x86-64 Linux if it has none. */
  readonly target?: string | undefined;
  /** The optimisation level, by default 0. */
  readonly level?: Level | undefined;
  /** Which of the level's IR passes may run. By default all. */
  readonly passes?: readonly PassName[] | undefined;
  /** The module may have been through an optimiser already, so look for signs that it has not before optimising it. */
  readonly mayBeOptimised?: boolean | undefined;
  readonly regalloc?: AllocatorName | undefined;
  readonly framePointer?: boolean | undefined;
  readonly redZone?: boolean | undefined;
  /** Check rucc's own work after each pass. The input is verified either way. */
  readonly verify?: boolean | undefined;
  readonly statistics?: Statistics | undefined;
}

/** @throws CompileError for a fault in the module, or a construct or target that there is no code for. */
export function compileModule(module: Module, options?: CompileOptions & { readonly emit?: "object" }): Uint8Array;
export function compileModule(module: Module, options: CompileOptions & { readonly emit: TextFormat }): string;
export function compileModule(module: Module, options: CompileOptions): Uint8Array | string;
export function compileModule(module: Module, options: CompileOptions = {}): Uint8Array | string {
  const { emit = "object" } = options;
  const optimising = optimisationFor(module, options);
  if (emit !== "object" && emit !== "assembly") {
    return printStage(optimising === undefined ? module : optimiseModule(module, optimising), emit, options);
  }

  const { info, machine } = chooseTarget(module, options.target);
  const compiler = new ModuleCompiler(module, machine, options);
  if (info.objectFormat === "mach-o") {
    throw new CompileError(`${info.triple.text} needs Mach-O objects, and rucc writes only ELF and COFF`);
  }
  const emitting: EmitterOptions = { triple: info.triple, lookup: (name) => module.lookup(name) };
  if (emit === "assembly") return compiler.writeTo(textEmitter(module.names, emitting), optimising);
  const object = compiler.writeTo(objectEmitter(module.names, emitting), optimising);
  const write = info.objectFormat === "coff" ? writeCoff : writeElf;
  return compiler.timed("write", () => write(object));
}

function optimisationFor(module: Module, options: CompileOptions): OptimiseOptions | undefined {
  const { level = 0, passes, mayBeOptimised, verify, statistics } = options;
  if (level === 0 || module.functions.some((definition) => machineBodyOf(definition) !== undefined)) return undefined;
  return { level, passes, mayBeOptimised, verify, onTime: statistics?.addTime };
}

function printStage(module: Module, stage: Exclude<TextFormat, "assembly">, options: CompileOptions): string {
  if (stage === "ir") {
    verifyModule(module);
    return printModule(module);
  }
  const { info, machine } = chooseTarget(module, options.target);
  const compiler = new ModuleCompiler(module, machine, options);
  if (stage === "html") return formatPage(module.functions.map((definition) => compiler.trace(definition)));
  // Machine IR means nothing without its target.
  module.triple ??= info.triple.text;
  return printMachineModule(module, (definition) => compiler.compileFunction(definition));
}

class ModuleCompiler {
  private readonly module: Module;
  private readonly machine: Machine;
  private readonly flags: Flags;
  private readonly statistics: Statistics | undefined;
  private readonly workspace: Workspace;
  /** Storage for bodies that are parsed on demand. Each is finished with before the next is read. */
  private spare: Func | undefined = undefined;
  private readonly labels = new Set<Name>();

  constructor(module: Module, machine: Machine, options: CompileOptions) {
    const { level, regalloc, framePointer, redZone, verify, emit, statistics } = options;
    this.module = module;
    this.machine = machine;
    this.statistics = statistics;
    this.workspace = new Workspace(machine);
    const stopBeforeAllocation = emit === "mir";
    this.flags = {
      level,
      regalloc,
      framePointer,
      redZone,
      verify,
      stopBeforeAllocation,
      afterPass: statistics?.afterPass,
    };
    this.timed("verify", () => {
      verifyDeclarations(module);
    });
  }

  timed<T>(phase: string, work: () => T): T {
    return this.statistics === undefined ? work() : this.statistics.time(phase, work);
  }

  /** `optimised` stands in for the definition's own body. */
  compileFunction(definition: FunctionDefinition, optimised?: Func): MachineFunc {
    const { machine, flags, workspace } = this;
    const { names } = this.module;
    const body = machineBodyOf(definition);
    const func = body
      ? resume(body, names, machine, flags, workspace)
      : compile(optimised ?? this.load(definition), names, machine, flags, workspace);
    this.statistics?.countFunction(func);
    return func;
  }

  trace(definition: FunctionDefinition): Trace {
    const { module, machine } = this;
    const func = this.load(definition);
    const trace = new Trace(func, module.names, machine.instructions.registers);
    compile(func, module.names, machine, { ...this.flags, afterPass: trace.afterPass }, this.workspace);
    return trace;
  }

  private load(definition: FunctionDefinition): Func {
    const spare = (this.spare ??= new Func(definition.symbol));
    const loaded = this.timed("read", () => definition.load(spare));
    // Compiling rewrites a body for one target, and one that the module holds may yet be compiled for another.
    const func = loaded === spare ? spare : spare.copyFrom(loaded);
    if (definition.verified === true && this.flags.verify !== true) return func;
    this.timed("verify", () => {
      verifyFunc(func, this.module.names);
    });
    return func;
  }

  writeTo<Output>(emitter: Emitter<Output>, optimising: OptimiseOptions | undefined): Output {
    const { module } = this;
    const write = (definition: FunctionDefinition, optimised?: Func): void => {
      const func = this.compileFunction(definition, optimised);
      for (const labels of func.labels.values()) for (const label of labels) this.labels.add(label);
      this.timed("emit", () => {
        emitter.addFunction(func, definition);
      });
    };
    if (optimising === undefined) for (const definition of module.functions) write(definition);
    else optimiseFunctions(module, optimising, write);
    const stray = module.symbols.find(({ kind, name }) => kind === "label" && !this.labels.has(name));
    if (stray !== undefined) throw new CompileError(`${module.describe(stray)} labels no block`, stray.locate());
    return this.timed("emit", () => {
      for (const data of module.data) emitter.addData(data);
      for (const { symbol, target, offset } of module.aliases) emitter.addAlias(symbol, target, offset);
      for (const initializer of module.initializers) emitter.addInitializer(initializer);
      return emitter.finish();
    });
  }
}

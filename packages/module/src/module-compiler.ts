/** Takes a module through the optimiser and the back end, one function at a time. */
import { type Emitter, type EmitterOptions, objectEmitter, textEmitter } from "@rucc/asm";
import { CompileError, type Name } from "@rucc/base";
import { compile, type Flags, type Machine, resume, Workspace } from "@rucc/codegen";
import { Func, type FunctionDefinition, type GlobalSymbol, type Module, verifyFunc } from "@rucc/ir";
import { verifyDeclarations, VISIT_ROOTS } from "@rucc/ir/internal";
import type { MachineFunc } from "@rucc/mir";
import type { ObjectFile } from "@rucc/object";
import { optimiseFunctions, type OptimiseOptions, PASSES, type PassName } from "@rucc/opt";
import { type System, TargetInfo } from "@rucc/target";
import { hostTriple, parseCpu } from "@rucc/target/internal";
import type { Checks } from "./hosted/checks.ts";
import { destructorRegistration } from "./destructors.ts";
import { machineBodyOf } from "./machine-module.ts";
import type { CompileOptions } from "./options.ts";
import { embeddedRuntime, RUNTIME_ENTRIES } from "./runtime/embedded.ts";
import type { Statistics } from "./statistics.ts";
import { chooseTarget, type Target } from "./target.ts";

export interface ModuleOptions extends CompileOptions {
  /** The modules that it will be linked with, where those are known. */
  readonly siblings?: readonly Module[];
  /** Other names that the program has its own meaning for. */
  readonly taken?: readonly string[];
  /** Gives what is to be compiled in the module's place, once that has been verified. */
  readonly adapt?: ((module: Module) => Module) | undefined;
  readonly checks?: Checks | undefined;
}

const VECTORISERS: readonly PassName[] = ["vectorise-loops", "pack-lanes"];

/** IR can be optimised for a target that rucc does not know. */
export function optimisationFor(
  module: Module,
  options: ModuleOptions,
  target = TargetInfo.find(options.target ?? module.triple ?? hostTriple()),
): OptimiseOptions | undefined {
  const {
    level = 0,
    passes: wanted = PASSES,
    mayBeOptimised,
    verify,
    debugInfo,
    statistics,
    siblings = [],
    taken = [],
  } = options;
  if (level === 0 || module.functions.some((definition) => machineBodyOf(definition) !== undefined)) return undefined;
  const isTaken = (name: string): boolean => taken.includes(name) || findExported(siblings, name) !== undefined;
  const passes = wanted.filter((pass) => target?.hasVectors !== false || !VECTORISERS.includes(pass));
  return { level, passes, mayBeOptimised, isTaken, verify, debugInfo, onTime: statistics?.addTime };
}

export function flagsFor(module: Module, { info }: Target, options: ModuleOptions): Flags {
  const { level, regalloc, framePointer, redZone, verify, emit, statistics, stackProtector, tlsModel, debugInfo } =
    options;
  const stopBeforeAllocation = emit === "mir";
  return {
    level,
    features: options.cpu === undefined ? undefined : parseCpu(info.triple.arch, options.cpu),
    regalloc,
    framePointer,
    redZone,
    stackProtector,
    tlsModel: tlsModel ?? (emit === "executable" ? "initial-exec" : "general-dynamic"),
    lookup: (name) => module.lookup(name) ?? findExported(options.siblings ?? [], module.names.text(name)),
    debugInfo,
    verify,
    stopBeforeAllocation,
    afterPass: statistics?.afterPass,
  };
}

export class ModuleCompiler {
  private readonly target: Target;
  /** The module's, when it last agreed with the target. Reading a body of LLVM text can give it one. */
  private triple: string | undefined;
  /** The user's, and what is compiled in its place. */
  private readonly original: Module;
  private readonly module: Module;
  private readonly machine: Machine;
  private readonly optimising: OptimiseOptions | undefined;
  private readonly emitting: EmitterOptions;
  private readonly flags: Flags;
  private readonly statistics: Statistics | undefined;
  private readonly workspace: Workspace;
  private readonly checks: Checks | undefined;
  /** Storage for bodies that are parsed on demand. Each is finished with before the next is read. */
  private spare: Func | undefined = undefined;
  private readonly labels = new Set<Name>();

  constructor(module: Module, target: Target, options: ModuleOptions, workspace = new Workspace(target.machine)) {
    const { info, machine } = (this.target = target);
    this.triple = module.triple;
    const { statistics, debugInfo, functionSections, dataSections } = options;
    const lookup = (name: Name): GlobalSymbol | undefined => module.lookup(name);
    this.original = module;
    this.checks = options.checks;
    this.machine = machine;
    this.statistics = statistics;
    this.workspace = workspace;
    this.optimising = optimisationFor(module, options, info);
    this.emitting = { triple: info.triple, lookup, debugInfo, functionSections, dataSections };
    this.flags = flagsFor(module, target, options);
    this.timed("verify", () => {
      verifyDeclarations(module);
    });
    refuseTakenThreadHelper(module, info.system);
    const adapted = options.adapt?.(module) ?? module;
    this.module = this.checks?.addEarly(adapted) ?? adapted;
  }

  object(): ObjectFile {
    return this.writeTo(objectEmitter(this.module.names, this.emitting));
  }

  assembly(): string {
    return this.writeTo(textEmitter(this.module.names, this.emitting));
  }

  timed<T>(phase: string, work: () => T): T {
    return this.statistics === undefined ? work() : this.statistics.time(phase, work);
  }

  /** `optimised` stands in for the definition's own body. */
  compileFunction(definition: FunctionDefinition, optimised?: Func): MachineFunc {
    const { machine, flags, workspace } = this;
    const { names } = this.module;
    const body = machineBodyOf(definition);
    if (body !== undefined) refuseLateFlags(body, flags);
    const func = body
      ? resume(body, names, machine, flags, workspace)
      : compile(optimised ?? this.load(definition), names, machine, flags, workspace);
    if (this.original.triple !== this.triple) chooseTarget(this.original, this.target.info.triple.text);
    this.triple = this.original.triple;
    this.statistics?.countFunction(func);
    return func;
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

  private writeTo<Output>(emitter: Emitter<Output>): Output {
    const { module, optimising, checks } = this;
    let hasRoots = false;
    const add = (func: MachineFunc, definition: FunctionDefinition): void => {
      hasRoots ||= func.safepoints.size > 0;
      for (const labels of func.labels.values()) for (const label of labels) this.labels.add(label);
      this.emit(definition.symbol, () => {
        emitter.addFunction(func, definition);
      });
    };
    const write = (definition: FunctionDefinition, optimised?: Func): void => {
      add(this.compileFunction(definition, optimised), definition);
    };
    const writeOwn = (definition: FunctionDefinition, optimised?: Func): void => {
      if (checks === undefined || machineBodyOf(definition) !== undefined) {
        write(definition, optimised);
        return;
      }
      const func = this.compileFunction(definition, checks.addLate(optimised ?? this.load(definition)));
      const guard = checks.guardFor(definition.symbol, func);
      add(func, guard === undefined ? definition : { ...definition, symbol: guard.body });
      if (guard !== undefined) write(definition, guard.func);
    };
    emitter.plan(module.functions, module.data);
    if (optimising === undefined) for (const definition of module.functions) writeOwn(definition);
    else optimiseFunctions(module, optimising, writeOwn);
    const stray = module.symbols.find(({ kind, name }) => kind === "label" && !this.labels.has(name));
    if (stray !== undefined) throw new CompileError(`${module.describe(stray)} labels no block`, stray.locate());
    for (const data of module.data)
      this.emit(data.symbol, () => {
        emitter.addData(data);
      });
    for (const { symbol, target, offset } of module.aliases)
      this.emit(symbol, () => {
        emitter.addAlias(symbol, target, offset);
      });
    const registers = this.target.info.system.registersDestructors === true;
    const registration = registers ? destructorRegistration(module) : undefined;
    if (registration !== undefined) {
      write({ symbol: registration.symbol, load: () => registration });
      emitter.addInitializer({ kind: "constructor", symbol: registration.symbol, priority: 0 });
    }
    for (const initializer of module.initializers.filter(({ kind }) => !registers || kind === "constructor"))
      this.emit(initializer.symbol, () => {
        emitter.addInitializer(initializer);
      });
    // A collector in C may be all that asks for the roots.
    const wanted = RUNTIME_ENTRIES.filter((text) => {
      const name = module.names.intern(text);
      return (emitter.mentions(name) || (hasRoots && text === VISIT_ROOTS)) && module.lookup(name)?.defined !== true;
    });
    if (wanted.length > 0) {
      const { funcs, data } = embeddedRuntime(module, this.machine, wanted);
      for (const func of funcs) write({ symbol: func.symbol, load: () => func });
      for (const each of data) emitter.addData(each);
    }
    return this.timed("emit", () => emitter.finish());
  }

  /** An emitter knows no places, so what it refuses is put down to the definition that it was given. */
  private emit(symbol: GlobalSymbol, write: () => void): void {
    try {
      this.timed("emit", write);
    } catch (error) {
      if (!(error instanceof CompileError) || error.location !== undefined) throw error;
      throw new CompileError(error.message, symbol.locate());
    }
  }
}

function findExported(modules: readonly Module[], name: string): GlobalSymbol | undefined {
  return modules.map((module) => module.lookup(name)).find((symbol) => symbol?.defined === true && !symbol.isLocal());
}

/** The code for a thread-local would use the program's symbol for the library's. */
function refuseTakenThreadHelper(module: Module, { threadHelper }: System): void {
  const own = threadHelper === undefined ? undefined : module.lookup(threadHelper);
  if (own?.defined === true && module.symbols.some(({ threadLocal }) => threadLocal)) {
    const need = `thread-locals need the C library's ${module.names.text(own.name)}`;
    throw new CompileError(`${need}; give this symbol another name`, own.locate());
  }
}

/** Machine IR has been through some of the passes already. */
function refuseLateFlags(body: MachineFunc, { stackProtector, regalloc, framePointer, redZone }: Flags): void {
  const late = [
    stackProtector !== undefined && "a stack protector",
    body.allocated && regalloc !== undefined && "another register allocator",
    body.allocated && (framePointer === true || redZone === false) && "another kind of frame",
  ].find((each) => each !== false);
  if (late !== undefined) throw new CompileError(`this machine IR is too far along for ${late}`, body.locate());
}

import { checkOptions, describe, isRecord, type OptionRules, writtenSignatures } from "@rucc/base/internal";
import type { FunctionRef, Global, ParamType, ResultType } from "@rucc/builder";
import type { Level } from "@rucc/codegen";
import { type GlobalSymbol, Module, signature, Type } from "@rucc/ir";
import { VISIT_ROOTS } from "@rucc/ir/internal";
import { Checks, type Shape, shapeOf, Sites } from "@rucc/module/internal";
import { mistyped, refusalFor, refuseSurplus } from "./arguments.ts";
import { boundary } from "./boundary.ts";
import { compileForHost, targetOf } from "./compile.ts";
import { host } from "./host.ts";
import { Image } from "./image.ts";
import { Initializers } from "./initializers.ts";
import { openLibraries } from "./libraries.ts";
import { Marshaller } from "./marshaller.ts";
import { copyAt } from "./memory.ts";
import { Runtime } from "./runtime.ts";
import { isSilent, writeWithoutQueueing } from "./streams.ts";
import { ThreadLocals } from "./thread-locals.ts";
import { Callback, type Handler, type NativeFunction } from "./types.ts";

/** A function, memory that stands for data, or the address of either. */
export type Import = Handler | Callback | ArrayBufferView | ArrayBufferLike | bigint;

export interface JitOptions {
  /** The optimisation level, by default 0. */
  readonly level?: Level | undefined;
  /** As for `compileModule`, but by default the processor that this is. */
  readonly cpu?: string | undefined;
  /** By name, what the module imports. These come before any library's. */
  readonly imports?: Readonly<Record<string, Import>> | undefined;
  /** Shared libraries to search before this process, as the system's loader takes them: `libz.so.1`, or a path. */
  readonly libraries?: readonly string[] | undefined;
  /** Whether a trap, a bad division and a full stack throw a `NativeError`, as by default, and do not end the process. */
  readonly checks?: boolean | undefined;
  /** The milliseconds after which a call is stopped, and throws a `NativeError`. By default there is no limit. */
  readonly timeout?: number | undefined;
  /** Tell gdb of lines and variables, besides the names of functions. */
  readonly debugInfo?: boolean | undefined;
}

const RULES: OptionRules<JitOptions> = {
  level: [0, 1, 2],
  cpu: "string",
  imports: { wanted: "an object with a property for each name", accepts: isRecord },
  libraries: {
    wanted: "an array of file names",
    accepts: (files) =>
      Array.isArray(files) && files.every((file) => typeof file === "string" && /^[^\0]+$/.test(file)),
  },
  checks: "boolean",
  timeout: {
    wanted: "a number of milliseconds above 0",
    accepts: (time) => typeof time === "number" && time > 0 && time <= Number.MAX_SAFE_INTEGER,
  },
  debugInfo: "boolean",
};

writeWithoutQueueing();

/** `Disposable`, for those whose TypeScript library has it. */
type MaybeDisposable = SymbolConstructor extends { readonly dispose: infer Key extends symbol }
  ? Record<Key, () => void>
  : object;

/** A module that is loaded in this process. It stays until `dispose`, whether or not anything refers to it. */
export interface Code extends MaybeDisposable {
  /** A function of the module, typed by the builder's reference or, given a name, by its signature in the IR. */
  function<P extends readonly ParamType[], R extends ResultType>(func: FunctionRef<P, R>): NativeFunction<P, R>;
  function(name: string): NativeFunction;
  /** The memory of the module's data, or a copy if it is constant. Of a thread-local, it is this thread's. */
  data(data: Global | string): ArrayBuffer;
  /** The address of a function or data, for a `ptr` or for another module's imports. */
  address(global: Global | string): bigint;
  /** Runs the destructors and frees the memory. If native code is running, that waits until it has returned. */
  dispose(): void;
}

/**
 * Compiles a module into this process, and runs its constructors.
 *
 * @throws CompileError for a fault in the module, an undefined symbol or a library that cannot be loaded.
 */
export function jit(module: Module, options: JitOptions = {}, ...surplus: []): Code {
  refuseSurplus("jit", 2, surplus);
  if (!(module instanceof Module)) throw mistyped("the module", "a Module, such as program.module", module);
  checkOptions("jit()", options, RULES);
  return new LoadedCode(module, options);
}

/** Native code may use memory that it imported for as long as it is loaded, even if its `Code` has been collected. */
const loaded = new Set<LoadedCode>();
/** Whether code with stack maps is running. No unwinder gets through the frames of JavaScript. */
let isCollectable = false;

const TAKES_WORDS = signature([Type.Ptr, Type.Ptr, Type.Ptr]);

type Caller = (...args: unknown[]) => unknown;

class LoadedCode implements Code {
  private readonly module: Module;
  private readonly timeout: number | undefined;
  private readonly marshaller = new Marshaller();
  private readonly threadLocals = new ThreadLocals();
  private readonly sites = new Sites(boundary().firstFreeSite);
  private readonly imported: Import[] = [];
  private readonly loadedAt = boundary().clock;
  private readonly runtime: Runtime;
  private readonly image: Image;
  /** By name, and by the builder's reference. */
  private readonly callers = new Map<FunctionRef | string, Caller>();
  private readonly views = new Map<GlobalSymbol, ArrayBuffer>();
  private disposed = false;
  /** Whether it imports native code that may use the standard streams. */
  private usesStreams = false;

  constructor(module: Module, options: JitOptions) {
    const { level = 0, cpu = "native", imports = {}, libraries = [], checks = true, timeout, debugInfo } = options;
    const { sites, threadLocals } = this;
    const [target, inLibraries, initializers] = [targetOf(module), openLibraries(libraries), new Initializers()];
    const stackEnd = checks ? host().stackEnd : undefined;
    const compiling = {
      ...{ level, cpu: cpu === "native" ? host().cpu : cpu, debugInfo, taken: Object.keys(imports) },
      adapt: (verified: Module) => threadLocals.replaceIn(initializers.takeFrom(verified)),
      checks: new Checks(module, { sites, stackEnd, hasTimeout: timeout !== undefined }),
    };
    this.module = module;
    this.timeout = timeout;
    this.image = new Image(compileForHost(module, compiling, target), target.info.objectFormat);
    this.runtime = new Runtime(this.image, (address, first = 0n, second = 0n, third = 0n) => {
      const name = "a constructor or a destructor";
      this.callerOf(name, shapeOf(TAKES_WORDS, undefined, false, refusalFor(name)), address)(first, second, third);
    });
    try {
      const others = this.runtime.link(target, (name) =>
        Object.hasOwn(imports, name) ? this.bind(name, imports[name]) : inLibraries?.(name),
      );
      this.usesStreams ||= inLibraries !== undefined || !others.every(isSilent);
      threadLocals.start(this.image);
    } catch (error) {
      this.release();
      throw error;
    }
    loaded.add(this);
    boundary().addSites(sites);
    if (this.usesStreams) boundary().countStreamUser(1);
    try {
      this.runtime.start(initializers);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  function(func: FunctionRef | string): NativeFunction {
    const { symbol, address, name } = this.find(func);
    if (symbol.kind !== "function") throw new TypeError(`${name} is not a function`);
    const caller =
      this.callers.get(func) ?? this.callerOf(name, shapeOfSymbol(symbol, name, typeof func !== "string"), address);
    this.callers.set(func, caller);
    return caller;
  }

  data(data: Global | string): ArrayBuffer {
    const { symbol, address, size, isWritable, name } = this.find(data);
    if (symbol.kind !== "data") throw new TypeError(`${name} is not data`);
    // Writing to a view of it would end the process.
    if (!isWritable) return copyAt(address, size);
    const view = this.views.get(symbol) ?? this.image.mapping.view(address, size);
    this.views.set(symbol, view);
    return view;
  }

  address(global: Global | string): bigint {
    return this.find(global).address;
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.marshaller.close();
    boundary().whenOffStack(this.loadedAt, () => {
      try {
        this.runtime.finish();
      } finally {
        loaded.delete(this);
        boundary().sites.delete(this.sites);
        if (this.usesStreams) boundary().countStreamUser(-1);
        this.release();
      }
    });
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private release(): void {
    this.views.clear();
    this.marshaller.release();
    this.runtime.release();
    this.image.release();
  }

  private callerOf(name: string, shape: Shape, address: bigint): Caller {
    let call = this.marshaller.caller(name, shape, address);
    if (this.image.find(VISIT_ROOTS) !== undefined) call = alone(call, name);
    return this.timeout === undefined ? call : timed(call, Math.ceil(this.timeout));
  }

  private find(wanted: Global | string): Found {
    if (this.disposed) throw new Error("this code has been disposed");
    const text: unknown = typeof wanted === "string" ? wanted : (wanted as Global | undefined)?.name;
    if (typeof text !== "string") throw mistyped("the symbol", "a name or a reference from the builder", wanted);
    const symbol = this.module.lookup(text);
    if (symbol === undefined) throw new TypeError(`the module has nothing named ${describe(text)}`);
    const name = this.module.describe(symbol);
    if (typeof wanted !== "string" && wanted.symbol !== symbol) throw new TypeError(`this ${name} is another module's`);
    // The optimiser may drop a local function, or assume that it sees every use. Data is always kept.
    if (symbol.kind !== "data" && symbol.isLocal()) throw new TypeError(`${name} is local to the module`);
    const own = this.threadLocals.find(symbol);
    if (own !== undefined) return { ...own, symbol, name, isWritable: true };
    const { image } = this;
    const placed = image.find(text);
    if (placed === undefined) throw new TypeError(`${name} was not defined in the module when it was compiled`);
    return { symbol, name, address: image.address(placed), size: placed.size, isWritable: image.isWritable(placed) };
  }

  private bind(name: string, value: Import): bigint {
    const what = `the import ${name}`;
    const symbol = this.module.lookup(name);
    if (typeof value === "function" || value instanceof Callback) {
      const shape = shapeOfSymbol(symbol, what, false);
      const callback = value instanceof Callback ? value : new Callback(shape, value);
      if (!agree(shape, callback.shape))
        throw new TypeError(`${what} is declared as ${shape.text}, and its callback is ${callback.shape.text}`);
      return this.marshaller.bind(callback, shape, what);
    }
    const isData = symbol?.kind === "data";
    const address = isData || typeof value === "bigint" ? host().bridge.glue.addressOf(value, what) : undefined;
    if (address === undefined) throw mistyped(what, `${isData ? "a buffer" : "a function"} or an address`, value);
    this.imported.push(value);
    this.usesStreams ||= typeof value === "bigint";
    return address;
  }
}

interface Found {
  readonly symbol: GlobalSymbol;
  /** As messages spell it. */
  readonly name: string;
  readonly address: bigint;
  readonly size: number;
  readonly isWritable: boolean;
}

function shapeOfSymbol(symbol: GlobalSymbol | undefined, owner: string, isStrict: boolean): Shape {
  const declared = symbol?.signature;
  if (declared === undefined) throw new TypeError(`${owner} is not declared as a function with a signature`);
  return shapeOf(declared, writtenSignatures.get(declared), isStrict, refusalFor(owner));
}

/** Whether two shapes differ at most in their signs, which the IR does not always record. */
function agree(left: Shape, right: Shape): boolean {
  const sizesOf = ({ params, results }: Shape): string =>
    [...params, ...results].map((of) => ("size" in of ? of.size : 0)).join();
  return left.text.replaceAll("u", "i") === right.text.replaceAll("u", "i") && sizesOf(left) === sizesOf(right);
}

function alone(call: Caller, name: string): Caller {
  return (...args) => {
    if (isCollectable)
      throw new Error(
        `${name} was called from a callback of code that has refs, whose frames a collector could not find`,
      );
    isCollectable = true;
    try {
      return call(...args);
    } finally {
      isCollectable = false;
    }
  };
}

function timed(call: Caller, milliseconds: number): Caller {
  const { bridge } = host();
  return (...args) => {
    const outer = bridge.startTimeout(milliseconds);
    try {
      return call(...args);
    } finally {
      bridge.endTimeout(outer);
    }
  };
}

import { checkOptions, describe, isRecord, type OptionRules } from "@rucc/base/internal";
import type { FunctionRef, Global, ParamType, ResultType } from "@rucc/builder";
import type { Level } from "@rucc/codegen";
import { type GlobalSymbol, Module } from "@rucc/ir";
import { VISIT_ROOTS } from "@rucc/ir/internal";
import type { ObjectFile, ObjectSymbol } from "@rucc/object";
import { boundary } from "./boundary.ts";
import { compileForHost } from "./compile.ts";
import { host } from "./host.ts";
import { Image } from "./image.ts";
import { findSymbol, openLibraries } from "./libraries.ts";
import { Marshaller } from "./marshaller.ts";
import { addressOf } from "./memory.ts";
import { Runtime } from "./runtime.ts";
import { mistyped, refuseSurplus } from "./scalars.ts";
import { agree, shapeOfSymbol, shapeOfType } from "./shape.ts";
import { isSilent, writeWithoutQueueing } from "./streams.ts";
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
  /** Shared libraries to search before this process, as `dlopen` takes them: `libz.so.1`, or a path. */
  readonly libraries?: readonly string[] | undefined;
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
  /** The memory of the module's data, or a copy if it is constant. */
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
  const { level = 0, cpu = "native", imports = {}, libraries = [] } = options;
  const handle = openLibraries(libraries);
  const object = compileForHost(module, {
    level,
    cpu: cpu === "native" ? host().cpu : cpu,
    taken: Object.keys(imports),
  });
  return new LoadedCode(module, object, imports, handle);
}

/** Native code may use memory that it imported for as long as it is loaded, even if its `Code` has been collected. */
const loaded = new Set<LoadedCode>();
/** Whether code with stack maps is running. No unwinder gets through the frames of JavaScript. */
let isCollectable = false;

class LoadedCode implements Code {
  private readonly module: Module;
  private readonly marshaller = new Marshaller();
  private readonly imported: Import[] = [];
  private readonly loadedAt = boundary().clock;
  private readonly runtime: Runtime;
  private readonly image: Image;
  private readonly views = new Map<ObjectSymbol, ArrayBuffer>();
  private disposed = false;
  /** Whether it imports native code that may use the standard streams. */
  private usesStreams = false;

  constructor(module: Module, object: ObjectFile, imports: Readonly<Record<string, Import>>, libraries?: bigint) {
    this.module = module;
    this.runtime = new Runtime(object);
    try {
      this.image = new Image(object, (name) =>
        Object.hasOwn(imports, name) ? this.bind(name, imports[name]) : this.findNative(name, libraries),
      );
    } catch (error) {
      this.marshaller.release();
      this.runtime.release();
      throw error;
    }
    loaded.add(this);
    if (this.usesStreams) boundary().streams.users++;
    try {
      this.runtime.start(this.image);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  function(func: FunctionRef | string): NativeFunction {
    const { symbol, placed, name } = this.find(func);
    if (symbol.kind !== "function") throw new TypeError(`${name} is not a function`);
    const shape = typeof func === "string" ? shapeOfSymbol(symbol, name) : shapeOfType(func, name);
    const call = this.marshaller.caller(name, shape, this.image.address(placed));
    const hasRoots = this.image.find(VISIT_ROOTS) !== undefined;
    return (...args) => {
      if (this.disposed) throw new Error(`${name} was called after its code was disposed`);
      if (!hasRoots) return call(args);
      if (isCollectable)
        throw new Error(
          `${name} was called from a callback of code that has refs, whose frames a collector could not find`,
        );
      isCollectable = true;
      try {
        return call(args);
      } finally {
        isCollectable = false;
      }
    };
  }

  data(data: Global | string): ArrayBuffer {
    const { image, views } = this;
    const { symbol, placed, name } = this.find(data);
    if (symbol.kind !== "data") throw new TypeError(`${name} is not data`);
    if (!image.isWritable(placed)) {
      // Writing to a view of it would end the process.
      const copy = new Uint8Array(placed.size);
      host().memcpy(copy, image.address(placed), placed.size);
      return copy.buffer;
    }
    const view = views.get(placed) ?? image.mapping.view(image.address(placed), placed.size);
    views.set(placed, view);
    return view;
  }

  address(global: Global | string): bigint {
    return this.image.address(this.find(global).placed);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    boundary().whenOffStack(this.loadedAt, () => {
      try {
        this.runtime.finish();
      } finally {
        loaded.delete(this);
        if (this.usesStreams) boundary().streams.users--;
        this.views.clear();
        this.marshaller.release();
        this.runtime.release();
        this.image.release();
      }
    });
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private find(wanted: Global | string): { symbol: GlobalSymbol; placed: ObjectSymbol; name: string } {
    if (this.disposed) throw new Error("this code has been disposed");
    const text: unknown = typeof wanted === "string" ? wanted : (wanted as Global | undefined)?.name;
    if (typeof text !== "string") throw mistyped("the symbol", "a name or a reference from the builder", wanted);
    const symbol = this.module.lookup(text);
    if (symbol === undefined) throw new TypeError(`the module has nothing named ${describe(text)}`);
    const name = this.module.describe(symbol);
    if (typeof wanted !== "string" && wanted.symbol !== symbol) throw new TypeError(`this ${name} is another module's`);
    // The optimiser may drop a local function, or assume that it sees every use. Data is always kept.
    if (symbol.kind !== "data" && (symbol.linkage === "internal" || symbol.linkage === "private"))
      throw new TypeError(`${name} is local to the module`);
    const placed = this.image.find(text);
    if (placed === undefined) throw new TypeError(`${name} was not defined in the module when it was compiled`);
    return { symbol, placed, name };
  }

  private findNative(name: string, libraries: bigint | undefined): bigint | undefined {
    const address = findSymbol(name, libraries);
    this.usesStreams ||= address !== undefined && (libraries !== undefined || !isSilent(name));
    return address ?? this.runtime.findHelper(name);
  }

  private bind(name: string, value: Import): bigint {
    const what = `the import ${name}`;
    const symbol = this.module.lookup(name);
    if (typeof value === "function" || value instanceof Callback) {
      const shape = shapeOfSymbol(symbol, what);
      const callback = value instanceof Callback ? value : new Callback(shape, value);
      if (!agree(shape, callback.shape))
        throw new TypeError(`${what} is declared as ${shape.key}, and its callback is ${callback.shape.key}`);
      return this.marshaller.addressOfCallback(callback, what);
    }
    const isData = symbol?.kind === "data";
    const address = isData || typeof value === "bigint" ? addressOf(value, what) : undefined;
    if (address === undefined) throw mistyped(what, `${isData ? "a buffer" : "a function"} or an address`, value);
    this.imported.push(value);
    this.usesStreams ||= typeof value === "bigint";
    return address;
  }
}

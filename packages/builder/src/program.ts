import { CompileError, type Place } from "@rucc/base";
import { checkOptions, describe, encodeUtf8, type OptionRules, POWER_OF_TWO } from "@rucc/base/internal";
import * as ir from "@rucc/ir";
import { MAX_FIELD, signatureFault, VISIT_ROOTS } from "@rucc/ir/internal";
import { refuseSurplus } from "./arity.ts";
import type { Context, ThrownType } from "./body.ts";
import { type Contents, imageOf } from "./data.ts";
import { type Description, variableOf } from "./debug.ts";
import { Definition } from "./definition.ts";
import { type FunctionBody, FunctionBuilder } from "./function-builder.ts";
import { Places } from "./places.ts";
import { CALLING_RULES, signatureOf } from "./signature.ts";
import type { ParamType, ResultType } from "./types.ts";
import { FunctionRef, type FunctionType, Global, Region } from "./values.ts";

export interface ImportOptions<V extends boolean = boolean> extends CalleeOptions {
  /** Whether more arguments may follow, as for `printf`. */
  readonly variadic?: V | undefined;
  /** By default, the target's own. */
  readonly convention?: ir.ConventionName | undefined;
  /** Whether it may return again, as `setjmp` does. The C library's functions that do are known by name. */
  readonly returnsTwice?: boolean | undefined;
}

export interface ProgramOptions {
  /** The type of what `throw` takes and a handler gets. By default `i64`. */
  readonly thrown?: ThrownType | undefined;
}

/** What callers may count on, of a function or an import. */
export interface CalleeOptions extends Pick<FunctionType, "noReturn" | "collects"> {
  /** A hint that it is rarely called, so that code which calls it goes out of the way. */
  readonly cold?: boolean | undefined;
}

export interface FunctionOptions extends CalleeOptions {
  /** Hides it from other objects and from the JIT's caller, so that it can be dropped once it is inlined. */
  readonly local?: boolean | undefined;
  readonly inline?: Exclude<ir.Inlining, "default"> | undefined;
  /** By default, the target's own. */
  readonly convention?: ir.ConventionName | undefined;
  /** Extensions, such as `popcnt`, that it may use besides those of the `cpu` option. Call it only where they exist. */
  readonly features?: readonly string[] | undefined;
  /** Lets its sums and products of floats be taken in any order, so that a loop that adds them up can be vectorised. */
  readonly reorderFloats?: boolean | undefined;
  /** Where it was written. */
  readonly at?: Place | undefined;
}

export interface DataOptions {
  /** With a name it is seen by other objects. */
  readonly name?: string | undefined;
  /** By default, that of its contents. */
  readonly align?: number | undefined;
  /** What a debugger is told of it. */
  readonly debug?: (Required<Description> & { readonly at: Place }) | undefined;
}

export interface GlobalOptions extends DataOptions {
  /** Gives each thread its own copy. */
  readonly threadLocal?: boolean | undefined;
}

export interface DeclaredDataOptions extends GlobalOptions {
  /** Whether it is only read. */
  readonly constant?: boolean | undefined;
}

const PROGRAM_RULES: OptionRules<ProgramOptions> = { thrown: ["i64", "u64", "ptr", "ref"] };
const IMPORT_RULES: OptionRules<ImportOptions> = { ...CALLING_RULES, cold: "boolean" };
const FUNCTION_RULES: OptionRules<FunctionOptions> = {
  local: "boolean",
  inline: ["hint", "always", "never"],
  convention: CALLING_RULES.convention,
  noReturn: "boolean",
  collects: "boolean",
  cold: "boolean",
  features: {
    wanted: "an array of names",
    accepts: (names) =>
      Array.isArray(names) && names.every((name) => typeof name === "string" && /^[\w.]+$/.test(name)),
  },
  reorderFloats: "boolean",
  at: "object",
};
const DATA_RULES: OptionRules<DataOptions> = { name: "string", align: POWER_OF_TWO, debug: "object" };
const GLOBAL_RULES: OptionRules<GlobalOptions> = { ...DATA_RULES, threadLocal: "boolean" };
/** Half of a pair, which UTF-8 cannot hold. */
const LONE_SURROGATE = /\p{Surrogate}/u;

/** The functions and data of one module, as a front end adds them. */
export class Program {
  /** What has been built so far, for `compileModule`, the JIT or the interpreter. */
  readonly module = new ir.Module();
  private readonly context: Context;
  /** The data that waits for its contents. */
  private readonly declaredData = new Map<Global, DeclaredDataOptions>();
  private readonly definitions = new Map<ir.GlobalSymbol, Definition>();
  private readonly strings = new Map<string, Global>();
  private readonly signatures = new Map<string, ir.Signature>();
  private anonymousCount = 0;
  private regionCount = 0;

  static {
    const methods = [
      "function",
      "declare",
      "define",
      "import",
      "importData",
      "string",
      "constant",
      "global",
      "declareData",
      "defineData",
      "region",
    ] as const;
    refuseSurplus(this.prototype, methods, (_, name, message) => new TypeError(`${name}(): ${message}`));
  }

  constructor(options?: ProgramOptions) {
    checkOptions("new Program()", options, PROGRAM_RULES);
    this.context = {
      module: this.module,
      places: new Places(),
      imports: new Map(),
      hasPointerToSetjmp: false,
      reordering: new Set(),
      thrown: options?.thrown ?? "i64",
      string: (text) => this.string(text),
      rootVisitor: () => this.import(VISIT_ROOTS, ["ptr", "ptr"], "void"),
    };
  }

  /** Declares a function and defines it. */
  function<const P extends readonly ParamType[], const R extends ResultType>(
    name: string,
    params: P,
    result: R,
    body: NoInfer<FunctionBody<P, R>>,
    options?: FunctionOptions,
  ): FunctionRef<P, R, false> {
    const func = this.declare(name, params, result, options);
    this.define(func, body);
    return func;
  }

  /** Declares a function that `define` will give a body, so that others can call it first. */
  declare<const P extends readonly ParamType[], const R extends ResultType>(
    name: string,
    params: P,
    result: R,
    options?: FunctionOptions,
  ): FunctionRef<P, R, false> {
    checkOptions(`the function ${describe(name)}`, options, FUNCTION_RULES);
    const { local, inline, convention, features, reorderFloats, at, noReturn, collects, cold } = options ?? {};
    const { places } = this.context;
    const position = at === undefined ? undefined : places.add(describe(name), at);
    const func = this.declareFunction<P, R, false>(name, { params, result, convention, noReturn, collects });
    const { symbol } = func;
    if (local === true) symbol.linkage = "internal";
    symbol.inlining = inline ?? "default";
    symbol.cold = cold === true;
    if (features !== undefined) symbol.features = [...features];
    if (reorderFloats === true) this.context.reordering.add(symbol);
    if (position !== undefined) [symbol.source, symbol.position] = [places, position];
    return func;
  }

  define<P extends readonly ParamType[], R extends ResultType>(
    func: FunctionRef<P, R>,
    body: NoInfer<FunctionBody<P, R>>,
  ): void {
    if (!(func instanceof FunctionRef) || func.module !== this.module || this.context.imports.has(func.name))
      throw new TypeError("define() needs a function that this program's declare() gave");
    if (typeof body !== "function")
      throw new TypeError(`the body of ${func.name} must be a callback, not ${describe(body)}`);
    // Whatever its name, it is not the C library's.
    func.returnsTwice = false;
    const definition = new Definition(
      FunctionBuilder.build(this.context, func as FunctionRef<P, R, false>, body),
      this.definitions,
    );
    this.module.addFunction({ symbol: func.symbol, load: () => definition.load() });
    this.definitions.set(func.symbol, definition);
  }

  /** A function of the C library, or of whatever else the program is linked with. It may be imported again alike. */
  import<const P extends readonly ParamType[], const R extends ResultType, V extends boolean = false>(
    name: string,
    params: P,
    result: R,
    options?: ImportOptions<V>,
  ): FunctionRef<P, R, NoInfer<V>> {
    checkOptions(`the import ${describe(name)}`, options, IMPORT_RULES);
    const { variadic = false, convention, returnsTwice, noReturn, collects, cold } = options ?? {};
    const type = { params, result, variadic, convention, returnsTwice, noReturn, collects };
    const known = this.context.imports.get(name) ?? this.declareFunction(name, type);
    if (keyOf(known) !== keyOf(type) || known.returnsTwice !== (returnsTwice ?? known.returnsTwice))
      throw new CompileError(`${name} was imported before with another type`);
    this.context.imports.set(name, known);
    known.symbol.cold ||= cold === true;
    return known as FunctionRef<P, R, V>;
  }

  /** A variable of the C library, such as `stderr`, or of another module. */
  importData(name: string, options?: Pick<GlobalOptions, "threadLocal">): Global {
    checkName(name);
    checkOptions("importData()", options, { threadLocal: "boolean" });
    const threadLocal = options?.threadLocal === true;
    const known = this.module.lookup(name);
    const isImport =
      known?.kind === "data" && !known.defined && ![...this.declaredData.keys()].some(({ symbol }) => symbol === known);
    if (isImport && known.threadLocal !== threadLocal)
      throw new CompileError(`${name} was imported before with another type`);
    return new Global(this.module, isImport ? known : Object.assign(this.declareSymbol(name, "data"), { threadLocal }));
  }

  /** The text as UTF-8, and a zero byte. Equal strings have one address. */
  string(text: string): Global {
    if (typeof text !== "string") throw new TypeError(`${describe(text)} is not a string`);
    if (LONE_SURROGATE.test(text)) throw new TypeError(`${describe(text)} has half of a surrogate pair`);
    const known = this.strings.get(text) ?? this.constant(encodeUtf8(`${text}\0`));
    this.strings.set(text, known);
    return known;
  }

  /** Data that is only read. */
  constant(contents: Contents, options?: DataOptions): Global {
    checkOptions("constant()", options, DATA_RULES);
    return this.addData(contents, { ...options, constant: true });
  }

  /** Data that can be written. */
  global(contents: Contents, options?: GlobalOptions): Global {
    checkOptions("global()", options, GLOBAL_RULES);
    return this.addData(contents, options ?? {});
  }

  /** Declares data that `defineData` will give its contents, so that those, or other data, can have its address. */
  declareData(options?: DeclaredDataOptions): Global {
    checkOptions("declareData()", options, { ...GLOBAL_RULES, constant: "boolean" });
    const data = this.dataNamed(options ?? {});
    this.declaredData.set(data, { ...options });
    return data;
  }

  defineData(data: Global, contents: Contents): void {
    const options = this.declaredData.get(data);
    if (options === undefined) throw new TypeError("defineData() needs what this program's declareData() gave, once");
    this.addData(contents, options, data);
    this.declaredData.delete(data);
  }

  /** A new region, for `load` and `store`: one for each type or field of a language that no other can overlay. */
  region(): Region {
    const number = ++this.regionCount;
    // Past the IR's limit a region promises nothing, which is always right.
    return new Region(this.module, number > MAX_FIELD ? ir.Fact.None : ir.inRegion(1, number));
  }

  /** The program as `.rir` text. */
  toString(): string {
    return ir.printModule(this.module);
  }

  private addData(contents: Contents, options: DeclaredDataOptions, declared?: Global): Global {
    const image = imageOf(contents, this.context);
    const data = declared ?? this.dataNamed(options);
    const { constant = false, align = image.align } = options;
    this.module.addData({ ...image, symbol: data.symbol, constant, align });
    return data;
  }

  private dataNamed({ name, threadLocal, debug }: GlobalOptions): Global {
    const { places } = this.context;
    const { at, ...description } = debug ?? {};
    const variable = debug && variableOf("data", description as Description, undefined, places.checker);
    const position = variable && places.add("data", at as Place, undefined, variable);
    const symbol = this.declareSymbol(name ?? this.anonymousName(), "data");
    if (name === undefined) symbol.linkage = "private";
    symbol.threadLocal = threadLocal === true;
    if (position !== undefined) [symbol.source, symbol.position] = [places, position];
    return new Global(this.module, symbol);
  }

  private anonymousName(): string {
    for (;;) {
      const name = `.data.${this.anonymousCount++}`;
      if (this.module.lookup(name) === undefined) return name;
    }
  }

  private declareFunction<P extends readonly ParamType[], R extends ResultType, V extends boolean>(
    name: string,
    type: FunctionType<P, R>,
  ): FunctionRef<P, R, V> {
    const signature = this.sharedSignature(name, type);
    const symbol = this.declareSymbol(name, "function");
    symbol.signature = signature;
    return new FunctionRef(this.module, symbol, type, signature);
  }

  /** The back end works out where arguments go once for each signature object. */
  private sharedSignature(name: string, type: FunctionType<readonly ParamType[], ResultType>): ir.Signature {
    const signature = signatureOf(type);
    const fault = signatureFault(signature, "function");
    if (fault !== undefined) throw new CompileError(`in the type of ${name}: ${fault}`);
    if (signature.params.some(({ kind }) => kind !== "scalar")) return signature;
    const key = keyOf(type);
    const shared = this.signatures.get(key) ?? signature;
    this.signatures.set(key, shared);
    return shared;
  }

  private declareSymbol(name: string, kind: ir.SymbolKind): ir.GlobalSymbol {
    checkName(name);
    return this.module.declare(name, kind);
  }
}

function checkName(name: unknown): void {
  if (typeof name !== "string" || name === "" || name.includes("\0") || LONE_SURROGATE.test(name))
    throw new TypeError(`${describe(name)} cannot be a name`);
}

function keyOf({ params, result, variadic, convention, noReturn = false, collects = true }: FunctionType): string {
  return JSON.stringify([params, result, variadic, convention, noReturn, collects]);
}

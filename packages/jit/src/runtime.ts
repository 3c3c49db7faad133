/**
 * What a C compiler's start-up code would do for one module: supply helpers, and run constructors and destructors.
 *
 * As for a shared library, libc keeps destructors and `atexit` handlers under the address of `__dso_handle`. So they run
 * in C's order, and also if native code calls `exit`.
 */
import { Helpers, type Target } from "@rucc/module/internal";
import { compileForHost } from "./compile.ts";
import { HANDLE, Image, type Resolver } from "./image.ts";
import { Initializers } from "./initializers.ts";
import { findSymbol } from "./libraries.ts";

/** Calls native code with words, of which it may ignore any. */
export type Run = (address: bigint, first?: bigint, second?: bigint, third?: bigint) => void;

/** The system's would keep a handler after its code had gone. */
const REPLACED = ["atexit"];

/** Those that may have something to run at the end. */
let unfinished: Set<Runtime> | undefined;
/** By canonical triple. */
const helperTables = new Map<string, Helpers>();

export class Runtime {
  private readonly image: Image;
  private readonly run: Run;
  /** Most modules need none. */
  private helpers: Image | undefined = undefined;
  private readonly ofHelpers = new Initializers();
  private usesHandle = false;

  constructor(image: Image, run: Run) {
    this.image = image;
    this.run = run;
  }

  /** `findGiven` searches what comes before this process. Returns the names that were left to the process. */
  link(target: Target, findGiven: Resolver): string[] {
    const given = new Map(this.image.wanted().map((name) => [name, findGiven(name)]));
    const others = [...given.keys()].filter((name) => given.get(name) === undefined);
    this.loadHelpers(target, others);
    this.image.link((name) => given.get(name) ?? this.findOther(name));
    return others;
  }

  start(own: Initializers): void {
    const { image, helpers, run } = this;
    const destructors = own.addresses(image, "destructor");
    if (this.usesHandle || destructors.length > 0) (unfinished ??= watchExit()).add(this);
    for (const destructor of destructors) run(findSymbol("__cxa_atexit") as bigint, destructor, 0n, image.mapping.base);
    const early = helpers === undefined ? [] : this.ofHelpers.addresses(helpers, "constructor");
    for (const constructor of [...early, ...own.addresses(image, "constructor")]) run(constructor);
  }

  finish(): void {
    if (unfinished?.delete(this) === true) this.finalize();
  }

  release(): void {
    this.helpers?.release();
  }

  private loadHelpers(target: Target, names: readonly string[]): void {
    const { info } = target;
    const table = helperTables.get(info.triple.canonical) ?? new Helpers(info, "loaded");
    helperTables.set(info.triple.canonical, table);
    const isWanted = (name: string): boolean =>
      name !== HANDLE && table.has(name) && (REPLACED.includes(name) || findSymbol(name) === undefined);
    const module = table.module(names.filter(isWanted));
    if (module === undefined) return;
    const adapt = this.ofHelpers.takeFrom.bind(this.ofHelpers);
    this.helpers = new Image(compileForHost(module, { adapt }, target), info.objectFormat);
    this.helpers.link((name) => this.findOther(name));
  }

  private findOther(name: string): bigint | undefined {
    this.usesHandle ||= name === HANDLE;
    if (name === HANDLE) return this.image.mapping.base;
    const helper = this.helpers?.find(name);
    return helper === undefined || helper.isLocal() ? findSymbol(name) : this.helpers?.address(helper);
  }

  private finalize(): void {
    try {
      this.run(findSymbol("__cxa_finalize") as bigint, this.image.mapping.base);
    } catch (error) {
      // The exception cut the handlers short, and none may be left to run when its code is gone.
      this.finalize();
      throw error;
    }
  }
}

/** Node's exit event is the last time that a destructor can call JavaScript. */
function watchExit(): Set<Runtime> {
  const runtimes = new Set<Runtime>();
  process.on("exit", () => {
    for (const runtime of [...runtimes].reverse()) runtime.finish();
  });
  return runtimes;
}

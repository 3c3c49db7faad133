/**
 * What a C compiler's start-up code would do for one module: supply helpers, and run constructors and destructors.
 *
 * As for a shared library, libc keeps destructors and `atexit` handlers under the address of `__dso_handle`. So they run
 * in C's order, and also if native code calls `exit`.
 */
import { Helpers } from "@rucc/module/internal";
import type { ObjectFile } from "@rucc/object";
import { TargetInfo } from "@rucc/target";
import { boundary } from "./boundary.ts";
import { compileForHost } from "./compile.ts";
import { host } from "./host.ts";
import { Image } from "./image.ts";
import { findSymbol } from "./libraries.ts";
import { POINTER } from "./scalars.ts";
import { shapeOfType } from "./shape.ts";

const HANDLE = "__dso_handle";

/** Those that may have something to run at the end. */
let unfinished: Set<Runtime> | undefined;
let helpers: Helpers | undefined;

export class Runtime {
  /** Most modules need none. */
  private readonly helpers: Image | undefined;

  constructor({ names, symbols, sections }: ObjectFile) {
    const table = (helpers ??= new Helpers(TargetInfo.find(host().triple) as TargetInfo));
    const wanted = [...symbols]
      .filter(([, { section }]) => section === undefined)
      .map(([name]) => names.text(name))
      .filter((name) => table.has(name) && findSymbol(name) === undefined);
    const isNeeded = wanted.length > 0 || [...sections.values()].some(({ kind }) => kind === "destructors");
    const module = isNeeded ? table.module([...wanted, HANDLE]) : undefined;
    this.helpers = module && new Image(compileForHost(module, { level: 0 }), findSymbol);
  }

  findHelper(name: string): bigint | undefined {
    const symbol = this.helpers?.find(name);
    return symbol === undefined || symbol.isLocal() ? undefined : this.helpers?.address(symbol);
  }

  start(image: Image): void {
    const handle = this.findHelper(HANDLE);
    if (handle !== undefined) {
      (unfinished ??= watchExit()).add(this);
      for (const destructor of image.initializers("destructors")) host().atExit(destructor, null, handle);
    }
    for (const constructor of image.initializers("constructors")) run(constructor, 0n);
    boundary().settle();
  }

  finish(): void {
    if (unfinished?.delete(this) === true) finalize(this.findHelper(HANDLE) as bigint);
  }

  release(): void {
    this.helpers?.release();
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

function finalize(handle: bigint): void {
  try {
    run(findSymbol("__cxa_finalize") as bigint, handle);
  } catch (error) {
    // The exception cut the handlers short, and none may be left to run when its code is gone.
    finalize(handle);
    throw error;
  }
}

function run(target: bigint, argument: bigint): void {
  const gate = boundary().gate(shapeOfType({ params: ["ptr"], result: "void" }, "an initializer"));
  POINTER.write(gate.frame, 0, argument, "the argument");
  boundary().call(gate, target, undefined);
}

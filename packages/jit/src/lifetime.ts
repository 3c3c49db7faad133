/**
 * Constructors, destructors and `atexit` handlers. As for a shared library, libc keeps the last two under the image's
 * address, so they run in C's order and also if native code calls `exit`.
 */
import { boundary } from "./boundary.ts";
import { host } from "./host.ts";
import type { Image } from "./image.ts";
import { findSymbol } from "./libraries.ts";
import { POINTER } from "./scalars.ts";
import { shapeOfType } from "./shape.ts";

const TAKES_POINTER = shapeOfType({ params: ["ptr"], result: "void" }, "an initializer");

/** What a module imports if it can register a handler under its own address. */
const REGISTRARS = ["atexit", "at_quick_exit", "pthread_atfork", "__dso_handle"];

/** Those with something to run at the end. Node's exit event is the last time that they can call JavaScript. */
let unfinished: Set<Lifetime> | undefined;

export class Lifetime {
  private readonly image: Image;

  constructor(image: Image) {
    this.image = image;
  }

  begin(): void {
    const { image } = this;
    const { names, symbols } = image.object;
    const destructors = image.initializers("destructors");
    if (destructors.length > 0 || REGISTRARS.some((name) => symbols.has(names.intern(name))))
      (unfinished ??= watchExit()).add(this);
    for (const destructor of destructors) host().atExit(destructor, null, image.mapping.base);
    for (const constructor of image.initializers("constructors")) run(constructor, 0n);
    boundary().settle();
  }

  end(): void {
    if (unfinished?.delete(this) === true) finalize(this.image.mapping.base);
  }
}

function finalize(owner: bigint): void {
  try {
    run(findSymbol("__cxa_finalize") as bigint, owner);
  } catch (error) {
    // The exception cut the handlers short, and none may be left to run when its code is gone.
    finalize(owner);
    throw error;
  }
}

function watchExit(): Set<Lifetime> {
  const lifetimes = new Set<Lifetime>();
  process.on("exit", () => {
    for (const lifetime of [...lifetimes].reverse()) lifetime.end();
  });
  return lifetimes;
}

function run(target: bigint, argument: bigint): void {
  const gate = boundary().gate(TAKES_POINTER);
  POINTER.write(gate.frame, 0, argument, "the argument");
  boundary().call(gate, target, undefined);
}

/**
 * How ML's values are laid out, and its runtime: a copying collector after Cheney, output, and the C `main`.
 *
 * Every value is a `ref`. An integer n, or a constructor n with no fields, is the word 2n + 1. Any other is the address of
 * an object: a header, and then fields. A closure's first field is its code. The collector moves only what is in its heap, so
 * strings, code and closures that capture nothing can be static.
 */
import { type FunctionRef, type Global, Program } from "rucc";

export const WORD = 8;
/** The heap is at least this large. */
const MIN_HEAP = 1 << 20;
const POISON = 0xaa;

export const tagged = (integer: number | bigint): bigint => 2n * BigInt(integer) + 1n;
/** It is odd, unlike the new address that replaces it once the object has been copied. The size is in bytes. */
export const header = (tag: number, fieldCount: number): bigint =>
  (BigInt(WORD * (1 + fieldCount)) << 32n) | tagged(tag);

/** What compiled code needs for allocating: it moves `next` on, unless that would pass `limit`. */
export interface Heap {
  readonly next: Global;
  readonly limit: Global;
  readonly collect: FunctionRef<readonly ["i64"], "void">;
}

export function importHeap(program: Program): Heap {
  return {
    next: program.importData("rt_next"),
    limit: program.importData("rt_limit"),
    collect: program.import("rt_collect", ["i64"], "void", { cold: true }),
  };
}

/** ML's functions, its runtime's too, can all tail-call each other. */
export const TAIL = { convention: "tail" } as const;
export const symbolOf = (name: string): string => `ml_${name}`;

/** With `stress`, every allocation collects, and then poisons the space that it has left. */
export function buildRuntime(stress: boolean): Program {
  const program = new Program({ thrown: "ref" });
  const printf = program.import("printf", ["ptr"], "i32", { variadic: true });
  defineCollector(program, stress);
  for (const [name, format] of Object.entries({ print_int: "%lld", print: "%s" })) {
    const print = program.declare(symbolOf(name), ["ref"], "ref", TAIL);
    program.define(print, (f, value) => {
      const word = f.convert(value, "i64");
      f.call(printf, format, name === "print" ? word : f.shr(word, 1));
      f.return(tagged(0));
    });
  }
  // The number on the command line, or 0. `argument(n)` gives it, or n.
  const given = program.global(WORD);
  program.define(program.declare(symbolOf("argument"), ["ref"], "ref", TAIL), (f, otherwise) => {
    const number = f.load("i64", given);
    f.return(f.select(f.eq(number, 0), otherwise, f.convert(f.add(f.shl(number, 1), 1), "ref")));
  });
  program.function("main", ["i32", "ptr"], "i32", (f, count, words) => {
    const atoi = program.import("atoi", ["ptr"], "i32");
    f.if(f.gt(count, 1), () => f.store(f.convert(f.call(atoi, f.load("ptr", words, WORD)), "i64"), given));
    const status = f.variable("i32", 0);
    f.try(() => f.call(program.import(symbolOf("main"), [], "ref", TAIL)), {
      catch: () => {
        f.call(printf, "uncaught exception\n");
        status.set(2);
      },
    });
    f.call(program.import("fflush", ["ptr"], "i32"), null);
    f.return(status.get());
  });
  return program;
}

function defineCollector(program: Program, stress: boolean): void {
  const [next, limit] = ["rt_next", "rt_limit"].map((name) => program.global(WORD, { name }));
  // The space that is in use, and the one that the next collection copies to. Each has its size.
  const [space, spaceSize, spare, spareSize] = [0, 1, 2, 3].map(() => program.global(WORD));
  const malloc = program.import("malloc", ["i64"], "ptr");
  const free = program.import("free", ["ptr"], "void");

  // Inside the collector, words are plain integers and pointers.
  const forward = program.declare("forward", ["ptr", "ptr"], "void", { local: true, inline: "hint" });
  program.define(forward, (f, field) => {
    const object = f.load("ptr", field);
    const offset = f.convert(f.difference(object, f.load("ptr", space)), "u64");
    f.if(f.or(f.ne(f.and(offset, 1), 0), f.ge(offset, f.load("u64", spaceSize))), () => f.return());
    const first = f.load("u64", object);
    f.if(f.eq(f.and(first, 1), 0), () => {
      f.store(first, field);
      f.return();
    });
    const [copy, size] = [f.load("ptr", next), f.shr(first, 32)];
    f.for(0, f.div(size, WORD), (at) =>
      f.store(f.load("u64", f.element("u64", object, at)), f.element("u64", copy, at)),
    );
    f.store(f.offset(copy, size), next);
    f.store(copy, object);
    f.store(copy, field);
  });

  program.function("rt_collect", ["i64"], "void", (f, wanted) => {
    // All may survive, and then twice as much again is allowed before the next collection.
    const room = (live: typeof wanted): typeof wanted => f.add(stress ? live : f.max(f.mul(live, 3), MIN_HEAP), wanted);
    const [from, fromSize] = [f.load("ptr", space), f.load("i64", spaceSize)];
    const used = f.difference(f.load("ptr", next), from);
    f.if(f.lt(f.load("i64", spareSize), room(used)), () => {
      f.call(free, f.load("ptr", spare));
      const size = f.mul(room(used), 2);
      const memory = f.call(malloc, size);
      f.if(f.eq(memory, null), () => f.trap());
      f.store(memory, spare);
      f.store(size, spareSize);
    });

    const to = f.load("ptr", spare);
    f.store(to, next);
    f.visitRoots(forward);
    // A header is odd, so the copies can be scanned as a row of fields.
    const scan = f.variable("ptr", to);
    f.while(
      () => f.lt(scan.get(), f.load("ptr", next)),
      () => f.call(forward, scan.get(), null),
      () => scan.set(f.offset(scan.get(), WORD)),
    );
    if (stress) f.if(f.gt(used, 0), () => f.fill(from, POISON, used));

    f.store(f.offset(to, room(f.difference(scan.get(), to))), limit);
    f.store(f.load("i64", spareSize), spaceSize);
    f.store(to, space);
    f.store(from, spare);
    f.store(fromSize, spareSize);
  });
}

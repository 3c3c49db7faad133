/** The bridge on Linux and macOS. */
import type { FunctionBuilder, FunctionRef, Program, Value } from "@rucc/builder";
import type { Pointer, System } from "./system.ts";
import { Protection } from "../protection.ts";

interface Facts {
  readonly mapAnonymous: number;
  readonly nonBlocking: number;
  readonly monotonicClock: number;
  readonly errno: string;
  readonly outputs: readonly string[];
  /** Makes the processor see the code that has been written. */
  flushCode(f: FunctionBuilder, program: Program, start: Pointer, size: Value<"u64">): void;
  defineMore(program: Program, findImage: FunctionRef<readonly ["ptr"], "bool">): void;
}

const [MAP_PRIVATE, MAP_FIXED] = [0x2, 0x10];
const [F_GETFL, F_SETFL] = [3, 4];
const [READ, WRITE, EXECUTE] = [1, 2, 4];
/** A signal is a flag, a mutex and a condition. */
const [MUTEX, CONDITION] = [8, 80];

function definePages(program: Program, facts: Facts): void {
  const mmap = program.import("mmap", ["ptr", "u64", "i32", "i32", "i32", "i64"], "ptr");
  const flags = MAP_PRIVATE | facts.mapAnonymous;
  program.function("pageSize", [], "i32", (f) => {
    f.return(f.call(program.import("getpagesize", [], "i32")));
  });
  program.function("map", ["u64"], "ptr", (f, size) => {
    const start = f.call(mmap, null, size, READ | WRITE, flags, -1, 0);
    f.return(f.select(f.ne(f.convert(start, "i64"), -1), start, null));
  });
  program.function("protect", ["ptr", "u64", "i32"], "i32", (f, start, size, protection) => {
    const isCode = f.eq(protection, Protection.Executable);
    const access = f.select(isCode, f.const("i32", READ | EXECUTE), READ);
    f.if(f.ne(f.call(program.import("mprotect", ["ptr", "u64", "i32"], "i32"), start, size, access), 0), () => {
      f.return(f.load("i32", f.call(program.import(facts.errno, [], "ptr"))));
    });
    f.if(isCode, () => {
      facts.flushCode(f, program, start, size);
    });
    f.return(0);
  });
  program.function("discard", ["ptr", "u64"], "void", (f, start, size) => {
    f.call(mmap, start, size, 0, flags | MAP_FIXED, -1, 0);
  });
  program.function("unmap", ["ptr", "u64"], "void", (f, start, size) => {
    f.call(program.import("munmap", ["ptr", "u64"], "i32"), start, size);
  });
}

function defineLibraries(program: Program): void {
  program.function("openLibrary", ["ptr", "i32"], ["ptr", "ptr"], (f, path, flags) => {
    const handle = f.call(program.import("dlopen", ["ptr", "i32"], "ptr"), path, flags);
    f.return(handle, f.call(program.import("dlerror", [], "ptr")));
  });
  program.function("findSymbol", ["ptr", "ptr"], "ptr", (f, library, name) => {
    f.return(f.call(program.import("dlsym", ["ptr", "ptr"], "ptr"), library, name));
  });
  for (const [name, callee] of Object.entries({ addFrames: "__register_frame", removeFrames: "__deregister_frame" })) {
    program.function(name, ["ptr", "u32", "ptr"], "void", (f, table) => {
      f.call(program.import(callee, ["ptr"], "void"), table);
    });
  }
}

function defineStreams(program: Program, { nonBlocking, outputs }: Facts): void {
  const fcntl = program.import("fcntl", ["i32", "i32"], "i32", { variadic: true });
  program.function("blockStream", ["i32"], "i32", (f, descriptor) => {
    const flags = f.call(fcntl, descriptor, F_GETFL);
    f.if(f.or(f.eq(flags, -1), f.eq(f.and(flags, nonBlocking), 0)), () => {
      f.return(-1);
    });
    f.call(fcntl, descriptor, F_SETFL, f.and(flags, ~nonBlocking));
    f.return(flags);
  });
  program.function("flushStreams", ["i32"], "void", (f, inputFlags) => {
    for (const name of outputs)
      f.call(program.import("fflush", ["ptr"], "i32"), f.load("ptr", program.importData(name)));
    f.if(f.ne(inputFlags, -1), () => {
      f.call(fcntl, 0, F_SETFL, inputFlags);
    });
  });
}

function posix(facts: Facts): System {
  const callPthread = (f: FunctionBuilder, program: Program, name: string, ...args: (Pointer | null)[]): void => {
    const params = args.map(() => "ptr" as const);
    f.call(program.import(`pthread_${name}`, params, "i32"), ...args);
  };
  return {
    defineCalls(program, findImage) {
      definePages(program, facts);
      defineLibraries(program);
      defineStreams(program, facts);
      facts.defineMore(program, findImage);
    },
    now(f, program) {
      const time = f.slot("u64", 2);
      f.call(program.import("clock_gettime", ["i32", "ptr"], "i32"), facts.monotonicClock, time);
      return f.add(f.mul(f.load("u64", time), 1000), f.div(f.load("u64", time, 8), 1_000_000));
    },
    createKey: (f, program, place, atThreadEnd) =>
      f.eq(f.call(program.import("pthread_key_create", ["ptr", "ptr"], "i32"), place, atThreadEnd), 0),
    keyFunctions: { get: "pthread_getspecific", set: "pthread_setspecific", delete: "pthread_key_delete" },
    prepareSignal(f, program, signal) {
      f.store(f.const("bool", false), signal);
      callPthread(f, program, "mutex_init", f.offset(signal, MUTEX), null);
      callPthread(f, program, "cond_init", f.offset(signal, CONDITION), null);
    },
    awaitSignal(f, program, signal) {
      const [mutex, condition] = [f.offset(signal, MUTEX), f.offset(signal, CONDITION)];
      callPthread(f, program, "mutex_lock", mutex);
      f.while(
        () => f.not(f.load("bool", signal)),
        () => {
          callPthread(f, program, "cond_wait", condition, mutex);
        },
      );
      callPthread(f, program, "mutex_unlock", mutex);
      callPthread(f, program, "cond_destroy", condition);
      callPthread(f, program, "mutex_destroy", mutex);
    },
    raiseSignal(f, program, signal) {
      callPthread(f, program, "mutex_lock", f.offset(signal, MUTEX));
      f.store(f.const("bool", true), signal);
      callPthread(f, program, "cond_signal", f.offset(signal, CONDITION));
      callPthread(f, program, "mutex_unlock", f.offset(signal, MUTEX));
    },
    symbols: [],
  };
}

const MFD_CLOEXEC = 1;

export function linux(): System {
  return posix({
    ...{ mapAnonymous: 0x20, nonBlocking: 0x800, monotonicClock: 1, errno: "__errno_location" },
    outputs: ["stdout", "stderr"],
    flushCode(f, program, start, size) {
      f.call(program.import("__clear_cache", ["ptr", "ptr"], "void"), start, f.offset(start, size));
    },
    defineMore(program) {
      program.function("createMemoryFile", ["ptr", "i64"], "i32", (f, contents, size) => {
        const descriptor = f.call(program.import("memfd_create", ["ptr", "u32"], "i32"), "rucc-scope", MFD_CLOEXEC);
        const written = f.call(program.import("write", ["i32", "ptr", "i64"], "i64"), descriptor, contents, size);
        f.return(f.select(f.eq(written, size), descriptor, -1));
      });
      program.function("closeFile", ["i32"], "void", (f, descriptor) => {
        f.call(program.import("close", ["i32"], "i32"), descriptor);
      });
    },
  });
}

/**
 * Apple allows a hardened process one MAP_JIT region, and V8 has taken it. So pages go from writable to executable by
 * `mprotect`, which the entitlement `allow-unsigned-executable-memory` permits.
 */
export function macos(): System {
  return posix({
    ...{ mapAnonymous: 0x1000, nonBlocking: 0x4, monotonicClock: 6, errno: "__error" },
    outputs: ["__stdoutp", "__stderrp"],
    flushCode(f, program, start, size) {
      f.call(program.import("sys_icache_invalidate", ["ptr", "u64"], "void"), start, size);
    },
    defineMore: nameAnImageToUnwinder,
  });
}

const RTLD_DEFAULT = -2;

/** From macOS 14, the unwinder reads the Mach-O header of a frame that it lands in. Ours have none, and get the bridge's. */
function nameAnImageToUnwinder(program: Program, findImage: FunctionRef<readonly ["ptr"], "bool">): void {
  const header = program.importData("__dso_handle");
  header.symbol.visibility = "hidden";
  const find = program.declare("findUnwindSections", ["ptr", "ptr"], "i32", { local: true });
  program.define(find, (f, address, sections) => {
    const isOurs = f.call(findImage, address);
    f.if(isOurs, () => {
      f.store(f.const("ptr", header), sections);
    });
    f.return(f.convert(isOurs, "i32"));
  });
  const start = program.declare("addUnwindHook", [], "void", { local: true });
  program.define(start, (f) => {
    const everywhere = f.convert(f.const("i64", RTLD_DEFAULT), "ptr");
    const add = f.call(
      program.import("dlsym", ["ptr", "ptr"], "ptr"),
      everywhere,
      "__unw_add_find_dynamic_unwind_sections",
    );
    f.if(f.ne(add, null), () => {
      f.callPointer({ params: ["ptr"], result: "i32" }, add, find);
    });
  });
  program.module.initializers.push({ kind: "constructor", priority: 0, symbol: start.symbol });
}

/** The bridge on Windows. */
import { type Program, struct } from "@rucc/builder";
import { Protection } from "../protection.ts";
import { locked, native, type System } from "./system.ts";

const [MEM_COMMIT, MEM_RESERVE, MEM_DECOMMIT, MEM_RELEASE] = [0x1000, 0x2000, 0x4000, 0x8000];
const [PAGE_READONLY, PAGE_READWRITE, PAGE_EXECUTE_READ] = [0x02, 0x04, 0x20];
const [INFINITE, FLS_OUT_OF_INDEXES] = [0xffff_ffff, 0xffff_ffff];
const PAGE_SIZE = 4096;
const PF_SSE4_2_INSTRUCTIONS_AVAILABLE = 38;

function definePages(program: Program): void {
  const free = program.import("VirtualFree", ["ptr", "u64", "u32"], "i32");
  program.function("pageSize", [], "i32", (f) => {
    f.return(PAGE_SIZE);
  });
  program.function("map", ["u64"], "ptr", (f, size) => {
    const allocate = program.import("VirtualAlloc", ["ptr", "u64", "u32", "u32"], "ptr");
    f.return(f.call(allocate, null, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE));
  });
  program.function("protect", ["ptr", "u64", "i32"], "i32", (f, start, size, protection) => {
    const access = f.select(f.eq(protection, Protection.Executable), f.const("u32", PAGE_EXECUTE_READ), PAGE_READONLY);
    const change = program.import("VirtualProtect", ["ptr", "u64", "u32", "ptr"], "i32");
    f.if(f.eq(f.call(change, start, size, access, f.slot("u32")), 0), () => {
      f.return(f.call(program.import("GetLastError", [], "i32")));
    });
    const process = f.call(program.import("GetCurrentProcess", [], "ptr"));
    f.call(program.import("FlushInstructionCache", ["ptr", "ptr", "u64"], "i32"), process, start, size);
    f.return(0);
  });
  program.function("discard", ["ptr", "u64"], "void", (f, start, size) => {
    f.call(free, start, size, MEM_DECOMMIT);
  });
  program.function("unmap", ["ptr", "u64"], "void", (f, start) => {
    f.call(free, start, 0, MEM_RELEASE);
  });
}

function defineLibraries(program: Program): void {
  program.function("openLibrary", ["ptr", "i32"], ["ptr", "ptr"], (f, path) => {
    const handle = f.choose(
      f.eq(path, null),
      () => f.call(program.import("GetModuleHandleW", ["ptr"], "ptr"), null),
      () => f.call(program.import("LoadLibraryW", ["ptr"], "ptr"), path),
    );
    f.return(handle, f.convert(f.convert(f.call(program.import("GetLastError", [], "i32")), "i64"), "ptr"));
  });
  program.function("findSymbol", ["ptr", "ptr"], "ptr", (f, library, name) => {
    f.return(f.call(program.import("GetProcAddress", ["ptr", "ptr"], "ptr"), library, name));
  });
  program.function("addFrames", ["ptr", "u32", "ptr"], "void", (f, table, count, base) => {
    f.call(program.import("RtlAddFunctionTable", ["ptr", "u32", "ptr"], "bool"), table, count, base);
  });
  program.function("removeFrames", ["ptr", "u32", "ptr"], "void", (f, table) => {
    f.call(program.import("RtlDeleteFunctionTable", ["ptr"], "bool"), table);
  });
}

/** Node has a C library of its own inside it, and leaves the streams blocking. */
function defineStreams(program: Program): void {
  program.function("blockStream", ["i32"], "i32", (f) => {
    f.return(-1);
  });
  program.function("flushStreams", ["i32"], "void", (f) => {
    for (const number of [1, 2])
      f.call(
        program.import("fflush", ["ptr"], "i32"),
        f.call(program.import("__acrt_iob_func", ["u32"], "ptr"), number),
      );
  });
}

/** As other systems have them: handlers that run at the exit, or earlier when those of one module are asked for. */
function defineExitHandlers(program: Program): void {
  const entry = struct({ next: "ptr", handler: "ptr", argument: "ptr", owner: "ptr" });
  const at = entry.offsets;
  const [first, lock, isHooked] = [program.global(8), program.global(4), program.global(1)];

  const finalize = native(program.declare("__cxa_finalize", ["ptr"], "void"));
  program.define(finalize, (f, owner) => {
    f.loop(() => {
      const [link, found] = [f.variable("ptr", first), f.variable("ptr", null)];
      locked(f, lock, () => {
        f.loop((search) => {
          found.set(f.load("ptr", link.get()));
          f.if(f.eq(found.get(), null), () => {
            f.break(search);
          });
          f.if(f.or(f.eq(owner, null), f.eq(f.load("ptr", found.get(), at.owner), owner)), () => {
            f.store(f.load("ptr", found.get(), at.next), link.get());
            f.break(search);
          });
          link.set(f.offset(found.get(), at.next));
        });
      });
      f.if(f.eq(found.get(), null), () => {
        f.return();
      });
      const [handler, argument] = [at.handler, at.argument].map((offset) => f.load("ptr", found.get(), offset));
      f.call(program.import("free", ["ptr"], "void"), found.get());
      f.callPointer({ params: ["ptr"], result: "void" }, handler, argument);
    });
  });

  const finalizeAll = program.declare("finalizeAll", [], "void", { local: true });
  program.define(finalizeAll, (f) => {
    f.call(finalize, null);
  });

  program.define(
    native(program.declare("__cxa_atexit", ["ptr", "ptr", "ptr"], "i32")),
    (f, handler, argument, owner) => {
      const added = f.call(program.import("calloc", ["u64", "u64"], "ptr"), 1, entry.size);
      f.if(f.eq(added, null), () => {
        f.return(-1);
      });
      f.store(handler, added, at.handler);
      f.store(argument, added, at.argument);
      f.store(owner, added, at.owner);
      locked(f, lock, () => {
        f.store(f.load("ptr", first), added, at.next);
        f.store(added, first);
      });
      f.if(f.eq(f.atomic("exchange", isHooked, f.const("u8", 1)), 0), () => {
        f.call(program.import("_crt_atexit", ["ptr"], "i32"), finalizeAll);
      });
      f.return(0);
    },
  );
}

export function windows(): System {
  return {
    defineCalls(program) {
      definePages(program);
      defineLibraries(program);
      defineStreams(program);
      defineExitHandlers(program);
      program.function("hasSse42", [], "bool", (f) => {
        const isPresent = program.import("IsProcessorFeaturePresent", ["u32"], "i32");
        f.return(f.ne(f.call(isPresent, PF_SSE4_2_INSTRUCTIONS_AVAILABLE), 0));
      });
    },
    now: (f, program) => f.call(program.import("GetTickCount64", [], "u64")),
    createKey(f, program, place, atThreadEnd) {
      const key = f.call(program.import("FlsAlloc", ["ptr"], "u32"), atThreadEnd);
      f.store(key, place);
      return f.ne(key, FLS_OUT_OF_INDEXES);
    },
    keyFunctions: { get: "FlsGetValue", set: "FlsSetValue", delete: "FlsFree" },
    prepareSignal(f, program, signal) {
      f.store(f.call(program.import("CreateEventW", ["ptr", "i32", "i32", "ptr"], "ptr"), null, 0, 0, null), signal);
    },
    awaitSignal(f, program, signal) {
      f.call(program.import("WaitForSingleObject", ["ptr", "u32"], "u32"), f.load("ptr", signal), INFINITE);
      f.call(program.import("CloseHandle", ["ptr"], "i32"), f.load("ptr", signal));
    },
    raiseSignal(f, program, signal) {
      f.call(program.import("SetEvent", ["ptr"], "i32"), f.load("ptr", signal));
    },
    symbols: ["__cxa_atexit", "__cxa_finalize"],
  };
}

/** The bridge: the addon through which the JIT reaches the system, and native code reaches JavaScript. rucc writes it. */
import { Program } from "@rucc/builder";
import {
  compileAddon,
  FAULT,
  Frame,
  INNERMOST,
  NOTE_THROW,
  POLL,
  SLOT_SIZE,
  STACK_BOUNDS,
} from "@rucc/module/internal";
import { type Os, type Triple } from "@rucc/target";
import { defineImages, IMAGE_SYMBOLS } from "./images.ts";
import { defineNative, getFromNode } from "./node-api.ts";
import { linux, macos } from "./posix.ts";
import { defineRelay, RELAY, STALE_CALLBACK } from "./relay.ts";
import { native, type System } from "./system.ts";
import { defineThreadBlocks, THREAD_BLOCK } from "./thread-blocks.ts";
import { windows } from "./windows.ts";

const SYSTEMS: Readonly<Record<Os, () => System>> = { linux, darwin: macos, windows };
const NATIVES = ["listen", "view"];

export function compileBridge({ text, os }: Triple): Uint8Array {
  const system = SYSTEMS[os]();
  const program = new Program();
  system.defineCalls(program, defineImages(program));
  defineMemory(program);
  defineClock(program, system);
  defineThreadBlocks(program, system);
  defineRelay(program, system);
  const entries = [FAULT, NOTE_THROW, POLL, RELAY, STALE_CALLBACK, THREAD_BLOCK];
  const symbols = [...entries, ...IMAGE_SYMBOLS, ...system.symbols];
  return compileAddon(program.module, { target: text, level: 2 }, undefined, { natives: NATIVES, symbols });
}

function defineMemory(program: Program): void {
  program.function("copy", ["ptr", "ptr", "u64"], "void", (f, to, from, size) => {
    f.copy(to, from, size);
  });
  program.function("measure", ["ptr"], "u64", (f, text) => {
    f.return(f.call(program.import("strlen", ["ptr"], "u64"), text));
  });
  program.function("stackEnd", [], "ptr", (f) => {
    const bounds = f.slot("ptr", 2);
    f.call(program.import(STACK_BOUNDS, ["ptr"], "void"), bounds);
    f.return(f.load("ptr", bounds));
  });
  // The address and the size are in the first two slots.
  defineNative(program, "view", (f, env, _, frame) => {
    const [start, size] = [0, SLOT_SIZE].map((offset) => f.load("ptr", frame, Frame.Slots + offset));
    return getFromNode(f, program, "create_external_arraybuffer", env, start, size, null, null);
  });
}

/** A thread's deadline is kept as its complement, so that 0 is none, and the greater of two is the sooner. */
function defineClock(program: Program, system: System): void {
  const deadline = program.global(8, { threadLocal: true });
  program.function("startTimeout", ["u64"], "u64", (f, milliseconds) => {
    const outer = f.load("u64", deadline);
    f.store(f.max(outer, f.not(f.add(system.now(f, program), milliseconds))), deadline);
    f.return(outer);
  });
  program.function("endTimeout", ["u64"], "void", (f, outer) => {
    f.store(outer, deadline);
  });
  program.define(native(program.declare(POLL, ["i32"], "void")), (f, site) => {
    const hasCaller = f.ne(f.load("ptr", program.importData(INNERMOST, { threadLocal: true })), null);
    f.if(f.and(hasCaller, f.gt(system.now(f, program), f.not(f.load("u64", deadline)))), () => {
      f.call(program.import(FAULT, ["i32"], "void", { noReturn: true }), site);
    });
  });
}

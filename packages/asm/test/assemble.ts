import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Interner, Source } from "@rucc/base";
import { parseFunc } from "@rucc/mir";
import { writeElf } from "@rucc/object";
import { parseTriple, x86_64 } from "@rucc/target";
import { objectEmitter, textEmitter } from "../src/index.ts";

export const machine = { instructions: x86_64.INSTRUCTIONS, convention: x86_64.SYSV };

export function facts(names, text, others = {}) {
  return {
    name: names.intern(text),
    kind: "function",
    linkage: "external",
    visibility: "default",
    threadLocal: false,
    ...others,
  };
}

/** Writes the same things as an object and as text, assembles the text with GNU as, and dumps both objects. */
export function bothWays(write, dumpFlags, names = new Interner(), triple = "x86_64-linux-gnu") {
  const [object, text] = [objectEmitter, textEmitter].map((create) => {
    const emitter = create(names, { triple: parseTriple(triple) });
    write(emitter, names);
    return emitter.finish();
  });
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-asm-"));
  try {
    const run = (program, ...args) =>
      execFileSync(`${triple}-${program}`, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
    fs.writeFileSync(path.join(folder, "test.o"), writeElf(object));
    const ours = run("objdump", ...dumpFlags, "test.o");
    fs.writeFileSync(path.join(folder, "test.s"), text);
    run("as", "--fatal-warnings", "test.s", "-o", "test.o");
    return { text, ours, theirs: run("objdump", ...dumpFlags, "test.o") };
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export function functionBothWays(text, dumpFlags = ["-drwz"]) {
  return bothWays((emitter, names) => {
    emitter.addFunction(parseFunc(new Source("f.mir", text), names, machine), { symbol: facts(names, "f") });
  }, dumpFlags);
}

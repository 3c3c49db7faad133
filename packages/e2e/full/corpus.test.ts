import fs from "node:fs";
import path from "node:path";
import { ALLOCATORS } from "@rucc/codegen";
import { describe, expect, test } from "vitest";
import { FLAVOURS, prepare, PROGRAMS } from "../../../tools/corpus/corpus.js";
import { RUCC, run, scratchFolder } from "../test/native.ts";

const folder = scratchFolder();
const at = (file) => path.join(folder, file);
const isShort = ([name, flavour]) =>
  ["lz4", "zlib", "threaded"].includes(name) || `${name}.${flavour}` === "sqlite.plain";
const ALL = PROGRAMS.flatMap((name) => Object.keys(FLAVOURS).map((flavour) => [name, flavour]));

describe.each(process.env.RUCC_SHORT ? ALL.filter(isShort) : ALL)("%s, %s", (name, flavour) => {
  test.each(ALLOCATORS)("prints what clang's build prints, with the %s allocator", (allocator) => {
    const { file, expected } = prepare(name, flavour);
    run([...RUCC, `--regalloc=${allocator}`, "--verify", file, "-o", at("program"), "-lm"]);
    expect(run([at("program")])).toBe(expected);
  });

  test("gives the same object from each stage's text, and the same code from its assembly", () => {
    const { file } = prepare(name, flavour);
    run([...RUCC, "-c", file, "-o", at("direct.o")]);
    for (const [stage, text] of Object.entries({ ir: "stage.rir", mir: "stage.mir", "mir-final": "stage.mir" })) {
      run([...RUCC, `--emit=${stage}`, file, "-o", at(text)]);
      run([...RUCC, "-c", at(text), "-o", at("again.o")]);
      expect(fs.readFileSync(at("again.o")).equals(fs.readFileSync(at("direct.o"))), stage).toBe(true);
    }

    run([...RUCC, "-S", file, "-o", at("text.s")]);
    run(["as", "--fatal-warnings", at("text.s"), "-o", at("again.o")]);
    const [direct, assembled] = ["direct.o", "again.o"].map((object) => {
      run(["objcopy", "-O", "binary", "-j", ".text", at(object), at("code")]);
      return fs.readFileSync(at("code"));
    });
    expect(direct.length).toBeGreaterThan(0);
    expect(assembled.equals(direct)).toBe(true);
  });
});

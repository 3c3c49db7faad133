import fs from "node:fs";
import path from "node:path";
import { ALLOCATORS } from "@rucc/codegen/internal";
import { describe, expect, test } from "vitest";
import { AARCH64, execute, KERNELS, LINUX, prepare, PROGRAMS, RISCV64, WINDOWS } from "../../../tools/corpus/corpus.js";
import { MACOS } from "../../../tools/macos/tools.js";
import { RUCC, run, scratchFolder } from "../test/native.ts";

const folder = scratchFolder();
const at = (file) => path.join(folder, file);
const programs = process.env.RUCC_SHORT ? ["zlib"] : PROGRAMS;

/** Each program with each variant, a list that starts with a flavour. */
function cases(...variants) {
  return programs.flatMap((name) => variants.map((variant) => [name, ...variant]));
}

function expectSameOutput(name, flavour, flags, target = LINUX) {
  const { file, expected } = prepare(name, flavour, target);
  run([...RUCC, ...flags.split(" "), "--verify", "--linker=rucc", file, "-o", at("program.exe"), "-lm"]);
  expect(execute(at("program.exe"), target).stdout).toBe(expected);
}

test.each(
  cases(["plain", "-O2"], ["raw", "-O2"], ["scalar", "-O2"], ["scalar", "-O2 -fno-optimise"], ["scalar", "-O1"]),
)("%s, %s prints what clang's build prints at %s", (name, flavour, level) => expectSameOutput(name, flavour, level));

describe.each(process.env.RUCC_SHORT ? [LINUX] : [LINUX, AARCH64, RISCV64, MACOS, WINDOWS])("for %s", (target) => {
  test.each(KERNELS)("the kernel %s prints what clang's build prints", (name) => {
    for (const flavour of ["raw", "vector"]) expectSameOutput(name, flavour, "-O2", target);
  });
});

test.each(programs)("%s becomes an executable with only node on the PATH", (name) => {
  const { file, expected } = prepare(name, "scalar");
  const bin = fs.mkdtempSync(at("bin-"));
  fs.symlinkSync(process.execPath, path.join(bin, "node"));
  run(["node", RUCC[1], "-O2", file, "-o", at(name)], { env: { PATH: bin } });
  expect(run([at(name)], { env: {} })).toBe(expected);
});

test.each(cases(["scalar", "-O2"], ["plain", "-O0"]))("%s, %s does the same at %s on Windows", (name, flavour, level) =>
  expectSameOutput(name, flavour, level, WINDOWS),
);

test.each(cases(["scalar", "-O2"], ["plain", "-O0"]))("%s, %s does the same at %s on AArch64", (name, flavour, level) =>
  expectSameOutput(name, flavour, level, AARCH64),
);

test.each(cases(["scalar", "-O2"], ["plain", "-O0"]))("%s, %s does the same at %s on RISC-V", (name, flavour, level) =>
  expectSameOutput(name, flavour, level, RISCV64),
);

test.each(cases(["scalar", "-O2"], ["scalar", "-O0"]))("%s, %s does the same at %s on macOS", (name, flavour, level) =>
  expectSameOutput(name, flavour, level, MACOS),
);

describe.each(cases(["plain"], ["scalar"]))("%s, %s", (name, flavour) => {
  test.each(ALLOCATORS)("prints what clang's build prints, with the %s allocator", (allocator) => {
    expectSameOutput(name, flavour, `--regalloc=${allocator}`);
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

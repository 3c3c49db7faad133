/** C++ and Rust with their standard libraries and their default flags must do what their own compilers' builds do. */
import path from "node:path";
import { describe, expect, test } from "vitest";
import { RUCC, run, scratchFolder } from "../test/native.ts";
import { PLATFORMS } from "./link/platforms.ts";

const cwd = scratchFolder();
const tool = (...command) => run(command.flat(), { cwd });
const source = (file) => path.join(import.meta.dirname, "languages", file);
const some = (list) => (process.env.RUCC_SHORT ? list.slice(1, 2) : list);
const [LINUX, ARM, RISCV, WINDOWS] = PLATFORMS;

describe.each([
  { ...LINUX, linker: ["g++"] },
  { ...ARM, linker: ["aarch64-linux-gnu-g++"] },
  { ...RISCV, linker: ["riscv64-linux-gnu-g++"] },
  { ...WINDOWS, linker: ["x86_64-w64-mingw32-g++", "-static"] },
])("C++ for $target", ({ target, linker, execute }) => {
  const outputOf = (part) => {
    tool(linker, part, "-o", "program.exe");
    return execute([path.join(cwd, "program.exe")]);
  };

  test.each([
    ["library.cc", "-std=c++17", "terminated"],
    ["specification.cc", "-std=c++14", "char u"],
  ])("%s", (file, standard, last) => {
    const clang = ["clang++-19", `--target=${target}`, standard, "-w", source(file)];
    tool(clang, "-c", "-o", "own.o");
    const expected = outputOf("own.o");
    expect(expected).toContain(last);
    for (const [flags, level, part] of some([
      ["-O0 -g", "-O0", "part.o"],
      ["-O2 -g -Xclang -disable-llvm-passes", "-O2", "part.o"],
      ["-O2", "-O1", "part.s"],
    ])) {
      tool(clang, flags.split(" "), "-S", "-emit-llvm", "-o", "part.ll");
      tool(RUCC, "--verify", "-g", level, part.endsWith(".s") ? "-S" : "-c", "part.ll", "-o", part);
      expect(outputOf(part), flags).toBe(expected);
      if (target !== LINUX.target || part.endsWith(".s")) continue;
      expect(tool("llvm-dwarfdump-19", "--verify", "program.exe")).toContain("No errors");
      tool(RUCC, part, "-lstdc++", "-o", "alone");
      expect(tool("./alone"), "with rucc's linker").toBe(expected);
    }
  });
});

test.each(
  some([
    ["-g", "-O0"],
    ["-Copt-level=0", "-O2"],
    ["-O -g", "-O2"],
  ]),
)("Rust from rustc %s runs at %s as rustc builds it", (flags, level) => {
  const rustc = ["rustc", "--edition=2024", "-Cprefer-dynamic", ...flags.split(" "), source("standard.rs")];
  const folder = tool("rustc", "--print", "target-libdir").trim();
  const execute = (program) => run([program], { cwd, env: { LD_LIBRARY_PATH: folder } });
  tool(rustc, "-o", "own");
  tool(rustc, "--emit=llvm-ir", "-o", "part.ll");
  tool(RUCC, "--verify", "-g", level, "-c", "part.ll");
  tool("cc", "part.o", tool("find", folder, "-name", "libstd-*.so").trim(), "-o", "program");
  expect(execute("./program")).toBe(execute("./own"));
  expect(execute("./program")).toContain("[true, true, false, true]");
  expect(tool("llvm-dwarfdump-19", "--verify", "part.o")).toContain("No errors");
});

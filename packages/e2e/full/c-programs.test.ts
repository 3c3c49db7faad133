/** C programs go through clang's front end and rucc, and must print what clang's and gcc's own builds print. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, test } from "vitest";

const CLI = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));
const SOURCES = fileURLToPath(new URL("c", import.meta.url));
const CLANG = process.env.RUCC_CLANG ?? "clang-19";
const SCALAR = ["-O2", "-fno-vectorize", "-fno-slp-vectorize"];
const RAW = ["-O2", "-Xclang", "-disable-llvm-passes"];
/** gcc has _BitInt only from version 14, and musttail from 15. */
const CLANG_ONLY = ["bit-int.c", "tail-calls.c"];

const directory = mkdtempSync(join(tmpdir(), "rucc-c-"));
afterAll(() => rmSync(directory, { recursive: true }));
let fileCount = 0;

/** Runs a command that makes a file, and returns its path. A missing tool throws. */
function make(extension, command, args) {
  const output = join(directory, `${fileCount++}${extension}`);
  execFileSync(command, [...args, "-o", output], { stdio: "pipe" });
  return output;
}

function native(compiler, level) {
  return (file, flags = []) => make(".o", compiler, [level, "-w", "-c", ...flags, join(SOURCES, file)]);
}

function rucc(frontEndFlags, level = "-O0") {
  return (file, flags = []) => {
    const ir = make(".ll", CLANG, [...frontEndFlags, "-w", "-S", "-emit-llvm", ...flags, join(SOURCES, file)]);
    return make(".o", process.execPath, [CLI, level, "--verify", "-c", ir]);
  };
}

function run(...objects) {
  const program = make("", "gcc", [...objects, "-lm", "-pthread", "-Wl,--as-needed", "-latomic"]);
  const output = execFileSync(program, { encoding: "utf8", timeout: 60_000 });
  expect(output).not.toBe("");
  return output;
}

const FLAVOURS = [
  ["-O0", rucc(["-O0"])],
  ["-O2 -g, with rucc at -O1", rucc([...SCALAR, "-g"], "-O1")],
  ["LLVM's passes off, with rucc at -O2", rucc(RAW, "-O2")],
  ["-O2", rucc(SCALAR)],
  ["-O2, with rucc at -O2", rucc(SCALAR, "-O2")],
].slice(0, process.env.RUCC_SHORT ? 3 : undefined);
// Optimised, so that they leave junk above narrow values and rely on all that the convention promises.
const gcc = native("gcc", "-O2");
const clang = native(CLANG, "-O2");

describe.each(readdirSync(SOURCES).filter((file) => file.endsWith(".c")))("%s", (file) => {
  let expected;
  const reference = () => (expected ??= run(native(CLANG, "-O0")(file)));

  test.each(FLAVOURS)("prints what clang's build prints, from IR made with %s", (_, compile) => {
    expect(run(compile(file))).toBe(reference());
  });

  if (CLANG_ONLY.includes(file)) return;
  test("means the same to gcc", () => {
    expect(run(native("gcc", "-O0")(file))).toBe(reference());
  });
});

describe.each(FLAVOURS)("the SysV convention, from IR made with %s", (_, compile) => {
  describe.each([
    ["gcc", gcc],
    ["clang", clang],
  ])("against %s", (_, peer) => {
    let expected;
    const reference = () => (expected ??= run(peer("calls/caller.c"), peer("calls/callee.c")));

    test("rucc is the caller", () => {
      expect(run(compile("calls/caller.c"), peer("calls/callee.c"))).toBe(reference());
    });

    test("rucc is the callee", () => {
      expect(run(peer("calls/caller.c"), compile("calls/callee.c"))).toBe(reference());
    });
  });

  test("an __int128 that finds one register goes to the stack and leaves it for the next argument", () => {
    const file = "calls/last-register.c";
    expect(run(compile(file), gcc(file, ["-DCALLEE"]))).toBe("15 abc def 6\n");
    expect(run(gcc(file), compile(file, ["-DCALLEE"]))).toBe("15 abc def 6\n");
  });
});

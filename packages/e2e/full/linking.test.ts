import { compileModule } from "@rucc/module";
import { describe, expect, test } from "vitest";
import { GROUPED, parse, testLinking } from "../test/linking.ts";
import { run } from "../test/native.ts";
import { AARCH64, RISCV64 } from "./emulated.ts";

describe("RISC-V", () => {
  testLinking(RISCV64);
});

describe("AArch64", () => {
  const { cwd, write } = testLinking(AARCH64);

  test.each(["object", "assembly"])("on Windows, from the %s, a group's constructor runs once", (emit) => {
    const options = { target: "x86_64-w64-windows-gnu", emit, functionSections: true, dataSections: true };
    const files = ["one", "two"].map((name) =>
      write(`${name}.${emit === "object" ? "o" : "s"}`, compileModule(parse(GROUPED), options)),
    );
    write("main.c", '#include <stdio.h>\nint runs, choose(int); int main(void) { printf("%d %d", runs, choose(3)); }');
    run(["x86_64-w64-mingw32-gcc", "main.c", ...files, "-Wl,--gc-sections"], { cwd });
    expect(run(["wine", "a.exe"], { cwd, env: { ...process.env, WINEDEBUG: "-all" } })).toBe("1 19");
  });
});

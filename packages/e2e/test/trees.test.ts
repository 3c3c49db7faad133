import fs from "node:fs";
import path from "node:path";
import { Random } from "@rucc/base/internal";
import { ALLOCATORS } from "@rucc/codegen";
import { compileModule } from "@rucc/module";
import { lowerProgram } from "@rucc/tree";
import { expect, test } from "vitest";
import { ROOT, RUCC, run, scratchFolder } from "./native.ts";
import { evaluate, randomProgram } from "./random/trees.ts";

const folder = scratchFolder();
const at = (file) => path.join(folder, file);

test("the lecture's examples come out of the tree allocator as their golden file, and run", async () => {
  const lecture = [...RUCC, "--regalloc=tree", "--verify", path.join(ROOT, "examples/lecture.tree")];
  await expect(run([...lecture, "--emit=mir-final"])).toMatchFileSnapshot("lecture.mir");
  run([...lecture, "-o", at("lecture")]);
  expect(run([at("lecture")])).toBe("42\n");
});

test.each(ALLOCATORS)("random tree programs from the %s allocator agree with a direct evaluator", (regalloc) => {
  const count = Number(process.env.RUCC_SEEDS ?? (regalloc === "tree" ? 1000 : 100));
  const programs = Array.from({ length: count }, (_, seed) => randomProgram(new Random(seed), `p${seed}_`));
  const all = { variables: programs.flatMap((p) => p.variables), procedures: programs.flatMap((p) => p.procedures) };
  const calls = programs.map((_, seed) => `{ long p${seed}_main(void); printf("%ld\\n", p${seed}_main()); }`);
  fs.writeFileSync(at("main.c"), `#include <stdio.h>\nint main(void) {\n${calls.join("\n")}\n}`);
  fs.writeFileSync(at("trees.o"), compileModule(lowerProgram(all), { regalloc, verify: true }));
  run(["cc", at("main.c"), at("trees.o"), "-o", at("trees")]);
  expect(
    run([at("trees")])
      .trimEnd()
      .split("\n"),
  ).toEqual(programs.map((program) => String(evaluate(program))));
});

/** Random programs with handlers and references must do the same in JavaScript, in the interpreter, and natively. */
import path from "node:path";
import { Source } from "@rucc/base";
import { ALLOCATORS } from "@rucc/codegen/internal";
import { writeExecutable } from "@rucc/driver/internal";
import { Interpreter, parseModule, printModule } from "@rucc/ir";
import { compileModule } from "@rucc/module";
import { optimiseModule } from "@rucc/opt";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../native.ts";
import { batchesOf } from "../random/agreement.ts";
import { range } from "../random/operations.ts";
import { entryName, randomHandlers } from "./program.ts";

/** From one batch to the next, each allocator meets another level and another platform. */
export function testHandlers(count, platforms) {
  const file = path.join(scratchFolder(), "program.exe");
  describe.each(batchesOf(count).map((batch, turn) => ({ ...batch, turn })))(
    "random handlers from seed $from",
    ({ from, to, turn }) => {
      const seeds = range(from, to);
      let made;
      const programs = () => (made ??= randomHandlers(seeds));
      const bySeed = (sums) => Object.fromEntries(seeds.map((seed, index) => [seed, sums[index]]));

      test("are right in the interpreter, from their text and when optimised", () => {
        const { module, expected } = programs();
        const text = printModule(module);
        const read = parseModule(new Source("random.rir", text));
        expect(printModule(read) === text).toBe(true);
        for (const form of [read, optimiseModule(module, { verify: true })]) {
          const interpreter = new Interpreter(form);
          expect(bySeed(seeds.map((seed) => String(interpreter.call(entryName(seed))[0])))).toEqual(bySeed(expected));
        }
      });

      const settings = [undefined, ...ALLOCATORS].map((regalloc, index) => {
        const platform = platforms[(turn + index) % platforms.length];
        return { regalloc, level: regalloc === undefined ? 2 : (turn + index) % 3, ...platform };
      });
      test.each(settings)("are right for $target at level $level with $regalloc", (setting) => {
        const { module, expected } = programs();
        const { target, level, regalloc, execute } = setting;
        const options = { target, level, regalloc, framePointer: turn % 5 === 4, verify: true };
        writeExecutable(file, compileModule(module, { ...options, emit: "executable" }));
        expect(bySeed(execute([file]).split("\n"))).toEqual(bySeed(expected));
      });
    },
  );
}

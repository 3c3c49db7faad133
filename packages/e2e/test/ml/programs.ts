/** The programs of examples/ml, and what they print. */
import path from "node:path";
import { compileModule, link } from "@rucc/module";
import { writeExecutable } from "@rucc/driver/internal";
import { describe, expect, test } from "vitest";
import { build } from "../../../../examples/ml/build.ts";
import { ROOT, scratchFolder } from "../native.ts";

export const OUTPUTS = {
  tour:
    "areas: 28\nclosures: 805\ntail calls: 1\ndivision: -32\nby zero: -1\n" +
    "from another module: 55\npassed on: 7083\nno arm: 1\n",
  trees: "made: 496\nkept: 31\n",
  queens: "answers: 4\n",
  pipeline: "checksum: 941968\n",
  evaluate: "total: 1000103352\n",
  ordered: "weight: 2900028\n",
};

export const sourceOf = (name) => path.join(ROOT, `examples/ml/programs/${name}.ml`);

/** Each module is an object of its own. */
export function testNatively({ target, execute }, names) {
  const file = path.join(scratchFolder(), "program.exe");
  describe.each(names)(`%s for ${target}`, (name) => {
    test.each([0, 1, 2])("is right at level %i, with and without a collection at every allocation", (level) => {
      for (const stress of [false, true]) {
        const options = { target, level, verify: true, debugInfo: stress };
        const objects = build(sourceOf(name), { stress }).map((module) => compileModule(module, options));
        writeExecutable(file, link(objects, { target }));
        expect(execute([file])).toBe(OUTPUTS[name]);
      }
    });
  });
}

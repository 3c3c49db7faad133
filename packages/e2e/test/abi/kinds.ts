/** The tests in kinds/, for one platform. */
import fs from "node:fs";
import path from "node:path";
import { Source } from "@rucc/base";
import { parseModule } from "@rucc/ir";
import { expect, test } from "vitest";
import { LEVELS } from "./toolchain.ts";

const FOLDER = path.join(import.meta.dirname, "kinds");
const filesOf = (extension) =>
  fs.readdirSync(FOLDER).flatMap((file) => (file.endsWith(extension) ? path.join(FOLDER, file) : []));
const read = (file) => fs.readFileSync(file, "utf8");

/** The C compiler, rucc's options, and how long a chain of tail calls is. */
const VARIANTS = [
  ...LEVELS.map((level) => ["gcc", { level }, 10_000_000]),
  ...LEVELS.map((level) => ["clang", { level }, 1000]),
  ["gcc", { regalloc: "local" }, 1000],
  ["gcc", { level: 2, framePointer: true, redZone: false, emit: "assembly" }, 1000],
];

export function kindModules({ convention }) {
  return filesOf(".rir").map((file) => parseModule(new Source(file, read(file).replaceAll(/\bCC\b/g, convention))));
}

export function testKinds(tools) {
  const kinds = filesOf(".c").flatMap((file) =>
    [...read(file).matchAll(/^KIND\("(.*?)"\)/gm)].map(([, kind]) => `ok ${kind}`),
  );
  const variants = VARIANTS.filter(([compiler]) => compiler in tools.platform.compilers);
  test.each(variants)("no known kind of fault shows against %s, with %j", (compiler, options, depth) => {
    const ours = kindModules(tools.platform).map((module) => tools.rucc(module, options));
    const theirs = filesOf(".c").map((file) => tools.compile(compiler, file));
    expect(tools.run(tools.link([...ours, ...theirs]), String(depth)).toSorted()).toEqual(kinds.toSorted());
  });
}

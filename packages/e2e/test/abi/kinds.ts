/** The tests in kinds/, and in the kinds/ of the platform's architecture. */
import fs from "node:fs";
import path from "node:path";
import { Source } from "@rucc/base";
import { parseModule } from "@rucc/ir";
import { expect, test } from "vitest";
import { LEVELS } from "./toolchain.ts";

const filesOf = ({ harness }, extension) =>
  [import.meta.dirname, harness]
    .map((parent) => path.join(parent, "kinds"))
    .flatMap((folder) => fs.readdirSync(folder).map((file) => path.join(folder, file)))
    .filter((file) => file.endsWith(extension));
const read = (file) => fs.readFileSync(file, "utf8");

/** The C compiler, rucc's options, and how long a chain of tail calls is. */
const VARIANTS = [
  ...LEVELS.map((level) => ["gcc", { level }, 10_000_000]),
  ...LEVELS.map((level) => ["clang", { level }, 1000]),
  ["gcc", { regalloc: "local" }, 1000],
  ["gcc", { level: 2, framePointer: true, redZone: false, emit: "assembly" }, 1000],
];

export function kindModules(platform) {
  const { convention = "" } = platform;
  return filesOf(platform, ".rir").map((file) =>
    parseModule(new Source(file, read(file).replaceAll(/\bCC\b/g, convention))),
  );
}

export function testKinds(tools) {
  const kinds = filesOf(tools.platform, ".c").flatMap((file) =>
    [...read(file).matchAll(/^KIND\("(.*?)"\)/gm)].map(([, kind]) => `ok ${kind}`),
  );
  const variants = VARIANTS.filter(([compiler]) => compiler in tools.platform.compilers);
  test.each(variants)("no known kind of fault shows against %s, with %j", (compiler, options, depth) => {
    const ours = kindModules(tools.platform).map((module) => tools.rucc(module, options));
    const theirs = filesOf(tools.platform, ".c").map((file) => tools.compile(compiler, file));
    expect(tools.run(tools.link([...ours, ...theirs]), String(depth)).toSorted()).toEqual(kinds.toSorted());
  });
}

// Each `js` block in a package's README or a guide is run, and must print what its comments show.
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { ROOT, RUCC, run, scratchFolder } from "./native.ts";

const folder = scratchFolder();
const PACKAGES = fs.readdirSync(path.join(ROOT, "packages")).filter((name) => name !== "e2e");

const PAGES = [...PACKAGES.map((name) => `packages/${name}/README.md`), "docs/allocating.md", "docs/linearscan.md"];

test.each(PAGES)("the examples in %s work", (page) => {
  const readme = fs.readFileSync(path.join(ROOT, page), "utf8");
  const [entry, outfile] = ["example.js", "example.cjs"].map((file) => path.join(folder, file));
  expect(readme).toMatch(/```js\n/);
  for (const [, code] of readme.matchAll(/```js\n(.*?)```/gs)) {
    fs.writeFileSync(entry, code);
    buildSync({
      entryPoints: [entry],
      outfile,
      bundle: true,
      platform: "node",
      tsconfig: path.join(ROOT, "tsconfig.json"),
    });
    const output = run([process.execPath, outfile], { cwd: folder, env: { ...process.env, FORCE_COLOR: "0" } });
    expect(code).toContain("// ");
    for (const [, shown] of code.matchAll(/\/\/ (.*)/g)) expect(output.replaceAll("\t", " ")).toContain(shown);
  }
});

test("the example in the main README works", () => {
  run([...RUCC, path.join(ROOT, "examples/gcd.rir"), "-o", path.join(folder, "gcd")]);
  expect(run([path.join(folder, "gcd")])).toBe("gcd(1071, 462) = 21\n");
});

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT, run, scratchFolder } from "./native.ts";

const folder = scratchFolder();

test("the layering check refuses an import from above, from Node and from outside the package", () => {
  fs.mkdirSync(path.join(folder, "ir/src"), { recursive: true });
  fs.writeFileSync(path.join(folder, "ir/package.json"), '{ "dependencies": { "@rucc/mir": "*" } }');
  const imports = ["@rucc/mir", "node:fs", "../../base/src/id.ts", "@rucc/base/internal"];
  fs.writeFileSync(path.join(folder, "ir/src/a.ts"), imports.map((name) => `import "${name}";`).join("\n"));
  expect(() => run([process.execPath, path.join(ROOT, "tools/check-layers.js"), folder])).toThrow(
    /not below it\n.*browser does not have\n.*outside the package\n.*does not list/,
  );
});

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT, scratchFolder } from "../test/native.ts";

const folder = scratchFolder();
const PROGRAMS = process.env.RUCC_SHORT ? 24 : 60;
/** Csmith's program for the first is tiny, and that for the second runs on and on. */
const [TINY, ENDLESS] = ["5", "20"];

const fuzz = (keep, ...args) =>
  spawnSync(process.execPath, [path.join(ROOT, "tools/fuzz/fuzz.js"), "--keep", keep, ...args], { encoding: "utf8" });

/** A bundle whose library and command both do `sabotage` to the text of their input at -O1. */
function wrongCompiler(sabotage) {
  const bundle = fs.mkdtempSync(path.join(folder, "wrong compiler's "));
  const real = JSON.stringify(pathToFileURL(path.join(ROOT, "dist/node.mjs")));
  const library = `
    import * as rucc from ${real};
    export { CompileError } from ${real};
    export class Source { constructor(name, bytes) { this.text = String(bytes); } }
    export const importLlvm = ({ text }) => text;
    export function compileModule(text, options) {
      const source = new rucc.Source("input", options.level === 1 ? (${sabotage})(text) : text);
      return rucc.compileModule(rucc.importLlvm(source), options);
    }`;
  const command = `
    import("./node.mjs").then(({ compileModule }) => {
      const [fs, args] = [require("fs"), process.argv];
      const options = { level: args.includes("-O1") ? 1 : 0, emit: "executable" };
      fs.writeFileSync(args.at(-1), compileModule(fs.readFileSync(args.at(-3), "utf8"), options), { mode: 0o755 });
    });`;
  fs.writeFileSync(path.join(bundle, "node.mjs"), library);
  fs.writeFileSync(path.join(bundle, "cli.js"), command);
  return bundle;
}

test(`${PROGRAMS} Csmith programs print what clang's builds print`, { timeout: 900_000 }, () => {
  const keep = path.join(folder, "none");
  const { status, stdout, stderr } = fuzz(keep, "--seeds", "1-200", "--programs", String(PROGRAMS));
  expect(stdout + stderr).toMatch(new RegExp(`: ${PROGRAMS} compared, 0 failed, \\d+ skipped\n$`));
  expect([status, fs.existsSync(keep)]).toEqual([0, false]);
});

test.each([
  ["wrong result: checksum", `(text) => text.replaceAll("= xor ", "= or ")`],
  [
    "wrong result: died of SIGILL",
    `(text) => text.replaceAll("ret i32 0", "call void @llvm.trap()\\nret i32 0") + "declare void @llvm.trap()"`,
  ],
  ["refusal", `(text) => text + "nonsense"`],
  ["internal error", `(text) => text.missing()`],
])("a wrong compiler is caught and kept: %s", (verdict, sabotage) => {
  const bundle = wrongCompiler(sabotage);
  const { status, stdout } = fuzz(bundle, "--seeds", TINY, "--bundle", bundle);
  expect(stdout).toContain(`seed ${TINY}: ${verdict}`);
  expect(stdout).toContain("1 compared, 1 failed, 0 skipped");
  expect(status).toBe(1);

  const kept = path.join(bundle, `x86_64-unknown-linux-gnu-${TINY}`);
  const files = fs.readdirSync(kept);
  expect(files).toEqual(expect.arrayContaining(["program.c", "O0.ll", "O2.ll", "O0.ll-O1.sh"]));
  expect(files.filter((file) => /-O[^1]/.test(file))).toEqual([]);

  const repeat = () => spawnSync(path.join(kept, "O0.ll-O1.sh")).status;
  expect(repeat()).toBeGreaterThan(0);
  fs.rmSync(path.join(bundle, "cli.js"));
  fs.symlinkSync(path.join(ROOT, "dist/cli.js"), path.join(bundle, "cli.js"));
  expect(repeat()).toBe(0);
});

test("a program that does not end is skipped, and is no pass", () => {
  const { status, stdout } = fuzz(folder, "--seeds", ENDLESS);
  expect(stdout).toContain("skipped: clang's build ran for over 1 s");
  expect(stdout).toContain("0 compared, 0 failed, 1 skipped");
  expect(status).toBe(1);
});

test.each([
  ["--seeds", "9-1"],
  ["--seeds", "many"],
  ["--jobs", "0"],
  ["--target", "vax"],
])("%s %s is refused", (option, value) => {
  const { status, stderr } = fuzz(folder, option, value);
  expect(stderr).toContain(`'${value}' is invalid`);
  expect(status).toBe(1);
});

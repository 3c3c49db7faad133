/** The code cache of the command and the library may cost time, and nothing else. */
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { beforeEach, describe, expect, test } from "vitest";
import { ROOT, run, scratchFolder } from "./native.ts";

const scratch = scratchFolder();
let folder;
const at = (file) => path.join(folder, file);
const cacheFolder = () => at("cache/rucc");
const caches = () => fs.readdirSync(cacheFolder()).map((name) => path.join(cacheFolder(), name));
const settings = (env) => ({ cwd: folder, env: { XDG_CACHE_HOME: at("cache"), ...env } });

/** Prints whether V8 took the code that it was given. */
const SPY = `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  runInThisContext() {
    console.log(this.cachedDataRejected === false ? "cached" : "compiled");
    return super.runInThisContext();
  }
};`;
const COMMAND = ["-r", "./spy.cjs", "dist/cli.js", "--help"];

function start({ node = process.execPath, flags = [], env = {} } = {}) {
  const [how, usage] = run([node, ...flags, ...COMMAND], settings(env)).split("\n");
  expect(usage).toMatch(/^Usage: rucc \[options\]/i);
  return how;
}

beforeEach(() => {
  folder = fs.mkdtempSync(path.join(scratch, "user-"));
  fs.cpSync(path.join(ROOT, "dist"), at("dist"), { recursive: true, filter: (file) => !file.endsWith("types") });
  fs.writeFileSync(at("spy.cjs"), SPY);
});

test("the first run writes a cache that is the user's alone, and the second uses it", () => {
  expect([start(), start()]).toEqual(["compiled", "cached"]);
  expect([cacheFolder(), ...caches()].map((file) => fs.statSync(file).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("another executable, or other flags, get a cache of their own", () => {
  fs.copyFileSync(process.execPath, at("node"));
  const ways = [{}, { node: at("node") }, { flags: ["--no-opt"] }, { env: { NODE_OPTIONS: "--no-node-snapshot" } }];
  expect(ways.map(start)).toEqual(ways.map(() => "compiled"));
  expect(ways.map(start)).toEqual(ways.map(() => "cached"));
});

test("a patch of the same length and date takes effect", () => {
  const file = at("dist/command.js");
  fs.utimesSync(file, 0, 0);
  start();
  fs.writeFileSync(file, fs.readFileSync(file, "latin1").replace("As for cc:", "AS FOR CC:"), "latin1");
  fs.utimesSync(file, 0, 0);
  expect(run([process.execPath, ...COMMAND], settings())).toContain("AS FOR CC:");
});

test.each([
  ["empty", (file) => fs.truncateSync(file, 0)],
  ["cut short", (file) => fs.truncateSync(file, 100_000)],
  ["damaged", (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(0xff, 50_000, 50_100))],
  ["open to others", (file) => fs.chmodSync(file, 0o666)],
])("a cache that is %s is made again", (_, spoil) => {
  start();
  spoil(caches()[0]);
  expect([start(), start()]).toEqual(["compiled", "cached"]);
});

test("a folder that others may write is not used", () => {
  start();
  fs.chmodSync(cacheFolder(), 0o777);
  expect([start(), start()]).toEqual(["compiled", "compiled"]);
});

test.each(["/dev/null", "relative"])("with %s as the place for caches, there is none", (place) => {
  const env = { XDG_CACHE_HOME: place };
  expect([start({ env }), start({ env })]).toEqual(["compiled", "compiled"]);
  expect(fs.readdirSync(folder).sort()).toEqual(["dist", "spy.cjs"]);
});

test("first runs side by side leave one whole cache", async () => {
  await Promise.all(Array.from({ length: 6 }, () => promisify(execFile)(process.execPath, COMMAND, settings())));
  expect(caches()).toHaveLength(1);
  expect(start()).toBe("cached");
});

test("old caches and drafts make way for a new one", () => {
  fs.mkdirSync(cacheFolder(), { recursive: true, mode: 0o700 });
  for (let index = 0; index < 40; index++) {
    const file = path.join(cacheFolder(), `${index}.cache${index % 2 === 0 ? "" : ".123"}`);
    fs.writeFileSync(file, "");
    fs.utimesSync(file, index, index);
  }
  expect([start(), start()]).toEqual(["compiled", "cached"]);
  expect(caches()).toHaveLength(16);
});

test("a wrapper that imports the command runs it", () => {
  fs.writeFileSync(at("wrapper.mjs"), 'import "./dist/cli.js";');
  expect(run([process.execPath, "wrapper.mjs", "--help"], settings())).toContain("Usage: rucc");
});

describe("the library", () => {
  const USE = 'import { Program } from "./dist/cached-node.mjs"; console.log(typeof new Program().module);';
  const use = (source, env) => {
    fs.writeFileSync(at("user.mjs"), source);
    return run([process.execPath, "-r", "./spy.cjs", "user.mjs"], settings(env));
  };

  test("has a cache too, unless Node's own is switched off", () => {
    expect([use(USE), use(USE)]).toEqual(["compiled\nobject\n", "cached\nobject\n"]);
    expect(use(USE, { NODE_DISABLE_COMPILE_CACHE: "1" })).toBe("compiled\nobject\n");
  });

  test("changes its host's flags and priorities only when asked", () => {
    const changes = (...entries) =>
      use(`
        import fs from "node:fs";
        import os from "node:os";
        import v8 from "node:v8";
        const lowest = () => Math.max(...fs.readdirSync("/proc/self/task").map((id) => os.getPriority(Number(id))));
        const [tag, priority] = [v8.cachedDataVersionTag(), lowest()];
        for (const entry of ${JSON.stringify(entries)}) await import(\`./dist/\${entry}.mjs\`);
        console.log(v8.cachedDataVersionTag() !== tag, lowest() !== priority);`);
    expect(changes("cached-node")).toBe("compiled\nfalse false\n");
    expect(changes("short-lived", "cached-node")).toMatch(/^compiled\ntrue/);
    expect(changes("short-lived", "cached-node")).toMatch(/^cached\ntrue/);
    expect(changes("cached-node")).toBe("cached\nfalse false\n");
  });

  test("saves nothing if the flags change after it has loaded", () => {
    use(`${USE} await import("./dist/short-lived.mjs");`);
    expect([use(USE), use(USE)]).toEqual(["compiled\nobject\n", "cached\nobject\n"]);
  });

  test("in a sandbox such as Jest's, it is loaded by the sandbox's own require", () => {
    const sandbox = `
      import fs from "node:fs";
      import { createRequire } from "node:module";
      import path from "node:path";
      import vm from "node:vm";
      const context = vm.createContext({ process, Buffer, TextDecoder, TextEncoder, performance });
      const real = createRequire(import.meta.url);
      function load(id) {
        if (id.startsWith("node:")) return id === "node:module" ? { createRequire: () => load } : real(id);
        const module = {};
        const names = ["require", "module", "__filename", "__dirname"];
        vm.compileFunction(fs.readFileSync(id, "utf8"), names, { parsingContext: context })(load, module, id, path.dirname(id));
        return module.exports;
      }
      const { CompileError } = load(path.resolve("dist/load-library.js")).library.node;
      console.log(new CompileError("") instanceof vm.runInContext("Error", context));`;
    expect(use(sandbox)).toBe("true\n");
  });
});

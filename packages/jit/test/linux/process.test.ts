/** What takes a process of its own. */
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const IMPORTS = `
import { Program } from "./packages/builder/src/index.ts";
import { jit } from "./packages/jit/src/index.ts";
const program = new Program();
`;

function run(script, flags = []) {
  const cwd = fileURLToPath(new URL("../../../..", import.meta.url));
  const args = [...flags, "--import=tsx", "--input-type=module", "--eval", IMPORTS + script];
  return spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
}

test.each([
  ["", 0],
  ['code.function("quit")()', 3],
])("the bridge is loaded at the first use, and destructors run at the exit (%s)", (ending, expected) => {
  const { stdout, stderr, status } = run(`
    const hasBridge = () => process.report.getReport().sharedObjects.some((file) => file.includes("bridges"));
    const { symbol } = program.function("last", [], "void", (f) => f.call(program.import("leave", [], "void")));
    program.module.initializers.push({ kind: "destructor", priority: 65535, symbol });
    program.function("quit", [], "void", (f) => f.call(program.import("exit", ["i32"], "void"), 3));
    console.log(String(hasBridge()));
    const code = jit(program.module, { imports: { leave: () => console.log("destroyed") } });
    console.log(String(hasBridge()));
    ${ending}`);
  expect([stdout, stderr, status]).toEqual(["false\ntrue\ndestroyed\n", "", expected]);
});

test("a fault on another thread ends the process, with a message", () => {
  const { stderr, signal } = run(`
    const fail = program.function("fail", ["ptr"], "ptr", (f) => f.trap());
    program.function("start", [], "void", (f) => {
      const thread = f.slot("ptr");
      f.call(program.import("pthread_create", ["ptr", "ptr", "ptr", "ptr"], "i32"), thread, null, fail, null);
      f.call(program.import("pthread_join", ["ptr", "ptr"], "i32"), f.load("ptr", thread), null);
    });
    jit(program.module).function("start")();`);
  expect([stderr, signal]).toEqual([expect.stringContaining("faulted outside any call from JavaScript"), "SIGABRT"]);
});

test("code runs on the thread's own stack, and cannot call JavaScript from another", () => {
  const { stdout } = run(`
    const body = program.function("body", [], "void", (f) => f.call(program.import("tick", [], "void")));
    program.function("away", ["ptr"], "void", (f, stack) => {
      const [home, away] = [f.slot("u128", 128), f.slot("u128", 128)];
      f.call(program.import("getcontext", ["ptr"], "i32"), away);
      f.store(home, away, 8);
      f.store(stack, away, 16);
      f.store(f.const("u64", 1 << 20), away, 32);
      f.call(program.import("makecontext", ["ptr", "ptr", "i32"], "void"), away, body, 0);
      f.call(program.import("swapcontext", ["ptr", "ptr"], "i32"), home, away);
    });
    program.function("here", [], "u64", (f) => f.return(f.convert(f.slot("u8"), "u64")));
    const code = jit(program.module, { imports: { tick() {} } });
    const maps = (await import("node:fs")).readFileSync("/proc/self/maps", "utf8");
    const [low, high] = /^(\\w+)-(\\w+) .*\\[stack\\]$/m.exec(maps).slice(1).map((bound) => BigInt("0x" + bound));
    console.log(String(low <= code.function("here")() && code.function("here")() < high));
    try { code.function("away")(new Uint8Array(1 << 20)); } catch (error) { console.log(error.message); }`);
  expect(stdout).toMatch(/^true\n.*from another stack/);
});

test("it needs no eval", () => {
  const script = `program.function("f", ["i32"], "i32", (f, x) => f.return(f.add(x, 1)));
    console.log(String(jit(program.module).function("f")(41)));`;
  expect(run(script, ["--disallow-code-generation-from-strings"]).stdout).toBe("42\n");
});

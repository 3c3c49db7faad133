import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const LINES = 40_000;
const PRELUDE = `
import { Program } from "./packages/builder/src/index.ts";
import { jit } from "./packages/jit/src/index.ts";

const program = new Program();
const fprintf = program.import("fprintf", ["ptr", "ptr"], "i32", { variadic: true });
const touch = program.import("touch", [], "void");
for (const stream of ["stdout", "stderr"]) {
  program.function("to_" + stream, ["i32"], "void", (f, count) => {
    const say = (index) => f.call(fprintf, f.load("ptr", program.importData(stream)), "native %d\\n", index);
    f.for(0, count, say);
    f.call(touch);
    f.for(0, count, say);
  });
}
program.function("count", [], "i32", (f) => {
  const count = f.variable("i32", 0);
  f.call(touch);
  f.call(fprintf, f.load("ptr", program.importData("stderr")), "ready\\n");
  f.while(() => f.ge(f.call(program.import("getchar", [], "i32")), 0), () => count.set(f.add(count.get(), 1)));
  f.return(count.get());
});
const load = (touch) => jit(program.module, { imports: { touch } });
`;

function run(pipeline, script) {
  const env = { ...process.env, NODE: process.execPath, SCRIPT: PRELUDE + script };
  const command = pipeline.replace("JIT", '"$NODE" --import=tsx --input-type=module --eval "$SCRIPT"');
  const cwd = fileURLToPath(new URL("../../../..", import.meta.url));
  return spawnSync("bash", ["-c", command], { cwd, env, encoding: "utf8", maxBuffer: 2 ** 26 }).stdout;
}

/** The reader takes the first line, and then lets the pipe fill. */
const SLOW = '{ read -r line; echo "$line"; sleep 0.5; cat; }';

test.each([
  ["stdout", `JIT | ${SLOW}`],
  ["stderr", `JIT 2>&1 >/dev/null | ${SLOW}`],
  ["stdout", "JIT"],
])("all that both sides write to %s arrives in order (%s)", (stream, pipeline) => {
  const script = `
    process.${stream}.write("before\\n".repeat(${LINES}));
    load(() => process.${stream}.write("callback\\n".repeat(${LINES}))).function("to_${stream}")(${LINES});
    process.${stream}.write("after\\n");`;
  const native = Array.from({ length: LINES }, (_, index) => `native ${index}\n`).join("");
  const expected = `${"before\n".repeat(LINES)}${native}${"callback\n".repeat(LINES)}${native}after\n`;
  const got = run(pipeline, script);
  expect([got.length, got === expected]).toEqual([expected.length, true]);
});

test.each([
  ["before the call", "process.stdin; const code = load(() => {});"],
  ["in a callback", "const code = load(() => process.stdin);"],
])("a read waits for input when JavaScript has touched it %s, and the event loop gets it back", (_, start) => {
  const script = `${start}
    const count = code.function("count")();
    const { readFileSync } = await import("node:fs");
    console.log(count, (parseInt(/flags:\\s*(\\d+)/.exec(readFileSync("/proc/self/fdinfo/0", "utf8"))[1], 8) & 0o4000) !== 0);`;
  // The input is written only once the program is about to read.
  const pipeline = `d=$(mktemp -d); mkfifo $d/ready; { read -r <$d/ready; sleep 0.3; printf 12345; } | JIT 2>$d/ready; rm -r $d`;
  expect(run(pipeline, script)).toBe("5 true\n");
});

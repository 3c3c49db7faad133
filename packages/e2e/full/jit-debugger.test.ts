/** What gdb sees of the JIT's code. */
import { expect, test } from "vitest";
import { ROOT, run } from "../test/native.ts";

test.each([false, true])("gdb shows names, and lines if debugInfo is %s", (debugInfo) => {
  const script = `
    import { Program } from "rucc";
    import { jit } from "rucc/jit";
    const program = new Program();
    const at = (line) => ({ file: "toy.src", line });
    const inner = program.function("inner", ["ptr"], "i32", (f, p) => (f.at(at(3)), f.return(f.load("i32", p))), { at: at(2) });
    program.function("outer", ["ptr"], "i32", (f, p) => (f.at(at(8)), f.return(f.add(f.call(inner, p), 1))), { at: at(7) });
    jit(program.module).dispose();
    jit(program.module, { debugInfo: ${debugInfo} }).function("outer")(null);`;
  const gdb = ["gdb", "-batch", "-ex", "run", "-ex", "bt 4", "--args"];
  const frames = run([...gdb, process.execPath, "--input-type=module", "--eval", script], { cwd: ROOT })
    .match(/^#\d.*/gm)
    .map((line) => line.replace(/^#\d +(0x\w+ in )?/, ""));
  const [inner, outer] = debugInfo ? [" at toy.src:3", " at toy.src:8"] : ["", ""];
  expect(frames.slice(0, 3)).toEqual([`inner ()${inner}`, `outer ()${outer}`, "gate ()"]);
});

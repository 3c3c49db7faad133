import { Program } from "@rucc/builder";
import { expect, test } from "vitest";
import { jit } from "../src/index.ts";
import { joinThread, startThread } from "./compiled.ts";

function counting() {
  const program = new Program();
  const zeros = program.global(40, { name: "zeros", threadLocal: true, align: 256 });
  const step = program.constant(Int32Array.of(10));
  const state = program.global(
    [
      ["i32", 5],
      ["ptr", step],
    ],
    { name: "state", threadLocal: true },
  );
  const bump = program.function("bump", ["ptr"], "ptr", (f, out) => {
    f.store(f.add(f.load("i32", state), f.load("i32", f.load("ptr", state, 8))), state);
    f.store(f.add(f.load("i32", zeros, 36), 1), zeros, 36);
    f.store(f.add(f.mul(f.load("i32", zeros, 36), 1000), f.load("i32", state)), out);
    f.return(zeros);
  });
  program.function("elsewhere", ["ptr"], "void", (f, out) =>
    joinThread(f, program, startThread(f, program, bump, out)),
  );
  return program.module;
}

test.each([0, 2])("at level %i each thread and each load has its own, from their first values", (level) => {
  const module = counting();
  const [code, other] = [jit(module, { level }), jit(module, { level })];
  const out = new Int32Array(1);
  const after = (call) => (call(out), out[0]);
  const calls = ["bump", "elsewhere", "bump", "elsewhere"].map((name) => code.function(name));
  expect([...calls, other.function("bump")].map(after)).toEqual([1015, 1015, 2025, 1015, 1015]);
  expect(code.function("bump")(out)).toBe(code.address("zeros"));
  expect(code.address("zeros") % 256n).toBe(0n);
  const state = new Int32Array(code.data("state"));
  code.dispose();
  expect(state[0]).toBe(35);
});

test("disposal gives back the system's key, of which there are about a thousand", () => {
  const program = new Program();
  program.global(Int32Array.of(3), { name: "mine", threadLocal: true });
  const addresses = Array.from({ length: 1100 }, () => {
    using code = jit(program.module);
    return code.address("mine");
  });
  expect(addresses).not.toContain(0n);
});

test("one of another module is refused", () => {
  const program = new Program();
  program.function("f", [], "i32", (f) => f.return(f.load("i32", program.importData("theirs", { threadLocal: true }))));
  expect(() => jit(program.module)).toThrow("@theirs is a thread-local of another module");
});

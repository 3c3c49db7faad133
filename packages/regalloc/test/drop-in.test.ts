import { Random } from "@rucc/base/internal";
import ssa from "ssa-ir";
import { expect, test } from "vitest";
import { create } from "../src/linearscan.ts";
import { CONFIG, countMoves, randomGraph, runAllocation, runGraph } from "./client.js";

const register = { type: "register" };
const rax = { type: "register", id: "rax" };
const SMALL = {
  registers: ["rax", "rbx", "rcx", "rdx"],
  instructions: {
    literal: { inputs: [{ type: "js" }] },
    add: { output: { type: "any" }, inputs: [register, register] },
    ret: { output: null, inputs: [rax] },
    branch: { output: null, inputs: [register, register] },
    both: { output: null, inputs: [rax, rax] },
    greedy: { temporary: [register, register, register, register], inputs: [register] },
    helper: { call: true, temporary: [register, register], inputs: [register] },
  },
};
const run = (text, config = SMALL) => create(config).run(ssa.parse(text.replaceAll("; ", "\n")));

test("a sum goes straight to the register that returns it", () => {
  const plain = { moves: null, temporary: [] };
  expect(run("block B1 -> B2; one = literal %42; sum = add one, one; block B2; ret sum")).toStrictEqual([
    {
      id: "B1",
      instructions: [
        { id: "one", type: "literal", inputs: [{ type: "js", value: 42 }], ...plain, output: rax },
        { id: "sum", type: "add", inputs: [rax, rax], ...plain, output: rax },
      ],
      successors: ["B2"],
    },
    { id: "B2", instructions: [{ id: null, type: "ret", inputs: [rax], ...plain, output: null }], successors: [] },
  ]);
});

const START = "a = literal %0; b = literal %1";

test("a phi of two values needs one move", () => {
  const arms = "block B2 -> B4; to_phi out, a; block B3 -> B4; to_phi out, b";
  expect(countMoves(run(`block B1 -> B2, B3; ${START}; branch a, b; ${arms}; block B4; out = phi; ret out`))).toBe(1);
});

test("a cycle on a critical edge is a swap, in a block of its own", () => {
  const loop = "block L -> L, E; x = phi; y = phi; to_phi x, y; to_phi y, x; branch x, y";
  const blocks = run(`block B -> L; ${START}; to_phi x, a; to_phi y, b; ${loop}; block E; ret x`);
  expect(blocks.map(({ id, successors }) => `${id}>${successors}`)).toEqual(["B>L", "L>L_L,E", "L_L>L", "E>"]);
  expect(blocks[2].instructions).toMatchObject([{ type: "gap", moves: [{ type: "swap" }] }]);
});

test("a call spills what outlives it, and its temporaries are apart from its inputs", () => {
  const linearscan = create(SMALL);
  const [{ instructions }] = linearscan.run(ssa.parse("block B\na = literal %0\nc = helper a\nret a"));
  const { inputs, temporary } = instructions.find(({ type }) => type === "helper");
  expect(new Set([...inputs, ...temporary].map(({ id }) => id)).size).toBe(3);
  expect(instructions.at(-2).moves).toEqual([{ type: "move", from: { type: "stack", id: 0 }, to: rax }]);
  expect(linearscan.spillCount()).toBe(1);
});

test.each([CONFIG.registers.slice(0, 3), CONFIG.registers].map((registers) => [registers]))(
  "random graphs run the same in %j",
  (registers) => {
    const linearscan = create({ ...CONFIG, registers });
    for (let seed = 0; seed < 200; seed++) {
      const random = new Random(seed);
      const graph = randomGraph((bound) => random.below(bound), 150);
      expect(runGraph(graph)).toBeTypeOf("number");
      expect(runAllocation(linearscan.run(graph)), `seed ${seed}`).toBe(runGraph(graph));
    }
  },
);

test.each([
  ["block B; x = frob", "instruction x (frob) in block B is of a type that the config does not declare"],
  ["block B; ret x", "instruction number 0 (ret) in block B needs the result of an instruction as input 0"],
  [`block B; ${START}; both a, b`, "instruction number 2 (both) in block B cannot be allocated"],
  [
    `block B; ${START}; g = greedy a`,
    "instruction g (greedy) in block B cannot be allocated: the instruction needs more registers",
  ],
  ["block B; x = add y, y; y = literal %1", "instruction x (add) in block B cannot be allocated: y is used where"],
  ["block B -> C; block C; x = phi", "phi x in block C has no to_phi in block B"],
  [`block B; ${START}; to_phi a, b`, "(to_phi) in block B names no phi of a successor"],
  ["block B -> C", "block B leads to C, which does not exist"],
  ["block B; block C", "block C: this block is unreachable"],
])("%s is refused", (text, message) => {
  expect(() => run(text)).toThrow(message);
});

test("a config that names an unknown register is refused", () => {
  expect(() => create({ registers: ["r0"], instructions: { ret: { inputs: [rax] } } })).toThrow("ret names rax");
});

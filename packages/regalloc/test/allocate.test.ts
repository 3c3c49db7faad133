import { expect, test } from "vitest";
import { allocate, Allocation } from "../src/index.ts";

const machine = { registers: { int: ["r0", "r1"], float: ["f0"] } };
const one = (...insts) => [{ name: "start", insts }];

test("operands come back by name, in their classes, with slots as numbers", () => {
  const define = {
    defs: [
      { value: "x", class: "float" },
      { value: "n", in: "r1" },
    ],
  };
  const read = { uses: [{ value: "x", in: "stack" }, "n"], defs: [{ value: "m", reuse: 1 }] };
  expect(allocate(machine, one(define, read))).toEqual({
    blocks: [
      {
        name: "start",
        successors: [],
        steps: [
          { inst: define, defs: ["f0", "r1"], uses: [] },
          { from: "f0", to: 0 },
          { inst: read, defs: ["r1"], uses: [0, "r1"] },
        ],
      },
    ],
    slotCount: 1,
  });
});

test("a critical edge gets a block", () => {
  const { blocks } = allocate(machine, [
    { name: "start", insts: [{ defs: ["a"] }], successors: [{ to: "loop", args: ["a"] }] },
    {
      name: "loop",
      params: ["b"],
      insts: [{ uses: ["b"] }],
      successors: [{ to: "loop", args: ["b"] }, { to: "edge0" }],
    },
    { name: "edge0", insts: [] },
  ]);
  expect(blocks.map(({ name, successors }) => `${name}>${successors}`)).toEqual([
    "start>loop",
    "loop>edge0_,edge0",
    "edge0>",
    "edge0_>loop",
  ]);
});

test("a student's wrong allocator is caught, in the student's names", () => {
  const allInOne = {
    run(func) {
      const allocation = new Allocation().reset(func);
      for (let operand = 0; operand < func.operandTotal; operand++) allocation.setLocation(operand, 0);
      return allocation;
    },
  };
  expect(() => allocate(machine, one({ defs: ["a"] }, { defs: ["b"] }, { uses: ["a"] }), allInOne)).toThrow(
    "instruction 2 of start: operand 0 is in r0, but a is not: r0 holds b",
  );
});

test.each([
  [one({ uses: ["x"] }), "there is no value named x"],
  [one({ defs: [{ value: "x", in: "r9" }] }), "there is no register named r9"],
  [one({ defs: ["x", "x"] }), "x is defined twice by one instruction"],
  [
    one({ uses: ["x"] }, { defs: ["x"] }, { defs: ["x"] }),
    "instruction 0 of start: x is used where it may not have been defined",
  ],
  [
    one({ defs: [{ value: "x", class: "int" }] }, { defs: [{ value: "x", class: "float" }] }),
    "x is defined in two classes",
  ],
  [one({ defs: ["x", "y", "z"] }), "instruction 0 of start: the instruction needs more registers"],
  [[{ name: "start", insts: [], successors: [{ to: "end" }] }], "there is no block named end"],
])("fault %# is named", (blocks, message) => {
  expect(() => allocate(machine, blocks)).toThrow(message);
});

import { describe, expect, test } from "vitest";
import { Allocation, check, def, Environment, Policy, throughout, use, validate } from "../src/index.ts";
import { slotLocation } from "../src/internal.ts";
import { block, call, func, inst, overwrites, reads, writes } from "./functions.ts";

const environment = new Environment([0, 1, 2]);
const SLOT = slotLocation(0);

function checking(f, locations, edits = []) {
  const allocation = new Allocation().reset(f);
  allocation.createSlot(0);
  allocation.createSlot(0);
  locations.forEach((location, operand) => allocation.setLocation(operand, location));
  for (const [before, from, to] of edits) allocation.addEdit(before, from, to, -1);
  return () => check(f, environment, allocation);
}

describe("the checker", () => {
  const acrossCall = func(block([], [inst(writes(0)), call([0]), inst(reads(0))]));

  test("accepts a value that is kept safe across a call", () => {
    expect(checking(acrossCall, [1, 1])).not.toThrow();
    expect(checking(acrossCall, [0, 0], [[1, 0, SLOT], [2, SLOT, 0]])).not.toThrow(); // prettier-ignore
  });

  test.each([
    ["a clobbered value", [0, 0], [], "operand 0 is in r0, but %0 is not"],
    ["a reload with no store", [0, 0], [[2, SLOT, 0]], "but %0 is not"],
    ["a slot where a register is needed", [0, SLOT], [[1, 0, SLOT]], "may not be in slot 0"],
    ["a register that is not on offer", [5, 5], [], "may not be in r5"],
    ["a missing location", [1], [], "operand 0 (%0) has been given no location"],
    ["a move between slots", [1, 1], [[1, SLOT, SLOT + 1]], "there is no move from slot 0 to slot 1"],
    ["edits out of order", [1, 1], [[2, 1, 2], [1, 1, 2]], "not in order"], // prettier-ignore
  ])("catches %s", (_, locations, edits, message) => {
    expect(checking(acrossCall, locations, edits)).toThrow(message);
  });

  test("catches a reference that a collection did not update", () => {
    const root = { vreg: 0, constraint: use(Policy.Stack) };
    const f = func(block([], [inst(writes(0)), call([], root), inst(reads(0))]));
    Object.assign(f, { collects: (at) => at === 1, isReference: () => true });
    const store = [1, 1, SLOT];
    expect(checking(f, [1, SLOT, 1], [store, [2, SLOT, 1]])).not.toThrow();
    expect(checking(f, [1, SLOT, 1], [store])).toThrow("but %0 is not");
    expect(checking(f, [1, SLOT, 1], [store, [1, 1, SLOT + 1], [2, SLOT + 1, 1]])).toThrow("but %0 is not");
  });

  test("catches a fixed or reused register that is not the one asked for", () => {
    expect(checking(func(block([], [inst(writes(0, 1)), inst()])), [0])).toThrow("may not be in r0");
    const add = func(block([], [inst(writes(0)), inst(overwrites(1, 1), reads(0)), inst()]));
    expect(checking(add, [0, 1, 0])).toThrow("may not be in r1");
  });

  test("catches an early result on top of an input, and a result on top of a late input", () => {
    const early = func(
      block([], [inst(writes(0)), inst({ vreg: 1, constraint: throughout(def()) }, reads(0)), inst()]),
    );
    expect(checking(early, [0, 0, 0])).toThrow("but %0 is not");
    const late = func(
      block([], [inst(writes(0)), inst(writes(1), { vreg: 0, constraint: throughout(use()) }), inst()]),
    );
    expect(checking(late, [0, 0, 0])).toThrow("but %0 is not");
  });

  test("catches an unused result that shares a register with a live one", () => {
    expect(checking(func(block([], [inst(writes(0), writes(1)), inst(reads(1))])), [0, 0, 0])).toThrow("but %0 is not");
  });

  test("catches a loop that does not swap its values, which shows only on the second time round", () => {
    const loop = func(
      block([], [inst(writes(0), writes(1)), inst()], [1, 0, 1]),
      block([2, 3], [inst(reads(2), reads(3)), inst()], [1, 3, 2]),
    );
    expect(checking(loop, [0, 1, 0, 1])).toThrow("but %2 is not");
    expect(checking(loop, [0, 1, 0, 1], [[3, 0, 2], [3, 1, 0], [3, 2, 1]])).not.toThrow(); // prettier-ignore
  });
});

describe("validation", () => {
  const end = block([], [inst()]);
  test.each([
    ["defined twice", func(block([], [inst(writes(0)), inst(writes(0)), inst()]))],
    [
      "may not have been defined",
      func(block([], [inst()], [1], [2]), block([], [inst(writes(0)), inst()]), block([], [inst(reads(0))])),
    ],
    ["critical edge", func(block([], [inst()], [1], [1]), end)],
    ["unreachable", func(end, end)],
    ["entry block", func(block([], [inst()], [0]))],
    ["defined by a terminator", func(block([], [inst(writes(0))]))],
    ["same register as another value", func(block([], [inst(writes(0, 1), writes(1, 1)), inst()]))],
    ["cannot be given", func(block([], [inst(writes(0, 9)), inst()]))],
    ["must reuse an ordinary use", func(block([], [inst(overwrites(0, 3)), inst()]))],
  ])("says '%s'", (message, f) => {
    expect(() => validate(f, environment)).toThrow(message);
  });
});

import { expect, test } from "vitest";
import { check, Environment, LinearScanAllocator, validate } from "../src/index.ts";
import { block, call, func, inst, overwrites, reads, writes } from "./functions.ts";
import { deepLoopNest } from "./shapes.js";

function allocate(f, environment = new Environment([0, 1, 2])) {
  validate(f, environment);
  const allocation = new LinearScanAllocator().run(f, environment);
  check(f, environment, allocation);
  return allocation;
}

const editsBefore = (allocation) =>
  Array.from({ length: allocation.editCount }, (_, edit) => allocation.editBefore(edit));

test("a loop's counter stays in one register", () => {
  const loop = func(
    block([], [inst(writes(0), writes(1)), inst()], [1, 0]),
    block([2], [inst(overwrites(3, 1), reads(2)), inst(reads(3), reads(1))], [2], [3]),
    block([], [inst()], [1, 3]),
    block([], [inst(reads(3))]),
  );
  expect(allocate(loop).editCount).toBe(0);
});

test("a register is used by others in the hole of an interval", () => {
  const busy = [inst(writes(1), writes(2), writes(3)), inst(reads(1), reads(2), reads(3))];
  const f = func(block([], [inst(writes(0)), inst()], [1], [2]), block([], busy), block([], [inst(reads(0))]));
  expect(allocate(f).editCount).toBe(0);
});

test("a value that a loop does not use is stored before it and loaded after it", () => {
  const busy = [inst(writes(1), writes(2), writes(3)), inst(reads(1), reads(2), reads(3))];
  const f = func(
    block([], [inst(writes(0)), inst()], [1]),
    block([], busy, [2], [3]),
    block([], [inst()], [1]),
    block([], [inst(reads(0))]),
  );
  expect(editsBefore(allocate(f))).toEqual([f.lastInst(0), f.firstInst(3)]);
});

test("spilled values share a slot, unless a call returns twice", () => {
  const spillOnce = (vreg) => [inst(writes(vreg)), call([0, 1, 2]), inst(reads(vreg))];
  const f = func(block([], [...spillOnce(0), ...spillOnce(1)]));
  expect(allocate(f).slotCount).toBe(1);
  f.returnsTwice = true;
  expect(allocate(f).slotCount).toBe(2);
});

test("a loop nest too deep for exact intervals is still allocated rightly", () => {
  expect(allocate(deepLoopNest(3000)).slotCount).toBeGreaterThan(400);
});

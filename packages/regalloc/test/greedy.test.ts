import { expect, test } from "vitest";
import { check, Environment, GreedyAllocator, isSlot, RECOMPUTED, validate } from "../src/index.ts";
import { block, call, func, inst, overwrites, reads, writes } from "./functions.ts";
import { deepLoopNest } from "./shapes.js";

function allocate(f, environment = new Environment([0, 1, 2])) {
  validate(f, environment);
  const allocation = new GreedyAllocator().run(f, environment);
  check(f, environment, allocation);
  return allocation;
}

/** Each edit's kind, and the block that it is in. */
function edits(f, environment) {
  const allocation = allocate(f, environment);
  return Array.from({ length: allocation.editCount }, (_, edit) => {
    const [from, to] = [allocation.editFrom(edit), allocation.editTo(edit)];
    const kind = from === RECOMPUTED ? "recompute" : isSlot(from) ? "load" : isSlot(to) ? "store" : "move";
    return `${kind} in ${f.blocks.findIndex((_, index) => allocation.editBefore(edit) <= f.lastInst(index))}`;
  });
}

const runs = (frequency, plain) => ({ ...plain, frequency });
const fillAll = [inst(writes(10), writes(11), writes(12)), inst(reads(10), reads(11), reads(12))];

test("a counter, its steps and its parameter are coalesced", () => {
  const f = func(
    block([], [inst(writes(0), writes(1)), inst()], [1, 0]),
    block([2], [inst(overwrites(3, 1), reads(2)), inst(overwrites(4, 1), reads(3)), inst(reads(1))], [2], [3]),
    block([], [inst()], [1, 4]),
    block([], [inst(reads(4))]),
  );
  expect(edits(f)).toEqual([]);
});

test("of two copies that cannot both be coalesced, the hotter is", () => {
  const diamond = (left, right) =>
    func(
      runs(100, block([], [inst(writes(0), writes(1)), inst()], [1], [2])),
      runs(left, block([], [inst()], [3, 0])),
      runs(right, block([], [inst()], [3, 1])),
      runs(100, block([2], [inst(reads(2))])),
    );
  expect(edits(diamond(99, 1))).toEqual(["move in 2"]);
  expect(edits(diamond(1, 99))).toEqual(["move in 1"]);
});

test("a value that a hot loop changes is stored and loaded only around the loop's cold call", () => {
  const f = func(
    runs(10, block([], [inst(writes(0)), inst()], [1, 0])),
    runs(1000, block([1], [inst(overwrites(2, 1), reads(1)), inst(reads(2))], [2], [3], [5])),
    runs(1, block([], [call([0, 1, 2]), inst()], [4])),
    runs(989, block([], [inst()], [4])),
    runs(990, block([], [inst()], [1, 2])),
    runs(10, block([], [inst(reads(2))])),
  );
  expect(edits(f)).toEqual(["store in 2", "load in 2"]);
});

test("a value that is defined once is stored there, however often it is loaded", () => {
  const f = func(
    runs(1, block([], [inst(writes(0)), inst()], [1])),
    runs(100, block([], [inst(reads(0)), call([0, 1, 2]), inst(reads(0)), call([0, 1, 2]), inst()], [2], [3])),
    runs(99, block([], [inst()], [1])),
    runs(1, block([], [inst()])),
  );
  expect(edits(f)).toEqual(["store in 0", "load in 1", "load in 1"]);
});

test("a value that only passes through a hot loop gives way to one that the loop uses", () => {
  const f = func(
    runs(1, block([], [inst(writes(0), writes(1)), inst(reads(0)), inst(reads(0)), inst(reads(0)), inst()], [1])),
    runs(100, block([], [inst(writes(2)), inst(reads(1), reads(2))], [2], [3])),
    runs(99, block([], [inst()], [1])),
    runs(1, block([], [inst(reads(0)), inst(reads(0))])),
  );
  expect(edits(f, new Environment([0, 1]))).toEqual(["store in 0", "load in 3"]);
});

test("a constant is made again and not spilled, and its first definition is dropped", () => {
  const f = func(block([], [{ ...inst(writes(0)), recomputable: true }, ...fillAll, inst(reads(0))]));
  expect(edits(f)).toEqual(["recompute in 0"]);
  const allocation = allocate(f);
  expect([allocation.location(0), allocation.slotCount]).toEqual([RECOMPUTED, 0]);
});

test("a reload is folded into an operand that allows it", () => {
  const f = func(block([], [inst(writes(0)), call([0, 1, 2]), inst({ ...reads(0), foldable: true })]));
  expect(edits(f)).toEqual(["store in 0"]);
});

test("a value may stay in the fixed register that an instruction only reads", () => {
  expect(edits(func(block([], [inst(writes(0, 1)), inst(reads(0, 1)), inst(reads(0, 1))])))).toEqual([]);
});

test("an instruction that needs more registers than there are is refused", () => {
  const f = func(block([], [...fillAll]));
  expect(() => allocate(f, new Environment([0, 1]))).toThrow("more registers than there are");
});

test("a loop nest that spends the budget is still allocated rightly", () => {
  expect(allocate(deepLoopNest(3000)).slotCount).toBeGreaterThan(400);
});

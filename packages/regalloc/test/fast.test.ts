import { expect, test } from "vitest";
import { check, Environment, FastAllocator, isSlot, slotIndex } from "../src/index.ts";
import { block, call, func, inst, overwrites, reads, writes } from "./functions.ts";

const environment = new Environment([0, 1, 2, 3], [3]);
const VOLATILE = [0, 1, 2];

function allocate(f) {
  const allocation = new FastAllocator().run(f, environment);
  check(f, environment, allocation);
  return allocation;
}

function listing(f) {
  const allocation = allocate(f);
  const name = (location) => (isSlot(location) ? `slot${slotIndex(location)}` : `r${location}`);
  const lines = [];
  for (let at = 0, edit = 0; at < f.instCount; at++) {
    for (; edit < allocation.editCount && allocation.editBefore(edit) === at; edit++) {
      lines.push(`    ${name(allocation.editTo(edit))} <- ${name(allocation.editFrom(edit))}`);
    }
    const operands = Array.from({ length: f.operandCount(at) }, (_, index) => f.firstOperand(at) + index);
    lines.push(
      `${at}: ${operands.map((operand) => `%${f.vreg(operand)} in ${name(allocation.location(operand))}`).join(", ")}`.trimEnd(),
    );
  }
  return `${lines.join("\n")}\n`;
}

test("arguments are computed straight into their registers, through a two-address instruction too", () => {
  const f = func(
    block(
      [],
      [
        inst(writes(0)),
        inst(writes(1)),
        inst(overwrites(2, 1), reads(1)),
        call(VOLATILE, reads(0, 2), reads(2, 1)),
        inst(),
      ],
    ),
  );
  expect(allocate(f).editCount).toBe(0);
});

test("a value that outlives a call starts in a register that survives it", () => {
  const allocation = allocate(func(block([], [inst(writes(0)), call(VOLATILE), inst(reads(0))])));
  expect([allocation.location(0), allocation.editCount]).toEqual([3, 0]);
});

test("a register that was just freed is the next to be taken", () => {
  const f = func(block([], [inst(writes(0, 2)), inst(writes(1), reads(0)), inst(reads(1))]));
  expect(allocate(f).location(1)).toBe(2);
});

test("one value can be in two fixed registers", () => {
  const f = func(block([], [inst(writes(0)), inst(reads(0, 1), reads(0, 2))]));
  expect(allocate(f).counts(f)).toMatchObject({ moves: 1, coalesced: 1 });
});

test("spill slots are shared, unless a call returns twice", () => {
  const spillOnce = (vreg) => [inst(writes(vreg)), call([0, 1, 2, 3]), inst(reads(vreg))];
  const f = func(block([], [...spillOnce(0), ...spillOnce(1)]));
  expect(allocate(f).slotCount).toBe(1);
  f.returnsTwice = true;
  expect(allocate(f).slotCount).toBe(2);
});

test("an instruction that needs more registers than there are is refused", () => {
  const f = func(block([], [inst(...[0, 1, 2, 3, 4].map((vreg) => writes(vreg))), inst()]));
  expect(() => allocate(f)).toThrow("needs more registers than there are");
});

test("values cross blocks in slots", async () => {
  const loop = func(
    block([], [inst(writes(0, 1), writes(1, 2)), inst(writes(2)), inst()], [1, 0, 1]),
    block([3, 4], [inst(overwrites(5, 1), reads(3), reads(2)), inst(reads(5))], [2], [3]),
    block([], [inst()], [1, 4, 5]),
    block([], [inst(reads(5, 0))]),
  );
  await expect(listing(loop)).toMatchFileSnapshot("fast-loop.txt");
});

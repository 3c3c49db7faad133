import { Random } from "@rucc/base/internal";
import { expect, test } from "vitest";
import {
  allocate,
  Allocation,
  caseOf,
  FailedCase,
  FastAllocator,
  formatCase,
  GreedyAllocator,
  LinearScanAllocator,
} from "../src/index.ts";
import { LiveValues, outline, Policy, randomFunction, scoreAllocator, testAllocator, validate } from "../src/index.ts";

const machine = { registers: { int: ["a", "b", "c"] }, calleeSaved: ["a"] };
const op = (op, defs, ...uses) => ({ op, defs, uses });
const LOOP = [
  { name: "start", insts: [op("read", ["n"]), op("zero", ["sum"]), op("one", ["step"])], successors: [{ to: "loop" }] },
  {
    name: "loop",
    frequency: 8,
    insts: [
      op("add", [{ value: "sum", reuse: 0 }], "sum", "n"),
      {
        ...op("call", [{ value: "n", in: "b" }], { value: "step", in: "anywhere", throughout: true }),
        clobbers: ["b"],
      },
      op("branch", [], "n"),
    ],
    successors: [{ to: "loop" }, { to: "end" }],
  },
  { name: "end", insts: [op("print", [], "sum")] },
];

test("a function prints with its names, and only variables that change get parameters", () => {
  expect(formatCase(caseOf(machine, LOOP))).toMatchInlineSnapshot(`
    "registers b c a; callee-saved a

    start:
        n = read
        sum = zero
        step = one
        jump -> loop(n, sum)

    loop(n, sum) frequency 8:
        sum(over sum) = add sum, n
        n(in b) = call step(anywhere, late) clobbers b
        branch n -> edge0, end

    end:
        print sum
        end

    edge0 frequency 8:
        jump -> loop(n, sum)
    "
  `);
});

test("an outline spells out constraints and copies, and liveness goes by it", () => {
  const { func, environment } = caseOf(machine, LOOP);
  const [start, loop, end, edge] = outline(func);
  const named = (values) => [...values].map(func.names.value).sort();
  expect(environment.registers(0).map(func.names.register)).toEqual(["b", "c", "a"]);
  expect(loop.insts[0].operands[2]).toMatchObject({
    isDef: true,
    policy: Policy.Reuse,
    reuses: 0,
    register: undefined,
  });
  expect(loop.insts[1]).toMatchObject({ clobbers: [1], operands: [{ isThroughout: true }, { register: 1 }] });
  expect([start, loop, edge].map(({ copiesAtEnd }) => copiesAtEnd.map(({ to }) => to))).toEqual([
    loop.params,
    [],
    loop.params,
  ]);
  const live = new LiveValues(func);
  expect([live.into(loop.id), live.outOf(loop.id), live.into(end.id), live.after(loop.insts[0].id)].map(named)).toEqual(
    [["step"], ["n", "step", "sum"], ["sum"], ["step", "sum"]],
  );
});

/** Runs code in which each instruction hashes what it reads, and gives what each read. */
function execute(blocks, stepsOf) {
  const [store, seen] = [new Map(), []];
  for (let block = blocks[0], turns = 0; block !== undefined && turns < 40;) {
    let hash = 0;
    for (const { inst, defs, uses, from, to } of stepsOf(block)) {
      if (inst === undefined) store.set(to, store.get(from));
      else
        seen.push((hash = uses.reduce((sum, use) => Math.imul(sum, 31) + store.get(use), inst.salt + turns++) >>> 0));
      for (const def of defs ?? []) store.set(def, hash);
    }
    const next = block.successors[hash % block.successors.length];
    block = blocks.find(({ name }) => name === (next?.to ?? next));
  }
  return seen.slice(0, 40);
}

test("random code that is not in SSA form computes the same once it is allocated", () => {
  const VARIABLES = ["p", "q", "r", "s", "t"];
  for (let seed = 0; seed < 300; seed++) {
    const random = new Random(seed);
    const inst = (defs, count) => ({
      salt: random.below(1000),
      defs,
      uses: Array.from({ length: count }, () => random.pick(VARIABLES)),
    });
    const count = 2 + random.below(8);
    const blocks = Array.from({ length: count }, (_, index) => {
      const body =
        index === 0
          ? VARIABLES.map((name) => inst([name], 0))
          : Array.from({ length: random.below(4) }, () => inst([random.pick(VARIABLES)], 2));
      const targets = [
        ...(index + 1 < count ? [index + 1] : []),
        ...(random.chance(0.6) ? [1 + random.below(count - 1)] : []),
      ];
      return { name: `b${index}`, insts: [...body, inst([], 2)], successors: targets.map((to) => ({ to: `b${to}` })) };
    });
    const expected = execute(blocks, ({ insts }) => insts.map((each) => ({ ...each, inst: each })));
    const allocator = new [FastAllocator, LinearScanAllocator, GreedyAllocator][seed % 3]();
    expect(
      execute(allocate(machine, blocks, allocator).blocks, ({ steps }) => steps),
      `seed ${seed}`,
    ).toEqual(expected);
  }
});

test("a random function prints", () => {
  expect(String(randomFunction(3))).toMatch(/^registers r\d+ [^]*\nblock0.*:\n {4}%\d+ = op\n/);
});

/** A right allocator that is told a lie about each function. */
const misled = (lie) => ({
  run: (func, environment) => new LinearScanAllocator().run(Object.assign(Object.create(func), lie(func)), environment),
});

test.each([
  [
    "forgets clobbers",
    misled(() => ({ clobbers: () => undefined })),
    /holds nothing that is certain[^]*clobbers r\d+\n/,
  ],
  [
    "forgets early and late",
    misled((func) => ({ constraint: (operand) => func.constraint(operand) & ~16 })),
    /\((.*, )?(early|late)\)/,
  ],
  ["assigns nothing", { run: (func) => new Allocation().reset(func) }, /has been given no location[^]*%0@nowhere/],
  [
    "throws",
    {
      run: (func, environment) => (func.blockCount > 1 ? [].missing.field : new FastAllocator().run(func, environment)),
    },
    /shrunk: Cannot read/,
  ],
])("a function on which an allocator that %s fails is shrunk to a few lines", (_, allocator, message) => {
  let failure;
  try {
    testAllocator(allocator);
  } catch (error) {
    failure = error;
  }
  expect(failure).toBeInstanceOf(FailedCase);
  expect(failure.message).toMatch(message);
  const { func, environment } = failure.smallest;
  validate(func, environment);
  expect(func.instCount).toBeLessThanOrEqual(6);
  expect(randomFunction(failure.seed).func.instCount).toBeGreaterThan(func.instCount);
  expect(() => scoreAllocator(allocator, [failure.smallest])).toThrow();
});

test("a score weighs edits by their blocks", () => {
  const given = caseOf(machine, LOOP);
  const allocation = new FastAllocator().run(given.func, given.environment);
  const [, , loop] = formatCase(given, allocation).split("\n\n");
  const { cost, loads, stores, moves } = scoreAllocator(new FastAllocator(), [given, given]);
  expect(loads + stores + moves).toBe(2 * allocation.editCount);
  expect(cost).toBeGreaterThanOrEqual(2 * (allocation.editCount + 7 * loop.match(/move/g).length));
  expect(() => testAllocator({}, 1)).toThrow("the allocator must be one such as");
  expect(() => scoreAllocator(new FastAllocator(), 0)).toThrow(RangeError);
});

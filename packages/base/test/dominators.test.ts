import { expect, test } from "vitest";
import { DepthFirst, Dominators, Loops, Predecessors, Random } from "../src/internal.ts";

const graphOf = (successors) => ({
  blockCount: successors.length,
  entry: 0,
  successorCount: (block) => successors[block].length,
  successor: (block, index) => successors[block][index],
});

function randomSuccessors(seed) {
  const random = new Random(seed);
  const count = 1 + random.below(30);
  // Short edges make deep trees, and long ones make irreducible loops.
  const target = (block) =>
    random.chance(0.7) ? Math.min(block + 1 + random.below(2), count - 1) : random.below(count);
  return Array.from({ length: count }, (_, block) =>
    Array.from({ length: random.pick([0, 1, 1, 2, 2, 2, 3]) }, () => target(block)),
  );
}

function reachableWithout(successors, removed) {
  const reached = new Set(removed === 0 ? [] : [0]);
  for (const block of reached) for (const next of successors[block]) if (next !== removed) reached.add(next);
  return reached;
}

test("a block dominates exactly those that cannot be reached without it", () => {
  for (let seed = 0; seed < 500; seed++) {
    const successors = randomSuccessors(seed);
    const blocks = [...successors.keys()];
    const dominators = new Dominators().run(graphOf(successors));
    const expected = blocks.map((above) => {
      const reached = reachableWithout(successors, above);
      return blocks.map((below) => !reached.has(below));
    });
    expect(
      blocks.map((above) => blocks.map((below) => dominators.dominates(above, below))),
      `seed ${seed}`,
    ).toEqual(expected);

    for (const block of [...reachableWithout(successors)].slice(1)) {
      const strict = blocks.filter((above) => above !== block && expected[above][block]);
      expect(dominators.parent(block)).toBe(
        strict.find((closest) => strict.every((above) => expected[above][closest])),
      );
    }
  }
});

test("one search serves many graphs, and orders each block around those that it dominates", () => {
  const search = new DepthFirst();
  for (let seed = 0; seed < 100; seed++) {
    const successors = randomSuccessors(seed);
    const reachable = reachableWithout(successors);
    search.run(graphOf(successors));
    const [preorder, postorder] = [search.preorder.toArray(), search.postorder.toArray()];
    expect([preorder.toSorted(), postorder.toSorted()]).toEqual([[...reachable].sort(), [...reachable].sort()]);
    expect(successors.map((_, block) => search.number(block))).toEqual(
      successors.map((_, block) => preorder.indexOf(block)),
    );
    for (const above of reachable) {
      const without = reachableWithout(successors, above);
      const below = [...reachable].filter((block) => !without.has(block));
      expect(preorder.find((block) => below.includes(block))).toBe(above);
      expect(postorder.findLast((block) => below.includes(block))).toBe(above);
    }
  }
});

test("a very deep graph needs no recursion", () => {
  const count = 200_000;
  const dominators = new Dominators().run(
    graphOf(Array.from({ length: count }, (_, block) => [(block + 1) % count, 1])),
  );
  expect(dominators.parent(count - 1)).toBe(count - 2);
});

test("a loop holds exactly the blocks that reach one of its back edges without passing its header", () => {
  const loops = new Loops();
  for (let seed = 0; seed < 500; seed++) {
    const successors = randomSuccessors(seed);
    const graph = { ...graphOf(successors), nextBlock: (block) => (block + 1 < successors.length ? block + 1 : -1) };
    const dominators = new Dominators().run(graph);
    const blocks = [...reachableWithout(successors)];
    const sources = (target) => blocks.filter((block) => successors[block].includes(target));
    const expected = new Map();
    for (const header of blocks.slice(1)) {
      const body = new Set(sources(header).filter((block) => dominators.dominates(header, block)));
      for (const block of body) if (block !== header) for (const source of sources(block)) body.add(source);
      if (body.size > 0) expected.set(header, body.add(header));
    }

    loops.run(graph, dominators, new Predecessors().run(graph));
    expect(loops.headers.toArray().toSorted(), `seed ${seed}`).toEqual([...expected.keys()].sort());
    for (const block of blocks) {
      const around = [...expected.keys()].filter((header) => expected.get(header).has(block));
      expect([...expected.keys()].filter((header) => loops.contains(header, block))).toEqual(around);
      expect(loops.depth(block)).toBe(around.length);
    }
  }
});

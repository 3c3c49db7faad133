// Functions of about `size` instructions, in the shapes on which allocators tend to go quadratic.
import { PlainFunction } from "../src/index.ts";
import { block, call, inst, overwrites, reads, writes } from "./functions.ts";

const range = (length) => Array.from({ length: Math.floor(length) }, (_, index) => index);
const build = (blocks, size) => new PlainFunction(blocks, new Array(2 * size).fill(0));

export function longBlock(size) {
  const body = range(size).map((n) => inst(overwrites(n + 1, 1), reads(n), reads(Math.max(n - 20, 0))));
  return build([block([], [inst(writes(0)), ...body, inst()])], size);
}

/** Each case uses a value of its own from before the switch. */
export function wideSwitch(size) {
  const cases = range(size / 3);
  const entry = {
    ...block([], [...cases.map((n) => inst(writes(n))), inst()]),
    edges: cases.map((n) => ({ target: n + 2, args: [] })),
  };
  const join = block([size], [inst(reads(size))]);
  return build([entry, join, ...cases.map((n) => block([], [inst(reads(n)), inst()], [1, n]))], size);
}

/** A loop that rotates all its parameters. */
export function widePhi(size) {
  const values = range(size);
  const params = values.map((n) => size + n);
  const jump = (insts, args) => ({ params: [], insts, edges: [{ target: 1, args }] });
  const entry = jump([...values.map((n) => inst(writes(n))), inst()], values);
  const latch = jump([inst()], [...params.slice(1), params[0]]);
  return build([entry, block(params, [inst(reads(size))], [2], [3]), latch, block([], [inst()])], size);
}

/** Each loop's counter is live through all the loops inside it. */
export function deepLoopNest(size) {
  const depth = Math.floor(size / 5);
  const headers = range(depth).map((n) =>
    block([3 * n + 1], [inst(writes(3 * n + 3)), inst()], n + 1 < depth ? [n + 2, 3 * n + 3] : [n + 2]),
  );
  const latches = range(depth).flatMap((step) => {
    const [n, at] = [depth - 1 - step, depth + 1 + 2 * step];
    const test = block(
      [],
      [inst(overwrites(3 * n + 2, 1), reads(3 * n + 1)), inst(reads(3 * n + 2))],
      [at + 1],
      [at + 2],
    );
    return [test, block([], [inst()], [n + 1, 3 * n + 2])];
  });
  return build([block([], [inst(writes(0)), inst()], [1, 0]), ...headers, ...latches, block([], [inst()])], size);
}

/** Every value is live across every call, and each call has a block of its own. */
export function liveAcrossCalls(size) {
  const values = range(size / 4);
  const calls = values.map((n) => block([], [call([0, 1]), inst()], [n + 2]));
  const entry = block([], [...values.map((n) => inst(writes(n))), inst()], [1]);
  return build([entry, ...calls, block([], [...values.map((n) => inst(reads(n))), inst()])], size);
}

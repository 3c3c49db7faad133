/**
 * A case is a random signature, with a plan for a caller and a callee of it.
 *
 * Each value has a cell: one side reads it from `sent[cell]`, and the other writes it to `received[cell]`. A narrow
 * integer is cut from an int, which leaves junk above it, and arrives widened to one again.
 */
import { Random } from "@rucc/base/internal";
import { DOUBLE, INT, isNarrow, LONG, promoted, scalarsOf, sizeOf, TypeMaker, VECTOR } from "./types.ts";

const MAX_ARGUMENTS = 20;
const FRAMES = ["plain", "plain", "plain", "aligned", "large", "dynamic", "dynamic and aligned"];
const X87_BYTES = 10;

export function randomCase(seed, platform) {
  const random = new Random(seed);
  const types = new TypeMaker(random, `t${seed}`, platform);
  const cells = [];
  const value = (type, name, copyOf = undefined) => {
    cells.push({ type, name, copyOf, cell: cells.length });
    return cells.at(-1);
  };
  /** Bystanders are live all through a function, and there may be more of them than of registers. */
  const body = (name) => ({
    frame: random.pick(FRAMES),
    bystanders: Array.from({ length: random.pick([0, 0, 1, 5, 12, 40]) }, () =>
      value(random.pick([LONG, LONG, DOUBLE, VECTOR]), `a value that the ${name} keeps`),
    ),
  });

  const count = random.below(MAX_ARGUMENTS + 1);
  const isVariadic = count > 0 && random.chance(0.35);
  const namedCount = isVariadic ? 1 + random.below(random.pick([Math.min(count, 3), count])) : count;
  const args = Array.from({ length: count }, (_, index) =>
    value(index < namedCount ? types.any() : promoted(types.any()), `argument ${index}`),
  );
  const unnamed = args.slice(namedCount);
  const copied = unnamed.slice(random.below(2 * unnamed.length + 1));
  return {
    seed,
    cells,
    args,
    isVariadic,
    named: args.slice(0, namedCount),
    unnamed,
    /** The last unnamed arguments are read again, from a `va_copy` that is made on reaching them. */
    again: copied.map((arg) => value(arg.type, `${arg.name}, after va_copy,`, arg)),
    result: random.chance(0.9) ? value(types.any(), "the result") : undefined,
    caller: { ...body("caller"), convention: random.pick(platform.conventions), isIndirect: random.chance(0.5) },
    callee: { ...body("callee"), isLeaf: random.chance(0.5), isForwarded: random.chance(0.4) },
  };
}

export const storedType = (type) => (isNarrow(type) ? INT : type);

/** Random bytes for a value, what they must arrive as, and which of them are not padding. */
function contents(type, random) {
  const sent = Buffer.alloc(sizeOf(storedType(type))).map(() => random.next());
  const mask = Buffer.alloc(sent.length);
  for (const { type: leaf, offset } of scalarsOf(storedType(type))) {
    mask.fill(0xff, offset, offset + (leaf.ir === "f80" ? X87_BYTES : sizeOf(leaf)));
    if (leaf.ir === "i1") sent[offset] &= 1;
  }
  const expected = Buffer.from(sent);
  if (isNarrow(type)) {
    const wrap = type.extension === "sext" ? BigInt.asIntN : BigInt.asUintN;
    expected.writeInt32LE(Number(wrap(Number(type.ir.slice(1)), BigInt(sent.readInt32LE()))));
  }
  return [sent, expected, mask];
}

/** What runner.c reads: for each case a count of cells, and for each of those a size and its contents. */
export function scriptOf(cases) {
  const word = (number) => Buffer.from(Uint32Array.of(number).buffer);
  return Buffer.concat(
    cases.flatMap(({ seed, cells }) => [
      word(cells.length),
      ...cells.flatMap((own) => {
        const { type, cell } = own.copyOf ?? own;
        const parts = contents(type, new Random(seed * 1000 + cell));
        return [word(parts[0].length), ...parts];
      }),
    ]),
  );
}

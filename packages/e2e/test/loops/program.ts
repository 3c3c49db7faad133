/**
 * Random loops over arrays, each a function of a record: its arguments, its results, and an arena that holds the arrays.
 *
 * The records have every short count of turns. Their arrays overlap at small distances, or end where the arena does, so that
 * the interpreter sees an access too many.
 */
import { Random } from "@rucc/base/internal";
import { Program, sizeOf } from "@rucc/builder";
import { Fact } from "@rucc/ir";
import { range } from "../random/operations.ts";
import { LoopBody, NUMBERS } from "./body.ts";

const At = { Start: 0, End: 8, Scalar: 16, Bases: 24, Cells: 36, Length: 48, Results: 64, Arena: 112 };
const ARENA_SIZE = 912;
const ARRAY_COUNT = 3;

export const loopName = (seed) => `loop${seed}`;

const wrapped = (type, value) => (type[0] === "i" ? BigInt.asIntN : BigInt.asUintN)(8 * sizeOf(type), BigInt(value));

function chooseShape(random) {
  const counter = random.pick(["i32", "i32", "i32", "i64", "i64", "u64", "u32", "u32", "u8", "i8", "u16"]);
  const step = random.pick([1, 1, 1, 1, 1, -1, -1, 2, 3, 4]);
  const main = random.pick(NUMBERS);
  return {
    counter,
    step,
    test: random.pick(step > 0 ? ["lt", "lt", "lt", "le", "ne"] : ["gt", "ge", "ne"]),
    form: random.pick(["while", "while", "while", "do"]),
    types: range(1, ARRAY_COUNT).map(() => (random.chance(0.7) ? main : random.pick(NUMBERS))),
    // An index is the counter, its distance from the start, or a pointer's own count of steps.
    indexing: random.pick(["counter", "counter", "counter", "distance", "pointer"]),
    promise: random.pick([undefined, undefined, undefined, "regions", "unaliased"]),
    isChecked: random.chance(0.25),
    cannotWrap: counter[0] === "i" && random.chance(0.6),
    fixedTurns: random.chance(0.15) ? random.pick([1, 2, 3, 4, 7, 8, 16, 17, 33, 64]) : undefined,
    repeats: random.chance(0.1) ? 2 : 1,
    mayReorder: random.chance(0.15),
  };
}

/** The limit that gives so many turns. */
function endFor({ counter, step, test }, start, turns) {
  return wrapped(counter, start + BigInt(step * (test === "le" || test === "ge" ? turns - 1 : turns)));
}

function defineLoop(program, seed, shape, random) {
  const { counter: type, step, promise, indexing, fixedTurns } = shape;
  const pointers = range(1, 2 * ARRAY_COUNT).map(() => "ptr");
  let body;
  const build = (f, record, length, ...bases) => {
    const field = (of, at) => f.load(of, record, at);
    const [start, end] =
      fixedTurns === undefined
        ? [field(type, At.Start), field(type, At.End)]
        : [shape.fixedStart, endFor(shape, shape.fixedStart, fixedTurns)].map((bits) => f.const(type, bits));
    const counter = f.variable(type, start);
    const advanced = (value, by) => {
      const sum = by < 0 ? f.sub(value, -by) : f.add(value, by);
      if (shape.cannotWrap) f.body.builder.func.setFacts(sum.id, Fact.NoSignedWrap);
      return sum;
    };
    const arrays = shape.types.map((element, index) => {
      const walker = f.variable("ptr", bases[index]);
      const at = (distance) => {
        if (indexing === "pointer") return f.element(element, walker.get(), distance);
        const own = indexing === "counter" ? counter.get() : f.sub(counter.get(), start);
        return shape.addsFirst
          ? f.element(element, bases[index], advanced(own, distance))
          : f.element(element, f.element(element, bases[index], own), distance);
      };
      // With restrict, all of an array is reached through its one pointer.
      const cell =
        promise === "unaliased"
          ? f.offset(bases[index], f.sub(field("i32", At.Cells + 4 * index), field("i32", At.Bases + 4 * index)))
          : bases[ARRAY_COUNT + index];
      if (promise === "unaliased") f.unaliased(bases[index]);
      return { type: element, walker, at, cell, region: promise === "regions" ? program.region() : undefined };
    });
    body = new LoopBody(f, random, { arrays, scalar: field("i64", At.Scalar), mayReorder: shape.mayReorder });
    const statements = body.plan();
    const turn = (label) => {
      if (shape.isChecked) f.if(f.ge(f.convert(counter.get(), "u64"), f.load("u64", length)), () => f.break(label));
      statements(counter.get(), label);
    };
    const goesOn = () => f[shape.test](counter.get(), end);
    const advance = () => {
      counter.set(advanced(counter.get(), step));
      for (const { walker, type: element } of arrays) walker.set(f.element(element, walker.get(), step));
    };
    f.for(0, f.const("i32", shape.repeats), () => {
      counter.set(start);
      arrays.forEach(({ walker }, index) => walker.set(bases[index]));
      if (shape.form === "while") f.while(goesOn, turn, advance);
      else
        f.block((exit) =>
          f.while(
            () => true,
            turn,
            () => (advance(), f.if(f.not(goesOn()), () => f.break(exit))),
          ),
        );
    });
    const results = random.chance(0.5) ? [counter, ...body.results] : body.results;
    results.forEach((result, index) => f.store(body.settled(result.get()), record, At.Results + 8 * (index % 6)));
  };
  const options = { local: true, inline: random.pick(["never", "always"]), reorderFloats: shape.mayReorder };
  const loop = program.function(`${loopName(seed)}.body`, ["ptr", "ptr", ...pointers], "void", build, options);
  program.function(loopName(seed), ["ptr"], "void", (f, record) => {
    const pointer = (at) => f.offset(record, f.load("i32", record, at));
    f.call(loop, record, pointer(At.Length), ...pointers.map((_, index) => pointer(At.Bases + 4 * index)));
  });
  return body.arrays.map((array) => body.reaches.get(array) ?? [0, 0]);
}

/** The index on each turn, or undefined if the loop would be long or would break its promise not to wrap. */
function indexesOf(shape, start, end, length) {
  const { counter: type, step, test, indexing } = shape;
  const holds = (value) =>
    ({ lt: value < end, le: value <= end, gt: value > end, ge: value >= end, ne: value !== end })[test];
  const indexes = [];
  for (
    let value = start;
    holds(value) || (shape.form === "do" && indexes.length === 0);
    value = wrapped(type, value + BigInt(step))
  ) {
    if (shape.isChecked && BigInt.asUintN(64, value) >= length) break;
    const own = indexing === "counter" ? value : wrapped(type, value - start);
    const wraps = [value, own].some((each) =>
      [-4n, 4n].some((margin) => wrapped(type, each + margin) !== each + margin),
    );
    if (indexes.length > 300 || (shape.cannotWrap && wraps)) return undefined;
    indexes.push(indexing === "pointer" ? BigInt(indexes.length * step) : own);
  }
  return indexes;
}

function randomRecord(shape, reaches, turns, random) {
  const { counter: type, step, fixedTurns, indexing } = shape;
  const record = Buffer.from(Uint32Array.from(range(1, (At.Arena + ARENA_SIZE) / 4), () => random.next()).buffer);
  const first = step < 0 ? turns + random.below(3) : random.pick([0, 0, 0, 1, 5]);
  const edge = (1n << BigInt(8 * sizeOf(type) - Number(type[0] === "i"))) - BigInt(step * random.below(turns + 3));
  const isAtEdge = (indexing !== "counter" || sizeOf(type) === 1) && random.chance(0.3);
  const start = fixedTurns === undefined ? wrapped(type, isAtEdge ? edge : first) : shape.fixedStart;
  const end = endFor(shape, start, fixedTurns ?? turns);
  const length = BigInt.asUintN(64, start + BigInt(random.pick([turns * step, random.below(turns + 1), 1000])));
  const indexes = indexesOf(shape, start, end, length);
  if (indexes === undefined) return undefined;

  const room = shape.promise === undefined ? ARENA_SIZE : ARENA_SIZE / ARRAY_COUNT;
  let previous = 0;
  for (const [index, element] of shape.types.entries()) {
    const size = sizeOf(element);
    const reached = (indexes.length === 0 ? [0n] : indexes).flatMap((own) =>
      reaches[index].map((distance) =>
        Number(shape.addsFirst ? wrapped(type, own + BigInt(distance)) : own + BigInt(distance)),
      ),
    );
    const [low, span] = [Math.min(...reached) * size, (Math.max(...reached) - Math.min(...reached) + 1) * size];
    if (span > room || Math.abs(low) > 1 << 20) return undefined;
    const near =
      previous + (random.chance(0.8) ? size : 1) * (random.chance(0.6) ? random.below(9) - 4 : random.below(70) - 35);
    previous = Math.max(Math.min(random.pick([near, near, room, room, 0, random.below(room)]), room - span), 0);
    const from = At.Arena + (shape.promise === undefined ? 0 : index * room);
    record.writeInt32LE(from + previous - low, At.Bases + 4 * index);
    record.writeInt32LE(from + random.below(room - 8), At.Cells + 4 * index);
    // Random bytes are seldom floats of a like size.
    if (element[0] !== "f" || random.chance(0.3)) continue;
    for (let at = from + previous; at < from + previous + span; at += size)
      record[size === 4 ? "writeFloatLE" : "writeDoubleLE"](
        random.chance(0.1) ? random.pick([NaN, -0, 0, Infinity]) : random.below(900) / 7 - 20,
        at,
      );
  }
  // A loop that overwrites its length goes on past it, and must still keep its promise not to wrap.
  const mayGoOn = !shape.cannotWrap || indexesOf(shape, start, end, 2n ** 64n) !== undefined;
  const lengthAt =
    shape.promise === undefined && random.chance(0.3) && mayGoOn
      ? At.Arena + random.below(ARENA_SIZE - 8)
      : At.Length + 8;
  record.writeInt32LE(lengthAt, At.Length);
  for (const [bits, at] of [
    [start, At.Start],
    [end, At.End],
    [length, lengthAt],
  ])
    record.writeBigUInt64LE(BigInt.asUintN(64, bits), at);
  return record;
}

/** A module with a loop for each seed, and the calls to make of them. A loop depends on its seed alone. */
export function randomLoops(seeds) {
  const program = new Program();
  const calls = seeds.flatMap((seed, number) => {
    const random = new Random(seed);
    const shape = chooseShape(random);
    shape.addsFirst = shape.indexing !== "pointer" && random.chance(0.5);
    shape.fixedStart = wrapped(shape.counter, shape.step < 0 ? (shape.fixedTurns ?? 0) + 3 : 3 * random.below(2));
    const reaches = defineLoop(program, seed, shape, random);
    const counts = [
      ...range(0, 9),
      16,
      32,
      ...range(1, 3).map(() => 10 + random.below(30)),
      ...range(1, 3).map(() => 33 + random.below(70)),
    ];
    const records = counts.slice(0, shape.fixedTurns && 6).map((turns) => randomRecord(shape, reaches, turns, random));
    return records.flatMap((record) => (record === undefined ? [] : [{ seed, number, record }]));
  });
  return { module: program.module, calls };
}

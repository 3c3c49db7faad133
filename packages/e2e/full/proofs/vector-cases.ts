/**
 * Functions of vectors, and records to run them on. A *tree* is a field of the record, a constant, or an operation on trees.
 * Each has its `type`, and an operation's `cond` is that of a comparison.
 */
import { Builder, Module, Opcode, signature, Type } from "@rucc/ir";
import { bitsOf, conversionFault, formOf, has, isFloat, isVector, joinLanes, laneCount } from "@rucc/ir/internal";
import { laneOf, sizeOf, Trait, VECTOR_TYPES } from "@rucc/ir/internal";
import { floatToBits } from "../../../ir/src/float-bits.ts";
import { OPCODES, typeOfPattern } from "../../../ir/src/form.ts";
import { FIELD_SIZE } from "../../test/records.ts";
import { range } from "./choices.ts";

const OPERAND_COUNT = 3;
export const RESULT = OPERAND_COUNT * FIELD_SIZE;
const SHUFFLES = 60;
const CHOICES_PER_RULE = 12;
const FLOATS = [
  0,
  -0,
  1,
  -1,
  0.5,
  1.5,
  -2.5,
  0.1,
  1e-45,
  2 ** 23 + 1,
  2 ** 31,
  -(2 ** 31),
  2 ** 32 - 256,
  2 ** 52 - 0.5,
  2 ** 63,
  3e38,
  Infinity,
  -Infinity,
  NaN,
];

const countOf = (type) => (isVector(type) ? laneCount(type) : 1);

/** It leans to the edges, and to what is a count for a shift. */
function randomLane(type, random) {
  const width = bitsOf(type);
  const noise = BigInt.asUintN(width, (BigInt(random.next()) << 32n) | BigInt(random.next()));
  if (isFloat(type))
    return random.chance(0.2)
      ? noise
      : floatToBits(type, random.chance(0.6) ? random.pick(FLOATS) : (random.next() - 2 ** 30) / 64);
  const bit = 1n << BigInt(random.pick([width - 1, width - 1, width >> 1, (width >> 1) - 1, random.below(width)]));
  return BigInt.asUintN(
    width,
    random.pick([
      noise,
      noise,
      bit,
      bit - 1n,
      -bit,
      ~bit,
      BigInt(random.below(5) - 2),
      BigInt(random.below(Math.min(width, 20))),
    ]),
  );
}

const randomLanes = (type, random) => range(countOf(type)).map(() => randomLane(laneOf(type), random));
const constant = (type, lanes) => ({ type, bits: isVector(type) ? joinLanes(type, lanes) : BigInt(lanes[0]) });
const repeated = (type, lane) =>
  constant(
    type,
    range(countOf(type)).map(() => lane),
  );

/** Lanes are of any size, in any order, from one operand or both, or left open. */
function randomMask(random) {
  const size = random.pick([1, 1, 2, 2, 4, 4, 8]);
  const count = 16 / size;
  const [from, reach, step] = [random.below(2) * count, random.pick([count, 2 * count]), random.pick([0, 1, 1, 2, -1])];
  const [start, isRegular, gaps] = [random.below(count), random.chance(0.5), random.pick([0, 0, 0.3])];
  const sources = range(count).map(
    (lane) => (from + (isRegular ? (reach + start + lane * step) % reach : random.below(reach))) % (2 * count),
  );
  return constant(
    Type.I8x16,
    sources.flatMap((source) =>
      random.chance(gaps) ? range(size).fill(0xff) : range(size).map((byte) => source * size + byte),
    ),
  );
}

/** What may stand for the last operand. Expansions and rewrites do better for constants. */
function lastOperands(opcode, shared, field, random) {
  const { type } = field;
  const width = bitsOf(laneOf(shared));
  if (opcode === Opcode.Shuffle) return range(SHUFFLES).map(() => randomMask(random));
  if (opcode === Opcode.ExtractLane || opcode === Opcode.InsertLane)
    return range(laneCount(shared)).map((lane) => constant(type, [lane]));
  const isNumeric = !isFloat(laneOf(type)) && formOf(opcode).operands.length === 2 && !has(opcode, Trait.Stores);
  const numbers = isNumeric ? [0, 1, 2, 3, 7, width / 2, width - 1, 100, -1, -5] : [];
  const many = has(opcode, Trait.Divides) ? 6 : 1;
  const others = range(many).map(() => repeated(type, randomLane(laneOf(type), random)));
  return [
    field,
    constant(type, randomLanes(type, random)),
    ...others,
    ...numbers.map((number) => repeated(type, BigInt(number))),
  ];
}

export function treesOfOperations(random) {
  const types = [Type.I8, Type.I16, Type.I32, Type.I64, Type.F32, Type.F64, ...VECTOR_TYPES];
  return OPCODES.filter((opcode) => has(opcode, Trait.Pure)).flatMap((opcode) => {
    const { operands, results, T, R, keywords } = formOf(opcode);
    return (T === undefined ? [Type.Void] : types.filter(T.has)).flatMap((shared) =>
      (R === undefined
        ? [typeOfPattern(results[0], shared)]
        : VECTOR_TYPES.filter((to) => R.has(to) && !conversionFault(opcode, shared, to))
      ).flatMap((type) => {
        const fields = operands.map((pattern, field) => ({ type: typeOfPattern(pattern, shared), field }));
        if (![type, fields[0].type].some(isVector)) return [];
        return range(keywords?.[0].words.length ?? 1).flatMap((cond) =>
          lastOperands(opcode, shared, fields.at(-1), random)
            .slice(0, keywords === undefined ? undefined : 4)
            .map((last) => ({ opcode, type, cond, args: fields.with(-1, last) })),
        );
      }),
    );
  });
}

export function treesOfRule({ pattern }, random) {
  const hasChoices = (part) =>
    part.choices?.size > 1 ||
    typeof part.guard === "function" ||
    typeof part.guard === "string" ||
    part.args?.some(hasChoices);
  return range(hasChoices(pattern) ? CHOICES_PER_RULE : 1).map(() => {
    const known = new Map();
    let fields = 0;
    const make = (part) => {
      const { kind, type, guard, opcode } = part;
      if (kind === "register") return { type, field: fields++ };
      if (kind === "address")
        return { type: Type.Ptr, field: has(pattern.opcode, Trait.Stores) ? OPERAND_COUNT : fields++ };
      if (kind === "lanes") return { type, bits: random.pick([...part.choices.keys()]) };
      if (kind === "immediate") {
        const limit =
          pattern.opcode === Opcode.ExtractLane || pattern.opcode === Opcode.InsertLane
            ? laneCount(pattern.type)
            : bitsOf(laneOf(pattern.type));
        const numbers = range(limit).filter((number) => (typeof guard === "function" ? guard(number, 0) : true));
        return constant(type, [typeof guard === "number" ? guard : random.pick(numbers)]);
      }
      const args = part.args.map(treeOf);
      const [result = Type.Void] = formOf(opcode).results;
      return {
        opcode,
        args,
        cond: part.variant ?? 0,
        type: has(opcode, Trait.TypedByOperand) ? typeOfPattern(result, type) : type,
      };
    };
    const treeOf = (part) => known.get(part) ?? known.set(part, make(part)).get(part);
    return treeOf(pattern);
  });
}

export function moduleOf(trees) {
  const module = new Module();
  trees.forEach((root, number) => {
    const b = new Builder(module.defineFunction(module.declareFunction(`case${number}`, signature([Type.Ptr], []))));
    const [record] = b.begin();
    const values = new Map();
    const make = ({ opcode, type, cond, args, field, bits }) => {
      if (bits !== undefined) return b.func.constantFromBits(type, bits);
      if (opcode === undefined) {
        const address = b.offset(record, field * FIELD_SIZE);
        if (type === Type.Ptr) return address;
        // A narrow integer has junk above it in its register.
        return type < Type.I64
          ? b.convert(Opcode.Trunc, type, b.load(Type.I64, address, true))
          : b.load(type, address, true);
      }
      const inst = b.inst(opcode, type, args.map(valueOf));
      b.func.setImmediates(inst, cond, 0);
      return inst;
    };
    const valueOf = (tree) => values.get(tree) ?? values.set(tree, make(tree)).get(tree);
    const result = valueOf(root);
    // Selection drops this extension where it trusts a rule to clear the upper bits.
    const isNarrow = root.type > Type.I1 && root.type < Type.I64;
    if (root.type !== Type.Void)
      b.store(isNarrow ? b.convert(Opcode.ZExt, Type.I64, result) : result, b.offset(record, RESULT));
    b.ret();
  });
  return module;
}

export function laneSizeOf({ type, opcode }) {
  return opcode === Opcode.Shuffle || type === Type.Void ? 1 : sizeOf(laneOf(type));
}

/** Lanes of two operands are often equal or one apart, since that is where compares turn. */
export function randomRecord(tree, random) {
  const record = Buffer.from(Uint32Array.from(range((RESULT + FIELD_SIZE) / 4), () => random.next()).buffer);
  const fieldsOf = (part) => (part.args === undefined ? [part] : part.args.flatMap(fieldsOf));
  const isSafe = has(tree.opcode, Trait.Divides) || random.chance(0.5);
  let last = [];
  for (const { type, field } of new Set(
    fieldsOf(tree).filter((part) => part.field < OPERAND_COUNT && part.type !== Type.Ptr),
  )) {
    const lane = laneOf(type);
    const near = (bits, index) =>
      last.length === countOf(type) && random.chance(0.25) ? last[index] + BigInt(random.below(3) - 1) : bits;
    last = randomLanes(type, random)
      .map(near)
      .map((bits) => BigInt.asUintN(bitsOf(lane), bits) || BigInt(isSafe));
    last.forEach((bits, index) => {
      for (const byte of range(sizeOf(lane)))
        record[field * FIELD_SIZE + index * sizeOf(lane) + byte] = Number((bits >> BigInt(8 * byte)) & 0xffn);
    });
  }
  return record;
}

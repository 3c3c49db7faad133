/** Statements that make and use memory, always within a region. */
import { FloatCond, IntCond, Opcode, Ordering, RmwOp, Type, type Value } from "@rucc/ir";
import { sizeOf } from "@rucc/ir/internal";
import type { Body, Region } from "./body.ts";
import { ATOMICS, FLOATS, INTEGERS, TYPES } from "./constants.ts";
import { condition, range } from "./operations.ts";

const ALIGNMENTS = [1, 2, 4, 8, 8, 16, 16, 32, 64, 256];
const ORDERINGS = range(Ordering.Relaxed, Ordering.SeqCst);

/** The greatest mask of low bits that is at most `limit`. */
const maskWithin = (limit: number): number => 2 ** (31 - Math.clz32(limit + 1)) - 1;

/** The address of `size` bytes in a region, in one of the shapes that addressing modes take. */
function addressIn(body: Body, region: Region, size: number, align = 1): Value {
  const { b, func, random } = body;
  const plus = (pointer, bytes) => b.binary(Opcode.PtrAdd, pointer, bytes);
  const offset = random.below(Math.floor((region.size - size) / align) + 1) * align;
  const { base } = region;
  switch (random.below(6)) {
    case 0:
    case 1: {
      const scale = Math.max(align, 1 << random.below(5));
      const index = body.index(maskWithin(Math.floor((region.size - size - offset) / scale)));
      const [opcode, amount] = random.pick([
        [Opcode.Mul, scale],
        [Opcode.Shl, Math.log2(scale)],
      ]);
      const scaled = scale === 1 ? index : b.binary(opcode, index, b.int(Type.I64, amount));
      return random.chance(0.5) ? b.offset(plus(base, scaled), offset) : plus(b.offset(base, offset), scaled);
    }
    case 2: {
      // Out and back, by amounts around the limits of a displacement.
      const detour = random.pick([-1, 1]) * random.pick([127, 128, 2 ** 31 - 1, 2 ** 31, 2 ** 33]);
      return b.offset(plus(base, body.known(Type.I64, BigInt(offset - detour))), detour);
    }
    default:
      if (func.opcode(base) !== Opcode.SymbolAddr || random.chance(0.3)) return b.offset(base, offset);
      return b.address(func.symbolOf(base), func.symbolOffset(base) + offset);
  }
}

export function address(body: Body, size: number, align = 1): Value {
  const { b, random } = body;
  const regions = body.regions.filter((region) => region.size >= size && region.align >= align);
  const pick = () => addressIn(body, random.chance(0.4) ? regions.at(-1) : random.pick(regions), size, align);
  return random.chance(0.1) ? b.select(condition(body), pick(), pick()) : pick();
}

/** The address of `size` bytes that may be constant. */
function sourceAddress(body: Body, size: number): Value {
  return body.random.chance(0.3) ? addressIn(body, body.program.noise(body), size) : address(body, size);
}

export function load(body: Body): void {
  const type = body.random.pick(TYPES.filter((other) => other !== Type.I1));
  body.add(body.b.load(type, sourceAddress(body, sizeOf(type)), body.random.chance(0.25)));
}

export function store(body: Body): void {
  const { b, random } = body;
  const type = random.pick(TYPES);
  const place = address(body, sizeOf(type));
  b.store(body.operand(type), place, random.chance(0.25));
  // Only a byte that was just stored as an i1 is sure to be one.
  if (type === Type.I1) body.add(b.load(type, place, random.chance(0.5)), b.load(Type.I8, place));
}

/** A load with one use, and between them perhaps a write that forbids folding the two. */
export function loadThenUse(body: Body): void {
  const { b, random } = body;
  const type = random.pick([...INTEGERS.slice(1), ...FLOATS]);
  const place = address(body, sizeOf(type));
  const [other, replacement] = [body.operand(type), body.operand(type)];
  const loaded = b.load(type, place);
  const overwrite = random.pick([
    () => {},
    () => b.store(replacement, place),
    () => b.store(b.int(Type.I8, random.next()), b.offset(place, random.below(sizeOf(type))), random.chance(0.5)),
    () => b.bulk(Opcode.MemSet, place, b.int(Type.I8, random.next()), b.int(Type.I64, sizeOf(type))),
    () => b.atomicRmw(RmwOp.Add, Ordering.SeqCst, place, b.int(Type.I8, 1)),
    () => b.call(body.program.increment, [place]),
  ]);
  const late = random.chance(0.3);
  if (!late) overwrite();

  const operands = random.shuffled([loaded, other]);
  const isFloat = FLOATS.includes(type);
  let result: Value;
  if (random.chance(0.3)) {
    result = isFloat
      ? b.fcmp(random.below(FloatCond.Uno + 1), ...operands)
      : b.icmp(random.below(IntCond.Ule + 1), ...operands);
  } else if (isFloat) result = body.loosen(b.binary(random.pick(range(Opcode.FAdd, Opcode.FDiv)), ...operands));
  else if (type < Type.I64 && random.chance(0.2))
    result = b.convert(random.pick([Opcode.ZExt, Opcode.SExt]), Type.I64, loaded);
  else
    result = b.binary(random.pick([...range(Opcode.Add, Opcode.Mul), ...range(Opcode.And, Opcode.Xor)]), ...operands);

  if (late) overwrite();
  const resultType = body.func.type(result);
  if (resultType === Type.I1) body.observe(b.select(result, b.int(Type.I32, 1), b.int(Type.I32, 2)));
  else if (resultType === type && random.chance(0.5)) b.store(body.exact(result), place);
  else body.observe(result);
}

export function atomics(body: Body): void {
  for (let count = 1 + body.random.below(5); count > 0; count--) atomic(body);
}

function atomic(body: Body): void {
  const { b, random } = body;
  const type = random.pick(ATOMICS);
  const place = address(body, sizeOf(type), sizeOf(type));
  const ordering = random.pick(ORDERINGS);
  const kind = random.below(6);
  if (kind === 0)
    body.add(b.atomicLoad(random.pick([Ordering.Relaxed, Ordering.Acquire, Ordering.SeqCst]), type, place));
  else if (kind === 1)
    b.atomicStore(random.pick([Ordering.Relaxed, Ordering.Release, Ordering.SeqCst]), body.operand(type), place);
  else if (kind === 2) {
    const expected = random.chance(0.5) ? b.load(type, place) : body.operand(type);
    body.add(...b.cmpxchg(ordering, place, expected, body.operand(type)));
  } else {
    const op = type === Type.Ptr ? RmwOp.Xchg : random.below(RmwOp.UMax + 1);
    const old = b.atomicRmw(op, ordering, place, body.operand(type));
    if (random.chance(0.7)) body.add(old);
  }
  body.observe(b.load(type, place));
}

export function bulk(body: Body): void {
  const { b, random } = body;
  const region = random.pick(body.regions);
  const most = random.below(Math.min(region.size, random.pick([17, 70, 300])) + 1);
  const size = random.chance(0.3) ? body.index(maskWithin(most)) : body.known(Type.I64, BigInt(most));
  const to = addressIn(body, region, most);
  const opcode = random.pick([Opcode.MemSet, Opcode.MemCopy, Opcode.MemMove]);
  if (opcode === Opcode.MemSet) b.bulk(opcode, to, body.operand(Type.I8), size);
  else if (opcode === Opcode.MemMove) b.bulk(opcode, to, addressIn(body, region, most), size);
  else b.bulk(opcode, to, random.chance(0.1) ? to : addressIn(body, body.program.noise(body), most), size);
}

/** Takes initialised memory into use, after checking that it is aligned as promised. */
export function adopt(body: Body, region: Region): void {
  const { b } = body;
  body.observe(
    b.binary(Opcode.And, b.convert(Opcode.Bitcast, Type.I64, region.base), b.int(Type.I64, region.align - 1)),
  );
  body.regions.push(region);
}

export function initialise(body: Body, region: Region): void {
  const { b } = body;
  b.bulk(
    Opcode.MemCopy,
    region.base,
    addressIn(body, body.program.noise(body), region.size),
    b.int(Type.I64, region.size),
  );
  adopt(body, region);
}

export function slot(body: Body): void {
  const { b, random } = body;
  const [size, align] = [1 + random.below(48), random.pick(ALIGNMENTS)];
  if (random.chance(0.85)) return initialise(body, { base: body.scopedSlot(size, align), size, align });
  // Of a slot larger than a page, only the two ends are used.
  const distance = random.pick([4096, 8192, 69632]);
  const base = body.scopedSlot(distance + size, random.chance(0.1) ? 4096 : align);
  b.bulk(Opcode.MemSet, base, body.operand(Type.I8), b.int(Type.I64, distance + size));
  adopt(body, { base, size, align });
  adopt(body, { base: b.offset(base, distance), size, align });
}

export function alloca(body: Body): void {
  const { b, random } = body;
  const allocate = () => {
    const [size, align] = [1 + random.below(48), random.pick(ALIGNMENTS)];
    const least = body.known(Type.I64, BigInt(size));
    const bytes = random.chance(0.5) ? least : b.binary(Opcode.Add, least, body.index(random.pick([63, 16383])));
    initialise(body, { base: b.alloca(bytes, align), size, align });
  };
  if (random.chance(0.5)) return allocate();
  const saved = b.func.result(b.inst(Opcode.StackSave, Type.Ptr));
  body.scope(() => {
    allocate();
    body.statements(random.below(4));
  });
  b.inst(Opcode.StackRestore, Type.Void, [saved]);
}

/** What can be said of real addresses without knowing them. */
export function inspectAddresses(body: Body): void {
  const { b, random } = body;
  const region = random.pick(body.regions);
  const cell = b.slot(8, 8);
  b.store(addressIn(body, region, 0), cell);
  const pointers = [b.load(Type.Ptr, cell), addressIn(body, region, 0)];
  const cond = random.pick([IntCond.Eq, IntCond.Ne, ...range(IntCond.Ult, IntCond.Ule)]);
  const distance = b.binary(Opcode.Sub, ...pointers.map((pointer) => b.convert(Opcode.Bitcast, Type.I64, pointer)));
  const special = b.func.result(b.inst(random.pick([Opcode.FrameAddress, Opcode.ReturnAddress]), Type.Ptr));
  body.add(b.icmp(cond, ...pointers), distance, b.icmp(IntCond.Ne, special, b.int(Type.Ptr, 0)));
}

export function hint(body: Body): void {
  const { b, random } = body;
  const kind = random.below(3);
  if (kind === 0) b.fence(random.pick(ORDERINGS.slice(1)));
  else if (kind === 1) b.inst(random.pick([Opcode.Barrier, Opcode.Pause]), Type.Void);
  else b.inst(Opcode.Prefetch, Type.Void, [random.chance(0.5) ? body.operand(Type.Ptr) : address(body, 1)]);
}

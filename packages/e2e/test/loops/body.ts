/** The body of a random loop over arrays: what front ends write, and what only just cannot be vectorised. */
import { sizeOf } from "@rucc/builder";

export const INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"];
export const NUMBERS = [...INTEGERS, "i32", "u8", "f32", "f64"];
/** How far from the counter's own element an access may be. */
export const REACH = 3;
const COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"];

const isFloat = (type) => type[0] === "f";
const bitsOf = (type) => 8 * sizeOf(type);

export class LoopBody {
  /** What the loop leaves behind. */
  results = [];
  /** By array, the least and the greatest distance from the counter's element. */
  reaches = new Map();

  /** `arrays` have a type, a base, a region, and `at`, which gives the address of the counter's element. */
  constructor(f, random, { arrays, scalar, mayReorder }) {
    Object.assign(this, { f, random, arrays, scalar, mayReorder });
    this.isTame = random.chance(0.65);
  }

  /** Chooses the statements, and declares their variables. Returns what adds them to the loop. */
  plan() {
    const { random } = this;
    const tame = [
      this.store,
      this.store,
      this.store,
      this.reduce,
      this.reduce,
      this.storeEitherWay,
      this.fillOrCopy,
      this.keepLast,
    ];
    const wild = [
      this.storeIf,
      this.leaveEarly,
      this.addChecked,
      this.carry,
      this.accumulateInMemory,
      this.switchOnInvariant,
      this.storePairs,
    ];
    const kinds = this.isTame ? tame : [...tame, ...wild, ...wild];
    const statements = Array.from({ length: random.pick([1, 1, 1, 2, 2, 3]) }, () => random.pick(kinds).call(this));
    return (counter, label) => {
      Object.assign(this, { counter, label });
      for (const statement of statements) statement();
    };
  }

  address(array, distance = this.random.chance(0.75) ? 0 : this.random.below(2 * REACH + 1) - REACH) {
    const [least, most] = this.reaches.get(array) ?? [distance, distance];
    this.reaches.set(array, [Math.min(least, distance), Math.max(most, distance)]);
    return array.at(distance);
  }

  load(array = this.random.pick(this.arrays)) {
    return this.f.load(array.type, this.address(array), 0, { region: array.region });
  }

  /** The bits of a NaN that arithmetic has made are unspecified. */
  settled(value) {
    return isFloat(value.type) ? this.f.select(this.f.eq(value, value), value, 0.5) : value;
  }

  write(array, value, distance) {
    this.f.store(this.settled(value), this.address(array, distance), 0, { region: array.region });
  }

  constant(type) {
    const { random } = this;
    if (isFloat(type)) return this.f.const(type, random.pick([0, -0, 1, -1, 0.5, 3, 255, 1e30]));
    const bits = BigInt(
      random.pick([0, 1, 2, 3, 15, 97, 122, 127, 128, 255, 256, 32767, 65535, -1, -128, random.next()]),
    );
    return this.f.const(type, (type[0] === "i" ? BigInt.asIntN : BigInt.asUintN)(bitsOf(type), bits));
  }

  convert(value, type) {
    const { f } = this;
    if (!isFloat(value.type) || isFloat(type)) return f.convert(value, type);
    return f.convert(f.select(f.and(f.ge(value, 0), f.lt(value, 100)), value, 7), type);
  }

  leaf(type) {
    const { f, random } = this;
    const array = random.pick(this.arrays);
    const invariant = () => f.load(array.type, array.cell, 0, { region: array.region });
    const others = [() => this.constant(type), () => this.scalar, () => this.counter, invariant];
    return this.convert(random.chance(0.7) ? this.load() : random.pick(others)(), type);
  }

  condition(depth = 0) {
    const { f, random } = this;
    const left = this.expression(random.pick(this.arrays).type, depth);
    const compare = (name) => f[name](left, random.chance(0.5) ? this.constant(left.type) : this.leaf(left.type));
    if (random.chance(0.8)) return compare(random.pick(COMPARISONS));
    const [low, high] = [this.constant(left.type), this.constant(left.type)];
    return random.chance(0.5)
      ? f.choose(
          f[random.pick(["ge", "gt"])](left, low),
          () => f[random.pick(["le", "lt"])](left, high),
          () => false,
        )
      : f.choose(
          f.lt(left, low),
          () => f.const("bool", true),
          () => f.gt(left, high),
        );
  }

  expression(type, depth = this.random.below(4)) {
    const { f, random } = this;
    if (depth <= 0) return this.leaf(type);
    const next = (of = type) => this.expression(of, depth - 1 - random.below(2));
    const binary =
      (...names) =>
      () =>
        f[random.pick(names)](next(), next());
    const common = [
      binary("add", "sub", "mul"),
      binary("add", "sub"),
      () => f[random.pick(["neg", "abs"])](next()),
      () => this.convert(next(random.chance(0.6) ? "i32" : random.pick(NUMBERS)), type),
      () => f.select(this.condition(depth - 2), next(), next()),
      () => this.extreme(next(), next()),
      () => {
        const [left, right] = [next(), next()];
        return f.choose(
          this.condition(depth - 2),
          () => f.add(left, this.constant(type)),
          () => (this.isTame ? right : next()),
        );
      },
    ];
    if (isFloat(type))
      return random.pick([
        ...common,
        binary("div"),
        () => f.div(next(), random.pick([2, 0.25, 3, 2 ** 127])),
        () => f[random.pick(["sqrt", "floor"])](next()),
      ])();
    const integers = [
      binary("and", "or", "xor", "min", "max"),
      () =>
        f[random.pick(["shl", "shr", "shr", "rotl"])](
          next(),
          random.chance(0.8) ? random.below(bitsOf(type)) : f.and(this.scalar, 7),
        ),
      () => f[random.pick(["div", "rem", "mul"])](next(), random.pick([2, 3, 7, 8, 10, 127])),
      () => f.convert(this.condition(depth - 1), type),
      () => this.widened(type),
      () => this.widened(type),
      ...(this.isTame ? [] : [() => f.popcnt(next()), () => f.shl(next(), f.and(next(), 7))]),
    ];
    return random.pick([...common, ...integers])();
  }

  extreme(left, right) {
    return this.f.select(this.f[this.random.pick(COMPARISONS)](left, right), left, right);
  }

  /** What C's promotions make of bytes and shorts: a clamp, an average, a distance or a product. */
  widened(type) {
    const { f, random } = this;
    const array = random.pick(this.arrays);
    const [a, b] = [array, random.chance(0.7) ? array : undefined].map((each) => this.convert(this.load(each), "i32"));
    const [least, most] = random.pick([
      [0, 255],
      [-128, 127],
      [0, 65535],
      [-32768, 32767],
      [1, 255],
    ]);
    const forms = [
      () => f.max(f.min(f[random.pick(["add", "sub"])](a, b), most), least),
      () => f.min(f.add(a, b), most),
      () => f.shr(f.add(f.add(a, b), random.below(3)), 1),
      () => f.abs(f.sub(a, b)),
      () => f.mul(a, b),
      () => f.shr(f.mul(a, b), random.pick([8, 16, 17])),
    ];
    return f.convert(random.pick(forms)(), type);
  }

  variable(type) {
    const variable = this.f.variable(
      type,
      this.random.chance(0.5) ? this.constant(type) : this.f.convert(this.scalar, type),
    );
    this.results.push(variable);
    return variable;
  }

  store() {
    const array = this.random.pick(this.arrays);
    return () => this.write(array, this.expression(array.type));
  }

  storePairs() {
    const [to, from] = [this.random.pick(this.arrays), this.random.pick(this.arrays)];
    const name = this.random.pick(["add", "mul"]);
    return () => {
      const factor = this.leaf(to.type);
      const read = (distance) =>
        this.convert(this.f.load(from.type, this.address(from, distance), 0, { region: from.region }), to.type);
      const early = this.random.chance(0.6) ? [0, 1, 2, 3].map(read) : [];
      for (const distance of this.random.shuffled([0, 1, 2, 3]))
        this.write(to, this.f[name](early[distance] ?? read(distance), factor), distance);
    };
  }

  fillOrCopy() {
    const { f, random } = this;
    const to = random.pick(this.arrays);
    const from = random.pick(this.arrays.filter(({ type }) => type === to.type));
    const sources = [
      () => this.load(from),
      () => this.load(from),
      () => this.constant(to.type),
      () => f.convert(this.scalar, to.type),
    ];
    return () => f.store(random.pick(sources)(), this.address(to), 0, { region: to.region });
  }

  storeIf() {
    const store = this.store();
    return () => this.f.if(this.condition(1), store);
  }

  storeEitherWay() {
    const array = this.random.pick(this.arrays);
    return () => {
      const values = [this.expression(array.type, 1), this.expression(array.type, 1)];
      this.f.if(this.condition(), ...values.map((value) => () => this.write(array, value, 0)));
    };
  }

  switchOnInvariant() {
    const arms = [this.store(), this.random.pick([this.store, this.reduce]).call(this)];
    return () => this.f.if(this.f.eq(this.f.and(this.scalar, 1), 0), ...arms);
  }

  reduce() {
    const { f, random, mayReorder } = this;
    const type = random.chance(0.5) ? random.pick(["i32", "u32", "i64"]) : random.pick(NUMBERS);
    // Small whole numbers have the same sum in any order.
    const isExact = isFloat(type) && mayReorder;
    const total = isExact ? f.variable(type, 0) : this.variable(type);
    if (isExact) this.results.push(total);
    const name = isFloat(type)
      ? "add"
      : random.pick(["add", "add", "add", "sub", "mul", "and", "or", "xor", "min", "max", "extreme"]);
    return () => {
      const value = isExact ? f.convert(this.expression("u8"), type) : this.expression(type);
      const update = () =>
        total.set(name === "extreme" ? this.extreme(value, total.get()) : f[name](total.get(), value));
      if (random.chance(0.25)) f.if(this.condition(), update);
      else update();
      if (!this.isTame && random.chance(0.2))
        this.write(this.arrays[0], this.convert(total.get(), this.arrays[0].type));
    };
  }

  keepLast() {
    const last = this.variable(this.random.pick(NUMBERS));
    return () => last.set(this.expression(last.type, 1));
  }

  /** A value of the turn before, or a second counter. */
  carry() {
    const array = this.random.pick(this.arrays);
    const previous = this.variable(array.type);
    return () => {
      const next = this.random.chance(0.5) ? this.load(array) : this.f.add(previous.get(), this.constant(array.type));
      this.write(array, this.f.sub(previous.get(), this.leaf(array.type)));
      previous.set(next);
    };
  }

  accumulateInMemory() {
    const { f } = this;
    const { type, cell, region } = this.random.pick(this.arrays);
    return () => {
      const update = () =>
        f.store(this.settled(f.add(f.load(type, cell, 0, { region }), this.leaf(type))), cell, 0, { region });
      if (this.random.chance(0.3)) f.if(this.condition(), update);
      else update();
    };
  }

  leaveEarly() {
    const { f, random } = this;
    const isRare = () => f.eq(f.and(this.convert(this.load(), "u32"), 31), 5);
    const isLate = () =>
      f[random.pick(COMPARISONS)](this.counter, f.convert(f.and(this.scalar, 63), this.counter.type));
    return () =>
      f.if(random.pick([isRare, isLate])(), () => f[random.pick(["break", "break", "continue"])](this.label));
  }

  addChecked() {
    const { f, random } = this;
    const total = this.variable(random.pick(INTEGERS));
    return () => {
      const [sum, overflowed] = f[random.pick(["addOverflow", "addOverflow", "subOverflow"])](
        total.get(),
        random.chance(0.5) ? random.below(9) : f.and(this.leaf(total.type), 31),
      );
      f.if(overflowed, () => f.break(this.label));
      total.set(sum);
    };
  }
}

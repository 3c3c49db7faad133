/** Conversions between floats and 128-bit integers, integer powers, and complex products. */

interface Format {
  readonly type: string;
  /** The letter that stands for it in a helper's name. */
  readonly mode: string;
  readonly bias: number;
  readonly fractionBits: number;
}

const F32: Format = { type: "f32", mode: "s", bias: 127, fractionBits: 23 };
const F64: Format = { type: "f64", mode: "d", bias: 1023, fractionBits: 52 };
const F80: Format = { type: "f80", mode: "x", bias: 16383, fractionBits: 64 };

export function floatHelpers(): Record<string, string> {
  const helpers: Record<string, string> = {};
  for (const format of [F32, F64, F80]) {
    const { mode } = format;
    const toFloat = format === F80 ? addHalves : roundLeadingBits;
    helpers[`__floatti${mode}f`] = toFloat(format, true);
    helpers[`__floatunti${mode}f`] = toFloat(format, false);
    helpers[`__fixuns${mode}fti`] = toUnsigned(format);
    helpers[`__fix${mode}fti`] = toSigned(format);
    helpers[`__powi${mode}f2`] = integerPower(format);
    helpers[`__mul${mode}c3`] = complexProduct(format);
  }
  return helpers;
}

/** The bits of 2 to this power. One past the largest exponent is infinity. */
function powerOfTwo(format: Format, exponent: number): string {
  const leadingDigit = format === F80 ? 1n << 63n : 0n;
  return `0x${((BigInt(exponent + format.bias) << BigInt(format.fractionBits)) | leadingDigit).toString(16)}`;
}

/** Keeps 63 bits, of which the last also says whether any were lost, so that the one rounding is right. */
function roundLeadingBits({ type, bias, fractionBits }: Format, signed: boolean): string {
  return `(i128) -> ${type} {
entry(%value: i128):
    %sign = ${signed ? "ashr %value, 127" : "and %value, 0"}
    %digits = xor %value, %sign
    %zeros = clz %digits
    %excess = sub 65, %zeros
    %shift = smax %excess, 0
    %leading = ${signed ? "ashr" : "lshr"} %value, %shift
    %restored = shl %leading, %shift
    %inexact = icmp ne %restored, %value
    %sticky = zext %inexact to i64
    %kept = trunc %leading to i64
    %marked = or %kept, %sticky
    %rounded = sitof %marked to ${type}
    %exponent = trunc %shift to i${type.slice(1)}
    %biased = add %exponent, ${bias}
    %bits = shl %biased, ${fractionBits}
    %scale = bitcast %bits to ${type}
    %result = fmul %rounded, %scale
    return %result
}`;
}

/** For a format that holds each half exactly, so that only the sum rounds. */
function addHalves(format: Format, signed: boolean): string {
  const { type } = format;
  return `(i128) -> ${type} {
entry(%value: i128):
    %low, %high = split %value
    %lower = uitof %low to ${type}
    %upper = ${signed ? "sitof" : "uitof"} %high to ${type}
    %scaled = fmul %upper, ${powerOfTwo(format, 64)}
    %result = fadd %scaled, %lower
    return %result
}`;
}

/** Each half has only some of the float's digits, so every step is exact. */
function toUnsigned(format: Format): string {
  const { type } = format;
  return `(${type}) -> i128 {
entry(%value: ${type}):
    %scaled = fmul %value, ${powerOfTwo(format, -64)}
    %high = ftoui %scaled to i64
    %upper = uitof %high to ${type}
    %taken = fmul %upper, ${powerOfTwo(format, 64)}
    %rest = fsub %value, %taken
    %low = ftoui %rest to i64
    %result = concat %low, %high
    return %result
}`;
}

function toSigned({ type, mode }: Format): string {
  return `(${type}) -> i128 {
entry(%value: ${type}):
    %size = fabs %value
    %magnitude = call @__fixuns${mode}fti(%size)
    %negated = sub 0, %magnitude
    %is_negative = fcmp olt %value, 0x0
    %result = select %is_negative, %negated, %magnitude
    return %result
}`;
}

/** Repeated squaring, from the exponent's lowest bit up. */
function integerPower(format: Format): string {
  const { type } = format;
  const one = powerOfTwo(format, 0);
  return `(${type}, i32) -> ${type} {
entry(%base: ${type}, %exponent: i32):
    %negated = sub 0, %exponent
    %magnitude = smax %exponent, %negated
    jump step(${one}, %base, %magnitude)
step(%product: ${type}, %square: ${type}, %bits: i32):
    %is_odd = trunc %bits to i1
    %factor = select %is_odd, %square, ${one}
    %power = fmul %product, %factor
    %higher = lshr %bits, 1
    %has_more = icmp ne %higher, 0
    br_if %has_more, again, finish
again:
    %next = fmul %square, %square
    jump step(%power, %next, %higher)
finish:
    %is_negative = icmp slt %exponent, 0
    br_if %is_negative, invert, done
invert:
    %inverse = fdiv ${one}, %power
    return %inverse
done:
    return %power
}`;
}

/** (a + bi)(c + di). As C's Annex G asks, an infinite factor or an overflow gives an infinity and not two NaNs. */
function complexProduct(format: Format): string {
  const { type } = format;
  const infinity = powerOfTwo(format, format.bias + 1);
  const each = (names: string, lines: (name: string) => string): string => names.split(" ").map(lines).join("");
  const multiply = (mark: string): string => `
    ${each("ac bd ad bc", (pair) => `%${pair}${mark} = fmul %${pair[0]}${mark}, %${pair[1]}${mark}\n`)}
    %real${mark} = fsub %ac${mark}, %bd${mark}
    %imaginary${mark} = fadd %ad${mark}, %bc${mark}`;
  const testInfinite = (name: string): string => `
    %${name}.size = fabs %${name}
    %${name}.infinite = fcmp oeq %${name}.size, ${infinity}`;
  // Only the direction of an infinite factor matters, and a NaN counts as zero.
  const tame = (name: string): string => `
    %${name}.unit = select %${name}.infinite, ${type} ${powerOfTwo(format, 0)}, 0x0
    %${name}.direction = copysign %${name}.unit, %${name}
    %${name}.nan = fcmp uno %${name}, %${name}
    %${name}.replaced = or %${name}.nan, %${"ab".includes(name) ? "left" : "right"}.infinite
    %${name}.tame = select %${name}.replaced, %${name}.direction, %${name}`;
  // Two f32s are returned in one register.
  const packed = `
    $pair = slot 8 align 8`;
  const give = `
    store %x, $pair
    %second = ptradd $pair, 4
    store %y, %second
    %both = load f64 $pair
    return %both`;

  return `(${type}, ${type}, ${type}, ${type}) -> ${format === F32 ? `f64 {${packed}` : `${type}, ${type} {`}
entry(%a: ${type}, %b: ${type}, %c: ${type}, %d: ${type}):${multiply("")}
    %real.nan = fcmp uno %real, %real
    %imaginary.nan = fcmp uno %imaginary, %imaginary
    %is_lost = and %real.nan, %imaginary.nan
    br_if %is_lost, examine, done(%real, %imaginary)
examine:${each("a b c d ac bd ad bc", testInfinite)}
    %left.infinite = or %a.infinite, %b.infinite
    %right.infinite = or %c.infinite, %d.infinite
    %factor.infinite = or %left.infinite, %right.infinite
    %real.infinite = or %ac.infinite, %bd.infinite
    %imaginary.infinite = or %ad.infinite, %bc.infinite
    %term.infinite = or %real.infinite, %imaginary.infinite
    %is_infinite = or %factor.infinite, %term.infinite
    br_if %is_infinite, recover, done(%real, %imaginary)
recover:${each("a b c d", tame)}${multiply(".tame")}
    %real.recovered = fmul %real.tame, ${infinity}
    %imaginary.recovered = fmul %imaginary.tame, ${infinity}
    jump done(%real.recovered, %imaginary.recovered)
done(%x: ${type}, %y: ${type}):${format === F32 ? give : "\n    return %x, %y"}
}`;
}

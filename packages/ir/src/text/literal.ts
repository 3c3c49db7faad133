/** Types and numbers as text. A number's spelling depends on its type, and always gives back the same bits. */
import type { Source } from "@rucc/base";
import { type Lexer, Token } from "@rucc/base/internal";
import { floatFromBits, floatToBits } from "../float-bits.ts";
import { isValueType } from "../form.ts";
import { joinLanes, splitLanes } from "../lane-bits.ts";
import { bitsOf, isInteger, isVector, laneCount, laneOf, Type, typeName, TYPES } from "../type.ts";

const NAMED_TYPES = new Map(TYPES.filter(isValueType).map((type) => [typeName(type), type]));

const HEXADECIMAL = /^0x[\da-f]+$/i;
const INTEGER = /^-?(\d+|0x[\da-f]+)$/i;
const DECIMAL = /^-?(\d+)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const NAMED_FLOATS = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
]);
const QUIET_NAN = { [Type.F32]: 0x7fc0_0000n, [Type.F64]: 0x7ff8_0000_0000_0000n };

/** Consumes a type if one is next, and otherwise gives Void. */
export function acceptType(lexer: Lexer): Type {
  const type = lexer.is(Token.Word) ? NAMED_TYPES.get(lexer.text) : undefined;
  if (type === undefined) return Type.Void;
  lexer.advance();
  return type;
}

export function readType(lexer: Lexer): Type {
  const type = acceptType(lexer);
  if (type === Type.Void) throw lexer.expected("a type such as i32");
  return type;
}

export function atLiteral(lexer: Lexer): boolean {
  return lexer.is(Token.Number) || lexer.at("inf") || lexer.at("nan");
}

/** The unsigned bits of the literal `text`, which was written at `position`. */
export function parseLiteral(type: Type, text: string, source: Source, position: number): bigint {
  const width = bitsOf(type);
  if (text.startsWith("[")) return parseLanes(type, text, source, position);
  if (isVector(type) && !HEXADECIMAL.test(text))
    throw source.error(position, `${typeName(type)} constants are written as their lanes, in brackets`);
  if (isWhole(type) || HEXADECIMAL.test(text)) {
    if (!INTEGER.test(text)) throw source.error(position, `expected an integer for ${typeName(type)}, found '${text}'`);
    const value = text.startsWith("-") ? -BigInt(text.slice(1)) : BigInt(text);
    const bits = BigInt.asUintN(width, value);
    if (value === bits || value === BigInt.asIntN(width, value)) return bits;
    throw source.error(position, `${text} does not fit in ${typeName(type)}`);
  }
  if (type !== Type.F32 && type !== Type.F64) {
    throw source.error(position, `${typeName(type)} constants are written as their bits, as in 0x0`);
  }
  if (text === "nan") return QUIET_NAN[type];
  const named = NAMED_FLOATS.get(text);
  if (named !== undefined) return floatToBits(type, named);
  if (!DECIMAL.test(text)) throw source.error(position, `expected a number for ${typeName(type)}, found '${text}'`);
  const value = type === Type.F32 ? parseSingle(text) : Number(text);
  if (!Number.isFinite(value)) throw source.error(position, `${text} does not fit in ${typeName(type)}`);
  return floatToBits(type, value);
}

function parseLanes(type: Type, text: string, source: Source, position: number): bigint {
  if (!isVector(type)) throw source.error(position, `expected a number for ${typeName(type)}, found a list`);
  const lanes = text.slice(1, -1).split(", ");
  if (lanes.length !== laneCount(type))
    throw source.error(position, `${typeName(type)} has ${laneCount(type)} lanes, but this list has ${lanes.length}`);
  return joinLanes(
    type,
    lanes.map((lane) => parseLiteral(laneOf(type), lane, source, position)),
  );
}

export function formatLiteral(type: Type, bits: bigint): string {
  if (isVector(type))
    return `[${splitLanes(type, bits)
      .map((lane) => formatLiteral(laneOf(type), lane))
      .join(", ")}]`;
  if (type === Type.I1) return String(bits);
  if (isWhole(type)) return String(BigInt.asIntN(bitsOf(type), bits));
  const hexadecimal = `0x${bits.toString(16)}`;
  if (type !== Type.F32 && type !== Type.F64) return hexadecimal;
  const value = floatFromBits(type, bits);
  if (Number.isNaN(value)) return bits === QUIET_NAN[type] ? "nan" : hexadecimal;
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  if (Object.is(value, -0)) return "-0.0";
  const decimal = type === Type.F32 ? formatSingle(value) : String(value);
  return /[.e]/.test(decimal) ? decimal : `${decimal}.0`;
}

/** The fewest digits that give this f32. Nine always do. */
function formatSingle(value: number): string {
  for (let digits = 1; ; digits++) {
    const text = String(Number(value.toPrecision(digits)));
    if (parseSingle(text) === value) return text;
  }
}

/** The nearest f32. Going through an f64 rounds twice, which matters next to the midpoint of two f32s. */
function parseSingle(text: string): number {
  if (text.startsWith("-")) return -parseSingle(text.slice(1));
  const double = Number(text);
  const below = Math.fround(double * (1 - Number.EPSILON));
  const above = Math.fround(double * (1 + Number.EPSILON));
  if (below === above) return below;

  // Every midpoint is a multiple of 2^-150, so scaling by that compares the two exactly.
  const midpoint = (below + Math.min(above, 2 ** 128)) / 2;
  const [, whole, fraction = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  const scale = Number(exponent) - fraction.length;
  const written = (BigInt(whole + fraction) << 150n) * 10n ** BigInt(Math.max(scale, 0));
  const middle = BigInt(midpoint * 2 ** 150) * 10n ** BigInt(Math.max(-scale, 0));
  return written === middle ? Math.fround(midpoint) : written < middle ? below : above;
}

function isWhole(type: Type): boolean {
  return isInteger(type) || type === Type.Ptr || type === Type.Ref;
}

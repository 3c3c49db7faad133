/** `%f`, `%e`, `%g` and `%a` of a magnitude. All is done on integers, so each rounds exactly once, with ties to even. */
import type { Finite } from "@rucc/ir/internal";

function divideRounding(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const twiceLeft = 2n * (dividend % divisor);
  return quotient + BigInt(twiceLeft > divisor || (twiceLeft === divisor && quotient % 2n === 1n));
}

/** The digits of `value * 10^power`, rounded to an integer. */
function scaledDigits({ digits, exponent }: Finite, power: number): string {
  // Past the last binary place, every decimal place is zero.
  const zeros = Math.max(power - Math.max(-exponent, 0), 0);
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  const rounded = divideRounding(digits * factor(exponent, power - zeros), factor(-exponent, zeros - power));
  return rounded.toString() + "0".repeat(zeros);
}

/** The power of ten of the leading digit, once the value is rounded to `precision` more digits. */
function decimalExponent(value: Finite, precision: number): number {
  if (value.digits === 0n) return 0;
  const places = Math.max(-value.exponent, 0);
  const exact = scaledDigits(value, places).length - places - 1;
  return scaledDigits(value, precision - exact).length > precision + 1 ? exact + 1 : exact;
}

function withPoint(digits: string, places: number, keepsPoint: boolean): string {
  const padded = digits.padStart(places + 1, "0");
  const whole = padded.length - places;
  return padded.slice(0, whole) + (places > 0 || keepsPoint ? "." : "") + padded.slice(whole);
}

function signed(exponent: number, width: number): string {
  return (exponent < 0 ? "-" : "+") + String(Math.abs(exponent)).padStart(width, "0");
}

export function fixed(value: Finite, precision: number, alternate: boolean): string {
  return withPoint(scaledDigits(value, precision), precision, alternate);
}

export function scientific(value: Finite, precision: number, alternate: boolean): string {
  const exponent = decimalExponent(value, precision);
  return `${withPoint(scaledDigits(value, precision - exponent), precision, alternate)}e${signed(exponent, 2)}`;
}

export function general(value: Finite, precision: number, alternate: boolean): string {
  const places = Math.max(precision, 1) - 1;
  const exponent = decimalExponent(value, places);
  const text =
    exponent < -4 || exponent > places ? scientific(value, places, true) : fixed(value, places - exponent, true);
  return alternate
    ? text
    : text.replace(/\.(\d*[1-9])?0*/, (_, kept?: string) => (kept === undefined ? "" : `.${kept}`));
}

/** `stored` is how many hexadecimal places the format has. With no precision, all that matter are shown. */
export function hexadecimal(value: Finite, stored: number, precision: number | undefined, alternate: boolean): string {
  let exponent = value.digits === 0n ? 0 : value.exponent + 4 * stored;
  const places =
    precision ??
    value.digits
      .toString(16)
      .padStart(stored + 1, "0")
      .slice(1)
      .replace(/0+$/, "").length;
  const kept = Math.min(places, stored);
  let digits = divideRounding(value.digits, 16n ** BigInt(stored - kept)).toString(16);
  // The leading digit of an f80 can be f, and carry.
  if (digits.length > kept + 1) [digits, exponent] = [digits.slice(0, -1), exponent + 4];
  return `${withPoint(digits + "0".repeat(places - kept), places, alternate)}p${signed(exponent, 1)}`;
}

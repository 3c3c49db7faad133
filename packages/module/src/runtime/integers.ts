/** Division of 128-bit integers, and counting bits. */

export const INTEGER_HELPERS: Record<string, string> = {
  // One step of long division in base 2^32. The divisor's top bit is set, so the guess is at most 2 too large.
  __rucc_divide_digit: `(i64, i64, i64) -> i64, i64 {
entry(%upper: i64, %digit: i64, %divisor: i64):
    %leading = lshr %divisor, 32
    %guess = udiv %upper, %leading
    %wide_upper = zext %upper to i128
    %wide_digit = zext %digit to i128
    %wide_divisor = zext %divisor to i128
    %wide_guess = zext %guess to i128
    %shifted = shl %wide_upper, 32
    %dividend = or %shifted, %wide_digit
    %product = mul %wide_guess, %wide_divisor
    %left = sub %dividend, %product
    jump check(%guess, %left)
check(%quotient: i64, %rest: i128):
    %too_large = icmp slt %rest, 0
    br_if %too_large, lower, done
lower:
    %less = sub %quotient, 1
    %more = add %rest, %wide_divisor
    jump check(%less, %more)
done:
    %remainder = trunc %rest to i64
    return %quotient, %remainder
}`,

  // The quotient must fit in 64 bits.
  __rucc_divide_narrow: `(i128, i64) -> i64 {
entry(%dividend: i128, %divisor: i64):
    %shift = clz %divisor
    %normal = shl %divisor, %shift
    %wide_shift = zext %shift to i128
    %scaled = shl %dividend, %wide_shift
    %low, %high = split %scaled
    %third = lshr %low, 32
    %fourth = and %low, 0xffffffff
    %first, %rest = call @__rucc_divide_digit(%high, %third, %normal)
    %second, %unused = call @__rucc_divide_digit(%rest, %fourth, %normal)
    %upper = shl %first, 32
    %quotient = or %upper, %second
    return %quotient
}`,

  // A wide divisor's leading 64 bits give a quotient that is right or 1 too large.
  __udivti3: `(i128, i128) -> i128 {
entry(%dividend: i128, %divisor: i128):
    %low, %high = split %dividend
    %divisor_low, %divisor_high = split %divisor
    %is_wide = icmp ne %divisor_high, 0
    br_if %is_wide, wide, narrow
narrow:
    %is_long = icmp ne %high, 0
    br_if %is_long, long, short
short:
    %plain = udiv %low, %divisor_low
    %short_quotient = zext %plain to i128
    return %short_quotient
long:
    %upper = udiv %high, %divisor_low
    %carried = urem %high, %divisor_low
    %left = concat %low, %carried
    %lower = call @__rucc_divide_narrow(%left, %divisor_low)
    %long_quotient = concat %lower, %upper
    return %long_quotient
wide:
    %zeros = clz %divisor
    %normal = shl %divisor, %zeros
    %trailing, %leading = split %normal
    %half = lshr %dividend, 1
    %scaled = call @__rucc_divide_narrow(%half, %leading)
    %wide_scaled = zext %scaled to i128
    %shift = sub 63, %zeros
    %guess = lshr %wide_scaled, %shift
    %positive = umax %guess, 1
    %floor = sub %positive, 1
    %product = mul %floor, %divisor
    %rest = sub %dividend, %product
    %fits_again = icmp uge %rest, %divisor
    %wide_quotient = select %fits_again, %positive, %floor
    return %wide_quotient
}`,

  __divti3: `(i128, i128) -> i128 {
entry(%dividend: i128, %divisor: i128):
    %minus_dividend = sub 0, %dividend
    %minus_divisor = sub 0, %divisor
    %top = smax %dividend, %minus_dividend
    %bottom = smax %divisor, %minus_divisor
    %magnitude = call @__udivti3(%top, %bottom)
    %negated = sub 0, %magnitude
    %signs = xor %dividend, %divisor
    %is_negative = icmp slt %signs, 0
    %quotient = select %is_negative, %negated, %magnitude
    return %quotient
}`,

  __umodti3: remainder("__udivti3"),
  __modti3: remainder("__divti3"),
  __popcountdi2: populationCount("i64"),
  __popcountti2: populationCount("i128"),
};

function remainder(divide: string): string {
  return `(i128, i128) -> i128 {
entry(%dividend: i128, %divisor: i128):
    %quotient = call @${divide}(%dividend, %divisor)
    %product = mul %quotient, %divisor
    %remainder = sub %dividend, %product
    return %remainder
}`;
}

function populationCount(type: string): string {
  return `(${type}) -> i32 {
entry(%bits: ${type}):
    %count = popcnt %bits
    %result = trunc %count to i32
    return %result
}`;
}

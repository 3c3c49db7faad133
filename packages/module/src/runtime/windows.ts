/** What MinGW's and gcc's static libraries would add to the C library of Windows, besides its start and its `printf`. */

const viaDouble = (name: string, second: string): string => `(f32, ${second}) -> f32 {
entry(%narrow: f32, %other: ${second}):
    %wide = fpromote %narrow to f64
    %exact = call @${name}(%wide, %other) as (f64, ${second}) -> f64
    %result = fdemote %exact to f32
    return %result
}`;

/** clang makes one call of these from a `sin` and a `cos` of the same angle. */
const sinCos = (type: string, suffix: string): string => `(${type}, ptr, ptr) {
entry(%angle: ${type}, %sine_place: ptr, %cosine_place: ptr):
    %sine = call @sin${suffix}(%angle) as (${type}) -> ${type}
    %cosine = call @cos${suffix}(%angle) as (${type}) -> ${type}
    store %sine, %sine_place
    store %cosine, %cosine_place
    return
}`;

/** The suffix of each type's functions, and the bits of its least normal number and of infinity. */
const FLOATS = [
  ["f32", "f", "0x00800000", "0x7f800000"],
  ["f64", "", "0x0010000000000000", "0x7ff0000000000000"],
  ["f80", "l", "0x00018000000000000000", "0x7fff8000000000000000"],
];

/** What MinGW's `fpclassify`, `isnan` and `signbit` call when they are not inlined. The classes are those of its math.h. */
const CLASSIFIERS = FLOATS.flatMap(([type, suffix, least, infinity]): [string, string][] => {
  const helper = (name: string, body: string): [string, string] => [
    name + suffix,
    `(${type}) -> i32 {\nentry(%value: ${type}):${body}\n    return %result\n}`,
  ];
  return [
    helper("__isnan", "\n    %is_nan = fcmp uno %value, %value\n    %result = zext %is_nan to i32"),
    helper(
      "__signbit",
      `
    %signed = copysign ${type} ${infinity}, %value
    %is_negative = fcmp olt %signed, 0x0
    %result = zext %is_negative to i32`,
    ),
    helper(
      "__fpclassify",
      `
    %size = fabs %value
    %is_zero = fcmp oeq %size, 0x0
    %small = select %is_zero, i32 0x4000, 0x4400
    %is_normal = fcmp oge %size, ${least}
    %finite = select %is_normal, 0x400, %small
    %is_infinite = fcmp oeq %size, ${infinity}
    %number = select %is_infinite, 0x500, %finite
    %is_nan = fcmp uno %size, %size
    %result = select %is_nan, 0x100, %number`,
    ),
  ];
});

export const WINDOWS_HELPERS: Record<string, string> = {
  ...Object.fromEntries(CLASSIFIERS),
  ldexpf: viaDouble("ldexp", "i32"),
  frexpf: viaDouble("frexp", "ptr"),
  sincos: sinCos("f64", ""),
  sincosf: sinCos("f32", "f"),
  fabsf: "(f32) -> f32 {\nentry(%value: f32):\n    %result = fabs %value\n    return %result\n}",

  __stack_chk_guard: "data = { i64 0 }\nconstructor @__rucc_choose_guard priority 0",
  __rucc_choose_guard: `() {
entry:
    %low = call @rand_s(@__stack_chk_guard) as (ptr) -> i32
    %high = call @rand_s(@__stack_chk_guard+4) as (ptr) -> i32
    return
}`,
  __stack_chk_fail: "() {\nentry:\n    call @abort() as ()\n    unreachable\n}",

  // gcc keeps a thread-local behind a record of its size, its alignment, a word for our use and its first value. Here the
  // word is one more than an index of fiber-local storage, which frees each copy as its thread ends.
  __emutls_get_address: `(ptr) -> ptr {
entry(%record: ptr):
    %error = call @GetLastError() as () -> i32
    %key_place = ptradd %record, 16
    %known = atomic_load acquire i32 %key_place
    %is_new = icmp eq %known, 0
    br_if %is_new, take_key, look_up(%known)
take_key:
    %index = call @FlsAlloc(@_aligned_free) as (ptr) -> i32
    %fresh = add %index, 1
    %is_exhausted = icmp eq %fresh, 0
    br_if %is_exhausted, fail, publish
publish:
    %earlier, %is_first = cmpxchg seq_cst %key_place, i32 0, %fresh
    %chosen = select %is_first, %fresh, %earlier
    jump look_up(%chosen)
look_up(%key: i32):
    %slot = sub %key, 1
    %own = call @FlsGetValue(%slot) as (i32) -> ptr
    %is_absent = icmp eq %own, 0
    br_if %is_absent, allocate, done(%own)
allocate:
    %size = load i64 %record
    %align_place = ptradd %record, 8
    %align = load i64 %align_place
    %room = umax %size, 1
    %copy = call @_aligned_malloc(%room, %align) as (i64, i64) -> ptr
    %is_refused = icmp eq %copy, 0
    br_if %is_refused, fail, clear
clear:
    %stored = call @FlsSetValue(%slot, %copy) as (i32, ptr) -> i32
    memset %copy, i8 0, %size
    %value_place = ptradd %record, 24
    %value = load ptr %value_place
    %is_zero = icmp eq %value, 0
    br_if %is_zero, done(%copy), fill
fill:
    memcpy %copy, %value, %size
    jump done(%copy)
fail:
    call @abort() as ()
    unreachable
done(%address: ptr):
    call @SetLastError(%error) as (i32)
    return %address
}`,
};

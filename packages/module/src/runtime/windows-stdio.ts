/** `printf`, `scanf` and their families, which Windows has only as inline functions over a few common ones. */

export const NO_LONG_DOUBLE = "the C library of Windows cannot print or scan MinGW's long double";
/** The data that says so, which only a program with one of the family has. */
export const LONG_DOUBLE_REFUSAL = "__rucc_no_long_double";

/** Its options: `snprintf` as C99 has it, and rounding by the present mode. */
const [C99_SNPRINTF, STANDARD_ROUNDING] = [2, 32];
const [STDIN, STDOUT] = [0, 1];

/** By name: the parameters before the format, the common function and its options, and what stands between those and the format. */
const FAMILY: Record<string, readonly [params: string, common: string, options: number, passed: string]> = {
  printf: ["", "vfprintf", STANDARD_ROUNDING, `%stream${STDOUT}`],
  fprintf: ["%stream: ptr", "vfprintf", STANDARD_ROUNDING, "%stream"],
  sprintf: ["%buffer: ptr", "vsprintf", C99_SNPRINTF | STANDARD_ROUNDING, "%buffer, -1"],
  snprintf: ["%buffer: ptr, %size: i64", "vsprintf", C99_SNPRINTF | STANDARD_ROUNDING, "%buffer, %size"],
  scanf: ["", "vfscanf", 0, `%stream${STDIN}`],
  fscanf: ["%stream: ptr", "vfscanf", 0, "%stream"],
  sscanf: ["%buffer: ptr", "vsscanf", 0, "%buffer, -1"],
  // Microsoft's own, which gives -1 and no zero at the end if the text does not fit.
  _snprintf: ["%buffer: ptr, %size: i64", "vsprintf", 1 | STANDARD_ROUNDING, "%buffer, %size"],
  _scprintf: ["", "vsprintf", C99_SNPRINTF | STANDARD_ROUNDING, "0, 0"],
};

/** The system's `long double` is a `double`, so with MinGW's it would print or store something else. */
const CHECK_FORMAT = `(ptr) {
entry(%format: ptr):
    jump search(%format)
search(%rest: ptr):
    %percent = call @strchr(%rest, 37) as (ptr, i32) -> ptr
    %is_absent = icmp eq %percent, 0
    br_if %is_absent, done, skip
skip:
    %flags = ptradd %percent, 1
    %length = call @strspn(%flags, @__rucc_format_flags) as (ptr, ptr) -> i64
    %at = ptradd %flags, %length
    %letter = load i8 %at
    %next = ptradd %at, 1
    switch %letter, default: search(%next), [0]: done, [76]: refuse
refuse:
    %errors = call @__acrt_iob_func(2) as (i32) -> ptr
    %written = call @fputs(@${LONG_DOUBLE_REFUSAL}, %errors) as (ptr, ptr) -> i32
    call @abort() as ()
    unreachable
done:
    return
}`;

export function stdioHelpers(hasWideLongDouble: boolean): Record<string, string> {
  const helpers: Record<string, string> = {
    __rucc_check_format: hasWideLongDouble ? CHECK_FORMAT : "(ptr) {\nentry(%format: ptr):\n    return\n}",
    __rucc_format_flags: `const = { "-+ #'*.0123456789\\00" }`,
    [LONG_DOUBLE_REFUSAL]: `const = { "${NO_LONG_DOUBLE}; link with --linker=cc\\0a\\00" }`,
  };
  for (const [name, [own, common, options, passed]] of Object.entries(FAMILY)) {
    const params = [...(own === "" ? [] : own.split(", ")), "%format: ptr"];
    const [values, types] = [0, 1].map((part) => params.map((param) => param.split(": ")[part]).join(", "));
    const stream = /%stream(\d)/.exec(passed)?.[1];
    const withList = name.replace(/^_?/, "$&v");
    const vararg = `(${types}, ...) -> i32 {
    $list = slot 8 align 8
entry(${params.join(", ")}):
    va_start $list
    %list = load ptr $list
    %count = call @${withList}(${values}, %list)
    return %count
}`;
    const listed = `(${types}, ptr) -> i32 {
entry(${params.join(", ")}, %list: ptr):
    call @__rucc_check_format(%format)
    ${stream === undefined ? "" : `%stream${stream} = call @__acrt_iob_func(${stream}) as (i32) -> ptr`}
    %count = call @__stdio_common_${common}(${options}, ${passed}, %format, 0, %list) as (i64, ${passed.includes(",") ? "ptr, i64" : "ptr"}, ptr, ptr, ptr) -> i32
    %result = smax %count, -1
    return %result
}`;
    for (const prefix of name.startsWith("_") ? [""] : ["", "__mingw_", "__ms_"])
      Object.assign(helpers, { [prefix + name]: vararg, [prefix + withList]: listed });
  }
  return helpers;
}

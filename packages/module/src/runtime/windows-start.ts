/** What runs around a Windows program or DLL. The linker gives the bounds of each list, as `__start_ctors` and the like. */

/** Calls each function of a list that is not null, from its first or from its last. */
const runList = (isBackward: boolean): string => `(ptr, ptr) {
entry(%start: ptr, %stop: ptr):
    jump check(${isBackward ? "%stop" : "%start"})
check(%at: ptr):
    %is_done = icmp eq %at, ${isBackward ? "%start" : "%stop"}
    br_if %is_done, done, fetch
fetch:
    %next = ptradd %at, ${isBackward ? -8 : 8}
    %function = load ptr ${isBackward ? "%next" : "%at"}
    %is_null = icmp eq %function, 0
    br_if %is_null, check(%next), run
run:
    call %function() as ()
    jump check(%next)
done:
    return
}`;

/** What compilers mention, and nothing needs. */
export const WINDOWS_MENTIONS: Record<string, string> = {
  // gcc and clang have main call this, for MinGW to run the constructors in.
  __main: "() {\nentry:\n    return\n}",
  // Microsoft's convention is to mention this wherever floats are used.
  _fltused: "const = { i32 0 }",
};

const COMMON: Record<string, string> = {
  ...WINDOWS_MENTIONS,
  __rucc_run_forward: runList(false),
  __rucc_run_backward: runList(true),

  // A late fixup is the places of a pointer to an imported variable and of that variable's slot.
  __rucc_construct: `() {
entry:
    jump check(@__start_fixups)
check(%fixup: ptr):
    %is_done = icmp eq %fixup, @__stop_fixups
    br_if %is_done, construct, fix
fix:
    %both = load i64 %fixup
    %pointer_offset = and %both, 0xffffffff
    %slot_offset = lshr %both, 32
    %pointer = ptradd @__ImageBase, %pointer_offset
    %slot = ptradd @__ImageBase, %slot_offset
    %addend = load i64 %pointer
    %variable = load i64 %slot
    %address = add %variable, %addend
    store %address, %pointer
    %next = ptradd %fixup, 8
    jump check(%next)
construct:
    %status = call @__rucc_at_exit(@__rucc_destruct) as (ptr) -> i32
    call @__rucc_run_forward(@__start_crti, @__stop_crti)
    call @__rucc_run_forward(@__start_crtc, @__stop_crtc)
    call @__rucc_run_backward(@__start_ctors, @__stop_ctors)
    return
}`,

  __rucc_destruct: `() {
entry:
    call @__rucc_run_forward(@__start_dtors, @__stop_dtors)
    call @__rucc_run_forward(@__start_crtt, @__stop_crtt)
    return
}`,

  atexit: `(ptr) -> i32 {
entry(%handler: ptr):
    %status = call @__rucc_at_exit(%handler) as (ptr) -> i32
    return %status
}`,
};

export const PROGRAM_START: Record<string, string> = {
  ...COMMON,
  mainCRTStartup: `() {
entry:
    call @_set_app_type(1) as (i32)
    %parsed = call @_configure_narrow_argv(1) as (i32) -> i32
    %copied = call @_initialize_narrow_environment() as () -> i32
    call @__rucc_construct()
    %count_place = call @__p___argc() as () -> ptr
    %arguments_place = call @__p___argv() as () -> ptr
    %count = load i32 %count_place
    %arguments = load ptr %arguments_place
    %environment = call @_get_initial_narrow_environment() as () -> ptr
    %status = call @main(%count, %arguments, %environment) as (i32, ptr, ptr) -> i32
    call @exit(%status) as (i32)
    unreachable
}`,

  __rucc_at_exit: `(ptr) -> i32 {
entry(%handler: ptr):
    %status = call @_crt_atexit(%handler) as (ptr) -> i32
    return %status
}`,
};

/** A DLL keeps its own handlers, which must run as it is unloaded. The reason is 1 as it is loaded, and 0 then. */
export const DLL_START: Record<string, string> = {
  ...COMMON,
  _DllMainCRTStartup: `(ptr, i32, ptr) -> i32 {
entry(%dll: ptr, %reason: i32, %reserved: ptr):
    %is_loading = icmp eq %reason, 1
    br_if %is_loading, construct, notify
construct:
    %ready = call @_initialize_onexit_table(@__rucc_exit_handlers) as (ptr) -> i32
    call @__rucc_construct()
    jump notify
notify:
    %is_absent = icmp eq @DllMain, 0
    br_if %is_absent, check(1), call_main
call_main:
    %answer = call @DllMain(%dll, %reason, %reserved) as (ptr, i32, ptr) -> i32
    jump check(%answer)
check(%result: i32):
    %is_unloading = icmp eq %reason, 0
    br_if %is_unloading, destruct, done
destruct:
    %status = call @_execute_onexit_table(@__rucc_exit_handlers) as (ptr) -> i32
    jump done
done:
    return %result
}`,

  __rucc_exit_handlers: "data = { i64 0, 0, 0 }",
  __rucc_at_exit: `(ptr) -> i32 {
entry(%handler: ptr):
    %status = call @_register_onexit_function(@__rucc_exit_handlers, %handler) as (ptr, ptr) -> i32
    return %status
}`,
};

/**
 * The native side of an addon, written in IR: how it is registered, how JavaScript enters it, and how a fault gets back.
 *
 * Node-API is looked up in the running executable, whatever that is called, so one file serves Node, Bun and Deno.
 */
import type { Os } from "@rucc/target";
import { FAULT, NOTE_THROW } from "./checks.ts";
import { Frame, FRAME_SIZE, MAX_VIEWS, SLOT_SIZE } from "./frame.ts";

export const REGISTER = "napi_register_module_v1";
/** The thread's innermost call from JavaScript. It is null while JavaScript runs, since no jump may pass over that. */
export const INNERMOST = "__rucc_innermost";
/** Stores the lowest address of the thread's stack, and the one past its highest. */
export const STACK_BOUNDS = "__rucc_stack_bounds";
/** The lowest address of the stack of the first thread that has loaded the addon and is still running. */
export const STACK_END = "__rucc_stack_end";
/** The script's text, and a table that is given to it. Each starts with its size, in a word. */
export const [SCRIPT, ADDRESSES] = ["__rucc_script", "__rucc_addresses"];

/** The record of a call, on the stack. */
const Call = { Outer: 0, Env: 8, Frame: 16, Site: 24, HasEscaped: 28, Registers: 32 } as const;
/** Enough for a `jmp_buf`, or a `CONTEXT`. */
const CALL_SIZE = Call.Registers + 1232;
/** Where the stack has no limit, recursion would take all memory. */
const MAX_STACK = 2 ** 30;
const ORPHAN = "rucc: native code faulted outside any call from JavaScript, as on another thread\\0a";

/** How many parameters each has. All are words or narrower. */
const NODE_API = {
  ...{ add_env_cleanup_hook: 3, call_function: 6, call_threadsafe_function: 3, close_handle_scope: 2 },
  ...{ create_arraybuffer: 4, create_external_arraybuffer: 6, create_function: 6, create_object: 2 },
  ...{ create_reference: 4, create_string_utf8: 4, create_threadsafe_function: 11, get_boolean: 3, get_cb_info: 6 },
  ...{ get_dataview_info: 6, get_reference_value: 3, get_typedarray_info: 7, open_handle_scope: 2, run_script: 3 },
  ...{ set_named_property: 4, unref_threadsafe_function: 2 },
};

/** Lines of IR, with the values that they take and give. */
interface SystemLines {
  /** `%name` to `%found`. */
  readonly find: string;
  /** Each takes `%registers`. */
  readonly save: string;
  readonly restore: string;
  /** `%low` and `%high`. There are slots `$first` and `$second` to work in. */
  readonly bounds: string;
  readonly complain: string;
}

const posix = (everywhere: number): Omit<SystemLines, "bounds"> => ({
  find: `%found = call @dlsym(${everywhere}, %name) as (i64, ptr) -> ptr`,
  save: "%again = call @_setjmp(%registers) as (ptr) -> i32 returns_twice",
  restore: "call @_longjmp(%registers, 1) as (ptr, i32)",
  complain: "%written = call @dprintf(2, @__rucc_orphan) as (i32, ptr, ...) -> i32",
});

const systemLines = (): Record<Os, SystemLines> => ({
  linux: {
    ...posix(0),
    // Without /proc the main thread's bounds are not known, and then they take in everything.
    bounds: `memset $first, i8 0, 128
    %thread = call @pthread_self() as () -> ptr
    %status = call @pthread_getattr_np(%thread, $first) as (ptr, ptr) -> i32
    %size_place = ptradd $second, 8
    %read = call @pthread_attr_getstack($first, $second, %size_place) as (ptr, ptr, ptr) -> i32
    %freed = call @pthread_attr_destroy($first) as (ptr) -> i32
    %start = load i64 $second
    %size = load i64 %size_place
    %end = add %start, %size
    %used = umin %size, ${MAX_STACK}
    %limit = sub %end, %used
    %is_known = icmp eq %status, 0
    %low = select %is_known, %limit, 0
    %high = select %is_known, %end, -1`,
  },
  darwin: {
    ...posix(-2),
    bounds: `%thread = call @pthread_self() as () -> ptr
    %high = call @pthread_get_stackaddr_np(%thread) as (ptr) -> i64
    %size = call @pthread_get_stacksize_np(%thread) as (ptr) -> i64
    %low = sub %high, %size`,
  },
  // Its longjmp would unwind each frame of a full stack.
  windows: {
    find: `%host = call @GetModuleHandleW(0) as (ptr) -> ptr
    %found = call @GetProcAddress(%host, %name) as (ptr, ptr) -> ptr`,
    save: "call @RtlCaptureContext(%registers) as (ptr) returns_twice",
    restore: "call @RtlRestoreContext(%registers, 0) as (ptr, ptr)",
    bounds: `call @GetCurrentThreadStackLimits($first, $second) as (ptr, ptr)
    %low = load i64 $first
    %high = load i64 $second`,
    complain: `%written = call @_write(2, @__rucc_orphan, ${ORPHAN.length - 2}) as (i32, ptr, i32) -> i32`,
  },
});

function nodeApi([stem, count]: [string, number]): string {
  const params = Array.from({ length: count }, (_, index) => `%p${index}`);
  const types = params.map(() => "ptr").join(", ");
  return `private const @${stem}.name = { "napi_${stem}\\00" }
private data @${stem}.address = { i64 0 }
hidden func @napi_${stem}(${types}) -> i32 {
entry(${params.map((param) => `${param}: ptr`).join(", ")}):
    %function = load ptr @${stem}.address
    %status = call %function(${params.join(", ")}) as (${types}) -> i32
    return %status
}`;
}

function entries({ save, restore, complain }: SystemLines): string {
  return `
; After it come the frame, if the thread has loaded this addon just once, and whether it has loaded it at all.
hidden thread_local data @${INNERMOST} = { i64 0, 0, 0 }

; Gives true if the call was cut short. No pass optimises a function that returns twice.
internal func @run(ptr, ptr, ptr) -> ptr {
    $call = slot ${CALL_SIZE} align 16
entry(%env: ptr, %frame: ptr, %place: ptr):
    %outer = load ptr %place
    store %outer, $call
    store $call, %place
    %env_field = ptradd $call, ${Call.Env}
    store %env, %env_field
    %frame_field = ptradd $call, ${Call.Frame}
    store %frame, %frame_field
    %site_field = ptradd $call, ${Call.Site}
    store i64 0, %site_field
    %registers = ptradd $call, ${Call.Registers}
    ${save}
    %escaped_field = ptradd $call, ${Call.HasEscaped}
    %escaped = load i32 %escaped_field
    %has_escaped = icmp ne %escaped, 0
    br_if %has_escaped, failed(0, 0), enter
enter:
    %gate_number = load f64 %frame
    %gate_bits = ftosi %gate_number to i64
    %gate = bitcast %gate_bits to ptr
    %target_field = ptradd %frame, ${Frame.Target}
    %target_number = load f64 %target_field
    %target = ftosi %target_number to i64
    %slots = ptradd %frame, ${Frame.Slots}
    %threw, %word = call %gate(%slots, %target) as (ptr, i64) catch
    br_if %threw, failed(1, %word), done
done:
    store %outer, %place
    return 0
failed(%was_thrown: i32, %thrown: i64):
    %yes = call @fail($call, %was_thrown, %thrown)
    return %yes
}

internal func @fail(ptr, i32, i64) -> ptr {
    $yes = slot 8 align 8
entry(%call: ptr, %threw: i32, %word: i64):
    %outer = load ptr %call
    store %outer, @${INNERMOST}
    %frame_field = ptradd %call, ${Call.Frame}
    %frame = load ptr %frame_field
    %site_field = ptradd %call, ${Call.Site}
    %site = load i32 %site_field
    %site_place = ptradd %frame, ${Frame.Site}
    store %site, %site_place
    %threw_place = ptradd %frame, ${Frame.Threw}
    store %threw, %threw_place
    %word_place = ptradd %frame, ${Frame.Word}
    store %word, %word_place
    %env_field = ptradd %call, ${Call.Env}
    %env = load ptr %env_field
    store i64 0, $yes
    %status = call @napi_get_boolean(%env, 1, $yes)
    %yes = load ptr $yes
    return %yes
}

; Says whether there is a call from JavaScript.
func @${NOTE_THROW}(i32) -> i1 {
entry(%site: i32):
    %call = load ptr @${INNERMOST}
    %is_absent = icmp eq %call, 0
    br_if %is_absent, orphan, note
note:
    %site_field = ptradd %call, ${Call.Site}
    store %site, %site_field
    return 1
orphan:
    return 0
}

private const @__rucc_orphan = { "${ORPHAN}\\00" }

func @${FAULT}(i32) {
entry(%site: i32):
    %has_call = call @${NOTE_THROW}(%site)
    br_if %has_call, escape, orphan
escape:
    %call = load ptr @${INNERMOST}
    %escaped_field = ptradd %call, ${Call.HasEscaped}
    store i32 1, %escaped_field
    %registers = ptradd %call, ${Call.Registers}
    ${restore}
    unreachable
orphan:
    ${complain}
    call @abort() as ()
    unreachable
}

; Puts the address of each argument that is a view in its slot, and gives the frame.
internal func @find_views(ptr, ptr) -> ptr {
    $count = slot 8 align 8
    $views = slot ${8 * MAX_VIEWS} align 8
    $frame = slot 8 align 8
entry(%env: ptr, %info: ptr):
    store i64 ${MAX_VIEWS}, $count
    %status = call @napi_get_cb_info(%env, %info, $count, $views, 0, $frame)
    %frame = load ptr $frame
    %given = load i64 $count
    %count = umin %given, ${MAX_VIEWS}
    %slots = ptradd %frame, ${Frame.Slots}
    jump check(%count, $views, %slots)
check(%left: i64, %place: ptr, %slot: ptr):
    %is_done = icmp eq %left, 0
    br_if %is_done, done, typed_array
typed_array:
    %view = load ptr %place
    %refused = call @napi_get_typedarray_info(%env, %view, 0, 0, %slot, 0, 0)
    %is_found = icmp eq %refused, 0
    br_if %is_found, next, data_view
data_view:
    %other = call @napi_get_dataview_info(%env, %view, 0, %slot, 0, 0)
    jump next
next:
    %fewer = sub %left, 1
    %next_place = ptradd %place, 8
    %next_slot = ptradd %slot, ${SLOT_SIZE}
    jump check(%fewer, %next_place, %next_slot)
done:
    return %frame
}

internal func @native.locate(ptr, ptr) -> ptr {
entry(%env: ptr, %info: ptr):
    %frame = call @find_views(%env, %info)
    return 0
}

internal func @native.enterWithViews(ptr, ptr) -> ptr {
entry(%env: ptr, %info: ptr):
    %frame = call @find_views(%env, %info)
    %result = call @run(%env, %frame, @${INNERMOST}) tail
    return %result
}

internal func @native.enter(ptr, ptr) -> ptr {
    $frame = slot 8 align 8
entry(%env: ptr, %info: ptr):
    %place = opaque @${INNERMOST}
    %only_field = ptradd %place, 8
    %only = load ptr %only_field
    %is_known = icmp ne %only, 0
    br_if %is_known, enter(%only), ask
ask:
    %status = call @napi_get_cb_info(%env, %info, 0, 0, 0, $frame)
    %given = load ptr $frame
    jump enter(%given)
enter(%frame: ptr):
    %result = call @run(%env, %frame, %place) tail
    return %result
}`;
}

function registration({ find, bounds }: SystemLines, natives: readonly string[]): string {
  const all = ["locate", "enterWithViews", "enter", ...natives];
  const lookups = Object.keys(NODE_API).map((stem) => `call @find(@${stem}.name, @${stem}.address)`);
  const additions = all.map((name) => `call @add_function(%env, %native, @key.${name}, @native.${name}, %frame)`);
  return `
${[...all, "frame", "addresses"].map((name) => `private const @key.${name} = { "${name}\\00" }`).join("\n")}
${natives.map((name) => `declare hidden func @native.${name}`).join("\n")}
declare hidden data @${SCRIPT}
declare hidden data @${ADDRESSES}
hidden data @${STACK_END} = { i64 0 }

internal func @find(ptr, ptr) {
entry(%name: ptr, %place: ptr):
    ${find}
    store %found, %place
    return
}

hidden func @${STACK_BOUNDS}(ptr) {
    $first = slot 128 align 16
    $second = slot 16 align 8
entry(%bounds: ptr):
    ${bounds}
    store %low, %bounds
    %high_place = ptradd %bounds, 8
    store %high, %high_place
    return
}

internal func @forget_stack(ptr) {
entry(%unused: ptr):
    atomic_store relaxed i64 0, @${STACK_END}
    return
}

internal func @add_function(ptr, ptr, ptr, ptr, ptr) {
    $value = slot 8 align 8
entry(%env: ptr, %object: ptr, %name: ptr, %code: ptr, %frame: ptr):
    %made = call @napi_create_function(%env, %name, -1, %code, %frame, $value)
    %value = load ptr $value
    %set = call @napi_set_named_property(%env, %object, %name, %value)
    return
}

; Gives the buffer's memory.
internal func @add_buffer(ptr, ptr, ptr, ptr) -> ptr {
    $memory = slot 8 align 8
    $value = slot 8 align 8
entry(%env: ptr, %object: ptr, %name: ptr, %size: ptr):
    %made = call @napi_create_arraybuffer(%env, %size, $memory, $value)
    %value = load ptr $value
    %set = call @napi_set_named_property(%env, %object, %name, %value)
    %memory = load ptr $memory
    return %memory
}

; The script is a function, which is called on the exports with an object of all that is native.
func @${REGISTER}(ptr, ptr) -> ptr {
    $bounds = slot 16 align 8
    $native = slot 8 align 8
    $value = slot 8 align 8
entry(%env: ptr, %exports: ptr):
    ${lookups.join("\n    ")}
    call @${STACK_BOUNDS}($bounds)
    %low = load i64 $bounds
    %earlier, %is_first = cmpxchg relaxed @${STACK_END}, i64 0, %low
    br_if %is_first, watch, describe
watch:
    %watching = call @napi_add_env_cleanup_hook(%env, @forget_stack, %env)
    jump describe
describe:
    %made = call @napi_create_object(%env, $native)
    %native = load ptr $native
    %frame = call @add_buffer(%env, %native, @key.frame, ${FRAME_SIZE})
    %was_loaded = load i1 @${INNERMOST}+16
    %only = select %was_loaded, 0, %frame
    store %only, @${INNERMOST}+8
    store i1 1, @${INNERMOST}+16
    %table_size = load ptr @${ADDRESSES}
    %table = call @add_buffer(%env, %native, @key.addresses, %table_size)
    %table_bytes = load i64 @${ADDRESSES}
    memcpy %table, @${ADDRESSES}+8, %table_bytes
    ${additions.join("\n    ")}
    %length = load ptr @${SCRIPT}
    %copied = call @napi_create_string_utf8(%env, @${SCRIPT}+8, %length, $value)
    %text = load ptr $value
    %status = call @napi_run_script(%env, %text, $value)
    %has_run = icmp eq %status, 0
    br_if %has_run, finish, done
finish:
    %script = load ptr $value
    %called = call @napi_call_function(%env, %exports, %script, 1, $native, $value)
    jump done
done:
    return %exports
}`;
}

/** For each of `natives`, another object defines a Node-API callback named `native.NAME`, whose data is the frame. */
export function runtimeText(os: Os, natives: readonly string[]): string {
  const lines = systemLines()[os];
  const text = [...Object.entries(NODE_API).map(nodeApi), entries(lines), registration(lines, natives)].join("\n");
  const imports = new Set(Array.from(text.matchAll(/call @(\w+)\(.*\) as /g), ([, name]) => `declare func @${name}`));
  return [...imports, text].join("\n");
}

/**
 * What `throw`, catching calls and stack maps need at run time, written in IR. It stands on the system's unwinder, and on
 * the tables of spec/12-objects.md. Each object that needs a part has a copy, of which a linker keeps one.
 */
import { PERSONALITY, TABLE_MAGIC } from "@rucc/asm/internal";
import { THROW } from "@rucc/codegen/internal";
import { VISIT_ROOTS } from "@rucc/ir/internal";

const COMMON: Record<string, string> = {
  // The row of a table for a return address, or null. The table may be null, or another language's.
  __rucc_find_call: `(ptr, i64) -> ptr {
entry(%table: ptr, %offset: i64):
    %is_absent = icmp eq %table, 0
    br_if %is_absent, none, check
check:
    %magic = load i32 %table
    %is_ours = icmp eq %magic, ${TABLE_MAGIC}
    br_if %is_ours, start, none
start:
    %count_field = ptradd %table, 8
    %count = load i32 %count_field
    %wide_count = zext %count to i64
    %rows = ptradd %table, 12
    jump search(0, %wide_count)
search(%low: i64, %high: i64):
    %has_more = icmp ult %low, %high
    br_if %has_more, probe, none
probe:
    %sum = add %low, %high
    %middle = lshr %sum, 1
    %bytes = mul %middle, 12
    %row = ptradd %rows, %bytes
    %key = load i32 %row
    %wide_key = zext %key to i64
    %is_found = icmp eq %wide_key, %offset
    br_if %is_found, found, narrow
narrow:
    %is_before = icmp ult %wide_key, %offset
    %next = add %middle, 1
    br_if %is_before, search(%next, %high), search(%low, %middle)
found:
    return %row
none:
    return 0
}`,

  // The offset of the landing pad for a return address, or 0.
  __rucc_find_pad: `(ptr, i64) -> i64 {
entry(%table: ptr, %offset: i64):
    %row = call @__rucc_find_call(%table, %offset)
    %is_absent = icmp eq %row, 0
    br_if %is_absent, none, found
found:
    %field = ptradd %row, 4
    %pad = load i32 %field
    %wide = zext %pad to i64
    return %wide
none:
    return 0
}`,

  __rucc_visit_frame: `(ptr, ptr, ptr, ptr, ptr) {
entry(%table: ptr, %row: ptr, %base: ptr, %visit: ptr, %context: ptr):
    %field = ptradd %row, 8
    %list_offset = load i32 %field
    %wide_offset = zext %list_offset to i64
    %list = ptradd %table, %wide_offset
    %count = load i32 %list
    %first = ptradd %list, 4
    jump runs(%first, %count)
runs(%run: ptr, %runs_left: i32):
    %is_done = icmp eq %runs_left, 0
    br_if %is_done, done, run
run:
    %displacement = load i32 %run
    %wide = sext %displacement to i64
    %start = ptradd %base, %wide
    %words_field = ptradd %run, 4
    %words = load i32 %words_field
    %next_run = ptradd %run, 8
    %fewer_runs = sub %runs_left, 1
    jump words(%start, %words)
words(%root: ptr, %words_left: i32):
    %is_over = icmp eq %words_left, 0
    br_if %is_over, runs(%next_run, %fewer_runs), word
word:
    call %visit(%root, %context) as (ptr, ptr)
    %next_root = ptradd %root, 8
    %fewer_words = sub %words_left, 1
    jump words(%next_root, %fewer_words)
done:
    return
}`,
};

/** "RUCCWORD". Only the low half says whose an exception is to C++, and that must not be "C++\0". */
const EXCEPTION_CLASS = "0x52554343574f5244";
/** An `_Unwind_Exception` has its class, its destructor and the unwinder's own words. The thrown word follows. */
const WORD_FIELD = 64;
const [SEARCH_PHASE, HANDLER_FRAME] = [1, 4];
const [HANDLER_FOUND, INSTALL_CONTEXT, CONTINUE_UNWIND] = [6, 7, 8];

/** For the unwinder of the Itanium C++ ABI. It knows the two registers by their DWARF numbers. */
export function itaniumUnwinding(framePointer: number, exceptionRegister: number): Record<string, string> {
  return {
    ...COMMON,

    [THROW]: `(i64) {
entry(%word: i64):
    %exception = call @calloc(1, ${WORD_FIELD + 16}) as (i64, i64) -> ptr
    %is_absent = icmp eq %exception, 0
    br_if %is_absent, uncaught, raise
raise:
    store i64 ${EXCEPTION_CLASS}, %exception
    %destructor = ptradd %exception, 8
    store @__rucc_delete_exception, %destructor
    %field = ptradd %exception, ${WORD_FIELD}
    store %word, %field
    %reason = call @_Unwind_RaiseException(%exception) as (ptr) -> i32
    jump uncaught
uncaught:
    %flushed = call @fflush(0) as (ptr) -> i32
    %written = call @dprintf(2, @__rucc_uncaught, %word) as (i32, ptr, ..., i64) -> i32
    call @abort() as ()
    unreachable
}`,

    __rucc_uncaught: 'const = { "uncaught exception: %lld\\0a\\00" }',

    // For when C++ catches one.
    __rucc_delete_exception: `(i32, ptr) {
entry(%reason: i32, %exception: ptr):
    call @free(%exception) as (ptr)
    return
}`,

    [PERSONALITY]: `(i32, i32, i64, ptr, ptr) -> i32 {
entry(%version: i32, %actions: i32, %class: i64, %exception: ptr, %frame: ptr):
    %is_ours = icmp eq %class, ${EXCEPTION_CLASS}
    br_if %is_ours, look, pass
look:
    %table = call @_Unwind_GetLanguageSpecificData(%frame) as (ptr) -> ptr
    %address = call @_Unwind_GetIP(%frame) as (ptr) -> i64
    %start = call @_Unwind_GetRegionStart(%frame) as (ptr) -> i64
    %offset = sub %address, %start
    %pad = call @__rucc_find_pad(%table, %offset)
    %catches = icmp ne %pad, 0
    %phase = and %actions, ${SEARCH_PHASE | HANDLER_FRAME}
    br_if %catches, choose, pass
choose:
    switch %phase, default: pass, [${SEARCH_PHASE}]: found, [${HANDLER_FRAME}]: land
found:
    return ${HANDLER_FOUND}
land:
    %field = ptradd %exception, ${WORD_FIELD}
    %word = load i64 %field
    %target = add %start, %pad
    call @_Unwind_SetGR(%frame, ${exceptionRegister}, %word) as (ptr, i32, i64)
    call @_Unwind_SetIP(%frame, %target) as (ptr, i64)
    call @free(%exception) as (ptr)
    return ${INSTALL_CONTEXT}
pass:
    return ${CONTINUE_UNWIND}
}`,

    [VISIT_ROOTS]: `(ptr, ptr) {
    $visitor = slot 16 align 8
entry(%visit: ptr, %context: ptr):
    store %visit, $visitor
    %second = ptradd $visitor, 8
    store %context, %second
    %reason = call @_Unwind_Backtrace(@__rucc_visit_step, $visitor) as (ptr, ptr) -> i32
    return
}`,

    // While a frame is being looked at, its "CFA" is its own stack pointer.
    __rucc_visit_step: `(ptr, ptr) -> i32 {
entry(%frame: ptr, %visitor: ptr):
    %table = call @_Unwind_GetLanguageSpecificData(%frame) as (ptr) -> ptr
    %address = call @_Unwind_GetIP(%frame) as (ptr) -> i64
    %start = call @_Unwind_GetRegionStart(%frame) as (ptr) -> i64
    %offset = sub %address, %start
    %row = call @__rucc_find_call(%table, %offset)
    %is_absent = icmp eq %row, 0
    br_if %is_absent, done, listed
listed:
    %base_field = ptradd %table, 4
    %kind = load i32 %base_field
    %by_stack = icmp eq %kind, 0
    br_if %by_stack, stack, framed
stack:
    %stack = call @_Unwind_GetCFA(%frame) as (ptr) -> ptr
    jump visit(%stack)
framed:
    %pointer = call @_Unwind_GetGR(%frame, ${framePointer}) as (ptr, i32) -> ptr
    jump visit(%pointer)
visit(%base: ptr):
    %visit = load ptr %visitor
    %second = ptradd %visitor, 8
    %context = load ptr %second
    call @__rucc_visit_frame(%table, %row, %base, %visit, %context)
    jump done
done:
    return 0
}`,
  };
}

/** A `CONTEXT`, and where it has some registers. */
const [CONTEXT_SIZE, RSP, RBP, RIP] = [1232, 0x98, 0xa0, 0xf8];
/** What a step learns of the frame that it leaves: the table, the establisher frame, the function, and the offset in it. */
const [TABLE, FRAME, START, OFFSET, STEP_SIZE] = [0, 8, 16, 24, 32];
const [WANTS_HANDLER, CONTINUE_SEARCH] = [1, 1];

/** Windows lets anyone walk the stack, so the thrower finds its own handler, and the personality has nothing to do. */
export const WINDOWS_UNWINDING: Record<string, string> = {
  ...COMMON,

  [PERSONALITY]: `(ptr, ptr, ptr, ptr) -> i32 {
entry(%record: ptr, %frame: ptr, %context: ptr, %dispatcher: ptr):
    return ${CONTINUE_SEARCH}
}`,

  // Moves a context on to its caller, and says whether it could.
  __rucc_step: `(ptr, ptr) -> i1 {
    $image = slot 8 align 8
entry(%context: ptr, %step: ptr):
    %rip_field = ptradd %context, ${RIP}
    %address = load i64 %rip_field
    %function = call @RtlLookupFunctionEntry(%address, $image, 0) as (i64, ptr, ptr) -> ptr
    %is_absent = icmp eq %function, 0
    br_if %is_absent, stop, unwind
unwind:
    %image = load i64 $image
    %begin = load i32 %function
    %wide_begin = zext %begin to i64
    %start = add %image, %wide_begin
    %start_field = ptradd %step, ${START}
    store %start, %start_field
    %offset = sub %address, %start
    %offset_field = ptradd %step, ${OFFSET}
    store %offset, %offset_field
    %table_field = ptradd %step, ${TABLE}
    %frame_field = ptradd %step, ${FRAME}
    %handler = call @RtlVirtualUnwind(${WANTS_HANDLER}, %image, %address, %function, %context, %table_field, %frame_field, 0) as (i32, i64, i64, ptr, ptr, ptr, ptr, ptr) -> ptr
    %data = load ptr %table_field
    %has_handler = icmp ne %handler, 0
    %table = select %has_handler, %data, 0
    store %table, %table_field
    return 1
stop:
    return 0
}`,

  [THROW]: `(i64) {
    $context = slot ${CONTEXT_SIZE} align 16
    $step = slot ${STEP_SIZE} align 8
    $digits = slot 24 align 1
entry(%word: i64):
    call @RtlCaptureContext($context) as (ptr)
    jump next
next:
    %has_frame = call @__rucc_step($context, $step)
    br_if %has_frame, look, uncaught
look:
    %table = load ptr $step
    %offset_field = ptradd $step, ${OFFSET}
    %offset = load i64 %offset_field
    %pad = call @__rucc_find_pad(%table, %offset)
    %catches = icmp ne %pad, 0
    br_if %catches, land, next
land:
    %frame_field = ptradd $step, ${FRAME}
    %frame = load ptr %frame_field
    %start_field = ptradd $step, ${START}
    %start = load i64 %start_field
    %target = add %start, %pad
    call @RtlUnwindEx(%frame, %target, 0, %word, $context, 0) as (ptr, i64, ptr, i64, ptr, ptr)
    unreachable
uncaught:
    %flushed = call @fflush(0) as (ptr) -> i32
    %text = call @_i64toa(%word, $digits, 10) as (i64, ptr, i32) -> ptr
    %length = call @strlen($digits) as (ptr) -> i64
    %end = ptradd $digits, %length
    store i8 10, %end
    %count = trunc %length to i32
    %with_newline = add %count, 1
    %first = call @_write(2, @__rucc_uncaught, 20) as (i32, ptr, i32) -> i32
    %second = call @_write(2, $digits, %with_newline) as (i32, ptr, i32) -> i32
    call @abort() as ()
    unreachable
}`,

  __rucc_uncaught: 'const = { "uncaught exception: " }',

  [VISIT_ROOTS]: `(ptr, ptr) {
    $context = slot ${CONTEXT_SIZE} align 16
    $step = slot ${STEP_SIZE} align 8
entry(%visit: ptr, %data: ptr):
    call @RtlCaptureContext($context) as (ptr)
    jump next
next:
    %rsp_field = ptradd $context, ${RSP}
    %stack = load ptr %rsp_field
    %rbp_field = ptradd $context, ${RBP}
    %pointer = load ptr %rbp_field
    %has_frame = call @__rucc_step($context, $step)
    br_if %has_frame, look, done
look:
    %table = load ptr $step
    %offset_field = ptradd $step, ${OFFSET}
    %offset = load i64 %offset_field
    %row = call @__rucc_find_call(%table, %offset)
    %is_absent = icmp eq %row, 0
    br_if %is_absent, next, listed
listed:
    %base_field = ptradd %table, 4
    %kind = load i32 %base_field
    %by_stack = icmp eq %kind, 0
    %base = select %by_stack, %stack, %pointer
    call @__rucc_visit_frame(%table, %row, %base, %visit, %data)
    jump next
done:
    return
}`,
};

/**
 * Calls from native code to JavaScript. A thunk puts its arguments in slots on its stack, and the relay takes them to the
 * frame, calls the listener, and brings the results back. Another thread waits while the event loop does that.
 */
import { type FunctionBuilder, type Program, struct } from "@rucc/builder";
import { FAULT, Frame, INNERMOST, STACK_BOUNDS } from "@rucc/module/internal";
import { callNode, defineNative, getFromNode } from "./node-api.ts";
import { native, type Pointer, SIGNAL_WORDS, type System } from "./system.ts";

/** Takes the listener, the number of a callback, the slots and their size. */
export const RELAY = "__rucc_relay";
/** Where the address of a callback leads once that is gone. */
export const STALE_CALLBACK = "__rucc_stale_callback";
/** What the listener finds in the frame, as i32: which callback is called, and whether inside a call from JavaScript. */
export const Request = { Callback: Frame.Site, IsNested: Frame.Threw } as const;
/** The sites that are the bridge's own. */
export const BridgeSite = { Stale: -1, OtherStack: -2 } as const;

const AUTO_LENGTH = -1;

export function defineRelay(program: Program, system: System): void {
  // One outlives its thread, and then has no `env` and no `queue`.
  const listener = struct({ env: "ptr", handler: "ptr", queue: "ptr", frame: "ptr", thread: "ptr", stack: ["u64", 2] });
  const request = struct({ callback: "i32", slots: "ptr", size: "u64", signal: ["u64", SIGNAL_WORDS] });
  const [at, asked] = [listener.offsets, request.offsets];
  const innermost = program.importData(INNERMOST, { threadLocal: true });
  const fault = program.import(FAULT, ["i32"], "void", { noReturn: true });
  const own = (f: FunctionBuilder, self: Pointer, field: number): Pointer => f.load("ptr", self, field);

  // If JavaScript throws or cannot run, the results are zeros.
  const dispatch = program.declare("dispatch", ["ptr", "i32", "ptr", "u64", "bool"], "bool", { local: true });
  program.define(dispatch, (f, self, callback, slots, size, isNested) => {
    const [env, frame] = [own(f, self, at.env), own(f, self, at.frame)];
    const hasRun = f.variable("bool", false);
    f.if(f.ne(env, null), () => {
      f.store(callback, frame, Request.Callback);
      f.store(f.convert(isNested, "i32"), frame, Request.IsNested);
      f.copy(f.offset(frame, Frame.Slots), slots, size);
      const scope = getFromNode(f, program, "open_handle_scope", env);
      const handler = getFromNode(f, program, "get_reference_value", env, own(f, self, at.handler));
      hasRun.set(callNode(f, program, "call_function", env, handler, handler, 0, null, f.slot("ptr")));
      callNode(f, program, "close_handle_scope", env, scope);
    });
    f.if(
      hasRun.get(),
      () => {
        f.copy(slots, f.offset(frame, Frame.Slots), size);
      },
      () => {
        f.fill(slots, 0, size);
      },
    );
    f.return(hasRun.get());
  });

  const answer = program.declare("answer", ["ptr", "ptr", "ptr", "ptr"], "void", { local: true });
  program.define(answer, (f, env, _handler, self, posted) => {
    // What is still queued as the thread ends comes with no `env`.
    f.if(f.eq(env, null), () => {
      f.store(env, self, at.env);
    });
    const [callback, size] = [f.load("i32", posted, asked.callback), f.load("u64", posted, asked.size)];
    f.call(dispatch, self, callback, own(f, posted, asked.slots), size, false);
    system.raiseSignal(f, program, f.offset(posted, asked.signal));
  });

  const post = program.declare("post", ["ptr", "i32", "ptr", "u64"], "void", { local: true, cold: true });
  program.define(post, (f, self, callback, slots, size) => {
    const posted = f.slot(request);
    const [queue, signal] = [f.atomicLoad("ptr", f.offset(self, at.queue)), f.offset(posted, asked.signal)];
    f.store(callback, posted, asked.callback);
    f.store(slots, posted, asked.slots);
    f.store(size, posted, asked.size);
    system.prepareSignal(f, program, signal);
    const isQueued = f.choose(
      f.ne(queue, null),
      () => callNode(f, program, "call_threadsafe_function", queue, posted, 0),
      () => f.const("bool", false),
    );
    f.if(f.not(isQueued), () => {
      f.fill(slots, 0, size);
      system.raiseSignal(f, program, signal);
    });
    system.awaitSignal(f, program, signal);
  });

  program.define(
    native(program.declare(RELAY, ["ptr", "i32", "ptr", "u64"], "void")),
    (f, self, callback, slots, size) => {
      f.if(f.ne(own(f, self, at.thread), innermost), () => {
        f.call(post, self, callback, slots, size);
        f.return();
      });
      const here = f.convert(slots, "u64");
      f.if(f.or(f.lt(here, f.load("u64", self, at.stack)), f.ge(here, f.load("u64", self, at.stack + 8))), () => {
        f.call(fault, BridgeSite.OtherStack);
      });
      const call = f.load("ptr", innermost);
      f.store(f.const("ptr", null), innermost);
      const hasRun = f.call(dispatch, self, callback, slots, size, f.ne(call, null));
      f.store(call, innermost);
      // The exception is pending, and is thrown again when the call returns to JavaScript.
      f.if(f.and(f.not(hasRun), f.ne(call, null)), () => {
        f.call(fault, 0);
      });
    },
  );

  program.define(native(program.declare(STALE_CALLBACK, [], "void")), (f) => {
    f.call(fault, BridgeSite.Stale);
  });

  const close = program.declare("closeListener", ["ptr", "ptr", "ptr"], "void", { local: true });
  program.define(close, (f, _env, self) => {
    f.store(f.const("ptr", null), self, at.env);
    f.atomicStore(f.const("ptr", null), f.offset(self, at.queue));
  });

  // Leaves the listener's address in the first slot.
  defineNative(program, "listen", (f, env, handler, frame) => {
    const self = f.call(program.import("calloc", ["u64", "u64"], "ptr"), 1, listener.size);
    f.store(env, self, at.env);
    f.store(frame, self, at.frame);
    f.store(f.const("ptr", innermost), self, at.thread);
    f.call(program.import(STACK_BOUNDS, ["ptr"], "void"), f.offset(self, at.stack));
    f.store(getFromNode(f, program, "create_reference", env, handler, 1), self, at.handler);
    const name = getFromNode(f, program, "create_string_utf8", env, "rucc callback", AUTO_LENGTH);
    const queue = getFromNode(
      f,
      program,
      "create_threadsafe_function",
      env,
      handler,
      null,
      name,
      0,
      1,
      self,
      close,
      self,
      answer,
    );
    callNode(f, program, "unref_threadsafe_function", env, queue);
    f.store(queue, self, at.queue);
    f.store(self, frame, Frame.Slots);
    return null;
  });
}

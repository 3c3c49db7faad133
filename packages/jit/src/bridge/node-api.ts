import type { Dynamic, FunctionBuilder, FunctionRef, Program, Value } from "@rucc/builder";
import { native, type Pointer } from "./system.ts";

/** Calls Node-API through the addon's runtime, which takes each argument as a word. Gives whether it succeeded. */
export function callNode(
  f: FunctionBuilder,
  program: Program,
  name: string,
  ...args: (Pointer | FunctionRef | number | string | null)[]
): Value<"bool"> {
  const params = args.map(() => "ptr" as const);
  const words = args.map((arg) => (typeof arg === "number" ? f.convert(f.const("i64", arg), "ptr") : arg));
  return f.eq(f.call(program.import(`napi_${name}`, params, "i32"), ...words), 0);
}

/** Defines a function that JavaScript calls with a value of its own. `body` gives one back, or null for undefined. */
export function defineNative(
  program: Program,
  name: string,
  body: (f: FunctionBuilder, env: Pointer, argument: Pointer, frame: Pointer) => Pointer | null,
): void {
  program.define<Dynamic[], Dynamic>(
    native(program.declare(`native.${name}`, ["ptr", "ptr"], "ptr")),
    (f, env, info) => {
      const [count, argument, frame] = [f.slot("u64"), f.slot("ptr"), f.slot("ptr")];
      f.store(f.const("u64", 1), count);
      callNode(f, program, "get_cb_info", env as Pointer, info as Pointer, count, argument, null, frame);
      f.return(body(f, env as Pointer, f.load("ptr", argument), f.load("ptr", frame)));
    },
  );
}

/** As `callNode`, for a function whose last parameter is where it puts its result. That is null if it fails. */
export function getFromNode(
  f: FunctionBuilder,
  program: Program,
  name: string,
  ...args: (Pointer | FunctionRef | number | string | null)[]
): Pointer {
  const result = f.slot("ptr");
  return f.select(callNode(f, program, name, ...args, result), f.load("ptr", result), null);
}

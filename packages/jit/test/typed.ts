// Checked by types.test.ts, and never run.
import { Program, struct } from "@rucc/builder";
import { callback, jit } from "../src/index.ts";

const program = new Program();
const mixed = program.declare("mixed", ["u8", "i64", "ptr", "bool"], "u64");
const unary = program.import("unary", ["u32"], "f64");
using code = jit(program.module, { imports: { log: (value) => value, unary: callback(unary, (x) => x / 2) } });

const call = code.function(mixed);
const pointer = callback({ params: ["ptr"], result: "void" }, (address) => address + 1n);
call(1, 2, pointer, true) satisfies bigint;
code.function("mixed")(1, "anything") satisfies number;
// @ts-expect-error -- too few arguments
call(1, 2n, null);
// @ts-expect-error -- a bigint for a u8
call(1n, 2n, null, true);
// @ts-expect-error -- an object for a pointer
call(1, 2n, {}, true);
// @ts-expect-error -- the result is a bigint
call(1, 2n, "text", true) satisfies number;
// @ts-expect-error -- a string for an f64
callback(unary, () => "text");

const point = struct({ x: "f64", y: "f64" });
const split = code.function(program.declare("split", [point], ["f64", "i64"]));
split({ x: 1, y: 2 }) satisfies [number, bigint];
// @ts-expect-error -- a field is missing
split({ x: 1 });

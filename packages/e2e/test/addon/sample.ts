import { Program, struct } from "@rucc/builder";

/** The module that use.cjs tries. */
export function sample() {
  const program = new Program();
  const point = struct({ x: "f64", y: "f64" });
  const calls = program.global(Int32Array.of(0), { threadLocal: true });
  const start = program.global(Int32Array.of(0));
  program.function("add", ["i32", "i32"], "i32", (f, left, right) => f.return(f.add(left, right)));
  program.function("sum", ["ptr", "u64"], "f64", (f, values, length) => {
    const total = f.variable("f64", 0);
    f.for(0, length, (index) => total.set(f.add(total.get(), f.load("f64", f.element("f64", values, index)))));
    f.return(total.get());
  });
  program.function("length", ["ptr"], "u64", (f, text) =>
    f.return(f.call(program.import("strlen", ["ptr"], "u64"), text)),
  );
  program.function("divide", ["u32", "u32"], ["u32", "u32"], (f, left, right) => {
    f.at({ file: "sample.src", line: 4 });
    f.return(f.div(left, right), f.rem(left, right));
  });
  program.function("flip", [point], point, (f, given) => {
    const flipped = f.slot(point);
    f.store(f.load("f64", given), flipped, 8);
    f.store(f.load("f64", given, 8), flipped);
    f.return(flipped);
  });
  program.function("count", [], "i32", (f) => {
    f.store(f.add(f.load("i32", calls), 1), calls);
    f.return(f.add(f.load("i32", start), f.load("i32", calls)));
  });
  program.function("raise", ["i64"], "void", (f, word) => f.throw(word));
  program.function("deep", ["ptr"], "i32", (f, outer) =>
    f.return(f.add(f.call(f.self, f.slot("i32")), f.load("i32", outer))),
  );
  // Node has a function of this name.
  const own = program.function("uv_version", [], "i32", (f) => f.return(7), { inline: "never" });
  program.function('odd "name" */ \u2028', [], "i32", (f) => f.return(f.call(own)));
  program.function("__proto__", [], "bool", (f) => f.return(true));
  program.function("secret", [], "void", () => {}).symbol.visibility = "hidden";
  const { symbol } = program.function("begin", [], "void", (f) => f.store(f.const("i32", 100), start), { local: true });
  program.module.initializers.push({ kind: "constructor", priority: 65535, symbol });
  return program.module;
}

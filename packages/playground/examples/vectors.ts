// At -O2 this loop is rotated and then vectorised. Look for "vectorise-loops" among the passes.
import { Program } from "rucc";

const program = new Program();
const printf = program.import("printf", ["ptr"], "i32", { variadic: true });

const sum = program.declare("sum", ["ptr", "u64"], "i32", { inline: "never" });
program.define(sum, (f, values, length) => {
  const total = f.variable("i32", 0);
  f.for(0, length, (index) => {
    total.set(f.add(total.get(), f.load("i32", f.element("i32", values, index))));
  });
  f.return(total.get());
});

const squares = program.constant(Int32Array.from({ length: 100 }, (_, n) => n * n));
program.function("main", [], "i32", (f) => {
  f.call(printf, "the sum is %d\n", f.call(sum, squares, 100));
  f.return(0);
});

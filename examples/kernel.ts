/** A numeric kernel over a `Float64Array`, specialised as it is compiled: a polynomial's coefficients become constants. */
import { fileURLToPath } from "node:url";
import { Program, type Value } from "rucc";
import { jit } from "rucc/jit";

/** Compiles a function that sums the polynomial over an array. The highest power's coefficient comes first. */
export function compileKernel([leading, ...rest]: readonly number[]): (values: Float64Array) => number {
  const program = new Program();
  const kernel = program.function("kernel", ["ptr", "u64"], "f64", (f, values, length) => {
    const sum = f.variable("f64", 0);
    f.for(0, length, (index) => {
      const x = f.load("f64", f.element("f64", values, index));
      // Horner's rule. This loop runs now, and leaves straight-line code.
      let y: Value<"f64"> = f.const("f64", leading);
      for (const coefficient of rest) y = f.add(f.mul(y, x), coefficient);
      sum.set(f.add(sum.get(), y));
    });
    f.return(sum.get());
  });
  const run = jit(program.module, { level: 2 }).function(kernel);
  return (values) => run(values, values.length);
}

/** The start of the series for e to the x. */
export const EXPONENTIAL = [1 / 5040, 1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1, 1];

export function midpoints(count: number): Float64Array {
  return Float64Array.from({ length: count }, (_, index) => (index + 0.5) / count);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const points = midpoints(1_000_000);
  const area = compileKernel(EXPONENTIAL)(points) / points.length;
  console.log(`the area under e^x from 0 to 1 is ${area.toFixed(4)}`);
}

// This is type-checked and never run.
import { type FunctionBuilder, type FunctionRef, Program, struct, type Type, type Value } from "../../src/index.ts";

const program = new Program();
const point = struct({ x: "f64", y: "f64" });
const printf = program.import("printf", ["ptr"], "i32", { variadic: true });
const pow = program.import("pow", ["f64", "f64"], "f64");
const exit = program.import("exit", ["i32"], "void");

program.function("typed", ["i32", "f64", point], "f64", (f, n, x, p) => {
  const total = f.variable("f64", 0);
  f.for(0, n, (index) => total.set(f.add(total.get(), f.convert(index, "f64"))));
  f.call(printf, "%d %s\n", f.shl(n, f.const("u8", 1)), "text");
  f.callPointer({ params: ["i32"], result: "void" }, p, 1);
  f.callPointer(printf, p, "%d", n);
  f.return(f.call(pow, f.load("f64", p, point.offsets.y), 2));
  f.tailCall(f.self, 1, x, p);

  // @ts-expect-error the operands differ
  f.add(n, x);
  // @ts-expect-error a float has no bits to shift
  f.shl(x, 1);
  // @ts-expect-error a bigint is not a float
  f.mul(x, 2n);
  // @ts-expect-error a condition is a bool
  f.if(n, () => f.trap());
  // @ts-expect-error a loop's condition is a callback
  f.while(f.gt(n, 0), () => f.trap());
  // @ts-expect-error the variable is a float
  total.set(n);
  // @ts-expect-error a variable is not a value
  f.neg(total);
  // @ts-expect-error there is no such type
  f.load("int", p);
  // @ts-expect-error there is no such field
  f.load("f64", p, point.offsets.z);
  // @ts-expect-error too few arguments
  f.call(pow, x);
  // @ts-expect-error too many arguments
  f.call(pow, x, x, x);
  // @ts-expect-error an argument of the wrong type
  f.call(pow, x, n);
  // @ts-expect-error an unnamed number has no type
  f.call(printf, "%d", 1);
  // @ts-expect-error there is no result
  f.neg(f.call(exit, 0));
  // @ts-expect-error the result is a float
  f.return(n);
  // @ts-expect-error there must be a result
  f.return();
  // @ts-expect-error the results differ
  f.tailCall(exit, 0);
});

// @ts-expect-error a ptr cannot be a number
program.constant([["ptr", 1]]);

/** A front end that learns its types as it runs needs no casts. */
export function dynamic(f: FunctionBuilder, callee: FunctionRef, types: Type[], args: Value[]): Value {
  const [left, right] = args;
  f.if(left, () => f.return(f.call(callee, ...args)));
  f.variable(types[0], left).set(right);
  f.return();
  program.function("dynamic", types, types[0], (g, ...params) => g.return(g.shl(g.sqrt(params[0]), right)));
  return f.add(f.call(callee, ...args), f.not(right));
}

export const anyFunction: FunctionRef[] = [printf, pow, exit];

{
  const later: FunctionRef = program.declare("later", ["i32"], "i32");
  program.define(later, (f, x) => f.return(x));
  const pair = program.function("pair", [], ["i32", "f64"], (f) => f.return(1, 2.5));
  program.function("user", ["bool"], "f64", (f, test) => {
    const [whole, real] = f.call(pair);
    // @ts-expect-error -- each result has its own type
    f.add(whole, real);
    f.return(
      f.choose(
        test,
        () => real,
        () => f.throw(1),
      ),
    );
  });
}

// The builder: structured control flow and variables, and no SSA to think about.
import { Program } from "rucc";

const program = new Program();
const printf = program.import("printf", ["ptr"], "i32", { variadic: true });

program.function("main", [], "i32", (f) => {
  const limit = f.const("i32", 50);
  const crossedOut = f.slot("bool", 50);
  f.fill(crossedOut, 0, 50);

  f.for(2, limit, (number) => {
    f.if(f.load("bool", crossedOut, number), () => f.continue());
    f.call(printf, "%d is prime\n", number);
    const multiple = f.variable("i32", f.mul(number, number));
    f.while(
      () => f.lt(multiple.get(), limit),
      () => f.store(f.const("bool", true), crossedOut, multiple.get()),
      () => multiple.set(f.add(multiple.get(), number)),
    );
  });
  f.return(0);
});

/** What the builder promises of variables and struct results, in the interpreter and at every level. */
import { Program, struct } from "@rucc/builder";
import { Interpreter, verifyModule } from "@rucc/ir";
import { describe, expect, test } from "vitest";
import { jit } from "../../src/index.ts";

/** `build` gives the body of a function from an i32 to an i32. */
function expectResult(build, argument, expected, { interpret = true } = {}) {
  const program = new Program();
  const main = program.declare("main", ["i32"], "i32");
  let later;
  program.define(main, (f, n) => void (later = build(f, n, program)));
  later?.();
  verifyModule(program.module);
  if (interpret) expect(Number(new Interpreter(program.module).call("main", [argument])[0])).toBe(expected);
  for (const level of [0, 1, 2]) {
    const code = jit(program.module, { level });
    expect([level, code.function(main)(argument)]).toEqual([level, expected]);
    code.dispose();
  }
}

const SETJMP = { params: ["ptr"], result: "i32" };
const setjmpOf = (program) => program.import("_setjmp", ["ptr"], "i32");
const longjmpOf = (program) => program.import("_longjmp", ["ptr", "i32"], "void");

describe("after a second return", () => {
  const ways = {
    directly: (f, program, buffer) => f.call(setjmpOf(program), buffer),
    "as sigsetjmp": (f, program, buffer) => f.call(program.import("__sigsetjmp", ["ptr", "i32"], "i32"), buffer, 0),
    "only declared": (f, program, buffer) => f.call(program.declare("_setjmp", ["ptr"], "i32"), buffer),
    "with another type": (f, program, buffer) => f.callPointer(SETJMP, setjmpOf(program), buffer),
    "through a table": (f, program, buffer) =>
      f.callPointer(SETJMP, f.load("ptr", program.global([["ptr", setjmpOf(program)]])), buffer),
  };
  const counting = (f, n, program, save) => {
    const [buffer, room] = [f.slot("u64", 64), f.slot("i32")];
    const [count, half] = [f.variable("i32", 0), f.variable("f64", 0)];
    f.store(n, room);
    save(f, program, buffer);
    f.if(f.lt(count.get(), n), () => {
      count.set(f.add(count.get(), 1));
      half.set(f.add(half.get(), 0.5));
      f.store(f.add(f.load("i32", room), 100), room);
      f.call(longjmpOf(program), buffer, 1);
    });
    f.return(f.add(f.add(count.get(), f.convert(half.get(), "i32")), f.load("i32", room)));
  };

  test.each(Object.keys(ways))("variables and slots have their last values, with setjmp called %s", (way) => {
    expectResult((f, n, program) => counting(f, n, program, ways[way]), 4, 410);
  });

  test("so they do if the address of setjmp is taken only by a later function", () => {
    const build = (f, n, program) => {
      const find = program.declare("find", [], "ptr");
      counting(f, n, program, (_f, _program, buffer) => f.callPointer(SETJMP, f.call(find), buffer));
      return () => program.define(find, (g) => g.return(setjmpOf(program)));
    };
    expectResult(build, 4, 410);
  });

  test("so they do if only the type says that it returns twice", () => {
    const save = (f, program, buffer) => {
      const address = f.call(program.import("dlsym", ["ptr", "ptr"], "ptr"), null, "_setjmp");
      f.callPointer({ ...SETJMP, returnsTwice: true }, address, buffer);
    };
    expectResult((f, n, program) => counting(f, n, program, save), 4, 410, { interpret: false });
  });

  test("so they do after setcontext", () => {
    const build = (f, n, program) => {
      const [context, count] = [f.slot("u128", 512), f.variable("i32", 0)];
      f.call(program.import("getcontext", ["ptr"], "i32"), context);
      count.set(f.add(count.get(), 1));
      f.if(f.lt(count.get(), n), () => f.call(program.import("setcontext", ["ptr"], "i32"), context));
      f.return(count.get());
    };
    expectResult(build, 5, 5, { interpret: false });
  });

  test("a value that a later turn has computed again is the latest", () => {
    const build = (f, n, program) => {
      const buffer = f.slot("u64", 64);
      f.for(0, n, (index) => {
        const [value, overflowed] = f.addOverflow(index, 2 ** 31 - 2);
        const caught = () => f.return(f.add(f.select(overflowed, f.and(value, 15), 100), f.mul(index, 10)));
        f.if(f.eq(index, 0), () => f.if(f.ne(f.call(setjmpOf(program), buffer), 0), caught));
        f.if(f.eq(index, 3), () => f.call(longjmpOf(program), buffer, 1));
      });
      f.return(-1);
    };
    expectResult(build, 9, 31);
  });

  test("a variable whose declaration was skipped is zero", () => {
    const build = (f, n, program) => {
      let skipped;
      f.call(setjmpOf(program), f.slot("u64", 64));
      f.if(
        f.lt(n, 0),
        () => (skipped = ["i32", process.arch === "x64" ? "f80" : "f64", "i128"].map((type) => f.variable(type, 7))),
      );
      f.return(skipped.reduce((sum, each) => f.add(sum, f.convert(each.get(), "i32")), n));
    };
    expectResult(build, 3, 3);
  });
});

describe.each([1, 40])("a struct result of %d words", (words) => {
  const box = struct({ first: "i32", rest: ["i32", words] });
  const boxing = (program) =>
    program.function("box", ["i32"], box, (f, value) => {
      const room = f.slot(box);
      for (const offset of [0, box.size - 4]) f.store(value, room, offset);
      f.return(room);
    });
  /** Sums what a call gave `depth` turns before, through a chain of variables. */
  const delayed = (depth, { hold = (_f, pointer) => pointer, before = () => {}, offset = 0 } = {}) => {
    return (f, n, program) => {
      const make = boxing(program);
      const zero = hold(f, f.call(make, 0), program);
      const [chain, sum] = [Array.from({ length: depth }, () => f.variable("ptr", zero)), f.variable("i32", 0)];
      before(f, program);
      f.for(0, n, (index) => {
        const oldest = chain[0].get();
        chain.slice(1).forEach((next, place) => chain[place].set(next.get()));
        chain.at(-1).set(null);
        chain.at(-1).set(hold(f, f.call(make, f.and(index, 7)), program));
        sum.set(f.add(f.mul(sum.get(), 3), f.load("i32", oldest, offset)));
        sum.set(f.and(sum.get(), 0xffffff));
      });
      f.return(sum.get());
    };
  };
  const expected = (depth, turns) => {
    let sum = 0;
    for (let index = 0; index < turns; index++) sum = (sum * 3 + (index < depth ? 0 : (index - depth) & 7)) & 0xffffff;
    return sum;
  };
  const holds = {
    "its address": {},
    "its end": { hold: (f, pointer) => f.offset(pointer, box.size), offset: -4 },
    "a choice": { hold: (f, pointer) => f.select(f.ne(pointer, null), pointer, null) },
    "it beside setjmp": { before: (f, program) => f.call(setjmpOf(program), f.slot("u64", 64)) },
  };

  test.each([1, 2, 5, 63, 70])("lasts while %d variables pass it on", (depth) => {
    expectResult(delayed(depth), 100, expected(depth, 100));
  });

  test.each(Object.keys(holds))("takes no more stack in a long loop when variables hold %s", (name) => {
    expectResult(delayed(3, holds[name]), 30, expected(3, 30));
    expectResult(delayed(3, holds[name]), 1e6, expected(3, 1e6), { interpret: false });
  });

  let count = 0;
  test.each([
    ["an address outside it", { hold: (f, pointer) => f.offset(pointer, -4096), offset: 4096 }],
    ["an address that was an integer", { hold: (f, pointer) => f.convert(f.convert(pointer, "u64"), "ptr") }],
    [
      "what a callee gave back",
      {
        hold: (f, pointer, program) =>
          f.call(
            program.function(`same${count++}`, ["ptr"], "ptr", (g, given) => g.return(given)),
            pointer,
          ),
      },
    ],
  ])("lasts while variables hold %s", (_, options) => {
    expectResult(delayed(3, options), 30, expected(3, 30));
  });

  test.each(["here", "in a callee that is defined later"])("lasts when its address is stored %s", (where) => {
    const build = (f, n, program) => {
      const [make, list, sum] = [boxing(program), program.global(80), f.variable("i32", 0)];
      const keep = program.declare("keep", ["ptr", "i32"], "void");
      const store = (g, pointer, index) => g.store(pointer, g.element("ptr", list, index));
      f.for(0, n, (index) => {
        const made = f.call(make, index);
        if (where === "here") store(f, made, index);
        else f.call(keep, made, index);
      });
      f.for(0, n, (index) => sum.set(f.add(sum.get(), f.load("i32", f.load("ptr", f.element("ptr", list, index))))));
      f.return(sum.get());
      return () => program.define(keep, store);
    };
    expectResult(build, 10, 45);
  });

  test("takes no more stack when callees only read it", () => {
    const build = (f, n, program) => {
      const [make, sum] = [boxing(program), f.variable("i32", 0)];
      const read = program.declare("read", ["ptr", "i32"], "i32");
      f.for(0, n, (index) => {
        const made = f.call(make, f.and(index, 1));
        const length = f.convert(f.call(program.import("strlen", ["ptr"], "u64"), made), "i32");
        sum.set(f.add(sum.get(), f.add(length, f.call(read, made, 2))));
      });
      f.return(sum.get());
      return () =>
        program.define(read, (g, pointer, depth) => {
          g.if(g.gt(depth, 0), () => g.return(g.call(read, pointer, g.sub(depth, 1))));
          g.return(g.load("i32", pointer));
        });
    };
    expectResult(build, 1e6, 1e6, { interpret: false });
  });

  test("lasts when longjmp makes its call run again, unless it escapes, which is refused", () => {
    const build = (escapes) => (f, n, program) => {
      const [make, buffer, count] = [boxing(program), f.slot("u64", 64), f.variable("i32", 0)];
      const [old, latest] = [f.variable("ptr", null), f.variable("ptr", null)];
      f.call(setjmpOf(program), buffer);
      count.set(f.add(count.get(), 1));
      old.set(latest.get());
      latest.set(f.call(make, count.get()));
      if (escapes) f.store(latest.get(), program.global(8));
      f.if(f.lt(count.get(), n), () => f.call(longjmpOf(program), buffer, 1));
      f.return(f.add(f.mul(f.load("i32", old.get()), 100), f.load("i32", latest.get())));
    };
    expectResult(build(false), 9, 809);
    expect(() => expectResult(build(true), 9, 809)).toThrow("a longjmp would take its memory back");
  });
});

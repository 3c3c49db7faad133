import { Program } from "@rucc/builder";
import { expect, test } from "vitest";
import { jit } from "../src/index.ts";

test.each([0, 2])("at level %i a throw passes through the C library and from one module to another", (level) => {
  const inner = new Program();
  const compare = inner.function("compare", ["ptr", "ptr"], "i32", (f, left) => f.throw(f.load("i64", left)));
  using thrower = jit(inner.module, { level });

  const outer = new Program();
  const attempt = outer.function("attempt", ["ptr", "i64"], "i64", (f, items, kept) => {
    const qsort = outer.import("qsort", ["ptr", "u64", "u64", "ptr"], "void");
    f.try(() => f.call(qsort, items, 2, 8, outer.import("compare", ["ptr", "ptr"], "i32")), {
      catch: (word) => f.return(f.add(word, kept)),
    });
    f.return(0);
  });
  // Each time, the tables of the last must be gone.
  for (let round = 0; round < 3; round++) {
    using catcher = jit(outer.module, { level, imports: { compare: thrower.address(compare) } });
    expect(catcher.function(attempt)(BigInt64Array.of(7n, 7n), round)).toBe(BigInt(7 + round));
  }
});

function collecting(during) {
  const program = new Program();
  const move = program.function("move", ["ptr", "ptr"], "void", (f, root) =>
    f.store(f.add(f.load("i64", root), 100), root),
  );
  program.function("keep", ["i64"], "i64", (f, word) => {
    const object = f.convert(word, "ref");
    f.call(program.import("during", [], "void"));
    f.visitRoots(move);
    f.return(f.convert(object, "i64"));
  });
  return jit(program.module, { level: 2, imports: { during } });
}

test("the roots are visited", () => {
  using code = collecting(() => {});
  expect(code.function("keep")(8)).toBe(108n);
});

test("code with references is not entered again from JavaScript, since no walk could reach its outer frames", () => {
  using code = collecting(() => code.function("keep")(1));
  expect(() => code.function("keep")(8)).toThrow("@keep was called from a callback of code that has refs");
});

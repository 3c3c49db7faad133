import { expect, test } from "vitest";
import { Program } from "../src/index.ts";
import { interpreted } from "./run.ts";

test("variables become block parameters, and no slot is left", async () => {
  const program = new Program();
  program.function("gcd", ["u32", "u32"], "u32", (f, x, y) => {
    const [a, b] = [f.variable("u32", x), f.variable("u32", y)];
    f.while(
      () => f.ne(b.get(), 0),
      () => {
        const rest = f.rem(a.get(), b.get());
        a.set(b.get());
        b.set(rest);
      },
    );
    f.return(a.get());
  });
  expect(String(program)).not.toMatch(/load|store|slot/);
  await expect(String(program)).toMatchFileSnapshot("golden/gcd.rir");
});

test("choose evaluates one side only", () => {
  const run = interpreted(["i32"], "i32", (f, x) =>
    f.return(
      f.choose(
        f.ne(x, 0),
        () => f.div(f.const("i32", 60), x),
        () => -1,
      ),
    ),
  );
  expect([run(0), run(5)]).toEqual([-1n, 12n]);
});

test("a function needs no return after branches that all return, or after a loop with no way out", () => {
  const run = interpreted(["i32"], "i32", (f, x) => {
    const count = f.variable("i32", x);
    f.if(
      f.lt(x, 0),
      () => f.return(0),
      () =>
        f.loop(() =>
          f.if(
            f.gt(count.get(), 100),
            () => f.return(count.get()),
            () => count.set(f.mul(count.get(), 2)),
          ),
        ),
    );
  });
  expect([run(-1), run(3)]).toEqual([0n, 192n]);
});

test("tail calls need no stack, and a function may be built in the middle of another", () => {
  const program = new Program();
  const odd = program.declare("odd", ["u32"], "bool");
  const step = (other, base) => (f, n) => {
    f.if(f.eq(n, 0), () => f.return(base));
    if (base) f.tailCall(other, f.sub(n, 1));
    else f.tailCallPointer(other, other, f.sub(n, 1));
  };
  const body = (f, n) => {
    program.define(odd, step(f.self, false));
    step(odd, true)(f, n);
  };
  const even = interpreted(["u32"], "bool", body, program);
  expect([even(200_000) !== 0n, even(7) !== 0n]).toEqual([true, false]);
});

/** Random structured code, made both with the builder and as JavaScript text. */
function randomCode(seed) {
  let state = seed * 7919 + 1;
  let labelCount = 0;
  const below = (count) => (state = (state * 48271) % 0x7fffffff) % count;
  const sequence = (depth, outer) => {
    const parts = Array.from({ length: 1 + below(3) }, () => statement(depth, outer));
    return { js: parts.map(({ js }) => js).join("\n"), build: (env) => parts.forEach(({ build }) => build(env)) };
  };
  const statement = (depth, outer) => {
    const [a, b, k, name] = [below(4), below(4), below(5), `l${labelCount++}`];
    const inner = (kind) => sequence(depth - 1, kind === undefined ? outer : [...outer, { name, kind }]);
    const labelled = (part, env) => (label) => part.build({ ...env, [name]: label });
    const holds = ({ f, v }) => f.lt(f.and(v[a].get(), 7), k + 1);
    const choice = depth === 0 ? 0 : below(9);
    if (choice === 1) {
      const [yes, no] = [inner(), inner()];
      const build = (env) =>
        env.f.if(
          holds(env),
          () => yes.build(env),
          () => no.build(env),
        );
      return { js: `if ((v[${a}] & 7) < ${k + 1}) { ${yes.js} } else { ${no.js} }`, build };
    }
    if (choice === 2) {
      const part = inner("loop");
      const build = (env) =>
        env.f.for(0, env.f.const("i32", k), (index, label) => {
          env.v[a].set(env.f.xor(env.v[a].get(), index));
          labelled(part, env)(label);
        });
      return { js: `${name}: for (let i = 0; i < ${k}; i++) { v[${a}] ^= i; ${part.js} }`, build };
    }
    if (choice === 3) {
      const part = inner("loop");
      const build = (env) => {
        const left = env.f.variable("i32", k);
        env.f.while(
          () => env.f.gt(left.get(), 0),
          labelled(part, env),
          () => left.set(env.f.sub(left.get(), 1)),
        );
      };
      return { js: `${name}: for (let n = ${k}; n > 0; n--) { ${part.js} }`, build };
    }
    if (choice === 4) {
      const [one, two, rest] = [inner("switch"), inner("switch"), inner("switch")];
      const build = (env) => {
        const cases = [[[-1, 0], labelled(one, env)], [k + 1, labelled(two, env)]]; // prettier-ignore
        env.f.switch(env.f.rem(env.v[a].get(), 4), cases, labelled(rest, env));
      };
      const js = `case -1: case 0: ${one.js}; break; case ${k + 1}: ${two.js}; break; default: ${rest.js}`;
      return { js: `${name}: switch (v[${a}] % 4) { ${js} }`, build };
    }
    if (choice === 5) {
      const part = inner("block");
      return { js: `${name}: { ${part.js} }`, build: (env) => env.f.block(labelled(part, env)) };
    }
    if (choice >= 6 && outer.length > 0) {
      const target = outer[below(outer.length)];
      const jump = target.kind === "loop" && below(2) === 0 ? "continue" : "break";
      const innermost = outer.findLast(({ kind }) => kind === "loop" || (kind === "switch" && jump === "break"));
      const go = (env) => env.f[jump](target === innermost ? undefined : env[target.name]);
      if (choice === 6) return { js: `${jump} ${target.name};`, build: go };
      return {
        js: `if ((v[${a}] & 7) < ${k + 1}) ${jump} ${target.name};`,
        build: (env) => env.f.if(holds(env), () => go(env)),
      };
    }
    const build = ({ f, v }) => v[a].set(f.add(f.mul(v[a].get(), 31), f.add(v[b].get(), k)));
    return { js: `v[${a}] = (Math.imul(v[${a}], 31) + v[${b}] + ${k}) | 0;`, build };
  };
  return sequence(5, []);
}

test("random structured code does what the same JavaScript does", () => {
  for (let seed = 0; seed < 300; seed++) {
    const { js, build } = randomCode(seed);
    const reference = new Function("x", `const v = [x, 1, 2, 3]; ${js}; return v[0] ^ v[1] ^ v[2] ^ v[3];`);
    const run = interpreted(["i32"], "i32", (f, x) => {
      const v = [x, 1, 2, 3].map((initial) => f.variable("i32", initial));
      build({ f, v });
      f.return(v.map((variable) => variable.get()).reduce((left, right) => f.xor(left, right)));
    });
    for (const x of [0, 5, -77]) expect(Number(run(x)), `seed ${seed}`).toBe(reference(x));
  }
});

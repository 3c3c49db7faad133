/**
 * Random programs with handlers, references, tail calls and several results. Each part has two forms: `build` adds its code
 * with the builder, and `run` does the same in JavaScript, whose own `try` is the reference.
 *
 * There is no heap. A reference is its number times 2^32, plus twice the collections so far, and a collection adds 2 to each
 * even root. One that was missed, or visited twice, then has the wrong number.
 */
import { Random } from "@rucc/base/internal";
import { Program } from "@rucc/builder";

const FUNCTION_COUNT = 5;
const VARIABLE_COUNT = 5;
const SLOT_COUNT = 2;
const RESULTS = [["i64"], ["ref"], ["ref", "i64"], ["i64", "f64", "ref", "ref", "i64", "ref", "i64"]];

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const wrap = (value) => BigInt.asIntN(64, value);
const ZERO = { i64: 0n, ref: 0n, f64: 0 };

/** How JavaScript leaves the statements around it. */
class Exit {
  how;
  values;

  constructor(how, values) {
    this.how = how;
    this.values = values;
  }
}

function catching(how, action) {
  try {
    action();
  } catch (exit) {
    if (!(exit instanceof Exit) || exit.how !== how) throw exit;
    return exit;
  }
}

const variable = (type, index) => ({ run: (s) => s[type][index], build: (c) => c[type][index].get() });

/** In JavaScript a reference is twice its number, or the odd word that it is. */
const numberOf = ({ f, epoch }, ref) => {
  const word = f.convert(ref, "i64");
  const moved = f.sub(word, f.load("i64", epoch));
  return f.select(f.eq(f.and(word, 1), 0), f.add(f.shr(moved, 31), f.mul(f.and(moved, 0xffffffff), 77)), word);
};

class Generator {
  constructor(seed) {
    this.random = new Random(seed);
    this.functions = [];
    const results = this.random.pick(RESULTS);
    // Each calls only those before it.
    for (let index = 0; index < FUNCTION_COUNT; index++) {
      const { random } = this;
      const func = {
        params: times(random.pick([0, 1, 2, 3, 5, 9, 14, 20]), () => random.pick(["i64", "ref", "ref", "f64"])),
        results: random.chance(0.6) ? results : random.pick(RESULTS),
        options: { convention: random.chance(0.6) ? "tail" : undefined, local: true },
      };
      func.options.inline = index < 2 ? random.pick(["always", undefined]) : random.pick([undefined, "never"]);
      func.hasSlots = random.chance(0.3);
      func.body = this.sequence({ func, depth: 0, exits: [], isGuarded: false }, 3 + random.below(5));
      func.end = this.returning(func);
      this.functions.push(func);
    }
  }

  value(type, depth = 0) {
    const { random } = this;
    const kind = depth > 1 ? random.below(2) : random.below(7);
    if (kind === 0 || kind > 4) return variable(type, random.below(VARIABLE_COUNT));
    if (kind === 1) {
      const constant = type === "f64" ? random.below(99) : BigInt(2 * random.below(99) + 1);
      return { run: () => constant, build: ({ f }) => f.const(type, constant) };
    }
    const part = (of) => this.value(of, depth + 1);
    if (kind === 2) {
      const [test, x, y] = [this.condition(depth + 1), part(type), part(type)];
      return {
        run: (s) => (test.run(s) ? x : y).run(s),
        build: (c) => c.f.select(test.build(c), x.build(c), y.build(c)),
      };
    }
    const x = part("i64");
    if (type === "f64")
      return { run: (s) => Number(x.run(s) & 255n), build: (c) => c.f.convert(c.f.and(x.build(c), 255), type) };
    if (type === "ref") {
      const allocate = ({ f, epoch }, number) => f.add(f.shl(f.and(number, 255), 32), f.load("i64", epoch));
      return { run: (s) => 2n * (x.run(s) & 255n), build: (c) => c.f.convert(allocate(c, x.build(c)), type) };
    }
    const y = this.integerOf(random.pick(["i64", "ref", "ref", "f64"]), depth + 1);
    return { run: (s) => wrap(3n * x.run(s) + y.run(s)), build: (c) => c.f.add(c.f.mul(x.build(c), 3), y.build(c)) };
  }

  integerOf(type, depth) {
    const x = this.value(type, depth);
    return {
      run: (s) => BigInt(x.run(s)),
      build: (c) => (type === "ref" ? numberOf(c, x.build(c)) : c.f.convert(x.build(c), "i64")),
    };
  }

  condition(depth = 0) {
    if (this.random.chance(0.2)) {
      const [x, y] = times(2, () => this.value("ref", depth + 1));
      return { run: (s) => x.run(s) === y.run(s), build: (c) => c.f.eq(x.build(c), y.build(c)) };
    }
    const [x, bit] = [this.value("i64", depth + 1), 2n << BigInt(this.random.below(3))];
    return { run: (s) => (x.run(s) & bit) !== 0n, build: (c) => c.f.ne(c.f.and(x.build(c), bit), 0) };
  }

  sequence(where, count = 1 + this.random.below(3)) {
    const parts = times(count, () => this.statement({ ...where, depth: where.depth + 1 }));
    return { run: (s) => parts.forEach((part) => part.run(s)), build: (c) => parts.forEach((part) => part.build(c)) };
  }

  statement(where) {
    const simple = ["assign", "assign", "trace", "trace", "collect", "call", "call", "leave", "slot", "alloca"];
    const nested = ["branch", "loop", "attempt", "attempt", "attempt", "skip"];
    return this[this.random.pick(where.depth > 2 ? simple : [...simple, ...nested])](where);
  }

  assign() {
    const type = this.random.pick(["i64", "ref", "ref", "f64"]);
    const [index, x] = [this.random.below(VARIABLE_COUNT), this.value(type)];
    return { run: (s) => (s[type][index] = x.run(s)), build: (c) => c[type][index].set(x.build(c)) };
  }

  trace() {
    const x = this.integerOf(this.random.pick(["i64", "ref", "ref", "f64"]));
    return { run: (s) => s.trace(x.run(s)), build: (c) => c.trace(c.f, x.build(c)) };
  }

  collect() {
    return { run() {}, build: (c) => c.f.call(c.collect) };
  }

  slot({ func }) {
    if (!func.hasSlots) return this.collect();
    const [at, index] = [this.random.below(SLOT_COUNT), this.random.below(VARIABLE_COUNT)];
    return {
      run: (s) => ([s.ref[index], s.slots[at]] = [s.slots[at], s.ref[index]]),
      build({ f, ref, slots }) {
        const held = f.load("ref", slots, 8 * at);
        f.store(ref[index].get(), slots, 8 * at);
        ref[index].set(held);
      },
    };
  }

  /** It gives the function a frame of no fixed size. */
  alloca(where) {
    if (this.random.chance(0.8)) return this.trace();
    const [x, call] = [this.value("i64"), this.call(where)];
    return {
      run(s) {
        const held = x.run(s);
        call.run(s);
        s.trace(held);
      },
      build(c) {
        const held = x.build(c);
        const room = c.f.alloca("i64", c.f.add(c.f.and(held, 7), 1));
        c.f.store(held, room);
        call.build(c);
        c.trace(c.f, c.f.load("i64", room));
      },
    };
  }

  /** Its `build` gives the arguments of the builder's `callPointer`. */
  invocation(callee) {
    const args = callee.params.map((type) => this.value(type, 1));
    const isIndirect = this.random.chance(0.3);
    return {
      run: (s) =>
        runFunction(
          callee,
          args.map((arg) => arg.run(s)),
          s.trace,
        ),
      build(c) {
        const { f, program, refs } = c;
        const ref = refs.get(callee);
        const pointer = isIndirect ? f.load("ptr", program.global([["ptr", ref]], { name: c.newName() })) : ref;
        return [ref, pointer, ...args.map((arg) => arg.build(c))];
      },
    };
  }

  call() {
    if (this.functions.length === 0) return this.collect();
    const callee = this.random.pick(this.functions);
    const call = this.invocation(callee);
    const targets = callee.results.map((type) => [type, this.random.below(VARIABLE_COUNT)]);
    return {
      run: (s) => call.run(s).forEach((value, at) => (s[targets[at][0]][targets[at][1]] = value)),
      build: (c) =>
        c.f.callPointer(...call.build(c)).forEach((value, at) => c[targets[at][0]][targets[at][1]].set(value)),
    };
  }

  returning(func, isGuarded = false) {
    const isTail = ({ options }) => options.convention === "tail";
    const callees = this.functions.filter((each) => isTail(each) && each.results === func.results);
    if (isTail(func) && !isGuarded && callees.length > 0 && this.random.chance(0.7)) {
      const call = this.invocation(this.random.pick(callees));
      return { run: (s) => exit("return", call.run(s)), build: (c) => c.f.tailCallPointer(...call.build(c)) };
    }
    const values = func.results.map((type) => this.value(type));
    return {
      run: (s) =>
        exit(
          "return",
          values.map((value) => value.run(s)),
        ),
      build: (c) => c.f.return(...values.map((value) => value.build(c))),
    };
  }

  leave({ func, exits, isGuarded }) {
    const { random } = this;
    const [test, thrown, target] = [
      this.condition(),
      this.value("ref"),
      random.pick([...exits, "throw", "throw", "return"]),
    ];
    const part =
      target === "return"
        ? this.returning(func, isGuarded)
        : target === "throw"
          ? { run: (s) => exit("throw", thrown.run(s)), build: (c) => c.f.throw(thrown.build(c)) }
          : { run: () => exit(target), build: (c) => c.f[target.method](target.label) };
    if (random.chance(0.1)) return part;
    return { run: (s) => test.run(s) && part.run(s), build: (c) => c.f.if(test.build(c), () => part.build(c)) };
  }

  branch(where) {
    const [test, first, second] = [this.condition(), this.sequence(where), this.sequence(where)];
    const hint = this.random.pick(["likely", "unlikely", undefined]);
    return {
      run: (s) => (test.run(s) ? first : second).run(s),
      build: (c) =>
        c.f.if(
          hint === undefined ? test.build(c) : c.f[hint](test.build(c)),
          () => first.build(c),
          () => second.build(c),
        ),
    };
  }

  loop(where) {
    const [out, next] = [{ method: "break" }, { method: "continue" }];
    const [count, body] = [this.value("i64"), this.sequence({ ...where, exits: [...where.exits, out, next] })];
    return {
      run: (s) => catching(out, () => times(Number(count.run(s) & 3n), () => catching(next, () => body.run(s)))),
      build: (c) =>
        c.f.for(0, c.f.and(count.build(c), 3), (_, label) => {
          out.label = next.label = label;
          body.build(c);
        }),
    };
  }

  skip(where) {
    const end = { method: "goto" };
    const body = this.sequence({ ...where, exits: [...where.exits, end] });
    return {
      run: (s) => catching(end, () => body.run(s)),
      build(c) {
        end.label = c.f.label();
        body.build(c);
        c.f.here(end.label);
      },
    };
  }

  attempt(where) {
    const kind = this.random.pick(["catch", "catch", "finally", "both"]);
    const guarded = { ...where, isGuarded: true };
    const body = this.sequence(guarded, 2 + this.random.below(3));
    const handler = kind === "finally" ? undefined : this.sequence(kind === "both" ? guarded : where);
    const cleanup = kind === "catch" ? undefined : this.sequence(where);
    const index = this.random.below(VARIABLE_COUNT);
    return {
      run(s) {
        try {
          const thrown = handler === undefined ? body.run(s) : catching("throw", () => body.run(s));
          if (thrown === undefined) return;
          s.ref[index] = thrown.values;
          handler.run(s);
        } finally {
          cleanup?.run(s);
        }
      },
      build: (c) =>
        c.f.try(() => body.build(c), {
          catch: handler && ((word) => (c.ref[index].set(word), handler.build(c))),
          finally: cleanup && (() => cleanup.build(c)),
        }),
    };
  }
}

function exit(how, values) {
  throw new Exit(how, values);
}

/** The variables start as the parameters of their types, and the other parameters are traced. */
function runFunction({ params, body, end }, args, trace) {
  const state = { trace, slots: times(SLOT_COUNT, () => 1n) };
  for (const type of Object.keys(ZERO)) {
    const own = args.filter((_, index) => params[index] === type);
    state[type] = times(VARIABLE_COUNT, (index) => own[index] ?? (type === "ref" ? 1n : ZERO[type]));
    for (const arg of own.slice(VARIABLE_COUNT)) trace(BigInt(arg));
  }
  return catching("return", () => (body.run(state), end.run(state))).values;
}

function buildFunction({ params, body, end, hasSlots }, args, context) {
  const c = { ...context };
  const { f } = c;
  for (const type of Object.keys(ZERO)) {
    const own = args.filter((_, index) => params[index] === type);
    c[type] = times(VARIABLE_COUNT, (index) => f.variable(type, own[index] ?? (type === "ref" ? 1 : 0)));
    for (const arg of own.slice(VARIABLE_COUNT)) c.trace(f, type === "ref" ? numberOf(c, arg) : f.convert(arg, "i64"));
  }
  if (hasSlots) c.slots = f.slot("ref", SLOT_COUNT);
  if (hasSlots) times(SLOT_COUNT, (index) => f.store(f.const("ref", 1), c.slots, 8 * index));
  body.build(c);
  end.build(c);
}

export const entryName = (seed) => `program${seed}`;

/** A module with a function for each seed, which returns its checksum, and a `main` that prints them all. */
export function randomHandlers(seeds) {
  const program = new Program({ thrown: "ref" });
  const [epoch, checksum] = times(2, () => program.global(8));
  const trace = (f, value) => f.store(f.add(f.mul(f.load("i64", checksum), 31), value), checksum);
  const move = program.function("move", ["ptr", "ptr"], "void", (f, root) => {
    const word = f.load("i64", root);
    f.if(f.eq(f.and(word, 1), 0), () => f.store(f.add(word, 2), root));
  });
  const collect = program.function("collect", [], "void", (f) => {
    f.visitRoots(move);
    f.store(f.add(f.load("i64", epoch), 2), epoch);
  });
  let nameCount = 0;
  const context = { program, epoch, trace, collect, refs: new Map(), newName: () => `name${nameCount++}` };

  const entries = [];
  const expected = seeds.map((seed) => {
    const generator = new Generator(seed);
    const attempts = generator.functions.slice(-3).map((callee) => ({ callee, call: generator.invocation(callee) }));
    const parts = (form) => (state) => attempts.forEach((attempt) => form(attempt, state));
    const run = parts(({ call }, s) => {
      const thrown = catching("throw", () => call.run(s).forEach((value) => s.trace(BigInt(value))));
      if (thrown !== undefined) s.trace(thrown.values);
    });
    const build = parts(({ call }, c) => {
      const show = (value) => trace(c.f, value.type === "ref" ? numberOf(c, value) : c.f.convert(value, "i64"));
      c.f.try(() => c.f.callPointer(...call.build(c)).forEach(show), { catch: show });
    });
    const end = { run: () => exit("return"), build: ({ f }) => f.return(f.load("i64", checksum)) };
    const entry = { params: [], body: { run, build }, end };

    for (const func of generator.functions) {
      const body = (f, ...args) => buildFunction(func, args, { ...context, f });
      context.refs.set(func, program.function(context.newName(), func.params, func.results, body, func.options));
    }
    entries.push(
      program.function(entryName(seed), [], "i64", (f) => {
        f.store(f.const("i64", 0), checksum);
        buildFunction(entry, [], { ...context, f });
      }),
    );
    let sum = 0n;
    runFunction(entry, [], (value) => (sum = wrap(31n * sum + value)));
    return String(sum);
  });

  program.function("main", [], "i32", (f) => {
    const printf = program.import("printf", ["ptr"], "i32", { variadic: true });
    for (const entry of entries) f.call(printf, "%lld\n", f.call(entry));
    f.return(0);
  });
  return { module: program.module, expected };
}

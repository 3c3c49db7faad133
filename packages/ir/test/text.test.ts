import { Source } from "@rucc/base";
import { Random } from "@rucc/base/internal";
import { expect, test } from "vitest";
import { Builder, Module, Opcode, printFunc, printModule, signature, Type, verifyModule } from "../src/index.ts";
import { parseDeclarations, printDeclarations } from "../src/internal.ts";
import { errorsOf, parse, read } from "./cases.ts";

const constantOf = (type, literal) => {
  const func = parse(`func @f() -> ${type} { entry: return ${literal} }`).functions[0].load();
  return func.constantBits(func.arg(func.firstInst(func.entry), 0));
};

function define(module, name) {
  const builder = new Builder(
    module.defineFunction(module.lookup(name) ?? module.declareFunction(name, signature([]))),
  );
  builder.begin();
  return builder;
}

test("every construct parses, verifies and prints in a form that reads back the same", async () => {
  const module = parse(read("text/everything.rir"));
  verifyModule(module);
  const text = printModule(module);
  await expect(text).toMatchFileSnapshot("text/everything.printed.rir");
  expect(printModule(parse(text))).toBe(text);
});

test("each fault in the text is reported where it is", async () => {
  await expect(errorsOf("text/errors.rir", (text) => () => parse(text))).toMatchFileSnapshot("text/errors.txt");
});

test("a byte order mark, CRLF and tabs change nothing", () => {
  const text = read("text/everything.rir");
  expect(printModule(parse(`\ufeff${text.replaceAll("\n", "\r\n").replaceAll("    ", "\t")}`))).toBe(
    printModule(parse(text)),
  );
});

test("damaged text gives a located error or a module, and never a crash", () => {
  const text = read("text/everything.rir");
  const words = text.split(/(?<=\s)(?=\S)/);
  const random = new Random(1);
  let refused = 0;
  for (let round = 0; round < 1500; round++) {
    const inserted = random.chance(0.7) ? [random.pick(words)] : [];
    const damaged =
      round % 10 === 0
        ? text.slice(0, random.below(text.length))
        : words.toSpliced(random.below(words.length), random.below(2), ...inserted).join("");
    try {
      const module = parse(damaged);
      verifyModule(module);
      expect(printModule(parse(printModule(module)))).toBe(printModule(module));
    } catch (error) {
      if (error.location === undefined) throw error;
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(1000);
});

test("the bits of any constant survive printing", () => {
  const random = new Random(2);
  const module = new Module();
  const builder = define(module, "f");
  const stored = [];
  for (let round = 0; round < 3000; round++) {
    const type = random.pick([
      Type.I1,
      Type.I8,
      Type.I64,
      Type.I128,
      Type.Ptr,
      Type.F32,
      Type.F64,
      Type.F80,
      Type.V128,
    ]);
    const word = () => BigInt(random.pick([random.next(), random.next(), 0, 1, 0x7f80_0001, 0xfff0_0000, 0x8000_0000]));
    const value = builder.func.constantFromBits(type, word() | (word() << 32n) | (word() << 64n) | (word() << 96n));
    builder.store(value, builder.int(Type.Ptr, 0));
    stored.push([type, builder.func.constantBits(value)]);
  }
  const func = parse(printModule(module)).functions[0].load();
  const parsed = [];
  for (let inst = func.firstInst(func.entry); inst !== -1; inst = func.nextInst(inst)) {
    parsed.push([func.type(func.arg(inst, 0)), func.constantBits(func.arg(inst, 0))]);
  }
  expect(parsed).toEqual(stored);
});

test("a decimal f32 is rounded once", () => {
  expect(constantOf("f32", "16777217")).toBe(0x4b80_0000n);
  expect(constantOf("f32", "16777217.00000000000000000001")).toBe(0x4b80_0001n);
  expect(constantOf("f32", "-1677721899999999999999999999e-20")).toBe(0xcb80_0001n);
  expect(constantOf("f32", "340282356779733661637539395458142568447")).toBe(0x7f7f_ffffn);
});

test("data keeps its bytes, wherever its zeros and addresses fall", () => {
  const random = new Random(3);
  const contents = ({ size, bytes }) => Array.from({ length: size }, (_, index) => bytes[index] ?? 0);
  for (let round = 0; round < 300; round++) {
    const module = new Module();
    const symbol = module.declare("x", "data");
    const size = random.pick([1, 2, 4, 8, random.below(300)]);
    const density = random.pick([0, 0.05, 0.9]);
    const bytes = Uint8Array.from({ length: random.below(size + 1) }, () =>
      random.chance(density) ? random.next() : 0,
    );
    const offsets = size < 8 || random.chance(0.5) ? [] : [random.below(size - 7)];
    for (const offset of offsets) bytes.fill(0, offset, offset + 8);
    const relocations = offsets.map((offset) => ({ offset, size: 8, symbol, addend: -3 }));
    module.addData({ symbol, size, align: 1 << random.below(5), constant: false, bytes, relocations });
    const copy = parse(printModule(module));
    expect(contents(copy.data[0])).toEqual(contents(module.data[0]));
    expect(copy.data[0].relocations.map(({ offset, addend }) => [offset, addend])).toEqual(
      offsets.map((offset) => [offset, -3]),
    );
    expect(printModule(copy)).toBe(printModule(module));
  }
});

test("a large array of zeros takes no memory", () => {
  const [data] = parse("data @x = { i8 1, zero 4000000000, ptr @x }").data;
  expect([data.size, data.bytes.length]).toEqual([4_000_000_009, 1]);
});

test("symbols, data and functions keep their separate orders", () => {
  const random = new Random(4);
  const orders = (module) =>
    [module.symbols, ...[module.data, module.functions].map((list) => list.map((item) => item.symbol))].map((symbols) =>
      symbols.map((symbol) => module.describe(symbol)),
    );
  for (let round = 0; round < 50; round++) {
    const module = new Module();
    for (const name of "abcdefgh") {
      if (random.chance(0.5)) module.declare(name, "data");
      else module.declareFunction(name, signature([]));
    }
    for (const symbol of random.shuffled(module.symbols).slice(2)) {
      if (symbol.kind === "function") define(module, symbol.name).ret();
      else module.addData({ symbol, size: 0, align: 1, constant: false, bytes: new Uint8Array(), relocations: [] });
    }
    expect(orders(parse(printModule(module)))).toEqual(orders(module));
  }
});

test("a symbol that loading a body declares is printed", () => {
  const module = parse("func @f() { entry: return }");
  const [definition] = module.functions;
  module.functions[0] = { ...definition, load: () => (module.declare("late", "data"), definition.load()) };
  expect(printModule(module)).toContain("declare data @late\n");
});

test("names that clash or cannot be written are changed, and the rest are numbered in order", () => {
  const module = new Module();
  const builder = define(module, "f");
  for (const name of ["x", "x", "x.1", "a b", "7", undefined]) {
    const value = builder.unary(Opcode.Clz, builder.int(Type.I8, 0));
    if (name !== undefined) builder.func.valueNames.set(value, name);
  }
  expect(printFunc(builder.func, module.names).match(/%\S+/g)).toEqual(["%x", "%x.1", "%x.1.1", "%a_b", "%0", "%1"]);
});

test("a long chain of uses above their definitions needs no recursion", () => {
  const blocks = Array.from(
    { length: 30_000 },
    (_, n) => `b${n}: %v${n} = add %v${n + 1}, 1\njump ${n === 0 ? "exit" : `b${n - 1}`}\n`,
  );
  const module = parse(
    `func @f(i16) -> i16 {\nentry(%v30000: i16): jump b29999\n${blocks.join("")}exit: return %v0\n}`,
  );
  expect(() => verifyModule(module)).not.toThrow();
});

test("another dialect shares the module level and brings its own bodies", () => {
  const text =
    'mir 1\n\ndeclare label @l\nconst @t align 8 = { ptr @l }\n\nweak mfunc @f align 16 section "s" {\n    @t\n}\n';
  const dialect = { format: "mir", keyword: "mfunc" };
  const used = new Map();
  const module = parseDeclarations(new Source("test.mir", text), {
    ...dialect,
    readBody(lexer, module, header) {
      lexer.expect("{");
      used.set(header.symbol, module.lookup(lexer.readGlobal(module.names)));
      lexer.expect("}");
      module.addFunction({ ...header, load: undefined });
    },
  });
  const printBody = ({ symbol }) => `{\n    ${module.describe(used.get(symbol))}\n}\n`;
  expect(printDeclarations(module, { ...dialect, printBody })).toBe(text);
});

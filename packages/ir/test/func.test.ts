import { expect, test } from "vitest";
import {
  Builder,
  Func,
  IntCond,
  Interpreter,
  Module,
  NO_BLOCK,
  Opcode,
  Ordering,
  printFunc,
  printModule,
  RmwOp,
  signature,
  Type,
  verifyFunc,
  verifyModule,
} from "../src/index.ts";

function start(params = [], results = []) {
  const module = new Module();
  const func = module.defineFunction(module.declareFunction("f", signature(params, results)));
  const b = new Builder(func);
  return { module, func, b, params: b.begin() };
}

test("the builder makes a loop that runs", () => {
  const { module, func, b, params } = start([Type.I64, Type.I64], [Type.I64]);
  const [loop, exit] = [b.createBlock([Type.I64, Type.I64]), b.createBlock()];
  const [x, y] = func.params(loop);
  b.jump({ block: loop, args: params });
  b.moveTo(loop);
  const rest = b.binary(Opcode.URem, x, y);
  b.brIf(b.icmp(IntCond.Eq, rest, b.int(Type.I64, 0)), exit, { block: loop, args: [y, rest] });
  b.moveTo(exit);
  b.ret([y]);
  expect(new Interpreter(module).call("f", [1071, 462])).toEqual([21n]);
});

test("each method of the builder makes the instruction that it names", async () => {
  const { module, func, b, params } = start([Type.I64, Type.Ptr]);
  const [n, p] = params;
  const printf = module.declareFunction("printf", signature([Type.Ptr], [Type.I32], 1));
  const [, high] = b.split(b.concat(n, b.int(Type.I64, -(2 ** 40))));
  const [, carry] = b.withOverflow(Opcode.UAddOverflow, n, high);
  b.store(b.select(carry, b.float(Type.F32, 0.1), b.convert(Opcode.SIToF, Type.F32, n)), b.offset(b.slot(16, 8), 4));
  b.atomicStore(Ordering.Release, b.atomicRmw(RmwOp.UMax, Ordering.SeqCst, p, n), p);
  b.cmpxchg(Ordering.AcqRel, p, b.atomicLoad(Ordering.Acquire, Type.I64, p), n);
  b.fence(Ordering.SeqCst);
  b.bulk(Opcode.MemSet, b.alloca(n, 32), b.load(Type.I8, p, true), n);
  b.call(printf, [b.address(printf, 3), b.float(Type.F64, 2), b.int(Type.I128, -1)]);
  const [labelled, exit] = [b.createBlock(), b.createBlock()];
  func.labels.set(labelled, module.declare("again", "label"));
  b.switch(
    n,
    [exit, labelled],
    [
      { value: 9n, edge: 1 },
      { value: 2n, edge: 1 },
    ],
  );
  b.moveTo(labelled);
  b.brIndirect(p, [labelled]);
  b.moveTo(exit);
  b.ret();
  verifyModule(module);
  await expect(printModule(module)).toMatchFileSnapshot("text/built.rir");
});

test("equal constants are one value, however many there are", () => {
  const { func, b } = start();
  const make = () =>
    Array.from({ length: 2000 }, (_, n) => b.int(n % 2 === 0 ? Type.I64 : Type.I128, BigInt(n >> 1) << 30n));
  const values = make();
  expect(new Set(values).size).toBe(2000);
  expect(make()).toEqual(values);
  expect(b.int(Type.I8, 255)).toBe(b.int(Type.I8, -1n));
  expect(b.float(Type.F64, 0)).not.toBe(b.float(Type.F64, -0));
  expect(b.address(func.symbol, 1)).not.toBe(b.address(func.symbol));
});

test("a narrow constant is sign-extended in its halves and unsigned in its bits", () => {
  const { func, b } = start();
  const views = (value) => [
    func.constantLow(value),
    func.constantHigh(value),
    func.isInt32(value),
    func.constantBits(value),
  ];
  expect(views(b.int(Type.I16, 0x8000))).toEqual([-0x8000, -1, true, 0x8000n]);
  expect(views(b.int(Type.I1, -1))).toEqual([1, 0, true, 1n]);
  expect(views(b.int(Type.I64, 2 ** 31))).toEqual([-(2 ** 31), 0, false, 2n ** 31n]);
});

test("a replaced value is swept out of operands and edges, through any chain", () => {
  const { module, func, b, params } = start([Type.I32], [Type.I32]);
  const [first, second] = [func.createPlaceholder(Type.I32), func.createPlaceholder(Type.I32)];
  const exit = b.createBlock([Type.I32]);
  b.jump({ block: exit, args: [first] });
  b.moveTo(exit);
  b.ret([b.binary(Opcode.Mul, func.firstParam(exit), second)]);
  func.replace(first, second);
  func.replace(second, params[0]);
  func.resolveAliases();
  expect(new Interpreter(module).call("f", [7])).toEqual([49n]);
});

test("instructions can be inserted, removed and split off into a new block", () => {
  const { module, func, b, params } = start([Type.I32]);
  const [first, second, third] = [Opcode.Clz, Opcode.Ctz, Opcode.Popcnt].map((opcode) => b.unary(opcode, params[0]));
  b.ret();
  func.removeInst(first);
  b.moveBefore(third);
  b.unary(Opcode.Bswap, second);
  const tail = func.splitBlock(third);
  b.moveTo(func.entry);
  b.jump(tail);
  verifyFunc(func, module.names);
  expect([func.blockOf(first), func.blockOf(second), func.blockOf(third)]).toEqual([NO_BLOCK, func.entry, tail]);
  expect(printFunc(func, module.names).match(/(?<=^ +(%\d = )?)[a-z]+/gm)).toEqual([
    "ctz",
    "bswap",
    "jump",
    "popcnt",
    "return",
  ]);
});

test("a function that is reset keeps nothing of its last body", () => {
  const { module, func, b } = start();
  for (let n = 0; n < 100; n++) func.valueNames.set(b.load(Type.I8, b.offset(b.slot(n, 1), n)), "old");
  func.labels.set(func.entry, module.declare("l", "label"));
  const symbol = module.declareFunction("g", signature([], [Type.I64]));
  const [reused, fresh] = [func.reset(symbol), new Func(symbol)].map((body) => {
    const builder = new Builder(body);
    builder.begin();
    builder.ret([builder.unary(Opcode.Clz, builder.int(Type.I64, 5))]);
    return printFunc(body, module.names);
  });
  expect(reused).toBe(fresh);
});

test("a symbol is declared once and defined once", () => {
  const { module, func } = start();
  expect(() => module.declare("f", "data")).toThrow("@f is declared twice");
  expect(() => module.defineFunction(func.symbol)).toThrow("@f is defined twice");
});

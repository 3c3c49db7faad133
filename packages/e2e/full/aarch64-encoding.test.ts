/** Every AArch64 form, written as an object and as text. GNU as must make the same bytes and relocations of the text. */
import { Interner, Source } from "@rucc/base";
import { detailOf, highHalf, lowHalf, physReg, Policy, policyOf, Random } from "@rucc/base/internal";
import { Address, MachineFunc, parseFunc } from "@rucc/mir";
import { AddressKind, IndexWidth } from "@rucc/mir/internal";
import { aarch64 } from "@rucc/target";
import { Flow } from "@rucc/target/internal";
import { expect, test } from "vitest";
import { bothWays, facts } from "../../asm/test/assemble.ts";

const TRIPLE = "aarch64-linux-gnu";
const machine = { instructions: aarch64.instructions(), convention: aarch64.AAPCS64 };
const { forms } = machine.instructions;
const names = new Interner();
const [SYMBOL, THREAD_LOCAL] = ["symbol", "local"].map((name) => names.intern(name));
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Every mask that a logical instruction can hold, made as the manual defines them. */
const MASKS = [2, 4, 8, 16, 32, 64].flatMap((size) =>
  range(size - 1).flatMap((fewer) =>
    range(size).map((rotation) => {
      const run = (2n << BigInt(fewer)) - 1n;
      const element = BigInt.asUintN(size, (run >> BigInt(rotation)) | (run << BigInt(size - rotation)));
      return range(64 / size).reduce((mask) => (mask << BigInt(size)) | element, 0n);
    }),
  ),
);
const NUMBERS = [
  ...range(70),
  127,
  128,
  255,
  256,
  504,
  4095,
  4096,
  0xabc000,
  0xffff,
  0x12340000,
  2 ** 32,
  0xbeef * 2 ** 48,
  581,
  2048,
];
const IMMEDIATES = [
  ...NUMBERS.flatMap((value) => [BigInt(value), -BigInt(value)]),
  ...MASKS.filter((_, index) => index % 97 === 0),
];

const pieceOf = (form, ...kinds) => form.words.flatMap(({ pieces }) => pieces).find(({ kind }) => kinds.includes(kind));

function randomAddress(random, form) {
  const { kind } = pieceOf(form, "address", "pair", "sum", "page");
  if (form.name === "ldr_literal" || form.name === "ldr_vector") return undefined;
  if (kind === "page" && form.access === 0) return new Address().set(AddressKind.Symbol, SYMBOL, random.below(99));
  if (kind === "page")
    return random.chance(0.5)
      ? new Address().set(AddressKind.Got, SYMBOL)
      : new Address().set(AddressKind.Tls, THREAD_LOCAL);
  const address = new Address().set(AddressKind.Register, random.below(32));
  if (kind === "address" && random.chance(0.4)) {
    const width = random.pick([IndexWidth.Whole, IndexWidth.Unsigned32, IndexWidth.Signed32]);
    return address.indexed(
      random.below(31),
      random.pick([1, Math.min(form.access, 8) === form.access ? form.access : 1]),
      width,
    );
  }
  const choices = {
    address: [0, 1, -1, 255, -256, form.access, 4095 * form.access],
    pair: [0, 1, -1, 63, -64].map((units) => units * form.access),
    sum: [0, 1, -1, 4095, -4096, 0xfff000],
  };
  address.displacement = random.pick(choices[kind]);
  return address;
}

function add(func, form, random, immediate) {
  const inst = func.createInst(form);
  // The assembler warns of a register that is used twice in some of these, and x16 and x17 are inside others.
  const free = range(31).filter((index) => index !== 16 && index !== 17);
  const regs = form.operands.map(({ regClass, constraint }) =>
    policyOf(constraint) === Policy.Fixed
      ? detailOf(constraint)
      : physReg(regClass, free.splice(random.below(free.length), 1)[0]),
  );
  form.operands.forEach(({ constraint }, index) =>
    func.addOperand(regs[policyOf(constraint) === Policy.Reuse ? detailOf(constraint) : index], constraint),
  );
  if (form.hasAddress)
    func.addAddress(
      randomAddress(random, form) ??
        new Address().set(AddressKind.Literal, func.createLiteral(BigInt(1 + random.below(9)) << 32n)),
    );
  if (form.hasSymbol) func.setSymbol(inst, SYMBOL);
  const value = BigInt.asIntN(form.bits, immediate ?? 0n);
  if (form.immediate) func.setImmediate(inst, lowHalf(value), highHalf(value));
  func.insertInst(inst, func.entry);
}

function expectSame(func, atLeast) {
  const write = (emitter) => emitter.addFunction(func, { symbol: facts(names, "f") });
  const { ours, theirs } = bothWays(write, ["-drwz"], names, TRIPLE);
  const [left, right] = [ours, theirs].map((dump) => dump.split("\n"));
  const first = left.findIndex((line, index) => line !== right[index]);
  expect(left[first]).toBe(right[first]);
  expect(left.length).toBe(right.length);
  expect(left.length).toBeGreaterThan(atLeast);
}

function emptyFunction() {
  const func = new MachineFunc(names.intern("f"), machine.instructions, machine.convention);
  func.allocated = true;
  func.placeBlock(func.createBlock());
  return func;
}

const holds = (form) => (value) => {
  const wrapped = BigInt.asIntN(form.bits, value);
  return pieceOf(form, "immediate").immediate.encode(lowHalf(wrapped), highHalf(wrapped), form.bits) !== undefined;
};

test("every form, with random registers and addresses and with edge immediates", () => {
  const random = new Random(1);
  const func = emptyFunction();
  const encodable = forms.filter(({ words, flow }) => words.length > 0 && flow !== Flow.Jump && flow !== Flow.Branch);
  for (const form of encodable) {
    const immediates = form.immediate ? IMMEDIATES.filter(holds(form)) : range(40).map(() => undefined);
    expect(immediates.length, form.name).toBeGreaterThan(1);
    for (const immediate of immediates) add(func, form, random, immediate);
  }
  expectSame(func, encodable.length * 30);
});

test("every logical immediate is held, and no other value is", () => {
  const random = new Random(2);
  const func = emptyFunction();
  const form = machine.instructions.get("eor_ri_64");
  for (const mask of MASKS) add(func, form, random, mask);
  for (const mask of MASKS.filter((value) => value >> 32n === BigInt.asUintN(32, value)))
    add(func, machine.instructions.get("eor_ri_32"), random, mask);
  expectSame(func, 5334 + 1302);
  const known = new Set(MASKS);
  const near = [
    0n,
    -1n,
    ...MASKS.flatMap((mask) => [mask ^ (1n << BigInt(random.below(64))), mask ^ random.pick(MASKS)]),
  ];
  for (const value of near) expect(holds(form)(value)).toBe(known.has(BigInt.asUintN(64, value)));
});

test("every branch, forward and back", () => {
  const random = new Random(3);
  const branches = forms.filter(({ flow }) => flow === Flow.Branch);
  const blocks = range(2000).map((block) => {
    const { name, operands, immediate } = branches[block % branches.length];
    const inputs = [...operands.map(() => `$x${random.below(31)}`), ...(immediate ? [random.below(64)] : [])];
    const other = random.chance(0.7) ? block + 1 : random.below(2000);
    const branch = `a64.${name} ${[...inputs, `b${random.below(2000)}`, `b${other}`].join(", ")}`;
    return `b${block}${random.chance(0.1) ? " align 16" : ""}:\n${random.chance(0.2) ? `a64.b b${other}` : branch}\n`;
  });
  expectSame(parseFunc(new Source("f.mir", `mfunc @f {\n${blocks.join("")}b2000:\na64.ret\n}`), names, machine), 2000);
});

test.each([
  ["$x0 = a64.add_ri_64 $x1, 4097", "add_ri_64 cannot hold this immediate"],
  ["$x0 = a64.add_rr_64 $sp, $x1", "add_rr_64 cannot hold this register"],
  ["$x0 = a64.ldr_64 [$x1 + 32768]", "ldr_64 cannot hold this address"],
  ["$x0 = a64.ldr_64 [$x1 + $x2*4]", "ldr_64 cannot hold this address"],
  ["$x0 = a64.ldr_64 [@f]", "ldr_64 cannot hold this address"],
  [`a64.tbz $x0, 1, far, next\nnext:\n${"a64.dmb\n".repeat(2 ** 13)}a64.b far\nfar:`, "cannot reach its target"],
])("what an instruction cannot hold is refused (%#)", (line, message) => {
  const func = parseFunc(new Source("f.mir", `mfunc @f {\nb:\n${line}\na64.ret\n}`), names, machine);
  expect(() => expectSame(func, 0)).toThrow(message);
});

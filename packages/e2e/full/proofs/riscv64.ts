/** What RISC-V's instructions do, by their names in the instruction table. Every register has 64 bits. */
import { highProduct } from "./ir.ts";
import { all, any, compareFloats, constant } from "./smt.ts";

const WIDTHS = { b: 8, h: 16, w: 32, s: 32, d: 64 };
const SHIFTS = { sll: "shl", srl: "lshr", sra: "ashr" };
const TESTS = { eq: "eq", ne: "ne", lt: "slt", ge: "sge", gt: "sgt", le: "sle", ltu: "ult", geu: "uge" };
const QUIET_NAN = 0x7fc0_0000;

/** A single has all ones above it. Anything else is read as a NaN. */
const boxed = (value) => constant(64, -1).withLow(value);
const unboxed = (register, format) =>
  format === "d" ? register : register.slice(32, 32).eq(-1).choose(register.slice(0, 32), QUIET_NAN);

/** A row for instructions that have a twin in 32 bits, which ends in `w` and extends its result with the sign. */
function sized(names, meaning) {
  const execute = ({ cpu, uses, immediate }, ...parts) => {
    const width = parts.pop() === "w" ? 32 : 64;
    const inputs = [...uses, immediate].map((input) => input.slice(0, width));
    return meaning(cpu, inputs, ...parts).sext(64);
  };
  return [new RegExp(`^${names.source}(w?)$`), execute];
}

function shiftByImmediate(cpu, [a, count], name) {
  cpu.requirements.push(count.ult(a.width));
  return a[SHIFTS[name]](count);
}

function divide(_, [a, b], name, unsigned) {
  return b.ne(0).choose(a[(unsigned === "u" ? "u" : "s") + name](b), name === "div" ? -1 : a);
}

function holds(cond, [a, b]) {
  return cond.endsWith("z") ? a[TESTS[cond.slice(0, -1)]](0) : a[TESTS[cond]](b);
}

function readModifyWrite({ cpu, uses: [address, operand] }, name, size) {
  const old = cpu.load(WIDTHS[size], address);
  const value = operand.slice(0, old.width);
  const keepsIf = { min: "slt", max: "sgt", minu: "ult", maxu: "ugt" }[name];
  cpu.store(name === "swap" ? value : keepsIf ? old[keepsIf](value).choose(old, value) : old[name](value), address);
  return old.sext(64);
}

function compareSwap({ cpu, uses: [address, expected, replacement] }, size) {
  const old = cpu.load(WIDTHS[size], address);
  cpu.store(old.sext(64).eq(expected).choose(replacement.slice(0, old.width), old), address);
  return old.sext(64);
}

function injectSign({ uses }, how, format) {
  const [a, b] = uses.map((use) => unboxed(use, format));
  const sign = a.like(1n << BigInt(a.width - 1));
  const source = { "": b, n: b.not(), x: a.xor(b) }[how];
  return boxed(a.and(sign.not()).or(source.and(sign)));
}

function compareFloat({ uses }, cond, format) {
  const { less, equal, unordered } = compareFloats(...uses.map((use) => unboxed(use, format)));
  return all(unordered.not(), { eq: equal, lt: less, le: any(less, equal) }[cond]).toBits(64);
}

export const RISCV64 = {
  flags: [],
  inFloatRegister: boxed,
  instructions: [
    sized(/(add|sub|mul|and|or|xor)i?/, (_, [a, b], name) => a[name](b)),
    sized(/(sll|srl|sra)/, (_, [a, count], name) => a[SHIFTS[name]](count.and(a.width - 1))),
    sized(/(sll|srl|sra)i/, shiftByImmediate),
    sized(/(div|rem)(u?)/, divide),
    sized(/neg/, (_, [a]) => a.neg()),
    sized(/(?:mv|fmv|li|sext_)/, (_, [a]) => a),
    [/^mulh(u?)$/, ({ uses: [a, b] }, unsigned) => highProduct(unsigned === "u" ? "zext" : "sext", a, b)],
    [/^s(lt)i?(u?)$/, ({ uses, immediate }, cond, unsigned) => holds(cond + unsigned, [...uses, immediate]).toBits(64)],
    [/^s(eqz|nez|gtz)$/, ({ uses }, cond) => holds(cond, uses).toBits(64)],

    [/^f?keep_(\w+)$/, ({ uses: [kept, other, ...tested] }, cond) => holds(cond, tested).choose(kept, other)],
    [/^b(\w+)$/, ({ uses }, cond) => holds(cond, uses)],
    [/^jr$/, ({ uses }) => uses[0]],

    [/^lea$/, ({ address }) => address],
    [
      /^l([bhwd])(u?)(?:_atomic)?$/,
      ({ cpu, uses, address = uses[0] }, size, unsigned) =>
        cpu.load(WIDTHS[size], address)[unsigned === "u" ? "zext" : "sext"](64),
    ],
    [/^fl([wd])$/, ({ cpu, address }, size) => boxed(cpu.load(WIDTHS[size], address))],
    [/^f?s([bhwd])$/, ({ cpu, uses, address }, size) => cpu.store(uses[0].slice(0, WIDTHS[size]), address)],
    [/^s([bhwd])_zero$/, ({ cpu, address }, size) => cpu.store(constant(WIDTHS[size], 0), address)],
    [/^s([bhwd])_atomic$/, ({ cpu, uses: [address, value] }, size) => cpu.store(value.slice(0, WIDTHS[size]), address)],
    [/^amo(\w+)_([wd])$/, readModifyWrite],
    [/^compare_swap_([wd])$/, compareSwap],

    [/^fmv_([wd])_x$/, ({ uses: [a] }, size) => boxed(a.slice(0, WIDTHS[size]))],
    [/^fmv_x_([wd])$/, ({ uses: [a] }, size) => a.slice(0, WIDTHS[size]).sext(64)],
    [/^fsgnj([nx]?)_([sd])$/, injectSign],
    [/^f(eq|lt|le)_([sd])$/, compareFloat],
  ],
};

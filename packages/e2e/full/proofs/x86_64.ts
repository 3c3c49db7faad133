/** What x86-64's instructions do, by their names in the instruction table. A general register has 64 bits, an xmm 128. */
import { COND_NAMES } from "@rucc/target/internal";
import { highProduct, overflows } from "./ir.ts";
import { all, any, compareFloats, constant, FALSE } from "./smt.ts";

function holds(cond, { carry, zero, sign, overflow, parity }) {
  const less = sign.ne(overflow);
  const even = [overflow, carry, zero, any(carry, zero), sign, parity, less, any(zero, less), all(zero, parity.not())];
  return cond % 2 === 0 ? even[cond >> 1] : even[cond >> 1].not();
}

/** Writing 32 bits clears the rest of a register, and writing fewer keeps it. */
const written = (value, old) => (value.width >= 32 ? value.zext(64) : old.withLow(value));

/** The operands of a shape such as `rm`, and what writes the first. Like an instruction, that returns its results. */
function decode({ cpu, uses, immediate, address }, shape, width) {
  const registers = [...uses];
  const read = { r: () => registers.shift(), m: () => cpu.load(width, address), i: () => immediate };
  const write = (value) => (shape[0] === "m" ? cpu.store(value, address) : written(value, uses[0]));
  return [write, ...Array.from(shape, (letter) => read[letter]().slice(0, width))];
}

function arithmetic(cpu, operation, a, b) {
  const result = a[operation](b);
  const isSum = operation === "add" || operation === "sub";
  const [carry, overflow] = ["zext", "sext"].map((extend) => (isSum ? overflows(extend, operation, a, b) : FALSE));
  cpu.setFlags({ carry, overflow, zero: result.eq(0), sign: result.sign() });
  return result;
}

function binary(operands, name, shape, width) {
  const [write, a, b] = decode(operands, shape, width);
  const compared = { cmp: "sub", test: "and" }[name];
  const result = arithmetic(operands.cpu, compared ?? name, a, b);
  return compared === undefined ? write(result) : undefined;
}

function unary(operands, name, shape, width) {
  const [write, a] = decode(operands, shape, width);
  return write({ inc: a.add(1), dec: a.sub(1), not: a.not(), neg: a.neg(), bswap: a.reverse(8) }[name]);
}

function shift(operands, name, shape, width) {
  const [write, a, count] = decode(operands, shape, width);
  const operation = { shl: "shl", shr: "lshr", sar: "ashr", rol: "rotl", ror: "rotr" }[name];
  return write(a[operation](count.and(width === 64 ? 63 : 31)));
}

function multiply(operands, shape, width) {
  const [write, a, b] = decode(operands, shape.replace("rri", "ri"), width);
  operands.cpu.setFlags({ overflow: overflows("sext", "mul", a, b) });
  return write(a.mul(b));
}

function multiplyWide(operands, name, width) {
  const [write, a, b] = decode(operands, "rr", width);
  const extend = name === "imul" ? "sext" : "zext";
  operands.cpu.setFlags({ overflow: overflows(extend, "mul", a, b) });
  return [a.mul(b), highProduct(extend, a, b)].map(write);
}

/** Only for a dividend whose high half extends its low half, which is therefore required. */
function divide(operands, name, width) {
  const [write, low, high, divisor] = decode(operands, "rrr", width);
  const { requirements } = operands.cpu;
  requirements.push(divisor.ne(0), high.eq(name === "div" ? 0 : low.ashr(width - 1)));
  if (name === "div") return [low.udiv(divisor), low.urem(divisor)].map(write);
  requirements.push(any(low.ne(1n << BigInt(width - 1)), divisor.ne(-1)));
  return [low.sdiv(divisor), low.srem(divisor)].map(write);
}

/** For 0 nothing is known of the register, not even its upper half: without BMI, `tzcnt` runs as `bsf`. */
function scan({ cpu, uses }, name, width) {
  const a = uses[0].slice(0, width);
  if (name === "tzcnt" && cpu.semantics.features.includes("bmi")) return written(a.ctz());
  const index = name === "bsr" ? a.like(width - 1).sub(a.clz()) : a.ctz();
  return a.eq(0).choose(cpu.unknown(64), written(index));
}

function exchange(operands, name, width) {
  const [store, old, value] = decode(operands, "mr", width);
  store(name === "xadd" ? old.add(value) : value);
  return written(old, operands.uses[0]);
}

function compareAndExchange(operands, width) {
  const [store, old, expected, replacement] = decode(operands, "mrr", width);
  const [accumulator] = operands.uses;
  arithmetic(operands.cpu, "sub", expected, old);
  store(old.eq(expected).choose(replacement, old));
  return old.eq(expected).choose(accumulator, written(old, accumulator));
}

function extend(operands, name, source, from, to = 32) {
  return written(decode(operands, source, from)[1][name === "movsx" ? "sext" : "zext"](to));
}

function compareUnordered(operands, shape, width) {
  const { less, equal, unordered } = compareFloats(...decode(operands, shape, width).slice(1));
  const [carry, zero] = [any(less, unordered), any(equal, unordered)];
  operands.cpu.setFlags({ carry, zero, parity: unordered, sign: FALSE, overflow: FALSE });
}

function compareToMask(operands, width) {
  const [, a, b, predicate] = decode(operands, "rri", width);
  const { less, equal, unordered } = compareFloats(a, b);
  const cases = [equal, less, any(less, equal), unordered].map((met, code) => all(predicate.and(3).eq(code), met));
  const result = any(...cases).ne(predicate.bit(2));
  return operands.uses[0].withLow(result.toBits(1).sext(width));
}

function floatExtreme(operands, name, width) {
  const [, a, b] = decode(operands, "rr", width);
  return operands.uses[0].withLow(compareFloats(a, b)[name === "min" ? "less" : "greater"].choose(a, b));
}

function testBit({ cpu, uses }, width) {
  const [a, index] = uses.map((use) => use.slice(0, width));
  cpu.setFlags({ carry: a.lshr(index.and(width - 1)).bit(0) });
}

export const X86_64 = {
  flags: ["carry", "zero", "sign", "overflow", "parity"],
  conditions: COND_NAMES,
  holds,
  instructions: [
    [/^(add|sub|and|or|xor|cmp|test)_(\w\w)_(\d+)$/, binary],
    [/^(inc|dec|not|neg|bswap)_(\w)_(\d+)$/, unary],
    [/^(shl|shr|sar|rol|ror)_(\w\w)_(\d+)$/, shift],
    [/^imul_(rr|rm|rri)_(\d+)$/, multiply],
    [/^(i?mul)_r_(\d+)$/, multiplyWide],
    [/^(i?div)_r_(\d+)$/, divide],
    [/^sign_(\d+)$/, ({ uses: [a] }, width) => written(a.slice(0, width).ashr(width - 1))],
    [/^(bsr|tzcnt)_rr_(\d+)$/, scan],
    [/^popcnt_rr_(\d+)$/, ({ uses: [a] }, width) => written(a.slice(0, width).popcnt())],
    [/^lzcnt_rr_(\d+)$/, ({ uses: [a] }, width) => written(a.slice(0, width).clz())],
    [/^blsr_rr_(\d+)$/, ({ uses: [a] }, width) => written(a.and(a.sub(1)).slice(0, width))],
    [/^andn_rrr_(\d+)$/, ({ uses: [a, b] }, width) => written(a.not().and(b).slice(0, width))],
    [/^(shl|shr|sar)x_(rr)r_(\d+)$/, shift],
    [/^bt_rr_(\d+)$/, testBit],
    [/^lea_rm_(\d+)$/, ({ address }, width) => written(address.slice(0, width))],
    [/^zero$/, () => constant(64, 0)],
    [/^mov(?:abs)?_r(\w)_(32|64)$/, (operands, source, width) => written(decode(operands, source, width)[1])],
    [/^(movzx|movsx)_r(\w)_(\d+)(?:_(\d+))?$/, extend],
    [/^f?mov_m(\w)_(\d+)$/, (on, source, width) => on.cpu.store(decode(on, source, width)[1], on.address)],
    [/^(xchg|xadd)_mr_(\d+)$/, exchange],
    [/^cmpxchg_mr_(\d+)$/, compareAndExchange],
    [/^set_(?:low_)?(\w+)$/, ({ cpu, uses: [old = cpu.unknown(64)] }, cond) => old.withLow(cpu.test(cond).toBits(8))],
    [
      /^cmov_(\w+)_(\d+)$/,
      ({ cpu, uses: [a, b] }, cond, width) => written(cpu.test(cond).choose(b, a).slice(0, width)),
    ],
    [/^jcc_(\w+)$/, ({ cpu }, cond) => cpu.test(cond)],
    [/^jmp_r$/, ({ uses }) => uses[0]],

    [/^fmov_rr$/, ({ uses }) => uses[0]],
    [/^fmov_rm_(\d+)$/, ({ cpu, address }, width) => cpu.load(width, address).zext(128)],
    [/^f(and|or|xor)_rr$/, ({ uses: [a, b] }, name) => a[name](b)],
    [/^to_xmm_(\d+)$/, ({ uses: [a] }, width) => a.slice(0, width).zext(128)],
    [/^from_xmm_(\d+)$/, ({ uses: [a] }, width) => written(a.slice(0, width))],
    [/^ucomi_(\w\w)_(\d+)$/, compareUnordered],
    [/^fcmp_rri_(\d+)$/, compareToMask],
    [/^f(min|max)_rr_(\d+)$/, floatExtreme],
  ],
};

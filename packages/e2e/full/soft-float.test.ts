/** The interpreter's f80 and f128 must give the bits that gcc's `long double` and `_Float128` do. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Source } from "@rucc/base";
import { Random } from "@rucc/base/internal";
import { Interpreter, parseModule } from "@rucc/ir";
import { afterAll, describe, expect, test } from "vitest";

const CASES = 1500;
const C_TYPES = { f32: "float", f64: "double", f80: "long double", f128: "_Float128", i1: "_Bool", i128: "__int128" };
const FORMATS = { f32: [8n, 23n], f64: [11n, 52n], f80: [15n, 64n], f128: [15n, 112n] };
const widthOf = (type) => Number(type.slice(1));
const ones = (count) => (1n << count) - 1n;

const directory = mkdtempSync(join(tmpdir(), "rucc-soft-float-"));
afterAll(() => rmSync(directory, { recursive: true }));

/** Long runs of equal bits make ties and carries. */
function randomBits(random, width) {
  let bits = 0n;
  for (let length = 0n; length < width;) {
    const run = BigInt(1 + random.below(random.pick([2, 32, 128])));
    bits = (bits << run) | random.pick([0n, ones(run), BigInt(random.next()) & ones(run)]);
    length += run;
  }
  return bits & ones(width);
}

/** The exponents cluster at both ends, around 1, and where the narrower types end. */
function randomOperand(random, type) {
  if (type === "i128") return randomBits(random, BigInt(1 + random.below(128)));
  const [exponentBits, stored] = FORMATS[type];
  const top = Number(ones(exponentBits));
  const bias = top >> 1;
  const centre = random.pick([
    0,
    top,
    bias,
    bias,
    bias + 64,
    bias + 127,
    bias - 140,
    bias + 1023,
    bias - 1050,
    bias / 2,
  ]);
  const spread = random.pick([1, 3, 70]);
  const biased = Math.min(Math.max(Math.floor(centre) + random.below(2 * spread) - spread, 0), top);
  let field = random.chance(0.15) ? 0n : randomBits(random, stored);
  if (type === "f80") field = (field & ones(63n)) | (biased === 0 ? 0n : 1n << 63n);
  return (((BigInt(random.below(2)) << exponentBits) | BigInt(biased)) << stored) | field;
}

/** The operand type, the result type, the instruction and the C expression. */
function operationsOf(type) {
  const suffix = type === "f80" ? "l" : "f128";
  const infix = { fadd: "+", fsub: "-", fmul: "*", fdiv: "/" };
  const unary = { sqrt: "sqrt", floor: "floor", ceil: "ceil", ftrunc: "trunc", nearest: "rint", fabs: "fabs" };
  const conditions = { oeq: "a == b", olt: "a < b", oge: "a >= b", ugt: "!(a <= b)", uno: "isunordered(a, b)" };
  const narrower = Object.keys(FORMATS).filter((other) => widthOf(other) < widthOf(type));
  return [
    ...Object.entries(infix).map(([name, c]) => [type, type, `${name} %a, %b`, `a ${c} b`]),
    ...Object.entries(unary).map(([name, c]) => [type, type, `${name} %a`, `${c}${suffix}(a)`]),
    ...Object.entries(conditions).map(([name, c]) => [type, "i1", `fcmp ${name} %a, %b`, c]),
    [type, type, "frem %a, %b", `fmod${suffix}(a, b)`],
    [type, type, "copysign %a, %b", `copysign${suffix}(a, b)`],
    ...narrower.map((other) => [type, other, `fdemote %a to ${other}`, "a"]),
    ...narrower.map((other) => [other, type, `fpromote %a to ${type}`, "a"]),
    ["i128", type, `sitof %a to ${type}`, "a"],
    ["i128", type, `uitof %a to ${type}`, "(unsigned __int128)a"],
    // The interpreter is told to give 0 where the result is unspecified.
    [type, "i128", "ftosi %a to i128", "a >= -0x1p127 && a < 0x1p127 ? a : 0"],
    [type, "i128", "ftoui %a to i128", "a > -1 && a < 0x1p128 ? (unsigned __int128)a : 0"],
  ];
}

/** A program that reads pairs of 16-byte operands, and prints the bits of each result. */
function referenceFor(operations) {
  const cases = operations.map(
    ([from, to, , expression], index) => `case ${index}: {
      ${C_TYPES[from]} a, b;
      memcpy(&a, in, sizeof a), memcpy(&b, in + 16, sizeof b);
      ${C_TYPES[to]} result = ${expression};
      if (result != result) puts("nan");
      else memcpy(out, &result, ${Math.ceil(widthOf(to) / 8)}), printf("0x%lx%016lx\\n", out[1], out[0]);
    } break;`,
  );
  return `#define _GNU_SOURCE
    ${["math", "stdio", "stdlib", "string"].map((header) => `#include <${header}.h>`).join("\n")}
    int main(int argc, char **argv) {
      for (char in[32]; fread(in, 32, 1, stdin);) {
        unsigned long out[2] = { 0 };
        switch (atoi(argv[1])) { ${cases.join("\n")} }
      }
    }`;
}

describe.each(["f80", "f128"])("%s", (type) => {
  const operations = operationsOf(type);
  const program = join(directory, type);
  execFileSync("gcc", ["-xc", "-", "-o", program, "-lm"], { input: referenceFor(operations) });

  test.each(operations.map((operation, index) => [...operation, index]))("%s to %s: %s", (from, to, inst, _, index) => {
    const random = new Random(index + 1);
    const pairs = Array.from({ length: CASES }, () => {
      const first = randomOperand(random, from);
      return [first, random.chance(0.1) ? first ^ BigInt(random.below(2)) : randomOperand(random, from)];
    });
    const input = new Uint8Array(BigUint64Array.from(pairs.flat().flatMap((bits) => [bits, bits >> 64n])).buffer);
    const expected = execFileSync(program, [String(index)], { input, encoding: "utf8" }).split("\n");

    const text = `
      func @f(i128, i128) -> i128, i1 {
          $bytes = slot 16 align 16
      entry(%first: i128, %second: i128):
          store %first, $bytes
          %a = load ${from} $bytes
          store %second, $bytes
          %b = load ${from} $bytes
          %result = ${inst}
          %nan = ${to in FORMATS ? "fcmp uno" : "icmp ne"} %result, %result
          store i128 0, $bytes
          store %result, $bytes
          %bits = load i128 $bytes
          return %bits, %nan
      }`;
    const interpreter = new Interpreter(parseModule(new Source("test.rir", text)), { junk: 0 });
    const wrong = pairs.filter((pair, at) => {
      const [bits, isNan] = interpreter.call("f", pair);
      return expected[at] === "nan" ? isNan !== 1n : BigInt.asUintN(128, bits) !== BigInt(expected[at]);
    });
    expect(wrong.slice(0, 3).map((pair) => pair.map((bits) => bits.toString(16)))).toEqual([]);
  });
});

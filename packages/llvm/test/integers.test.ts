/** Integer instructions and intrinsics against BigInt: on every value at narrow widths, and at the edges of wide ones. */
import { describe, expect, test } from "vitest";
import { interpret } from "./import.ts";

const WIDTHS = [1, 2, 3, 5, 8, 13, 16, 24, 32, 33, 48, 64, 65, 100, 128];

function samples(bits) {
  const top = 1n << BigInt(bits);
  if (bits <= 5) return Array.from({ length: Number(top) }, (_, value) => BigInt(value));
  const half = top / 2n;
  return [
    0n,
    1n,
    2n,
    5n,
    BigInt(bits - 1),
    1n << BigInt(bits >> 1),
    top / 3n,
    half - 1n,
    half,
    half + 1n,
    top - 7n,
    top - 1n,
  ];
}

/** Each case is a body that computes %r from %a, %b and %c, its reference, and the width of %r if that is not T's. */
function cases(bits) {
  const n = BigInt(bits);
  const top = 1n << n;
  const s = (value) => BigInt.asIntN(bits, value);
  const u = (value) => value;
  const digits = (value) => value.toString(2).padStart(bits, "0");
  const [min, max] = [-top / 2n, top / 2n - 1n];
  const clamp = (value, low, high) => (value < low ? low : value > high ? high : value);
  const order = (a, b) => BigInt(a > b) - BigInt(a < b);
  const divisible = (a, b) => b !== 0n && !(s(a) === min && s(b) === -1n);
  const shift = (reference) => (a, b) => (b < n ? reference(a, b) : undefined);
  const op = (name, reference, result) => [`%r = ${name} T %a, %b`, reference, result];
  const call = (name, args, reference) => [`%r = call T @llvm.${name}.T(${args})`, reference];
  const call2 = (name, reference) => call(name, "T %a, T %b", reference);

  const list = [
    op("add", (a, b) => a + b),
    op("sub", (a, b) => a - b),
    op("mul", (a, b) => a * b),
    op("xor", (a, b) => a ^ b),
    op("udiv", (a, b) => (b === 0n ? undefined : a / b)),
    op("urem", (a, b) => (b === 0n ? undefined : a % b)),
    op("sdiv", (a, b) => (divisible(a, b) ? s(a) / s(b) : undefined)),
    op("srem", (a, b) => (divisible(a, b) ? s(a) % s(b) : undefined)),
    op(
      "shl",
      shift((a, b) => a << b),
    ),
    op(
      "lshr",
      shift((a, b) => a >> b),
    ),
    op(
      "ashr",
      shift((a, b) => s(a) >> b),
    ),
    ["%r = xor T %a, -1", (a) => ~a],
    call("ctpop", "T %a", (a) => BigInt(digits(a).replaceAll("0", "").length)),
    call("ctlz", "T %a, i1 false", (a) => BigInt(/^0*/.exec(digits(a))[0].length)),
    call("cttz", "T %a, i1 false", (a) => BigInt(/0*$/.exec(digits(a))[0].length)),
    call("ctlz", "T %a, i1 true", (a) => (a === 0n ? undefined : BigInt(digits(a).indexOf("1")))),
    call("bitreverse", "T %a", (a) => BigInt(`0b${[...digits(a)].reverse().join("")}`)),
    call("abs", "T %a, i1 false", (a) => (s(a) < 0n ? -s(a) : a)),
    call("fshl", "T %a, T %b, T %c", (a, b, c) => (((a << n) | b) << (c % n)) >> n),
    call("fshr", "T %a, T %b, T %c", (a, b, c) => ((a << n) | b) >> (c % n)),
    call("fshl", "T %a, T %a, T %b", (a, b) => (((a << n) | a) << (b % n)) >> n),
    call("fshl", "T %a, T %b, T -1", (a, b) => (((a << n) | b) << ((top - 1n) % n)) >> n),
    call("fshr", "T %a, T %b, T 0", (_, b) => b),
    [
      "%w = sitofp T %a to double\n%r = fptosi double %w to T",
      (a) => (bits <= 53 || a < 9n || s(a) === -7n ? a : undefined),
    ],
    ["%p = inttoptr T %a to ptr\n%r = ptrtoint ptr %p to T", (a) => BigInt.asUintN(64, a)],
    [
      "switch T %a, label %no [ T -1, label %yes ]\nno: br label %yes\nyes: %r = phi T [ 1, %go ], [ 0, %no ]",
      (a) => BigInt(s(a) === -1n),
    ],
  ];
  if (bits % 16 === 0)
    list.push(call("bswap", "T %a", (a) => BigInt(`0b${digits(a).match(/.{8}/g).reverse().join("")}`)));
  for (const wider of WIDTHS.filter((other) => other > bits)) list.push([`%r = sext T %a to i${wider}`, s, wider]);
  for (const narrower of WIDTHS.filter((other) => other < bits))
    list.push([`%r = trunc T %a to i${narrower}`, u, narrower]);
  for (const [sign, read, low, high] of [
    ["s", s, min, max],
    ["u", u, 0n, top - 1n],
  ]) {
    list.push(
      op(`icmp ${sign}lt`, (a, b) => BigInt(read(a) < read(b)), 1),
      op(`icmp ${sign}le`, (a, b) => BigInt(read(a) <= read(b)), 1),
      op(`icmp ${sign}gt`, (a, b) => BigInt(read(a) > read(b)), 1),
      op(`icmp ${sign}ge`, (a, b) => BigInt(read(a) >= read(b)), 1),
      call2(`${sign}min`, (a, b) => (read(a) < read(b) ? a : b)),
      call2(`${sign}max`, (a, b) => (read(a) > read(b) ? a : b)),
      call2(`${sign}add.sat`, (a, b) => clamp(read(a) + read(b), low, high)),
      call2(`${sign}sub.sat`, (a, b) => clamp(read(a) - read(b), low, high)),
      call2(
        `${sign}shl.sat`,
        shift((a, b) => clamp(read(a) << b, low, high)),
      ),
      [`%r = call i2 @llvm.${sign}cmp.i2.T(T %a, T %b)`, (a, b) => order(read(a), read(b)), 2],
    );
    for (const [name, exact] of [
      ["add", (a, b) => read(a) + read(b)],
      ["sub", (a, b) => read(a) - read(b)],
      ["mul", (a, b) => read(a) * read(b)],
    ]) {
      const part = (index) =>
        `%o = call { T, i1 } @llvm.${sign}${name}.with.overflow.T(T %a, T %b)\n%r = extractvalue { T, i1 } %o, ${index}`;
      list.push([part(0), exact], [part(1), (a, b) => BigInt(exact(a, b) < low || exact(a, b) > high), 1]);
    }
  }
  return list;
}

describe.each(WIDTHS)("i%i", (bits) => {
  test("every operation agrees with BigInt, and leaves the bits above its width clear", () => {
    const values = samples(bits);
    for (const [body, reference, resultBits = bits] of cases(bits)) {
      const widen = resultBits === 128 ? "freeze i128 %r" : `zext i${resultBits} %r to i128`;
      const text = `define i128 @f(T %a, T %b, T %c) {\ngo: ${body}\n%wide = ${widen}\nret i128 %wide\n}`;
      const machine = interpret(text.replaceAll("T", `i${bits}`));
      const range = (name) =>
        !body.includes(name) ? [0n] : name === "%c" ? values.filter((_, at) => bits < 5 || at % 4 < 2) : values;
      for (const a of values) {
        for (const b of range("%b")) {
          for (const c of range("%c")) {
            const expected = reference(a, b, c);
            if (expected === undefined) continue;
            // Callers may leave anything above the width.
            const [actual] = machine.call(
              "f",
              [a, b, c].map((value) => value | (-3n << BigInt(bits))),
            );
            if (BigInt.asUintN(128, actual) === BigInt.asUintN(resultBits, expected)) continue;
            expect.fail(`${body} of ${a}, ${b}, ${c} gave ${actual}, not ${expected}`);
          }
        }
      }
    }
  });

  test("a store and a load touch exactly the bytes of the value", () => {
    const machine = interpret(`
      define void @copy(ptr %from, ptr %to) {
        %value = load i${bits}, ptr %from
        store i${bits} %value, ptr %to
        ret void
      }`);
    const bytes = Uint8Array.from({ length: Math.ceil(bits / 8) }, (_, at) => (at * 8 + 8 > bits ? 1 : 0xf0 - at));
    // The interpreter stops at an access beyond an object.
    const [from, to] = [machine.memory.allocate(bytes.length), machine.memory.allocate(bytes.length)];
    machine.memory.write(from, bytes);
    machine.call("copy", [from, to]);
    expect(machine.memory.read(to, bytes.length)).toEqual(bytes);
  });
});

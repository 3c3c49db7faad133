// Every f80 and f128 operation, on every pair of some awkward values, must give the bits that gcc's code does.
import fs from "node:fs";
import path from "node:path";
import { Source } from "@rucc/base";
import { parseModule } from "@rucc/ir";
import { compileModule } from "@rucc/module";
import { expect, test } from "vitest";
import { run, scratchFolder } from "./native.ts";

const folder = scratchFolder();
const C_TYPES = { f32: "float", f64: "double", f80: "long double", f128: "_Float128" };
const INTEGERS = { i8: "char", i16: "short", i32: "int", i64: "long", i128: "__int128" };
const BYTES = { i1: 1, i8: 1, i16: 2, i32: 4, i64: 8, i128: 16, f32: 4, f64: 8, f80: 10, f128: 16 };

const CONDITIONS = [
  ["oeq", "une", "x == y"],
  ["olt", "uge", "x < y"],
  ["ogt", "ule", "x > y"],
  ["ole", "ugt", "x <= y"],
  ["oge", "ult", "x >= y"],
  ["one", "ueq", "x < y || x > y"],
  ["ord", "uno", "x == x && y == y"],
];

/** Each is IR from `%x` and `%y` to `%r`, the type of that, the same in C, and when C defines it. */
function* operations(type) {
  const own = C_TYPES[type];
  const libm = (name, args) => `${name}${type === "f80" ? "l" : "f128"}(${args})`;
  for (const [op, sign] of Object.entries({ fadd: "+", fsub: "-", fmul: "*", fdiv: "/" }))
    yield [`%r = ${op} %x, %y`, type, own, `x ${sign} y`];
  for (const [op, name] of Object.entries({ frem: "fmod", copysign: "copysign" }))
    yield [`%r = ${op} %x, %y`, type, own, libm(name, "x, y")];
  for (const [op, name] of Object.entries({
    fabs: "fabs",
    sqrt: "sqrt",
    floor: "floor",
    ceil: "ceil",
    ftrunc: "trunc",
    nearest: "nearbyint",
  }))
    yield [`%r = ${op} %x`, type, own, libm(name, "x")];
  yield ["%r = fneg %x", type, own, "-x"];
  yield ["%c = fcmp olt %x, %y\n%r = select %c, %x, %y", type, own, "x < y ? x : y"];
  for (const [ordered, negation, holds] of CONDITIONS) {
    yield [`%r = fcmp ${ordered} %x, %y`, "i1", "_Bool", holds];
    yield [`%r = fcmp ${negation} %x, %y`, "i1", "_Bool", `!(${holds})`];
  }
  for (const [other, name] of Object.entries(C_TYPES).filter(([other]) => other !== type)) {
    const [there, back] = BYTES[other] < BYTES[type] ? ["fdemote", "fpromote"] : ["fpromote", "fdemote"];
    yield [`%r = ${there} %x to ${other}`, other, name, "x"];
    yield [`%t = ${there} %x to ${other}\n%r = ${back} %t to ${type}`, type, own, `(${name})x`];
  }
  for (const [integer, name] of Object.entries(INTEGERS)) {
    const bits = BYTES[integer] * 8;
    for (const [letter, sign, fits] of [
      ["s", "signed", `x >= -0x1p${bits - 1} && x < 0x1p${bits - 1}`],
      ["u", "unsigned", `x > -1 && x < 0x1p${bits}`],
    ]) {
      yield [`%r = fto${letter}i %x to ${integer}`, integer, `${sign} ${name}`, "x", fits];
      yield [
        `%t = fto${letter}i %x to ${integer}\n%r = ${letter}itof %t to ${type}`,
        type,
        own,
        `(${sign} ${name})x`,
        fits,
      ];
    }
  }
}

const VALUES = `0, -0.0, 1, -1, 0.5, -2.5, 3.5, 127.75, 255.5, -32768, 65535, 0x1p31, -0x1p31, 0x1p32 - 1, (T)1 / 3,
  (T)0x1p63 - 1, 0x1p63, -0x1p63, (T)0x1p63 + 1, (T)0x1p64 - 1, 0x1p64, 0x1.8p127, -0x1p127, 1 + (T)0x1p-63,
  0x1p16383L, 0x1p-16440L, INFINITY, -INFINITY, NAN`;

test.each(["f80", "f128"].flatMap((type) => [0, 1, 2].map((level) => [type, level])))(
  "%s at level %i",
  (type, level) => {
    const all = [...operations(type)];
    const text = all.map(
      ([code], index) =>
        `func @op${index}(${type}, ptr, ptr) {\nb(%x: ${type}, %p: ptr, %out: ptr):\n%y = load ${type} %p\n${code}\nstore %r, %out\nreturn\n}\n`,
    );
    const checks = all.map(
      ([code, result, name, expression, fits = "1"], index) => `
    if (${fits}) {
      void op${index}(T, T *, void *);
      union { ${name} value; unsigned char bytes[17]; } got = { .bytes[${BYTES[result]}] = 90 };
      ${name} wanted = ${expression};
      op${index}(x, &y, &got);
      int bothNan = got.value != got.value && wanted != wanted;
      if ((!bothNan && memcmp(&got, &wanted, ${BYTES[result]})) || got.bytes[${BYTES[result]}] != 90)
        printf("%s on %d, %d\\n", ${JSON.stringify(code)}, i, j);
      count++;
    }`,
    );
    const main = `
    #define _GNU_SOURCE
    #include <math.h>
    #include <stdio.h>
    #include <string.h>
    typedef ${C_TYPES[type]} T;
    T values[] = { ${VALUES} };
    int main(void) {
      int count = 0, total = sizeof values / sizeof *values;
      for (int i = 0; i < total; i++) for (int j = 0; j < total; j++) { T x = values[i], y = values[j]; ${checks.join("")} }
      printf("%d", count > 30000);
    }`;
    fs.writeFileSync(path.join(folder, "main.c"), main);
    const module = parseModule(new Source("ops.rir", text.join("")));
    fs.writeFileSync(path.join(folder, "ops.o"), compileModule(module, { level, verify: true }));
    run(["gcc", "main.c", "ops.o", "-o", "ops", "-lm"], { cwd: folder });
    expect(run([path.join(folder, "ops")])).toBe("1");
  },
);

import { structLayout, unionLayout } from "@rucc/base";
import { describe, expect, test } from "vitest";
import { aarch64, parseTriple, placeArguments, placeResults, riscv64, TargetInfo, x86_64 } from "../src/index.ts";

const { INSTRUCTIONS, REGS, SYSV, WIN64 } = x86_64;
const int = { kind: "int", size: 8, align: 8 };
const float = { kind: "float", size: 8, align: 8 };
const pair = { kind: "pair", size: 16, align: 16 };
const where = ({ places }) =>
  places.map(({ registers, offset }) => registers.map((reg) => REGS.name(reg)).join(":") || `+${offset}`).join(" ");

describe("triples", () => {
  test.each([
    ["x86_64-unknown-linux-gnu", "x86_64", "elf", SYSV],
    ["x86_64-linux-gnu", "x86_64", "elf", SYSV],
    ["amd64-pc-linux-musl", "x86_64", "elf", SYSV],
    ["x86_64-pc-windows-msvc19.33.0", "x86_64", "coff", WIN64],
    ["x86_64-w64-mingw32", "x86_64", "coff", WIN64],
    ["arm64-apple-macosx14.0.0", "aarch64", "mach-o", aarch64.APPLE],
    ["riscv64-unknown-linux-gnu", "riscv64", "elf", riscv64.LP64D],
  ])("%s is understood", (text, arch, format, convention) => {
    const info = new TargetInfo(parseTriple(text));
    expect([info.triple.arch, info.objectFormat, info.convention]).toEqual([arch, format, convention]);
  });

  test.each(["", "x86_64", "i686-pc-linux-gnu", "x86_64-unknown-linux-gnux32", "x86_64-unknown-freebsd"])(
    "'%s' is not guessed at",
    (text) => expect(parseTriple(text)).toBeUndefined(),
  );
});

describe("conventions", () => {
  test("System V counts each class of register apart", () => {
    const placement = placeArguments(SYSV, [int, float, int, int, int, float, int, int, int]);
    expect(where(placement)).toBe("rdi xmm0 rsi rdx rcx xmm1 r8 r9 +0");
    expect(placement).toMatchObject({ intCount: 6, floatCount: 2, stackSize: 8 });
  });

  test("a pair with one register left goes wholly to the stack, and leaves the register", () => {
    expect(where(placeArguments(SYSV, [pair, pair, int, pair, int, int, pair]))).toBe(
      "rdi:rsi rdx:rcx r8 +0 r9 +16 +32",
    );
  });

  test("memory is never put in registers, and takes whole words", () => {
    const memory = { kind: "memory", size: 12, align: 4 };
    expect(where(placeArguments(SYSV, [memory, int, memory]))).toBe("+0 rdi +16");
  });

  test("Win64 goes by position, above the home area", () => {
    expect(where(placeArguments(WIN64, [int, float, int, float, int, float]))).toBe("rcx xmm1 r8 xmm3 +32 +40");
    expect(placeArguments(WIN64, []).stackSize).toBe(32);
  });

  test("results are placed only if all fit in registers", () => {
    expect(where(placeResults(SYSV, [float, pair, float]))).toBe("xmm0 rax:rdx xmm1");
    expect(placeResults(SYSV, [pair, pair])).toBeUndefined();
  });

  test("a call destroys exactly what is not saved", () => {
    expect([...SYSV.clobbers].slice(0, 2)).toEqual([0b0000_1111_1100_0111, 0xffff]);
    expect([...WIN64.clobbers].slice(0, 2)).toEqual([0b0000_1111_0000_0111, 0x3f]);
  });
});

describe("classification", () => {
  const describePassing = (passing) =>
    typeof passing === "string"
      ? passing
      : passing.map(({ type, offset, size }) => `${type}@${offset}:${size}`).join(" ");

  test.each([
    ["floats share an eightbyte", structLayout(["f32", "f32", "f32"]), "f64@0:8 f32@8:4", "reference"],
    ["an integer wins its eightbyte", structLayout(["f32", "i8", "f64"]), "i64@0:8 f64@8:8", "reference"],
    ["a part may be short", structLayout([{ type: "i8", count: 3 }]), "i64@0:3", "reference"],
    ["a lone float", structLayout(["f32"]), "f32@0:4", "i64@0:4"],
    ["padding takes no register", structLayout(["i64"], { align: 16 }), "i64@0:8", "reference"],
    ["a vector stays whole", structLayout(["v128"]), "v128@0:16", "reference"],
    ["half a vector is a double", unionLayout(["v128", "i64"]), "i64@0:8 f64@8:8", "reference"],
    ["a misaligned field", structLayout(["i8", "i32", "i8", "i16"], { pack: 1 }), "memory", "i64@0:8"],
    ["half a long double", unionLayout(["f80", "i32"]), "memory", "reference"],
    ["over two eightbytes", structLayout(["i64", "i64", "i8"]), "memory", "reference"],
  ])("%s", (_, layout, sysv, win64) => {
    expect([SYSV, WIN64].map(({ classify }) => describePassing(classify(layout, "argument")))).toEqual([sysv, win64]);
  });

  test("a long double is passed in memory and returned on the x87 stack", () => {
    const layout = structLayout(["f80"]);
    expect(["argument", "result"].map((role) => describePassing(SYSV.classify(layout, role)))).toEqual([
      "memory",
      "f80@0:16",
    ]);
  });

  test.each([
    ["x86_64-unknown-linux-gnu", [0, 8, 16], 32],
    ["x86_64-w64-windows-gnu", [0, 4, 16], 32],
    ["x86_64-pc-windows-msvc", [0, 4, 8], 16],
  ])("struct { char; long; long double } on %s", (triple, offsets, size) => {
    const info = new TargetInfo(parseTriple(triple));
    const layout = structLayout(["char", "long", "long double"].map((type) => info.scalarOf(type)));
    expect([layout.fields.map(({ offset }) => offset), layout.size]).toEqual([offsets, size]);
  });
});

test("DWARF numbers are not encoding numbers", () => {
  const numbers = ["rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp", "r8"].map((name) =>
    REGS.dwarfNumber(REGS.find(name)),
  );
  expect(numbers).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
  expect(REGS.dwarfNumber(REGS.find("xmm15"))).toBe(32);
});

test("every instruction has a name of its own", async () => {
  for (const form of INSTRUCTIONS.forms) expect(INSTRUCTIONS.get(form.name)).toBe(form);
  const names = INSTRUCTIONS.forms.map(({ name }) => name).join(" ");
  await expect(names.replace(/(.{1,110})( |$)/g, "$1\n")).toMatchFileSnapshot("x86_64-instructions.txt");
});

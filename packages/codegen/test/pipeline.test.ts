import { readdirSync } from "node:fs";
import { Interner, Source } from "@rucc/base";
import { Builder, Module, parseModule, signature, Type } from "@rucc/ir";
import { parseFunc, printFunc } from "@rucc/mir";
import { aarch64, parseTriple, riscv64, TargetInfo, x86_64 } from "@rucc/target";
import { describe, expect, test } from "vitest";
import { compile, InternalError, Machine, resume, Unsupported, Workspace } from "../src/index.ts";
import { compileText, golden, SYSV } from "./compile.ts";

const WIN64 = Machine.x86_64(x86_64.WIN64);
const NAMES = readdirSync(new URL("golden", import.meta.url)).flatMap((file) => /^(.*)\.rir$/.exec(file)?.[1] ?? []);

describe.each(NAMES)("%s", (name) => {
  test("comes out as its golden file, with no virtual register left", async () => {
    const text = compileText(golden(name));
    expect(text).not.toContain("%");
    await expect(text).toMatchFileSnapshot(`golden/${name}.mir`);
  });

  test("reads back as the same function, before allocation and after layout", () => {
    const finals = compileText(golden(name)).split(/\n(?=mfunc)/);
    const virtuals = compileText(golden(name), { stopBeforeAllocation: true }).split(/\n(?=mfunc)/);
    for (const [index, final] of finals.entries()) {
      for (const text of [virtuals[index], final]) {
        const names = new Interner();
        const func = parseFunc(new Source("test.mir", text), names, SYSV);
        expect(printFunc(func, names)).toBe(text);
        expect(printFunc(resume(func, names, SYSV, { verify: true }), names)).toBe(final);
      }
    }
  });
});

test.each(["linear-scan", "local"])("the %s allocator gives its golden file", async (regalloc) => {
  const text = ["min", "call", "gcd"].map((name) => compileText(golden(name), { regalloc })).join("\n");
  await expect(text).toMatchFileSnapshot(`golden/${regalloc}.mir`);
});

test("a + b is three instructions", () => {
  expect(compileText(golden("add")).match(/x64\.(?!args)\w+/g)).toEqual(["x64.add_rr_32", "x64.mov_rr_64", "x64.ret"]);
});

test("a function that calls takes a frame and gives it back", () => {
  expect(compileText(golden("call"))).toMatch(/x64.push_64 \$rbx[^]*x64.call \$rdi\(\$rdi\), @g[^]*\$rbx = x64.pop_64/);
});

test("under Win64 the arguments arrive in rcx and rdx, and a call has a home area", async () => {
  const text = compileText(golden("add"), {}, WIN64);
  expect(text).toContain("$rcx($rcx), $rdx($rdx) = x64.args");
  expect(text).not.toContain("$rdi");
  await expect(`${text}\n${compileText(golden("call"), {}, WIN64)}`).toMatchFileSnapshot("golden/win64.mir");
});

test("under Win64 a float that outlives a call is in a saved xmm register", () => {
  const text = "declare func @g()\nfunc @f(f64) -> f64 {\nb(%x: f64):\ncall @g()\nreturn %x\n}";
  expect(compileText(text, {}, WIN64)).toMatch(
    /fmov_mr_128 \$xmm6, \[\$rsp \+ 32\] !prologue[^]*\$xmm6 = x64.fmov_rm_128 \[\$rsp \+ 32\] !epilogue/,
  );
});

test("a critical edge gets a block of its own", async () => {
  const text = compileText(golden("min"), { stopBeforeAllocation: true });
  expect(text.match(/^block/gm)).toHaveLength(4);
  await expect(text).toMatchFileSnapshot("golden/min.virtual.mir");
});

test("the flags reach the frame", async () => {
  const text = compileText(golden("add"), { framePointer: true });
  expect(text).toMatch(/x64.push_64 \$rbp.*\n.*\$rbp = x64.mov_rr_64 \$rsp/);
  await expect(text).toMatchFileSnapshot("golden/frame-pointer.mir");
  expect(compileText(golden("frames"))).toContain("[$rsp - 8]");
  expect(compileText(golden("frames"), { redZone: false })).not.toContain("[$rsp - ");
});

test("a target says which machine it is and which convention it uses", () => {
  const machineFor = (triple) => Machine.forTarget(new TargetInfo(parseTriple(triple)));
  expect(machineFor("x86_64-unknown-linux-gnu").convention).toBe(x86_64.SYSV);
  expect(machineFor("x86_64-pc-windows-msvc").convention).toBe(x86_64.WIN64);
  expect(machineFor("aarch64-unknown-linux-gnu").convention).toBe(aarch64.AAPCS64);
  expect(machineFor("arm64-apple-darwin").convention).toBe(aarch64.APPLE);
  expect(machineFor("riscv64-unknown-linux-gnu").convention).toBe(riscv64.LP64D);
  expect(machineFor("x86_64-apple-darwin")).toBeUndefined();
});

test.each([
  ["(memory(64, 8192)) {\nb(%p: ptr):\nreturn\n}", SYSV, "an argument aligned to 8192 bytes", 1],
  ["() -> ptr {\n$s = slot 1073741824 align 8\nb:\nreturn $s\n}", SYSV, "a stack frame over 1 GiB", 1],
])(
  "what cannot be compiled is reported with the function, the construct and the place: %j",
  (text, machine, construct, line) => {
    const compiling = () => compileText(`func @wide${text}`, {}, machine);
    expect(compiling).toThrow(Unsupported);
    expect(compiling).toThrow(`cannot compile @wide: ${construct} is not supported`);
    expect(compiling).toThrow(
      expect.objectContaining({ functionName: "wide", construct, location: expect.objectContaining({ line }) }),
    );
  },
);

test("the passes run in the order of the spec, and each can be dumped", () => {
  const reports = [];
  compileText(golden("gcd"), { afterPass: (report) => reports.push(`${report.pass} ${report.text().split(" ")[0]}`) });
  expect(reports.join()).toBe(
    "expand func,lower mfunc,split mfunc,allocate mfunc,frame mfunc,finish mfunc,layout mfunc",
  );
});

test("an internal error names the pass and the function", () => {
  const module = new Module();
  const func = module.defineFunction(module.declareFunction("broken", signature([], [Type.I32])));
  const build = new Builder(func);
  build.begin();
  build.ret([func.createPlaceholder(Type.I32)]);
  const compiling = () => compile(func, module.names, SYSV, { verify: true });
  expect(compiling).toThrow(InternalError);
  expect(compiling).toThrow("in pass 'expand' on @broken");
});

test("the check of the finished code catches a wrong register that the allocator did not choose", () => {
  const module = parseModule(new Source("test.rir", golden("gcd")));
  const workspace = new Workspace(SYSV);
  let firstAdded;
  const afterPass = ({ pass }) => {
    const { out } = workspace.parts;
    if (pass === "allocate") firstAdded = out.operandTotal;
    if (pass === "finish") out.setReg(firstAdded, x86_64.REGS.find("r9"));
  };
  expect(() => compile(module.functions[0].load(), module.names, SYSV, { verify: true, afterPass }, workspace)).toThrow(
    "in pass 'finish' on @f",
  );
});

test("a workspace gives the same code as a fresh one, even after a function that failed", () => {
  const workspace = new Workspace(SYSV);
  const inWorkspace = (text) => {
    const module = parseModule(new Source("test.rir", text));
    return module.functions
      .map(({ load }) => printFunc(compile(load(), module.names, SYSV, {}, workspace), module.names))
      .join("\n");
  };
  for (const name of NAMES) {
    expect(() => inWorkspace("func @f() -> ptr {\n$s = slot 1073741824 align 8\nb:\nreturn $s\n}")).toThrow(
      Unsupported,
    );
    expect(inWorkspace(golden(name))).toBe(compileText(golden(name)));
  }
});

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Program } from "@rucc/builder";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { host } from "../src/host.ts";
import { callback, jit, stringAt } from "../src/index.ts";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-jit-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));
afterEach(() => vi.restoreAllMocks());

/** Such as `r-xp`, or undefined if nothing is mapped there. */
function permissionsAt(address) {
  for (const line of fs.readFileSync("/proc/self/maps", "utf8").trim().split("\n")) {
    const [start, end, permissions] = line.split(/[- ]/, 2).concat(line.split(" ")[1]);
    if (BigInt(`0x${start}`) <= address && address < BigInt(`0x${end}`)) return permissions;
  }
  return undefined;
}

function counterProgram() {
  const program = new Program();
  const step = program.constant(Int32Array.of(5), { name: "step" });
  const count = program.global(Int32Array.of(1), { name: "count" });
  program.constant([["ptr", count]], { name: "table" });
  program.function("bump", [], "i32", (f) => {
    f.store(f.add(f.load("i32", count), f.load("i32", step)), count);
    f.return(f.load("i32", count));
  });
  return program;
}

test("no page is writable and executable at once", () => {
  const [mmap, mprotect] = [vi.spyOn(host(), "mmap"), vi.spyOn(host(), "mprotect")];
  const code = jit(counterProgram().module);
  expect(code.function("bump")()).toBe(6);
  const permissions = ["bump", "step", "table", "count"].map((name) => permissionsAt(code.address(name)));
  expect(permissions).toEqual(["r-xp", "r--p", "r--p", "rw-p"]);
  expect(new Set(mmap.mock.calls.map((args) => args[2]))).toEqual(new Set([1 | 2]));
  expect(new Set(mprotect.mock.calls.map((args) => args[2]))).toEqual(new Set([1, 1 | 4]));
});

test("disposing, or failing to load, unmaps what was mapped and makes no koffi type", () => {
  const program = new Program();
  program.function("f", [], "void", (f) => f.call(program.import("tick", [], "void")));
  const cycle = () => {
    const code = jit(program.module, { imports: { tick() {} } });
    code.function("f")();
    code[Symbol.dispose]();
    code.dispose();
  };
  cycle();
  const before = host().koffi.stats();
  const [mmap, munmap] = [vi.spyOn(host(), "mmap"), vi.spyOn(host(), "munmap")];
  cycle();
  expect(() => jit(program.module)).toThrow("undefined symbol @tick");
  expect(mmap).toHaveBeenCalledTimes(2);
  expect(munmap.mock.calls).toEqual(mmap.mock.calls.map((args, call) => [mmap.mock.results[call].value, args[1]]));
  expect(host().koffi.stats()).toEqual(before);
});

test("data is shared, a constant is copied, and a view outlives disposal", () => {
  const code = jit(counterProgram().module, { level: 2 });
  const count = new Int32Array(code.data("count"));
  count[0] = 100;
  new Int32Array(code.data("step"))[0] = 0;
  expect([code.function("bump")(), count[0]]).toEqual([105, 105]);
  expect(new BigUint64Array(code.data("table"))[0]).toBe(code.address("count"));
  code.dispose();
  expect(++count[0]).toBe(106);
});

test("data has its alignment, even above a page's, and common data has room", () => {
  const program = new Program();
  const aligned = program.global(Uint8Array.of(9), { align: 1 << 20 });
  const commons = ["a", "b"].map((name) => program.global(new Uint8Array(16), { name }));
  for (const { symbol } of commons) symbol.linkage = "common";
  const code = jit(program.module);
  expect(code.address(aligned) % (1n << 20n)).toBe(0n);
  new Uint8Array(code.data("a")).fill(1);
  expect([aligned, ...commons].map((data) => new Uint8Array(code.data(data)).at(-1))).toEqual([9, 1, 0]);
});

test("an empty module loads", () => {
  expect(() => jit(new Program().module).dispose()).not.toThrow();
});

test.each([0, 2])("calls and data reach over 2 GB at level %i", (level) => {
  // Whichever way the system hands out addresses, the middle of this is far from everything else.
  const { mmap, mprotect, memcpy, munmap } = host();
  const start = mmap(null, 2 ** 34, 0, 0x22, -1, 0);
  const far = start + 2n ** 33n;
  mprotect(far, 4096, 1 | 2);
  // lea eax, [rdi + 1]; ret
  memcpy(far, Uint8Array.of(0x8d, 0x47, 0x01, 0xc3), 4);
  mprotect(far, 4096, 1 | 4);

  const program = new Program();
  const [next, near] = ["next", "near"].map((name) => program.import(name, ["i32"], "i32"));
  near.symbol.dsoLocal = true;
  const bytes = program.importData("bytes");
  const table = program.global([["ptr", next]]);
  const run = program.function("run", ["i32"], "i32", (f, x) => {
    const viaTable = f.callPointer(next, f.load("ptr", table), f.call(near, f.call(next, x)));
    f.tailCall(next, f.add(viaTable, f.convert(f.load("u8", bytes), "i32")));
  });
  const options = { level, imports: { next: far, near: far, bytes: far } };
  const code = jit(program.module, options);
  expect(Math.abs(Number(code.address(run) - far))).toBeGreaterThan(2 ** 32);
  expect(code.function(run)(1000)).toBe(1004 + 0x8d);
  bytes.symbol.dsoLocal = true;
  expect(() => jit(program.module, options)).toThrow("@bytes is outside the module");
  munmap(start, 2 ** 34);
});

test("symbols come from the imports, then libraries, then the process and libm", () => {
  const library = path.join(folder, "libown.so");
  const source = "#include <stdlib.h>\nint own = 7; int toupper(int c) { return -c; } void end(void) { abort(); }";
  execFileSync("gcc", ["-shared", "-fPIC", "-xc", "-", "-o", library], { input: source });
  const program = new Program();
  const load = (name, type) => (f) => f.return(f.load(type, program.importData(name)));
  program.function("getOwn", [], "i32", load("own", "i32"));
  program.function("getEnviron", [], "ptr", (f) =>
    f.return(f.load("ptr", f.load("ptr", program.importData("environ")))),
  );
  for (const [name, type] of Object.entries({ toupper: "i32", cbrt: "f64" }))
    program.function(`my_${name}`, [type], type, (f, x) => f.return(f.call(program.import(name, [type], type), x)));

  const results = (options) => {
    const code = jit(program.module, options);
    expect(stringAt(code.function("getEnviron")())).toContain("=");
    return [code.function("getOwn")(), code.function("my_toupper")(97), code.function("my_cbrt")(8)];
  };
  expect(results({ libraries: [library] })).toEqual([7, -97, 2]);
  expect(results({ imports: { own: Int32Array.of(3) } })).toEqual([3, 65, 2]);
  expect(results({ libraries: [library], imports: { toupper: () => 1 } })).toEqual([7, 1, 2]);
  expect(() => results({ libraries: [path.join(folder, "absent.so")] })).toThrow(/cannot load .*absent\.so.*No such/);
});

test("undefined symbols are named, unless they are weak", () => {
  const program = new Program();
  const absent = ["toString", "nowhere"].map((name) => program.importData(name));
  const table = program.global(absent.map((data) => ["ptr", data]));
  expect(() => jit(program.module)).toThrow("undefined symbols @toString, @nowhere");
  for (const { symbol } of absent) symbol.linkage = "weak";
  expect([...new BigUint64Array(jit(program.module).data(table))]).toEqual([0n, 0n]);
});

test("a thread-local is refused", () => {
  const program = new Program();
  program.global(Int32Array.of(1), { name: "mine", threadLocal: true });
  expect(() => jit(program.module)).toThrow("@mine is thread-local");
});

function initializing(onStep) {
  const program = new Program();
  const note = program.import("note", ["ptr"], "void");
  const noting = (name, more) => program.function(name, [], "void", (f) => (f.call(note, name), more?.(f)));
  const handler = noting("handler");
  program.function("register", [], "void", (f) => f.call(program.import("atexit", ["ptr"], "i32"), handler));
  for (const kind of ["constructor", "destructor"]) {
    for (const priority of [65535, 200, 1000])
      program.module.initializers.push({ kind, priority, symbol: noting(`${kind} ${priority}`).symbol });
  }
  return jit(program.module, { imports: { note: callback(note, (text) => onStep(stringAt(text))) } });
}

test("constructors, atexit handlers and destructors run in C's order, even if one throws", () => {
  const steps = [];
  const code = initializing((step) => {
    steps.push(step);
    if (step === "destructor 1000") throw new Error(step);
  });
  code.function("register")();
  expect(steps.splice(0)).toEqual(["constructor 200", "constructor 1000", "constructor 65535"]);
  expect(() => code.dispose()).toThrow("destructor 1000");
  expect(steps).toEqual(["handler", "destructor 65535", "destructor 1000", "destructor 200"]);
});

test("a constructor that throws fails the load", () => {
  expect(() => initializing((step) => JSON.parse(step.startsWith("constructor") ? "" : "0"))).toThrow(SyntaxError);
});

test("128-bit division finds its helper", () => {
  const program = new Program();
  const divide = program.function("divide", ["i128", "i128"], "i128", (f, a, b) => f.return(f.div(a, b)));
  expect(jit(program.module).function(divide)(-(10n ** 37n), 10n ** 20n + 7n)).toBe(-(10n ** 37n) / (10n ** 20n + 7n));
});

test("another host is told so, before koffi is loaded", async () => {
  vi.resetModules();
  vi.spyOn(process, "arch", "get").mockReturnValue("arm64");
  const [fresh, { Module }] = [await import("../src/index.ts"), await import("@rucc/ir")];
  expect(() => fresh.jit(new Module())).toThrow("the JIT runs only on x86-64 Linux, and this is linux arm64");
});

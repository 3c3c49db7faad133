/** How code lies in the memory of a process, on x86-64 Linux. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Program } from "@rucc/builder";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { host } from "../../src/host.ts";
import { callback, jit, stringAt } from "../../src/index.ts";
import { Protection } from "../../src/protection.ts";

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

test("no page is writable and executable at once", () => {
  const program = new Program();
  program.constant(Int32Array.of(5), { name: "step" });
  program.constant([["ptr", program.global(Int32Array.of(1), { name: "count" })]], { name: "table" });
  program.function("same", ["ptr"], "ptr", (f, pointer) => f.return(pointer));
  const code = jit(program.module);
  const stub = code.function("same")(callback({ params: [], result: "void" }, () => {}));
  const addresses = [stub, ...["same", "step", "table", "count"].map((name) => code.address(name))];
  expect(addresses.map(permissionsAt)).toEqual(["r-xp", "r-xp", "r--p", "r--p", "rw-p"]);
});

/** How many mappings the work leaves. */
function leftBy(work) {
  const [map, unmap] = [vi.spyOn(host().bridge, "map"), vi.spyOn(host().bridge, "unmap")];
  work();
  const left = new Set(map.mock.results.map(({ value }, call) => `${value} ${map.mock.calls[call][0]}`));
  const count = map.mock.calls.length - unmap.mock.calls.length;
  expect(unmap.mock.calls.some(([start, size]) => left.has(`${start} ${size}`))).toBe(true);
  vi.restoreAllMocks();
  return count;
}

test("disposing, or failing to load, unmaps what was mapped", () => {
  const program = new Program();
  program.function("f", [], "void", (f) => f.call(program.import("tick", [], "void")));
  const cycle = () => {
    const code = jit(program.module, { imports: { tick() {} } });
    code.function("f")();
    code[Symbol.dispose]();
    code.dispose();
    expect(() => jit(program.module)).toThrow("undefined symbol @tick");
  };
  cycle();
  expect(leftBy(cycle)).toBe(0);
});

test("signatures that are no longer used leave a bounded number of pages", () => {
  const cycles = (first) => {
    for (let number = first; number < first + 100; number++) {
      const program = new Program();
      const params = [...number.toString(2)].map((digit) => ["i32", "f64"][digit]);
      const func = program.function("f", params, "i32", (f, ...args) =>
        f.return(f.call(program.import("back", params, "i32"), ...args)),
      );
      using code = jit(program.module, { imports: { back: () => number } });
      expect(code.function(func)(...params.map(() => 0))).toBe(number);
    }
  };
  cycles(100);
  expect(leftBy(() => cycles(200))).toBe(0);
});

test("the addresses of callbacks that are long gone take no memory, and stay out of use", () => {
  const program = new Program();
  program.function("same", ["ptr"], "ptr", (f, pointer) => f.return(pointer));
  const addresses = Array.from({ length: 400 }, () => {
    using code = jit(program.module);
    return Array.from({ length: 200 }, () => code.function("same")(callback({ params: [], result: "void" }, () => {})));
  }).flat();
  expect(new Set(addresses).size).toBe(addresses.length);
  expect([addresses[4096], addresses.at(-1)].map(permissionsAt)).toEqual(["---p", "r-xp"]);
});

test.each([0, 2])("calls and data reach over 2 GB at level %i", (level) => {
  // Whichever way the system hands out addresses, the middle of this is far from everything else.
  const { bridge } = host();
  const start = bridge.map(2 ** 33);
  const far = start + 2n ** 32n;
  // lea eax, [rdi + 1]; ret
  bridge.copy(far, Uint8Array.of(0x8d, 0x47, 0x01, 0xc3), 4);
  bridge.protect(far, 4096, Protection.Executable);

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
  expect(Math.abs(Number(code.address(run) - far))).toBeGreaterThan(2 ** 31);
  expect(code.function(run)(1000)).toBe(1004 + 0x8d);
  bytes.symbol.dsoLocal = true;
  expect(() => jit(program.module, options)).toThrow("@bytes is outside the module");
  bridge.unmap(start, 2 ** 33);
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

test("another host is told so", async () => {
  vi.resetModules();
  vi.spyOn(process, "arch", "get").mockReturnValue("riscv64");
  const [fresh, { Module }] = [await import("../../src/index.ts"), await import("@rucc/ir")];
  expect(() => fresh.jit(new Module())).toThrow("and this is linux riscv64");
});

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Interner } from "@rucc/base";
import { afterAll, expect, test } from "vitest";
import { ObjectFile, RelocationKind, writeElf } from "../src/index.ts";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-object-"));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function save(object) {
  const file = path.join(folder, "test.o");
  fs.writeFileSync(file, writeElf(object));
  return file;
}

function symbol(object, text, facts = {}) {
  const name = object.names.intern(text);
  const defaults = { name, kind: "data", linkage: "external", visibility: "default", threadLocal: false };
  return Object.assign(object.symbol(name), { facts: { ...defaults, ...facts } });
}

test("binutils reads back the sections, symbols and relocations", async () => {
  const object = new ObjectFile(new Interner());
  const data = object.section(".data", "data");
  const zeros = object.section(".bss", "zero");
  const local = symbol(object, "local", { linkage: "internal" });
  const unseen = symbol(object, "unseen", { linkage: "private" });
  const table = symbol(object, "table", { visibility: "hidden" });
  zeros.appendZeros(2 ** 33 + 1);
  unseen.define(zeros, zeros.alignTo(16), 0);
  data.alignTo(8);
  data.appendZeros(32);
  table.define(data, 0, 28);
  local.define(data, 28, 4);
  Object.assign(symbol(object, "shared", { linkage: "common" }), { offset: 8, size: 40 });
  data.relocate(0, RelocationKind.Absolute64, unseen, 3);
  data.relocate(8, RelocationKind.Absolute64, symbol(object, "maybe", { linkage: "weak" }), -1);
  data.relocate(16, RelocationKind.Relative32, unseen, 0, table);
  data.relocate(20, RelocationKind.Relative64, table, 0, local);
  data.relocate(28, RelocationKind.Relative32, local, 5, table);

  const file = save(object);
  const dump = (...flags) => execFileSync("objdump", [...flags, "test.o"], { cwd: folder, encoding: "utf8" });
  await expect(dump("-hrtw") + dump("-s", "-j", ".data")).toMatchFileSnapshot("data.txt");
  expect(fs.statSync(file).size).toBeLessThan(2000);
});

test("an object links and runs, with a stack that is not executable", () => {
  const object = new ObjectFile(new Interner());
  const code = object.section(".text", "code");
  // push rax; mov edi, -42; call abs; pop rcx; ret
  code.contents.append(Uint8Array.of(0x50, 0xbf, 0xd6, 0xff, 0xff, 0xff, 0xe8, 0, 0, 0, 0, 0x59, 0xc3));
  code.relocate(7, RelocationKind.Call, object.symbol(object.names.intern("abs")), -4);
  symbol(object, "main", { kind: "function" }).define(code, 0, code.size);
  const executable = path.join(folder, "test");
  execFileSync("cc", [save(object), "-o", executable]);
  expect(() => execFileSync(executable)).toThrow(expect.objectContaining({ status: 42 }));
  expect(execFileSync("readelf", ["-lW", executable], { encoding: "utf8" })).toMatch(/GNU_STACK.* RW /);
});

test("what no relocation can say, and a section of two kinds, are refused", () => {
  const object = new ObjectFile(new Interner());
  const data = object.section(".data", "data");
  const base = symbol(object, "base");
  base.define(object.section(".bss", "zero"), 0);
  data.appendZeros(4);
  data.relocate(0, RelocationKind.Relative32, symbol(object, "elsewhere"), 0, base);
  expect(() => writeElf(object)).toThrow("no relocation can give the distance from @base to @elsewhere");
  expect(() => object.section(".data", "code")).toThrow("section .data cannot hold both data and code");
});

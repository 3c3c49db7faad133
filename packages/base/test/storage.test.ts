import { expect, test } from "vitest";
import { Interner } from "../src/index.ts";
import { ByteBuffer, filled, IntList } from "../src/internal.ts";

test("names are numbered densely, and keep their numbers as the table grows", () => {
  const names = new Interner();
  const texts = Array.from({ length: 5000 }, (_, n) => (n === 0 ? "" : `é${n}`));
  expect(texts.map((text) => names.intern(text))).toEqual([...texts.keys()]);
  expect(texts.map((text) => names.text(names.intern(text)))).toEqual(texts);
  expect(names.internBytes(Buffer.from("(é12)"), 1, 5)).toBe(12);
  expect(names.count).toBe(5000);
});

test("a byte buffer writes little-endian data as it grows", () => {
  const buffer = new ByteBuffer(1);
  buffer.u16(0x0102);
  buffer.align(4, 0x90);
  buffer.u32(0);
  buffer.u64(-(2 ** 32) - 1);
  buffer.uleb128(2 ** 35 + 1);
  buffer.appendRange(Uint8Array.of(1, 2, 3), 1, 3);
  buffer.patch32(4, 0xdeadbeef);
  expect(Buffer.from(buffer.view()).toString("hex")).toBe(
    "02019090" + "efbeadde" + "fffffffffeffffff" + "818080808001" + "0203",
  );
});

test("a list of integers grows, pops and clears", () => {
  const list = new IntList();
  for (let n = 0; n < 100; n++) list.push(-n);
  expect([list.pop(), list.get(50), list.length]).toEqual([-99, -50, 99]);
  list.clear();
  expect(list.toArray()).toEqual([]);
});

test("a scratch table is reused when it is large enough", () => {
  const table = Int32Array.of(1, 2, 3);
  expect(filled(table, 2, 7)).toBe(table);
  expect([...table]).toEqual([7, 7, 3]);
  expect([...filled(table, 4, 9).subarray(0, 4)]).toEqual([9, 9, 9, 9]);
});

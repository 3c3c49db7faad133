import { expect, test } from "vitest";
import { Source } from "../src/index.ts";
import { ByteBuffer } from "../src/internal.ts";

test("a debugger's place in a text is the one that an error would name", () => {
  const source = new Source("a.rir", "\ufefffirst\r\n\n\tthird\nx\nlast");
  for (let position = 0; position <= source.bytes.length; position++) {
    const { file, line, column } = source.locate(position);
    expect(source.origin(position)).toEqual({ file, line, column });
  }
});

test.each([
  [63, "3f"],
  [64, "c000"],
  [-64, "40"],
  [-65, "bf7f"],
  [-(2 ** 31), "8080808078"],
])("%i as a signed LEB128 is %s", (value, hex) => {
  const buffer = new ByteBuffer();
  buffer.sleb128(value);
  expect(Buffer.from(buffer.view()).toString("hex")).toBe(hex);
});

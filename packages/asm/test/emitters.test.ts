import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bothWays, facts, functionBothWays } from "./assemble.ts";

/** The rows of the unwind table, without the headers of its entries, whose padding is free. */
const unwindRows = (dump) => dump.split("\n").filter((line) => /^[\da-f]{16} /.test(line));

test("the unwind table follows the prologue and each epilogue", async () => {
  const source = readFileSync(new URL("frames.mir", import.meta.url), "utf8");
  const { text, ours, theirs } = functionBothWays(source, ["--dwarf=frames-interp"]);
  await expect(text).toMatchFileSnapshot("frames.s");
  expect(unwindRows(ours)).toEqual(unwindRows(theirs));
  const cfas = unwindRows(ours).map((row) => row.split(/ +/)[1]);
  expect(cfas.join(" ")).toBe("rsp+8 rsp+8 rsp+16 rsp+24 rsp+224 rsp+24 rsp+16 rsp+8 rsp+224 rsp+24 rsp+16 rsp+8");
});

test("with a frame pointer, the table goes by rbp", () => {
  const body = "x64.push_64 $rbp !prologue\n$rbp = x64.mov_rr_64 $rsp !prologue\nx64.push_64 $rsi !prologue";
  const end = "$rsi = x64.pop_64 !epilogue\n$rbp = x64.pop_64 !epilogue\nx64.ret";
  const { ours, theirs } = functionBothWays(`mfunc @f {\nb:\n${body}\n${end}\n}`, ["--dwarf=frames-interp"]);
  expect(unwindRows(ours)).toEqual(unwindRows(theirs));
  expect(ours).toMatch(/LOC +CFA +rsi +rbp +ra[^]*rbp\+16 +c-24 +c-16 +c-8[^]*rsp\+8 /);
});

function data(names, name, fields = {}, symbolFacts = {}) {
  const symbol = facts(names, name, { kind: "data", ...symbolFacts });
  return { symbol, size: 8, align: 8, constant: false, bytes: new Uint8Array(), relocations: [], ...fields };
}

test("data goes to the same sections, with the same bytes, both ways", async () => {
  const { text, ours, theirs } = bothWays(
    (emitter, names) => {
      const bytes = Uint8Array.from('a"\\\n\0\xff1', (character) => character.charCodeAt(0));
      const string = data(names, "string", { constant: true, bytes }, { linkage: "private" });
      const pointer = data(names, "pointer", {
        relocations: [{ offset: 0, size: 8, symbol: string.symbol, addend: 2 }],
      });
      emitter.addData(pointer);
      emitter.addData(string);
      emitter.addData({ ...pointer, constant: true, symbol: facts(names, "fixed", { kind: "data", linkage: "weak" }) });
      emitter.addData(data(names, "zeros", { size: 2 ** 30 }, { visibility: "hidden" }));
      emitter.addData(data(names, "mine", { bytes }, { threadLocal: true }));
      emitter.addData(data(names, "placed", { bytes, section: "my section" }));
      emitter.addData(data(names, "merged", {}, { linkage: "common" }));
      emitter.addAlias(facts(names, "alias", { kind: "data" }), pointer.symbol, 0);
      emitter.addInitializer({ kind: "constructor", symbol: facts(names, "start"), priority: 101 });
    },
    ["-srt"],
  );
  await expect(text).toMatchFileSnapshot("data.s");
  const lines = (dump) =>
    dump
      .split("\n")
      .filter((line) => !/^0+ l +d /.test(line))
      .sort();
  expect(lines(ours)).toEqual(lines(theirs));
});

test.each(["a b", "1st", "rax", "$x", "a+b", "x; ud2", "a#b", "a,b", "a:b", "naïve", "(x)", "/*"])(
  "the name %j stays a name",
  (name) => {
    const { ours, theirs } = bothWays(
      (emitter, names) => {
        const symbol = facts(names, name, { kind: "data" });
        emitter.addData({ ...data(names, name), relocations: [{ offset: 0, size: 8, symbol, addend: 0 }] });
      },
      ["-r"],
    );
    expect(ours).toContain(`R_X86_64_64       ${name}\n`);
    expect(theirs).toBe(ours);
  },
);

test.each(['a"b', "a\nb", "a\\b", "a@b", ".L1", "%rax", "."])("the name %j is refused in assembly", (name) => {
  expect(() => bothWays((emitter, names) => emitter.addData(data(names, name)), ["-t"])).toThrow(
    "cannot be written in assembly",
  );
});

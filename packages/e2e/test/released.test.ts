// What a release has promised: its programs keep working, and its files keep opening. A release adds to `released/`,
// and nothing there is ever changed or removed.
import fs from "node:fs";
import path from "node:path";
import { aarch64, x86_64 } from "@rucc/target";
import { expect, test } from "vitest";
import { ROOT, RUCC, run, scratchFolder } from "./native.ts";

const output = path.join(scratchFolder(), "program");
const released = (file) => path.join(import.meta.dirname, "released", file);
const files = fs.readdirSync(released(".")).filter((file) => /\.(rir|mir|tree)$/.test(file));

/** A file of paragraphs, each a heading and then names. */
function namesIn(file) {
  const paragraphs = fs.readFileSync(released(file), "utf8").trim().split("\n\n");
  return paragraphs.map((paragraph) => paragraph.split(/\s+/)).map(([heading, ...names]) => [heading, names]);
}

test.each(files.filter((file) => !file.includes("aarch64")))("%s still runs", (file) => {
  run([...RUCC, "--verify", released(file), "-o", output]);
  expect(run([output])).toBe("14 1\n");
});

test.each(files.filter((file) => file.includes("aarch64")))("%s still compiles", (file) => {
  expect(run([...RUCC, "--verify", "-S", released(file), "-o", "-"])).toMatch(/bl\s+weigh[^]*bl\s+printf/);
});

test.each(namesIn("instructions.txt"))("machine IR still has every instruction of %s", (prefix, names) => {
  const instructions = [x86_64.INSTRUCTIONS, aarch64.instructions()].find((set) => set.prefix === prefix);
  expect(names.filter((name) => instructions.find(name) === undefined)).toEqual([]);
});

test.each(namesIn("exports.txt"))("%s still has every export", async (entry, names) => {
  const exported = await import(path.join(ROOT, entry));
  expect(names.filter((name) => !(name in exported))).toEqual([]);
});

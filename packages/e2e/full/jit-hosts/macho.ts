/** No Mac is at hand, but code for one runs on any AArch64, so its objects can be loaded and unwound there. */
import { Program } from "@rucc/builder";
import { chooseTarget, shapeOf } from "@rucc/module/internal";
import { expect, test } from "vitest";
import { compileForHost } from "../../../jit/src/compile.ts";
import { Image } from "../../../jit/src/image.ts";
import { findSymbol } from "../../../jit/src/libraries.ts";
import { Marshaller } from "../../../jit/src/marshaller.ts";

test.each([0, 2])("an object for macOS is loaded at level %i", (level) => {
  const program = new Program();
  const words = program.constant(["a", "bb", "ccc"].map((word) => ["ptr", program.string(word)]));
  const total = program.global(BigInt64Array.of(100n));
  const measure = (f, index) => {
    const word = f.load("ptr", f.element("ptr", words, index));
    f.throw(f.call(program.import("strlen", ["ptr"], "i64"), word));
  };
  const thrower = program.function("thrower", ["i32"], "void", measure, { inline: "never" });
  const { symbol } = program.function("run", ["i32"], "i64", (f, index) => {
    f.try(() => f.call(thrower, index), { catch: (length) => f.store(f.add(f.load("i64", total), length), total) });
    f.return(f.load("i64", total));
  });
  const target = chooseTarget(program.module, "arm64-apple-macos");
  const image = new Image(compileForHost(program.module, { level }, target), "mach-o");
  image.link(findSymbol);
  const run = new Marshaller().caller("run", shapeOf(symbol.signature), image.addressOf("run"));
  expect([run(2), run(0)]).toEqual([103n, 104n]);
  image.release();
});

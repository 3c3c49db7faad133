/**
 * Random LLVM signatures, with llc on one side of the call and rucc on the other. RUCC_SEEDS=n runs n on each target, and
 * RUCC_FIRST_SEED=s starts from another.
 */
import { Source } from "@rucc/base";
import { importLlvm } from "@rucc/llvm";
import { describe, expect, test } from "vitest";
import { AAPCS64 } from "../test/abi/aarch64/platforms.ts";
import { LP64D } from "../test/abi/riscv64/platforms.ts";
import { Toolchain } from "../test/abi/toolchain.ts";
import { SYSV, WINDOWS } from "../test/abi/x86_64/platforms.ts";
import { run, scratchFolder } from "../test/native.ts";
import { generate } from "./llvm-signatures/generate.ts";

const LLC = process.env.RUCC_LLC ?? "llc-19";
const BATCH = 50;
const first = Number(process.env.RUCC_FIRST_SEED ?? 0);
const count = Number(process.env.RUCC_SEEDS ?? (process.env.RUCC_SHORT ? BATCH : 8 * BATCH));
const batches = Array.from({ length: Math.ceil(count / BATCH) }, (_, index) => first + index * BATCH);
const folder = scratchFolder();

/** The keywords that name a convention, each with the ABI that it stands for. */
const own = (abi) => ["", "ccc", "fastcc"].map((keyword) => [keyword, abi]);

describe.each([
  [SYSV.name, SYSV, { isX64: true, conventions: [...own("sysv"), ["win64cc", "win64"]] }],
  [WINDOWS.name, WINDOWS, { isX64: true, conventions: [...own("win64"), ["x86_64_sysvcc", "sysv"]] }],
  [AAPCS64.name, AAPCS64, { isX64: false, conventions: own("aapcs64") }],
  [LP64D.name, LP64D, { isScalar: true, conventions: own("lp64d").slice(0, 2), flags: ["-mattr=+m,+a,+f,+d,+c"] }],
])("%s", (_, platform, traits) => {
  const tools = new Toolchain(platform, folder);
  const { target } = platform;
  const llc = (text) => {
    const object = tools.newPath(".o");
    run([LLC, `-mtriple=${target}`, "-relocation-model=pic", "-filetype=obj", "-o", object, ...(traits.flags ?? [])], {
      input: text,
    });
    return object;
  };

  test.each(batches)("the signatures from seed %i pass every value, whichever side rucc compiles", (start) => {
    const seeds = Array.from({ length: BATCH }, (_, index) => start + index);
    const { signatures, main, ...sides } = generate(seeds, traits);
    const theirs = { main: llc(main), caller: llc(sides.caller), callee: llc(sides.callee) };
    for (const [side, text] of Object.entries(sides)) {
      for (const level of [0, 2]) {
        const ours = tools.rucc(importLlvm(new Source(`${side}.ll`, text), { target }), { level, emit: "object" });
        const lines = tools.run(tools.link(Object.values({ ...theirs, [side]: ours })));
        const named = lines.map((line) =>
          line.replace(/^(\d+) /, (_, seed) => `${signatures.get(Number(seed))}: value `),
        );
        expect(named, `rucc's ${side} at -O${level}`).toEqual(["done"]);
      }
    }
  });
});

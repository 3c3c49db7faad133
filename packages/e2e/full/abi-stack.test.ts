/** Probes and the red zone. The code for each target is taken out of its object and run here, on a strict stack. */
import path from "node:path";
import { Source } from "@rucc/base";
import { parseModule } from "@rucc/ir";
import { compileModule } from "@rucc/module";
import { describe, expect, test } from "vitest";
import { AAPCS64 } from "../test/abi/aarch64/platforms.ts";
import { kindModules } from "../test/abi/kinds.ts";
import { LP64D } from "../test/abi/riscv64/platforms.ts";
import { LEVELS, Toolchain } from "../test/abi/toolchain.ts";
import { MS_ABI, SYSV, WINDOWS } from "../test/abi/x86_64/platforms.ts";
import { run, scratchFolder } from "../test/native.ts";
import { range } from "../test/random/operations.ts";

const PAGE = 4096;
const NO_STEPPING = -1;
const STRICT_STACK = path.join(import.meta.dirname, "../test/abi/strict-stack.c");
const folder = scratchFolder();

const SIZES = [1, 2, 4, 5, 6, 30].flatMap((pages) =>
  [-1024, -200, -48, -16, 0, 16, 1024].map((extra) => pages * PAGE + extra),
);
/** PLAIN stands for a convention with no home area. */
const CALL = "call %callee() as PLAIN ()";
const touch = (memory) => `volatile_store i8 1, ${memory}`;

/** Each touches only the far end of its memory, so only a probe can meet the guard. */
const PROBED = Object.fromEntries(
  SIZES.flatMap((size) => [
    [`leaf_${size}`, [`$slot = slot ${size} align 8`, touch("$slot")]],
    [`caller_${size}`, [`$slot = slot ${size} align 8`, CALL, touch("$slot")]],
    [`aligned_${size}`, [`$slot = slot ${size} align 2048`, touch("$slot")]],
    [`alloca_${size}`, ["", `%size = mul %one, ${size}`, "%memory = alloca %size align 16", CALL, touch("%memory")]],
    [
      `unprobed_slot_${size}`,
      [
        "$slot = slot 1000 align 8",
        `%size = mul %one, ${size}`,
        "%memory = alloca %size align 16",
        touch("%memory"),
        touch("$slot"),
      ],
    ],
    [
      `allocas_${size}`,
      [
        `$slot = slot 4000 align 8`,
        `%a = alloca ${size} align 2048`,
        "%b = alloca 4000 align 16",
        touch("%b"),
        touch("%a"),
        touch("$slot"),
      ],
    ],
    [
      `arguments_${size}`,
      ["", `%memory = alloca ${size} align 16`, `call %callee(%memory) as PLAIN (memory(${size}, 64))`],
    ],
  ]),
);

/** Stores some numbers, loads them all at once, and adds them up. */
function keeping(count, middle = []) {
  const each = (line) => range(1, count).flatMap(line);
  return [
    `$slot = slot ${8 * count + 8} align 8`,
    ...each((n) => [`%at${n} = ptradd $slot, ${8 * n}`, `volatile_store %one, %at${n}`]),
    ...each((n) => `%value${n} = volatile_load i64 %at${n}`),
    ...middle,
    "%sum0 = volatile_load i64 %at1",
    ...each((n) => `%sum${n} = add %sum${n - 1}, %value${n}`),
    `%result = sub %sum${count}, ${count}`,
  ];
}

const LEAVES = Object.fromEntries([1, 8, 14, 15, 16, 17, 30].map((count) => [`leaf_${count}`, keeping(count)]));
const CALLERS = Object.fromEntries([1, 8, 30].map((count) => [`caller_${count}`, keeping(count, [CALL])]));

describe.each([
  ["SysV", SYSV, SYSV],
  ["Win64 on Linux", MS_ABI, MS_ABI],
  ["Windows", WINDOWS, MS_ABI],
  ["SysV on Windows", { ...WINDOWS, convention: "sysv" }, SYSV],
  ["AAPCS64", AAPCS64, AAPCS64],
  ["lp64d", LP64D, LP64D],
])("%s", (_, { target, convention = "" }, host) => {
  const isX86 = target.startsWith("x86_64");
  const objcopy = host.compilers.gcc[0].replace(/gcc$/, "objcopy");
  const tools = new Toolchain(host, folder);
  let runner;

  /** The functions that do not return 1. A body is its slot, and then its instructions. */
  function failures(bodies, options, redZone) {
    const functions = Object.entries(bodies).map(([name, [slot, ...lines]]) => {
      const result = lines.at(-1).startsWith("%result") ? "%result" : "1";
      return [
        `func @${name} ${convention} (ptr, i64) -> i64 {`,
        slot,
        "entry(%callee: ptr, %one: i64):",
        ...lines,
        `return ${result}`,
        "}",
      ].join("\n");
    });
    const text = ["func @callee PLAIN () {\nentry:\nreturn\n}", ...functions]
      .join("\n")
      .replaceAll("PLAIN", isX86 ? "sysv" : "");
    const object = tools.rucc(parseModule(new Source("stack.rir", text)), { target, ...options });
    const code = tools.newPath(".bin");
    run([objcopy, "-O", "binary", "-j", ".text", object, code]);
    const offsets = new Map(
      [...run(["nm", object]).matchAll(/(\w+) T (\w+)/g)].map(([, offset, name]) => [name, `${parseInt(offset, 16)}`]),
    );
    const names = Object.keys(bodies);
    runner ??= tools.link([tools.compile("gcc", STRICT_STACK)]);
    const lines = tools.run(runner, code, String(redZone), ...["callee", ...names].map((name) => offsets.get(name)));
    return names.flatMap((name, index) => (lines[index] === "1" ? [] : `${name}: ${lines[index]}`));
  }

  describe.each(LEVELS)("at level %i", (level) => {
    test("a frame or an alloca over a page is probed", () => {
      expect(failures(PROBED, { level }, NO_STEPPING)).toEqual([]);
    });

    if (!isX86) return;
    test("no data is below the stack pointer in a function that calls, or with the red zone off", () => {
      const hasRedZone = convention === "sysv" && target !== WINDOWS.target;
      expect(failures(LEAVES, { level }, hasRedZone ? 128 : 0)).toEqual([]);
      expect(failures(CALLERS, { level }, 0)).toEqual([]);
      expect(failures(LEAVES, { level, redZone: false }, 0)).toEqual([]);
    });
  });

  if (host === MS_ABI || target === WINDOWS.target) return;
  test("the strict stack notices a missing probe, and data in the red zone", () => {
    const unprobed = ["", "%top = stack_save", `%far = ptradd %top, ${-3 * PAGE}`, touch("%far")];
    expect(failures({ unprobed }, {}, NO_STEPPING)).toEqual(["unprobed: skipped the guard"]);
    if (isX86) expect(failures(LEAVES, {}, 0)).not.toEqual([]);
  });
});

test.each(LEVELS)("on Windows at level %i, no call comes directly before an epilogue", (level) => {
  const { target } = WINDOWS;
  const text = kindModules(WINDOWS).map((module) => compileModule(module, { target, level, emit: "mir-final" }));
  const following = [...text.join("").matchAll(/x64\.call.*\n(?:\S.*:\n)*\s*(.*)/g)].map(([, line]) => line);
  expect(following).toContain("x64.nop !epilogue");
  expect(following.filter((line) => /^\$rsp.* !epilogue|x64\.(pop|ret)/.test(line))).toEqual([]);
});

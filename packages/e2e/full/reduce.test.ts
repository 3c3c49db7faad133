import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT, RUCC, run, scratchFolder } from "../test/native.ts";

const folder = scratchFolder();

const PROGRAM = `
  static int table[4] = { 3, 1, 4, 1 };
  int *cursor = table + 1;
  int other(int);
  __attribute__((noinline)) static int pick(int x) {
    static void *const labels[] = { &&even, &&odd };
    goto *labels[x & 1];
    even: return other(x);
    odd: return *cursor;
  }
  int work(int n, int d) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
      switch (other(i)) {
        case 1: sum += pick(i); break;
        case 5: sum ^= other(sum / d); break;
        case 9: continue;
        default: sum -= table[i & 3];
      }
    }
    return sum;
  }`;
const compiled = (level) => run(["clang-19", level, "-S", "-emit-llvm", "-xc", "-", "-o", "-"], { input: PROGRAM });

/** Reduces `text` under a shell script, in which the candidate is $0. The input must come out unchanged. */
function reduce(name, text, script, ...options) {
  const own = fs.mkdtempSync(path.join(folder, "a case "));
  const input = path.join(own, name);
  fs.writeFileSync(input, text);
  const args = [path.join(ROOT, "tools/fuzz/reduce.js"), ...options, input, "--", "sh", "-c", script];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect(fs.readFileSync(input, "utf8")).toBe(text);
  const written = fs.readdirSync(own).filter((file) => file !== name);
  return { status, stderr, written, result: written.map((file) => fs.readFileSync(path.join(own, file), "utf8"))[0] };
}

const instructionsOf = (text) => [...text.matchAll(/^ +(?:\S+ = )?(\w+)/gm)].map(([, opcode]) => opcode);

test.each(["-O0", "-O2"])("clang %s output comes down to one instruction of rucc's IR, the same each time", (level) => {
  const [first, second] = [1, 2].map(() => reduce("input.ll", compiled(level), 'grep -q sdiv "$0"'));
  expect(first).toMatchObject({ status: 0, written: ["input.reduced.rir"] });
  expect(instructionsOf(first.result)).toEqual(["sdiv", "return"]);
  expect(first.result.match(/@\w+/g)).toEqual(["@work"]);
  expect(second).toEqual(first);
  run([...RUCC, "--verify", "--emit=ir", "-x", "rir", "-"], { input: first.result });
});

test.each(["-O0", "-O2"])("clang %s output stays LLVM IR if the fault is lost in the import", (level) => {
  const { status, written, result } = reduce(
    "input.ll",
    compiled(level),
    'grep -q "sdiv i32.*," "$0" && grep -q ^define "$0"',
  );
  expect({ status, written }).toEqual({ status: 0, written: ["input.reduced.ll"] });
  expect(instructionsOf(result).filter((opcode) => !/^(br|ret|unreachable)$/.test(opcode))).toEqual(["sdiv"]);
  expect(result.match(/@\w+/g)).toEqual(["@work"]);
  expect(result).not.toContain("!");
  run(["llvm-as-19", "--disable-output"], { input: result });
});

const LOOP = `rir 1
data @start align 4 = { i32 5 }
func @main() -> i32 {
block0:
    %first = load i32 @start
    jump block1(%first, 1)
block1(%count: i32, %product: i32):
    %next = mul %product, %count
    %unused = xor %next, 77
    %left = sub %count, 1
    %more = icmp ne %left, 0
    br_if %more, block1(%left, %next), block2
block2:
    return %next
}
`;

test("what a program's result depends on stays", () => {
  const straight = LOOP.replace("br_if %more, block1(%left, %next), block2", "jump block2").replace(
    "%first, 1",
    "%first, 3",
  );
  const { result } = reduce("product.rir", straight, `"${RUCC.join('" "')}" run --interpret "$0"; test $? = 15`);
  expect(instructionsOf(result)).toEqual(["load", "mul", "return"]);
});

test("a command that takes too long has said no", () => {
  const { result } = reduce("loop.rir", LOOP, 'grep -q @start "$0" || sleep 60', "--timeout", "1");
  expect(result.match(/@\w+/g)).toEqual(["@start"]);
});

test("the search ends when everything is interesting, in a file with CRLF and a byte order mark", () => {
  expect(reduce("loop.rir", `\ufeff${LOOP.replaceAll("\n", "\r\n")}`, "true").result.trim()).toBe("rir 1");
});

test.each([
  ["loop.rir", LOOP, "false", "is not interesting to begin with"],
  ["loop.rir", LOOP.replace("%first, 1", "%first"), "true", "loop.rir:6:"],
  ["loop.ll", "nonsense", "true", "llvm-as-19 does not accept it"],
  ["loop.c", PROGRAM, "true", "neither .rir nor .ll"],
])("refusal %#: nothing is written for %s", (name, text, script, message) => {
  expect(reduce(name, text, script)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
    written: [],
  });
});

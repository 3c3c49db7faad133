/**
 * Every operation on vectors, and the pattern of every rule for them, does natively what it does in the interpreter. So the
 * expansions are run too. Each rule must fire.
 */
import { Random } from "@rucc/base/internal";
import { Interpreter, printFunc } from "@rucc/ir";
import { compileModule } from "@rucc/module";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { Matcher } from "../../../codegen/src/lower/matcher.ts";
import { scratchFolder } from "../../test/native.ts";
import { interpretRecord, runRecords } from "../../test/records.ts";
import { PLATFORMS } from "./platforms.ts";
import { laneSizeOf, moduleOf, randomRecord, RESULT, treesOfOperations, treesOfRule } from "./vector-cases.ts";

const RECORDS = process.env.RUCC_SHORT ? 6 : 40;
const folder = scratchFolder();
const keyOf = ({ name, pattern }) => `${name} ${pattern.opcode} ${pattern.type}`;

/** A lane that changes with the interpreter's junk is unspecified, and is left out. */
function expectedCalls(trees, random) {
  const module = moduleOf(trees);
  const interpreters = [0, 0xff].map((junk) => new Interpreter(module, { junk }));
  return trees.flatMap((tree, number) =>
    Array.from({ length: RECORDS }, () => randomRecord(tree, random)).flatMap((record) => {
      const [expected, again] = interpreters.map((one) => interpretRecord(one, `case${number}`, record));
      if (expected === undefined || again === undefined) return [];
      const size = laneSizeOf(tree);
      const lanesOf = (bytes) => bytes.toString("hex", RESULT).match(new RegExp(`.{${2 * size}}`, "g"));
      const [first, second] = [expected, again].map(lanesOf);
      const specified = (bytes) =>
        lanesOf(bytes)
          .filter((_, lane) => first[lane] === second[lane])
          .join(" ");
      return [{ tree, number, record, specified, expected: specified(expected) }];
    }),
  );
}

function expectAgreement(platform, trees, calls, options) {
  const { target, cpu } = platform;
  const object = compileModule(moduleOf(trees), { target, cpu, verify: true, ...options });
  const records = runRecords(
    platform,
    folder,
    trees.map((_, number) => `case${number}`),
    object,
    calls,
  );
  const wrong = calls.flatMap((call, index) =>
    call.specified(records[index]) === call.expected ? [] : [{ ...call, actual: records[index] }],
  );
  const examples = [...new Map(wrong.map((call) => [call.number, call])).values()]
    .slice(0, 8)
    .map(({ tree, record, specified, expected, actual }) => {
      const module = moduleOf([tree]);
      const text = printFunc(module.functions[0].load(), module.names);
      return `${text}on ${record.toString("hex", 0, RESULT)}\ngives ${specified(actual)}\nnot   ${expected}`;
    });
  expect(examples.join("\n\n")).toBe("");
}

let operations;

describe.each(PLATFORMS.filter(({ cpu }) => cpu !== "armv8.1-a"))("$name", (platform) => {
  beforeAll(() => {
    const random = new Random(1);
    const trees = operations?.trees ?? treesOfOperations(random);
    operations ??= { trees, calls: expectedCalls(trees, random) };
  });

  test.each([0, 2])("every operation at level %i", (level) => {
    const { trees, calls } = operations;
    expect(new Set(calls.map(({ number }) => number)).size).toBeGreaterThan(0.97 * trees.length);
    expectAgreement(platform, trees, calls, { level });
  });

  const rules = platform.machine.backend.vectorRules(platform.machine.platform);
  if (rules.length === 0) return;
  test("every rule", () => {
    const random = new Random(2);
    const trees = rules.flatMap((rule) => treesOfRule(rule, random));
    const unfired = new Set(rules.map(keyOf));
    const { apply } = Matcher.prototype;
    const spy = vi.spyOn(Matcher.prototype, "apply").mockImplementation(function (flat, ...rest) {
      unfired.delete(keyOf(flat.rule));
      apply.call(this, flat, ...rest);
    });
    try {
      const calls = expectedCalls(trees, random);
      for (const level of [0, 1]) expectAgreement(platform, trees, calls, { level, passes: [] });
    } finally {
      spy.mockRestore();
    }
    expect([...unfired]).toEqual([]);
  });
});

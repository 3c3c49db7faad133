/** Each selection rule fires in functions built from its pattern, and they do natively what they do in the interpreter. */
import { Random } from "@rucc/base/internal";
import { Opcode, Interpreter, Module, printFunc, Type } from "@rucc/ir";
import { compileModule } from "@rucc/module";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { Matcher } from "../../../codegen/src/lower/matcher.ts";
import { op, register } from "../../../codegen/src/rules/rule.ts";
import { scratchFolder } from "../../test/native.ts";
import { interpretRecord, runRecords } from "../../test/records.ts";
import { rounds } from "./ir.ts";
import { casesFor } from "./pattern-cases.ts";
import { definePattern, Field, FIELD_SIZE } from "./pattern-function.ts";
import { PLATFORMS } from "./platforms.ts";

const LEVELS = [0, 1];
const folder = scratchFolder();

function moduleOf(cases, inRegisters) {
  const module = new Module();
  for (const each of cases) definePattern(module, each.name, each, inRegisters);
  return module;
}

/** The sign and payload of a NaN that arithmetic makes are unspecified. */
function canonical({ opcode, type }, record) {
  const at = Field.Result * FIELD_SIZE;
  if (rounds(opcode) && type === Type.F32 && Number.isNaN(record.readFloatLE(at))) record.writeFloatLE(NaN, at);
  if (rounds(opcode) && type === Type.F64 && Number.isNaN(record.readDoubleLE(at))) record.writeDoubleLE(NaN, at);
  return record.toString("hex");
}

function interpret(interpreter, { name, rule }, record) {
  const after = interpretRecord(interpreter, name, record);
  return after && canonical(rule.pattern, after);
}

/** The calls that have one right outcome. An unspecified result shows as one that changes with the interpreter's junk. */
function expectedCalls(cases) {
  const module = moduleOf(cases, false);
  const interpreters = [0, 0xff].map((junk) => new Interpreter(module, { junk }));
  return cases.flatMap((each, number) =>
    each.records.flatMap((record) => {
      const [expected, again] = interpreters.map((one) => interpret(one, each, record));
      return expected !== undefined && expected === again ? [{ ...each, number, record, expected, actual: [] }] : [];
    }),
  );
}

/** Also notes, in `fired`, each function in which the rule that it was built from is applied. */
function compileWatching({ target, cpu, semantics }, cases, level, fired) {
  // Where a float fills its register, there can be no junk.
  const module = moduleOf(cases, semantics.inFloatRegister === undefined);
  const wanted = new Map(cases.map(({ name, rule }) => [name, rule]));
  const { apply } = Matcher.prototype;
  const spy = vi.spyOn(Matcher.prototype, "apply").mockImplementation(function (flat, ...rest) {
    const name = module.names.text(this.cursor.func.symbol.name);
    const rule = wanted.get(name);
    if (flat.rule.name === rule.name && flat.rule.pattern.opcode === rule.pattern.opcode) fired.add(name);
    apply.call(this, flat, ...rest);
  });
  try {
    return compileModule(module, { target, cpu, level, passes: [], verify: true });
  } finally {
    spy.mockRestore();
  }
}

function runNatively(platform, cases, object, calls) {
  const records = runRecords(
    platform,
    folder,
    cases.map(({ name }) => name),
    object,
    calls,
  );
  calls.forEach(({ rule, actual }, index) => actual.push(canonical(rule.pattern, records[index])));
}

describe.each(PLATFORMS)("$name", (platform) => {
  // A breakpoint would end the runner.
  const rules = platform.own.filter(({ pattern }) => pattern.opcode !== Opcode.Breakpoint);
  const fired = new Set();
  let calls;

  beforeAll(() => {
    const random = new Random(1);
    const cases = rules.flatMap((rule) => casesFor(rule, random)).map((each, at) => ({ ...each, name: `case${at}` }));
    calls = expectedCalls(cases);
    for (const level of LEVELS) {
      // At level 1 more is selected by hand, so it is level 0 that must reach every rule.
      const object = compileWatching(platform, cases, level, level === 0 ? fired : new Set());
      runNatively(platform, cases, object, calls);
    }
  });

  test.each(rules)("$name", (rule) => {
    const own = calls.filter((call) => call.rule === rule);
    const wrong = own.find(({ expected, actual }) => actual.some((outcome) => outcome !== expected));
    if (wrong !== undefined) {
      const module = moduleOf([wrong], false);
      const context = `${printFunc(module.functions[0].load(), module.names)}on ${wrong.record.toString("hex")}`;
      expect(wrong.actual, context).toEqual(LEVELS.map(() => wrong.expected));
    }
    expect(own.filter(({ name }) => fired.has(name)).length, "calls in which the rule fired").toBeGreaterThan(9);
  });

  test("code for another operation is told apart", () => {
    const [signed, unsigned] = [Opcode.SDiv, Opcode.UDiv].map((opcode) => {
      const rule = { pattern: op(opcode, Type.I32, [register(Type.I32), register(Type.I32)]) };
      return casesFor(rule, new Random(1)).map((each) => ({ ...each, name: "quotient" }));
    });
    const own = expectedCalls(signed);
    runNatively(platform, signed, compileModule(moduleOf(unsigned, false), { target: platform.target }), own);
    expect(new Set(own.map(({ expected, actual }) => actual[0] === expected))).toEqual(new Set([true, false]));
  });
});

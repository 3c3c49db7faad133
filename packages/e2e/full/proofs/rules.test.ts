/** z3 proves the selection rules. docs/proofs.md says what that covers. */
import { IntCond, Opcode, Type } from "@rucc/ir";
import { mnemonic } from "@rucc/ir/internal";
import { describe, expect, test } from "vitest";
import { rv } from "../../../codegen/src/riscv64/forms.ts";
import { conds } from "../../../codegen/src/rules/rule-list.ts";
import { address, flags, immediate, op, register } from "../../../codegen/src/rules/rule.ts";
import { rounds } from "./ir.ts";
import { BASELINES, PLATFORMS } from "./platforms.ts";
import { ruleClaims } from "./rule-claims.ts";
import { variable } from "./smt.ts";
import { findModel, prove } from "./solver.ts";

const { I1, I8, I32 } = Type;

/** A fence, a hint or a jump computes nothing. */
const computes = ({ opcode, args }) => args.length > 0 && opcode !== Opcode.Prefetch;

/** z3 is too slow for a checksum. */
const isProved = ({ pattern }) =>
  computes(pattern) && !rounds(pattern.opcode) && !mnemonic(pattern.opcode).startsWith("crc");

describe.each(PLATFORMS.filter(({ own }) => own.some(isProved)))("$name", ({ own, semantics, machine }) => {
  test.each(own.filter(isProved))("$name", (rule) => prove(ruleClaims(rule, semantics, machine.backend)));
});

describe.each(BASELINES.filter(({ rules }) => rules.flags !== undefined))("$name", ({ rules, semantics, machine }) => {
  const proveRule = (rule) => prove(ruleClaims(rule, semantics, machine.backend));
  const named = (name, list = rules.values) => list.find((rule) => rule.name === name);

  test("an i1 goes from a register to the flags, and from the flags to a register", () => {
    const [bit, cond] = [register(I1), flags()];
    const tested = { kind: "step", forms: [rules.flags.test.form], inputs: [bit, rules.flags.test.immediate] };
    const isSet = op(Opcode.Icmp, I1, [bit, immediate(I1, 0)]);
    proveRule({
      name: "test",
      pattern: isSet,
      replacement: [tested],
      conds: conds([[IntCond.Ne, rules.flags.test.cond]]),
    });
    const set = { kind: "step", forms: rules.flags.setFromFlags, inputs: [cond] };
    proveRule({ name: "set", pattern: op(Opcode.Bitcast, I1, [cond]), replacement: [set] });
  });

  /** A real rule with some of its pattern changed. */
  const altered = (name, change) => {
    const rule = named(name);
    return { ...rule, pattern: { ...rule.pattern, ...change(rule.pattern.args) } };
  };
  /** The instruction of a real rule, for another pattern. */
  const borrowed = (name, pattern, ...inputs) => ({
    name,
    pattern,
    replacement: [{ ...named(name).replacement[0], inputs }],
  });
  const [x, y, byte, at, k] = [register(I32), register(I32), register(I8), address(), immediate(I32)];
  const compare = named("compare.i32", rules.flags.conditions);
  const rightShift = rules.values.find(({ pattern }) => pattern.opcode === Opcode.LShr && pattern.type === I32);
  const byCount = immediate(I8, "count");

  test.each(
    Object.entries({
      "swaps the operands of a subtraction": altered("sub.i32", (args) => ({ args: args.toReversed() })),
      "divides by -1 as if it had a sign": borrowed("negate.i32", op(Opcode.UDiv, I32, [x, immediate(I32, -1)]), x),
      "reads the junk above a byte": borrowed(rightShift.name, op(Opcode.LShr, I8, [byte, byCount]), byte, byCount),
      "leaves junk above an i32": borrowed("add.i64", op(Opcode.Add, I32, [x, y]), x, y),
      "leaves the sign above a narrow load": borrowed("sext-load-i8.i32", op(Opcode.Load, I8, [at]), at),
      "loads too many bytes": borrowed("load.i64", op(Opcode.Load, I32, [at]), at),
      "stores too few bytes": borrowed("store.i8", op(Opcode.Store, I32, [x, at]), x, at),
      "lacks a guard": borrowed(rightShift.name, op(Opcode.UDiv, I32, [x, k]), x, k),
      "selects the wrong way round": altered("select.i64", ([cond, a, b]) => ({ args: [cond, b, a] })),
      "reads the wrong flag": altered("sadd-overflow.i32", () => ({ opcode: Opcode.UAddOverflow })),
      "compares without a sign": { ...compare, conds: conds([[IntCond.Slt, compare.conds[IntCond.Ult]]]) },
    }),
  )("a rule that %s is refuted", (_, rule) => {
    expect(() => proveRule(rule)).toThrow(/^refuted/);
  });
});

describe.each(BASELINES.filter(({ rules }) => rules.flags === undefined))("$name", ({ rules, semantics, machine }) => {
  /** The instructions of a real rule, for another operation or type of the same operands. */
  const altered = (name, change) => {
    const rule = rules.values.find((each) => each.name === name);
    return { ...rule, pattern: { ...rule.pattern, ...change } };
  };
  const [x, y, at, single] = [register(I32), register(I32), address(), register(Type.F32)];
  const made = (name, pattern, ...inputs) => ({ name, pattern, replacement: [rv(name, ...inputs)] });

  test.each(
    Object.entries({
      "compares without a sign": altered("ltu.i64", { variant: IntCond.Slt }),
      "leaves an i32 without its sign": made("add", op(Opcode.Add, I32, [x, y]), x, y),
      "loads an i32 with zeros": made("lwu", op(Opcode.Load, I32, [at]), at),
      "leaves the sign above a narrow load": made("lb", op(Opcode.Load, I8, [at]), at),
      "takes a single for a double": made("fsgnjn_d", op(Opcode.FNeg, Type.F32, [single]), single, single),
      "leaves a single unboxed": made("fmv_d_x", op(Opcode.Bitcast, Type.F32, [x]), x),
    }),
  )("a rule that %s is refuted", (_, rule) => {
    expect(() => prove(ruleClaims(rule, semantics, machine.backend))).toThrow(/^refuted/);
  });
});

test("a claim that z3 gives up on is not proved", () => {
  const [a, b] = ["a", "b"].map((name) => variable(name, 64));
  expect(() =>
    findModel(
      a.mul(b).ne(
        a
          .and(b)
          .mul(a.or(b))
          .add(a.and(b.not()).mul(b.and(a.not()))),
      ),
      10_000,
    ),
  ).toThrow(/no verdict/);
});

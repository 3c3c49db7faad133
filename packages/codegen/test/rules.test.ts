import { CompileError, structLayout } from "@rucc/base";
import { Builder, Module, Opcode, printFunc, signature, Type, verifyFunc } from "@rucc/ir";
import { has, mnemonic, Trait } from "@rucc/ir/internal";
import { aarch64, riscv64, x86_64 } from "@rucc/target";
import { featuresOf } from "@rucc/target/internal";
import { expect, test } from "vitest";
import { createRules as createArmRules } from "../src/aarch64/rules.ts";
import { compile, Machine, Workspace } from "../src/index.ts";
import { createRules as createRiscvRules } from "../src/riscv64/rules.ts";
import { immediate, op, register } from "../src/rules/rule.ts";
import { createRules } from "../src/x86_64/rules.ts";

/** Whether everything that `specific` matches, `general` matches too. `bound` keeps repeated leaves honest. */
function subsumes(general, specific, bound = new Map()) {
  if (general.kind === "operation") {
    const same = specific.kind === "operation" && general.opcode === specific.opcode && general.type === specific.type;
    const variant = general.variant === undefined || general.variant === specific.variant;
    return same && variant && general.args.every((arg, index) => subsumes(arg, specific.args[index], bound));
  }
  if (bound.has(general)) return bound.get(general) === specific;
  bound.set(general, specific);
  if (general.kind === "address") return true;
  if (general.kind === "flags") return !general.fresh || specific.fresh === true;
  if (general.kind === "register") return general.type === specific.type;
  return (
    specific.kind === "immediate" && general.type === specific.type && ["any", specific.guard].includes(general.guard)
  );
}

function shadowed(rules) {
  const covers = (earlier, later) =>
    (later.conds ?? []).every((cond, index) => cond === -1 || earlier.conds[index] !== -1);
  return rules
    .filter((rule, index) =>
      rules.slice(0, index).some((earlier) => subsumes(earlier.pattern, rule.pattern) && covers(earlier, rule)),
    )
    .map(({ name }) => name);
}

test.for([
  [createRules, []],
  [createRules, featuresOf("x86_64")],
  [createArmRules, featuresOf("aarch64")],
  [createRiscvRules, []],
])("no rule is shadowed by an earlier one", ([create, features]) => {
  const { values, flags } = create({ features });
  const conditions = flags?.conditions ?? [];
  expect([...shadowed(values), ...shadowed(conditions)]).toEqual([]);
  for (const rules of [values, conditions]) expect(new Set(rules.map(({ name }) => name)).size).toBe(rules.length);

  const add = (name, right) => ({ name, pattern: op(Opcode.Add, Type.I32, [register(Type.I32), right]) });
  expect(shadowed([add("general", register(Type.I32)), add("late", immediate(Type.I32))])).toEqual(["late"]);
});

const TYPES = [Type.I1, Type.I8, Type.I16, Type.I32, Type.I64, Type.I128, Type.F32, Type.F64, Type.Ptr, Type.V128];
TYPES.push(Type.F80, Type.F128, Type.Ref);

/** Every small shape of an operation that the verifier accepts, with its results kept alive. */
function* validFunctions(opcode) {
  const { I1, I8, I64, Ptr, Void } = Type;
  for (const t of TYPES) {
    const shapes = [
      [],
      [t],
      [t, t],
      [t, t, t],
      [I1, t, t],
      [t, Ptr],
      [Type.I32, t],
      [Ptr, t],
      [Ptr, t, t],
      [Ptr, Ptr, I64],
      [Ptr, I8, I64],
    ];
    for (const params of shapes) {
      for (const results of [[Void], ...TYPES.map((type) => [type]), [t, I1], [I64, I64]]) {
        const module = new Module();
        const func = module.defineFunction(module.declareFunction("f", signature(params, [], params.length)));
        const build = new Builder(func);
        const inst = build.inst(opcode, results[0], build.begin());
        if (results.length > 1) func.addResult(inst, results[1]);
        if (opcode === Opcode.Alloca || opcode === Opcode.Fence) func.setImmediates(inst, 4, 0);
        if (opcode === Opcode.VaStruct) func.setLayout(inst, structLayout(["i32", "f64"]));
        for (let index = 0; index < func.resultCount(inst); index++)
          build.store(func.result(inst, index), build.slot(16, 16));
        build.ret();
        try {
          verifyFunc(func, module.names);
          yield [func, module.names];
        } catch (error) {
          if (!(error instanceof CompileError)) throw error;
        }
      }
    }
  }
}

/** What only a libm can do, and Windows has none for. */
const LIBM_ONLY = /f128[^]*= (sqrt|fma) /;

test.for([
  Machine.x86_64(x86_64.SYSV),
  Machine.x86_64(x86_64.WIN64),
  Machine.aarch64(aarch64.AAPCS64),
  Machine.riscv64(riscv64.LP64D),
])("under $convention.name every operation compiles at every type that it is valid for", (machine) => {
  const { convention } = machine;
  const hasF80 = convention === x86_64.SYSV || convention === x86_64.WIN64;
  const workspace = new Workspace(machine);
  for (let opcode = Opcode.Add; !has(opcode, Trait.Terminator); opcode++) {
    // e2e/full/proofs/vectors.test.ts runs those on vectors. A selector needs a call that catches.
    if (opcode === Opcode.Call || opcode === Opcode.SelectorOf || has(opcode, Trait.Lanes)) continue;
    let count = 0;
    for (const [func, names] of validFunctions(opcode)) {
      const compiling = () => compile(func, names, machine, { verify: true }, workspace);
      if (!hasF80 && printFunc(func, names).includes("f80")) expect(compiling).toThrow("f80 on this");
      else if (convention === x86_64.WIN64 && LIBM_ONLY.test(printFunc(func, names)))
        expect(compiling).toThrow("on f128 with this C library");
      else compiling();
      count++;
    }
    expect(count, mnemonic(opcode)).toBeGreaterThan(0);
  }
});

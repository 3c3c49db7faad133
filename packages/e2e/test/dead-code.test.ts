/** In a block that never runs, a value may be made from itself. No pass may go round such a ring. */
import vm from "node:vm";
import { Random } from "@rucc/base/internal";
import { Builder, Opcode, Type, verifyModule } from "@rucc/ir";
import { mapUses, Trait } from "@rucc/ir/internal";
import { compileModule } from "@rucc/module";
import { describe, expect, test } from "vitest";
import { randomHandlers } from "./handlers/program.ts";
import { range } from "./random/operations.ts";
import { randomModule } from "./random/program.ts";

const TARGETS = ["x86_64", "aarch64", "riscv64"].map((arch) => `${arch}-unknown-linux-gnu`);
const SEEDS = range(0, 9);
/** Only a script's timeout can stop a loop that never yields. */
const HANG_MILLISECONDS = 60_000;

/** Ends each entry block with a trap, and then gives operations their own results, or ones that follow, as operands. */
function withRings(module) {
  const random = new Random(1);
  let rings = 0;
  for (const definition of module.functions) {
    const func = definition.load();
    const terminator = func.lastInst(func.entry);
    if (func.edgeCount(terminator) === 0) continue;
    const builder = new Builder(func);
    builder.moveBefore(terminator);
    builder.inst(Opcode.Trap, Type.Void);
    func.removeInst(terminator);
    mapUses(func, (value, user) => {
      if (func.blockOf(user) === func.entry || !func.is(user, Trait.Pure) || func.is(value, Trait.Constant))
        return value;
      const isCandidate = (node) => func.is(node, Trait.Pure) && func.type(node) === func.type(value);
      const candidates = range(user, Math.min(user + 3, func.nodeCount - 1)).filter(isCandidate);
      const operand = random.pick([value, ...candidates]);
      if (operand === user) rings++;
      return operand;
    });
  }
  expect(rings).toBeGreaterThan(20);
  verifyModule(module);
  return module;
}

describe.each([
  ["programs", () => randomModule(SEEDS)],
  ["handlers", () => randomHandlers(SEEDS).module],
])("random %s with rings in dead code", (_, create) => {
  test.each(TARGETS)("compile for %s", (target) => {
    for (const level of [0, 2]) {
      const module = withRings(create());
      const compile = () => compileModule(module, { target, level, verify: true });
      expect(vm.runInNewContext("compile()", { compile }, { timeout: HANG_MILLISECONDS }).length).toBeGreaterThan(0);
    }
  });
});

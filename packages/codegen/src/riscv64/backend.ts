import { Opcode, Type } from "@rucc/ir";
import { has, sizeOf, Trait } from "@rucc/ir/internal";
import { riscv64 } from "@rucc/target";
import { rv } from "@rucc/target/internal";
import type { Leaves } from "../analysis/upper-bits.ts";
import type { Backend } from "../backend.ts";
import { expansions } from "./expansions.ts";
import { form } from "./forms.ts";
import { Legaliser } from "./legalise.ts";
import { createLinux } from "./linux.ts";
import { createRules } from "./rules.ts";
import { RvSelection } from "./selection.ts";
import { LP64D_VARARGS } from "./varargs.ts";

/** The operations whose instructions for an i32 sign-extend their result. */
const WORD_RESULTS = [
  ...[Opcode.Add, Opcode.Sub, Opcode.Mul, Opcode.SDiv, Opcode.UDiv, Opcode.SRem, Opcode.URem],
  ...[Opcode.Shl, Opcode.LShr, Opcode.AShr, Opcode.FToSI, Opcode.FToUI, Opcode.Bitcast],
  ...[Opcode.Load, Opcode.VolatileLoad, Opcode.AtomicLoad, Opcode.AtomicRmw, Opcode.CmpXchg],
];

const leavesZeros: Leaves = (opcode, type) =>
  has(opcode, Trait.Compares) || ((opcode === Opcode.Load || opcode === Opcode.VolatileLoad) && sizeOf(type) < 4);

export function createBackend(): Backend {
  const instructions = riscv64.instructions();
  const legaliser = new Legaliser();
  const wordResults = new Set(WORD_RESULTS);
  return {
    instructions,
    conventions: [riscv64.LP64D, riscv64.TAIL],
    varargs: { lp64d: LP64D_VARARGS },
    systems: { linux: createLinux() },
    allocatable: [rv.AS, rv.TS, rv.SS, rv.FAS, rv.FTS, rv.FSS].flat(),
    jump: form("j"),
    trap: form("unimp"),
    loopAlign: 1,
    leavesZeros,
    leavesSigns: (opcode, type) => type === Type.I32 && wordResults.has(opcode),
    expansions,
    rules: createRules,
    vectorRules: () => [],
    shuffles: () => [],
    createSelection: (selection, system) => new RvSelection(selection, system),
    legalise: (func) => {
      legaliser.run(func);
    },
    negateBranch: (branch) => form(instructions.forms[branch.id].negation as string),
  };
}

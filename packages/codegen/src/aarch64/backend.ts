import { aarch64 } from "@rucc/target";
import { a64 } from "@rucc/target/internal";
import { CLEARED_BY_WORDS } from "../analysis/upper-bits.ts";
import type { Backend } from "../backend.ts";
import { AAPCS64_VARARGS } from "./aapcs64-varargs.ts";
import { APPLE_VARARGS } from "./apple-varargs.ts";
import { expansions } from "./expansions.ts";
import { form } from "./forms.ts";
import { Legaliser } from "./legalise.ts";
import { createLinux } from "./linux.ts";
import { createMacos } from "./macos.ts";
import { Peepholes } from "./peepholes.ts";
import { createRules } from "./rules.ts";
import { A64Selection } from "./selection.ts";
import { shuffles, vectorRules } from "./vector-rules.ts";

/** Besides the two scratch registers and the link register: x18, which some platforms keep for themselves. */
const RESERVED = [16, 17, 18, 30];

export function createBackend(): Backend {
  const instructions = aarch64.instructions();
  const legaliser = new Legaliser();
  return {
    instructions,
    conventions: [aarch64.AAPCS64, aarch64.APPLE, aarch64.TAIL],
    varargs: { aapcs64: AAPCS64_VARARGS, apple: APPLE_VARARGS },
    systems: { linux: createLinux(), darwin: createMacos() },
    allocatable: [...a64.XS.filter((reg) => !RESERVED.includes(reg)), ...a64.VS],
    jump: form("b"),
    trap: form("udf"),
    loopAlign: 1,
    leavesZeros: CLEARED_BY_WORDS,
    expansions,
    rules: createRules,
    vectorRules,
    shuffles,
    createSelection: (selection, system) => new A64Selection(selection, system),
    createPeepholes: () => new Peepholes(),
    legalise: (func) => {
      legaliser.run(func);
    },
    negateBranch: (branch) => form(instructions.forms[branch.id].negation as string),
  };
}

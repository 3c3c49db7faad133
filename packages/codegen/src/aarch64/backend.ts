import { aarch64 } from "@rucc/target";
import { a64 } from "@rucc/target/internal";
import type { Backend } from "../backend.ts";
import { expansions } from "./expansions.ts";
import { form } from "./forms.ts";
import { createFrame } from "./frame.ts";
import { Legaliser } from "./legalise.ts";
import { Peepholes } from "./peepholes.ts";
import { createRules } from "./rules.ts";
import { A64Selection } from "./selection.ts";

/** Besides the two scratch registers and the link register: x18, which some platforms keep for themselves. */
const RESERVED = [16, 17, 18, 30];

export function createBackend(): Backend {
  const instructions = aarch64.instructions();
  const legaliser = new Legaliser();
  return {
    instructions,
    conventions: [aarch64.AAPCS64],
    allocatable: [...a64.XS.filter((reg) => !RESERVED.includes(reg)), ...a64.VS],
    jump: form("b"),
    trap: form("udf"),
    loopAlign: 1,
    frame: createFrame(),
    expansions,
    rules: createRules,
    createSelection: (selection) => new A64Selection(selection),
    createPeepholes: () => new Peepholes(),
    legalise: (func) => {
      legaliser.run(func);
    },
    negateBranch: (branch) => form(instructions.forms[branch.id].negation as string),
  };
}

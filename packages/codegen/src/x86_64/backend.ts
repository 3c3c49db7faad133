import { x86_64 } from "@rucc/target";
import { GPRS, negateCond, RSP, XMMS } from "@rucc/target/internal";
import type { Backend } from "../backend.ts";
import { expansions } from "./expansions.ts";
import { BRANCHES, form, JUMP } from "./forms.ts";
import { FRAME } from "./frame.ts";
import { Peepholes } from "./peepholes.ts";
import { createRules } from "./rules.ts";
import { X64Selection } from "./selection.ts";

export const X86_64: Backend = {
  instructions: x86_64.INSTRUCTIONS,
  conventions: [x86_64.SYSV, x86_64.WIN64],
  allocatable: [...GPRS.filter((reg) => reg !== RSP), ...XMMS],
  jump: JUMP,
  trap: form("ud2"),
  loopAlign: 16,
  frame: FRAME,
  expansions,
  rules: createRules,
  createSelection: (selection) => new X64Selection(selection),
  createPeepholes: () => new Peepholes(),
  negateBranch: (branch) => BRANCHES[negateCond(x86_64.INSTRUCTIONS.forms[branch.id].cond)],
};

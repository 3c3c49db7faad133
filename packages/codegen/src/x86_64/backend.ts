import { x86_64 } from "@rucc/target";
import { GPRS, negateCond, RSP, XMMS } from "@rucc/target/internal";
import { CLEARED_BY_WORDS } from "../analysis/upper-bits.ts";
import type { Backend } from "../backend.ts";
import { expansions } from "./expansions.ts";
import { BRANCHES, form, JUMP } from "./forms.ts";
import { LINUX } from "./linux.ts";
import { Peepholes } from "./peepholes.ts";
import { createRules } from "./rules.ts";
import { X64Selection } from "./selection.ts";
import { SYSV_VARARGS } from "./sysv-varargs.ts";
import { shuffles, vectorRules } from "./vector-rules.ts";
import { WIN64_VARARGS } from "./win64-varargs.ts";
import { WINDOWS } from "./windows.ts";

export const X86_64: Backend = {
  instructions: x86_64.INSTRUCTIONS,
  conventions: [x86_64.SYSV, x86_64.WIN64, x86_64.TAIL],
  varargs: { sysv: SYSV_VARARGS, win64: WIN64_VARARGS },
  systems: { linux: LINUX, windows: WINDOWS },
  allocatable: [...GPRS.filter((reg) => reg !== RSP), ...XMMS],
  jump: JUMP,
  trap: form("ud2"),
  loopAlign: 16,
  leavesZeros: CLEARED_BY_WORDS,
  expansions,
  rules: createRules,
  vectorRules,
  shuffles,
  createSelection: (selection, system) => new X64Selection(selection, system),
  createPeepholes: () => new Peepholes(),
  negateBranch: (branch) => BRANCHES[negateCond(x86_64.INSTRUCTIONS.forms[branch.id].cond)],
};

export { SYSV, TAIL, WIN64 } from "./conventions.ts";
export { INSTRUCTIONS } from "./instructions.ts";
export { REGS } from "./registers.ts";

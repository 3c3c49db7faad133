export { LP64D, TAIL } from "./conventions.ts";
export { instructions } from "./instructions.ts";
export { REGS } from "./registers.ts";

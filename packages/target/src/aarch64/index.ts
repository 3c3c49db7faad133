export { AAPCS64 } from "./conventions.ts";
export { instructions } from "./instructions.ts";
export { REGS } from "./registers.ts";

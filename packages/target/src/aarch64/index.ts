export { AAPCS64, APPLE, TAIL } from "./conventions.ts";
export { instructions } from "./instructions.ts";
export { REGS } from "./registers.ts";

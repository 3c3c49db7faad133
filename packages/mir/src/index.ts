export { Address, AddressKind, IndexWidth } from "./address.ts";
export { type Inst, NO_INST, NO_REG, type Reg, Role, type VReg } from "./insts.ts";
export { type Block, MachineFunc, NO_BLOCK, type StackSlot } from "./machine-func.ts";
export { type MachineDescription, parseFunc } from "./parser.ts";
export { printFunc } from "./printer.ts";

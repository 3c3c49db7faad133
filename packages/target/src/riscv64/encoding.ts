/** The major opcodes, and the fields that many instructions share. */
export enum Major {
  Load = 0x03,
  LoadFloat = 0x07,
  Fence = 0x0f,
  Immediate = 0x13,
  Auipc = 0x17,
  Immediate32 = 0x1b,
  Store = 0x23,
  StoreFloat = 0x27,
  Atomic = 0x2f,
  Register = 0x33,
  Lui = 0x37,
  Register32 = 0x3b,
  MultiplyAdd = 0x43,
  Float = 0x53,
  Branch = 0x63,
  Jalr = 0x67,
  Jal = 0x6f,
  System = 0x73,
}

/** A register's number in each of its fields. */
export const rd = (code: number): number => code << 7;
export const rs1 = (code: number): number => code << 15;
export const rs2 = (code: number): number => code << 20;

export function opcode(major: Major, funct3 = 0, funct7 = 0): number {
  return major | (funct3 << 12) | (funct7 << 25);
}

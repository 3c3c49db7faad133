/**
 * Registers and operand constraints: the vocabulary that instruction tables, machine IR and allocators share.
 */

/** A physical register: its class times 32, plus its index in the class. So a set of one class is one mask. */
export type PhysReg = number;

export const MAX_REG_CLASSES = 4;
export const PHYS_REG_LIMIT = 128;

export function physReg(regClass: number, index: number): PhysReg {
  return (regClass << 5) | index;
}

export function classOfReg(reg: PhysReg): number {
  return reg >> 5;
}

/** The register's bit in a mask of its class. */
export function maskOfReg(reg: PhysReg): number {
  return 1 << (reg & 31);
}

/** One mask for each class. */
export function masksOfRegs(regs: readonly PhysReg[]): Int32Array {
  const masks = new Int32Array(MAX_REG_CLASSES);
  for (const reg of regs) masks[classOfReg(reg)] |= maskOfReg(reg);
  return masks;
}

/** Where an operand may be. */
export enum Policy {
  /** Any register of the value's class. */
  Register,
  /** One given register. */
  Fixed,
  /** A definition that overwrites the register of one of the uses. */
  Reuse,
  /** A register or a spill slot. */
  Anywhere,
  /** A spill slot. */
  Stack,
}

/**
 * What an instruction asks of one operand.
 *
 * An instruction reads its uses, destroys its clobbers, and then writes its definitions. An early definition is
 * written before the uses are read, and a late use is read after the definitions are written.
 *
 *     bits 0-2   Policy
 *     bit  3     a definition, not a use
 *     bit  4     an early definition or a late use
 *     bits 5-    the register for Fixed, the operand's index for Reuse
 */
export type Constraint = number;

enum Bit {
  PolicyMask = 7,
  Def = 8,
  Throughout = 16,
  DetailShift = 5,
}

export function use(policy: Policy = Policy.Register, detail = 0): Constraint {
  return policy | (detail << Bit.DetailShift);
}

export function def(policy: Policy = Policy.Register, detail = 0): Constraint {
  return use(policy, detail) | Bit.Def;
}

/** Makes a definition early, or a use late: either way the operand holds its place throughout the instruction. */
export function throughout(constraint: Constraint): Constraint {
  return constraint | Bit.Throughout;
}

export function policyOf(constraint: Constraint): Policy {
  return constraint & Bit.PolicyMask;
}

export function isDef(constraint: Constraint): boolean {
  return (constraint & Bit.Def) !== 0;
}

export function isThroughout(constraint: Constraint): boolean {
  return (constraint & Bit.Throughout) !== 0;
}

/** The register of a Fixed operand, or the index of the operand that a Reuse overwrites. */
export function detailOf(constraint: Constraint): number {
  return constraint >> Bit.DetailShift;
}

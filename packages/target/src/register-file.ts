import { type PhysReg, physReg } from "@rucc/base/internal";

/** Every architecture has these two classes, under names of its own. */
export enum RegClass {
  Int,
  Float,
}

export interface RegClassInfo {
  readonly name: string;
  /** The bytes that a whole register takes in memory. */
  readonly size: number;
  /** An allocator takes the first that is free. */
  readonly registers: readonly string[];
  /** The number of each register in DWARF, which is not its number in instructions. */
  readonly dwarfNumbers: readonly number[];
}

export class RegisterFile {
  readonly classes: readonly RegClassInfo[];

  constructor(classes: readonly RegClassInfo[]) {
    this.classes = classes;
  }

  name(reg: PhysReg): string {
    return this.classes[reg >> 5].registers[reg & 31];
  }

  dwarfNumber(reg: PhysReg): number {
    return this.classes[reg >> 5].dwarfNumbers[reg & 31];
  }

  find(name: string): PhysReg | undefined {
    const regClass = this.classes.findIndex((info) => info.registers.includes(name));
    return regClass === -1 ? undefined : physReg(regClass, this.classes[regClass].registers.indexOf(name));
  }
}

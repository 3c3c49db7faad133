/** All that the emitters need from an architecture. */
import type { Interner } from "@rucc/base";
import type { Block, Inst, MachineFunc } from "@rucc/mir";
import type { RelocationKind } from "@rucc/object";
import type { PhysReg, System } from "@rucc/target";
import { type RegisterFile } from "@rucc/target/internal";
import type { Assembler } from "./assembler.ts";

export interface InstructionWriter {
  readonly registers: RegisterFile;
  readonly stackPointer: PhysReg;
  /** The DWARF number of the return address, and its depth on entry, which is 0 if a call leaves it in a register. */
  readonly returnAddress: number;
  readonly returnAddressDepth: number;
  /** The byte between functions, which traps. */
  readonly filler: number;
  /** The directives that its assembly text starts with. */
  readonly preamble?: readonly string[];
  readonly createAssembler: (names: Interner, system: System, debugInfo: boolean) => Assembler;
  /** The lines of assembly for an instruction. */
  readonly format: (func: MachineFunc, block: Block, inst: Inst, labels: Labels) => string[];
}

/** How the things that an instruction refers to are spelled. */
export interface Labels {
  readonly system: System;
  block(block: Block): string;
  /** What the instruction names, or else another symbol, as this kind of relocation needs it. */
  reference(inst: Inst, kind: RelocationKind, symbol?: string): string;
}

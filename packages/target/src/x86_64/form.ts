/**
 * One row of the x86-64 instruction table.
 *
 * A row lists its operands once, in the order of Intel's manual, each with the field that encodes it. The allocator's
 * constraints, the encoding and the assembly text all follow from that list, so they cannot disagree.
 */
import { type Constraint, def, type PhysReg, Policy, use } from "@rucc/base/internal";
import { Flow, type ImmediateRange, type InstForm, type OperandForm, Purity } from "../instruction-set.ts";
import { RegClass } from "../register-file.ts";

/** The width that stands for an xmm register, however much of it is used. */
export const XMM = 128;

export enum Field {
  /** ModRM's reg field. */
  Reg,
  /** ModRM's r/m field. */
  Rm,
  /** The third register of a VEX prefix. */
  Vex,
  /** The low three bits of the opcode. */
  Opcode,
  /** Both ModRM fields, as in `xor eax, eax`. */
  RegAndRm,
  /** Implied by the opcode, and written in assembly all the same. */
  Written,
  Implied,
}

export interface RegisterSpec {
  readonly kind: "read" | "write" | "update";
  readonly bits: number;
  readonly field: Field;
  readonly fixed: PhysReg | undefined;
}

export interface ImmediateSpec {
  readonly kind: "immediate";
  readonly bytes: number;
  readonly range: ImmediateRange;
}

export type OperandSpec = RegisterSpec | ImmediateSpec | { readonly kind: "memory" };

export const read = (bits: number, field: Field, fixed?: PhysReg): RegisterSpec => ({
  kind: "read",
  bits,
  field,
  fixed,
});
export const write = (bits: number, field: Field, fixed?: PhysReg): RegisterSpec => ({
  kind: "write",
  bits,
  field,
  fixed,
});
/** A register that is read and then overwritten: to the allocator, a use and a definition that reuses it. */
export const update = (bits: number, field: Field): RegisterSpec => ({ kind: "update", bits, field, fixed: undefined });
export const MEMORY: OperandSpec = { kind: "memory" };

export function signedImmediate(bits: number): ImmediateSpec {
  const half = 1n << BigInt(bits - 1);
  return { kind: "immediate", bytes: bits / 8, range: { min: -half, max: half - 1n } };
}

/** What the peepholes may do with an instruction. */
export enum Kind {
  Other,
  Lea,
  MoveImmediate,
  /** Sets the zero flag from the whole register that it writes. */
  Arithmetic,
  /** Of registers and immediates, so the same operands give the same flags. */
  Compare,
  /** With a mask of more than a byte. */
  TestImmediate,
}

/** Adds a row to the table. */
export type Row = (name: string, mnemonic: string, opcode: number, specs: OperandSpec[], options?: FormOptions) => void;

export interface FormOptions {
  readonly kind?: Kind;
  /** The operand size: 16 adds the 0x66 prefix and 64 sets REX.W. */
  readonly bits?: number;
  /** A prefix that is part of the opcode, or `lock`. */
  readonly prefix?: number;
  /** Whether a VEX prefix stands for that, for REX and for the opcode's first two bytes. */
  readonly vex?: boolean;
  /** The value of ModRM's reg field where that extends the opcode: the manual's /digit. */
  readonly digit?: number;
  /** Shorter opcodes, for an immediate that fits a byte, for a count of 1, and for al, ax, eax or rax. */
  readonly byteImmediateOpcode?: number;
  readonly onceOpcode?: number;
  readonly accumulatorOpcode?: number;
  readonly flags?: "read" | "write" | "update";
  readonly flow?: Flow;
  readonly purity?: Purity;
  /** The condition that it tests. */
  readonly cond?: number;
  readonly variadic?: boolean;
  readonly hasSymbol?: boolean;
  readonly pseudo?: boolean;
}

/** No operand, or no opcode. */
export const NONE = -1;

export class X64Form implements InstForm {
  readonly id: number;
  readonly name: string;
  readonly operands: OperandForm[] = [];
  readonly defCount: number = 0;
  readonly variadic: boolean;
  readonly hasAddress: boolean = false;
  readonly hasSymbol: boolean;
  readonly immediate: ImmediateRange | undefined = undefined;
  readonly flow: Flow;
  readonly purity: Purity;
  readonly readsFlags: boolean;
  readonly writesFlags: boolean;
  readonly pseudo: boolean;
  memoryForm: X64Form | undefined = undefined;

  /** In AT&T syntax. It is empty for an instruction with no bytes. */
  readonly mnemonic: string;
  /** The row's operands, and for each register the index of its operand. */
  readonly specs: readonly OperandSpec[];
  readonly specOperands: number[] = [];

  /** Up to three bytes, the first highest. */
  readonly opcode: number;
  readonly prefix: number;
  readonly vex: boolean;
  readonly sizePrefix: boolean;
  readonly rexW: boolean;
  readonly digit: number;
  readonly byteImmediateOpcode: number;
  readonly onceOpcode: number;
  readonly accumulatorOpcode: number;
  readonly cond: number;
  readonly kind: Kind;
  readonly immediateBytes: number = 0;
  /** The operand in each field. */
  readonly regOperand: number = NONE;
  readonly rmOperand: number = NONE;
  readonly vexOperand: number = NONE;
  readonly opcodeOperand: number = NONE;
  /** Whether a field names a byte register, where spl, bpl, sil and dil need a REX prefix. */
  readonly regIsByte: boolean = false;
  readonly rmIsByte: boolean = false;

  constructor(id: number, name: string, mnemonic: string, opcode: number, specs: OperandSpec[], options: FormOptions) {
    this.id = id;
    this.name = name;
    this.variadic = options.variadic ?? false;
    this.hasSymbol = options.hasSymbol ?? false;
    this.flow = options.flow ?? Flow.Next;
    this.purity = options.purity ?? Purity.None;
    this.readsFlags = options.flags === "read" || options.flags === "update";
    this.writesFlags = options.flags === "write" || options.flags === "update";
    this.pseudo = options.pseudo ?? false;
    this.mnemonic = mnemonic;
    this.specs = specs;
    this.opcode = opcode;
    this.prefix = options.prefix ?? 0;
    this.vex = options.vex ?? false;
    this.sizePrefix = options.bits === 16;
    this.rexW = options.bits === 64;
    this.digit = options.digit ?? 0;
    this.byteImmediateOpcode = options.byteImmediateOpcode ?? NONE;
    this.onceOpcode = options.onceOpcode ?? NONE;
    this.accumulatorOpcode = options.accumulatorOpcode ?? NONE;
    this.kind = options.kind ?? Kind.Other;
    this.cond = options.cond ?? NONE;

    for (const { kind } of specs) if (kind === "write" || kind === "update") this.defCount++;
    const defs = this.operands;
    const uses: OperandForm[] = [];
    for (const spec of specs) {
      const nextUse = this.defCount + uses.length;
      const operand = spec.kind === "read" ? nextUse : defs.length;
      this.specOperands.push(operand);
      if (spec.kind === "memory") {
        this.hasAddress = true;
      } else if (spec.kind === "immediate") {
        this.immediate = spec.range;
        this.immediateBytes = spec.bytes;
      } else {
        const policy = spec.fixed === undefined ? Policy.Register : Policy.Fixed;
        if (spec.kind === "write") defs.push(operandOf(spec, def(policy, spec.fixed)));
        else uses.push(operandOf(spec, use(policy, spec.fixed)));
        if (spec.kind === "update") defs.push(operandOf(spec, def(Policy.Reuse, nextUse)));

        if (spec.field === Field.Reg || spec.field === Field.RegAndRm) this.regOperand = operand;
        if (spec.field === Field.Rm || spec.field === Field.RegAndRm) this.rmOperand = operand;
        if (spec.field === Field.Vex) this.vexOperand = operand;
        if (spec.field === Field.Opcode) this.opcodeOperand = operand;
        if (spec.bits === 8 && spec.field === Field.Reg) this.regIsByte = true;
        if (spec.bits === 8 && spec.field === Field.Rm) this.rmIsByte = true;
      }
    }
    this.operands.push(...uses);
  }
}

function operandOf(spec: RegisterSpec, constraint: Constraint): OperandForm {
  return { regClass: spec.bits === XMM ? RegClass.Float : RegClass.Int, constraint };
}

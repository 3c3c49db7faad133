/**
 * Encodes one instruction from its row of the table: prefixes, REX, opcode, ModRM, SIB, displacement, immediate.
 * Where there is a choice it makes the one GNU as does, so that `-S` and `-c` give the same bytes.
 */
import { CompileError } from "@rucc/base";
import { ByteBuffer, fitsInt8 } from "@rucc/base/internal";
import { type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { NONE, RAX, RBP, RSP, type ThreadPointer, type X64Form } from "@rucc/target/internal";
import { BEFORE_CALL_TLS, CALL_TLS } from "./references.ts";

enum Rex {
  Present = 0x40,
  W = 0x48,
  R = 0x44,
  X = 0x42,
  B = 0x41,
}

enum Mod {
  Indirect = 0x00,
  Disp8 = 0x40,
  Disp32 = 0x80,
  Direct = 0xc0,
}

/** In r/m, the numbers of rsp and rbp mean "a SIB byte follows" and, with no displacement, "relative to rip". */
const RM_SIB = RSP;
const RM_RIP = RBP;
const NO_INDEX = RSP;
const SIZE_PREFIX = 0x66;
const VEX_PREFIXES = [0, 0x66, 0xf3, 0xf2];
const MAX_LENGTH = 15;

export class Encoder {
  readonly out = new ByteBuffer(4096);
  /** Where the last instruction's rip-relative field is, or NONE. */
  relativeField = NONE;
  private readonly threadPointer: ThreadPointer;

  constructor(threadPointer: ThreadPointer) {
    this.threadPointer = threadPointer;
  }

  encode(func: MachineFunc, inst: Inst, form: X64Form): void {
    const { out } = this;
    if (form === CALL_TLS) out.append(BEFORE_CALL_TLS);
    out.reserve(MAX_LENGTH);
    const { bytes } = out;
    let at = out.length;
    this.relativeField = NONE;

    // Register numbers keep their class above bit 4, and only the low four bits are encoded.
    const first = func.firstListedOperand(inst);
    const reg = form.regOperand === NONE ? form.digit : func.reg(first + form.regOperand) & 15;
    let rm = form.rmOperand === NONE ? NONE : func.reg(first + form.rmOperand) & 15;
    let rex = (form.rexW ? Rex.W : 0) | (reg >= 8 ? Rex.R : 0) | (rm >= 8 ? Rex.B : 0);
    // Without REX, byte registers 4 to 7 are ah, ch, dh and bh.
    if ((form.regIsByte && reg >= 4) || (form.rmIsByte && rm >= 4)) rex |= Rex.Present;

    let { opcode, immediateBytes } = form;
    const immediate = immediateBytes === 0 ? 0 : func.immediateLow(inst);
    if (form.opcodeOperand !== NONE) {
      const operand = func.reg(first + form.opcodeOperand);
      opcode += operand & 7;
      if (operand >= 8) rex |= Rex.B;
    } else if (form.byteImmediateOpcode !== NONE && fitsInt8(immediate)) {
      opcode = form.byteImmediateOpcode;
      immediateBytes = 1;
    } else if (form.onceOpcode !== NONE && immediate === 1) {
      opcode = form.onceOpcode;
      immediateBytes = 0;
    } else if (form.accumulatorOpcode !== NONE && rm === RAX) {
      opcode = form.accumulatorOpcode;
      rm = NONE;
    }

    const kind = func.addressKind(inst);
    const hasBase = kind === AddressKind.Register || kind === AddressKind.Fixed;
    const base = hasBase ? func.baseReg(inst) : NONE;
    const index = func.scale(inst) === 0 ? NONE : func.indexReg(inst);
    if (index === RSP) throw new CompileError("$rsp cannot be an index", func.locate(inst));
    if (base >= 8) rex |= Rex.B;
    if (index >= 8) rex |= Rex.X;

    if (kind === AddressKind.Thread) bytes[at++] = this.threadPointer.prefix;
    if (form.sizePrefix) bytes[at++] = SIZE_PREFIX;
    if (form.vex) {
      at = this.vex(at, form, rex, func.reg(first + form.vexOperand) & 15);
    } else {
      if (form.prefix !== 0) bytes[at++] = form.prefix;
      if (rex !== 0) bytes[at++] = rex;
      if (opcode > 0xffff) bytes[at++] = opcode >> 16;
      if (opcode > 0xff) bytes[at++] = opcode >> 8;
    }
    bytes[at++] = opcode;

    const regField = (reg & 7) << 3;
    if (rm !== NONE) {
      bytes[at++] = Mod.Direct | regField | (rm & 7);
    } else if (hasBase) {
      at = this.based(at, regField, base & 7, index, func.scale(inst), func.displacement(inst));
    } else if (kind === AddressKind.Thread) {
      // A SIB byte with neither base nor index is the one way to an absolute address.
      bytes[at++] = Mod.Indirect | regField | RM_SIB;
      bytes[at++] = (NO_INDEX << 3) | RM_RIP;
      at = this.little(at, this.threadPointer.offset, 4);
    } else if (form.hasAddress || form.hasSymbol) {
      if (form.hasAddress) bytes[at++] = Mod.Indirect | regField | RM_RIP;
      this.relativeField = at;
      at = this.little(at, 0, 4);
    }

    if (immediateBytes === 8) at = this.little(this.little(at, immediate, 4), func.immediateHigh(inst), 4);
    else if (immediateBytes > 0) at = this.little(at, immediate, immediateBytes);
    out.length = at;
  }

  /** The three-byte form, for an opcode that starts with 0f 38. It holds REX's bits and its register inverted. */
  private vex(at: number, { prefix, rexW }: X64Form, rex: number, reg: number): number {
    const { bytes } = this.out;
    bytes[at] = 0xc4;
    bytes[at + 1] = ((~rex & 7) << 5) | 2;
    bytes[at + 2] = (Number(rexW) << 7) | ((~reg & 15) << 3) | VEX_PREFIXES.indexOf(prefix);
    return at + 3;
  }

  private based(
    start: number,
    regField: number,
    base: number,
    index: number,
    scale: number,
    displacement: number,
  ): number {
    const { bytes } = this.out;
    let at = start;
    // rbp and r13 need a zero displacement, and rsp and r12 a SIB byte, because their numbers mean something else.
    const mod = displacement === 0 && base !== RM_RIP ? Mod.Indirect : fitsInt8(displacement) ? Mod.Disp8 : Mod.Disp32;
    if (index === NONE && base !== RM_SIB) {
      bytes[at++] = mod | regField | base;
    } else {
      bytes[at++] = mod | regField | RM_SIB;
      bytes[at++] = (index === NONE ? NO_INDEX << 3 : ((31 - Math.clz32(scale)) << 6) | ((index & 7) << 3)) | base;
    }
    return this.little(at, displacement, mod === Mod.Indirect ? 0 : mod === Mod.Disp8 ? 1 : 4);
  }

  private little(at: number, value: number, size: number): number {
    const { bytes } = this.out;
    for (let index = 0; index < size; index++) bytes[at + index] = value >> (index * 8);
    return at + size;
  }
}

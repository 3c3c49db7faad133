/**
 * The instructions of a machine function, and their operands.
 *
 * Every operand has both a virtual and a physical register. Allocation fills in the second and keeps the first, so
 * that the checker can follow values through the finished code.
 */
import type { Id, Name } from "@rucc/base";
import { type Constraint, grown, IntList, NO_POSITION, use } from "@rucc/base/internal";
import { type InstForm, type PhysReg } from "@rucc/target";
import { Flow, type InstructionSet, Purity, type RegClass } from "@rucc/target/internal";
import { type Address, AddressKind, type IndexWidth } from "./address.ts";

export type Inst = Id<"MachineInst">;
export type VReg = number;
/** A virtual register before allocation, and a physical one after. */
export type Reg = number;

export const NO_INST = -1 as Inst;
export const NO_REG = -1;

/** Unwind tables are worked out from the instructions of the prologue and the epilogues. */
export enum Role {
  Body,
  Prologue,
  Epilogue,
  /** The epilogue of a tail call that moves the return address, which no unwind table can follow. */
  Handover,
}

export enum InstField {
  Form,
  FirstOperand,
  OperandCount,
  ImmediateLow,
  ImmediateHigh,
  /** Bits 0-3 the address kind, 4-7 the scale, 8-9 the width of the index, 10- the role. */
  Mode,
  Reference,
  Displacement,
  Next,
  Prev,
  Position,
  Stride,
}

enum OperandField {
  VReg,
  Constraint,
  Reg,
  Stride,
}

export class Insts {
  readonly instructions: InstructionSet;
  instCount = 0;
  operandTotal = 0;
  /** @internal */
  hasCalls = false;
  /** @internal Whether a tail call writes over the arguments on the stack, so that they cannot be loaded again. */
  reusesIncoming = false;
  /** Whether operands are known by their physical registers. */
  allocated = false;

  protected insts: Int32Array = new Int32Array(32 * InstField.Stride);
  private operands: Int32Array = new Int32Array(64 * OperandField.Stride);
  /** By virtual register: bits 0-2 its class, 3 whether it is a reference, and 4- its width. */
  private readonly vregKinds = new IntList();
  private readonly literals: bigint[] = [];
  private readonly forms: readonly InstForm[];

  constructor(instructions: InstructionSet) {
    this.instructions = instructions;
    this.forms = instructions.forms;
  }

  protected clearInsts(): void {
    this.instCount = this.operandTotal = this.vregKinds.length = this.literals.length = 0;
    this.hasCalls = this.reusesIncoming = this.allocated = false;
  }

  get vregCount(): number {
    return this.vregKinds.length;
  }

  /** `width` is how many of its bytes count, or 0 for all. */
  createVReg(regClass: RegClass, width = 0): VReg {
    this.vregKinds.push(regClass | (width << 4));
    return this.vregKinds.length - 1;
  }

  classOf(vreg: VReg): RegClass {
    return this.vregKinds.get(vreg) & 7;
  }

  /** Whether a collector may change it. */
  isReference(vreg: VReg): boolean {
    return (this.vregKinds.get(vreg) & 8) !== 0;
  }

  /** @internal */
  markReference(vreg: VReg): void {
    this.vregKinds.set(vreg, this.vregKinds.get(vreg) | 8);
  }

  /** @internal The bytes of it that must be kept. The text form does not say, so there it is all of them. */
  widthOf(vreg: VReg): number {
    return this.vregKinds.get(vreg) >> 4 || this.instructions.registers.classes[this.classOf(vreg)].size;
  }

  /** Makes an instruction that is in no block yet. Its operands must be added before another is made. */
  createInst(form: InstForm, position: number = NO_POSITION): Inst {
    const at = this.instCount * InstField.Stride;
    if (at + InstField.Stride > this.insts.length) this.insts = grown(this.insts, 0);
    const { insts } = this;
    insts[at + InstField.Form] = form.id;
    insts[at + InstField.FirstOperand] = this.operandTotal;
    insts[at + InstField.OperandCount] = insts[at + InstField.Mode] = 0;
    insts[at + InstField.Displacement] = 0;
    insts[at + InstField.Position] = position;
    if (form.flow === Flow.Call) this.hasCalls = true;
    return this.instCount++ as Inst;
  }

  /** @internal Makes a copy that is in no block yet. */
  cloneInst(original: Inst): Inst {
    const inst = this.createInst(this.form(original));
    const from = original * InstField.Stride;
    this.insts.copyWithin(inst * InstField.Stride, from, from + InstField.Stride);
    const first = (this.insts[inst * InstField.Stride + InstField.FirstOperand] = this.operandTotal);
    const end = (this.operandTotal += this.operandCount(inst)) * OperandField.Stride;
    if (end > this.operands.length) this.operands = grown(this.operands, end);
    const start = this.firstOperand(original) * OperandField.Stride;
    this.operands.copyWithin(first * OperandField.Stride, start, start + end - first * OperandField.Stride);
    return inst;
  }

  form(inst: Inst): InstForm {
    return this.forms[this.insts[inst * InstField.Stride + InstField.Form]];
  }

  /** @internal */
  setForm(inst: Inst, form: InstForm): void {
    this.insts[inst * InstField.Stride + InstField.Form] = form.id;
  }

  position(inst: Inst): number {
    return this.insts[inst * InstField.Stride + InstField.Position];
  }

  nextInst(inst: Inst): Inst {
    return this.insts[inst * InstField.Stride + InstField.Next] as Inst;
  }

  prevInst(inst: Inst): Inst {
    return this.insts[inst * InstField.Stride + InstField.Prev] as Inst;
  }

  role(inst: Inst): Role {
    return this.insts[inst * InstField.Stride + InstField.Mode] >> 10;
  }

  setRole(inst: Inst, role: Role): void {
    const mode = inst * InstField.Stride + InstField.Mode;
    this.insts[mode] = (this.insts[mode] & 0x3ff) | (role << 10);
  }

  /** Adds an operand to the newest instruction: a virtual register before allocation, and a physical one after. */
  addOperand(reg: Reg, constraint: Constraint): void {
    const at = this.operandTotal++ * OperandField.Stride;
    if (at + OperandField.Stride > this.operands.length) this.operands = grown(this.operands, 0);
    this.operands[at + OperandField.VReg] = this.allocated ? NO_REG : reg;
    this.operands[at + OperandField.Constraint] = constraint;
    this.operands[at + OperandField.Reg] = reg;
    this.insts[(this.instCount - 1) * InstField.Stride + InstField.OperandCount]++;
  }

  /** @internal Gives a variadic instruction more operands, in front of those that it has. */
  prependOperands(inst: Inst, vregs: readonly VReg[], constraint: Constraint): void {
    const [start, count, first] = [this.firstOperand(inst), this.operandCount(inst), this.operandTotal];
    const end = (this.operandTotal += vregs.length + count) * OperandField.Stride;
    if (end > this.operands.length) this.operands = grown(this.operands, end);
    vregs.forEach((vreg, index) => {
      this.operands.set([vreg, constraint, vreg], (first + index) * OperandField.Stride);
    });
    const [from, to] = [start, first + vregs.length].map((operand) => operand * OperandField.Stride);
    this.operands.copyWithin(to, from, from + count * OperandField.Stride);
    this.insts[inst * InstField.Stride + InstField.FirstOperand] = first;
    this.insts[inst * InstField.Stride + InstField.OperandCount] += vregs.length;
  }

  /** @internal */
  dropFirstOperand(inst: Inst): void {
    this.insts[inst * InstField.Stride + InstField.FirstOperand]++;
    this.insts[inst * InstField.Stride + InstField.OperandCount]--;
  }

  firstOperand(inst: Inst): number {
    return this.insts[inst * InstField.Stride + InstField.FirstOperand];
  }

  operandCount(inst: Inst): number {
    return this.insts[inst * InstField.Stride + InstField.OperandCount];
  }

  /** @internal The first of the operands that the form lists, which come after any variadic ones. */
  firstListedOperand(inst: Inst): number {
    const form = this.form(inst);
    return this.firstOperand(inst) + (form.variadic ? this.operandCount(inst) - form.operands.length : 0);
  }

  /** The operand's virtual register, or NO_REG if it was added after allocation. */
  vreg(operand: number): VReg {
    return this.operands[operand * OperandField.Stride + OperandField.VReg];
  }

  /** @internal Changes an operand before allocation. */
  setVReg(operand: number, vreg: VReg): void {
    this.operands[operand * OperandField.Stride + OperandField.VReg] = vreg;
    this.setReg(operand, vreg);
  }

  constraint(operand: number): Constraint {
    return this.operands[operand * OperandField.Stride + OperandField.Constraint];
  }

  /** The operand's register: virtual before allocation, and physical after. */
  reg(operand: number): Reg {
    return this.operands[operand * OperandField.Stride + OperandField.Reg];
  }

  /** @internal */
  setReg(operand: number, reg: PhysReg): void {
    this.operands[operand * OperandField.Stride + OperandField.Reg] = reg;
  }

  immediateLow(inst: Inst): number {
    return this.insts[inst * InstField.Stride + InstField.ImmediateLow];
  }

  immediateHigh(inst: Inst): number {
    return this.insts[inst * InstField.Stride + InstField.ImmediateHigh];
  }

  setImmediate(inst: Inst, low: number, high: number = low >> 31): void {
    this.insts[inst * InstField.Stride + InstField.ImmediateLow] = low;
    this.insts[inst * InstField.Stride + InstField.ImmediateHigh] = high;
  }

  /** The symbol that a direct call, or an address, names. */
  symbol(inst: Inst): Name {
    return this.reference(inst) as Name;
  }

  setSymbol(inst: Inst, name: Name): void {
    this.insts[inst * InstField.Stride + InstField.Reference] = name;
  }

  /** Gives the newest instruction its memory operand. The base and index registers become its last operands. */
  addAddress(address: Address): void {
    const at = (this.instCount - 1) * InstField.Stride;
    this.insts[at + InstField.Mode] |= address.kind | (address.scale << 4) | (address.indexWidth << 8);
    this.insts[at + InstField.Reference] = address.reference;
    this.insts[at + InstField.Displacement] = address.displacement;
    if (address.kind === AddressKind.Register) this.addOperand(address.reference, use());
    if (address.scale !== 0) this.addOperand(address.index, use());
  }

  /** @internal Counts an address in the frame from a physical register, which is `offset` below the place it named. */
  fixAddress(inst: Inst, base: PhysReg, offset: number): void {
    const at = inst * InstField.Stride;
    this.insts[at + InstField.Mode] = (this.insts[at + InstField.Mode] & ~0xf) | AddressKind.Fixed;
    this.insts[at + InstField.Reference] = base;
    this.displace(inst, offset);
  }

  /** @internal */
  displace(inst: Inst, offset: number): void {
    this.insts[inst * InstField.Stride + InstField.Displacement] += offset;
  }

  canFoldReload(inst: Inst, operand: number): boolean {
    const isLast = operand === this.firstOperand(inst) + this.operandCount(inst) - 1;
    return isLast && (this.form(inst).memoryForm !== undefined || this.hasFoldedReload(inst));
  }

  isRecomputable(inst: Inst): boolean {
    const { purity, writesFlags } = this.form(inst);
    const kind = this.addressKind(inst);
    if (writesFlags || purity === Purity.None) return false;
    if (purity === Purity.Load && kind === AddressKind.Incoming) return !this.reusesIncoming;
    if (purity === Purity.Load) return kind === AddressKind.Got || kind === AddressKind.Literal;
    // The rest are counted from a register that may move.
    return kind === AddressKind.None || kind === AddressKind.Slot || kind === AddressKind.Symbol;
  }

  /** @internal Whether the address stands for the last operand, which stays in the list so that the checker can see it. */
  hasFoldedReload(inst: Inst): boolean {
    const unlisted = this.operandCount(inst) - this.form(inst).operands.length;
    return this.addressKind(inst) === AddressKind.Fixed && this.scale(inst) === 0 && unlisted === 1;
  }

  addressKind(inst: Inst): AddressKind {
    return this.insts[inst * InstField.Stride + InstField.Mode] & 0xf;
  }

  reference(inst: Inst): number {
    return this.insts[inst * InstField.Stride + InstField.Reference];
  }

  displacement(inst: Inst): number {
    return this.insts[inst * InstField.Stride + InstField.Displacement];
  }

  /** 0 where the address has no index. */
  scale(inst: Inst): number {
    return (this.insts[inst * InstField.Stride + InstField.Mode] >> 4) & 0xf;
  }

  indexWidth(inst: Inst): IndexWidth {
    return (this.insts[inst * InstField.Stride + InstField.Mode] >> 8) & 3;
  }

  /** The base register of a Register or Fixed address. */
  baseReg(inst: Inst): Reg {
    if (this.addressKind(inst) === AddressKind.Fixed) return this.reference(inst);
    return this.reg(this.baseOperand(inst));
  }

  /** @internal */
  baseOperand(inst: Inst): number {
    return this.indexOperand(inst) - (this.scale(inst) === 0 ? 0 : 1);
  }

  /** @internal */
  indexOperand(inst: Inst): number {
    return this.firstOperand(inst) + this.operandCount(inst) - 1;
  }

  indexReg(inst: Inst): Reg {
    return this.reg(this.indexOperand(inst));
  }

  /** Makes read-only data for an address of kind Literal to refer to: 8 bytes, or 16 if the bits need them. */
  createLiteral(bits: bigint): number {
    return this.literals.push(bits) - 1;
  }

  literal(literal: number): bigint {
    return this.literals[literal];
  }
}

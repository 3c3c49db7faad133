/** All that an allocator knows about a function and a machine. */
import { type Constraint, type Graph, lowestBit, masksOfRegs, type PhysReg, physReg } from "@rucc/base/internal";

/** A virtual register, numbered from 0. */
export type VReg = number;

/** No block, no instruction or no register. */
export const NONE = -1;

/**
 * A function in SSA form with block parameters. Blocks, instructions and operands are numbers of the client's choice.
 *
 * - Every block is reachable and ends in a terminator, which defines nothing. Nothing jumps to the entry, and the
 *   entry has no parameters: an instruction defines the arguments.
 * - Every edge has a place for moves. Either its target has no other edge into it, or its source has no other edge
 *   out and a terminator with no operands and no clobbers.
 */
export interface AllocFunction extends Graph {
  /** Virtual registers, instructions and operands are numbered below these. */
  readonly vregCount: number;
  readonly instCount: number;
  readonly operandTotal: number;
  /** Whether a call may return twice, so that a value which looks dead may be read again. */
  readonly returnsTwice: boolean;

  classOf(vreg: VReg): number;

  /** The blocks in order, from the entry, until NONE. */
  nextBlock(block: number): number;
  /** About how often the block runs beside the others, from 1 to 2^30. */
  frequency(block: number): number;
  paramCount(block: number): number;
  param(block: number, index: number): VReg;
  /** What the edge to a block's nth successor passes to that successor's parameter. */
  edgeArg(block: number, successorIndex: number, paramIndex: number): VReg;

  firstInst(block: number): number;
  lastInst(block: number): number;
  nextInst(inst: number): number;
  prevInst(inst: number): number;

  /** An instruction's operands are numbered consecutively from its first. */
  firstOperand(inst: number): number;
  operandCount(inst: number): number;
  vreg(operand: number): VReg;
  constraint(operand: number): Constraint;
  /** Whether a use that asks for a register could, as an allocator's choice, be read straight from a slot. */
  canFoldReload(inst: number, operand: number): boolean;
  /** Whether an instruction whose only operand is a definition could be repeated anywhere, and do nothing else. */
  isRecomputable(inst: number): boolean;
  /** The registers that the instruction destroys, as a mask for each class. */
  clobbers(inst: number): Int32Array | undefined;
  /**
   * For the checker, where there is a moving collector. An instruction that collects updates its operands in place, and
   * every other copy of a reference is stale after it.
   */
  collects?(inst: number): boolean;
  isReference?(vreg: VReg): boolean;
  /** What messages and drawings call its parts. By default they are numbered. */
  readonly names?: Partial<Names> | undefined;
}

export interface Names {
  value(vreg: VReg): string;
  register(reg: PhysReg): string;
  block(block: number): string;
  /** What the instruction does, such as `add`. */
  inst(inst: number): string;
}

export function namesOf({ names }: AllocFunction): Names {
  return {
    value: (vreg) => names?.value?.(vreg) ?? `%${vreg}`,
    register: (reg) => names?.register?.(reg) ?? `r${reg}`,
    block: (block) => names?.block?.(block) ?? `block${block}`,
    inst: (inst) => names?.inst?.(inst) ?? "op",
  };
}

/** A function, and the machine that it is for. */
export interface Case {
  readonly func: AllocFunction;
  readonly environment: Environment;
}

/** The registers that an allocator may hand out. */
export class Environment {
  /** A mask for each class. */
  readonly allocatable: Int32Array;
  /** Those that cost nothing to use, because the function need not save them. */
  readonly preferred: Int32Array;
  /** No class from this one on has any. */
  readonly classCount: number;

  constructor(registers: readonly PhysReg[], calleeSaved: readonly PhysReg[] = []) {
    this.allocatable = masksOfRegs(registers);
    this.preferred = masksOfRegs(registers.filter((reg) => !calleeSaved.includes(reg)));
    this.classCount = this.allocatable.findLastIndex((mask) => mask !== 0) + 1;
  }

  /** Those of a class, with the ones that cost a save last. */
  registers(regClass: number): PhysReg[] {
    const { allocatable, preferred } = this;
    return [
      ...regsOfMask(regClass, preferred[regClass]),
      ...regsOfMask(regClass, allocatable[regClass] & ~preferred[regClass]),
    ];
  }
}

export function regsOfMask(regClass: number, mask: number): PhysReg[] {
  const regs: PhysReg[] = [];
  for (let rest = mask; rest !== 0; rest &= rest - 1) regs.push(physReg(regClass, lowestBit(rest)));
  return regs;
}

/** Whether the moves for a block's outgoing edge go in front of its terminator, and not at the start of the target. */
export function movesGoAtEnd(func: AllocFunction, block: number): boolean {
  const terminator = func.lastInst(block);
  return func.successorCount(block) === 1 && func.operandCount(terminator) === 0 && !func.clobbers(terminator);
}

/** The function breaks a rule of the interface, or the allocation is wrong. */
export class AllocationError extends Error {
  override name = "AllocationError";
  /** The instruction at fault, or NONE. */
  readonly inst: number;

  constructor(message: string, inst: number = NONE) {
    super(message);
    this.inst = inst;
  }
}

/** The same error, with the place of its instruction in front. */
export function located(func: AllocFunction, error: AllocationError): AllocationError {
  for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block), index = 0; inst !== NONE; inst = func.nextInst(inst), index++) {
      if (inst === error.inst)
        return new AllocationError(`instruction ${index} of ${namesOf(func).block(block)}: ${error.message}`, inst);
    }
  }
  return error;
}

/** Checks that a function keeps the rules of `AllocFunction`, which the allocators assume. */
import {
  classOfReg,
  detailOf,
  Dominators,
  isDef,
  isThroughout,
  maskOfReg,
  Policy,
  policyOf,
  Predecessors,
} from "@rucc/base/internal";
import {
  type AllocFunction,
  AllocationError,
  type Environment,
  movesGoAtEnd,
  namesOf,
  NONE,
  type VReg,
} from "./function.ts";

/** Throws an AllocationError for the first rule that the function breaks. */
export function validate(func: AllocFunction, environment: Environment): void {
  const dominators = new Dominators().run(func);
  const predecessors = new Predecessors().run(func);
  if (predecessors.count(func.entry) > 0 || func.paramCount(func.entry) > 0) {
    throw new AllocationError("the entry block cannot have parameters or be jumped to", func.firstInst(func.entry));
  }
  for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
    if (!dominators.search.isReachable(block))
      throw new AllocationError("this block is unreachable", func.firstInst(block));
    validateEdges(func, block, predecessors);
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
      if (!isPlain(func, inst)) validateOperands(func, inst, environment);
    }
  }
  validateSsa(func, dominators);
}

function validateEdges(func: AllocFunction, block: number, predecessors: Predecessors): void {
  const terminator = func.lastInst(block);
  for (let edge = 0; edge < func.successorCount(block); edge++) {
    const target = func.successor(block, edge);
    if (predecessors.count(target) > 1 && !movesGoAtEnd(func, block)) {
      throw new AllocationError("a critical edge has no place for its moves; split it", terminator);
    }
    for (let index = 0; index < func.paramCount(target); index++) {
      if (func.classOf(func.edgeArg(block, edge, index)) !== func.classOf(func.param(target, index))) {
        throw new AllocationError(`argument ${index} is not of its parameter's register class`, terminator);
      }
    }
  }
}

/** Most instructions name no register or operand, and so have no rule to break. */
function isPlain(func: AllocFunction, inst: number): boolean {
  const first = func.firstOperand(inst);
  for (let operand = first + func.operandCount(inst) - 1; operand >= first; operand--) {
    const policy = policyOf(func.constraint(operand));
    if (policy === Policy.Fixed || policy === Policy.Reuse) return false;
    if (isDef(func.constraint(operand)) && func.nextInst(inst) === NONE) return false;
  }
  return true;
}

function validateOperands(func: AllocFunction, inst: number, environment: Environment): void {
  const first = func.firstOperand(inst);
  const count = func.operandCount(inst);
  // The value in each fixed register as the instruction starts, and as it ends.
  const early = new Map<number, VReg>();
  const late = new Map<number, VReg>();
  const reused = new Set<number>();
  for (let index = 0; index < count; index++) {
    const fault = (message: string): AllocationError =>
      new AllocationError(`operand ${index} (${namesOf(func).value(vreg)}) ${message}`, inst);
    const constraint = func.constraint(first + index);
    const vreg = func.vreg(first + index);
    const detail = detailOf(constraint);
    if (isDef(constraint) && func.nextInst(inst) === NONE) throw fault("is defined by a terminator");

    if (policyOf(constraint) === Policy.Reuse) {
      if (!isDef(constraint) || isThroughout(constraint)) throw fault("reuses a register but is not a late definition");
      const plainUse = detail < count && func.constraint(first + detail) === (Policy.Register as number);
      if (!plainUse || func.classOf(func.vreg(first + detail)) !== func.classOf(vreg) || reused.has(detail)) {
        throw fault("must reuse an ordinary use of its own class that nothing else reuses");
      }
      reused.add(detail);
    } else if (policyOf(constraint) === Policy.Fixed) {
      const regClass = classOfReg(detail);
      if (regClass !== func.classOf(vreg) || (environment.allocatable[regClass] & maskOfReg(detail)) === 0) {
        throw fault("is fixed to a register that its value cannot be given");
      }
      if (isThroughout(constraint) && ((func.clobbers(inst)?.[regClass] ?? 0) & maskOfReg(detail)) !== 0) {
        throw fault("must last in a register that the instruction destroys");
      }
      for (const held of isThroughout(constraint) ? [early, late] : [isDef(constraint) ? late : early]) {
        if ((held.get(detail) ?? vreg) !== vreg) throw fault("is fixed to the same register as another value");
        held.set(detail, vreg);
      }
    }
  }
}

function validateSsa(func: AllocFunction, dominators: Dominators): void {
  const definedIn = new Int32Array(func.vregCount).fill(NONE);
  const order = dominators.search.preorder;
  const define = (vreg: VReg, block: number, inst: number): void => {
    if (definedIn[vreg] !== NONE) throw new AllocationError(`${namesOf(func).value(vreg)} is defined twice`, inst);
    definedIn[vreg] = block;
  };
  // In preorder a block comes after its dominators, so a definition that has not been seen does not dominate.
  const use = (vreg: VReg, block: number, inst: number): void => {
    if (definedIn[vreg] === NONE || !dominators.dominates(definedIn[vreg], block)) {
      throw new AllocationError(`${namesOf(func).value(vreg)} is used where it may not have been defined`, inst);
    }
  };
  for (let position = 0; position < order.length; position++) {
    const block = order.get(position);
    for (let index = 0; index < func.paramCount(block); index++) {
      define(func.param(block, index), block, func.firstInst(block));
    }
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
      const first = func.firstOperand(inst);
      const end = first + func.operandCount(inst);
      for (let operand = first; operand < end; operand++) {
        if (!isDef(func.constraint(operand))) use(func.vreg(operand), block, inst);
      }
      for (let operand = first; operand < end; operand++) {
        if (isDef(func.constraint(operand))) define(func.vreg(operand), block, inst);
      }
    }
    for (let edge = 0; edge < func.successorCount(block); edge++) {
      const count = func.paramCount(func.successor(block, edge));
      for (let index = 0; index < count; index++) use(func.edgeArg(block, edge, index), block, func.lastInst(block));
    }
  }
}

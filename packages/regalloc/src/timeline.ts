/** An allocation laid out along the function, for drawing. A position counts instructions in the client's order. */
import { classOfReg, isDef, maskOfReg } from "@rucc/base/internal";
import { type Allocation, isRegister, type Location, RECOMPUTED } from "./allocation.ts";
import { contentsAtBlockStarts } from "./checker.ts";
import { type AllocFunction, type Environment, NONE, type VReg } from "./function.ts";

/** A stretch in which a register holds a value that is still needed. Edits fall half-way between instructions. */
export interface Stay {
  readonly location: Location;
  readonly vreg: VReg;
  readonly start: number;
  end: number;
}

export interface Timeline {
  /** Successors are indexes into this list. */
  readonly blocks: { readonly start: number; readonly end: number; readonly successors: readonly number[] }[];
  readonly stays: Stay[];
  /** A value that is recomputed comes from nowhere. */
  readonly edits: {
    readonly position: number;
    readonly from: Location | undefined;
    readonly to: Location;
    readonly vreg: VReg;
  }[];
}

/** The allocation must pass the checker. */
export function timelineOf(func: AllocFunction, environment: Environment, allocation: Allocation): Timeline {
  const contents = contentsAtBlockStarts(func, environment, allocation);
  const timeline: Timeline = { blocks: [], stays: [], edits: [] };
  const indexes = new Map<number, number>();
  for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) indexes.set(block, indexes.size);

  const current = new Map<Location, Stay>();
  const arrive = (location: Location, vreg: VReg, position: number): void => {
    const stay = { location, vreg, start: position, end: position };
    current.set(location, stay);
    timeline.stays.push(stay);
  };
  const read = (location: Location, position: number): VReg => {
    const stay = current.get(location);
    if (stay !== undefined) stay.end = position;
    return stay?.vreg ?? NONE;
  };

  let position = 0;
  let edit = 0;
  for (const block of indexes.keys()) {
    const start = position;
    current.clear();
    for (const [location, vregs] of contents.get(block) ?? []) {
      if (vregs.length > 0 && isRegister(location)) arrive(location, vregs[vregs.length - 1], position - 0.5);
    }
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst), position++) {
      for (; edit < allocation.editCount && allocation.editBefore(edit) === inst; edit++) {
        const [from, to] = [allocation.editFrom(edit), allocation.editTo(edit)];
        const moved = read(from, position - 0.5);
        const vreg = allocation.editVReg(edit) === NONE ? moved : allocation.editVReg(edit);
        timeline.edits.push({ position: position - 0.5, from: from === RECOMPUTED ? undefined : from, to, vreg });
        if (isRegister(to)) arrive(to, vreg, position - 0.5);
      }
      const operands = Array.from({ length: func.operandCount(inst) }, (_, index) => func.firstOperand(inst) + index);
      for (const operand of operands)
        if (!isDef(func.constraint(operand))) read(allocation.location(operand), position);
      const clobbers = func.clobbers(inst);
      for (const reg of clobbers ? current.keys() : [])
        if ((clobbers?.[classOfReg(reg)] ?? 0) & maskOfReg(reg)) current.delete(reg);
      for (const operand of operands) {
        const location = allocation.location(operand);
        if (isDef(func.constraint(operand)) && isRegister(location)) arrive(location, func.vreg(operand), position);
      }
    }
    const successors = Array.from({ length: func.successorCount(block) }, (_, edge) => func.successor(block, edge));
    for (const reg of current.keys()) {
      if (successors.some((successor) => contents.get(successor)?.get(reg)?.length)) read(reg, position - 0.5);
    }
    timeline.blocks.push({
      start,
      end: position,
      successors: successors.map((successor) => indexes.get(successor) ?? NONE),
    });
  }
  return timeline;
}

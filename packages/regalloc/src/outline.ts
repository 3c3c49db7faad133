/** A function as plain objects, and what is live in it: slower than `AllocFunction`, and much easier to write an allocator on. */
import { detailOf, isDef, isThroughout, type PhysReg, Policy, policyOf, Predecessors } from "@rucc/base/internal";
import { type AllocFunction, movesGoAtEnd, NONE, regsOfMask, type VReg } from "./function.ts";
import { Liveness } from "./liveness.ts";

export interface OutlineOperand {
  /** What `Allocation.setLocation` takes. */
  readonly id: number;
  readonly value: VReg;
  readonly regClass: number;
  readonly isDef: boolean;
  /** Whether it is an early definition or a late use. */
  readonly isThroughout: boolean;
  readonly policy: Policy;
  /** For `Policy.Fixed`. */
  readonly register: PhysReg | undefined;
  /** For `Policy.Reuse`, the index of the operand that it overwrites. */
  readonly reuses: number | undefined;
}

export interface OutlineInst {
  /** What `Allocation.addEdit` takes. */
  readonly id: number;
  readonly operands: readonly OutlineOperand[];
  readonly clobbers: readonly PhysReg[];
}

/** The copies of one edge, which happen at once. */
export type Copies = readonly { readonly from: VReg; readonly to: VReg; readonly regClass: number }[];

export interface OutlineBlock {
  readonly id: number;
  readonly frequency: number;
  readonly params: readonly VReg[];
  /** The last is the terminator. */
  readonly insts: readonly OutlineInst[];
  readonly successors: readonly { readonly id: number; readonly args: readonly VReg[] }[];
  /** From arguments to parameters: in front of the first instruction, and in front of the terminator. */
  readonly copiesAtStart: Copies;
  readonly copiesAtEnd: Copies;
}

const times = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, index) => make(index));

/** The blocks in order, which is the order that edits must be added in. */
export function outline(func: AllocFunction): OutlineBlock[] {
  const ids: number[] = [];
  const incoming = new Map<number, Copies>();
  const copiesOf = (block: number, edge: number): Copies =>
    paramsOf(func, func.successor(block, edge)).map((to, index) => ({
      from: func.edgeArg(block, edge, index),
      to,
      regClass: func.classOf(to),
    }));
  for (let block = func.entry; block !== NONE; block = func.nextBlock(block)) {
    ids.push(block);
    for (let edge = 0; edge < func.successorCount(block) && !movesGoAtEnd(func, block); edge++)
      incoming.set(func.successor(block, edge), copiesOf(block, edge));
  }
  return ids.map((id) => ({
    id,
    frequency: func.frequency(id),
    params: paramsOf(func, id),
    insts: instsOf(func, id),
    successors: times(func.successorCount(id), (edge) => ({
      id: func.successor(id, edge),
      args: copiesOf(id, edge).map(({ from }) => from),
    })),
    copiesAtStart: incoming.get(id) ?? [],
    copiesAtEnd: movesGoAtEnd(func, id) ? copiesOf(id, 0) : [],
  }));
}

function paramsOf(func: AllocFunction, block: number): VReg[] {
  return times(func.paramCount(block), (index) => func.param(block, index));
}

function instsOf(func: AllocFunction, block: number): OutlineInst[] {
  const insts: OutlineInst[] = [];
  for (let id = func.firstInst(block); id !== NONE; id = func.nextInst(id)) {
    const operands = times(func.operandCount(id), (index) => operandOf(func, func.firstOperand(id) + index));
    insts.push({
      id,
      operands,
      clobbers: [...(func.clobbers(id) ?? [])].flatMap((mask, regClass) => regsOfMask(regClass, mask)),
    });
  }
  return insts;
}

function operandOf(func: AllocFunction, id: number): OutlineOperand {
  const [value, constraint] = [func.vreg(id), func.constraint(id)];
  const policy = policyOf(constraint);
  return {
    ...{ id, value, regClass: func.classOf(value), policy },
    isDef: isDef(constraint),
    isThroughout: isThroughout(constraint),
    register: policy === Policy.Fixed ? detailOf(constraint) : undefined,
    reuses: policy === Policy.Reuse ? detailOf(constraint) : undefined,
  };
}

/** The values that may yet be read. Blocks and instructions are given by their ids. */
export class LiveValues {
  private readonly func: AllocFunction;
  private readonly liveness: Liveness;
  private readonly blocks = new Map<number, number>();
  /** By instruction, for the block that was last asked about. */
  private readonly known = new Map<number, ReadonlySet<VReg>>();

  constructor(func: AllocFunction) {
    this.func = func;
    this.liveness = new Liveness().run(func, new Predecessors().run(func));
    for (let block = func.entry; block !== NONE; block = func.nextBlock(block))
      for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) this.blocks.set(inst, block);
  }

  /** A block's own parameters are not live into it. */
  into(block: number): ReadonlySet<VReg> {
    const { liveIn } = this.liveness;
    const live = new Set<VReg>();
    for (let entry = liveIn.first(block); entry !== NONE; entry = liveIn.next(entry)) live.add(liveIn.item(entry));
    return live;
  }

  /** The arguments of its edges are live out of it. */
  outOf(block: number): ReadonlySet<VReg> {
    const { func } = this;
    const ofEdge = (edge: number): VReg[] => {
      const target = func.successor(block, edge);
      return [...this.into(target), ...times(func.paramCount(target), (index) => func.edgeArg(block, edge, index))];
    };
    return new Set(times(func.successorCount(block), ofEdge).flat());
  }

  after(inst: number): ReadonlySet<VReg> {
    const { known } = this;
    const block = this.blocks.get(inst);
    if (block === undefined) throw new RangeError(`the function has no instruction ${inst}`);
    if (!known.has(inst)) {
      known.clear();
      const live = new Set(this.outOf(block));
      for (const { id, operands } of instsOf(this.func, block).reverse()) {
        known.set(id, new Set(live));
        for (const { value, isDef } of operands) if (isDef) live.delete(value);
        for (const { value, isDef } of operands) if (!isDef) live.add(value);
      }
    }
    return known.get(inst) as ReadonlySet<VReg>;
  }
}

/** An `AllocFunction` made from plain objects, for clients that have no arenas of their own. */
import { type Constraint, masksOfRegs, type PhysReg } from "@rucc/base/internal";
import { type AllocFunction, type Names, NONE, type VReg } from "./function.ts";

export interface PlainOperand {
  readonly vreg: VReg;
  readonly constraint: Constraint;
  /** For an ordinary use, whether the instruction could read it from a slot instead. */
  readonly foldable?: boolean;
}

export interface PlainInst {
  readonly operands: readonly PlainOperand[];
  readonly clobbers?: readonly PhysReg[];
  /** Whether it could be repeated anywhere to make its one result again. */
  readonly recomputable?: boolean;
}

export interface PlainEdge {
  readonly target: number;
  readonly args: readonly VReg[];
}

export interface PlainBlock {
  readonly params: readonly VReg[];
  /** The last is the terminator. */
  readonly insts: readonly PlainInst[];
  readonly edges: readonly PlainEdge[];
  /** By default 1. */
  readonly frequency?: number | undefined;
}

/** Blocks, instructions and operands are each numbered from 0, in the order in which they are given. */
export class PlainFunction implements AllocFunction {
  readonly entry = 0;
  readonly blockCount: number;
  readonly vregCount: number;
  readonly instCount: number;
  readonly operandTotal: number;
  returnsTwice = false;
  names: Partial<Names> | undefined = undefined;

  readonly blocks: readonly PlainBlock[];
  private readonly classes: readonly number[];
  // Allocators read these many times over, so they are kept flat.
  private readonly vregs: Int32Array;
  private readonly constraints: Int32Array;
  private readonly foldable: Uint8Array;
  private readonly blockStarts: Int32Array;
  private readonly operandStarts: Int32Array;
  private readonly instBlocks: Int32Array;
  /** Each block's first edge and first parameter, and each edge's target and first argument. */
  private readonly edgeStarts = [0];
  private readonly paramStarts = [0];
  private readonly targets: number[] = [];
  private readonly argStarts: number[] = [];
  private readonly params: VReg[] = [];
  private readonly args: VReg[] = [];
  private readonly clobberMasks: (Int32Array | undefined)[];

  /** `classes` gives the register class of each value. */
  constructor(blocks: readonly PlainBlock[], classes: readonly number[]) {
    this.blocks = blocks;
    this.classes = classes;
    this.blockCount = blocks.length;
    this.vregCount = classes.length;
    this.instCount = this.operandTotal = 0;
    for (const { insts } of blocks) {
      this.instCount += insts.length;
      for (const { operands } of insts) this.operandTotal += operands.length;
    }
    this.vregs = new Int32Array(this.operandTotal);
    this.constraints = new Int32Array(this.operandTotal);
    this.foldable = new Uint8Array(this.operandTotal);
    this.blockStarts = new Int32Array(this.blockCount + 1);
    this.operandStarts = new Int32Array(this.instCount + 1);
    this.instBlocks = new Int32Array(this.instCount);
    this.clobberMasks = new Array<undefined>(this.instCount).fill(undefined);

    let inst = 0;
    let operand = 0;
    for (let block = 0; block < blocks.length; block++) {
      for (const { operands, clobbers } of blocks[block].insts) {
        for (const { vreg, constraint, foldable } of operands) {
          this.vregs[operand] = vreg;
          this.constraints[operand] = constraint;
          this.foldable[operand++] = foldable === true ? 1 : 0;
        }
        if (clobbers !== undefined) this.clobberMasks[inst] = masksOfRegs(clobbers);
        this.instBlocks[inst] = block;
        this.operandStarts[++inst] = operand;
      }
      this.blockStarts[block + 1] = inst;
      this.addControlFlow(blocks[block]);
    }
  }

  private addControlFlow({ params, edges }: PlainBlock): void {
    for (const param of params) this.params.push(param);
    for (const { target, args } of edges) {
      this.targets.push(target);
      this.argStarts.push(this.args.length);
      for (const arg of args) this.args.push(arg);
    }
    this.paramStarts.push(this.params.length);
    this.edgeStarts.push(this.targets.length);
  }

  classOf(vreg: VReg): number {
    return this.classes[vreg];
  }

  nextBlock(block: number): number {
    return block + 1 < this.blockCount ? block + 1 : NONE;
  }

  frequency(block: number): number {
    return this.blocks[block].frequency ?? 1;
  }

  successorCount(block: number): number {
    return this.edgeStarts[block + 1] - this.edgeStarts[block];
  }

  successor(block: number, index: number): number {
    return this.targets[this.edgeStarts[block] + index];
  }

  paramCount(block: number): number {
    return this.paramStarts[block + 1] - this.paramStarts[block];
  }

  param(block: number, index: number): VReg {
    return this.params[this.paramStarts[block] + index];
  }

  edgeArg(block: number, successorIndex: number, paramIndex: number): VReg {
    return this.args[this.argStarts[this.edgeStarts[block] + successorIndex] + paramIndex];
  }

  firstInst(block: number): number {
    return this.blockStarts[block];
  }

  lastInst(block: number): number {
    return this.blockStarts[block + 1] - 1;
  }

  nextInst(inst: number): number {
    return inst === this.lastInst(this.instBlocks[inst]) ? NONE : inst + 1;
  }

  prevInst(inst: number): number {
    return inst === this.firstInst(this.instBlocks[inst]) ? NONE : inst - 1;
  }

  firstOperand(inst: number): number {
    return this.operandStarts[inst];
  }

  operandCount(inst: number): number {
    return this.operandStarts[inst + 1] - this.operandStarts[inst];
  }

  vreg(operand: number): VReg {
    return this.vregs[operand];
  }

  constraint(operand: number): Constraint {
    return this.constraints[operand];
  }

  canFoldReload(_inst: number, operand: number): boolean {
    return this.foldable[operand] !== 0;
  }

  isRecomputable(inst: number): boolean {
    const block = this.instBlocks[inst];
    return this.blocks[block].insts[inst - this.blockStarts[block]].recomputable === true;
  }

  clobbers(inst: number): Int32Array | undefined {
    return this.clobberMasks[inst];
  }
}

/** The blocks, and after them one for each edge that leaves a branch and enters a join. */
export function splitCriticalEdges(blocks: readonly PlainBlock[]): PlainBlock[] {
  const counts = new Int32Array(blocks.length);
  for (const { edges } of blocks) for (const { target } of edges) counts[target]++;
  const added: PlainBlock[] = [];
  const split = (edge: PlainEdge, from: PlainBlock): PlainEdge => {
    if (counts[edge.target] === 1) return edge;
    const frequency = Math.min(from.frequency ?? 1, blocks[edge.target].frequency ?? 1);
    added.push({ params: [], insts: [{ operands: [] }], edges: [edge], frequency });
    return { target: blocks.length + added.length - 1, args: [] };
  };
  return blocks
    .map((block) =>
      block.edges.length > 1 ? { ...block, edges: block.edges.map((edge) => split(edge, block)) } : block,
    )
    .concat(added);
}

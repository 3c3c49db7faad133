/**
 * A function in machine instructions.
 *
 * Before allocation it is in SSA form with block parameters, and has the shape that `@rucc/regalloc` asks for. Every
 * block ends in a real terminator at every stage; a jump to the next block simply takes no bytes.
 */
import type { Id, Location, Locator, Name } from "@rucc/base";
import { grown, IntList, linkBlocks, linkInsts, NO_POSITION, Policy, policyOf } from "@rucc/base/internal";
import { type Convention } from "@rucc/target";
import { Flow, type InstructionSet, RegClass } from "@rucc/target/internal";
import type { Declaration, Landing, LocatedVariable, StackMap } from "./annotations.ts";
import { type Inst, InstField, Insts, NO_INST, type VReg } from "./insts.ts";

export type Block = Id<"MachineBlock">;

export const NO_BLOCK = -1 as Block;

export const MAX_FREQUENCY = 2 ** 30;
export const MAX_BLOCK_ALIGN = 64;
/** What x86's `ret` can remove. */
export const MAX_POPPED_SIZE = 0xfff0;

export interface StackSlot {
  readonly size: number;
  readonly align: number;
  /** Whether each of its words is a reference. */
  readonly holdsRoots: boolean;
}

enum BlockField {
  FirstInst,
  LastInst,
  /** A range of `lists`. */
  Params,
  ParamCount,
  /** A range of `edges`. */
  Edges,
  EdgeCount,
  /** The neighbours in the layout. */
  Next,
  Prev,
  Frequency,
  Align,
  Stride,
}

enum EdgeField {
  Target,
  /** Where the arguments start in `lists`. The target says how many there are. */
  Args,
  Stride,
}

export class MachineFunc extends Insts {
  name: Name;
  /** The target's convention. Its rules for frames and symbols hold whatever convention the function has. */
  readonly platform: Convention;
  convention: Convention;
  /** @internal The calls that are not by the platform's convention. */
  readonly foreignCalls = new Map<Inst, Convention>();
  /** @internal The calls that catch, and the types that selectors count through, from 1. `undefined` stands for any. */
  readonly landings = new Map<Inst, Landing>();
  /** @internal */
  readonly caughtTypes: (Name | undefined)[] = [];
  /** @internal The calls that may collect and have roots, each with its map once the frame is laid out. */
  readonly safepoints = new Map<Inst, StackMap | undefined>();
  /** @internal The tail calls whose stack arguments wait in the outgoing area until the frame is gone, and their size. */
  readonly stagedSizes = new Map<Inst, number>();
  /** @internal For a debugger: the variables after selection, and where they are in the finished code. */
  readonly declarations: Declaration[] = [];
  /** @internal */
  readonly variables: LocatedVariable[] = [];
  /** The text that positions refer to, and where the function starts in it. */
  source: Locator | undefined = undefined;
  start = NO_POSITION;

  blockCount = 0;
  entry = NO_BLOCK;
  lastBlock = NO_BLOCK;
  /** The symbols that name blocks. */
  readonly labels = new Map<Block, Name[]>();
  /** For a block that ends in a jump through a table, the successor index of each entry. */
  readonly tables = new Map<Block, readonly number[]>();

  // What the frame must provide.
  readonly slots: StackSlot[] = [];
  /** @internal How many of the first slots lie in order at the top of the frame: a canary, and those that it guards. */
  guardedCount = 0;
  /** The size of the largest area of stack arguments that a call needs. */
  outgoingSize = 0;
  /** @internal The bytes of stack that it takes, but for `alloca`, once its frame has been laid out. */
  frameSize = 0;
  /** Whether the stack pointer moves in the body. */
  dynamicStack = false;
  framePointer = false;
  returnsTwice = false;
  /** How many bytes of stack arguments it removes as it returns. */
  poppedSize = 0;

  private blocks: Int32Array = new Int32Array(8 * BlockField.Stride);
  private readonly edges = new IntList();
  /** Block parameters and edge arguments. */
  private readonly lists = new IntList();

  constructor(name: Name, instructions: InstructionSet, platform: Convention) {
    super(instructions);
    this.name = name;
    this.convention = this.platform = platform;
  }

  /** @internal Empties the function to hold another, and keeps its storage. */
  reset(name: Name): this {
    this.clearInsts();
    this.name = name;
    this.convention = this.platform;
    this.source = undefined;
    this.start = NO_POSITION;
    this.blockCount = this.edges.length = this.lists.length = this.slots.length = this.outgoingSize = 0;
    this.entry = this.lastBlock = NO_BLOCK;
    this.guardedCount =
      this.poppedSize =
      this.caughtTypes.length =
      this.declarations.length =
      this.variables.length =
        0;
    if (this.landings.size > 0) this.landings.clear();
    if (this.safepoints.size > 0) this.safepoints.clear();
    if (this.stagedSizes.size > 0) this.stagedSizes.clear();
    this.dynamicStack = this.framePointer = this.returnsTwice = false;
    if (this.foreignCalls.size > 0) this.foreignCalls.clear();
    if (this.labels.size > 0) this.labels.clear();
    if (this.tables.size > 0) this.tables.clear();
    return this;
  }

  /** Where an instruction was written, or failing that the function. */
  locate(inst: Inst = NO_INST): Location | undefined {
    const position = inst === NO_INST || this.position(inst) === NO_POSITION ? this.start : this.position(inst);
    return position === NO_POSITION ? undefined : this.source?.locate(position);
  }

  createSlot(size: number, align: number, holdsRoots = false): number {
    return this.slots.push({ size, align, holdsRoots }) - 1;
  }

  addLabel(block: Block, name: Name): void {
    this.labels.set(block, [...(this.labels.get(block) ?? []), name]);
  }

  /** Makes a block that is not yet in the layout. */
  createBlock(): Block {
    const at = this.blockCount * BlockField.Stride;
    if (at + BlockField.Stride > this.blocks.length) this.blocks = grown(this.blocks, 0);
    const { blocks } = this;
    blocks[at + BlockField.FirstInst] = blocks[at + BlockField.LastInst] = NO_INST;
    blocks[at + BlockField.ParamCount] = blocks[at + BlockField.EdgeCount] = 0;
    blocks[at + BlockField.Frequency] = blocks[at + BlockField.Align] = 1;
    return this.blockCount++ as Block;
  }

  /** Puts a block in the layout: by default at the end, and after NO_BLOCK as the entry. */
  placeBlock(block: Block, after: Block = this.lastBlock): void {
    const next = after === NO_BLOCK ? this.entry : this.nextBlock(after);
    this.linkBlocks(after, block);
    this.linkBlocks(block, next);
  }

  removeBlock(block: Block): void {
    this.linkBlocks(this.prevBlock(block), this.nextBlock(block));
  }

  nextBlock(block: Block): Block {
    return this.blocks[block * BlockField.Stride + BlockField.Next] as Block;
  }

  prevBlock(block: Block): Block {
    return this.blocks[block * BlockField.Stride + BlockField.Prev] as Block;
  }

  /** About how often the block runs beside the others, from 1 to MAX_FREQUENCY. */
  frequency(block: Block): number {
    return this.blocks[block * BlockField.Stride + BlockField.Frequency];
  }

  setFrequency(block: Block, frequency: number): void {
    this.blocks[block * BlockField.Stride + BlockField.Frequency] = frequency;
  }

  /** The block starts at a multiple of this, which is at most MAX_BLOCK_ALIGN. */
  align(block: Block): number {
    return this.blocks[block * BlockField.Stride + BlockField.Align];
  }

  setAlign(block: Block, align: number): void {
    this.blocks[block * BlockField.Stride + BlockField.Align] = align;
  }

  /** Adds a parameter. A block's parameters must be added with no other list between them. */
  appendParam(block: Block, vreg: VReg): void {
    const at = block * BlockField.Stride;
    if (this.blocks[at + BlockField.ParamCount]++ === 0) this.blocks[at + BlockField.Params] = this.lists.length;
    this.lists.push(vreg);
  }

  paramCount(block: Block): number {
    return this.blocks[block * BlockField.Stride + BlockField.ParamCount];
  }

  param(block: Block, index: number): VReg {
    return this.lists.get(this.blocks[block * BlockField.Stride + BlockField.Params] + index);
  }

  /** Adds a successor. A block's edges must be added with no other block's between them. */
  addEdge(block: Block, target: Block): void {
    const at = block * BlockField.Stride;
    if (this.blocks[at + BlockField.EdgeCount]++ === 0) this.blocks[at + BlockField.Edges] = this.edges.length;
    this.edges.push(target);
    this.edges.push(this.lists.length);
  }

  /** @internal Forgets a block's edges, so that it can be given others. */
  clearEdges(block: Block): void {
    this.blocks[block * BlockField.Stride + BlockField.EdgeCount] = 0;
  }

  /** Adds an argument to the newest edge. */
  addEdgeArg(vreg: VReg): void {
    this.lists.push(vreg);
  }

  successorCount(block: Block): number {
    return this.blocks[block * BlockField.Stride + BlockField.EdgeCount];
  }

  successor(block: Block, index: number): Block {
    return this.edges.get(this.edgeAt(block, index) + EdgeField.Target) as Block;
  }

  setSuccessor(block: Block, index: number, target: Block): void {
    this.edges.set(this.edgeAt(block, index) + EdgeField.Target, target);
  }

  edgeArg(block: Block, successorIndex: number, paramIndex: number): VReg {
    return this.lists.get(this.edges.get(this.edgeAt(block, successorIndex) + EdgeField.Args) + paramIndex);
  }

  /** @internal */
  setEdgeArg(block: Block, successorIndex: number, paramIndex: number, vreg: VReg): void {
    this.lists.set(this.edges.get(this.edgeAt(block, successorIndex) + EdgeField.Args) + paramIndex, vreg);
  }

  /** @internal Sends an edge through `middle`, a block with no edges yet, which takes over the arguments. */
  rerouteEdge(block: Block, index: number, middle: Block): void {
    this.addEdge(middle, this.successor(block, index));
    this.edges.set(this.edgeAt(middle, 0) + EdgeField.Args, this.edges.get(this.edgeAt(block, index) + EdgeField.Args));
    this.setSuccessor(block, index, middle);
  }

  firstInst(block: Block): Inst {
    return this.blocks[block * BlockField.Stride + BlockField.FirstInst] as Inst;
  }

  lastInst(block: Block): Inst {
    return this.blocks[block * BlockField.Stride + BlockField.LastInst] as Inst;
  }

  /** Puts an instruction in a block: in front of `before`, or at the end if that is NO_INST. */
  insertInst(inst: Inst, block: Block, before: Inst = NO_INST): void {
    this.linkInsts(block, before === NO_INST ? this.lastInst(block) : this.prevInst(before), inst);
    this.linkInsts(block, inst, before);
  }

  removeInst(inst: Inst, block: Block): void {
    this.linkInsts(block, this.prevInst(inst), this.nextInst(inst));
  }

  /** No register keeps a reference through a collection, so a call that has any leaves the allocator none. */
  clobbers(inst: Inst): Int32Array | undefined {
    if (this.form(inst).flow !== Flow.Call) return undefined;
    const masks = this.destroyedBy(inst);
    if (!this.collects(inst) || this.operandCount(inst) === 0) return masks;
    if (policyOf(this.constraint(this.firstOperand(inst))) !== Policy.Stack) return masks;
    const count = this.instructions.registers.classes[RegClass.Int].registers.length;
    return masks.with(RegClass.Int, -1 >>> (32 - count));
  }

  /** @internal What a call really destroys. An unwinder restores only what the platform's convention keeps. */
  destroyedBy(call: Inst): Int32Array {
    const { platform } = this;
    const { clobbers } = this.foreignCalls.size === 0 ? platform : (this.foreignCalls.get(call) ?? platform);
    if (clobbers === platform.clobbers || !this.landings.has(call)) return clobbers;
    return clobbers.map((mask, regClass) => mask | platform.clobbers[regClass]);
  }

  collects(inst: Inst): boolean {
    return this.safepoints.size > 0 && this.safepoints.has(inst);
  }

  /** @internal Exchanges a block's two edges. */
  swapSuccessors(block: Block): void {
    for (const field of [EdgeField.Target, EdgeField.Args]) {
      const [first, second] = [0, 1].map((index) => this.edgeAt(block, index) + field);
      const held = this.edges.get(first);
      this.edges.set(first, this.edges.get(second));
      this.edges.set(second, held);
    }
  }

  private edgeAt(block: Block, index: number): number {
    return this.blocks[block * BlockField.Stride + BlockField.Edges] + index * EdgeField.Stride;
  }

  private linkInsts(block: Block, first: Inst, second: Inst): void {
    const ends = block * BlockField.Stride + BlockField.FirstInst;
    linkInsts(this.blocks, ends, this.insts, InstField.Stride, InstField.Next, first, second);
  }

  private linkBlocks(first: Block, second: Block): void {
    linkBlocks(this, this.blocks, BlockField.Stride, BlockField.Next, first, second);
  }
}

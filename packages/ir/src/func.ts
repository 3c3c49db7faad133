/** A function in SSA form: the control-flow half, over the nodes that hold its data flow. */
import type { Id, Layout, Location, Locator } from "@rucc/base";
import {
  copied,
  EMPTY_TABLE,
  type Graph,
  grown,
  linkBlocks,
  linkInsts,
  mapLanding,
  NO_POSITION,
} from "@rucc/base/internal";
import type { Landing } from "./landing.ts";
import { type Block, type Inst, NO_BLOCK, NO_INST, NO_VALUE, Node, Nodes, type Slot, type Value } from "./nodes.ts";
import { CallFlag, type FloatCond, type IntCond, Opcode, type Ordering, type RmwOp } from "./opcode.ts";
import type { Param, Signature } from "./signature.ts";
import type { GlobalSymbol } from "./symbol.ts";
import { Type } from "./type.ts";

/** One way out of a terminator: a target block and the arguments for its parameters. */
export type Edge = Id<"Edge">;

export interface StackSlot {
  readonly size: number;
  readonly align: number;
  readonly address: Value;
  /** Whether each of its words is a reference, which starts as 0 and is a root at every call that may collect. */
  readonly holdsRoots: boolean;
}

/** A variable for a debugger, which the function's `source` describes by its position. It has no effect on the code. */
export interface Declaration {
  readonly position: number;
  /** Its address, or NO_VALUE if it has been optimised out. */
  readonly holder: Value;
  /** Whether the holder is the variable's one value, and not its address. */
  readonly isValue: boolean;
}

export interface SwitchCase {
  /** Unsigned, in the width of the operand. */
  readonly value: bigint;
  /** An index among the switch's edges, of which 0 is the default. */
  readonly edge: number;
}

enum BlockField {
  FirstInst,
  LastInst,
  FirstParam,
  LastParam,
  ParamCount,
  /** The neighbours in the layout. */
  Next,
  Prev,
  Stride,
}

enum EdgeField {
  Target,
  Args,
  ArgCount,
  Weight,
  /** In a terminator's first edge, how many it has. Edge 0 belongs to those that have none. */
  Count,
  Stride,
}

/** A call's immediate has its flags in these low bits, and above them the index of its signature. */
const CALL_FLAG_BITS = 8;

export class Func extends Nodes implements Graph<Block> {
  symbol: GlobalSymbol;
  signature: Signature;
  /** The text that positions refer to, and where the function starts in it. */
  source: Locator | undefined = undefined;
  start = NO_POSITION;

  /** Blocks are numbered below this, whether or not they are in the layout. */
  blockCount = 0;
  /** The first block of the layout. Its parameters are the function's, and nothing jumps to it. */
  entry = NO_BLOCK;
  lastBlock = NO_BLOCK;
  readonly slots: StackSlot[] = [];
  /** @internal The back end's canary and the slots that it guards, from the top of the frame down. */
  readonly guardedSlots: Value[] = [];
  /** The blocks whose address is taken, each with the label symbol that names it. */
  readonly labels = new Map<Block, GlobalSymbol>();
  /** @internal Whether it computes on vectors that were split into scalars. A hint to the optimiser, with no meaning. */
  hasSplitVectors = false;
  /** Names for the text form, without the `%`. They have no meaning. */
  readonly valueNames = new Map<Value, string>();
  declarations: Declaration[] = [];

  private blocks: Int32Array = EMPTY_TABLE;
  private edges: Int32Array = new Int32Array(EdgeField.Stride);
  private edgeTotal = 1;
  private readonly signatures: Signature[] = [];
  private readonly layouts: Layout[] = [];
  private readonly landings: Landing[] = [];
  private readonly switchCases = new Map<Inst, readonly SwitchCase[]>();

  constructor(symbol: GlobalSymbol) {
    super();
    this.symbol = symbol;
    this.signature = signatureOf(symbol);
  }

  /** @internal Empties the function to hold another, and keeps its storage. */
  reset(symbol: GlobalSymbol): this {
    this.clearNodes();
    this.symbol = symbol;
    this.signature = signatureOf(symbol);
    this.source = undefined;
    this.start = NO_POSITION;
    this.guardedSlots.length = this.declarations.length = this.landings.length = 0;
    this.edgeTotal = 1;
    this.blockCount = this.slots.length = this.signatures.length = this.layouts.length = 0;
    this.entry = this.lastBlock = NO_BLOCK;
    this.hasSplitVectors = false;
    if (this.labels.size > 0) this.labels.clear();
    if (this.valueNames.size > 0) this.valueNames.clear();
    if (this.switchCases.size > 0) this.switchCases.clear();
    return this;
  }

  /** Makes this function the same as another, with the same numbers for everything. */
  copyFrom(other: Func): this {
    this.reset(other.symbol).copyNodes(other);
    ({ signature: this.signature, source: this.source, start: this.start } = other);
    ({ blockCount: this.blockCount, entry: this.entry, lastBlock: this.lastBlock, edgeTotal: this.edgeTotal } = other);
    this.hasSplitVectors = other.hasSplitVectors;
    this.blocks = copied(this.blocks, other.blocks, other.blockCount * BlockField.Stride);
    this.edges = copied(this.edges, other.edges, other.edgeTotal * EdgeField.Stride);
    for (const slot of other.slots) this.slots.push(slot);
    for (const signature of other.signatures) this.signatures.push(signature);
    for (const layout of other.layouts) this.layouts.push(layout);
    for (const landing of other.landings) this.landings.push(landing);
    this.declarations = other.declarations.slice();
    for (const [block, label] of other.labels) this.labels.set(block, label);
    for (const [value, name] of other.valueNames) this.valueNames.set(value, name);
    for (const [inst, cases] of other.switchCases) this.switchCases.set(inst, cases);
    return this;
  }

  /** @internal Moves it to another module, in which it is `own`. */
  rename(own: GlobalSymbol, renamed: (symbol: GlobalSymbol) => GlobalSymbol): void {
    this.symbol = own;
    this.renameSymbols(renamed);
    this.landings.forEach((landing, index) => (this.landings[index] = mapLanding(landing, renamed)));
    for (const [block, label] of this.labels) this.labels.set(block, renamed(label));
  }

  /** @internal Changes types throughout, in its signatures too, and says whether any value had one of them. */
  retype(changed: readonly Type[]): boolean {
    if (!this.retypeValues(changed)) return false;
    const each = <P extends Param>(param: P): P => ({ ...param, type: changed[param.type] });
    const retyped = (old: Signature): Signature => ({
      ...old,
      params: old.params.map(each),
      results: old.results.map(each),
    });
    this.signature = retyped(this.signature);
    this.signatures.forEach((signature, index) => (this.signatures[index] = retyped(signature)));
    return true;
  }

  /** Where a node was written, or failing that the function. */
  locate(node: Inst | Value = NO_INST): Location | undefined {
    const position = node === NO_INST || this.position(node) === NO_POSITION ? this.start : this.position(node);
    return position === NO_POSITION ? undefined : this.source?.locate(position);
  }

  /** Makes a stack slot and returns its address, which is a constant. */
  createSlot(size: number, align: number, holdsRoots = false): Value {
    const address = this.createNode(Opcode.SlotAddr | (Type.Ptr << 8), 0) as Value;
    this.setImmediates(address, this.slots.length, 0);
    this.slots.push({ size, align, address, holdsRoots });
    return address;
  }

  slot(slot: Slot): StackSlot {
    return this.slots[slot];
  }

  /** Makes a block that is not yet in the layout. */
  createBlock(): Block {
    const at = this.blockCount * BlockField.Stride;
    if (at + BlockField.Stride > this.blocks.length) this.blocks = grown(this.blocks, at + 8 * BlockField.Stride);
    const { blocks } = this;
    blocks[at + BlockField.FirstInst] = blocks[at + BlockField.LastInst] = NO_INST;
    blocks[at + BlockField.FirstParam] = blocks[at + BlockField.LastParam] = NO_VALUE;
    blocks[at + BlockField.ParamCount] = 0;
    blocks[at + BlockField.Next] = blocks[at + BlockField.Prev] = NO_BLOCK;
    return this.blockCount++ as Block;
  }

  /** Puts a block in the layout, by default at the end. */
  placeBlock(block: Block, after: Block = this.lastBlock): void {
    const next = after === NO_BLOCK ? this.entry : this.nextBlock(after);
    this.linkBlocks(after, block);
    this.linkBlocks(block, next);
  }

  /** Takes a block out of the layout. No edge may lead to it from a block that stays. */
  removeBlock(block: Block): void {
    const at = block * BlockField.Stride;
    this.linkBlocks(this.prevBlock(block), this.nextBlock(block));
    this.blocks[at + BlockField.Next] = this.blocks[at + BlockField.Prev] = NO_BLOCK;
  }

  isPlaced(block: Block): boolean {
    return block === this.entry || this.prevBlock(block) !== NO_BLOCK;
  }

  nextBlock(block: Block): Block {
    return this.blocks[block * BlockField.Stride + BlockField.Next] as Block;
  }

  prevBlock(block: Block): Block {
    return this.blocks[block * BlockField.Stride + BlockField.Prev] as Block;
  }

  /** Moves `inst` and all that follows it to a new block, placed next. The old block is left without a terminator. */
  splitBlock(inst: Inst): Block {
    const block = this.blockOf(inst);
    const tail = this.createBlock();
    const last = this.lastInst(block);
    this.placeBlock(tail, block);
    this.linkInsts(block, this.prevInst(inst), NO_INST);
    this.linkInsts(tail, NO_INST, inst);
    this.linkInsts(tail, last, NO_INST);
    for (let moved = inst; moved !== NO_INST; moved = this.nextInst(moved)) {
      this.nodes[moved * Node.Stride + Node.Block] = tail;
    }
    return tail;
  }

  appendParam(block: Block, type: Type): Value {
    const param = this.createNode(Opcode.Param | (type << 8), 0) as Value;
    const at = block * BlockField.Stride;
    const last = this.blocks[at + BlockField.LastParam] as Value;
    if (last === NO_VALUE) this.blocks[at + BlockField.FirstParam] = param;
    else this.nodes[last * Node.Stride + Node.Next] = param;
    this.blocks[at + BlockField.LastParam] = param;
    this.blocks[at + BlockField.ParamCount]++;
    this.nodes[param * Node.Stride + Node.Block] = block;
    return param;
  }

  /** @internal Drops the parameters that have been given to `replace`. The edges into the block must lose their arguments first. */
  removeReplacedParams(block: Block): void {
    const at = block * BlockField.Stride;
    let last = NO_VALUE;
    for (let param = this.firstParam(block); param !== NO_VALUE; param = this.nextParam(param)) {
      if (this.opcode(param) === Opcode.Param) {
        last = param;
        continue;
      }
      if (last === NO_VALUE) this.blocks[at + BlockField.FirstParam] = this.nextParam(param);
      else this.nodes[last * Node.Stride + Node.Next] = this.nextParam(param);
      this.blocks[at + BlockField.ParamCount]--;
    }
    this.blocks[at + BlockField.LastParam] = last;
  }

  paramCount(block: Block): number {
    return this.blocks[block * BlockField.Stride + BlockField.ParamCount];
  }

  firstParam(block: Block): Value {
    return this.blocks[block * BlockField.Stride + BlockField.FirstParam] as Value;
  }

  nextParam(param: Value): Value {
    return this.nodes[param * Node.Stride + Node.Next] as Value;
  }

  params(block: Block): Value[] {
    const params: Value[] = [];
    for (let param = this.firstParam(block); param !== NO_VALUE; param = this.nextParam(param)) params.push(param);
    return params;
  }

  firstInst(block: Block): Inst {
    return this.blocks[block * BlockField.Stride + BlockField.FirstInst] as Inst;
  }

  /** In a finished block, the terminator. */
  lastInst(block: Block): Inst {
    return this.blocks[block * BlockField.Stride + BlockField.LastInst] as Inst;
  }

  nextInst(inst: Inst): Inst {
    return this.nodes[inst * Node.Stride + Node.Next] as Inst;
  }

  prevInst(inst: Inst): Inst {
    return this.nodes[inst * Node.Stride + Node.Prev] as Inst;
  }

  /** Puts an instruction in a block: in front of `before`, or at the end if that is NO_INST. */
  insertInst(inst: Inst, block: Block, before: Inst): void {
    this.nodes[inst * Node.Stride + Node.Block] = block;
    this.linkInsts(block, before === NO_INST ? this.lastInst(block) : this.prevInst(before), inst);
    this.linkInsts(block, inst, before);
  }

  removeInst(inst: Inst): void {
    this.linkInsts(this.blockOf(inst), this.prevInst(inst), this.nextInst(inst));
    this.nodes[inst * Node.Stride + Node.Block] = NO_BLOCK;
  }

  /** @internal Gives the newest terminator one more edge, with no arguments yet. */
  addEdge(terminator: Inst, target: Block): Edge {
    const edge = this.edgeTotal++ as Edge;
    const count = this.edgeCount(terminator);
    if (count > 0 && this.edge(terminator, count) !== edge) throw new Error("a terminator's edges must be adjacent");
    if (this.edgeTotal * EdgeField.Stride > this.edges.length)
      this.edges = grown(this.edges, (edge + 8) * EdgeField.Stride);
    this.setEdges(terminator, (edge - count) as Edge, count + 1);
    this.setEdgeTarget(edge, target);
    this.reserveEdgeArgs(edge, 0);
    this.setEdgeWeight(edge, 0);
    return edge;
  }

  /** @internal Turns a terminator into a jump along one of its edges. */
  keepOnlyEdge(terminator: Inst, edge: Edge): void {
    this.nodes[terminator * Node.Stride + Node.Head] = Opcode.Jump;
    this.nodes[terminator * Node.Stride + Node.ArgCount] = 0;
    this.setEdges(terminator, edge, 1);
    this.setEdgeWeight(edge, 0);
  }

  edgeCount(terminator: Inst): number {
    return this.edges[this.immediateB(terminator) * EdgeField.Stride + EdgeField.Count];
  }

  edge(terminator: Inst, index: number): Edge {
    return (this.immediateB(terminator) + index) as Edge;
  }

  edgeTarget(edge: Edge): Block {
    return this.edges[edge * EdgeField.Stride + EdgeField.Target] as Block;
  }

  setEdgeTarget(edge: Edge, target: Block): void {
    this.edges[edge * EdgeField.Stride + EdgeField.Target] = target;
  }

  /** How often the edge is taken beside its terminator's others. They are all 0 where that is not known. */
  edgeWeight(edge: Edge): number {
    return this.edges[edge * EdgeField.Stride + EdgeField.Weight];
  }

  setEdgeWeight(edge: Edge, weight: number): void {
    this.edges[edge * EdgeField.Stride + EdgeField.Weight] = weight;
  }

  edgeArgCount(edge: Edge): number {
    return this.edges[edge * EdgeField.Stride + EdgeField.ArgCount];
  }

  edgeArg(edge: Edge, index: number): Value {
    return this.pool[this.edges[edge * EdgeField.Stride + EdgeField.Args] + index] as Value;
  }

  edgeArgs(edge: Edge): Value[] {
    const args: Value[] = [];
    for (let index = 0; index < this.edgeArgCount(edge); index++) args.push(this.edgeArg(edge, index));
    return args;
  }

  /** @internal Replaces the edge's arguments with `count` places, each NO_VALUE until `setEdgeArg` fills it. */
  reserveEdgeArgs(edge: Edge, count: number): void {
    this.edges[edge * EdgeField.Stride + EdgeField.Args] = this.reservePool(count);
    this.edges[edge * EdgeField.Stride + EdgeField.ArgCount] = count;
  }

  /** @internal Keeps the first `count` arguments, or adds places as `reserveEdgeArgs` does. */
  resizeEdgeArgs(edge: Edge, count: number): void {
    const at = edge * EdgeField.Stride;
    const start = this.edges[at + EdgeField.Args];
    const kept = this.edgeArgCount(edge);
    if (count <= kept) {
      this.edges[at + EdgeField.ArgCount] = count;
      return;
    }
    this.reserveEdgeArgs(edge, count);
    for (let index = 0; index < kept; index++) this.setEdgeArg(edge, index, this.pool[start + index] as Value);
  }

  setEdgeArg(edge: Edge, index: number, value: Value): void {
    this.pool[this.edges[edge * EdgeField.Stride + EdgeField.Args] + index] = value;
  }

  successorCount(block: Block): number {
    return this.edgeCount(this.lastInst(block));
  }

  successor(block: Block, index: number): Block {
    return this.edgeTarget(this.edge(this.lastInst(block), index));
  }

  /** In order of value, however they were given: so equal switches compile alike. */
  cases(inst: Inst): readonly SwitchCase[] {
    return this.switchCases.get(inst) ?? [];
  }

  /** @internal */
  setCases(inst: Inst, cases: readonly SwitchCase[]): void {
    this.switchCases.set(
      inst,
      cases.toSorted((a, b) => Number(a.value - b.value)),
    );
  }

  /** A call's operand 0 is the callee, and the arguments follow. */
  callSignature(call: Inst): Signature {
    return this.signatures[this.immediateA(call) >> CALL_FLAG_BITS];
  }

  /** @internal The signature of every call that has been made, whether or not it is still there. */
  callSignatures(): readonly Signature[] {
    return this.signatures;
  }

  /** @internal */
  hasCallSignature(call: Inst): boolean {
    return this.immediateA(call) >> CALL_FLAG_BITS in this.signatures;
  }

  callFlags(call: Inst): CallFlag {
    return this.immediateA(call) & ((1 << CALL_FLAG_BITS) - 1);
  }

  isTailCall(inst: Inst): boolean {
    return this.opcode(inst) === Opcode.Call && (this.callFlags(inst) & CallFlag.Tail) !== 0;
  }

  /** @internal */
  setCall(call: Inst, signature: Signature, flags: CallFlag): void {
    this.nodes[call * Node.Stride + Node.A] = ((this.signatures.push(signature) - 1) << CALL_FLAG_BITS) | flags;
  }

  /** What a call catches, if anything. */
  landing(call: Inst): Landing | undefined {
    return this.immediateB(call) === 0 ? undefined : this.landings[this.immediateB(call) - 1];
  }

  /** @internal The landing of every call that has been made, whether or not it is still there. */
  callLandings(): readonly Landing[] {
    return this.landings;
  }

  /** @internal The call must have the results that go with it. */
  setLanding(call: Inst, landing: Landing): void {
    this.mention(landing);
    this.nodes[call * Node.Stride + Node.B] = this.landings.push(landing);
  }

  /** @internal Makes its symbols count among those that the function mentions. */
  mention(landing: Landing): void {
    mapLanding(landing, (symbol) => this.symbolAddress(symbol));
  }

  /** The result of a catching call that says whether its callee threw. What was thrown comes next. */
  threw(call: Inst): Value {
    return this.result(call, this.callSignature(call).results.length);
  }

  /** What a `va_struct` reads. */
  layout(inst: Inst): Layout {
    return this.layouts[this.immediateA(inst)];
  }

  /** @internal */
  setLayout(inst: Inst, layout: Layout): void {
    this.setImmediates(inst, this.layouts.push(layout) - 1, 0);
  }

  intCond(icmp: Inst | Value): IntCond {
    return this.immediateA(icmp);
  }

  floatCond(fcmp: Inst | Value): FloatCond {
    return this.immediateA(fcmp);
  }

  /** The ordering of an atomic access or a fence. */
  ordering(inst: Inst): Ordering {
    return this.immediateA(inst);
  }

  rmwOp(inst: Inst): RmwOp {
    return this.immediateB(inst);
  }

  allocaAlign(inst: Inst): number {
    return this.immediateA(inst);
  }

  private setEdges(terminator: Inst, first: Edge, count: number): void {
    this.nodes[terminator * Node.Stride + Node.B] = first;
    this.edges[first * EdgeField.Stride + EdgeField.Count] = count;
  }

  private linkInsts(block: Block, first: Inst, second: Inst): void {
    const ends = block * BlockField.Stride + BlockField.FirstInst;
    linkInsts(this.blocks, ends, this.nodes, Node.Stride, Node.Next, first, second);
  }

  private linkBlocks(first: Block, second: Block): void {
    linkBlocks(this, this.blocks, BlockField.Stride, BlockField.Next, first, second);
  }
}

function signatureOf(symbol: GlobalSymbol): Signature {
  if (symbol.signature === undefined) throw new TypeError("a function's symbol needs a signature");
  return symbol.signature;
}

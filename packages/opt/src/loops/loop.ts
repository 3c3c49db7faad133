/** A loop in the shape that the loop passes work on: none inside it, a preheader, and one edge back to its header. */
import { type Block, type Edge, type Func, type Inst, NO_BLOCK, Opcode, type Value } from "@rucc/ir";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { costOfBlock } from "../analysis/cost.ts";
import { across, canBypass, edgesOf, instsOf, makePreheaders } from "../edit/blocks.ts";

/** No pass takes on a larger one, which keeps each linear in the function. */
const MAX_COST = 300;

export class Loop {
  readonly func: Func;
  readonly header: Block;
  readonly preheader: Block;
  readonly latch: Block;
  readonly back: Edge;
  /** The edge into it. That is the preheader's, until a pass puts something between them. */
  entry: Edge;
  /** Every edge between two of them but the one back goes forward. */
  readonly blocks: readonly Block[];
  readonly insts: readonly Inst[];
  readonly cost: number;
  private readonly members: ReadonlySet<Block>;
  /** The blocks that run on every whole turn. */
  private readonly spine = new Set<Block>();

  constructor(func: Func, flow: ControlFlow, blocks: readonly Block[], latchIndex: number, cost: number) {
    this.func = func;
    this.header = blocks[0];
    this.preheader = flow.preheaderOf(func, this.header);
    this.latch = flow.predecessors.block(this.header, latchIndex);
    this.back = flow.edgeInto(func, this.header, latchIndex);
    this.entry = func.edge(func.lastInst(this.preheader), 0);
    this.blocks = blocks;
    this.insts = blocks.flatMap((block) => instsOf(func, block));
    this.cost = cost;
    this.members = new Set(blocks);
    for (let block = this.latch; block !== this.preheader; block = flow.dominators.parent(block)) this.spine.add(block);
  }

  contains(block: Block): boolean {
    return this.members.has(block);
  }

  defines(value: Value): boolean {
    return this.members.has(this.func.blockOf(value));
  }

  runsEveryTurn(block: Block): boolean {
    return this.spine.has(block);
  }

  /** What a parameter of the header starts as, and what it is on the next turn. */
  initial(param: Value): Value {
    return across(this.func, this.entry, param);
  }

  next(param: Value): Value {
    return across(this.func, this.back, param);
  }

  isCarried(value: Value): boolean {
    return this.func.opcode(value) === Opcode.Param && this.func.blockOf(value) === this.header;
  }

  exitsOf(block: Block): Edge[] {
    const { func } = this;
    return edgesOf(func, func.lastInst(block)).filter((edge) => !this.contains(func.edgeTarget(edge)));
  }

  /** Gives the header one more parameter. */
  carry(initial: Value, next: (param: Value) => Value): Value {
    const { func } = this;
    const param = func.appendParam(this.header, func.type(initial));
    const count = func.paramCount(this.header);
    for (const [edge, arg] of [
      [this.entry, initial],
      [this.back, next(param)],
    ] as const) {
      func.resizeEdgeArgs(edge, count);
      func.setEdgeArg(edge, count - 1, arg);
    }
    return param;
  }
}

export function innermostLoops(func: Func, flow: ControlFlow): Loop[] {
  if (flow.loops(func).headers.length === 0) return [];
  makePreheaders(func, flow);
  const forest = flow.loops(func);
  const bodies = new Map<Block, Block[]>();
  for (let index = 0; index < forest.headers.length; index++) bodies.set(forest.headers.get(index), []);
  for (let index = 0; index < forest.headers.length; index++) bodies.delete(forest.parent(forest.headers.get(index)));
  for (let index = 0; index < flow.order.length; index++)
    bodies.get(forest.headerOf(flow.order.get(index)))?.push(flow.order.get(index));
  return [...bodies].flatMap(([header, blocks]) => {
    const preheader = flow.preheaderOf(func, header);
    if (preheader === NO_BLOCK || flow.predecessors.count(header) !== 2) return [];
    const isPlain = (block: Block): boolean =>
      canBypass(func, block) &&
      func.opcode(func.lastInst(block)) !== Opcode.BrIndirect &&
      (block === header || !flow.startsCycle(block));
    const cost = blocks.reduce(
      (sum, block) => sum + costOfBlock(func, block) + Math.max(func.paramCount(block) - 8, 0),
      0,
    );
    if (cost > MAX_COST || !blocks.every(isPlain)) return [];
    return new Loop(func, flow, blocks, flow.predecessors.block(header, 0) === preheader ? 1 : 0, cost);
  });
}

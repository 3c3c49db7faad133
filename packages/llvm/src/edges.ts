/**
 * Turns phis into the arguments of edges.
 *
 * A phi lists a value for each predecessor, and an edge needs a value for each phi: one is the transpose of the other.
 * Edges and inputs are recorded as they are read, and joined when the function ends, in time linear in their number.
 * A block has at most one edge to each target, so a predecessor identifies an edge.
 */
import { EMPTY_TABLE, filled, IntList, sized } from "@rucc/base/internal";
import type { Block, Edge, Func, Inst, Value } from "@rucc/ir";
import type { LocalKey, Locals } from "./locals.ts";
import type { Scanner } from "./scanner.ts";

const NONE = -1;

export class Edges {
  private readonly scanner: Scanner;
  private readonly locals: Locals;

  /** For each block, its newest link. A link is an edge into the block, where that comes from, and the next link. */
  private readonly firstLinks = new IntList();
  private readonly linkEdges = new IntList<Edge>();
  private readonly linkSources = new IntList<Block>();
  private readonly nextLinks = new IntList();
  /** For messages, pairs of a block and its label. */
  private readonly labels = new IntList();

  /** The phis in order, one for each block parameter, and where the inputs of each end. */
  private readonly phiBlocks = new IntList<Block>();
  private readonly phiPositions = new IntList();
  private readonly phiEnds = new IntList();
  private readonly inputSources = new IntList<Block>();
  private readonly inputValues = new IntList<Value>();

  /** By predecessor of the block being joined: its edge, the last phi that named it, and that phi's input. */
  private edgeFrom = EMPTY_TABLE;
  private lastPhi = EMPTY_TABLE;
  private lastValue = EMPTY_TABLE;

  constructor(scanner: Scanner, locals: Locals) {
    this.scanner = scanner;
    this.locals = locals;
  }

  beginFunction(): void {
    this.firstLinks.length = this.linkEdges.length = this.linkSources.length = this.nextLinks.length = 0;
    this.phiBlocks.length = this.phiPositions.length = this.phiEnds.length = 0;
    this.inputSources.length = this.inputValues.length = this.labels.length = 0;
  }

  nameBlock(block: Block, key: LocalKey): void {
    this.labels.push(block);
    this.labels.push(key);
  }

  private firstLink(block: Block): number {
    while (this.firstLinks.length <= block) this.firstLinks.push(NONE);
    return this.firstLinks.get(block);
  }

  /** The edge of the newest terminator to `target`, added if it has none. Phis call its block `source`. */
  connect(func: Func, terminator: Inst, source: Block, target: Block): Edge {
    const first = this.firstLink(target);
    if (first !== NONE && this.linkSources.get(first) === source) return this.linkEdges.get(first);
    const edge = func.addEdge(terminator, target);
    this.firstLinks.set(target, this.nextLinks.length);
    this.linkEdges.push(edge);
    this.linkSources.push(source);
    this.nextLinks.push(first);
    return edge;
  }

  addInput(source: Block, value: Value): void {
    this.inputSources.push(source);
    this.inputValues.push(value);
  }

  /** Makes the inputs added since the last phi those of the block's next parameter. */
  endPhi(block: Block, position: number): void {
    this.phiBlocks.push(block);
    this.phiPositions.push(position);
    this.phiEnds.push(this.inputValues.length);
  }

  /** Forgets the inputs added since the last phi. */
  abandonPhi(): void {
    this.inputSources.length = this.inputValues.length = this.firstInput(this.phiEnds.length);
  }

  passArguments(func: Func): void {
    if (this.phiBlocks.length === 0) return;
    this.edgeFrom = filled(this.edgeFrom, func.blockCount, NONE);
    this.lastPhi = filled(this.lastPhi, func.blockCount, NONE);
    this.lastValue = sized(this.lastValue, func.blockCount);
    for (let phi = 0; phi < this.phiBlocks.length; phi += func.paramCount(this.phiBlocks.get(phi)))
      this.join(func, phi);
  }

  /** Fills the edges into the block whose phis start at `firstPhi`. */
  private join(func: Func, firstPhi: number): void {
    const { edgeFrom, nextLinks } = this;
    const block = this.phiBlocks.get(firstPhi);
    const phiCount = func.paramCount(block);
    let edgeCount = 0;
    for (let link = this.firstLink(block); link !== NONE; link = nextLinks.get(link), edgeCount++) {
      edgeFrom[this.linkSources.get(link)] = this.linkEdges.get(link);
    }
    // Checking first means that the room reserved below is no more than the text accounts for.
    for (let index = 0; index < phiCount; index++) this.check(func, firstPhi + index, edgeCount);
    for (let link = this.firstLink(block); link !== NONE; link = nextLinks.get(link)) {
      func.reserveEdgeArgs(this.linkEdges.get(link), phiCount);
    }
    let input = this.firstInput(firstPhi);
    for (let index = 0; index < phiCount; index++) {
      for (const end = this.phiEnds.get(firstPhi + index); input < end; input++) {
        func.setEdgeArg(edgeFrom[this.inputSources.get(input)] as Edge, index, this.inputValues.get(input));
      }
    }
  }

  private firstInput(phi: number): number {
    return phi === 0 ? 0 : this.phiEnds.get(phi - 1);
  }

  private check(func: Func, phi: number, edgeCount: number): void {
    const { edgeFrom, lastPhi, lastValue } = this;
    const block = this.phiBlocks.get(phi);
    let sourceCount = 0;
    for (let input = this.firstInput(phi); input < this.phiEnds.get(phi); input++) {
      const source = this.inputSources.get(input);
      const value = this.inputValues.get(input);
      if (edgeFrom[source] === NONE || func.edgeTarget(edgeFrom[source] as Edge) !== block) {
        throw this.error(phi, "has an input for", source, ", which is not a predecessor");
      }
      if (lastPhi[source] !== phi) sourceCount++;
      else if (lastValue[source] !== value) throw this.error(phi, "has two different inputs for", source);
      lastPhi[source] = phi;
      lastValue[source] = value;
    }
    if (sourceCount === edgeCount) return;
    let link = this.firstLink(block);
    while (lastPhi[this.linkSources.get(link)] === phi) link = this.nextLinks.get(link);
    throw this.error(phi, "has no input for the predecessor", this.linkSources.get(link));
  }

  private error(phi: number, fault: string, source: Block, rest = ""): Error {
    let index = 0;
    while (this.labels.get(index) !== source) index += 2;
    const label = this.locals.describe(this.labels.get(index + 1) as LocalKey);
    return this.scanner.error(`this phi ${fault} ${label}${rest}`, this.phiPositions.get(phi));
  }
}

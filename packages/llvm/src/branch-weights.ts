/**
 * Reads `!prof` branch weights. Their nodes are defined after the bodies that use them,
 * so the first scan notes where each is, and a node is read when a branch first names it.
 */
import type { Func, Inst } from "@rucc/ir";
import { Char, isDigit, type Scanner } from "./scanner.ts";

const TAG = '"branch_weights"';
const MAX_WEIGHT = 2 ** 31 - 1;

export class BranchWeights {
  private readonly scanner: Scanner;
  /** By the number of a node: where its tag is or, once it is read, its weights. */
  private readonly nodes = new Map<number, number | readonly number[]>();

  constructor(scanner: Scanner) {
    this.scanner = scanner;
  }

  /** Skips a line that defines metadata. */
  skipDefinition(): void {
    const { scanner } = this;
    const { bytes } = scanner;
    let tag = scanner.position;
    while (precedesTag(bytes[tag])) tag++;
    if (scanner.startsWith(TAG, tag)) {
      scanner.expect(Char.Bang);
      this.nodes.set(scanner.readUnsigned(), tag);
    }
    scanner.skipLine(tag);
  }

  /** Consumes the metadata after a branch. `edges` has the index of the edge to each target, in the order of the text. */
  readAttachments(func: Func, branch: Inst, edges: readonly number[]): void {
    const { scanner } = this;
    while (scanner.accept(Char.Comma)) {
      const start = scanner.position;
      if (!scanner.at(Char.Bang)) throw scanner.expected("metadata or the end of the instruction");
      const weights = scanner.startsWith("!prof") ? this.readProfile() : undefined;
      if (weights === undefined) {
        scanner.moveTo(start);
        scanner.skipAttachment();
      } else if (weights.length === edges.length) setWeights(func, branch, edges, weights);
      else throw scanner.error(`this branch needs ${edges.length} weights, but has ${weights.length}`, start);
    }
  }

  /** Consumes `!prof` and its node, if that holds branch weights. Otherwise it stops anywhere. */
  private readProfile(): readonly number[] | undefined {
    const { scanner } = this;
    scanner.moveTo(scanner.position + "!prof".length);
    if (!scanner.accept(Char.Bang)) return undefined;
    if (scanner.accept(Char.OpenBrace)) {
      return scanner.accept(Char.Bang) && scanner.startsWith(TAG) ? this.readNode() : undefined;
    }
    if (!isDigit(scanner.next)) return undefined;
    const number = scanner.readUnsigned();
    const node = this.nodes.get(number);
    if (typeof node !== "number") return node;
    const { position } = scanner;
    scanner.moveTo(node);
    const weights = this.readNode();
    this.nodes.set(number, weights);
    scanner.moveTo(position);
    return weights;
  }

  /** Consumes from the tag through the closing brace. */
  private readNode(): number[] {
    const { scanner } = this;
    const weights: number[] = [];
    scanner.readString();
    while (scanner.accept(Char.Comma)) {
      // A second string says where the weights came from.
      if (scanner.accept(Char.Bang)) scanner.readString();
      else weights.push(this.readWeight());
    }
    scanner.expect(Char.CloseBrace);
    return weights;
  }

  /** A weight is unsigned, though LLVM prints it as signed. */
  private readWeight(): number {
    const { scanner } = this;
    const type = scanner.text();
    if (type !== "i32" && type !== "i64") throw scanner.expected("a weight such as i32 1");
    scanner.advance();
    const digits = scanner.text();
    if (!/^-?\d{1,20}$/.test(digits)) throw scanner.expected("a number");
    scanner.moveTo(scanner.position + digits.length);
    return Number(BigInt.asUintN(type === "i32" ? 32 : 64, BigInt(digits)));
  }
}

/** Whether a byte may be in the `!12 = !{!` that comes before a tag. */
function precedesTag(byte: Char): boolean {
  if (isDigit(byte) || byte === Char.Bang || byte === Char.Space) return true;
  return byte === Char.Equals || byte === Char.OpenBrace || byte === Char.Tab;
}

/** Targets that share an edge add up. Large weights are scaled down together, and none becomes zero by that. */
function setWeights(func: Func, branch: Inst, edges: readonly number[], weights: readonly number[]): void {
  const sums = new Array<number>(func.edgeCount(branch)).fill(0);
  let largest = 0;
  for (let index = 0; index < edges.length; index++)
    largest = Math.max(largest, (sums[edges[index]] += weights[index]));
  const divisor = Math.max(1, Math.ceil(largest / MAX_WEIGHT));
  for (let index = 0; index < sums.length; index++) {
    func.setEdgeWeight(func.edge(branch, index), Math.min(Math.ceil(sums[index] / divisor), MAX_WEIGHT));
  }
}

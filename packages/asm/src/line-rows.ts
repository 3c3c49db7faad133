/**
 * Decides what a debugger shows for each instruction of a function, as the rows of a line table.
 *
 * Code with no place of its own takes that of what it serves: a spill the instruction before it, and a move, a reload,
 * a constant or an epilogue the one after. A block with no place at all takes that of the branch that leads to it.
 *
 * A debugger stops only at a row that is a statement. Those are the first row of each line in a block, so that lines
 * which the optimiser has interleaved are stepped through once each.
 */
import type { Locator, Place } from "@rucc/base";
import { NO_POSITION } from "@rucc/base/internal";
import { type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind, NO_BLOCK, NO_INST, Role } from "@rucc/mir/internal";
import { Flow, Purity } from "@rucc/target/internal";
import type { CodePoint, FunctionLines, FunctionVariable, Row } from "./compiled-function.ts";

export interface Code {
  /** Whether an instruction has any bytes, which a jump to the next block has not. */
  hasCode(func: MachineFunc, block: Block, inst: Inst): boolean;
  pointOf(inst: Inst): CodePoint;
}

/** Returns undefined if nothing in the function has a place. */
export function findLines(func: MachineFunc, code: Code): FunctionLines | undefined {
  return func.source === undefined ? undefined : new RowFinder(func, func.source, code).run();
}

class RowFinder {
  private readonly func: MachineFunc;
  private readonly source: Locator;
  private readonly code: Code;
  private readonly rows: Row[] = [];
  /** By position. Many instructions share one, and finding its place may mean reading text. */
  private readonly origins = new Map<number, Place | undefined>([[NO_POSITION, undefined]]);
  /** By block, the place of a branch to it. */
  private readonly branches = new Map<Block, Place>();
  /** By line, the file of a statement that the current block has there. */
  private readonly statements = new Map<number, string>();
  private inPrologue = true;
  private endsPrologue = true;

  constructor(func: MachineFunc, source: Locator, code: Code) {
    this.func = func;
    this.source = source;
    this.code = code;
  }

  run(): FunctionLines | undefined {
    const { func, rows } = this;
    const place = this.origin(func.start) ?? this.firstPlace();
    if (place === undefined) return undefined;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      this.addBlock(block, this.skipPrologue(block, place), this.branches.get(block) ?? rows.at(-1)?.place ?? place);
    }
    return { place, rows, end: this.code.pointOf(NO_INST), variables: this.variables() };
  }

  private variables(): FunctionVariable[] {
    const { source, code } = this;
    return this.func.variables.flatMap(({ position, places }) => {
      const [variable, place] = [source.variable?.(position), this.origin(position)];
      if (variable === undefined || place === undefined) return [];
      if ("reg" in places) return { variable, place, places };
      const spans = places.map(({ from, to, where }) => ({ from: code.pointOf(from), to: code.pointOf(to), where }));
      return { variable, place, places: spans.filter(({ from, to }) => from.offset < to.offset) };
    });
  }

  private firstPlace(): Place | undefined {
    const { func } = this;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        const place = this.origin(func.position(inst));
        if (place !== undefined) return place;
      }
    }
    return undefined;
  }

  /** The prologue takes in the code that puts the arguments away. Returns the first instruction after it. */
  private skipPrologue(block: Block, place: Place): Inst {
    const { func, rows } = this;
    let inst = func.firstInst(block);
    for (; this.inPrologue && inst !== NO_INST; inst = func.nextInst(inst)) {
      const role = func.role(inst);
      const isSetUp = func.form(inst).flow === Flow.Next && this.origin(func.position(inst)) === undefined;
      this.inPrologue = role === Role.Prologue || (role === Role.Body && isSetUp);
      if (!this.inPrologue) break;
      if (rows.length === 0 && this.code.hasCode(func, block, inst))
        rows.push({ ...this.code.pointOf(inst), place, isStatement: true, endsPrologue: false });
    }
    return inst;
  }

  private addBlock(block: Block, first: Inst, inherited: Place): void {
    const { func } = this;
    let previous: Place | undefined;
    // The start of the run of instructions that wait for a place.
    let waiting = first;
    this.statements.clear();
    for (let inst = first; inst !== NO_INST; inst = func.nextInst(inst)) {
      const place = this.ownPlace(inst) ?? (inst === waiting && this.isSpill(inst) ? previous : undefined);
      if (place === undefined) continue;
      this.cover(block, waiting, func.nextInst(inst), place, true);
      waiting = func.nextInst(inst);
      previous = place;
    }
    const last = previous ?? inherited;
    this.cover(block, waiting, NO_INST, last, previous !== undefined);
    for (let edge = 0; edge < func.successorCount(block); edge++) this.branches.set(func.successor(block, edge), last);
  }

  /** Gives a place to the instructions from `first` up to `end`. */
  private cover(block: Block, first: Inst, end: Inst, place: Place, mayStop: boolean): void {
    const { func, rows, statements, endsPrologue } = this;
    let inst = first;
    while (inst !== end && !this.code.hasCode(func, block, inst)) inst = func.nextInst(inst);
    if (inst === end) return;
    const isStatement = endsPrologue || (mayStop && statements.get(place.line) !== place.file);
    if (isStatement) statements.set(place.line, place.file);
    else if (isSamePlace(place, rows[rows.length - 1].place)) return;
    rows.push({ ...this.code.pointOf(inst), place, isStatement, endsPrologue });
    this.endsPrologue = false;
  }

  private ownPlace(inst: Inst): Place | undefined {
    return this.isConstant(inst) ? undefined : this.origin(this.func.position(inst));
  }

  /** The allocator may make one of these again far from where it was first wanted, so its position says nothing. */
  private isConstant(inst: Inst): boolean {
    const { func } = this;
    const { operands, defCount, hasAddress, readsFlags, purity, flow } = func.form(inst);
    if (operands.length !== 1 || defCount !== 1 || readsFlags || flow !== Flow.Next) return false;
    if (!hasAddress) return true;
    return func.isRecomputable(inst) || (purity === Purity.Value && func.addressKind(inst) === AddressKind.Fixed);
  }

  private isSpill(inst: Inst): boolean {
    const { hasAddress, defCount } = this.func.form(inst);
    return hasAddress && defCount === 0 && this.func.position(inst) === NO_POSITION;
  }

  private origin(position: number): Place | undefined {
    const { origins } = this;
    if (!origins.has(position)) origins.set(position, this.source.origin(position));
    return origins.get(position);
  }
}

function isSamePlace(first: Place, second: Place): boolean {
  if (first.scope !== second.scope || first.inlinedAt !== second.inlinedAt) return false;
  return first.line === second.line && first.column === second.column && first.file === second.file;
}

/** Copies code: a body into a fresh function or into a caller, or a block within its own function. */
import { EMPTY_TABLE, filled, sized } from "@rucc/base/internal";
import { type Block, CallFlag, type Edge, type Func, type Inst, NO_BLOCK, NO_INST, NO_VALUE, Opcode } from "@rucc/ir";
import { type Landing, Type, type Value } from "@rucc/ir";
import { landingResults } from "@rucc/ir/internal";
import { appendJump } from "./blocks.ts";

export class Copier {
  private from!: Func;
  private into!: Func;
  /** By value and by block of the original, its copy. */
  private values = EMPTY_TABLE;
  private blocks = EMPTY_TABLE;
  private droppedFlags = CallFlag.None;
  /** Until the next `begin`: what becomes of positions, and the landing for each call that has none. */
  movePosition: ((position: number) => number) | undefined = undefined;
  landing: Landing | undefined = undefined;
  /** The copies that were given that landing, in order. */
  readonly caught: Inst[] = [];

  /** Replaces all that `into` holds. Only what the layout uses is copied, so the copy's ids are dense. */
  copyFunc(from: Func, into: Func): Func {
    into.reset(from.symbol);
    into.signature = from.signature;
    into.source = from.source;
    into.start = from.start;
    this.begin(from, into);
    this.copyBody(NO_BLOCK, NO_BLOCK);
    for (const [block, label] of from.labels) into.labels.set(this.blocks[block] as Block, label);
    for (const [value, name] of from.valueNames) {
      if (this.values[value] !== NO_VALUE) into.valueNames.set(this.values[value] as Value, name);
    }
    for (const { position, holder, isValue } of from.declarations) {
      const copy = holder === NO_VALUE ? holder : (this.values[from.resolve(holder)] as Value);
      into.declarations.push({ position, holder: copy, isValue: isValue && copy !== NO_VALUE });
    }
    return into;
  }

  begin(from: Func, into: Func): void {
    this.from = from;
    this.into = into;
    this.droppedFlags = CallFlag.None;
    this.movePosition = this.landing = undefined;
    this.caught.length = 0;
    into.hasSplitVectors ||= from.hasSplitVectors;
    this.values = filled(this.values, from.nodeCount, NO_VALUE);
    this.blocks = sized(this.blocks, from.blockCount);
  }

  /** Makes the copy use `copy` wherever the original uses `value`. A parameter so bound is not copied. */
  bind(value: Value, copy: Value): void {
    this.values[value] = copy;
  }

  /** Places a copy of every block after `after`, and returns the entry's. If there is an `exit`, returns jump to it, and no call is a tail call. */
  copyBody(after: Block, exit: Block): Block {
    const { from, into, blocks } = this;
    if (exit !== NO_BLOCK) this.droppedFlags = CallFlag.Tail | CallFlag.Optional;
    for (let block = from.entry, last = after; block !== NO_BLOCK; block = from.nextBlock(block)) {
      blocks[block] = last = this.copyDefinitions(block, last);
    }
    // The layout need not put definitions before uses, so operands wait until every value has a copy.
    for (let block = from.entry; block !== NO_BLOCK; block = from.nextBlock(block)) {
      const copy = blocks[block] as Block;
      const terminator = from.lastInst(block);
      this.copyOperands(block, copy);
      if (exit !== NO_BLOCK && from.opcode(terminator) === Opcode.Return) {
        const edge = appendJump(into, copy, exit, from.argCount(terminator));
        for (let index = 0; index < from.argCount(terminator); index++) {
          into.setEdgeArg(edge, index, this.copyOf(from.arg(terminator, index)));
        }
      } else this.copyTerminator(terminator, copy);
    }
    return blocks[from.entry] as Block;
  }

  /**
   * Copies a block after `begin(func, func)`. No other block may use its values. If `only` is one of its edges, the copy
   * jumps along that.
   */
  copyBlock(block: Block, after: Block, only: Edge | undefined): Block {
    const { from: func } = this;
    const copy = this.copyDefinitions(block, after);
    this.copyOperands(block, copy);
    if (only === undefined) this.copyTerminator(func.lastInst(block), copy);
    else this.copyEdgeArgs(only, appendJump(func, copy, func.edgeTarget(only), func.edgeArgCount(only)));
    for (let param = func.firstParam(block); param !== NO_VALUE; param = func.nextParam(param)) {
      this.values[param] = NO_VALUE;
    }
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      this.values.fill(NO_VALUE, inst, inst + func.resultCount(inst));
    }
    return copy;
  }

  copyOf(value: Value): Value {
    const copy = this.values[value] as Value;
    if (copy !== NO_VALUE) return copy;
    return this.from === this.into ? value : (this.values[value] = this.copyConstant(value));
  }

  private copyConstant(value: Value): Value {
    const { from, into } = this;
    switch (from.opcode(value)) {
      case Opcode.Const:
        return into.constant(from.type(value), from.constantLow(value), from.constantHigh(value));
      case Opcode.WideConst:
        return into.constantFromBits(from.type(value), from.constantBits(value));
      case Opcode.SymbolAddr:
        return into.symbolAddress(from.symbolOf(value), from.symbolOffset(value));
      case Opcode.SlotAddr: {
        const { size, align, holdsRoots } = from.slot(from.slotOf(value));
        return into.createSlot(size, align, holdsRoots);
      }
      default:
        throw new Error("an operand is not defined in the layout");
    }
  }

  /** The block's parameters, and its instructions up to the terminator, without their operands. */
  private copyDefinitions(block: Block, after: Block): Block {
    const { from, into, values } = this;
    const copy = into.createBlock();
    into.placeBlock(copy, after);
    for (let param = from.firstParam(block); param !== NO_VALUE; param = from.nextParam(param)) {
      if (values[param] !== NO_VALUE) continue;
      values[param] = into.appendParam(copy, from.type(param));
      into.setFacts(values[param] as Value, from.facts(param));
    }
    for (let inst = from.firstInst(block); inst !== from.lastInst(block); inst = from.nextInst(inst)) {
      const made = this.copyInst(inst, copy);
      if (from.type(inst) !== Type.Void) values[inst] = made;
      for (let index = 1; index < from.resultCount(inst); index++) {
        values[inst + index] = into.addResult(made, from.type(from.result(inst, index)));
      }
      if (from.opcode(inst) === Opcode.Call) this.copyCall(inst, made);
      else if (from.opcode(inst) === Opcode.VaStruct) into.setLayout(made, from.layout(inst));
      else into.setImmediates(made, from.immediateA(inst), from.immediateB(inst));
    }
    return copy;
  }

  private copyCall(call: Inst, made: Inst): void {
    const { from, into } = this;
    const own = from.landing(call);
    const landing = own ?? this.landing;
    into.setCall(made, from.callSignature(call), from.callFlags(call) & ~this.droppedFlags);
    if (landing === undefined) return;
    if (own === undefined) {
      for (const type of landingResults(landing)) into.addResult(made, type);
      this.caught.push(made);
    }
    into.setLanding(made, landing);
  }

  private copyInst(inst: Inst, block: Block): Inst {
    const { from, into } = this;
    const made = into.createInst(from.opcode(inst), from.type(inst), from.argCount(inst));
    into.insertInst(made, block, NO_INST);
    if (this.movePosition !== undefined) into.setPosition(made, this.movePosition(from.position(inst)));
    else if (from.source === into.source) into.setPosition(made, from.position(inst));
    return made;
  }

  private copyOperands(block: Block, copy: Block): void {
    const { from, into } = this;
    let inst = from.firstInst(block);
    for (let made = into.firstInst(copy); made !== NO_INST; made = into.nextInst(made), inst = from.nextInst(inst)) {
      for (let index = 0; index < from.argCount(inst); index++) {
        into.setArg(made, index, this.copyOf(from.arg(inst, index)));
      }
    }
  }

  private copyTerminator(terminator: Inst, block: Block): void {
    const { from, into } = this;
    const made = this.copyInst(terminator, block);
    for (let index = 0; index < from.argCount(terminator); index++) {
      into.setArg(made, index, this.copyOf(from.arg(terminator, index)));
    }
    for (let index = 0; index < from.edgeCount(terminator); index++) {
      const edge = from.edge(terminator, index);
      const target = from.edgeTarget(edge);
      const copy = into.addEdge(made, from === into ? target : (this.blocks[target] as Block));
      into.setEdgeWeight(copy, from.edgeWeight(edge));
      into.reserveEdgeArgs(copy, from.edgeArgCount(edge));
      this.copyEdgeArgs(edge, copy);
    }
    if (from.opcode(terminator) === Opcode.Switch) into.setCases(made, from.cases(terminator));
  }

  private copyEdgeArgs(edge: Edge, copy: Edge): void {
    for (let index = 0; index < this.from.edgeArgCount(edge); index++) {
      this.into.setEdgeArg(copy, index, this.copyOf(this.from.edgeArg(edge, index)));
    }
  }
}

/**
 * The `carry-loads` pass: a load whose value every path to it has already loaded or stored takes that value from there.
 * If just one edge into its block lacks it, the load moves onto that edge. So a field that a loop updates is read once.
 *
 * The value travels in a new slot, which promotion then turns into block parameters.
 */
import { EMPTY_TABLE, filled, IntList, sized } from "@rucc/base/internal";
import { type Block, Builder, type Edge, Fact, type Func, type Inst, NO_INST, Opcode } from "@rucc/ir";
import { Trait, TYPES } from "@rucc/ir/internal";
import { addressOf, type Aliases, isPlainAccess, typeOfAccess } from "../analysis/aliases.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { canBypass, splitEdge } from "../edit/blocks.ts";
import { isPromotableType } from "../promote/pieces.ts";
import type { Promoter } from "../promote/promoter.ts";

/** How many blocks and accesses one load may look through. */
const MAX_STEPS = 100;
const MAX_EDGES = 4;
const MAX_OFFSET = 1 << 14;

interface Carry {
  readonly load: Inst;
  readonly sources: ReadonlySet<Inst>;
  /** The index of the edge that lacks the value, or -1. */
  readonly lacking: number;
}

export class LoadCarrier {
  private readonly flow: ControlFlow;
  private readonly aliases: Aliases;
  private readonly promoter: Promoter;
  private func!: Func;
  /** By access or write: the one before it in its block, and a number that accesses of the same bytes and type share. */
  private previous = EMPTY_TABLE;
  private places = EMPTY_TABLE;
  private readonly accessCounts = new IntList();
  /** By block: its last access or write, and the last search that looked through it. */
  private lasts = EMPTY_TABLE;
  private visitors = EMPTY_TABLE;
  private search = 0;
  private steps = 0;

  constructor(flow: ControlFlow, aliases: Aliases, promoter: Promoter) {
    this.flow = flow;
    this.aliases = aliases;
    this.promoter = promoter;
  }

  run(func: Func): boolean {
    const { flow } = this;
    if (flow.update(func).order.length === 1) return false;
    this.func = func;
    this.aliases.run(func, flow);
    const carries = this.survey().flatMap((load) =>
      this.accessCounts.get(this.places[load]) > 1 ? (this.plan(load) ?? []) : [],
    );
    if (carries.length === 0) return false;
    const firstSlot = func.slots.length;
    const landings = new Map<Edge, Inst>();
    for (const carry of carries) this.apply(carry, landings);
    if (landings.size > 0) flow.invalidate();
    this.promoter.run(func, firstSlot);
    return true;
  }

  /** Returns the loads that have a place. */
  private survey(): Inst[] {
    const { func, aliases, accessCounts } = this;
    const { order } = this.flow;
    const numbers = new Map<number, number>();
    const loads: Inst[] = [];
    this.previous = sized(this.previous, func.nodeCount);
    this.places = sized(this.places, func.nodeCount);
    this.lasts = sized(this.lasts, func.blockCount);
    this.visitors = filled(this.visitors, func.blockCount, (this.search = 0));
    accessCounts.clear();
    for (let index = 0; index < order.length; index++) {
      let last = NO_INST;
      for (let inst = func.firstInst(order.get(index)); inst !== NO_INST; inst = func.nextInst(inst)) {
        if (func.opcode(inst) !== Opcode.Load && !func.is(inst, Trait.Writes)) continue;
        this.previous[inst] = last;
        this.places[(last = inst)] = -1;
        if (!isPlainAccess(func, inst)) continue;
        const address = addressOf(func, inst);
        const offset = aliases.offsetOf(address);
        if (offset < 0 || offset >= MAX_OFFSET || !isPromotableType(typeOfAccess(func, inst))) continue;
        const key = (aliases.baseOf(address) * MAX_OFFSET + offset) * TYPES.length + typeOfAccess(func, inst);
        let place = numbers.get(key);
        if (place === undefined) {
          numbers.set(key, (place = accessCounts.length));
          accessCounts.push(0);
        }
        accessCounts.set(place, accessCounts.get(place) + 1);
        this.places[inst] = place;
        if (func.opcode(inst) === Opcode.Load) loads.push(inst);
      }
      this.lasts[order.get(index)] = last;
    }
    return loads;
  }

  private plan(load: Inst): Carry | undefined {
    const { func, flow } = this;
    const block = func.blockOf(load);
    const count = flow.predecessors.count(block);
    const sources = new Set<Inst>();
    this.steps = 0;
    if (this.scan(load, this.previous[load] as Inst) !== NO_INST || this.isFirstPlace(load, block) || count > MAX_EDGES)
      return undefined;
    let lacking = -1;
    for (let index = 0; index < count; index++) {
      const found = this.sourcesFrom(load, flow.predecessors.block(block, index));
      if (found === undefined && (lacking !== -1 || !this.canMove(load, index))) return undefined;
      if (found === undefined) lacking = index;
      else for (const source of found) sources.add(source);
    }
    return sources.size > 0 ? { load, sources, lacking } : undefined;
  }

  /** The nearest instruction from `last` back that gives the load's value or may change it. */
  private scan(load: Inst, last: Inst): Inst {
    const { func, places } = this;
    let inst = last;
    for (; inst !== NO_INST && places[inst] !== places[load]; inst = this.previous[inst] as Inst) {
      if (++this.steps > MAX_STEPS) break;
      // A value that is kept across a call takes one of few registers.
      if (
        func.opcode(inst) === Opcode.Call ||
        (func.opcode(inst) !== Opcode.Load && this.aliases.mayChange(inst, load))
      )
        break;
    }
    return inst;
  }

  /** Whether the address means nothing, or something else, above this block. */
  private isFirstPlace(load: Inst, block: Block): boolean {
    const { func } = this;
    return block === func.entry || block === func.blockOf(this.aliases.baseOf(func.arg(load, 0)));
  }

  /** The accesses in which the paths back from the end of a block end, or undefined if one ends otherwise. */
  private sourcesFrom(load: Inst, start: Block): Inst[] | undefined {
    const { predecessors } = this.flow;
    const sources: Inst[] = [];
    const pending = [start];
    this.visitors[start] = ++this.search;
    for (const block of pending) {
      const found = this.scan(load, this.lasts[block] as Inst);
      if (found !== NO_INST && this.places[found] === this.places[load]) sources.push(found);
      else if (found !== NO_INST || this.isFirstPlace(load, block)) return undefined;
      for (let index = found === NO_INST ? predecessors.count(block) - 1 : -1; index >= 0; index--) {
        const source = predecessors.block(block, index);
        if (++this.steps > MAX_STEPS) return undefined;
        if (this.visitors[source] !== this.search) pending.push(source);
        this.visitors[source] = this.search;
      }
    }
    return sources;
  }

  /** The load must be sure to run once the edge is taken. Moving it round a loop would gain nothing. */
  private canMove(load: Inst, index: number): boolean {
    const { func, flow } = this;
    const block = func.blockOf(load);
    if (!canBypass(func, block) || flow.rank(flow.predecessors.block(block, index)) >= flow.rank(block)) return false;
    for (let inst = func.prevInst(load); inst !== NO_INST; inst = func.prevInst(inst))
      if (++this.steps > 2 * MAX_STEPS || (func.is(inst, Trait.Effect) && !func.is(inst, Trait.Quiet))) return false;
    return true;
  }

  /** `landings` has the end of the block that each edge has been given. */
  private apply({ load, sources, lacking }: Carry, landings: Map<Edge, Inst>): void {
    const { func, flow, aliases } = this;
    const builder = new Builder(func);
    const type = func.type(load);
    const slot = builder.slotFor(type);
    for (const source of sources) {
      builder.moveBefore(func.nextInst(source));
      builder.store(func.opcode(source) === Opcode.Store ? func.arg(source, 0) : func.result(source), slot);
    }
    if (lacking !== -1) {
      const block = func.blockOf(load);
      const edge = flow.edgeInto(func, block, lacking);
      const address = func.arg(load, 0);
      if (!landings.has(edge)) landings.set(edge, splitEdge(func, flow.predecessors.block(block, lacking), edge));
      builder.moveBefore(landings.get(edge) as Inst);
      const moved = builder.load(type, builder.offset(aliases.baseOf(address), aliases.offsetOf(address)));
      func.setFacts(moved, func.facts(load));
      builder.store(moved, slot);
    }
    func.setArg(load, 0, slot);
    func.setFacts(load, Fact.None);
  }
}

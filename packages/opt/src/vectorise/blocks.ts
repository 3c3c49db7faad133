/**
 * The `pack-lanes` pass: stores of neighbouring scalars in one block become one store of a vector, and so does the
 * arithmetic that leads to them, for as far back as each lane does the same. This is what is left of a short loop that has
 * been unrolled, and of arithmetic on small structs.
 *
 * A *bundle* is the scalars that become one vector. The vector is built beside them, and kept only if it takes less time
 * than those that it leaves unused.
 */
import { Builder, type Func, type Inst, NO_BLOCK, NO_INST, Opcode, Type, type Value } from "@rucc/ir";
import {
  commonFacts,
  countUses,
  SHIFTS_OF_ALL,
  sizeOf,
  Trait,
  VECTOR_BYTES,
  VectorBuilder,
  vectorOf,
} from "@rucc/ir/internal";
import { addressOf, type Aliases, isPlainAccess, typeOfAccess } from "../analysis/aliases.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { isSpeculable } from "../analysis/cost.ts";
import { argsOf } from "../edit/blocks.ts";
import { timeOf } from "./cost.ts";

const MAX_DEPTH = 10;
/** How many instructions an access may be moved across. */
const MAX_DISTANCE = 160;
const MAX_STORES = 256;
/** How many runs are tried together. */
const MAX_TOGETHER = 4;

export function packLanes(func: Func, flow: ControlFlow, aliases: Aliases): boolean {
  const { order } = flow.update(func);
  let packer: Packer | undefined;
  let changed = false;
  for (let index = 0; index < order.length; index++) {
    const stores: Inst[] = [];
    for (let inst = func.firstInst(order.get(index)); inst !== NO_INST; inst = func.nextInst(inst))
      if (func.opcode(inst) === Opcode.Store && vectorOf(typeOfAccess(func, inst)) !== Type.Void) stores.push(inst);
    if (stores.length < 2) continue;
    packer ??= new Packer(func, flow, aliases);
    for (let start = 0; start < stores.length; start += MAX_STORES)
      changed = packer.run(stores.slice(start, start + MAX_STORES)) || changed;
  }
  return changed;
}

class Packer {
  private readonly func: Func;
  private readonly aliases: Aliases;
  private readonly useCounts: Int32Array;
  /** By instruction that was there at the start, its place in its block. */
  private readonly places: Int32Array;
  private readonly builder: Builder;
  /** The vectors that have been made in the block at hand, by their scalars. */
  private bundles = new Map<string, Value>();
  private block = NO_BLOCK;
  /** For the run at hand: its last store, the instructions that have been made, and the scalars that they stand for. */
  private last = NO_INST;
  private made: Inst[] = [];
  private covered = new Set<Inst>();
  /** By vector access, a scalar one for each lane. */
  private readonly lanesOf = new Map<Inst, readonly Inst[]>();

  constructor(func: Func, flow: ControlFlow, aliases: Aliases) {
    this.func = func;
    this.aliases = aliases;
    this.builder = new Builder(func);
    this.useCounts = countUses(func);
    this.places = new Int32Array(func.nodeCount);
    aliases.run(func, flow);
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block))
      for (let inst = func.firstInst(block), place = 0; inst !== NO_INST; inst = func.nextInst(inst))
        this.places[inst] = place++;
  }

  /** Runs that share their arithmetic may pay only together. */
  run(stores: readonly Inst[]): boolean {
    const runs = this.findRuns(stores);
    const left = runs.filter((run) => !this.pack([run]));
    let changed = left.length < runs.length;
    for (let start = 0; start + 1 < left.length; start += MAX_TOGETHER)
      changed = this.pack(left.slice(start, start + MAX_TOGETHER)) || changed;
    return changed;
  }

  /** The stores that fill a vector between them, each run in order of address, and the runs in that of their ends. */
  private findRuns(stores: readonly Inst[]): Inst[][] {
    const { func } = this;
    const sorted = stores
      .map((store) => ({ store, ...this.locate(store) }))
      .sort((a, b) => a.base - b.base || a.offset - b.offset);
    const runs: Inst[][] = [];
    for (let start = 0; start < sorted.length; start++) {
      const count = VECTOR_BYTES / sizeOf(typeOfAccess(func, sorted[start].store));
      const run = sorted.slice(start, start + count).map(({ store }) => store);
      if (run.length < count || !this.areAdjacent(run)) continue;
      runs.push(run);
      start += count - 1;
    }
    return runs.sort((a, b) => this.places[this.latest(a)] - this.places[this.latest(b)]);
  }

  private pack(runs: readonly (readonly Inst[])[]): boolean {
    const { func, builder } = this;
    const stores = runs.flat();
    // A vector that was made for a later run would not be there yet.
    if (func.blockOf(stores[0]) !== this.block || runs.length > 1) this.bundles.clear();
    this.block = func.blockOf(stores[0]);
    if (!runs.every((run) => this.canSink(run))) return false;
    const before = new Map(this.bundles.size > MAX_STORES ? [] : this.bundles);
    this.made = [];
    this.covered = new Set(stores);
    for (const run of runs) {
      this.last = this.latest(run);
      const value = this.bundle(
        run.map((store) => func.arg(store, 0)),
        MAX_DEPTH,
      );
      this.adopt(
        func.definition(this.emit(this.last, () => func.result(builder.store(value, func.arg(run[0], 1))))),
        run,
      );
    }
    const added = this.made.reduce((sum, inst) => sum + timeOf(func, inst), 0);
    const unused = this.leftUnused(stores);
    if (added >= unused.reduce((sum, inst) => sum + timeOf(func, inst), 0)) {
      for (const inst of this.made) func.removeInst(inst);
      this.bundles = before;
      return false;
    }
    for (const inst of unused) for (const arg of argsOf(func, inst)) this.useCounts[arg]--;
    for (const inst of stores) func.removeInst(inst);
    if (runs.length > 1) this.bundles.clear();
    return true;
  }

  private locate(access: Inst): { base: number; offset: number } {
    const { func, aliases } = this;
    const address = addressOf(func, access);
    const base = aliases.baseOf(address);
    if (func.opcode(base) !== Opcode.SymbolAddr) return { base, offset: aliases.offsetOf(address) };
    return { base: -1 - func.symbolOf(base).name, offset: aliases.offsetOf(address) + func.symbolOffset(base) };
  }

  private areAdjacent(accesses: readonly Inst[]): boolean {
    const type = typeOfAccess(this.func, accesses[0]);
    const first = this.locate(accesses[0]);
    return accesses.every((access, lane) => {
      const { base, offset } = this.locate(access);
      return (
        typeOfAccess(this.func, access) === type && base === first.base && offset === first.offset + lane * sizeOf(type)
      );
    });
  }

  private latest(insts: readonly Inst[]): Inst {
    return insts.reduce((a, b) => (this.places[a] > this.places[b] ? a : b));
  }

  /** Whether each of the accesses can wait for the last. */
  private canSink(accesses: readonly Inst[]): boolean {
    const { func, aliases } = this;
    const last = this.latest(accesses);
    const first = accesses.reduce((a, b) => (this.places[a] < this.places[b] ? a : b));
    const areStores = func.opcode(last) === Opcode.Store;
    const waiting: Inst[] = [];
    for (let inst = first, steps = 0; inst !== last; inst = func.nextInst(inst)) {
      const others = this.lanesOf.get(inst) ?? [inst];
      if (++steps > MAX_DISTANCE) return false;
      if (accesses.includes(inst)) waiting.push(inst);
      else if (!isPlainAccess(func, inst)) {
        if (func.is(inst, Trait.Effect)) return false;
      } else if (
        (areStores || func.opcode(inst) === Opcode.Store) &&
        waiting.some((own) => others.some((other) => aliases.mayMeet(own, other)))
      )
        return false;
    }
    return true;
  }

  private adopt(vector: Inst, scalars: readonly Inst[]): void {
    this.lanesOf.set(vector, scalars);
    this.func.setFacts(vector, scalars.map((inst) => this.func.facts(inst)).reduce(commonFacts));
  }

  /** Emits in front of an instruction, and notes what that has made. */
  private emit(before: Inst, make: () => Value): Value {
    const { func } = this;
    const previous = func.prevInst(before);
    this.builder.moveBefore(before);
    const value = make();
    for (let inst = func.prevInst(before); inst !== previous; inst = func.prevInst(inst)) this.made.push(inst);
    return value;
  }

  private bundle(values: readonly Value[], depth: number): Value {
    const { func } = this;
    const vector =
      this.bundles.get(values.join()) ??
      (depth > 0 && this.areAlike(values)
        ? this.combine(
            values.map((value) => func.definition(value)),
            depth,
          )
        : undefined) ??
      this.emit(this.last, () => new VectorBuilder(this.builder).pack(func.type(values[0]), values).parts[0]);
    this.bundles.set(values.join(), vector);
    return vector;
  }

  private areAlike(values: readonly Value[]): boolean {
    const { func } = this;
    const [first] = values;
    const isAlike = (value: Value): boolean =>
      func.opcode(value) === func.opcode(first) && func.blockOf(value) === this.block;
    return func.is(first, Trait.Instruction) && values.every(isAlike) && new Set(values).size === values.length;
  }

  private combine(insts: readonly Inst[], depth: number): Value | undefined {
    const { func, builder } = this;
    const [first] = insts;
    const [opcode, type] = [func.opcode(first), vectorOf(func.type(first))];
    let vector: Value;
    if (opcode === Opcode.Load) {
      if (!this.areAdjacent(insts) || !this.canSink(insts)) return undefined;
      vector = this.emit(this.latest(insts), () => builder.load(type, func.arg(first, 0)));
      this.adopt(func.definition(vector), insts);
    } else {
      if (
        !func.is(first, Trait.Arithmetic) ||
        func.resultCount(first) > 1 ||
        !insts.every((inst) => isSpeculable(func, inst))
      )
        return undefined;
      const rows = insts.map((inst) => this.orderedArgs(inst, first));
      const shift =
        SHIFTS_OF_ALL.has(opcode) && rows.every((row) => row[1] === rows[0][1] && func.isInt32(row[1]))
          ? SHIFTS_OF_ALL.get(opcode)
          : undefined;
      const operands = rows[0].map((arg, at) =>
        at === 1 && shift !== undefined
          ? builder.int(Type.I32, func.constantLow(arg))
          : this.bundle(
              rows.map((row) => row[at]),
              depth - 1,
            ),
      );
      vector = this.emit(this.last, () => builder.operation(shift ?? opcode, operands));
    }
    for (const inst of insts) this.covered.add(inst);
    return vector;
  }

  /** Its operands, the other way round if that suits the model's better. Which NaN comes out is not promised. */
  private orderedArgs(inst: Inst, model: Inst): Value[] {
    const { func } = this;
    const args = argsOf(func, inst);
    if (!func.is(inst, Trait.Commutative) && func.opcode(inst) !== Opcode.FAdd && func.opcode(inst) !== Opcode.FMul)
      return args;
    const likeness = (order: readonly Value[]): number =>
      order.reduce((sum: number, arg, at) => {
        const other = func.arg(model, at);
        const isNear =
          func.opcode(arg) === Opcode.Load &&
          func.opcode(other) === Opcode.Load &&
          this.locate(func.definition(arg)).base === this.locate(func.definition(other)).base;
        return sum + Number(func.opcode(arg) === func.opcode(other)) + Number(arg === other) + Number(isNear);
      }, 0);
    return likeness(args.toReversed()) > likeness(args) ? args.toReversed() : args;
  }

  /** The stores, and the covered scalars that only they need. */
  private leftUnused(stores: readonly Inst[]): Inst[] {
    const { func } = this;
    const needed = new Set(this.made.flatMap((inst) => argsOf(func, inst)));
    const lost = new Map<Value, number>();
    const unused = [...stores];
    for (const inst of unused) {
      for (const arg of argsOf(func, inst)) {
        lost.set(arg, (lost.get(arg) ?? 0) + 1);
        if (lost.get(arg) === this.useCounts[arg] && !needed.has(arg) && this.covered.has(func.definition(arg)))
          unused.push(func.definition(arg));
      }
    }
    return unused;
  }
}

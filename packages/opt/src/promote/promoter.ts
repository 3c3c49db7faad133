/**
 * The `promote` pass: turns stack slots into SSA values, a piece at a time.
 *
 * `Pieces` cuts the slots up and `Placement` adds block parameters. Then one walk down the dominator tree keeps each
 * piece's current value, and puts that in the place of each access. A piece that was never written is zero.
 */
import { EMPTY_TABLE, filled, IntList } from "@rucc/base/internal";
import { type Block, Builder, type Func, type Inst, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, integerType, isInteger, isVector, laneCount, sizeOf, VECTOR_BYTES } from "@rucc/ir/internal";
import { VectorBuilder, vectorOf } from "@rucc/ir/internal";
import { END } from "../analysis/chains.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { NONE, Pieces } from "./pieces.ts";
import { Placement } from "./placement.ts";

export class Promoter {
  private readonly flow: ControlFlow;
  private readonly pieces = new Pieces();
  private readonly placement: Placement;
  private builder!: Builder;
  /** By piece. */
  private current = EMPTY_TABLE;
  /** Pairs of a piece and the value that it had, to go back to on leaving a subtree. */
  private readonly undo = new IntList();
  /** Pairs of a block on the path from the entry and the length that `undo` had before it. */
  private readonly path = new IntList();
  private readonly copied = new IntList<Value>();

  constructor(flow: ControlFlow) {
    this.flow = flow;
    this.placement = new Placement(flow);
  }

  run(func: Func, firstSlot = 0): boolean {
    const { pieces, placement, flow } = this;
    if (func.slots.length === firstSlot || !pieces.run(func, flow.update(func), firstSlot)) return false;
    this.place(func, true);
    if (placement.refused.length > 0) {
      if (!pieces.keepInMemory(placement.refused)) return false;
      this.place(func, false);
    }
    this.builder = new Builder(func);
    this.rename(func);
    func.resolveAliases();
    return true;
  }

  private place(func: Func, hasBudget: boolean): void {
    const { pieces, placement } = this;
    placement.reset(pieces.byteCount);
    for (let index = 0; index < pieces.users.length; index++) this.noteAccess(func, pieces.users.get(index));
    placement.run(func, hasBudget);
  }

  private noteAccess(func: Func, inst: Inst): void {
    const block = func.blockOf(inst);
    const first = func.arg(inst, 0);
    switch (func.opcode(inst)) {
      case Opcode.Load:
        this.noteRange(first, sizeOf(func.type(inst)), block, false);
        break;
      case Opcode.Store:
        this.noteRange(func.arg(inst, 1), sizeOf(func.type(first)), block, true);
        break;
      case Opcode.LifetimeStart:
        this.noteRange(first, this.pieces.sizeOf(first), block, true);
        break;
      case Opcode.MemCopy:
      case Opcode.MemMove:
      case Opcode.MemSet:
        this.noteRange(func.arg(inst, 1), func.constantLow(func.arg(inst, 2)), block, false);
        this.noteRange(first, func.constantLow(func.arg(inst, 2)), block, true);
        break;
      default:
    }
  }

  private noteRange(address: Value, size: number, block: Block, isWrite: boolean): void {
    const { pieces, placement } = this;
    const start = pieces.byteOf(address);
    for (let piece = start; start !== NONE && piece < start + size; piece = pieces.next(piece)) {
      if (isWrite) placement.noteWrite(piece, block);
      else placement.noteRead(piece, block);
    }
  }

  private rename(func: Func): void {
    const { order } = this.flow;
    const { users } = this.pieces;
    const { params } = this.placement;
    this.current = filled(this.current, this.pieces.byteCount, NO_VALUE);
    this.undo.clear();
    this.path.clear();
    for (let index = 0, user = 0; index < order.length; index++) {
      const block = order.get(index);
      this.enter(block);
      for (let link = params.first(block); link !== END; link = params.next(link)) {
        this.set(params.item(link), func.appendParam(block, this.pieces.typeOf(params.item(link))));
      }
      while (user < users.length && func.blockOf(users.get(user)) === block) this.rewrite(func, users.get(user++));
      this.passArguments(func, func.lastInst(block));
    }
  }

  private enter(block: Block): void {
    const { path, undo } = this;
    const parent = this.flow.dominators.parent(block);
    while (path.length > 0 && path.get(path.length - 2) !== parent) {
      for (const length = path.pop(); undo.length > length;) {
        const value = undo.pop();
        this.current[undo.pop()] = value;
      }
      path.pop();
    }
    path.push(block);
    path.push(undo.length);
  }

  private passArguments(func: Func, terminator: Inst): void {
    const { params } = this.placement;
    for (let index = func.edgeCount(terminator) - 1; index >= 0; index--) {
      const edge = func.edge(terminator, index);
      const first = params.first(func.edgeTarget(edge));
      let arg = func.edgeArgCount(edge);
      let count = arg;
      for (let link = first; link !== END; link = params.next(link)) count++;
      func.resizeEdgeArgs(edge, count);
      for (let link = first; link !== END; link = params.next(link)) {
        func.setEdgeArg(edge, arg++, this.get(params.item(link)));
      }
    }
  }

  private rewrite(func: Func, inst: Inst): void {
    const { pieces } = this;
    const first = func.arg(inst, 0);
    this.builder.moveBefore(inst);
    switch (func.opcode(inst)) {
      case Opcode.Load:
        func.replace(func.result(inst), this.read(pieces.byteOf(first), func.type(inst)));
        break;
      case Opcode.Store:
        this.write(pieces.byteOf(func.arg(inst, 1)), first);
        break;
      case Opcode.LifetimeStart:
        this.fill(pieces.byteOf(first), pieces.sizeOf(first), 0);
        break;
      case Opcode.MemSet:
        this.fill(pieces.byteOf(first), func.constantLow(func.arg(inst, 2)), func.constantLow(func.arg(inst, 1)));
        break;
      case Opcode.MemCopy:
      case Opcode.MemMove:
        this.copy(first, func.arg(inst, 1), func.constantLow(func.arg(inst, 2)));
        break;
      default:
    }
    func.removeInst(inst);
  }

  private get(piece: number): Value {
    const value = this.current[piece] as Value;
    return value === NO_VALUE ? this.builder.int(this.pieces.typeOf(piece), 0) : value;
  }

  private set(piece: number, value: Value): void {
    this.undo.push(piece);
    this.undo.push(this.current[piece]);
    this.current[piece] = value;
  }

  /** Any bytes of a slot, whether or not they are whole pieces. */
  private read(start: number, type: Type): Value {
    const { pieces, builder } = this;
    const first = pieces.holding(start);
    if (first === start && pieces.typeOf(first) === type) return this.get(first);
    if (isVector(type) && first === start) {
      if (isVector(pieces.typeOf(first))) return builder.convert(Opcode.Bitcast, type, this.get(first));
      const size = sizeOf(this.laneType(start));
      if (size > 0)
        return this.fromLanes(
          type,
          Array.from({ length: VECTOR_BYTES / size }, (_, lane) => this.get(start + lane * size)),
        );
    }
    const whole = integerType(sizeOf(type) * 8);
    let result = NO_VALUE;
    for (let piece = first; piece < start + sizeOf(type); piece = pieces.next(piece)) {
      const bits = this.shift(Opcode.LShr, this.asInteger(this.get(piece)), start - piece);
      const part = this.shift(Opcode.Shl, this.convert(bits, whole), piece - start);
      result = result === NO_VALUE ? part : builder.binary(Opcode.Or, result, part);
    }
    return this.convert(result, type);
  }

  private write(start: number, value: Value): void {
    const { pieces } = this;
    const type = this.builder.func.type(value);
    if (pieces.typeOf(start) === type) {
      this.set(start, value);
      return;
    }
    if (isVector(type) && isVector(pieces.typeOf(start))) {
      this.set(start, this.builder.convert(Opcode.Bitcast, pieces.typeOf(start), value));
      return;
    }
    if (isVector(type) && this.laneType(start) !== Type.Void) {
      const lane = pieces.typeOf(start);
      for (const [index, each] of this.lanesOf(value, lane).entries()) this.set(start + index * sizeOf(lane), each);
      return;
    }
    const bits = this.asInteger(value);
    for (let piece = start; piece < start + sizeOf(type); piece = pieces.next(piece)) {
      this.set(piece, this.convert(this.shift(Opcode.LShr, bits, piece - start), pieces.typeOf(piece)));
    }
  }

  private fill(start: number, size: number, byte: number): void {
    const { pieces } = this;
    for (let piece = start; piece < start + size; piece = pieces.next(piece)) {
      this.set(piece, byte === 0 ? NO_VALUE : repeatByte(this.builder.func, pieces.typeOf(piece), byte));
    }
  }

  /** One side or both are promoted. All is read before anything is written, since they may overlap. */
  private copy(destination: Value, source: Value, size: number): void {
    const { pieces, builder, copied } = this;
    const to = pieces.byteOf(destination);
    const from = pieces.byteOf(source);
    if (to === NONE) {
      for (let piece = from; piece < from + size; piece = pieces.next(piece)) {
        builder.store(this.get(piece), builder.offset(destination, piece - from));
      }
      return;
    }
    copied.clear();
    for (let piece = to; piece < to + size; piece = pieces.next(piece)) {
      const type = pieces.typeOf(piece);
      const offset = piece - to;
      copied.push(from === NONE ? builder.load(type, builder.offset(source, offset)) : this.read(from + offset, type));
    }
    for (let piece = to, index = 0; index < copied.length; piece = pieces.next(piece)) {
      this.set(piece, copied.get(index++));
    }
  }

  private shift(opcode: Opcode, value: Value, bytes: number): Value {
    const { builder } = this;
    return bytes <= 0 ? value : builder.binary(opcode, value, builder.int(builder.func.type(value), bytes * 8));
  }

  private asInteger(value: Value): Value {
    const { builder } = this;
    const type = builder.func.type(value);
    if (!isVector(type))
      return isInteger(type) ? value : builder.convert(Opcode.Bitcast, integerType(sizeOf(type) * 8), value);
    const [low, high] = this.lanesOf(value, Type.I64);
    return builder.concat(low, high);
  }

  private lanesOf(vector: Value, lane: Type): Value[] {
    const vectors = new VectorBuilder(this.builder);
    return vectors.unpack({ lane, count: laneCount(vectorOf(lane)), parts: [vectors.cast(vector, vectorOf(lane))] });
  }

  private fromLanes(type: Type, lanes: readonly Value[]): Value {
    const vectors = new VectorBuilder(this.builder);
    return vectors.cast(vectors.pack(this.builder.func.type(lanes[0]), lanes).parts[0], type);
  }

  /** The type of the pieces from here if they are all alike and are the lanes of a vector, or else Void. */
  private laneType(start: number): Type {
    const { pieces } = this;
    const lane = pieces.typeOf(start);
    for (let piece = start; piece < start + VECTOR_BYTES; piece = pieces.next(piece))
      if (pieces.typeOf(piece) !== lane) return Type.Void;
    return vectorOf(lane) === Type.Void ? Type.Void : lane;
  }

  /** An integer's low bits, as any type. */
  private convert(value: Value, type: Type): Value {
    const { builder } = this;
    if (isVector(type)) return this.fromLanes(type, builder.split(this.convert(value, Type.I128)));
    if (!isInteger(type))
      return builder.convert(Opcode.Bitcast, type, this.convert(value, integerType(sizeOf(type) * 8)));
    const from = builder.func.type(value);
    return from === type
      ? value
      : builder.convert(bitsOf(from) < bitsOf(type) ? Opcode.ZExt : Opcode.Trunc, type, value);
  }
}

/** The constant whose every byte is this one. */
export function repeatByte(func: Func, type: Type, byte: number): Value {
  return func.constantFromBits(type, BigInt(byte & 0xff) * 0x01010101_01010101_01010101_01010101n);
}

/**
 * Finds the stack slots that can become values, and cuts them into pieces.
 *
 * A slot qualifies if its address, plus constants, is only ever loaded from, stored to, copied or filled. It is cut
 * wherever an access starts or ends, so that each access is a run of whole pieces. A copy between two slots passes the
 * cuts of each on to the other, so that a struct keeps its fields through a temporary.
 *
 * A collector must go on seeing just what it saw, so a piece is a reference just if its slot holds roots.
 */
import { EMPTY_TABLE, filled, IntList, sized } from "@rucc/base/internal";
import { type Func, type Inst, NO_INST, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { integerType, isInteger, isVector, sizeOf, Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";

export const NONE = -1;

/** Beyond this, copying a slot by pieces costs more registers than there are. */
export const MAX_SLOT_SIZE = 160;
const CUT_PASSING_ROUNDS = 3;

export function isPromotableType(type: Type): boolean {
  return isInteger(type) || sizeOf(type) <= 8 || isVector(type);
}

/** The bytes of all the slots are numbered as one run. A piece is known by the number of its first byte. */
export class Pieces {
  byteCount = 0;
  /** The instructions that use the address of a promoted slot, in the order of the blocks. */
  readonly users = new IntList<Inst>();

  private func!: Func;
  /** By value: the slot that it points into, and the byte. */
  private slots = EMPTY_TABLE;
  private bytes = EMPTY_TABLE;
  /** By slot: its first byte, and whether it must stay in memory. */
  private starts = EMPTY_TABLE;
  private pinned = EMPTY_TABLE;
  /** By slot, whether it is used as anything but an i1, which could not hold a whole byte. */
  private holdsBytes = EMPTY_TABLE;
  /** By byte: whether a piece starts here, and its type. */
  private cuts = EMPTY_TABLE;
  private types = EMPTY_TABLE;
  private readonly copies = new IntList<Inst>();
  private valueCount = 0;
  private firstSlot = 0;

  /** Looks at the slots from `firstSlot` on, and says whether there is anything to promote. */
  run(func: Func, { order }: ControlFlow, firstSlot: number): boolean {
    const { users } = this;
    this.func = func;
    this.firstSlot = firstSlot;
    this.numberBytes();
    for (const { holder } of func.declarations) if (holder !== NO_VALUE) this.pin(holder);
    users.clear();
    this.copies.clear();
    for (let index = 0; index < order.length; index++) {
      for (let inst = func.firstInst(order.get(index)); inst !== NO_INST; inst = func.nextInst(inst)) this.visit(inst);
    }
    if (!this.dropPinnedUsers()) return false;

    for (let round = 0; round < CUT_PASSING_ROUNDS; round++) {
      for (let index = 0; index < this.copies.length; index++) this.passCuts(this.copies.get(index));
    }
    for (let slot = firstSlot; slot < func.slots.length; slot++) if (this.pinned[slot] === 0) this.chooseTypes(slot);
    return true;
  }

  /** Gives up the slots that hold these pieces, and says whether there is still anything to promote. */
  keepInMemory(pieces: IntList): boolean {
    const isRefused = new Uint8Array(this.byteCount);
    for (let index = 0; index < pieces.length; index++) isRefused[pieces.get(index)] = 1;
    for (let slot = this.firstSlot; slot < this.func.slots.length; slot++)
      if (isRefused.subarray(this.starts[slot], this.starts[slot + 1]).includes(1)) this.pinned[slot] = 1;
    return this.dropPinnedUsers();
  }

  /** The byte that an address points at, or NONE if it is not in a promoted slot. */
  byteOf(address: Value): number {
    const slot = address < this.valueCount ? this.slots[address] : NONE;
    return slot === NONE || this.pinned[slot] !== 0 ? NONE : this.bytes[address];
  }

  /** How many bytes the slot at this address has here. */
  sizeOf(address: Value): number {
    return this.starts[this.slots[address] + 1] - this.starts[this.slots[address]];
  }

  typeOf(piece: number): Type {
    return this.types[piece];
  }

  next(piece: number): number {
    return piece + sizeOf(this.types[piece]);
  }

  holding(byte: number): number {
    let piece = byte;
    while (this.cuts[piece] === 0) piece--;
    return piece;
  }

  private dropPinnedUsers(): boolean {
    const { func, users } = this;
    let kept = 0;
    for (let index = 0; index < users.length; index++) {
      const inst = users.get(index);
      const second = func.argCount(inst) > 1 ? this.byteOf(func.arg(inst, 1)) : NONE;
      if (second !== NONE || this.byteOf(func.arg(inst, 0)) !== NONE) users.set(kept++, inst);
    }
    users.length = kept;
    return kept > 0;
  }

  private numberBytes(): void {
    const { func, firstSlot } = this;
    this.valueCount = func.nodeCount;
    this.slots = filled(this.slots, func.nodeCount, NONE);
    this.bytes = sized(this.bytes, func.nodeCount);
    this.starts = sized(this.starts, func.slots.length + 1);
    this.pinned = filled(this.pinned, func.slots.length, 0);
    this.holdsBytes = filled(this.holdsBytes, func.slots.length, 0);
    let count = 0;
    for (let slot = firstSlot; slot < func.slots.length; slot++) {
      const { address, size } = func.slots[slot];
      this.slots[address] = slot;
      this.starts[slot] = this.bytes[address] = count;
      // A large slot has no bytes here, so any access pins it, and yet it goes if it has only markers.
      if (size <= MAX_SLOT_SIZE) count += size;
    }
    this.starts[func.slots.length] = this.byteCount = count;
    this.cuts = filled(this.cuts, count + 1, 0);
    this.types = filled(this.types, count + 1, Type.Void);
  }

  private visit(inst: Inst): void {
    const { func } = this;
    const opcode = func.opcode(inst);
    switch (opcode) {
      case Opcode.Load:
        if (this.accessAs(func.arg(inst, 0), func.type(inst))) this.users.push(inst);
        return;
      case Opcode.Store:
        this.pin(func.arg(inst, 0));
        if (this.accessAs(func.arg(inst, 1), func.type(func.arg(inst, 0)))) this.users.push(inst);
        return;
      case Opcode.PtrAdd:
        if (this.slots[func.arg(inst, 0)] !== NONE) this.derive(inst);
        return;
      case Opcode.LifetimeStart:
      case Opcode.LifetimeEnd:
        if (this.slots[func.arg(inst, 0)] !== NONE) this.users.push(inst);
        return;
      case Opcode.MemCopy:
      case Opcode.MemMove:
      case Opcode.MemSet:
        this.visitBulk(inst);
        return;
      default:
    }
    for (let index = func.argCount(inst) - 1; index >= 0; index--) this.pin(func.arg(inst, index));
    for (let index = func.is(inst, Trait.Terminator) ? func.edgeCount(inst) - 1 : -1; index >= 0; index--) {
      const edge = func.edge(inst, index);
      for (let arg = func.edgeArgCount(edge) - 1; arg >= 0; arg--) this.pin(func.edgeArg(edge, arg));
    }
  }

  private derive(ptradd: Inst): void {
    const { func } = this;
    const pointer = func.arg(ptradd, 0);
    const step = func.arg(ptradd, 1);
    const slot = this.slots[pointer];
    const byte = func.isInt32(step) ? this.bytes[pointer] + func.constantLow(step) : NONE;
    if (byte < this.starts[slot] || byte > this.starts[slot + 1]) {
      this.pin(pointer);
      return;
    }
    this.slots[ptradd] = slot;
    this.bytes[ptradd] = byte;
    this.users.push(ptradd);
  }

  private visitBulk(inst: Inst): void {
    const { func } = this;
    const source = func.arg(inst, 1);
    const count = func.arg(inst, 2);
    const isKnown = func.isInt32(count) && (func.opcode(inst) !== Opcode.MemSet || func.isInt32(source));
    const size =
      isKnown && !this.holdsRoots(func.arg(inst, 0)) && !this.holdsRoots(source) ? func.constantLow(count) : NONE;
    const writes = this.access(func.arg(inst, 0), size);
    const reads = this.access(source, size);
    if (writes) this.holdsBytes[this.slots[func.arg(inst, 0)]] = 1;
    if (reads) this.holdsBytes[this.slots[source]] = 1;
    if (writes || reads) this.users.push(inst);
    if (writes && reads) this.copies.push(inst);
  }

  private holdsRoots(address: Value): boolean {
    return this.slots[address] !== NONE && this.func.slots[this.slots[address]].holdsRoots;
  }

  private pin(value: Value): void {
    if (this.slots[value] !== NONE) this.pinned[this.slots[value]] = 1;
  }

  /** Notes an access, and says whether it is one that promotion could remove. */
  private access(address: Value, size: number): boolean {
    const slot = this.slots[address];
    if (slot === NONE) return false;
    const start = this.bytes[address];
    if (size < 0 || start < this.starts[slot] || start + size > this.starts[slot + 1]) {
      this.pinned[slot] = 1;
      return false;
    }
    this.cuts[start] = this.cuts[start + size] = 1;
    return true;
  }

  private accessAs(address: Value, type: Type): boolean {
    const isRoot = this.holdsRoots(address);
    const isWord = isRoot && (this.bytes[address] - this.starts[this.slots[address]]) % sizeOf(Type.Ref) === 0;
    const suits = type === Type.Ref ? isWord : !isRoot && isPromotableType(type);
    if (!this.access(address, suits ? sizeOf(type) : NONE)) return false;
    const start = this.bytes[address];
    if (this.typeOf(start) === Type.Void) this.types[start] = type;
    if (type !== Type.I1) this.holdsBytes[this.slots[address]] = 1;
    return true;
  }

  private passCuts(copy: Inst): void {
    const { func, cuts, types } = this;
    const to = this.byteOf(func.arg(copy, 0));
    const from = this.byteOf(func.arg(copy, 1));
    if (to === NONE || from === NONE) return;
    for (let offset = func.constantLow(func.arg(copy, 2)) - 1; offset >= 0; offset--) {
      cuts[to + offset] = cuts[from + offset] |= cuts[to + offset];
      if (this.typeOf(to + offset) === Type.Void) types[to + offset] = types[from + offset];
      else if (this.typeOf(from + offset) === Type.Void) types[from + offset] = types[to + offset];
    }
  }

  /** A piece has the type of its first access if that fits it. What lies between cuts otherwise becomes integers. */
  private chooseTypes(slot: number): void {
    const { cuts, types } = this;
    const start = this.starts[slot];
    const end = this.starts[slot + 1];
    for (let piece = start; piece < end; piece = this.next(piece)) {
      let room = 1;
      while (room < 16 && piece + room < end && cuts[piece + room] === 0) room++;
      cuts[piece] = 1;
      if (this.typeOf(piece) === Type.I1 && this.holdsBytes[slot] !== 0) types[piece] = Type.I8;
      if (this.typeOf(piece) !== Type.Void && sizeOf(types[piece]) <= room) continue;
      let size = 8;
      while (size > room || (piece - start) % size !== 0) size >>= 1;
      types[piece] = integerType(size * 8);
    }
  }
}

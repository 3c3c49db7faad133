/** The call stack. It is an array, so that a program's recursion is not the interpreter's. */
import type { Func } from "../func.ts";
import { type Inst, NO_BLOCK, NO_INST, type Slot } from "../nodes.ts";
import { Opcode } from "../opcode.ts";
import { Fault, undefinedBehaviour } from "./error.ts";
import type { AddressSpace, MemoryObject } from "./memory.ts";

export interface Frame {
  readonly func: Func;
  /** The bits of each value that has been defined, and the address of each slot. */
  readonly values: bigint[];
  /** The instruction that runs next, or the call that is under way. */
  inst: Inst;
  /** Oldest first. The first stands for the frame, and its address tells this call from all others. The slots follow. */
  readonly objects: MemoryObject[];
  /** What `va_start` writes, 8 bytes at a time. */
  vaList: readonly bigint[];
  /** The calls to `setjmp` that have run. */
  readonly setjmps: Set<Inst>;
}

const STACK_LIMIT = 64 * 2 ** 20;
/** Roughly what the interpreter itself spends, in bytes, so that the limit bounds that too. */
const OBJECT_COST = 512;
const VALUE_COST = 16;

export class Stack {
  readonly frames: Frame[] = [];
  private readonly memory: AddressSpace;
  private readonly junkByte: number;
  private readonly startedSlots = new Map<Func, Set<Slot>>();
  private used = 0;

  constructor(memory: AddressSpace, junkByte: number) {
    this.memory = memory;
    this.junkByte = junkByte;
  }

  get top(): Frame {
    return this.frames[this.frames.length - 1];
  }

  push(func: Func): Frame {
    const values = new Array<bigint>(func.nodeCount);
    const frame: Frame = {
      func,
      values,
      inst: func.firstInst(func.entry),
      objects: [],
      vaList: [],
      setjmps: new Set(),
    };
    this.frames.push(frame);
    this.used += VALUE_COST * values.length;
    this.allocate(16, 16, "a frame");
    for (const { address, size, align, holdsRoots } of func.slots)
      values[address] = this.allocate(size, align, "a stack slot", holdsRoots ? 0 : this.junkByte);
    for (const slot of this.slotsWithStart(func)) this.slotObject(slot).live = false;
    return frame;
  }

  /** Runs a lifetime marker on a slot of the top frame. */
  mark(slot: Slot, starts: boolean): void {
    const object = this.slotObject(slot);
    object.bytes.fill(this.junkByte);
    object.facts = undefined;
    object.live = starts || !this.slotsWithStart(this.top.func).has(slot);
  }

  private slotObject(slot: Slot): MemoryObject {
    return this.top.objects[1 + slot];
  }

  private slotsWithStart(func: Func): ReadonlySet<Slot> {
    let slots = this.startedSlots.get(func);
    if (slots !== undefined) return slots;
    this.startedSlots.set(func, (slots = new Set()));
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        if (func.opcode(inst) !== Opcode.LifetimeStart) continue;
        if (func.opcode(func.arg(inst, 0)) === Opcode.SlotAddr) slots.add(func.slotOf(func.arg(inst, 0)));
      }
    }
    return slots;
  }

  /** Ends calls until `depth` are left. */
  unwind(depth: number): void {
    while (this.frames.length > depth) {
      this.release(0);
      this.used -= VALUE_COST * this.top.values.length;
      this.frames.pop();
    }
  }

  /** Makes an object in the top frame. */
  allocate(size: number, align: number, description: string, byte = this.junkByte): bigint {
    if (this.used + size + OBJECT_COST > STACK_LIMIT) {
      throw new Fault("limit", `the stack is over the interpreter's limit of ${STACK_LIMIT / 2 ** 20} MiB`);
    }
    const object = this.memory.create(size, align, description);
    object.bytes.fill(byte);
    this.used += size + OBJECT_COST;
    this.top.objects.push(object);
    return object.address;
  }

  save(): bigint {
    const { objects } = this.top;
    return objects[objects.length - 1].address;
  }

  restore(saved: bigint): void {
    const index = this.top.objects.findLastIndex((object) => object.address === saved);
    if (index === -1) throw undefinedBehaviour("restoring a state of the stack that this call does not have");
    this.release(index + 1);
  }

  /** Destroys the top frame's objects but the first `kept`. */
  private release(kept: number): void {
    for (const object of this.top.objects.splice(kept).reverse()) {
      this.memory.destroy(object);
      this.used -= object.bytes.length + OBJECT_COST;
    }
  }
}

/**
 * Imports lifetime markers.
 *
 * LLVM's may cover part of an object, or reach it through any pointer. The IR's name a whole slot. Keeping only some of
 * a slot's markers could shorten its life, while a slot with none lives for the whole call: so it keeps all or none.
 */
import { IntList } from "@rucc/base/internal";
import { type Builder, type Func, type Inst, Opcode, Type, type Value } from "@rucc/ir";

/** The size that stands for the whole object. */
const WHOLE = -1;
/** How many additions a pointer is followed through. In unreachable code they may form a cycle. */
const MAX_DEPTH = 8;

export class Lifetimes {
  private readonly markers = new IntList<Inst>();
  /** The markers that do not cover exactly one slot. */
  private readonly inexact = new IntList<Inst>();

  beginFunction(): void {
    this.markers.length = this.inexact.length = 0;
  }

  mark(builder: Builder, opcode: Opcode.LifetimeStart | Opcode.LifetimeEnd, pointer: Value, size?: Value): void {
    const marker = builder.inst(opcode, Type.Void, [pointer]);
    this.markers.push(marker);
    if (!coversSlot(builder.func, pointer, size)) this.inexact.push(marker);
  }

  /** Removes the markers of each object that an inexact one may mean. Every value must be defined by now. */
  dropInexact(func: Func): void {
    const { markers, inexact } = this;
    if (inexact.length === 0) return;
    const spoiled = new Set<Value>();
    let spoilsAll = false;
    for (let index = 0; index < inexact.length; index++) {
      const object = markedObject(func, inexact.get(index));
      spoiled.add(object);
      spoilsAll ||= func.opcode(object) !== Opcode.SlotAddr && func.opcode(object) !== Opcode.Alloca;
    }
    for (let index = 0; index < markers.length; index++) {
      const marker = markers.get(index);
      if (spoilsAll || spoiled.has(markedObject(func, marker))) func.removeInst(marker);
    }
  }
}

function coversSlot(func: Func, pointer: Value, size: Value | undefined): boolean {
  if (func.opcode(pointer) !== Opcode.SlotAddr) return false;
  if (size === undefined || !func.isInt32(size)) return size === undefined;
  const bytes = func.constantLow(size);
  return bytes === WHOLE || bytes >= func.slot(func.slotOf(pointer)).size;
}

function markedObject(func: Func, marker: Inst): Value {
  let pointer = func.arg(marker, 0);
  for (let depth = 0; depth < MAX_DEPTH && func.opcode(pointer) === Opcode.PtrAdd; depth++)
    pointer = func.arg(pointer, 0);
  return pointer;
}

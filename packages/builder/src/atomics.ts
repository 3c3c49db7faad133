import { describe } from "@rucc/base/internal";
import { Ordering, RmwOp, Type as Width, type Value as Id } from "@rucc/ir";
import { pick } from "./arithmetic.ts";
import { MemoryBuilder } from "./memory.ts";
import { ALL_KINDS, infoOf, INTEGERS, type IntegerType, Kind, sizeOf, type Type } from "./types.ts";
import type { Address, Operand, Value } from "./values.ts";

const ORDERS = {
  relaxed: Ordering.Relaxed,
  acquire: Ordering.Acquire,
  release: Ordering.Release,
  acq_rel: Ordering.AcqRel,
  seq_cst: Ordering.SeqCst,
};

/** As in C. By default `seq_cst`. */
export type MemoryOrder = "relaxed" | "acquire" | "release" | "acq_rel" | "seq_cst";
export type AtomicType = Exclude<IntegerType, "i128" | "u128"> | "ptr" | "ref";
export type AtomicUpdate = "exchange" | "add" | "sub" | "and" | "or" | "xor" | "min" | "max";

/** For a signed integer, and for any other. */
const UPDATES: Readonly<Record<AtomicUpdate, readonly [RmwOp, RmwOp]>> = {
  exchange: [RmwOp.Xchg, RmwOp.Xchg],
  add: [RmwOp.Add, RmwOp.Add],
  sub: [RmwOp.Sub, RmwOp.Sub],
  and: [RmwOp.And, RmwOp.And],
  or: [RmwOp.Or, RmwOp.Or],
  xor: [RmwOp.Xor, RmwOp.Xor],
  min: [RmwOp.SMin, RmwOp.UMin],
  max: [RmwOp.SMax, RmwOp.UMax],
};

/** Accesses that other threads may make at the same time. The address must be a multiple of the size. */
export class AtomicBuilder extends MemoryBuilder {
  atomicLoad<T extends AtomicType>(type: T, pointer: Address, order?: MemoryOrder): Value<T> {
    const b = this.body.begin("atomicLoad");
    const ordering = this.ordering(order, "release", "acq_rel");
    return this.result(type, b.atomicLoad(ordering, this.widthOf(type), this.body.pointer(pointer, "the address")));
  }

  atomicStore(value: Value<AtomicType>, pointer: Address, order?: MemoryOrder): void {
    const b = this.body.begin("atomicStore");
    b.atomicStore(
      this.ordering(order, "acquire", "acq_rel"),
      this.bits(value),
      this.body.pointer(pointer, "the address"),
    );
  }

  /** Replaces what is there with the result of the operation on it and the value, and returns what was there. */
  atomic<T extends AtomicType>(update: AtomicUpdate, pointer: Address, value: Value<T>, order?: MemoryOrder): Value<T> {
    const { body } = this;
    const b = body.begin("atomic");
    if (!Object.hasOwn(UPDATES, update))
      throw body.fault(`${describe(update)} is not an operation; they are ${Object.keys(UPDATES).join(", ")}`);
    if (update !== "exchange") body.typed(value, INTEGERS, "the value");
    const [bits, address] = [this.bits(value), body.pointer(pointer, "the address")];
    return this.result(value.type, b.atomicRmw(pick(value.type, UPDATES[update]), this.ordering(order), address, bits));
  }

  /** Stores the replacement if the expected value is there. Returns what was there, and whether it stored. */
  compareExchange<T extends AtomicType>(
    pointer: Address,
    expected: Value<T>,
    replacement: Operand<NoInfer<T>>,
    order?: MemoryOrder,
  ): [Value<T>, Value<"bool">] {
    const { body } = this;
    const b = body.begin("compareExchange");
    const [address, bits] = [body.pointer(pointer, "the address"), this.bits(expected)];
    const next = this.bits(body.value(expected.type, body.operand(replacement, expected.type, "the replacement")));
    const [old, stored] = b.cmpxchg(this.ordering(order), address, bits, next);
    return [this.result(expected.type, old), body.value("bool", stored)];
  }

  fence(order?: MemoryOrder): void {
    this.body.begin("fence").fence(this.ordering(order, "relaxed"));
  }

  private ordering(order: MemoryOrder = "seq_cst", ...meaningless: MemoryOrder[]): Ordering {
    const orders = Object.keys(ORDERS).filter((each) => !meaningless.includes(each as MemoryOrder));
    if (!orders.includes(order))
      throw this.body.fault(`the order must be ${orders.join(", ")}, not ${describe(order)}`);
    return ORDERS[order];
  }

  private widthOf(type: Type): Width {
    const { kind, ir } = infoOf(type);
    if ((kind & (INTEGERS | Kind.Pointer | Kind.Reference)) === 0 || sizeOf(type) > 8)
      throw this.body.fault(`${type} cannot be atomic; an integer of up to 64 bits, a ptr and a ref can`);
    return kind === Kind.Reference ? Width.I64 : ir;
  }

  private bits(value: Value<Type>): Id {
    const id = this.body.typed(value, ALL_KINDS, "the value");
    return this.widthOf(value.type) === Width.I64 ? this.body.toWord(id) : id;
  }

  private result<T extends Type>(type: T, bits: Id): Value<T> {
    return this.body.value(type, type === "ref" ? this.body.builder.snapshot(bits) : bits);
  }
}

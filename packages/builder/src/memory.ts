import { Opcode, Type as Width, type Value as Id } from "@rucc/ir";
import { ArithmeticBuilder } from "./arithmetic.ts";
import { alignOf, ALL_KINDS, INTEGERS, type IntegerType, type ParamType, sizeOf, type Type } from "./types.ts";
import { type Operand, Value, Variable } from "./values.ts";

/** A frame is at most this large. */
const MAX_SLOT_SIZE = 2 ** 30;

/** Variables, and memory. An offset or a size is in bytes, and may be any integer. Nothing need be aligned. */
export class MemoryBuilder extends ArithmeticBuilder {
  /** It can be used anywhere in the function. On a path that skips this call, its value is unspecified until it is set. */
  variable<T extends Type>(type: T, initial: Operand<NoInfer<T>>): Variable<T> {
    const { body } = this;
    const b = body.begin("variable");
    const slot = b.slot(sizeOf(type), alignOf(type));
    b.store(body.operand(initial, type, "the initial value"), slot);
    return new Variable(type, body, slot);
  }

  /** The address of room in the function's frame for `count` of a type. It can be used anywhere in the function. */
  slot(type: ParamType, count = 1): Value<"ptr"> {
    const b = this.body.begin("slot");
    const size = sizeOf(type) * count;
    if (!Number.isInteger(count) || count < 0 || size >= MAX_SLOT_SIZE)
      throw this.body.fault(`the count must be a whole number, and the size under 1 GiB`);
    return new Value("ptr", b.slot(size, alignOf(type)), this.body.root);
  }

  /** As `slot`, for a count that is known only at run time. Each time it runs, it takes more until the function returns. */
  alloca(type: ParamType, count: Operand<IntegerType>): Value<"ptr"> {
    const b = this.body.begin("alloca");
    return this.body.value("ptr", b.alloca(this.scaled(count, sizeOf(type), "the count"), alignOf(type)));
  }

  /** The address of one element of an array. */
  element(type: ParamType, array: Operand<"ptr">, index: Operand<IntegerType>): Value<"ptr"> {
    const b = this.body.begin("element");
    const base = this.body.operand(array, "ptr", "the array");
    return this.body.value("ptr", b.binary(Opcode.PtrAdd, base, this.scaled(index, sizeOf(type), "the index")));
  }

  offset(pointer: Operand<"ptr">, bytes: Operand<IntegerType>): Value<"ptr"> {
    this.body.begin("offset");
    return this.body.value("ptr", this.address(pointer, bytes));
  }

  load<T extends Type>(type: T, pointer: Operand<"ptr">, offset: Operand<IntegerType> = 0): Value<T> {
    this.body.begin("load");
    return this.body.load(type, this.address(pointer, offset), "load");
  }

  store(value: Value<Type>, pointer: Operand<"ptr">, offset: Operand<IntegerType> = 0): void {
    this.body.begin("store").store(this.body.typed(value, ALL_KINDS, "the value"), this.address(pointer, offset));
  }

  /** The two ranges may overlap. */
  copy(destination: Operand<"ptr">, source: Operand<"ptr">, size: Operand<IntegerType>): void {
    const { body } = this;
    const b = body.begin("copy");
    const [to, from] = [body.operand(destination, "ptr", "the destination"), body.operand(source, "ptr", "the source")];
    b.bulk(Opcode.MemMove, to, from, this.size(size));
  }

  fill(destination: Operand<"ptr">, byte: Operand<"u8">, size: Operand<IntegerType>): void {
    const { body } = this;
    const b = body.begin("fill");
    b.bulk(
      Opcode.MemSet,
      body.operand(destination, "ptr", "the destination"),
      body.operand(byte, "u8", "the byte"),
      this.size(size),
    );
  }

  private address(pointer: unknown, offset: Operand<IntegerType>): Id {
    const base = this.body.operand(pointer, "ptr", "the address");
    return offset === 0 ? base : this.body.builder.binary(Opcode.PtrAdd, base, this.scaled(offset, 1, "the offset"));
  }

  private size(size: Operand<IntegerType>): Id {
    return size instanceof Value ? this.scaled(size, 1, "the size") : this.body.operand(size, "u64", "the size");
  }

  /** An integer times a size, as an i64. */
  private scaled(count: Operand<IntegerType>, size: number, role: string): Id {
    const { body } = this;
    const b = body.builder;
    if (!(count instanceof Value)) {
      body.operand(count, "i64", role);
      return b.int(Width.I64, BigInt(count) * BigInt(size));
    }
    const wide = this.resize(body.typed(count, INTEGERS, role), count.type, Width.I64);
    return size === 1 ? wide : b.binary(Opcode.Mul, wide, b.int(Width.I64, size));
  }
}

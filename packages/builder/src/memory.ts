import { checkOptions, NO_POSITION, type OptionRules } from "@rucc/base/internal";
import { Builder, Fact, Opcode, Type as Width, type Value as Id } from "@rucc/ir";
import { arrayOf, debugTypeOf, type Description } from "./debug.ts";
import { LaneBuilder } from "./lanes.ts";
import { withoutReferences } from "./struct.ts";
import {
  alignOf,
  ALL_KINDS,
  infoOf,
  INTEGERS,
  type IntegerType,
  isLayout,
  Kind,
  type ParamType,
  sizeOf,
  type Type,
} from "./types.ts";
import { type Address, declaredType, type FunctionType, type Operand, Region, Value, Variable } from "./values.ts";

/** A frame is at most this large. */
const MAX_SLOT_SIZE = 2 ** 30;

/** Promises that let the optimiser keep values in registers. The interpreter reports one that is broken. */
export interface StoreOptions {
  /** What is stored in one region is never loaded in another. */
  readonly region?: Region | undefined;
}

export interface LoadOptions extends StoreOptions {
  /** These bytes will not be written again until their object has been freed. */
  readonly immutable?: boolean | undefined;
}

const STORE_RULES: OptionRules<StoreOptions> = {
  region: { wanted: "what program.region() gave", accepts: (region) => region instanceof Region },
};
const LOAD_RULES: OptionRules<LoadOptions> = { ...STORE_RULES, immutable: "boolean" };

/** Variables, and memory. An offset or a size is in bytes, and may be any integer. Nothing need be aligned. */
export class MemoryBuilder extends LaneBuilder {
  /** It can be used anywhere in the function. Until this call or a `set` has run, it is zero. A debugger is told its name. */
  variable<T extends Type>(type: T, initial: Operand<NoInfer<T>>, description?: Description): Variable<T> {
    const { body } = this;
    const { func } = body.begin("variable");
    const slot = this.initialised(type, initial);
    if (description !== undefined) body.declare(slot, description, debugTypeOf(type));
    if (body.isNested || !body.isReachable || body.hasLabels) {
      const entry = new Builder(func);
      entry.moveBefore(func.firstInst(func.entry));
      entry.position = NO_POSITION;
      entry.store(func.constantFromBits(infoOf(type).ir, 0n), slot);
    }
    return new Variable(type, body, slot);
  }

  /** Tells a debugger the name of a parameter or another value, from here to the end of this callback. */
  describe(value: Value<Type>, description: Description): void {
    const { body } = this;
    const { func } = body.begin("describe");
    const id = body.typed(value, ALL_KINDS, "the value");
    const slot = body.builder.slotFor(func.type(id));
    const { params } = declaredType(func.symbol) as FunctionType<readonly ParamType[]>;
    const index = func
      .params(func.entry)
      .slice(-params.length || Infinity)
      .indexOf(id);
    const type = index === -1 ? value.type : params[index];
    const more = { parameter: index + 1 || undefined, path: isLayout(type) ? (["follow"] as const) : undefined };
    body.declare(slot, description, debugTypeOf(type), more);
    // With no place, a parameter's store is part of the prologue, and so comes before any breakpoint.
    const store = body.builder.store(id, slot);
    if (index === -1) return;
    func.removeInst(store);
    func.insertInst(store, func.entry, func.firstInst(func.entry));
    func.setPosition(store, NO_POSITION);
  }

  /**
   * The address of room in the function's frame for `count` of a type. It can be used anywhere in the function. Room for
   * `ref`s starts as zeros, and a collector sees all of it.
   */
  slot(type: ParamType, count?: number, description?: Description): Value<"ptr"> {
    const b = this.body.begin("slot");
    const length = count === undefined ? 1 : count;
    if (!Number.isInteger(length) || length < 0 || sizeOf(type) * length >= MAX_SLOT_SIZE)
      throw this.body.fault(`the count must be a whole number, and the size under 1 GiB; alloca() takes a value`);
    const slot = b.slot(
      sizeOf(isLayout(type) ? withoutReferences(type) : type) * length,
      alignOf(type),
      type === "ref",
    );
    if (description !== undefined) this.body.declare(slot, description, arrayOf(type, count));
    return new Value("ptr", slot, this.body.root);
  }

  /**
   * As `slot`, for a count that is known only at run time. Each time it runs, it takes more. That lasts until the function
   * returns, or a `longjmp` goes back to before it.
   */
  alloca(type: ParamType, count: Operand<IntegerType>): Value<"ptr"> {
    const b = this.body.begin("alloca");
    if (type === "ref") throw this.body.fault("no collector would see these refs; slot() has room that it does");
    if (isLayout(type)) withoutReferences(type);
    if (!(count instanceof Value)) this.body.operand(count, "u64", "the count");
    return this.body.value("ptr", b.alloca(this.scaled(count, sizeOf(type), "the count"), alignOf(type)));
  }

  /** The address of one element of an array. */
  element(type: ParamType, array: Address, index: Operand<IntegerType>): Value<"ptr"> {
    const b = this.body.begin("element");
    const base = this.body.pointer(array, "the array");
    return this.body.value("ptr", b.binary(Opcode.PtrAdd, base, this.scaled(index, sizeOf(type), "the index")));
  }

  offset(pointer: Address, bytes: Operand<IntegerType>): Value<"ptr"> {
    this.body.begin("offset");
    if ((bytes as unknown) === undefined) throw this.body.fault("the offset is missing");
    return this.body.value("ptr", this.address(pointer, bytes));
  }

  /** `left - right`, as in C: how many of a type lie between two addresses. By default, bytes. */
  difference(left: Address, right: Address, type?: ParamType): Value<"i64"> {
    const { body } = this;
    const b = body.begin("difference");
    const size = sizeOf(type ?? "u8");
    if (size === 0) throw body.fault("the type has no size");
    const [end, start] = [body.pointer(left, "the left operand"), body.pointer(right, "the right operand")];
    const bytes = b.binary(Opcode.Sub, body.toWord(end), body.toWord(start));
    const shift = Math.log2(size);
    const [opcode, by] = Number.isInteger(shift) ? [Opcode.AShr, shift] : [Opcode.SDiv, size];
    return body.value("i64", size === 1 ? bytes : b.binary(opcode, bytes, b.int(Width.I64, by)));
  }

  load<T extends Type>(type: T, pointer: Address, offset?: Operand<IntegerType>, options?: LoadOptions): Value<T> {
    const { func } = this.body.begin("load");
    const loaded = this.body.load(type, this.address(pointer, offset), "load");
    if (options !== undefined) func.setFacts(loaded.id, this.factsOf("load()", options, LOAD_RULES));
    return loaded;
  }

  store(value: Value<Type>, pointer: Address, offset?: Operand<IntegerType>, options?: StoreOptions): void {
    const b = this.body.begin("store");
    const store = b.store(this.body.typed(value, ALL_KINDS, "the value"), this.address(pointer, offset));
    if (options !== undefined) b.func.setFacts(store, this.factsOf("store()", options, STORE_RULES));
  }

  /** Promises of a parameter what C's `restrict` does: bytes that are written and that it reaches, only it reaches. */
  unaliased(parameter: Value<"ptr">): void {
    const { func } = this.body.begin("unaliased");
    const id = this.body.typed(parameter, Kind.Pointer, "the operand");
    if (!func.params(func.entry).includes(id)) throw this.body.fault("the operand must be a parameter");
    func.setFacts(id, Fact.NoAlias);
  }

  /** Tells the processor that this is a loop that waits for another thread. */
  pause(): void {
    this.body.begin("pause").inst(Opcode.Pause, Width.Void);
  }

  /** The two ranges may overlap. */
  copy(destination: Address, source: Address, size: Operand<IntegerType>): void {
    const { body } = this;
    const b = body.begin("copy");
    const [to, from] = [body.pointer(destination, "the destination"), body.pointer(source, "the source")];
    b.bulk(Opcode.MemMove, to, from, this.size(size));
  }

  fill(destination: Address, byte: Operand<"u8">, size: Operand<IntegerType>): void {
    const { body } = this;
    const b = body.begin("fill");
    b.bulk(
      Opcode.MemSet,
      body.pointer(destination, "the destination"),
      body.operand(byte, "u8", "the byte"),
      this.size(size),
    );
  }

  /** @internal The slot of a new variable. */
  protected initialised(type: Type, initial: unknown): Id {
    const { builder } = this.body;
    const value = this.body.operand(initial, type, "the initial value");
    const slot = builder.slotFor(infoOf(type).ir);
    builder.store(value, slot);
    return slot;
  }

  private factsOf(caller: string, options: LoadOptions, rules: OptionRules<StoreOptions>): Fact {
    checkOptions(caller, options, rules);
    const { region, immutable } = options;
    if (region !== undefined && region.module !== this.body.context.module)
      throw this.body.fault("the region belongs to another program");
    return (region?.fact ?? Fact.None) | (immutable === true ? Fact.Immutable : Fact.None);
  }

  private address(pointer: unknown, offset: Operand<IntegerType> = 0): Id {
    const base = this.body.pointer(pointer, "the address");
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
      return body.operand(BigInt(count) * BigInt(size), "i64", role);
    }
    const wide = this.resize(body.typed(count, INTEGERS, role), count.type, Width.I64);
    return size === 1 ? wide : b.binary(Opcode.Mul, wide, b.int(Width.I64, size));
  }
}

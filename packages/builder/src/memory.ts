import { checkOptions, type OptionRules } from "@rucc/base/internal";
import { Builder, Fact, Opcode, Type as Width, type Value as Id } from "@rucc/ir";
import { LaneBuilder } from "./lanes.ts";
import {
  alignOf,
  ALL_KINDS,
  infoOf,
  INTEGERS,
  type IntegerType,
  Kind,
  type ParamType,
  sizeOf,
  type Type,
} from "./types.ts";
import { type Operand, Region, Value, Variable } from "./values.ts";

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
  /** It can be used anywhere in the function. Until this call or a `set` has run, it is zero. */
  variable<T extends Type>(type: T, initial: Operand<NoInfer<T>>): Variable<T> {
    const { body } = this;
    const { func } = body.begin("variable");
    const slot = this.initialised(type, initial);
    if (body.isNested || !body.isReachable) {
      const entry = new Builder(func);
      entry.moveBefore(func.firstInst(func.entry));
      entry.store(func.constantFromBits(infoOf(type).ir, 0n), slot);
    }
    return new Variable(type, body, slot);
  }

  /** The address of room in the function's frame for `count` of a type. It can be used anywhere in the function. */
  slot(type: ParamType, count?: number): Value<"ptr"> {
    const b = this.body.begin("slot");
    const length = count === undefined ? 1 : count;
    if (!Number.isInteger(length) || length < 0 || sizeOf(type) * length >= MAX_SLOT_SIZE)
      throw this.body.fault(`the count must be a whole number, and the size under 1 GiB; alloca() takes a value`);
    return new Value("ptr", b.slot(sizeOf(type) * length, alignOf(type)), this.body.root);
  }

  /**
   * As `slot`, for a count that is known only at run time. Each time it runs, it takes more. That lasts until the function
   * returns, or a `longjmp` goes back to before it.
   */
  alloca(type: ParamType, count: Operand<IntegerType>): Value<"ptr"> {
    const b = this.body.begin("alloca");
    if (!(count instanceof Value)) this.body.operand(count, "u64", "the count");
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
    if ((bytes as unknown) === undefined) throw this.body.fault("the offset is missing");
    return this.body.value("ptr", this.address(pointer, bytes));
  }

  load<T extends Type>(
    type: T,
    pointer: Operand<"ptr">,
    offset?: Operand<IntegerType>,
    options?: LoadOptions,
  ): Value<T> {
    const { func } = this.body.begin("load");
    const loaded = this.body.load(type, this.address(pointer, offset), "load");
    if (options !== undefined) func.setFacts(loaded.id, this.factsOf("load()", options, LOAD_RULES));
    return loaded;
  }

  store(value: Value<Type>, pointer: Operand<"ptr">, offset?: Operand<IntegerType>, options?: StoreOptions): void {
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

  /** @internal The slot of a new variable. */
  protected initialised(type: Type, initial: unknown): Id {
    const { builder } = this.body;
    const value = this.body.operand(initial, type, "the initial value");
    const slot = builder.slot(sizeOf(type), alignOf(type));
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
      return body.operand(BigInt(count) * BigInt(size), "i64", role);
    }
    const wide = this.resize(body.typed(count, INTEGERS, role), count.type, Width.I64);
    return size === 1 ? wide : b.binary(Opcode.Mul, wide, b.int(Width.I64, size));
  }
}

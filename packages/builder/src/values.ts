/** What a front end holds while it builds: values, variables, and the addresses of data and functions. */
import type { DebugScope, Layout } from "@rucc/base";
import { writtenSignatures } from "@rucc/base/internal";
import type * as ir from "@rucc/ir";
import { surplusMessage } from "./arity.ts";
import { RETURNS_TWICE } from "./c-library.ts";
import type { FloatType, IntegerType, ParamType, ResultType, Type, VectorType } from "./types.ts";

/** In place of a type: one that is known only when the front end runs. Every operation takes it, and checks it then. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- no other type is assignable to each of the names
export type Dynamic = any;

/** What a variable needs of the function that it is in. */
export interface Owner {
  load<T extends Type>(type: T, slot: ir.Value, method: string): Value<T>;
  assign(type: Type, slot: ir.Value, value: unknown): void;
  faultIn(method: string, message: string): Error;
}

/** The span of one callback. But for `goto`, a value whose scope is open dominates the code being added. */
export interface Scope {
  readonly body: Owner;
  readonly parent?: Scope;
  isOpen: boolean;
  /** It has one once a variable with a name is in it. */
  debug?: DebugScope;
}

/** The result of an operation. It can be used until the callback that made it returns. */
export class Value<out T extends Type = Dynamic> {
  readonly type: T;
  /** @internal */
  readonly id: ir.Value;
  /** @internal */
  readonly scope: Scope;
  /** @internal What a branch on it should expect. */
  readonly expected: boolean | undefined;

  /** @internal */
  constructor(type: T, id: ir.Value, scope: Scope, expected?: boolean) {
    this.expected = expected;
    this.type = type;
    this.id = id;
    this.scope = scope;
  }
}

/** A JavaScript value that can stand for a constant. A string is the address of its UTF-8 bytes and a zero. A vector is an array of its lanes, or one number for them all. */
export type Literal<T extends Type> = T extends IntegerType
  ? number | bigint
  : T extends FloatType
    ? number
    : T extends "bool"
      ? boolean
      : T extends VectorType
        ? number | bigint | readonly (number | bigint)[]
        : T extends "ref"
          ? number | bigint | Global | null
          : Global | string | null;

/** A value, or a literal where the type is known from the context. */
export type Operand<T extends Type = Dynamic> = Value<T> | Literal<T>;

/** Where to load or store. A reference stands for the word that it has at that moment. */
export type Address = Operand<"ptr"> | Value<"ref">;

/** What holds a parameter or a result of this type. */
export type ValueOf<T extends ResultType> = [Type] extends [T]
  ? Value
  : [T] extends [Type]
    ? Value<T>
    : [T] extends [Layout]
      ? Value<"ptr">
      : [T] extends ["void"]
        ? undefined
        : [T] extends [readonly Type[]]
          ? { -readonly [Index in keyof T]: Value<T[Index] & Type> }
          : Value;

/** What can be given for a parameter or a result of this type. */
export type OperandOf<T extends ResultType> = [Type] extends [T]
  ? Operand
  : [T] extends [Type]
    ? Operand<T>
    : [T] extends [Layout]
      ? Operand<"ptr">
      : Operand;

/** A local that can be assigned to. It becomes SSA values and so costs nothing, unless its function calls `setjmp`. */
export class Variable<in out T extends Type = Dynamic> {
  readonly type: T;
  private readonly body: Owner;
  private readonly slot: ir.Value;

  /** @internal */
  constructor(type: T, body: Owner, slot: ir.Value) {
    this.type = type;
    this.body = body;
    this.slot = slot;
  }

  get(): Value<T>;
  get(...surplus: unknown[]): Value<T> {
    if (surplus.length > 0) throw this.body.faultIn("get", surplusMessage(0, surplus.length));
    return this.body.load(this.type, this.slot, "get");
  }

  set(value: Operand<T>): void;
  set(value: Operand<T>, ...surplus: unknown[]): void {
    if (surplus.length > 0) throw this.body.faultIn("set", surplusMessage(1, 1 + surplus.length));
    this.body.assign(this.type, this.slot, value);
  }
}

/** Data or a function of a program. Wherever a `ptr` is wanted, it stands for its address. */
export class Global {
  /** For facts that the builder has no option for, such as visibility. */
  readonly symbol: ir.GlobalSymbol;
  /** @internal */
  readonly module: ir.Module;
  /** Whether it is a function such as `setjmp`. */
  returnsTwice: boolean;

  /** @internal */
  constructor(module: ir.Module, symbol: ir.GlobalSymbol) {
    this.module = module;
    this.symbol = symbol;
    this.returnsTwice = !symbol.defined && RETURNS_TWICE.has(this.name);
  }

  get name(): string {
    return this.module.names.text(this.symbol.name);
  }
}

/** A function's parameters and result. */
export interface FunctionType<P extends readonly ParamType[] = readonly Dynamic[], R extends ResultType = Dynamic> {
  readonly params: P;
  readonly result: R;
  /** Whether more arguments may follow, as for `printf`. */
  readonly variadic?: boolean | undefined;
  /** By default, the target's own. */
  readonly convention?: ir.ConventionName | undefined;
  /** Whether it may return again, as `setjmp` does. The C library's functions that do are known by name. */
  readonly returnsTwice?: boolean | undefined;
  /** Whether it never returns, though it may throw. Code after a call of it is dropped. */
  readonly noReturn?: boolean | undefined;
  /** `false` promises that no collection happens during a call of it, so references can stay in registers. */
  readonly collects?: boolean | undefined;
}

const functionsBySymbol = new WeakMap<ir.GlobalSymbol, FunctionType>();

/** The type that a builder gave to a function, which has the signs that its signature lacks. */
export function declaredType(symbol: ir.GlobalSymbol): FunctionType | undefined {
  return functionsBySymbol.get(symbol);
}

/** A function of a program, defined there or imported. */
export class FunctionRef<
  P extends readonly ParamType[] = readonly Dynamic[],
  R extends ResultType = Dynamic,
  V extends boolean = boolean,
>
  extends Global
  implements FunctionType<P, R>
{
  readonly params: P;
  readonly result: R;
  readonly variadic: V;
  readonly convention: ir.ConventionName | undefined;
  readonly noReturn: boolean;
  readonly collects: boolean;
  /** @internal */
  readonly signature: ir.Signature;

  /** @internal */
  constructor(module: ir.Module, symbol: ir.GlobalSymbol, type: FunctionType<P, R>, signature: ir.Signature) {
    super(module, symbol);
    this.signature = signature;
    this.params = [...type.params] as readonly ParamType[] as P;
    this.result = (Array.isArray(type.result) ? [...(type.result as Type[])] : type.result) as R;
    this.noReturn = type.noReturn ?? false;
    this.collects = type.collects ?? true;
    this.variadic = (type.variadic ?? false) as V;
    this.convention = type.convention;
    this.returnsTwice = type.returnsTwice ?? this.returnsTwice;
    functionsBySymbol.set(symbol, this);
    if (!writtenSignatures.has(signature))
      writtenSignatures.set(signature, { params: this.params, result: this.result });
  }
}

/** A part of memory that is reached only through accesses that name it, or that name no region. */
export class Region {
  /** @internal */
  readonly module: ir.Module;
  /** @internal */
  readonly fact: ir.Fact;

  /** @internal */
  constructor(module: ir.Module, fact: ir.Fact) {
    this.module = module;
    this.fact = fact;
  }
}

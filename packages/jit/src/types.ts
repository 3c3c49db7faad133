/** The JavaScript types that stand for the builder's. */
import type { Layout } from "@rucc/base";
import type { Dynamic, ParamType, ResultType, Struct, Type } from "@rucc/builder";
import type { Shape } from "@rucc/module/internal";

type Wide = "i64" | "u64" | "i128" | "u128";
type Narrow = "i8" | "u8" | "i16" | "u16" | "i32" | "u32" | "f32" | "f64";

/** A JavaScript function with a native type. It holds no native resource: each `Code` that is given it does. */
export class Callback {
  /** @internal */
  readonly shape: Shape;
  /** @internal */
  readonly handler: Handler;
  /** Keeps other objects from passing for one. */
  declare private readonly brand: never;

  /** @internal */
  constructor(shape: Shape, handler: Handler) {
    this.shape = shape;
    this.handler = handler;
  }
}

/** What can be given for a `ptr`. A bigint is an address, and a string is copied as UTF-8 and a zero. */
export type Pointer = ArrayBufferView | ArrayBufferLike | string | bigint | Callback | null;

/** What JavaScript gets for a value of this type. A `ptr` is its address. */
export type Received<T extends ResultType> = [Type] extends [T]
  ? Dynamic
  : T extends Narrow
    ? number
    : T extends Wide | "ptr"
      ? bigint
      : T extends "bool"
        ? boolean
        : T extends "void"
          ? undefined
          : T extends readonly Type[]
            ? { -readonly [K in keyof T]: Received<T[K] & Type> }
            : Fields<T>;

/** A struct is an object, or an array if its fields have no names. */
type Fields<T> = T extends Struct<infer Name> ? Record<Name, Dynamic> : T extends Layout ? Dynamic[] : never;

/** What JavaScript can give for a value of this type. */
export type Argument<T extends ResultType> = [Type] extends [T]
  ? Dynamic
  : T extends Wide
    ? bigint | number
    : T extends "ptr"
      ? Pointer
      : T extends readonly Type[]
        ? { readonly [K in keyof T]: Exclude<Argument<T[K] & Type>, string> }
        : Received<T>;

export type NativeFunction<P extends readonly ParamType[] = readonly Dynamic[], R extends ResultType = Dynamic> = (
  ...args: { -readonly [K in keyof P]: Argument<P[K]> }
) => Received<R>;

/** A JavaScript function that native code calls. */
export type Handler<P extends readonly ParamType[] = readonly Dynamic[], R extends ResultType = Dynamic> = (
  ...args: { -readonly [K in keyof P]: Received<P[K]> }
) => [Type] extends [R] ? unknown : R extends "void" ? unknown : Exclude<Argument<R>, string>;

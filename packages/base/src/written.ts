/** What a front end wrote and the IR does not keep: signs, and the names of fields. Values cross to JavaScript by these. */
import type { Layout } from "./layout.ts";

/** The builder's name for a type, such as `u32`, or a struct. */
export type WrittenType = string | Layout;

export interface WrittenField<Type extends WrittenType = WrittenType> {
  readonly name: string;
  readonly type: Type;
  /** Undefined unless it is an array. */
  readonly count: number | undefined;
}

export interface WrittenSignature {
  readonly params: readonly WrittenType[];
  readonly result: WrittenType | readonly string[];
}

export const writtenFields = new WeakMap<Layout, readonly WrittenField[]>();
/** By the IR's signature. */
export const writtenSignatures = new WeakMap<object, WrittenSignature>();

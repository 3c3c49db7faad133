/** LLVM's types. A module has one object for each, so equal types are identical. */
import { Type } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";

export enum Kind {
  Void,
  Integer,
  Float,
  Pointer,
  Array,
  Vector,
  Struct,
  /** A named struct whose fields are not known, or not yet. */
  Opaque,
  Label,
  Metadata,
}

/** One of the scalars that a value is made of, and where it lies in memory. */
export interface Leaf {
  readonly type: LlvmType;
  readonly offset: number;
}

/** The width of the parts of an integer that no IR type holds. */
export const LIMB_BITS = 64;

const NONE: readonly never[] = [];

export class LlvmType {
  readonly id: number;
  kind: Kind;
  /** The spelling of a named struct or of a type without parts. */
  readonly name: string | undefined;
  /** The width of an integer, a float, a pointer or a vector. */
  readonly bits: number;
  /** The IR type that holds a value, or Void if it takes a tuple or cannot be held. */
  readonly scalar: Type;
  /** Whether this is an integer narrower than `scalar`. The bits above it are always zero. */
  readonly odd: boolean;
  /** Whether this is exactly `scalar`. */
  readonly legal: boolean;
  /** Whether this is an integer that takes a tuple of limbs. */
  readonly wide: boolean;

  /** The element of an array or a vector. Any other type is its own. */
  element: LlvmType = this;
  count = 0;
  /** For a vector that is held in the IR's, their lanes; for any other type, Void. See lower/vectors.ts. */
  heldAs = Type.Void;
  fields: readonly LlvmType[] = NONE;
  packed = false;

  // `TypeTable.layOut` fills these in.
  /** The distance between elements of an array of this type, or -1. */
  size = -1;
  align = 1;
  offsets: readonly number[] = NONE;
  leafCount = 1;
  depth = 0;
  /** Whether this is an aggregate so large that a value is a tuple of one address. See lower/large.ts. */
  inMemory = false;

  leaves: readonly Leaf[] | undefined = undefined;
  /** The arrays of this type by length, and its vectors by negated length. */
  sequences: Map<number, LlvmType> | undefined = undefined;

  constructor(id: number, kind: Kind, name?: string, bits = 0, scalar = Type.Void) {
    this.id = id;
    this.kind = kind;
    this.name = name;
    this.bits = bits;
    this.scalar = scalar;
    this.odd = scalar !== Type.Void && bits < bitsOf(scalar);
    this.legal = scalar !== Type.Void && !this.odd;
    this.wide = kind === Kind.Integer && scalar === Type.Void;
  }

  /** The type of one lane of a vector, or else this type. */
  lane(): LlvmType {
    return this.kind === Kind.Vector ? this.element : this;
  }

  /** Whether a small integer, signed or not, is a literal of this integer type. */
  holds(value: number): boolean {
    return this.bits > 30 || (value < 1 << this.bits && value >= -1 << (this.bits - 1));
  }

  /** The bytes that a load or a store of a scalar touches. */
  storeSize(): number {
    return (this.bits + 7) >> 3;
  }

  /** The type as LLVM spells it. */
  text(): string {
    if (this.name !== undefined) return this.name;
    if (this.kind === Kind.Array) return `[${this.count} x ${this.element.text()}]`;
    if (this.kind === Kind.Vector) return `<${this.count} x ${this.element.text()}>`;
    const fields = this.fields.length === 0 ? "{}" : `{ ${this.fields.map((field) => field.text()).join(", ")} }`;
    return this.packed ? `<${fields}>` : fields;
  }
}

/**
 * A row for each operation: its name, its form and its traits. The parser infers types from the form, the printer leaves
 * out those that it implies, and the verifier checks against it. Passes ask the traits, and assume nothing else.
 */
import { FloatCond, IntCond, Opcode, Ordering, RmwOp } from "./opcode.ts";
import { bitsOf, isFloat, isInteger, isVector, laneOf, maskOf, Type, typeName } from "./type.ts";
import { vectorOf, withScaledLanes } from "./type.ts";

export enum Trait {
  None = 0,
  /** A value that belongs to no block and is available everywhere, and of those, one that is no address. */
  Constant = 1 << 0,
  Number = 1 << 1,
  Instruction = 1 << 2,
  /** Its results depend on its operands alone. */
  Pure = 1 << 3,
  /** It runs even when nothing uses its results. */
  Effect = 1 << 4,
  /** It can change memory, or let another thread's change be seen. */
  Writes = 1 << 5,
  /** An effect after which the program is sure to go on. */
  Quiet = 1 << 6,
  Terminator = 1 << 7,

  /** Its operands and its first result have one type. */
  Arithmetic = 1 << 8,
  /** Of floats this is not claimed, since the order decides which NaN comes out. */
  Commutative = 1 << 9,
  Bitwise = 1 << 10,
  /** It is undefined for some divisors. */
  Divides = 1 << 11,
  /** It may be a library call or a long sequence. */
  Slow = 1 << 12,
  /** It states its result type last, as in `zext %x to i64`. One that resizes keeps the low bits of an integer. */
  Converts = 1 << 13,
  Resizes = 1 << 14,
  Compares = 1 << 15,

  /** Its operands are a value and where to put it. */
  Stores = 1 << 16,
  /** Its operands are a destination, a source or a byte, and a size. */
  Bulk = 1 << 17,
  /** It starts or ends the life of a slot. */
  Marker = 1 << 18,
  /** It would mean something else in another function's frame. */
  OwnsFrame = 1 << 19,
  ReadsVaList = 1 << 20,
  /** It has no meaning for scalars. Most arithmetic works on both, and does not have this. */
  Lanes = 1 << 21,
  /** Its first operand's type, and not its result's, says which operation it is. */
  TypedByOperand = 1 << 22,
  /** It converts between a reference and the word that the reference has at that moment. */
  Snapshot = 1 << 23,
}

/** The types that follow from `T`. */
const DERIVED = {
  lane: laneOf,
  vector: vectorOf,
  mask: maskOf,
  wider: (vector: Type): Type => withScaledLanes(vector, 2),
  narrower: (vector: Type): Type => withScaledLanes(vector, 1 / 2),
};

/** A type, or a variable: `T` is shared by the operands that have it, and `R` is a result type that the text states. */
export type Pattern = Type | "T" | "R" | keyof typeof DERIVED;

/** For any pattern but `R`. It is Void while `T` is. */
export function typeOfPattern(pattern: Pattern, shared: Type): Type {
  if (typeof pattern === "number") return pattern;
  return pattern === "T" || pattern === "R" || shared === Type.Void ? shared : DERIVED[pattern](shared);
}

export interface TypeClass {
  readonly description: string;
  readonly has: (type: Type) => boolean;
}

/** An immediate that is written as one of a few words. */
export interface Keyword {
  readonly description: string;
  readonly words: readonly string[];
}

export interface Form {
  readonly operands: readonly Pattern[];
  readonly results: readonly Pattern[];
  /** What `T` and `R` may be. */
  readonly T?: TypeClass;
  readonly R?: TypeClass;
  /** What the immediates A and B are. The text gives B first. */
  readonly keywords?: readonly Keyword[];
}

const { I1, I8, I16, I32, I64, I128, F32, F64, Ptr, Ref, I8x16, I16x8, I32x4, I64x2, F32x4, F64x2 } = Type;

const ANY: TypeClass = { description: "any type", has: (type) => type !== Type.Void && type in Type };
const INTEGER: TypeClass = { description: "an integer", has: isInteger };
const FLOAT: TypeClass = { description: "a float", has: isFloat };
const INTEGERS: TypeClass = { description: "an integer", has: (type) => isInteger(laneOf(type)) };
const FLOATS: TypeClass = { description: "a float", has: (type) => isFloat(laneOf(type)) };
const VECTOR: TypeClass = { description: "a vector", has: isVector };
const oneOf = (...types: Type[]): TypeClass => ({
  description: types.map(typeName).join(" or "),
  has: (type) => types.includes(type),
});
const INTEGER_VECTOR = oneOf(I8x16, I16x8, I32x4, I64x2);
const PLAIN: TypeClass = { description: "any type but ref", has: (type) => ANY.has(type) && type !== Ref };
const SELECTABLE: TypeClass = { description: "any type but v128", has: (type) => ANY.has(type) && type !== Type.V128 };
const COMPARABLE: TypeClass = { description: "an integer or ptr", has: (type) => isInteger(type) || type === Ptr };
const MULTIBYTE: TypeClass = {
  description: "i16 or a wider integer",
  has: (type) => INTEGERS.has(type) && bitsOf(laneOf(type)) >= 16,
};
const ATOMIC: TypeClass = {
  description: "i8 to i64 or ptr",
  has: (type) => (isInteger(type) && type !== I1 && type !== I128) || type === Ptr,
};

function keyword(description: string, members: object): Keyword {
  const names = Object.values(members).filter((name) => typeof name === "string");
  return { description, words: names.map((name) => name.replace(/(?<=q)(?=Rel|Cst)/, "_").toLowerCase()) };
}

export const ORDERING: Keyword = keyword("an ordering", Ordering);
const INT_COND = keyword("a condition", IntCond);
const FLOAT_COND = keyword("a condition", FloatCond);
const RMW_OP = keyword("an operation", RmwOp);

const fixed = (operands: Type[], results: Type[] = []): Form => ({ operands, results });
const conversion = (T: TypeClass, R: TypeClass): Form => ({ operands: ["T"], results: ["R"], T, R });
const comparison = (T: TypeClass, cond: Keyword): Form => ({
  operands: ["T", "T"],
  results: [I1],
  T,
  keywords: [cond],
});
const atomic = (operands: Pattern[], results: Pattern[], keywords: Keyword[]): Form => ({
  operands,
  results,
  T: ATOMIC,
  keywords,
});

/** The signature gives the operands and results of `call` and `return`, so they have none here. */
const BARE = fixed([]);
const INTEGER_UNARY: Form = { operands: ["T"], results: ["T"], T: INTEGERS };
const INTEGER_BINARY: Form = { ...INTEGER_UNARY, operands: ["T", "T"] };
const CHECKED: Form = { ...INTEGER_BINARY, results: ["T", I1], T: INTEGER };
const FLOAT_UNARY: Form = { ...INTEGER_UNARY, T: FLOATS };
const FLOAT_BINARY: Form = { ...INTEGER_BINARY, T: FLOATS };
const LOAD: Form = { operands: [Ptr], results: ["R"], R: ANY };
const STORE: Form = { operands: ["T", Ptr], results: [], T: ANY };

const shaped = (T: TypeClass, operands: Pattern[], result: Pattern): Form => ({ operands, results: [result], T });
const CRC = shaped(oneOf(I8, I16, I32, I64), [I32, "T"], I32);
const SHIFT_OF_ALL = shaped(INTEGER_VECTOR, ["T", I32], "T");
const SATURATING = shaped(INTEGER_VECTOR, ["T", "T"], "T");
const WIDENING = shaped(oneOf(I8x16, I16x8, I32x4), ["T"], "wider");
const PROMOTING = shaped(oneOf(F32x4), ["T"], "wider");
const PACKING = shaped(oneOf(I16x8, I32x4), ["T", "T"], "narrower");

const PURE = Trait.Instruction | Trait.Pure;
const ARITHMETIC = PURE | Trait.Arithmetic;
const CONVERSION = PURE | Trait.Converts;
const COMPARISON = PURE | Trait.Compares | Trait.TypedByOperand;
const MAKES_LANES = PURE | Trait.Lanes;
const LANES = MAKES_LANES | Trait.TypedByOperand;
const EFFECT = Trait.Instruction | Trait.Effect;
const WRITE = EFFECT | Trait.Writes;
const TERMINATOR = EFFECT | Trait.Terminator;

// prettier-ignore
const ROWS: Readonly<Record<Opcode, readonly [name: string, form: Form, traits: number]>> = {
  [Opcode.Const]: ["const", BARE, Trait.Constant | Trait.Number],
  [Opcode.WideConst]: ["wideconst", BARE, Trait.Constant | Trait.Number],
  [Opcode.SymbolAddr]: ["symboladdr", BARE, Trait.Constant],
  [Opcode.SlotAddr]: ["slotaddr", BARE, Trait.Constant],
  [Opcode.Param]: ["param", BARE, Trait.None],
  [Opcode.Result]: ["result", BARE, Trait.None],
  [Opcode.Alias]: ["alias", BARE, Trait.None],

  [Opcode.Add]: ["add", INTEGER_BINARY, ARITHMETIC | Trait.Commutative],
  [Opcode.Sub]: ["sub", INTEGER_BINARY, ARITHMETIC],
  [Opcode.Mul]: ["mul", INTEGER_BINARY, ARITHMETIC | Trait.Commutative],
  [Opcode.SDiv]: ["sdiv", INTEGER_BINARY, ARITHMETIC | Trait.Divides | Trait.Slow],
  [Opcode.UDiv]: ["udiv", INTEGER_BINARY, ARITHMETIC | Trait.Divides | Trait.Slow],
  [Opcode.SRem]: ["srem", INTEGER_BINARY, ARITHMETIC | Trait.Divides | Trait.Slow],
  [Opcode.URem]: ["urem", INTEGER_BINARY, ARITHMETIC | Trait.Divides | Trait.Slow],
  [Opcode.And]: ["and", INTEGER_BINARY, ARITHMETIC | Trait.Commutative | Trait.Bitwise],
  [Opcode.Or]: ["or", INTEGER_BINARY, ARITHMETIC | Trait.Commutative | Trait.Bitwise],
  [Opcode.Xor]: ["xor", INTEGER_BINARY, ARITHMETIC | Trait.Commutative | Trait.Bitwise],
  [Opcode.Shl]: ["shl", INTEGER_BINARY, ARITHMETIC],
  [Opcode.LShr]: ["lshr", INTEGER_BINARY, ARITHMETIC],
  [Opcode.AShr]: ["ashr", INTEGER_BINARY, ARITHMETIC],
  [Opcode.Rotl]: ["rotl", INTEGER_BINARY, ARITHMETIC],
  [Opcode.Rotr]: ["rotr", INTEGER_BINARY, ARITHMETIC],
  [Opcode.SMulHi]: ["smulhi", INTEGER_BINARY, ARITHMETIC | Trait.Commutative],
  [Opcode.UMulHi]: ["umulhi", INTEGER_BINARY, ARITHMETIC | Trait.Commutative],
  [Opcode.SMin]: ["smin", INTEGER_BINARY, ARITHMETIC | Trait.Commutative],
  [Opcode.SMax]: ["smax", INTEGER_BINARY, ARITHMETIC | Trait.Commutative],
  [Opcode.UMin]: ["umin", INTEGER_BINARY, ARITHMETIC | Trait.Commutative],
  [Opcode.UMax]: ["umax", INTEGER_BINARY, ARITHMETIC | Trait.Commutative],
  [Opcode.Clz]: ["clz", INTEGER_UNARY, ARITHMETIC],
  [Opcode.Ctz]: ["ctz", INTEGER_UNARY, ARITHMETIC],
  [Opcode.ClzNonzero]: ["clz_nonzero", INTEGER_UNARY, ARITHMETIC],
  [Opcode.CtzNonzero]: ["ctz_nonzero", INTEGER_UNARY, ARITHMETIC],
  [Opcode.Popcnt]: ["popcnt", INTEGER_UNARY, ARITHMETIC],
  [Opcode.Bswap]: ["bswap", { ...INTEGER_UNARY, T: MULTIBYTE }, ARITHMETIC],
  [Opcode.BitReverse]: ["bitreverse", INTEGER_UNARY, ARITHMETIC | Trait.Slow],
  [Opcode.SAddOverflow]: ["sadd_overflow", CHECKED, ARITHMETIC],
  [Opcode.UAddOverflow]: ["uadd_overflow", CHECKED, ARITHMETIC],
  [Opcode.SSubOverflow]: ["ssub_overflow", CHECKED, ARITHMETIC],
  [Opcode.USubOverflow]: ["usub_overflow", CHECKED, ARITHMETIC],
  [Opcode.SMulOverflow]: ["smul_overflow", CHECKED, ARITHMETIC],
  [Opcode.UMulOverflow]: ["umul_overflow", CHECKED, ARITHMETIC],

  [Opcode.FAdd]: ["fadd", FLOAT_BINARY, ARITHMETIC],
  [Opcode.FSub]: ["fsub", FLOAT_BINARY, ARITHMETIC],
  [Opcode.FMul]: ["fmul", FLOAT_BINARY, ARITHMETIC],
  [Opcode.FDiv]: ["fdiv", FLOAT_BINARY, ARITHMETIC | Trait.Slow],
  [Opcode.FRem]: ["frem", FLOAT_BINARY, ARITHMETIC | Trait.Slow],
  [Opcode.CopySign]: ["copysign", FLOAT_BINARY, ARITHMETIC],
  [Opcode.FNeg]: ["fneg", FLOAT_UNARY, ARITHMETIC],
  [Opcode.FAbs]: ["fabs", FLOAT_UNARY, ARITHMETIC],
  [Opcode.Sqrt]: ["sqrt", FLOAT_UNARY, ARITHMETIC | Trait.Slow],
  [Opcode.Floor]: ["floor", FLOAT_UNARY, ARITHMETIC | Trait.Slow],
  [Opcode.Ceil]: ["ceil", FLOAT_UNARY, ARITHMETIC | Trait.Slow],
  [Opcode.FTrunc]: ["ftrunc", FLOAT_UNARY, ARITHMETIC | Trait.Slow],
  [Opcode.Nearest]: ["nearest", FLOAT_UNARY, ARITHMETIC | Trait.Slow],
  [Opcode.Fma]: ["fma", { ...FLOAT_UNARY, operands: ["T", "T", "T"] }, ARITHMETIC | Trait.Slow],

  [Opcode.Trunc]: ["trunc", conversion(INTEGER, INTEGER), CONVERSION | Trait.Resizes],
  [Opcode.ZExt]: ["zext", conversion(INTEGER, INTEGER), CONVERSION | Trait.Resizes],
  [Opcode.SExt]: ["sext", conversion(INTEGER, INTEGER), CONVERSION | Trait.Resizes],
  [Opcode.FPromote]: ["fpromote", conversion(FLOAT, FLOAT), CONVERSION],
  [Opcode.FDemote]: ["fdemote", conversion(FLOAT, FLOAT), CONVERSION],
  [Opcode.SIToF]: ["sitof", conversion(INTEGERS, FLOATS), CONVERSION],
  [Opcode.UIToF]: ["uitof", conversion(INTEGERS, FLOATS), CONVERSION | Trait.Slow],
  [Opcode.FToSI]: ["ftosi", conversion(FLOATS, INTEGERS), CONVERSION],
  [Opcode.FToUI]: ["ftoui", conversion(FLOATS, INTEGERS), CONVERSION | Trait.Slow],
  [Opcode.Bitcast]: ["bitcast", conversion(PLAIN, PLAIN), CONVERSION],

  [Opcode.Icmp]: ["icmp", comparison(COMPARABLE, INT_COND), COMPARISON],
  [Opcode.Fcmp]: ["fcmp", comparison(FLOAT, FLOAT_COND), COMPARISON],
  [Opcode.Select]: ["select", { operands: [I1, "T", "T"], results: ["T"], T: SELECTABLE }, PURE],
  [Opcode.PtrAdd]: ["ptradd", fixed([Ptr, I64], [Ptr]), PURE],
  [Opcode.Concat]: ["concat", fixed([I64, I64], [I128]), PURE],
  [Opcode.Split]: ["split", fixed([I128], [I64, I64]), PURE],
  [Opcode.ObjectSize]: ["object_size", fixed([Ptr], [I64]), PURE],
  [Opcode.Freeze]: ["freeze", shaped(PLAIN, ["T"], "T"), PURE],
  [Opcode.Crc32]: ["crc32", CRC, PURE | Trait.Slow],
  [Opcode.Crc32c]: ["crc32c", CRC, PURE | Trait.Slow],
  [Opcode.SelectorOf]: ["selector_of", fixed([Ptr], [I32]), PURE],
  // These two are not pure, since a collection changes which word a reference has.
  [Opcode.ToRef]: ["to_ref", fixed([I64], [Ref]), Trait.Instruction | Trait.Snapshot],
  [Opcode.FromRef]: ["from_ref", fixed([Ref], [I64]), Trait.Instruction | Trait.Snapshot],

  [Opcode.Splat]: ["splat", shaped(oneOf(I8, I16, I32, I64, F32, F64), ["T"], "vector"), MAKES_LANES],
  [Opcode.ExtractLane]: ["extract_lane", shaped(VECTOR, ["T", I32], "lane"), LANES],
  [Opcode.InsertLane]: ["insert_lane", shaped(VECTOR, ["T", "lane", I32], "T"), LANES],
  [Opcode.Shuffle]: ["shuffle", shaped(VECTOR, ["T", "T", I8x16], "T"), LANES],
  [Opcode.Swizzle]: ["swizzle", fixed([I8x16, I8x16], [I8x16]), LANES],
  [Opcode.VIcmp]: ["vicmp", { ...comparison(INTEGER_VECTOR, INT_COND), results: ["T"] }, LANES],
  [Opcode.VFcmp]: ["vfcmp", { ...comparison(oneOf(F32x4, F64x2), FLOAT_COND), results: ["mask"] }, LANES],
  [Opcode.BitSelect]: ["bitselect", shaped(VECTOR, ["mask", "T", "T"], "T"), MAKES_LANES],
  [Opcode.BitMask]: ["bitmask", shaped(INTEGER_VECTOR, ["T"], I32), LANES],
  [Opcode.VShl]: ["vshl", SHIFT_OF_ALL, LANES],
  [Opcode.VLShr]: ["vlshr", SHIFT_OF_ALL, LANES],
  [Opcode.VAShr]: ["vashr", SHIFT_OF_ALL, LANES],
  [Opcode.SAddSat]: ["sadd_sat", SATURATING, LANES | Trait.Commutative],
  [Opcode.UAddSat]: ["uadd_sat", SATURATING, LANES | Trait.Commutative],
  [Opcode.SSubSat]: ["ssub_sat", SATURATING, LANES],
  [Opcode.USubSat]: ["usub_sat", SATURATING, LANES],
  [Opcode.UAvg]: ["uavg", shaped(oneOf(I8x16, I16x8), ["T", "T"], "T"), LANES | Trait.Commutative],
  [Opcode.Dot]: ["dot", shaped(oneOf(I16x8), ["T", "T"], "wider"), LANES | Trait.Commutative],
  [Opcode.SExtLow]: ["sext_low", WIDENING, LANES],
  [Opcode.SExtHigh]: ["sext_high", WIDENING, LANES],
  [Opcode.ZExtLow]: ["zext_low", WIDENING, LANES],
  [Opcode.ZExtHigh]: ["zext_high", WIDENING, LANES],
  [Opcode.FPromoteLow]: ["fpromote_low", PROMOTING, LANES],
  [Opcode.FPromoteHigh]: ["fpromote_high", PROMOTING, LANES],
  [Opcode.SIToFLow]: ["sitof_low", fixed([I32x4], [F64x2]), LANES],
  [Opcode.Narrow]: ["narrow", { ...PACKING, T: oneOf(I16x8, I32x4, I64x2, F64x2) }, LANES],
  [Opcode.SNarrowSat]: ["snarrow_sat", PACKING, LANES],
  [Opcode.UNarrowSat]: ["unarrow_sat", PACKING, LANES],

  [Opcode.FrameAddress]: ["frame_address", fixed([], [Ptr]), Trait.Instruction | Trait.OwnsFrame],
  [Opcode.ReturnAddress]: ["return_address", fixed([], [Ptr]), Trait.Instruction | Trait.OwnsFrame],

  [Opcode.Load]: ["load", LOAD, Trait.Instruction],
  [Opcode.VolatileLoad]: ["volatile_load", LOAD, EFFECT],
  [Opcode.StackGuard]: ["stack_guard", fixed([], [I64]), EFFECT],
  [Opcode.Opaque]: ["opaque", { operands: ["T"], results: ["T"], T: PLAIN }, EFFECT],
  [Opcode.Store]: ["store", STORE, WRITE | Trait.Stores | Trait.TypedByOperand | Trait.Quiet],
  [Opcode.VolatileStore]: ["volatile_store", STORE, WRITE | Trait.Stores | Trait.TypedByOperand],
  [Opcode.AtomicLoad]: ["atomic_load", { ...LOAD, R: ATOMIC, keywords: [ORDERING] }, WRITE],
  [Opcode.AtomicStore]: ["atomic_store", { ...STORE, T: ATOMIC, keywords: [ORDERING] }, WRITE | Trait.Stores | Trait.TypedByOperand],
  [Opcode.AtomicRmw]: ["atomic_rmw", atomic([Ptr, "T"], ["T"], [ORDERING, RMW_OP]), WRITE],
  [Opcode.CmpXchg]: ["cmpxchg", atomic([Ptr, "T", "T"], ["T", I1], [ORDERING]), WRITE],
  [Opcode.Fence]: ["fence", { ...BARE, keywords: [ORDERING] }, WRITE],
  [Opcode.Barrier]: ["barrier", BARE, WRITE],
  [Opcode.Breakpoint]: ["breakpoint", BARE, WRITE],
  [Opcode.Pause]: ["pause", BARE, WRITE],
  [Opcode.Prefetch]: ["prefetch", fixed([Ptr]), EFFECT | Trait.Quiet],
  [Opcode.LifetimeStart]: ["lifetime_start", fixed([Ptr]), WRITE | Trait.Marker | Trait.Quiet],
  [Opcode.LifetimeEnd]: ["lifetime_end", fixed([Ptr]), WRITE | Trait.Marker | Trait.Quiet],
  [Opcode.MemCopy]: ["memcpy", fixed([Ptr, Ptr, I64]), WRITE | Trait.Bulk | Trait.Quiet],
  [Opcode.MemMove]: ["memmove", fixed([Ptr, Ptr, I64]), WRITE | Trait.Bulk | Trait.Quiet],
  [Opcode.MemSet]: ["memset", fixed([Ptr, I8, I64]), WRITE | Trait.Bulk | Trait.Quiet],
  [Opcode.Alloca]: ["alloca", fixed([I64], [Ptr]), WRITE | Trait.OwnsFrame],
  [Opcode.StackSave]: ["stack_save", fixed([], [Ptr]), WRITE | Trait.OwnsFrame],
  [Opcode.StackRestore]: ["stack_restore", fixed([Ptr]), WRITE | Trait.OwnsFrame],
  [Opcode.VaStart]: ["va_start", fixed([Ptr]), WRITE | Trait.OwnsFrame],
  [Opcode.VaCopy]: ["va_copy", fixed([Ptr, Ptr]), WRITE | Trait.ReadsVaList],
  [Opcode.VaArg]: ["va_arg", LOAD, WRITE | Trait.ReadsVaList],
  [Opcode.VaStruct]: ["va_struct", fixed([Ptr, Ptr]), WRITE | Trait.ReadsVaList],
  [Opcode.Call]: ["call", BARE, WRITE],

  [Opcode.Jump]: ["jump", BARE, TERMINATOR],
  [Opcode.BrIf]: ["br_if", fixed([I1]), TERMINATOR],
  [Opcode.Switch]: ["switch", { operands: ["T"], results: [], T: INTEGER }, TERMINATOR],
  [Opcode.BrIndirect]: ["br_indirect", fixed([Ptr]), TERMINATOR],
  [Opcode.Return]: ["return", BARE, TERMINATOR],
  [Opcode.Throw]: ["throw", fixed([I64]), TERMINATOR | Trait.Writes],
  [Opcode.Trap]: ["trap", BARE, TERMINATOR],
  [Opcode.Unreachable]: ["unreachable", BARE, TERMINATOR],
};

export const OPCODES: readonly Opcode[] = Object.keys(ROWS).map(Number);
/** By opcode. */
export const TRAITS: Int32Array = Int32Array.from(OPCODES, (opcode) => ROWS[opcode][2]);

/** Whether it has any of the traits. */
export function has(opcode: Opcode, traits: Trait): boolean {
  return (TRAITS[opcode] & traits) !== 0;
}

/** The operation's name in the text form. */
export function mnemonic(opcode: Opcode): string {
  return ROWS[opcode][0];
}

export function formOf(opcode: Opcode): Form {
  return ROWS[opcode][1];
}

export function isValueType(type: Type): boolean {
  return ANY.has(type);
}

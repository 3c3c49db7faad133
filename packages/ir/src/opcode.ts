/** The operations. spec/01-ir.md defines each. Their order means nothing: form.ts has a row for each. */
export enum Opcode {
  // Values that are not instructions.
  Const,
  WideConst,
  SymbolAddr,
  SlotAddr,
  Param,
  /** The second or a later result of an instruction. */
  Result,
  /** A value that stands for another until `Func.resolveAliases`. */
  Alias,

  Add,
  Sub,
  Mul,
  SDiv,
  UDiv,
  SRem,
  URem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  Rotl,
  Rotr,
  SMulHi,
  UMulHi,
  SMin,
  SMax,
  UMin,
  UMax,

  Clz,
  Ctz,
  ClzNonzero,
  CtzNonzero,
  Popcnt,
  Bswap,
  BitReverse,

  SAddOverflow,
  UAddOverflow,
  SSubOverflow,
  USubOverflow,
  SMulOverflow,
  UMulOverflow,

  FAdd,
  FSub,
  FMul,
  FDiv,
  FRem,
  CopySign,

  FNeg,
  FAbs,
  Sqrt,
  Floor,
  Ceil,
  FTrunc,
  Nearest,

  Fma,

  Trunc,
  ZExt,
  SExt,
  FPromote,
  FDemote,
  SIToF,
  UIToF,
  FToSI,
  FToUI,
  Bitcast,

  Icmp,
  Fcmp,
  Select,
  PtrAdd,
  Concat,
  Split,
  ObjectSize,
  Freeze,
  Crc32,
  Crc32c,
  SelectorOf,
  ToRef,
  FromRef,

  Splat,
  ExtractLane,
  InsertLane,
  Shuffle,
  Swizzle,
  VIcmp,
  VFcmp,
  BitSelect,
  BitMask,
  VShl,
  VLShr,
  VAShr,
  SAddSat,
  UAddSat,
  SSubSat,
  USubSat,
  UAvg,
  Dot,
  SExtLow,
  SExtHigh,
  ZExtLow,
  ZExtHigh,
  FPromoteLow,
  FPromoteHigh,
  SIToFLow,
  Narrow,
  SNarrowSat,
  UNarrowSat,

  FrameAddress,
  ReturnAddress,
  Load,

  VolatileLoad,
  StackGuard,
  Opaque,
  Store,
  VolatileStore,
  AtomicLoad,
  AtomicStore,
  AtomicRmw,
  CmpXchg,
  Fence,
  Barrier,
  Breakpoint,
  Pause,
  Prefetch,
  LifetimeStart,
  LifetimeEnd,
  MemCopy,
  MemMove,
  MemSet,
  Alloca,
  StackSave,
  StackRestore,
  VaStart,
  VaCopy,
  VaArg,
  VaStruct,
  Call,

  Jump,
  BrIf,
  Switch,
  BrIndirect,
  Return,
  Throw,
  Trap,
  Unreachable,
}

/** The conditions of `icmp`. A condition and its negation differ in the lowest bit. */
export enum IntCond {
  Eq,
  Ne,
  Slt,
  Sge,
  Sgt,
  Sle,
  Ult,
  Uge,
  Ugt,
  Ule,
}

export interface IntCondFacts {
  /** How it reads its operands, where that makes a difference. */
  readonly order: "none" | "signed" | "unsigned";
  /** The condition that holds of the operands the other way round, and the same one without a sign. */
  readonly mirrored: IntCond;
  readonly unsigned: IntCond;
}

export const INT_CONDS: Readonly<Record<IntCond, IntCondFacts>> = {
  [IntCond.Eq]: { order: "none", mirrored: IntCond.Eq, unsigned: IntCond.Eq },
  [IntCond.Ne]: { order: "none", mirrored: IntCond.Ne, unsigned: IntCond.Ne },
  [IntCond.Slt]: { order: "signed", mirrored: IntCond.Sgt, unsigned: IntCond.Ult },
  [IntCond.Sge]: { order: "signed", mirrored: IntCond.Sle, unsigned: IntCond.Uge },
  [IntCond.Sgt]: { order: "signed", mirrored: IntCond.Slt, unsigned: IntCond.Ugt },
  [IntCond.Sle]: { order: "signed", mirrored: IntCond.Sge, unsigned: IntCond.Ule },
  [IntCond.Ult]: { order: "unsigned", mirrored: IntCond.Ugt, unsigned: IntCond.Ult },
  [IntCond.Uge]: { order: "unsigned", mirrored: IntCond.Ule, unsigned: IntCond.Uge },
  [IntCond.Ugt]: { order: "unsigned", mirrored: IntCond.Ult, unsigned: IntCond.Ugt },
  [IntCond.Ule]: { order: "unsigned", mirrored: IntCond.Uge, unsigned: IntCond.Ule },
};

export function isEquality(cond: IntCond): boolean {
  return cond === IntCond.Eq || cond === IntCond.Ne;
}

/** The conditions of `fcmp`. With a NaN operand, `O` conditions are false and `U` conditions are true. */
export enum FloatCond {
  Oeq,
  Une,
  Olt,
  Uge,
  Ogt,
  Ule,
  Ole,
  Ugt,
  Oge,
  Ult,
  One,
  Ueq,
  Ord,
  Uno,
}

export enum Ordering {
  Relaxed,
  Acquire,
  Release,
  AcqRel,
  SeqCst,
}

/** What `atomic_rmw` stores, given the old value and its operand. */
export enum RmwOp {
  Xchg,
  Add,
  Sub,
  And,
  Or,
  Xor,
  Nand,
  SMin,
  SMax,
  UMin,
  UMax,
}

export enum CallFlag {
  None = 0,
  /** The callee may return again later, as `setjmp` does. */
  ReturnsTwice = 1 << 0,
  /** The callee takes over this frame. The `return` of its results must come next. */
  Tail = 1 << 1,
  /** With `Tail`: it stays an ordinary call where the conventions leave no other way. */
  Optional = 1 << 2,
  /** A promise that no roots are visited before it returns, so that references may stay in registers. */
  NoCollect = 1 << 3,
}

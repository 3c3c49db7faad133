/** LLVM's keywords, and the trie that recognises one in a single pass over its bytes. */

/** A member from `Add` on is spelled as its name in lower case. The ones before it stand for `GROUPS` of words. */
export enum Keyword {
  /** Not a keyword, or not a word at all. */
  None,
  /** Any word that a colon follows. */
  BlockLabel,
  /** A promise about an instruction, which allows optimisations and demands nothing. */
  Flag,
  /** The same for a parameter or a function. */
  Hint,
  /** The function attributes that guide the inliner and the layout. */
  AlwaysInline,
  InlineHint,
  NoInline,
  Cold,
  ReturnsTwice,
  UnsupportedParamAttribute,
  UnsupportedFunctionAttribute,
  StackProtector,
  CConvention,
  FastConvention,
  ColdConvention,
  TailConvention,
  Win64Convention,
  SysVConvention,
  MsvcPad,
  UnsupportedType,
  UnsupportedProperty,
  UnsupportedConstant,
  AsmOption,
  Tail,
  UseListOrder,
  NoCfi,
  Zero,
  Relaxed,
  AcqRel,
  Half,
  Fp80,
  VaArg,
  IncrementWrap,
  DecrementWrap,
  Mergeable,
  ExternWeak,
  AvailableExternally,
  DsoLocal,
  DllImport,
  DllExport,
  ThreadLocal,
  /** A property of a symbol that has no effect on the code. */
  SymbolHint,
  ExternallyInitialized,
  SourceFilename,
  SeqCst,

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

  FAdd,
  FSub,
  FMul,
  FDiv,
  FRem,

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

  Oeq,
  Une,
  Olt,
  Ogt,
  Ole,
  Oge,
  One,
  Ueq,
  Ord,
  Uno,

  Trunc,
  ZExt,
  SExt,
  FpTrunc,
  FpExt,
  FpToUI,
  FpToSI,
  UIToFp,
  SIToFp,
  PtrToInt,
  IntToPtr,
  Bitcast,

  FNeg,
  Icmp,
  Fcmp,
  Select,
  Freeze,
  Phi,
  Call,
  NoTail,
  Alloca,
  Load,
  Store,
  GetElementPtr,
  Fence,
  CmpXchg,
  AtomicRmw,
  ExtractValue,
  InsertValue,
  ExtractElement,
  InsertElement,
  ShuffleVector,
  LandingPad,
  Br,
  Invoke,
  Switch,
  IndirectBr,
  CallBr,
  Ret,
  /** It is read together with its `ret`, so it ends a block. */
  MustTail,
  Resume,
  Unreachable,

  Void,
  Ptr,
  Float,
  Double,
  Fp128,
  Label,
  Metadata,
  Opaque,
  X,

  True,
  False,
  Null,
  C,
  BlockAddress,

  To,
  InRange,
  Align,
  AddrSpace,
  AddrSpaceCast,
  Volatile,
  Atomic,
  SyncScope,
  Acquire,
  Release,
  Xchg,
  Nand,
  Max,
  Min,
  UMax,
  UMin,
  FMax,
  FMin,
  Splat,
  Asm,
  SignExt,
  ZeroExt,
  ByVal,
  SRet,

  Define,
  Personality,
  Unwind,
  Cleanup,
  Catch,
  Filter,
  Declare,
  Attributes,
  Target,
  Triple,
  DataLayout,
  Module,
  Type,
  Comdat,
  Global,
  Constant,
  Alias,
  IFunc,
  Section,
  Private,
  Internal,
  External,
  Weak,
  Common,
  Appending,
  Hidden,
  Protected,
}

const GROUPS: readonly (readonly [Keyword, string])[] = [
  [Keyword.Flag, "nuw nsw nusw exact disjoint nneg samesign inbounds fast nnan ninf nsz arcp contract afn reassoc"],
  [
    Keyword.Hint,
    "noundef nonnull noalias nocapture captures readonly readnone writeonly writable returned immarg nofree range " +
      "dereferenceable dereferenceable_or_null nofpclass dead_on_unwind initializes allocalign allocptr elementtype " +
      "nounwind uwtable optnone optsize minsize optdebug hot noreturn " +
      "norecurse nosync nocallback willreturn mustprogress speculatable memory argmemonly inaccessiblememonly " +
      "inaccessiblemem_or_argmemonly allockind allocsize builtin nobuiltin nomerge noduplicate convergent " +
      "nonlazybind noprofile skipprofile null_pointer_is_valid vscale_range nocf_check strictfp nosanitize_bounds " +
      "nosanitize_coverage disable_sanitizer_instrumentation nocreateundeforpoison dead_on_return noext " +
      "nodivergencesource optforfuzzing coro_only_destroy_when_complete nooutline",
  ],
  [Keyword.UnsupportedParamAttribute, "inreg nest inalloca preallocated byref swiftself swiftasync swifterror"],
  [
    Keyword.UnsupportedFunctionAttribute,
    "naked alignstack noredzone noimplicitfloat safestack shadowcallstack speculative_load_hardening " +
      "fn_ret_thunk_extern presplitcoroutine sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag " +
      "sanitize_thread sanitize_type sanitize_realtime sanitize_numerical_stability jumptable hybrid_patchable",
  ],
  [Keyword.StackProtector, "ssp sspstrong sspreq"],
  [Keyword.CConvention, "ccc"],
  [Keyword.FastConvention, "fastcc"],
  [Keyword.ColdConvention, "coldcc"],
  [Keyword.TailConvention, "tailcc"],
  [Keyword.Win64Convention, "win64cc"],
  [Keyword.SysVConvention, "x86_64_sysvcc"],
  [Keyword.MsvcPad, "catchswitch catchpad catchret cleanuppad cleanupret"],
  [Keyword.UnsupportedType, "ppc_fp128 x86_mmx x86_amx token vscale"],
  [Keyword.UnsupportedProperty, "gc prefix prologue partition code_model sanitize_address_dyninit"],
  [Keyword.UnsupportedConstant, "dso_local_equivalent ptrauth"],
  [Keyword.AsmOption, "sideeffect inteldialect"],
  [Keyword.Tail, "tail"],
  [Keyword.UseListOrder, "uselistorder uselistorder_bb"],
  [Keyword.NoCfi, "no_cfi"],
  [Keyword.Zero, "zeroinitializer undef poison"],
  [Keyword.Relaxed, "unordered monotonic"],
  [Keyword.AcqRel, "acq_rel"],
  [Keyword.SeqCst, "seq_cst"],
  [Keyword.Half, "half bfloat"],
  [Keyword.Fp80, "x86_fp80"],
  [Keyword.VaArg, "va_arg"],
  [Keyword.IncrementWrap, "uinc_wrap"],
  [Keyword.DecrementWrap, "udec_wrap"],
  [Keyword.AlwaysInline, "alwaysinline"],
  [Keyword.InlineHint, "inlinehint"],
  [Keyword.NoInline, "noinline"],
  [Keyword.Cold, "cold"],
  [Keyword.ReturnsTwice, "returns_twice"],
  [Keyword.Mergeable, "weak_odr linkonce linkonce_odr"],
  [Keyword.ExternWeak, "extern_weak"],
  [Keyword.AvailableExternally, "available_externally"],
  [Keyword.DsoLocal, "dso_local"],
  [Keyword.DllImport, "dllimport"],
  [Keyword.DllExport, "dllexport"],
  [Keyword.ThreadLocal, "thread_local"],
  [
    Keyword.SymbolHint,
    "default dso_preemptable unnamed_addr local_unnamed_addr no_sanitize_address no_sanitize_hwaddress",
  ],
  [Keyword.ExternallyInitialized, "externally_initialized"],
  [Keyword.SourceFilename, "source_filename"],
];

/**
 * A state of the trie is the index of its row. Column 0 holds the keyword that ends there, and each other column the
 * next state. Row 0 is the dead state and row 1 the root.
 */
export enum Trie {
  Columns = 40,
  Rows = 2048,
}

/** The trie's column for each byte of a word or a name, and 0 for every other byte. */
export const WORD_COLUMN = new Uint8Array(256);
export const KEYWORD_TRIE = new Int32Array(Trie.Rows * Trie.Columns);

function buildTrie(): void {
  const inKeywords = "abcdefghijklmnopqrstuvwxyz0123456789_";
  for (let index = 0; index < inKeywords.length; index++) WORD_COLUMN[inKeywords.charCodeAt(index)] = index + 1;
  for (const other of "ABCDEFGHIJKLMNOPQRSTUVWXYZ$.-") WORD_COLUMN[other.charCodeAt(0)] = inKeywords.length + 1;

  let newest: number = Trie.Columns;
  const insert = (word: string, keyword: Keyword): void => {
    let state: number = Trie.Columns;
    for (let index = 0; index < word.length; index++) {
      state = KEYWORD_TRIE[state + WORD_COLUMN[word.charCodeAt(index)]] ||= newest += Trie.Columns;
    }
    KEYWORD_TRIE[state] = keyword;
  };
  for (let keyword = Keyword.Add; keyword in Keyword; keyword++) insert(spelling(keyword), keyword);
  for (const [keyword, words] of GROUPS) for (const word of words.split(" ")) insert(word, keyword);
  if (newest >= KEYWORD_TRIE.length) throw new Error("the keyword trie needs more rows");
}
buildTrie();

export function spelling(keyword: Keyword): string {
  return Keyword[keyword].toLowerCase();
}

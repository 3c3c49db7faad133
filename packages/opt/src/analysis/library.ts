/** The functions of the C library that the optimiser knows. A call is of one only if it has the types given here. */
import { Opcode, type Signature, Type } from "@rucc/ir";

export interface LibraryFunction {
  readonly name: string;
  readonly result: Type;
  readonly params: readonly Type[];
  /** What it may write that the program can see. */
  readonly writes: "nothing" | "errno" | "anything";
  /** Whether its result is a new object. */
  readonly allocates?: true;
  /** The operation that gives its result, or that it is. */
  readonly opcode?: Opcode;
}

const { I32, I64, F32, F64, Ptr } = Type;

function listFunctions(): LibraryFunction[] {
  const reading = (name: string, result: Type, ...params: Type[]): LibraryFunction => ({
    name,
    result,
    params,
    writes: "nothing",
  });
  const bulk = (name: string, opcode: Opcode, source: Type): LibraryFunction => ({
    ...reading(name, Ptr, Ptr, source, I64),
    writes: "anything",
    opcode,
  });
  const math = (names: string, arity: number, facts: Partial<LibraryFunction>): LibraryFunction[] =>
    names.split(" ").flatMap((name) =>
      [F64, F32].map((type) => ({
        ...reading(type === F32 ? `${name}f` : name, type, ...new Array<Type>(arity).fill(type)),
        ...facts,
      })),
    );
  return [
    reading("strlen", I64, Ptr),
    reading("strcmp", I32, Ptr, Ptr),
    ...["memcmp", "bcmp", "strncmp"].map((name) => reading(name, I32, Ptr, Ptr, I64)),
    reading("abs", I32, I32),
    ...["labs", "llabs"].map((name) => reading(name, I64, I64)),
    // A program may replace these two, and count its calls in any variable.
    { ...reading("malloc", Ptr, I64), writes: "anything", allocates: true },
    { ...reading("calloc", Ptr, I64, I64), writes: "anything", allocates: true },
    bulk("memcpy", Opcode.MemCopy, Ptr),
    bulk("memmove", Opcode.MemMove, Ptr),
    bulk("memset", Opcode.MemSet, I32),
    ...math("fabs", 1, { opcode: Opcode.FAbs }),
    ...math("sqrt", 1, { writes: "errno", opcode: Opcode.Sqrt }),
    ...math("sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10 cbrt", 1, { writes: "errno" }),
    ...math("pow atan2 fmod hypot", 2, { writes: "errno" }),
  ];
}

let byName: Map<string, LibraryFunction> | undefined;

export function libraryFunctionNamed(name: string): LibraryFunction | undefined {
  return (byName ??= new Map(listFunctions().map((each) => [each.name, each]))).get(name);
}

export function suits({ result, params }: LibraryFunction, signature: Signature): boolean {
  if (signature.namedCount !== undefined || signature.convention !== undefined) return false;
  if (signature.results.length !== 1 || signature.results[0].type !== result) return false;
  return (
    signature.params.length === params.length &&
    signature.params.every(({ kind, type }, at) => kind === "scalar" && type === params[at])
  );
}

/** What is certain of a module's data and functions: nothing that the linker could replace. */
import { type DataDefinition, type Func, type GlobalSymbol, type Inst, type Module, NO_VALUE, Opcode } from "@rucc/ir";
import { CallFlag, Type, type Value } from "@rucc/ir";
import { bitsOf, isInteger, sizeOf } from "@rucc/ir/internal";
import type { OptimiseOptions } from "../options.ts";
import { type LibraryFunction, libraryFunctionNamed, suits } from "./library.ts";

export class Globals {
  private readonly module: Module | undefined;
  private definitions: Map<GlobalSymbol, DataDefinition> | undefined = undefined;

  private readonly isTaken: OptimiseOptions["isTaken"];
  private readonly library = new Map<GlobalSymbol, LibraryFunction | undefined>();
  /** The functions that have been found to write nothing that outlives a call. */
  readonly readOnly = new Set<GlobalSymbol>();

  constructor(module?: Module, isTaken?: OptimiseOptions["isTaken"]) {
    this.module = module;
    this.isTaken = isTaken;
  }

  libraryCallee(func: Func, call: Inst): LibraryFunction | undefined {
    const symbol = calleeOf(func, call);
    if (symbol === undefined || symbol.defined || symbol.noBuiltins || func.symbol.noBuiltins) return undefined;
    if (!this.library.has(symbol)) {
      const known =
        symbol.linkage === "external" ? libraryFunctionNamed(this.module?.names.text(symbol.name) ?? "") : undefined;
      this.library.set(symbol, known && this.isTaken?.(known.name) !== true ? known : undefined);
    }
    const known = this.library.get(symbol);
    return known && suits(known, func.callSignature(call)) ? known : undefined;
  }

  allocates(func: Func, call: Inst): boolean {
    return this.libraryCallee(func, call)?.allocates === true;
  }

  /** Whether a call can change a value of this type in memory, or by default of any. */
  mayWrite(func: Func, call: Inst, type = Type.I32): boolean {
    const symbol = calleeOf(func, call);
    if (symbol === undefined || func.callSignature(call).params.at(0)?.kind === "sret") return true;
    if (symbol.readOnly || this.readOnly.has(symbol)) return false;
    const writes = this.libraryCallee(func, call)?.writes ?? "anything";
    return writes === "errno" ? isInteger(type) && sizeOf(type) <= 4 : writes === "anything";
  }

  /** Whether references may have other words after an instruction than before it. */
  mayCollect(func: Func, inst: Inst): boolean {
    const isCall = func.opcode(inst) === Opcode.Call;
    return isCall && (func.callFlags(inst) & CallFlag.NoCollect) === 0 && this.mayWrite(func, inst);
  }

  /** The length of a constant string, or undefined. */
  lengthOfString(func: Func, address: Value): number | undefined {
    const data = func.opcode(address) === Opcode.SymbolAddr ? this.dataOf(func.symbolOf(address)) : undefined;
    const start = func.symbolOffset(address);
    if (data?.constant !== true || data.relocations.length > 0 || start < 0) return undefined;
    const zero = data.bytes.indexOf(0, start);
    const end = zero === -1 ? Math.max(data.bytes.length, start) : zero;
    return end < data.size ? end - start : undefined;
  }

  /** The object that a symbol is sure to name. An alias has none, so two symbols that have one never overlap. */
  dataOf(symbol: GlobalSymbol): DataDefinition | undefined {
    if (symbol.linkage === "weak" || symbol.linkage === "common") return undefined;
    this.definitions ??= new Map(this.module?.data.map((data) => [data.symbol, data]));
    return this.definitions.get(symbol);
  }

  /** What a load from a symbol's address gives, or NO_VALUE if that is not a constant. */
  load(func: Func, type: Type, address: Value): Value {
    const data = this.dataOf(func.symbolOf(address));
    const start = func.symbolOffset(address);
    const end = start + sizeOf(type);
    if (data?.constant !== true || start < 0 || end > data.size || bitsOf(type) > 64) return NO_VALUE;

    const relocation = data.relocations.at(firstRelocationPast(data, start));
    if (relocation !== undefined && relocation.offset < end) {
      const { offset, symbol, addend, base } = relocation;
      const isAddress = type === Type.Ptr && offset === start && base === undefined && isNearOffset(addend);
      return isAddress ? func.symbolAddress(symbol, addend) : NO_VALUE;
    }
    let bits = 0n;
    for (let at = end - 1; at >= start; at--) bits = (bits << 8n) | BigInt(data.bytes.at(at) ?? 0);
    return func.constantFromBits(type, bits);
  }
}

/** The function that a call names, if it does. */
export function calleeOf(func: Func, call: Inst): GlobalSymbol | undefined {
  const address = func.arg(call, 0);
  return func.opcode(address) === Opcode.SymbolAddr && func.symbolOffset(address) === 0
    ? func.symbolOf(address)
    : undefined;
}

/** Whether an offset can join a symbol's address with no fear that the sum is out of a relocation's reach. */
export function isNearOffset(offset: number): boolean {
  return Math.abs(offset) < 1 << 24;
}

function firstRelocationPast({ relocations }: DataDefinition, offset: number): number {
  let low = 0;
  for (let high = relocations.length; low < high;) {
    const middle = (low + high) >> 1;
    if (relocations[middle].offset + relocations[middle].size > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

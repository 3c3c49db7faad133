/** An address or an i64 as a sum of multiples of other values, and a constant. It is exact modulo 2^64. */
import { type Func, type GlobalSymbol, NO_VALUE, Opcode, type Value } from "@rucc/ir";
import { signedValue } from "../analysis/ranges.ts";

const MAX_STEPS = 32;

export class LinearSum {
  /** Each factor is other than 0. */
  readonly terms = new Map<Value, bigint>();
  constant = 0n;
  private readonly func: Func;
  private readonly opens: (value: Value) => boolean;
  /** The first address of each symbol that has been met, which stands for them all. */
  private readonly symbols = new Map<GlobalSymbol, Value>();
  private steps = 0;

  /** A value that `opens` refuses is a term, unless it only adds a constant. */
  constructor(func: Func, opens: (value: Value) => boolean = () => true) {
    this.func = func;
    this.opens = opens;
  }

  add(value: Value, factor = 1n): this {
    const { func } = this;
    const opcode = func.opcode(value);
    const right = func.argCount(value) === 2 ? func.arg(value, 1) : NO_VALUE;
    const number = right !== NO_VALUE && func.opcode(right) === Opcode.Const ? signedValue(func, right) : undefined;
    const isSum = opcode === Opcode.Add || opcode === Opcode.PtrAdd;
    if (opcode === Opcode.Const) this.addConstant(signedValue(func, value) * factor);
    else if (opcode === Opcode.SymbolAddr) this.addSymbol(value, factor);
    else if (++this.steps > MAX_STEPS || !((isSum && number !== undefined) || this.opens(value)))
      this.addTerm(value, factor);
    else if (isSum || opcode === Opcode.Sub) this.add(func.arg(value, 0), factor).add(right, isSum ? factor : -factor);
    else if (opcode === Opcode.Mul && number !== undefined) this.add(func.arg(value, 0), factor * number);
    else if (opcode === Opcode.Shl && number !== undefined && number >= 0n && number < 64n)
      this.add(func.arg(value, 0), factor << number);
    else this.addTerm(value, factor);
    return this;
  }

  private addSymbol(address: Value, factor: bigint): void {
    const { func, symbols } = this;
    const first = symbols.get(func.symbolOf(address)) ?? address;
    symbols.set(func.symbolOf(address), first);
    this.addConstant(BigInt(func.symbolOffset(address) - func.symbolOffset(first)) * factor);
    this.addTerm(first, factor);
  }

  private addConstant(number: bigint): void {
    this.constant = BigInt.asIntN(64, this.constant + number);
  }

  private addTerm(value: Value, factor: bigint): void {
    const total = BigInt.asIntN(64, (this.terms.get(value) ?? 0n) + factor);
    if (total === 0n) this.terms.delete(value);
    else this.terms.set(value, total);
  }
}

/** How far the second address is past the first, if that is a constant. */
export function distanceBetween(func: Func, first: Value, second: Value): bigint | undefined {
  const { terms, constant } = new LinearSum(func).add(second).add(first, -1n);
  return terms.size === 0 ? constant : undefined;
}

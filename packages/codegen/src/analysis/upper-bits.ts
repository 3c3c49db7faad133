/**
 * Which narrow integers are in fact extended in their registers, with zeros or with their sign, so that extending them takes
 * no instruction.
 *
 * The architecture says which operations leave them so, and a convention may promise it of what is passed. The allocator
 * moves whole registers, so a block's parameter is clean if all its arguments are.
 */
import { EMPTY_TABLE, filled } from "@rucc/base/internal";
import { type Block, type Func, type Inst, NO_BLOCK, NO_VALUE, Opcode, type Param, Type, type Value } from "@rucc/ir";
import { bitsOf, isInteger, Trait } from "@rucc/ir/internal";

/** How far to look through bitwise operations, and how many sweeps the parameters have to settle in. */
const MAX_DEPTH = 3;
const MAX_SWEEPS = 6;

/** Whether the instructions for an operation always extend a result of a type narrower than a register. */
export type Leaves = (opcode: Opcode, type: Type) => boolean;

abstract class UpperBits {
  protected func!: Func;
  private readonly leaves: Leaves;
  /** Whether a bool can be clean, as it is where a compare gives 0 or 1 in a whole register. */
  private readonly hasCleanBools: boolean;
  private readonly trustsCalls: boolean;
  /** By parameter, 1 once it is known that an argument may not be clean. */
  private dirty = EMPTY_TABLE;
  private hasParams = false;

  constructor(leaves: Leaves, trustsCalls: boolean) {
    this.leaves = leaves;
    this.hasCleanBools = leaves(Opcode.Icmp, Type.I1);
    this.trustsCalls = trustsCalls;
  }

  /** Whether it is clean for a reason that holds on every machine. */
  protected abstract isCleanAnyway(value: Value): boolean;
  /** Whether an `and` with it is clean, whatever the other operand is. */
  protected abstract isMask(value: Value, depth: number): boolean;
  protected abstract isPromised(param: Param): boolean;

  begin(func: Func): void {
    this.func = func;
    this.hasParams = false;
  }

  isClean(value: Value, depth = MAX_DEPTH): boolean {
    const { func } = this;
    const opcode = func.opcode(value);
    const type = func.type(value);
    if (type === Type.I1 && !this.hasCleanBools) return false;
    if (opcode === Opcode.Param) return this.isCleanParam(value);
    if (opcode === Opcode.Call) {
      const result = func.callSignature(value as number as Inst).results.at(0);
      return this.trustsCalls && result !== undefined && this.isPromised(result);
    }
    if (this.leaves(opcode, type) || this.isCleanAnyway(value)) return true;
    if (depth === 0 || !(opcode === Opcode.Select || func.is(value, Trait.Bitwise))) return false;
    const last = func.argCount(value) - 1;
    const [left, right] = [func.arg(value, last - 1), func.arg(value, last)];
    if (opcode === Opcode.And && (this.isMask(right, depth - 1) || this.isMask(left, depth - 1))) return true;
    return this.isClean(right, depth - 1) && this.isClean(left, depth - 1);
  }

  private isCleanParam(param: Value): boolean {
    if (!this.hasParams) this.findDirtyParams();
    return this.dirty[param] === 0;
  }

  private findDirtyParams(): void {
    const { func } = this;
    this.hasParams = true;
    this.dirty = filled(this.dirty, func.nodeCount, 0);
    for (let param = func.firstParam(func.entry), index = 0; param !== NO_VALUE; param = func.nextParam(param), index++)
      this.dirty[param] = Number(!this.trustsCalls || !this.isPromised(func.signature.params[index]));
    for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
      let changed = false;
      for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block))
        changed = this.passOn(block) || changed;
      if (!changed) return;
    }
    this.dirty.fill(1, 0, func.nodeCount);
  }

  private passOn(block: Block): boolean {
    const { func, dirty } = this;
    const terminator = func.lastInst(block);
    let changed = false;
    for (let index = 0; index < func.edgeCount(terminator); index++) {
      const edge = func.edge(terminator, index);
      let param = func.firstParam(func.edgeTarget(edge));
      for (let arg = 0; param !== NO_VALUE; arg++, param = func.nextParam(param)) {
        if (dirty[param] === 1 || !isNarrow(func.type(param)) || this.isClean(func.edgeArg(edge, arg))) continue;
        dirty[param] = 1;
        changed = true;
      }
    }
    return changed;
  }
}

export class ZeroBits extends UpperBits {
  /** An extension that is dropped leaves its operand as it is, and that is then clean. */
  protected isCleanAnyway(value: Value): boolean {
    const opcode = this.func.opcode(value);
    return opcode === Opcode.ZExt || (opcode === Opcode.Const && this.func.constantLow(value) >= 0);
  }

  protected isMask(value: Value, depth: number): boolean {
    return this.isClean(value, depth);
  }

  protected isPromised(param: Param): boolean {
    return param.kind === "scalar" && param.extension === "zext" && bitsOf(param.type) < 32;
  }
}

export class SignBits extends UpperBits {
  protected isCleanAnyway(value: Value): boolean {
    const { func } = this;
    const opcode = func.opcode(value);
    if (opcode === Opcode.Trunc) return func.type(value) === Type.I32 && this.fitsIn32Bits(func.arg(value, 0));
    return opcode === Opcode.Const || opcode === Opcode.SExt || opcode === Opcode.ZExt;
  }

  protected isMask(value: Value): boolean {
    const { func } = this;
    return func.opcode(value) === Opcode.ZExt || (func.isInt32(value) && func.constantLow(value) >= 0);
  }

  /** A narrower one may be on the stack, and is loaded from there with zeros. */
  protected isPromised(param: Param): boolean {
    return param.kind === "scalar" && param.extension === "sext" && param.type === Type.I32;
  }

  private fitsIn32Bits(word: Value): boolean {
    const { func } = this;
    if (func.argCount(word) !== 2 || !func.isInt32(func.arg(word, 1))) return false;
    const [opcode, constant] = [func.opcode(word), func.constantLow(func.arg(word, 1))];
    if (opcode === Opcode.And) return constant >= 0;
    return constant < 64 && (opcode === Opcode.AShr ? constant >= 32 : opcode === Opcode.LShr && constant > 32);
  }
}

function isNarrow(type: Type): boolean {
  return isInteger(type) && bitsOf(type) <= 32;
}

/** x86's `bsf` of 0 leaves its destination alone, so the counts are not among these. */
const WHOLE_RESULTS = new Set([
  ...[Opcode.Const, Opcode.Add, Opcode.Sub, Opcode.Mul, Opcode.SDiv, Opcode.UDiv, Opcode.SRem, Opcode.URem],
  ...[Opcode.And, Opcode.Or, Opcode.Xor, Opcode.Shl, Opcode.LShr, Opcode.AShr, Opcode.Rotl, Opcode.Rotr],
  ...[Opcode.SMulHi, Opcode.UMulHi, Opcode.SMin, Opcode.SMax, Opcode.UMin, Opcode.UMax],
  ...[Opcode.Bswap, Opcode.SExt, Opcode.Select],
]);

/** For an architecture on which writing 32 bits clears the rest of a register, and a narrower load extends with zeros. */
export const CLEARED_BY_WORDS: Leaves = (opcode, type) =>
  opcode === Opcode.Load || opcode === Opcode.VolatileLoad || (type === Type.I32 && WHOLE_RESULTS.has(opcode));

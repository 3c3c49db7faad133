/**
 * Which narrow integers are in fact zero-extended in their registers, so that extending them takes no instruction.
 *
 * On every architecture here, writing 32 bits clears the rest of a register, every rule that computes an i32 does that,
 * and a narrower load extends with zeros. The allocator moves whole registers, so a parameter is clean if all its arguments are.
 */
import { EMPTY_TABLE, filled } from "@rucc/base/internal";
import { type Block, type Func, NO_BLOCK, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";

/** How far to look through bitwise operations, and how many sweeps the parameters have to settle in. */
const MAX_DEPTH = 3;
const MAX_SWEEPS = 6;

export class UpperBits {
  private func!: Func;
  /** By parameter, 1 once it is known that an argument may not be clean. */
  private dirty = EMPTY_TABLE;
  private hasParams = false;

  begin(func: Func): void {
    this.func = func;
    this.hasParams = false;
  }

  areZero(value: Value, depth = MAX_DEPTH): boolean {
    const { func } = this;
    const opcode = func.opcode(value);
    const type = func.type(value);
    if (type === Type.I1) return false;
    if (opcode === Opcode.Load || opcode === Opcode.VolatileLoad) return true;
    if (opcode === Opcode.Param) return this.isCleanParam(value);
    // One that is dropped leaves its operand as it is, and that is then clean.
    if (opcode === Opcode.ZExt) return true;
    if (type === Type.I32) return opcode === Opcode.Const || writesWholeResult(opcode);
    if (opcode === Opcode.Const) return func.constantLow(value) >= 0;
    if (depth === 0 || !(opcode === Opcode.Select || (opcode >= Opcode.And && opcode <= Opcode.Xor))) return false;
    const last = func.argCount(value) - 1;
    const right = this.areZero(func.arg(value, last), depth - 1);
    return opcode === Opcode.And
      ? right || this.areZero(func.arg(value, 0), depth - 1)
      : right && this.areZero(func.arg(value, last - 1), depth - 1);
  }

  private isCleanParam(param: Value): boolean {
    if (!this.hasParams) this.findDirtyParams();
    return this.dirty[param] === 0 && this.func.blockOf(param) !== this.func.entry;
  }

  private findDirtyParams(): void {
    const { func } = this;
    this.hasParams = true;
    this.dirty = filled(this.dirty, func.nodeCount, 0);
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
        if (dirty[param] === 1 || func.type(param) > Type.I32 || this.areZero(func.edgeArg(edge, arg))) continue;
        dirty[param] = 1;
        changed = true;
      }
    }
    return changed;
  }
}

/** x86's `bsf` of 0 leaves its destination alone, so the counts are not among these. */
function writesWholeResult(opcode: Opcode): boolean {
  return (
    (opcode >= Opcode.Add && opcode <= Opcode.UMax) ||
    opcode === Opcode.Bswap ||
    opcode === Opcode.SExt ||
    opcode === Opcode.Select
  );
}

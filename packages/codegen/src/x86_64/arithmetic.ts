/** Sums and products as `lea`, which adds up to three terms and overwrites none of them, and masks as moves. */
import { lowestBit } from "@rucc/base/internal";
import { type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { Address, AddressKind } from "@rucc/mir";
import type { Expand } from "../expand/expander.ts";
import type { Selection } from "../lower/selection.ts";
import { constantOperand } from "./addresses.ts";
import { form, LEA, LEA_32 } from "./forms.ts";

const MOV_32 = form("mov_rr_32");

const isLeaFactor = (multiplier: number): boolean => multiplier === 3 || multiplier === 5 || multiplier === 9;

/** A product with 24, say, as one with 3 and a shift, which an address can then take as its scale. */
export const factorProduct: Expand = (b, { args: [value, right] }) => {
  const multiplier = b.func.isInt32(right) ? b.func.constantLow(right) : 0;
  const shift = multiplier > 0 ? lowestBit(multiplier) : 0;
  if (shift === 0 || !isLeaFactor(multiplier >> shift)) return undefined;
  return b.withConstant(Opcode.Shl, b.withConstant(Opcode.Mul, value, multiplier >> shift), shift);
};

/** Each method says whether it selected the instruction. If not, the rules do better. */
export class Arithmetic {
  private readonly selection: Selection;
  private readonly address = new Address();

  constructor(selection: Selection) {
    this.selection = selection;
  }

  add(inst: Inst): boolean {
    const { selection } = this;
    const { func } = selection;
    const sum = func.result(inst);
    let left = func.arg(sum, 0);
    let right = func.arg(sum, 1);
    let displacement = constantOperand(selection, sum, Opcode.Add);
    if (displacement !== 0) {
      if (
        !this.isPart(left, Opcode.Add) ||
        this.isConstantOrLoad(func.arg(left, 1)) ||
        this.isConstantOrLoad(func.arg(left, 0))
      ) {
        if (selection.ties.mayOverwrite(left) || this.isConstantOrLoad(left)) return false;
        return this.lea(sum, this.address.set(AddressKind.Register, selection.use(left), displacement));
      }
      right = func.arg(left, 1);
      left = func.arg(left, 0);
    } else if (this.isConstantOrLoad(left) || this.isConstantOrLoad(right)) {
      return false;
    }

    if (this.scaleOf(right) === 1 && (this.scaleOf(left) > 1 || this.addendOf(right) !== 0)) {
      const other = left;
      left = right;
      right = other;
    }
    if (displacement === 0 && this.addendOf(left) !== 0) {
      displacement = this.addendOf(left);
      left = func.arg(left, 0);
    }
    const scale = this.scaleOf(right);
    if (displacement === 0 && scale === 1 && (selection.ties.mayOverwrite(left) || selection.ties.mayOverwrite(right)))
      return false;
    const index = selection.use(scale === 1 ? right : func.arg(right, 0));
    return this.lea(
      sum,
      this.address.set(AddressKind.Register, selection.use(left), displacement).indexed(index, scale),
    );
  }

  multiply(inst: Inst): boolean {
    const { selection } = this;
    const product = selection.func.result(inst);
    const multiplier = constantOperand(selection, product, Opcode.Mul);
    if (!isLeaFactor(multiplier)) return false;
    const vreg = selection.use(selection.func.arg(inst, 0));
    return this.lea(product, this.address.set(AddressKind.Register, vreg).indexed(vreg, multiplier - 1));
  }

  /** Doubling a value that is still needed. */
  shift(inst: Inst): boolean {
    const { selection } = this;
    const operand = selection.func.arg(inst, 0);
    const result = selection.func.result(inst);
    if (constantOperand(selection, result, Opcode.Shl) !== 1 || selection.ties.mayOverwrite(operand)) return false;
    const vreg = selection.use(operand);
    return this.lea(result, this.address.set(AddressKind.Register, vreg).indexed(vreg, 1));
  }

  /** The mask of the low 32 bits is too large for an immediate, so no rule can see it. */
  mask(inst: Inst): boolean {
    const { selection } = this;
    const { func } = selection;
    const mask = func.arg(inst, 1);
    if (func.opcode(mask) !== Opcode.Const || func.constantHigh(mask) !== 0 || func.constantLow(mask) >= 0)
      return false;
    const result = selection.define(func.result(inst));
    const operand = selection.use(func.arg(inst, 0));
    if (func.constantLow(mask) === -1) selection.emitWith(MOV_32, result, operand);
    else selection.out.setImmediate(selection.emitWith(form("and_ri_32"), result, operand), func.constantLow(mask));
    return true;
  }

  private isPart(value: Value, opcode: Opcode): boolean {
    const { func, survey, rootBlock } = this.selection;
    return func.opcode(value) === opcode && survey.hasOneUse(value) && func.blockOf(value) === rootBlock;
  }

  private isConstantOrLoad(value: Value): boolean {
    const { func, survey, root } = this.selection;
    if (func.opcode(value) === Opcode.Const) return true;
    return this.isPart(value, Opcode.Load) && func.type(value) >= Type.I32 && survey.canSinkLoad(value, root);
  }

  private scaleOf(value: Value): number {
    const shift = this.isPart(value, Opcode.Shl) ? constantOperand(this.selection, value, Opcode.Shl) : 0;
    return shift >= 1 && shift <= 3 ? 1 << shift : 1;
  }

  private addendOf(value: Value): number {
    return this.isPart(value, Opcode.Add) ? constantOperand(this.selection, value, Opcode.Add) : 0;
  }

  private lea(result: Value, address: Address): true {
    this.selection.emitWith(
      this.selection.func.type(result) === Type.I64 ? LEA : LEA_32,
      this.selection.define(result),
    );
    this.selection.out.addAddress(address);
    return true;
  }
}

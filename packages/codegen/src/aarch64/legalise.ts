/**
 * Rewrites whatever is too large or too far for its instruction: constants, displacements and branches. Until here each
 * is one instruction whatever its size, since the frame and the layout are not known any earlier.
 */
import { EMPTY_TABLE, sized } from "@rucc/base/internal";
import { Address, type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind, NO_BLOCK, NO_INST } from "@rucc/mir/internal";
import { aarch64, type PhysReg } from "@rucc/target";
import { a64, Flow } from "@rucc/target/internal";
import { insertBefore } from "../layout/insert.ts";
import { form } from "./forms.ts";

const WORD = 4;
/** A branch, and a jump to each of its successors. */
const MAX_BRANCH_WORDS = 3;

export class Legaliser {
  private readonly forms = aarch64.instructions().forms;
  private readonly moves = [form("mov_i_32"), form("mov_i_64")];
  private readonly lea = form("lea");
  private readonly address = new Address();
  private func!: MachineFunc;
  private block = NO_BLOCK;
  /** By block, the most words that can come before its start, and before its end. */
  private starts = EMPTY_TABLE;
  private ends = EMPTY_TABLE;

  run(func: MachineFunc): void {
    this.func = func;
    this.starts = sized(this.starts, func.blockCount);
    this.ends = sized(this.ends, func.blockCount);
    let words = 0;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      this.block = block;
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) this.legalise(inst);
      this.starts[block] = words += Math.ceil(func.align(block) / WORD) - 1;
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst))
        words += this.forms[func.form(inst).id].words.length;
      this.ends[block] = words += MAX_BRANCH_WORDS - 1;
    }
    if (words < 2 ** (form("tbz").reach - 1)) return;
    for (let block = func.lastBlock; block !== NO_BLOCK; block = func.prevBlock(block)) this.relax(block);
  }

  private legalise(inst: Inst): void {
    const { func } = this;
    const own = this.forms[func.form(inst).id];
    if (own === this.moves[0] || own === this.moves[1]) {
      this.splitConstant(inst, own.bits);
      return;
    }
    const kind = func.addressKind(inst);
    if (kind !== AddressKind.Register && kind !== AddressKind.Fixed) return;
    const displacement = func.displacement(inst);
    if (displacement === 0 || own.isPair || this.fits(own, displacement)) return;

    // The upper part is added first, and what is left must fit.
    const rest = this.fits(own, displacement & 0xfff) ? displacement & 0xfff : 0;
    const upper = displacement - rest;
    if (a64.encodeSum(upper) === undefined) {
      const constant = this.insert(this.moves[1], inst, a64.SCRATCH);
      func.setImmediate(constant, upper);
      this.splitConstant(constant, 64);
      this.insert(form("add_to_sp"), inst, a64.SCRATCH, func.baseReg(inst), a64.SCRATCH);
    } else {
      this.insert(this.lea, inst, a64.SCRATCH);
      func.addAddress(this.address.set(AddressKind.Fixed, func.baseReg(inst), upper));
    }
    if (kind === AddressKind.Register) func.setReg(func.baseOperand(inst), a64.SCRATCH);
    else func.fixAddress(inst, a64.SCRATCH, 0);
    func.displace(inst, -upper);
  }

  private fits(own: a64.A64Form, offset: number): boolean {
    return (own === this.lea ? a64.encodeSum(offset) : a64.encodeOffset(offset, own.access)) !== undefined;
  }

  /** Starts from all zeros or all ones, whichever leaves fewer pieces to put in. */
  private splitConstant(move: Inst, bits: number): void {
    const { func } = this;
    const [low, high] = [func.immediateLow(move), func.immediateHigh(move)];
    if (a64.encodeMove(low, high, bits) !== undefined) return;
    const pieces = a64.halfwords(low, high, bits);
    const count = (piece: number): number => pieces.filter((each) => each === piece).length;
    const filler = count(0xffff) > count(0) ? 0xffff : 0;
    const first = pieces.findIndex((piece) => piece !== filler);
    const start = [0, 1, 2, 3].map((index) => (index === first ? pieces[first] : filler));
    func.setImmediate(
      move,
      start[0] | (start[1] << 16),
      bits === 32 ? (start[1] << 16) >> 31 : start[2] | (start[3] << 16),
    );
    const reg = func.reg(func.firstOperand(move));
    const before = func.nextInst(move);
    pieces.forEach((piece, index) => {
      if (index > first && piece !== filler)
        func.setImmediate(this.insert(form(`movk${index}_${bits}`), before, reg, reg), piece);
    });
  }

  /** A branch that may not reach goes the other way instead, to a new block that is next, and jumps to its target. */
  private relax(block: Block): void {
    const { func } = this;
    const branch = func.lastInst(block);
    const own = this.forms[func.form(branch).id];
    if (own.flow !== Flow.Branch) return;
    const [taken, other] = [func.successor(block, 0), func.successor(block, 1)];
    if (Math.abs(this.starts[taken] - this.ends[block]) + MAX_BRANCH_WORDS < 2 ** (own.reach - 1)) return;
    const near = func.createBlock();
    func.placeBlock(near, block);
    func.insertInst(func.createInst(form("b")), near);
    func.addEdge(near, other);
    func.setForm(branch, form(own.negation as string));
    func.setSuccessor(block, 0, near);
    func.setSuccessor(block, 1, taken);
  }

  private insert(inserted: a64.A64Form, before: Inst, ...registers: PhysReg[]): Inst {
    return insertBefore(this.func, this.block, before, inserted, registers);
  }
}

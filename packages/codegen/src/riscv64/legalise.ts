/**
 * Rewrites whatever is too large or too far for its instruction: constants, masks, addresses and jumps. Until here each is one
 * instruction whatever its size, since the frame and the layout are not known any earlier. The assembler chooses among the
 * branches that reach up to a megabyte.
 */
import { EMPTY_TABLE, sized } from "@rucc/base/internal";
import type { Block, Inst, MachineFunc } from "@rucc/mir";
import { AddressKind, isStandalone, NO_BLOCK, NO_INST } from "@rucc/mir/internal";
import { type PhysReg, riscv64 } from "@rucc/target";
import { Flow, rv } from "@rucc/target/internal";
import { insertBefore } from "../layout/insert.ts";
import { form } from "./forms.ts";
import { sequenceFor } from "./immediates.ts";

const WORD = 4;
const JUMP_REACH = 2 ** 20;
/** A branch over a jump, another jump, and a far one for each successor. */
const MAX_ENDING = 7 * WORD;

export class Legaliser {
  private readonly forms = riscv64.instructions().forms;
  /** By form, the one that reaches a symbol or a literal. */
  private readonly nearForms = this.forms.map(({ name }) => riscv64.instructions().find(`${name}_near`));
  private readonly li = form("li");
  private readonly andi = form("andi");
  private func!: MachineFunc;
  private block = NO_BLOCK;
  /** By block, the most bytes that can come before its start, and before its end. */
  private starts = EMPTY_TABLE;
  private ends = EMPTY_TABLE;

  run(func: MachineFunc): void {
    this.func = func;
    this.starts = sized(this.starts, func.blockCount);
    this.ends = sized(this.ends, func.blockCount);
    let bytes = 0;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      this.block = block;
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) this.legalise(inst);
      this.starts[block] = bytes += func.align(block) - 1;
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst))
        bytes += this.forms[func.form(inst).id].words.length * WORD;
      this.ends[block] = bytes += MAX_ENDING;
    }
    if (bytes < JUMP_REACH) return;
    for (let block = func.lastBlock; block !== NO_BLOCK; block = func.prevBlock(block)) this.relax(block);
  }

  private legalise(inst: Inst): void {
    const { func } = this;
    const own = func.form(inst);
    const kind = func.addressKind(inst);
    if (isStandalone(kind)) func.setForm(inst, this.nearForms[own.id] ?? own);
    else if (!rv.isSmall(func.displacement(inst))) this.splitDisplacement(inst, kind);
    if ((own !== this.li && own !== this.andi) || rv.isSmall(func.immediateLow(inst), func.immediateHigh(inst))) return;

    const result = func.reg(func.firstOperand(inst));
    this.makeConstant(inst, own === this.li ? result : rv.SCRATCH, func.immediateLow(inst), func.immediateHigh(inst));
    if (own === this.andi) this.insert("and", inst, result, func.reg(func.firstOperand(inst) + 1), rv.SCRATCH);
    func.removeInst(inst, this.block);
  }

  private splitDisplacement(inst: Inst, kind: AddressKind): void {
    const { func } = this;
    const upper = (func.displacement(inst) + 0x800) & ~0xfff;
    this.makeConstant(inst, rv.SCRATCH, upper, upper >> 31);
    this.insert("add", inst, rv.SCRATCH, rv.SCRATCH, func.baseReg(inst));
    if (kind === AddressKind.Register) func.setReg(func.baseOperand(inst), rv.SCRATCH);
    else func.fixAddress(inst, rv.SCRATCH, 0);
    func.displace(inst, -upper);
  }

  private makeConstant(before: Inst, reg: PhysReg, low: number, high: number): void {
    sequenceFor(low, high).forEach(([name, immediate], index) => {
      this.func.setImmediate(
        index === 0 ? this.insert(name, before, reg) : this.insert(name, before, reg, reg),
        immediate,
      );
    });
  }

  /** A branch to a block that may be out of reach goes to a new one that is next, and that jumps far. */
  private relax(block: Block): void {
    const { func } = this;
    const last = func.lastInst(block);
    const { flow } = func.form(last);
    const isFar = (edge: number): boolean =>
      Math.abs(this.starts[func.successor(block, edge)] - this.ends[block]) + MAX_ENDING >= JUMP_REACH;
    if (flow === Flow.Jump && isFar(0)) func.setForm(last, form("jump"));
    for (const edge of flow === Flow.Branch ? [0, 1].filter(isFar) : []) {
      const near = func.createBlock();
      func.placeBlock(near, block);
      func.insertInst(func.createInst(form("jump")), near);
      func.addEdge(near, func.successor(block, edge));
      func.setSuccessor(block, edge, near);
    }
  }

  private insert(name: string, before: Inst, ...registers: PhysReg[]): Inst {
    return insertBefore(this.func, this.block, before, form(name), registers);
  }
}

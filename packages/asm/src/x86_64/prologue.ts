/**
 * Works out what Windows must be told of a prologue from its instructions, so that the two cannot disagree.
 *
 * It can be told of pushes and allocations, then of the frame pointer, then of saved xmm registers. Once there is a
 * frame pointer the stack pointer is free to move. Epilogues are not described: the unwinder reads their code.
 */
import { CompileError, type Interner } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";
import { AddressKind, type Inst, type MachineFunc, NO_BLOCK, NO_INST, Role } from "@rucc/mir";
import { Flow, type PhysReg, x86_64 } from "@rucc/target";
import { NONE, R11, RBP, RSP } from "@rucc/target/internal";
import { Encoder } from "./encoder.ts";

export interface PrologueStep {
  readonly action: "push" | "allocate" | "set-frame" | "save";
  readonly inst: Inst;
  /** The offset of the instruction's end in the function. */
  readonly end: number;
  readonly reg: PhysReg;
  /** What is allocated, or how far above the bottom of it the register is saved. */
  readonly bytes: number;
}

const { INSTRUCTIONS } = x86_64;
const [PUSH, MOV, SUB, SAVE, PROBE] = ["push_64", "mov_rr_64", "sub_ri_64", "fmov_mr_128", "test_mi_8"].map((name) =>
  INSTRUCTIONS.get(name),
);
const MAX_SIZE = 255;

export class PrologueReader {
  private readonly names: Interner;
  private readonly encoder = new Encoder();
  private steps: PrologueStep[] = [];
  private hasFrame = false;

  constructor(names: Interner) {
    this.names = names;
  }

  /** A function with no steps is a leaf, and needs no entry in the table. */
  read(func: MachineFunc): readonly PrologueStep[] {
    const { encoder } = this;
    this.steps = [];
    this.hasFrame = false;
    encoder.out.clear();
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        const inReach = block === func.entry && encoder.out.length <= MAX_SIZE;
        const form = INSTRUCTIONS.forms[func.form(inst).id];
        if (inReach && form.opcode !== NONE) encoder.encode(func, inst, form);
        if (func.role(inst) !== Role.Prologue || this.isUndescribed(func, inst)) continue;
        if (!inReach || encoder.out.length > MAX_SIZE)
          throw this.refuse(func, inst, `it must be in the first block, within ${MAX_SIZE} bytes`);
        this.steps.push(this.step(func, inst));
      }
    }
    return this.steps;
  }

  /** Probes, and with a frame pointer the loop around them and what it allocates. */
  private isUndescribed(func: MachineFunc, inst: Inst): boolean {
    const form = func.form(inst);
    if (form === PROBE || form.flow === Flow.Jump || form.flow === Flow.Branch) return true;
    if (!this.hasFrame || form === PUSH || form.operands.length === 0) return false;
    const reg = func.reg(func.firstOperand(inst));
    return reg === R11 || (reg === RSP && form === SUB);
  }

  private step(func: MachineFunc, inst: Inst): PrologueStep {
    const form = func.form(inst);
    const first = func.firstOperand(inst);
    const step = (action: PrologueStep["action"], bytes = 0): PrologueStep => ({
      action,
      inst,
      end: this.encoder.out.length,
      reg: func.reg(first),
      bytes,
    });
    if (form === SAVE) {
      const offset = func.displacement(inst);
      const isBased = func.addressKind(inst) === AddressKind.Fixed || func.addressKind(inst) === AddressKind.Register;
      const inFrame = isBased && func.baseReg(inst) === (this.hasFrame ? RBP : RSP) && func.scale(inst) === 0;
      if (inFrame && offset >= 0 && offset % 16 === 0) return step("save", offset);
      throw this.refuse(func, inst, `it must store at a multiple of 16 above ${this.hasFrame ? "$rbp" : "$rsp"}`);
    }
    const allocates = form === SUB && func.reg(first) === RSP;
    const setsFrame = form === MOV && func.reg(first) === RBP && func.reg(first + 1) === RSP;
    if (form !== PUSH && !allocates && !setsFrame)
      throw this.refuse(
        func,
        inst,
        "a prologue may only push, probe, lower $rsp, copy it to $rbp, and save xmm registers",
      );
    if (this.hasFrame || this.steps.at(-1)?.action === "save")
      throw this.refuse(func, inst, "it must come before $rbp is set and xmm registers are saved");
    this.hasFrame = setsFrame;
    if (!allocates) return step(setsFrame ? "set-frame" : "push");
    const bytes = func.immediateLow(inst);
    if (bytes <= 0 || bytes % 8 !== 0) throw this.refuse(func, inst, "it must take a positive multiple of 8 bytes");
    return step("allocate", bytes);
  }

  private refuse(func: MachineFunc, inst: Inst, fault: string): CompileError {
    const message = `in ${formatGlobal(this.names, func.name)}: Windows cannot unwind this instruction: ${fault}`;
    return new CompileError(message, func.locate(inst));
  }
}

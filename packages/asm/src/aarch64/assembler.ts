/** Turns a machine function into bytes. Every instruction has its final size, so branches are patched in one go. */
import { CompileError, type Interner } from "@rucc/base";
import { type ByteBuffer, EMPTY_TABLE, IntList, sized } from "@rucc/base/internal";
import { type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { isStandalone, NO_BLOCK, NO_INST, Role } from "@rucc/mir/internal";
import { aarch64 } from "@rucc/target";
import { a64, Flow } from "@rucc/target/internal";
import { Assembler, NO_FIELD, type Note, type Relocate } from "../assembler.ts";
import type { FrameReader } from "../frame-reader.ts";
import { encodeWord } from "./encoder.ts";
import { A64FrameReader } from "./frame-steps.ts";
import { trailingJump } from "../jumps.ts";
import { formOf } from "./forms.ts";
import { relocationsOf } from "./references.ts";

const WORD = 4;
const NOP = 0xd503_201f;

enum BranchField {
  Offset,
  Word,
  Bits,
  Target,
  Inst,
  Stride,
}

export class A64Assembler extends Assembler {
  protected readonly stackPointer = a64.SP;
  private readonly jump = aarch64.instructions().get("b");
  private blockOffsets = EMPTY_TABLE;
  private instOffsets = EMPTY_TABLE;
  private readonly branches = new IntList();

  constructor(names: Interner, debugInfo: boolean) {
    super(names, debugInfo, WORD);
  }

  protected encode(func: MachineFunc, out: ByteBuffer): void {
    this.branches.clear();
    this.blockOffsets = sized(this.blockOffsets, func.blockCount);
    this.instOffsets = sized(this.instOffsets, func.instCount);
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) this.encodeBlock(func, block, out);
    for (let at = 0; at < this.branches.length; at += BranchField.Stride) this.patch(func, at, out);
  }

  protected blockOffset(block: Block): number {
    return this.blockOffsets[block];
  }

  protected instOffset(inst: Inst): number {
    return this.instOffsets[inst];
  }

  hasCode(func: MachineFunc, block: Block, inst: Inst): boolean {
    const { flow, words } = formOf(func, inst);
    return flow === Flow.Jump ? trailingJump(func, block) !== undefined : words.length > 0;
  }

  protected relocate(func: MachineFunc, { inst, end, fieldDistance }: Note, add: Relocate): void {
    relocationsOf(func, inst).forEach((kind, index) => {
      add(end - fieldDistance + index * WORD, kind, func.displacement(inst));
    });
  }

  protected createFrameReader(func: MachineFunc): FrameReader {
    return new A64FrameReader(func);
  }

  private encodeBlock(func: MachineFunc, block: Block, out: ByteBuffer): void {
    while (out.length % func.align(block) !== 0) out.u32(NOP);
    this.blockOffsets[block] = out.length;
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      const form = formOf(func, inst);
      const offset = (this.instOffsets[inst] = out.length);
      if (form.flow === Flow.Branch)
        this.branch(inst, form, encodeWord(func, inst, form, form.words[0]), func.successor(block, 0), out);
      else if (form.flow !== Flow.Jump) for (const word of form.words) out.u32(encodeWord(func, inst, form, word));
      const refers = form.hasSymbol || isStandalone(func.addressKind(inst));
      if (!refers && func.role(inst) === Role.Body && form.flow !== Flow.Return) continue;
      this.notes.push({ inst, block, end: out.length, fieldDistance: refers ? out.length - offset : NO_FIELD });
    }
    const target = trailingJump(func, block);
    if (target !== undefined) this.branch(func.lastInst(block), this.jump, this.jump.words[0].opcode, target, out);
  }

  private branch(inst: Inst, form: a64.A64Form, word: number, target: Block, out: ByteBuffer): void {
    const { branches } = this;
    branches.push(out.length);
    branches.push(word);
    branches.push(form.reach);
    branches.push(target);
    branches.push(inst);
    out.u32(0);
  }

  private patch(func: MachineFunc, at: number, out: ByteBuffer): void {
    const { branches } = this;
    const offset = branches.get(at + BranchField.Offset);
    const bits = branches.get(at + BranchField.Bits);
    const distance = (this.blockOffsets[branches.get(at + BranchField.Target)] - offset) / WORD;
    if (distance < -(1 << (bits - 1)) || distance >= 1 << (bits - 1))
      throw new CompileError(
        "this branch cannot reach its target",
        func.locate(branches.get(at + BranchField.Inst) as Inst),
      );
    // Only `b` has no register or condition below its distance.
    const field = (distance & ((1 << bits) - 1)) << (bits === this.jump.reach ? 0 : 5);
    out.patch32(offset, branches.get(at + BranchField.Word) | field);
  }
}

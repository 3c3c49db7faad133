/** Turns a machine function into bytes. Every instruction has its final size, so branches are patched in one go. */
import { CompileError } from "@rucc/base";
import { type ByteBuffer, EMPTY_TABLE, IntList, sized } from "@rucc/base/internal";
import { AddressKind, type Block, type Inst, type MachineFunc, NO_BLOCK, NO_INST, Role } from "@rucc/mir";
import { aarch64, Flow } from "@rucc/target";
import { a64 } from "@rucc/target/internal";
import { type Assembler, NO_FIELD } from "../architecture.ts";
import { encodeWord } from "./encoder.ts";
import { formOf, trailingJump } from "./jumps.ts";

const WORD = 4;
const NOP = 0xd503_201f;

enum NoteField {
  Inst,
  Block,
  End,
  Field,
  Stride,
}

enum BranchField {
  Offset,
  Word,
  Bits,
  Target,
  Inst,
  Stride,
}

export class A64Assembler implements Assembler {
  private readonly jump = aarch64.instructions().get("b");
  private blockOffsets = EMPTY_TABLE;
  private instOffsets = EMPTY_TABLE;
  private readonly notes = new IntList();
  private readonly branches = new IntList();
  /** Where the function starts in its section. */
  private start = 0;

  assemble(func: MachineFunc, out: ByteBuffer): void {
    this.start = out.length;
    this.notes.length = this.branches.length = 0;
    this.blockOffsets = sized(this.blockOffsets, func.blockCount);
    this.instOffsets = sized(this.instOffsets, func.instCount);
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) this.encodeBlock(func, block, out);
    for (let at = 0; at < this.branches.length; at += BranchField.Stride) this.patch(func, at, out);
  }

  blockOffset(block: Block): number {
    return this.blockOffsets[block];
  }

  instOffset(inst: Inst): number {
    return this.instOffsets[inst];
  }

  get noteCount(): number {
    return this.notes.length / NoteField.Stride;
  }

  notedInst(note: number): Inst {
    return this.notes.get(note * NoteField.Stride + NoteField.Inst) as Inst;
  }

  notedBlock(note: number): Block {
    return this.notes.get(note * NoteField.Stride + NoteField.Block) as Block;
  }

  notedEnd(note: number): number {
    return this.notes.get(note * NoteField.Stride + NoteField.End);
  }

  notedField(note: number): number {
    return this.notes.get(note * NoteField.Stride + NoteField.Field);
  }

  private encodeBlock(func: MachineFunc, block: Block, out: ByteBuffer): void {
    const { start, notes } = this;
    while ((out.length - start) % func.align(block) !== 0) out.u32(NOP);
    this.blockOffsets[block] = out.length - start;
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      const form = formOf(func, inst);
      const offset = (this.instOffsets[inst] = out.length - start);
      if (form.flow === Flow.Branch)
        this.branch(inst, form, encodeWord(func, inst, form, form.words[0]), func.successor(block, 0), out);
      else if (form.flow !== Flow.Jump) for (const word of form.words) out.u32(encodeWord(func, inst, form, word));
      const refers = form.hasSymbol || func.addressKind(inst) >= AddressKind.Symbol;
      if (!refers && func.role(inst) === Role.Body && form.flow !== Flow.Return) continue;
      notes.push(inst);
      notes.push(block);
      notes.push(out.length - start);
      notes.push(refers ? offset : NO_FIELD);
    }
    const target = trailingJump(func, block);
    if (target !== undefined) this.branch(func.lastInst(block), this.jump, this.jump.words[0].opcode, target, out);
  }

  private branch(inst: Inst, form: a64.A64Form, word: number, target: Block, out: ByteBuffer): void {
    const { branches } = this;
    branches.push(out.length - this.start);
    branches.push(word);
    branches.push(a64.branchBits(form));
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
    const field = (distance & ((1 << bits) - 1)) << (bits === a64.branchBits(this.jump) ? 0 : 5);
    out.patch32(this.start + offset, branches.get(at + BranchField.Word) | field);
  }
}

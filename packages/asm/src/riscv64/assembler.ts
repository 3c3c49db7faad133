/**
 * Turns a machine function into bytes. Each block's body is encoded once. Its branch and its jump start at their shortest, and
 * grow until all of them reach; the bodies are then copied into place between them.
 */
import { CompileError, type Interner } from "@rucc/base";
import { alignUp, ByteBuffer, EMPTY_TABLE, sized } from "@rucc/base/internal";
import type { Block, Inst, MachineFunc } from "@rucc/mir";
import { isStandalone, NO_BLOCK, NO_INST, Role } from "@rucc/mir/internal";
import { RelocationKind } from "@rucc/object";
import { fitsSigned, LOW_PARTS, rvFields } from "@rucc/object/internal";
import type { System } from "@rucc/target";
import { Flow, rv } from "@rucc/target/internal";
import { Assembler, NO_FIELD, type Note, type Relocate } from "../assembler.ts";
import type { FrameReader } from "../frame-reader.ts";
import { trailingJump } from "../jumps.ts";
import { compressBranch, UNCOMPRESSED } from "./compress.ts";
import { appendBranch, encodeRow, encodeWord } from "./encoder.ts";
import { formOf } from "./forms.ts";
import { RvFrameReader } from "./frame-steps.ts";
import { highKindOf } from "./references.ts";

const [SHORT_NOP, SHORT_JUMP] = [0x0001, 0xa001];
/** Turns a branch into its opposite. */
const NEGATION = 1 << 12;
/** After this many rounds, whatever may still grow is given its greatest size, which keeps relaxation linear. */
const MAX_ROUNDS = 16;

enum Field {
  /** Where its body is among the bodies, and how long. */
  Body,
  BodySize,
  Offset,
  /** Its branch with no distance yet. The size is 0 for none, and over 4 for an opposite branch over a jump. */
  Branch,
  BranchSize,
  Jump,
  JumpSize,
  Stride,
}

export class RvAssembler extends Assembler {
  protected readonly stackPointer = rv.SP;
  private readonly threadHelper: string | undefined;
  private readonly bodies = new ByteBuffer(4096);
  private blocks = EMPTY_TABLE;
  /** From the start of each one's block. */
  private instOffsets = EMPTY_TABLE;
  private instBlocks = EMPTY_TABLE;

  constructor(names: Interner, system: System, debugInfo: boolean) {
    super(names, debugInfo, 2);
    this.threadHelper = system.threadHelper;
  }

  protected encode(func: MachineFunc, out: ByteBuffer): void {
    this.bodies.length = 0;
    this.blocks = sized(this.blocks, func.blockCount * Field.Stride);
    this.instOffsets = sized(this.instOffsets, func.instCount);
    this.instBlocks = sized(this.instBlocks, func.instCount);
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) this.encodeBody(func, block);
    for (let round = 1, grew = true; grew; round++) {
      this.place(func);
      grew = false;
      for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block))
        grew = this.grow(func, block, round >= MAX_ROUNDS) || grew;
    }
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) this.writeBlock(func, block, out);
    for (const note of this.notes) note.end += this.blockOffset(note.block);
  }

  protected blockOffset(block: Block): number {
    return this.blocks[block * Field.Stride + Field.Offset];
  }

  protected instOffset(inst: Inst): number {
    return this.blockOffset(this.instBlocks[inst] as Block) + this.instOffsets[inst];
  }

  hasCode(func: MachineFunc, block: Block, inst: Inst): boolean {
    const { flow, words } = formOf(func, inst);
    return flow === Flow.Jump ? trailingJump(func, block) !== undefined : words.length > 0;
  }

  /** No word of such a row is compressed. */
  protected relocate(func: MachineFunc, { inst, end, fieldDistance }: Note, add: Relocate): void {
    const form = formOf(func, inst);
    const addend = func.displacement(inst);
    for (let index = 0, offset = end - fieldDistance; index < form.words.length; index++, offset += 4) {
      const { reference } = form.words[index];
      if (reference === "callee") add(offset, RelocationKind.CallPair, addend);
      if (reference === "helper") add(offset, RelocationKind.CallPair, 0, this.threadHelper);
      if (reference !== "high" && reference !== "index") continue;
      const high =
        reference === "index" ? RelocationKind.ThreadIndexHigh : (highKindOf(func, inst, form) as RelocationKind);
      add(offset, high, addend);
      add(offset + 4, LOW_PARTS[high] as RelocationKind, addend + 4);
    }
  }

  protected createFrameReader(func: MachineFunc): FrameReader {
    return new RvFrameReader(func);
  }

  private encodeBody(func: MachineFunc, block: Block): void {
    const { bodies, blocks } = this;
    const at = block * Field.Stride;
    const start = (blocks[at + Field.Body] = bodies.length);
    blocks[at + Field.BranchSize] = 0;
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      const form = formOf(func, inst);
      const offset = (this.instOffsets[inst] = bodies.length - start);
      this.instBlocks[inst] = block;
      if (form.flow === Flow.Branch) {
        blocks[at + Field.Branch] = encodeWord(func, inst, form, form.words[0]);
        blocks[at + Field.BranchSize] = this.nearestSize(block);
      } else if (form.flow !== Flow.Jump) {
        encodeRow(func, inst, form, bodies);
        const refers = form.hasSymbol || isStandalone(func.addressKind(inst));
        const end = bodies.length - start;
        if (refers || func.role(inst) !== Role.Body || form.flow === Flow.Return)
          this.notes.push({ inst, block, end, fieldDistance: refers ? end - offset : NO_FIELD });
      }
    }
    const target = trailingJump(func, block);
    blocks[at + Field.BodySize] = bodies.length - start;
    blocks[at + Field.Jump] = target ?? NO_BLOCK;
    blocks[at + Field.JumpSize] =
      target === undefined ? 0 : formOf(func, func.lastInst(block)).words.length > 1 ? 8 : 2;
  }

  private nearestSize(block: Block): number {
    return compressBranch(this.blocks[block * Field.Stride + Field.Branch]) === UNCOMPRESSED ? 4 : 2;
  }

  private place(func: MachineFunc): void {
    const { blocks } = this;
    for (let block = func.entry, offset = 0; block !== NO_BLOCK; block = func.nextBlock(block)) {
      const at = block * Field.Stride;
      blocks[at + Field.Offset] = offset = alignUp(offset, func.align(block));
      offset += blocks[at + Field.BodySize] + blocks[at + Field.BranchSize] + blocks[at + Field.JumpSize];
    }
  }

  private grow(func: MachineFunc, block: Block, isLast: boolean): boolean {
    const { blocks } = this;
    const at = block * Field.Stride;
    const branchSize = blocks[at + Field.BranchSize];
    const jumpSize = blocks[at + Field.JumpSize];
    const from = blocks[at + Field.Offset] + blocks[at + Field.BodySize];
    if (branchSize === 2 || branchSize === 4) {
      const distance = this.blockOffset(func.successor(block, 0)) - from;
      if (isLast || !fitsSigned(distance, 13)) blocks[at + Field.BranchSize] = this.nearestSize(block) + 4;
      else if (!fitsSigned(distance, 9)) blocks[at + Field.BranchSize] = 4;
    }
    if (
      jumpSize === 2 &&
      (isLast || !fitsSigned(this.blockOffset(blocks[at + Field.Jump] as Block) - from - branchSize, 12))
    )
      blocks[at + Field.JumpSize] = 4;
    return blocks[at + Field.BranchSize] + blocks[at + Field.JumpSize] > branchSize + jumpSize;
  }

  private writeBlock(func: MachineFunc, block: Block, out: ByteBuffer): void {
    const { blocks } = this;
    const at = block * Field.Stride;
    while (out.length < blocks[at + Field.Offset]) out.u16(SHORT_NOP);
    out.appendRange(this.bodies.bytes, blocks[at + Field.Body], blocks[at + Field.Body] + blocks[at + Field.BodySize]);
    const size = blocks[at + Field.BranchSize];
    if (size > 4) {
      appendBranch(out, blocks[at + Field.Branch] ^ NEGATION, size, size === 6);
      this.writeJump(func, block, func.successor(block, 0), 4, out);
    } else if (size > 0) {
      appendBranch(out, blocks[at + Field.Branch], this.blockOffset(func.successor(block, 0)) - out.length, size === 2);
    }
    if (blocks[at + Field.JumpSize] > 0)
      this.writeJump(func, block, blocks[at + Field.Jump] as Block, blocks[at + Field.JumpSize], out);
  }

  private writeJump(func: MachineFunc, block: Block, target: Block, size: number, out: ByteBuffer): void {
    const distance = this.blockOffset(target) - out.length;
    if (size === 2) {
      out.u16(SHORT_JUMP | rvFields.shortJump(distance));
    } else if (size === 4) {
      if (!fitsSigned(distance, 21))
        throw new CompileError("this branch cannot reach its target", func.locate(func.lastInst(block)));
      out.u32(rv.Major.Jal | rvFields.jump(distance));
    } else {
      const [high, low] = formOf(func, func.lastInst(block)).words;
      out.u32(high.opcode | rvFields.high(distance));
      out.u32(low.opcode | rvFields.low(distance));
    }
  }
}

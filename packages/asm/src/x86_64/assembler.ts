/**
 * Turns a machine function into bytes, with each jump as short as it can be.
 *
 * Everything but the jumps is encoded once. A place in that code is a mark: its offset, and how many jumps come before
 * it. Jumps start short and grow until all reach their targets, which fixes the final offset of every mark. The
 * padding in front of an aligned block is of unknown size too, and is counted among the jumps.
 */
import type { Interner } from "@rucc/base";
import { type ByteBuffer, EMPTY_TABLE, fitsInt8, IntList, sized } from "@rucc/base/internal";
import { type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { NO_BLOCK, NO_INST, Role } from "@rucc/mir/internal";
import { RelocationKind } from "@rucc/object";
import { type System, x86_64 } from "@rucc/target";
import { Flow, NONE, RSP, THREAD_POINTERS } from "@rucc/target/internal";
import { Assembler, NO_FIELD, type Note, type Relocate } from "../assembler.ts";
import type { FrameReader } from "../frame-reader.ts";
import { Encoder } from "./encoder.ts";
import { X64FrameReader } from "./frame-steps.ts";
import { ALWAYS, emitJumps, type JumpSink } from "./jumps.ts";
import { CALL_TLS, INDEX_DISTANCE, relocationOf, TLS_GET_ADDR } from "./references.ts";

const { forms } = x86_64.INSTRUCTIONS;

const SHORT = 2;
/** Each round can push only a few more jumps out of range, so a contrived function would take a round per jump. */
const MAX_ROUNDS = 32;

/** In place of a condition, marks padding. Its target is the alignment. */
const PADDING = -2;
/** The no-ops of each length that processors decode as one instruction. The longer ones add prefixes to the last. */
const NOPS = [
  "",
  "90",
  "6690",
  "0f1f00",
  "0f1f4000",
  "0f1f440000",
  "660f1f440000",
  "0f1f8000000000",
  "0f1f840000000000",
];
NOPS.push(...["66", "662e", "66662e"].map((prefix) => prefix + NOPS[8]));

const FUNCTION_ALIGN = 16;

export class X64Assembler extends Assembler implements JumpSink {
  protected readonly stackPointer = RSP;
  private readonly encoder: Encoder;
  private readonly jumpOffsets = new IntList();
  private readonly jumpConds = new IntList();
  private readonly jumpTargets = new IntList<Block>();
  private readonly jumpSizes = new IntList();
  /** By count, the total size of that many jumps from the first. */
  private growth = EMPTY_TABLE;
  /** By block, the mark at its start. */
  private blockOffsets = EMPTY_TABLE;
  private blockJumps = EMPTY_TABLE;
  /** By note, how many jumps come before it. Until they have their sizes, its end counts none of them. */
  private readonly noteJumps = new IntList();
  /** By instruction, the mark at its start. */
  private instOffsets = EMPTY_TABLE;
  private instJumps = EMPTY_TABLE;

  constructor(names: Interner, system: System, debugInfo: boolean) {
    super(names, debugInfo, FUNCTION_ALIGN);
    this.encoder = new Encoder(THREAD_POINTERS[system.os]);
  }

  protected encode(func: MachineFunc, out: ByteBuffer): void {
    const { notes, noteJumps } = this;
    this.encoder.out.clear();
    this.jumpOffsets.length = this.jumpConds.length = this.jumpTargets.length = this.jumpSizes.length = 0;
    noteJumps.clear();
    this.blockOffsets = sized(this.blockOffsets, func.blockCount);
    this.blockJumps = sized(this.blockJumps, func.blockCount);
    if (this.marksAll) {
      this.instOffsets = sized(this.instOffsets, func.instCount);
      this.instJumps = sized(this.instJumps, func.instCount);
    }
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) this.encodeBlock(func, block);
    this.relax();
    this.copy(out);
    for (let note = 0; note < notes.length; note++) notes[note].end += this.growth[noteJumps.get(note)];
  }

  protected blockOffset(block: Block): number {
    return this.blockOffsets[block] + this.growth[this.blockJumps[block]];
  }

  protected instOffset(inst: Inst): number {
    return this.instOffsets[inst] + this.growth[this.instJumps[inst]];
  }

  hasCode(func: MachineFunc, block: Block, inst: Inst): boolean {
    const { flow, opcode } = forms[func.form(inst).id];
    if (opcode !== NONE || flow === Flow.Branch) return true;
    return flow === Flow.Jump && func.successor(block, 0) !== func.nextBlock(block);
  }

  protected relocate(func: MachineFunc, { inst, end, fieldDistance }: Note, add: Relocate): void {
    // The processor counts from the end of the instruction, which an immediate may put well after the field.
    const addend = func.displacement(inst) - fieldDistance;
    const isLookUp = func.form(inst) === CALL_TLS;
    if (isLookUp) add(end - fieldDistance - INDEX_DISTANCE, RelocationKind.ThreadIndex, addend);
    add(end - fieldDistance, relocationOf(func, inst), addend, isLookUp ? TLS_GET_ADDR : undefined);
  }

  protected createFrameReader(func: MachineFunc): FrameReader {
    return new X64FrameReader(func);
  }

  jump(cond: number, target: Block): void {
    this.jumpOffsets.push(this.encoder.out.length);
    this.jumpConds.push(cond);
    this.jumpTargets.push(target);
    this.jumpSizes.push(SHORT);
  }

  private encodeBlock(func: MachineFunc, block: Block): void {
    const { encoder, notes, marksAll } = this;
    if (func.align(block) > 1) this.jump(PADDING, func.align(block) as Block);
    this.blockOffsets[block] = encoder.out.length;
    this.blockJumps[block] = this.jumpSizes.length;
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      if (marksAll) {
        this.instOffsets[inst] = encoder.out.length;
        this.instJumps[inst] = this.jumpSizes.length;
      }
      const form = forms[func.form(inst).id];
      if (form.opcode === NONE) {
        if (form.flow === Flow.Jump || form.flow === Flow.Branch) emitJumps(func, block, form, this);
        continue;
      }
      encoder.encode(func, inst, form);
      if (encoder.relativeField === NONE && func.role(inst) === Role.Body && form.flow !== Flow.Return) continue;
      const end = encoder.out.length;
      notes.push({
        inst,
        block,
        end,
        fieldDistance: encoder.relativeField === NONE ? NO_FIELD : end - encoder.relativeField,
      });
      this.noteJumps.push(this.jumpSizes.length);
    }
  }

  private relax(): void {
    const { jumpSizes } = this;
    const count = jumpSizes.length;
    const growth = (this.growth = sized(this.growth, count + 1));
    growth[0] = 0;
    for (let round = 0, grew = true; grew; round++) {
      for (let jump = 0; jump < count; jump++) {
        const start = this.jumpOffsets.get(jump) + growth[jump];
        if (this.jumpConds.get(jump) === PADDING) jumpSizes.set(jump, -start & (this.jumpTargets.get(jump) - 1));
        growth[jump + 1] = growth[jump] + jumpSizes.get(jump);
      }
      grew = false;
      for (let jump = 0; jump < count; jump++) {
        if (this.jumpConds.get(jump) === PADDING) continue;
        if (jumpSizes.get(jump) !== SHORT || (fitsInt8(this.distance(jump)) && round < MAX_ROUNDS)) continue;
        jumpSizes.set(jump, this.jumpConds.get(jump) === ALWAYS ? 5 : 6);
        grew = true;
      }
    }
  }

  private distance(jump: number): number {
    return this.blockOffset(this.jumpTargets.get(jump)) - (this.jumpOffsets.get(jump) + this.growth[jump + 1]);
  }

  private copy(out: ByteBuffer): void {
    const code = this.encoder.out;
    let copied = 0;
    for (let jump = 0; jump < this.jumpSizes.length; jump++) {
      out.appendRange(code.bytes, copied, (copied = this.jumpOffsets.get(jump)));
      const cond = this.jumpConds.get(jump);
      if (cond === PADDING) {
        pad(out, this.jumpSizes.get(jump));
      } else if (this.jumpSizes.get(jump) === SHORT) {
        out.u8(cond === ALWAYS ? 0xeb : 0x70 + cond);
        out.u8(this.distance(jump));
      } else {
        if (cond !== ALWAYS) out.u8(0x0f);
        out.u8(cond === ALWAYS ? 0xe9 : 0x80 + cond);
        out.u32(this.distance(jump));
      }
    }
    out.appendRange(code.bytes, copied, code.length);
  }
}

function pad(out: ByteBuffer, size: number): void {
  for (let rest = size; rest > 0; rest -= NOPS.length - 1) {
    const nop = NOPS[Math.min(rest, NOPS.length - 1)];
    for (let at = 0; at < nop.length; at += 2) out.u8(parseInt(nop.slice(at, at + 2), 16));
  }
}

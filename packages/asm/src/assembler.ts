/** From a machine function to a `CompiledFunction`. An architecture encodes the instructions, and notes those that need more. */
import type { Interner } from "@rucc/base";
import { ByteBuffer, type PhysReg } from "@rucc/base/internal";
import { type Block, type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind, NO_BLOCK, NO_INST } from "@rucc/mir/internal";
import type { RelocationKind } from "@rucc/object";
import { callTableOf } from "./call-tables.ts";
import type { CodePoint, CodeRelocation, CompiledFunction } from "./compiled-function.ts";
import type { FrameReader } from "./frame-reader.ts";
import { type Code, findLines } from "./line-rows.ts";

export const NO_FIELD = -1;

/** An instruction that refers to something outside the function, or that may change the frame. */
export interface Note {
  readonly inst: Inst;
  readonly block: Block;
  end: number;
  /** How far before the end its first field is, or NO_FIELD. */
  readonly fieldDistance: number;
}

/** Adds a relocation for a field of an instruction, by default to what the instruction names. */
export type Relocate = (offset: number, kind: RelocationKind, addend: number, symbol?: string) => void;

export abstract class Assembler implements Code {
  protected readonly notes: Note[] = [];
  private readonly debugInfo: boolean;
  /** Whether the function at hand needs the offset of each instruction. */
  protected marksAll = false;
  protected abstract readonly stackPointer: PhysReg;
  private readonly names: Interner;
  private readonly minAlign: number;
  private readonly out = new ByteBuffer(4096);

  constructor(names: Interner, debugInfo: boolean, minAlign: number) {
    this.names = names;
    this.debugInfo = debugInfo;
    this.minAlign = minAlign;
  }

  /** Writes the bytes, with every field zero, and the notes. Only with `marksAll` need it know each instruction's offset. */
  protected abstract encode(func: MachineFunc, out: ByteBuffer): void;
  protected abstract blockOffset(block: Block): number;
  protected abstract instOffset(inst: Inst): number;
  abstract hasCode(func: MachineFunc, block: Block, inst: Inst): boolean;
  protected abstract relocate(func: MachineFunc, note: Note, add: Relocate): void;
  protected abstract createFrameReader(func: MachineFunc): FrameReader;

  assemble(func: MachineFunc): CompiledFunction {
    if (!func.allocated) throw new TypeError("the function still has virtual registers");
    const { out, notes } = this;
    out.length = notes.length = 0;
    const hasTable = func.landings.size + func.safepoints.size > 0;
    this.marksAll = this.debugInfo || hasTable;
    this.encode(func, out);

    const labels: CompiledFunction["labels"][number][] = [];
    let align = this.minAlign;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      // A block's alignment is counted from the start of its function.
      align = Math.max(align, func.align(block));
      if (func.labels.size === 0) continue;
      for (const name of func.labels.get(block) ?? []) labels.push({ name, offset: this.blockOffset(block) });
    }
    const reader = this.createFrameReader(func);
    for (const { inst, block, end } of notes) reader.read(inst, block, end);
    const lines = this.debugInfo ? findLines(func, this) : undefined;
    const callTable = hasTable
      ? callTableOf(func, this.names, this.stackPointer, (inst) => this.pointOf(inst))
      : undefined;
    const { relocations, literals, tables } = this.findReferences(func);
    const bytes = out.bytes.slice(0, out.length);
    const { name, poppedSize } = func;
    return {
      name,
      bytes,
      align,
      labels,
      relocations,
      literals,
      tables,
      frame: reader.steps,
      poppedSize,
      callTable,
      lines,
    };
  }

  pointOf(inst: Inst): CodePoint {
    return { inst, offset: inst === NO_INST ? this.out.length : this.instOffset(inst) };
  }

  private findReferences(func: MachineFunc): Pick<CompiledFunction, "relocations" | "literals" | "tables"> {
    const relocations: CodeRelocation[] = [];
    const literals: bigint[] = [];
    const tables: number[][] = [];
    let target: CodeRelocation["target"] = "symbol";
    let index = 0;
    const add: Relocate = (offset, kind, addend, symbol) => {
      relocations.push({
        offset,
        kind,
        target,
        index: symbol === undefined ? index : this.names.intern(symbol),
        addend,
      });
    };
    for (const note of this.notes) {
      if (note.fieldDistance === NO_FIELD) continue;
      const { inst, block } = note;
      const kind = func.addressKind(inst);
      index = func.reference(inst);
      target = kind === AddressKind.Literal ? "literal" : kind === AddressKind.Table ? "table" : "symbol";
      if (target === "literal") index = literals.push(func.literal(index)) - 1;
      else if (target === "table")
        index =
          tables.push((func.tables.get(block) ?? []).map((edge) => this.blockOffset(func.successor(block, edge)))) - 1;
      this.relocate(func, note, add);
    }
    return { relocations, literals, tables };
  }
}

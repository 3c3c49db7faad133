import { AddressKind, type Inst, type MachineFunc } from "@rucc/mir";
import { type ObjectSymbol, RelocationKind, type Section } from "@rucc/object";
import { x86_64 } from "@rucc/target";
import type { Data } from "../emitter.ts";
import { ObjectEmitter } from "../object-emitter.ts";
import { Unwinder } from "../x86_64/call-frames.ts";
import { EhFrame } from "./eh-frame.ts";
import { ELF_SECTIONS } from "./sections.ts";

const LOAD_WORD = x86_64.INSTRUCTIONS.get("mov_rm_64");

export class ElfObjectEmitter extends ObjectEmitter {
  protected readonly sections = ELF_SECTIONS;
  private ehFrame: EhFrame | undefined = undefined;

  protected describeFrame(func: MachineFunc, code: Section, start: number, size: number): void {
    const { assembler } = this;
    const ehFrame = (this.ehFrame ??= new EhFrame(this.object.section(".eh_frame", "unwind")));
    const unwinder = new Unwinder(ehFrame);
    ehFrame.beginFunction(code, start, size);
    for (let note = 0; note < assembler.noteCount; note++) {
      ehFrame.location = assembler.notedEnd(note);
      if (ehFrame.location < size) unwinder.after(func, assembler.notedInst(note));
    }
    ehFrame.endEntry();
  }

  protected relocateIndirect(func: MachineFunc, inst: Inst, code: Section, field: number, addend: number): void {
    const got = func.form(inst) === LOAD_WORD ? RelocationKind.GotLoad : RelocationKind.Got;
    const kind = func.addressKind(inst) === AddressKind.Tls ? RelocationKind.ThreadOffset : got;
    code.relocate(field, kind, this.object.symbol(func.symbol(inst)), addend);
  }

  protected addCommon(symbol: ObjectSymbol, { align, size }: Data): void {
    symbol.offset = align;
    symbol.size = size;
  }
}

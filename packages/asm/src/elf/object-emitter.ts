import type { Name } from "@rucc/base";
import { type ObjectSymbol, RelocationKind, type Section } from "@rucc/object";
import type { CompiledFunction } from "../compiled-function.ts";
import { EhFrame } from "../dwarf/eh-frame.ts";
import type { Data, EmitterContext } from "../emitter.ts";
import { ObjectEmitter, type PlacedFunction } from "../object-emitter.ts";
import { ElfSections } from "./sections.ts";

export class ElfObjectEmitter extends ObjectEmitter {
  declare protected readonly sections: ElfSections;
  private ehFrame: EhFrame | undefined = undefined;

  constructor(context: EmitterContext) {
    super(context, new ElfSections(context));
  }

  protected describeFrame(compiled: CompiledFunction, { placement, choice, code, start }: PlacedFunction): void {
    const { callTable } = compiled;
    const section = callTable && this.section(this.sections.forCallTable(placement, choice, callTable));
    this.ehFrame ??= new EhFrame(this.object.section(".eh_frame", "unwind"), this.architecture, 4);
    this.ehFrame.addFunction(
      compiled,
      code,
      start,
      callTable &&
        section && {
          section,
          offset: this.addCallTable(callTable, section),
          personality: callTable.personality,
          referToPersonality: (frames, offset) => {
            const word = this.section(this.sections.forPersonality(callTable.personality));
            this.refer(word, word.alignTo(8), RelocationKind.Absolute64, callTable.personality, 0);
            frames.relocate(offset, RelocationKind.Relative32, word.start, word.size);
            word.appendZeros(8);
          },
        },
    );
  }

  protected refer(code: Section, offset: number, kind: RelocationKind, symbol: Name, addend: number): void {
    code.relocate(offset, kind, this.object.symbol(symbol), addend);
  }

  protected addCommon(symbol: ObjectSymbol, { align, size }: Data): void {
    symbol.offset = align;
    symbol.size = size;
  }
}

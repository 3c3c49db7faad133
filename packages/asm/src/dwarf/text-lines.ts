/** Debug information for assembly text. The assembler makes `.debug_line` from `.file` and `.loc`, and we write the rest. */
import type { Inst } from "@rucc/mir";
import type { SymbolFacts } from "@rucc/object";
import type { CodePoint, FunctionLines, Row } from "../compiled-function.ts";
import type { EmitterContext } from "../emitter.ts";
import { quoteBytes } from "../quote.ts";
import { CompileUnit, LINE_SECTION } from "./compile-unit.ts";
import { ADDRESS_SIZE, DebugSection, OFFSET_SIZE } from "./debug-section.ts";

export interface TextSink {
  line(text: string): void;
  /** Enters a debug section, and defines a label at its start. */
  beginSection(name: string): void;
  bytes(bytes: Uint8Array, start: number, end: number): void;
  /** Writes a place in this object's part of a debug section. */
  sectionOffset(name: string, offset: number): void;
}

export class TextLines {
  private readonly sink: TextSink;
  /** Its addresses are labels. */
  readonly unit: CompileUnit<string>;
  private declaredFiles = 0;

  constructor(context: EmitterContext, sink: TextSink) {
    this.sink = sink;
    this.unit = new CompileUnit(context);
  }

  /** Returns what to call in front of each instruction. */
  beginFunction(
    symbol: SymbolFacts,
    lines: FunctionLines,
    labelAt: (point: CodePoint) => string,
  ): (inst: Inst) => void {
    const { rows } = lines;
    let done = 0;
    this.unit.addFunction(symbol, lines, labelAt);
    for (const { place } of rows) this.unit.fileNumber(place);
    for (const file of this.unit.files.slice(this.declaredFiles))
      this.sink.line(`.file\t${++this.declaredFiles} ${quoteBytes(file)}`);
    return (inst) => {
      if (inst === rows.at(done)?.inst) this.sink.line(this.formatRow(rows[done++]));
    };
  }

  finish(): void {
    const { sink, unit } = this;
    if (unit.isEmpty) return;
    for (const { name, out, fields } of [...unit.sections(), new DebugSection<string>(LINE_SECTION)]) {
      sink.beginSection(name);
      let done = 0;
      for (const field of fields) {
        sink.bytes(out.bytes, done, field.offset);
        if ("address" in field) sink.line(`.quad\t${field.address}`);
        else sink.sectionOffset(field.section, field.within);
        done = field.offset + ("address" in field ? ADDRESS_SIZE : OFFSET_SIZE);
      }
      sink.bytes(out.bytes, done, out.length);
    }
  }

  private formatRow({ place, isStatement, endsPrologue }: Row): string {
    const flags = `${endsPrologue ? "prologue_end " : ""}is_stmt ${Number(isStatement)}`;
    return `.loc\t${this.unit.fileNumber(place)} ${place.line} ${place.column ?? 0} ${flags}`;
  }
}

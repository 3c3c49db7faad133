/** Debug information for an object. */
import { RelocationKind, type Section, type SymbolFacts } from "@rucc/object";
import type { FunctionLines } from "../compiled-function.ts";
import type { EmitterContext } from "../emitter.ts";
import { CompileUnit } from "./compile-unit.ts";
import { LineProgram } from "./line-program.ts";

/** Not by a symbol, which another object's definition may take over. */
interface SectionAddress {
  readonly section: Section;
  readonly offset: number;
}

export class ObjectLines {
  readonly unit: CompileUnit<SectionAddress>;
  private readonly program: LineProgram<SectionAddress>;

  constructor(context: EmitterContext) {
    this.unit = new CompileUnit(context);
    this.program = new LineProgram(this.unit);
  }

  addFunction(symbol: SymbolFacts, lines: FunctionLines, section: Section, start: number): void {
    this.unit.addFunction(symbol, lines, ({ offset }) => ({ section, offset: start + offset }));
    this.program.addSequence({ section, offset: start }, lines.end.offset, lines.rows);
  }

  finish(sectionNamed: (name: string) => Section): void {
    if (this.unit.isEmpty) return;
    for (const { name, out, fields } of [...this.unit.sections(), this.program.finish()]) {
      const section = sectionNamed(name);
      section.contents.append(out.view());
      for (const field of fields) {
        if ("address" in field)
          section.relocate(field.offset, RelocationKind.Absolute64, field.address.section.start, field.address.offset);
        else
          section.relocate(
            field.offset,
            RelocationKind.SectionOffset32,
            sectionNamed(field.section).start,
            field.within,
          );
      }
    }
  }
}

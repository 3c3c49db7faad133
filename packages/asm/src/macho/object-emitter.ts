import type { Name } from "@rucc/base";
import { type ObjectFile, type ObjectSymbol, RelocationKind, type Section, type SymbolFacts } from "@rucc/object";
import { macho } from "@rucc/object/internal";
import type { CompiledFunction } from "../compiled-function.ts";
import { EhFrame } from "../dwarf/eh-frame.ts";
import type { Data, EmitterContext, Initializer } from "../emitter.ts";
import { ObjectEmitter, type PlacedFunction } from "../object-emitter.ts";
import { inOrder, MachoSections } from "./sections.ts";

const WORD = 8;

export class MachoObjectEmitter extends ObjectEmitter {
  declare protected readonly sections: MachoSections;
  private readonly initializers: Initializer[] = [];
  private ehFrame: EhFrame | undefined = undefined;

  constructor(context: EmitterContext) {
    super(context, new MachoSections(context));
  }

  protected describeFrame(compiled: CompiledFunction, { code, start }: PlacedFunction): void {
    const { callTable } = compiled;
    this.addCompactRow(code, start, compiled.bytes.length);
    const section = callTable && this.section(this.sections.forCallTable(callTable));
    this.ehFrame ??= new EhFrame(this.object.section(macho.FRAMES, "unwind"), this.architecture, WORD);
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
            this.refer(frames, offset, RelocationKind.Got, callTable.personality, 0);
          },
        },
    );
  }

  /** Without one, Apple's linker makes an encoding from the state at the function's end, which is that of an epilogue. */
  private addCompactRow(code: Section, start: number, size: number): void {
    const rows = this.object.section(macho.COMPACT_UNWIND, "unwind");
    rows.alignTo(WORD);
    rows.relocate(rows.contents.length, RelocationKind.Absolute64, code.start, start);
    rows.contents.u64(0);
    rows.contents.u32(size);
    rows.contents.u32(macho.USE_FRAMES);
    // The personality and its data are in the frame's entry.
    rows.contents.repeat(0, 2 * WORD);
  }

  protected refer(code: Section, offset: number, kind: RelocationKind, name: Name, addend: number): void {
    const symbol = this.named(name);
    symbol.facts ??= this.lookup(name);
    code.relocate(offset, kind, symbol, addend);
  }

  protected addCommon(symbol: ObjectSymbol, { align, size }: Data): void {
    symbol.offset = align;
    symbol.size = size;
  }

  override addData(data: Data): void {
    for (const each of this.sections.expand(data)) super.addData(each);
  }

  override addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void {
    this.sections.checkAlias(symbol, offset);
    super.addAlias(symbol, target, offset);
  }

  override addInitializer(initializer: Initializer): void {
    this.initializers.push(initializer);
  }

  override finish(): ObjectFile {
    for (const initializer of inOrder(this.initializers)) super.addInitializer(initializer);
    return super.finish();
  }

  protected override symbol(facts: SymbolFacts): ObjectSymbol {
    const symbol = this.named(facts.name);
    if (symbol.section === undefined) symbol.facts = facts;
    return symbol;
  }

  /** `f` may also be spelled as the file has it, after a mark that says so. */
  private named(name: Name): ObjectSymbol {
    const { object } = this;
    return object.symbol(macho.plainName(object.names, name));
  }
}

import type { Name } from "@rucc/base";
import { type ObjectFile, type ObjectSymbol, RelocationKind, type Section, type SymbolFacts } from "@rucc/object";
import { macho } from "@rucc/object/internal";
import type { CompiledFunction } from "../compiled-function.ts";
import { EhFrame } from "../dwarf/eh-frame.ts";
import type { Data, EmitterContext, Initializer } from "../emitter.ts";
import { ObjectEmitter, type PlacedFunction } from "../object-emitter.ts";
import { inOrder, MachoSections } from "./sections.ts";

export class MachoObjectEmitter extends ObjectEmitter {
  declare protected readonly sections: MachoSections;
  private readonly initializers: Initializer[] = [];
  private ehFrame: EhFrame | undefined = undefined;

  constructor(context: EmitterContext) {
    super(context, new MachoSections(context));
  }

  protected describeFrame(compiled: CompiledFunction, { code, start }: PlacedFunction): void {
    const { callTable } = compiled;
    const section = callTable && this.section(this.sections.forCallTable(callTable));
    this.ehFrame ??= new EhFrame(this.object.section(macho.FRAMES, "unwind"), this.architecture, 8);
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

import type { Name } from "@rucc/base";
import { encodeUtf8 } from "@rucc/base/internal";
import { type ObjectFile, type ObjectSymbol, RelocationKind, type Section, type SymbolFacts } from "@rucc/object";
import type { CompiledFunction } from "../compiled-function.ts";
import type { Data, EmitterContext, Initializer } from "../emitter.ts";
import { ObjectEmitter, type PlacedFunction } from "../object-emitter.ts";
import { alignCommonOption, checkAlias, commonSize, importName, linkerOptions } from "./linkage.ts";
import { prologueOf } from "./prologue.ts";
import { CoffSections, DIRECTIVES } from "./sections.ts";
import { writeUnwindInfo } from "./unwind-info.ts";
import { WORDS } from "./words.ts";

export class CoffObjectEmitter extends ObjectEmitter {
  declare protected readonly sections: CoffSections;
  private readonly msvc: boolean;
  private readonly initializers: Initializer[] = [];
  /** By symbol, the offset of its word among the read-only data. */
  private readonly addressWords = new Map<Name, number>();
  private readonly offsetWords = new Map<Name, number>();

  constructor(context: EmitterContext) {
    const { msvc } = context.target.triple;
    super(context, new CoffSections(context, msvc));
    this.msvc = msvc;
  }

  protected describeFrame(compiled: CompiledFunction, { code, start, locate }: PlacedFunction): void {
    const steps = prologueOf(compiled, this.architecture, this.object.names, locate);
    if (steps.length === 0) return;
    const infos = this.unwindSection(".xdata", compiled, code);
    const info = infos.alignTo(4);
    const { callTable } = compiled;
    writeUnwindInfo(infos.contents, steps, callTable !== undefined);
    if (callTable !== undefined) {
      infos.relocate(infos.size, RelocationKind.ImageOffset, this.object.symbol(callTable.personality), 0);
      infos.contents.u32(0);
      this.addCallTable(callTable, infos, 4);
    }
    const table = this.unwindSection(".pdata", compiled, code);
    const addField = (section: Section, offset: number): void => {
      table.relocate(table.alignTo(4), RelocationKind.ImageOffset, section.start, offset);
      table.contents.u32(0);
    };
    addField(code, start);
    addField(code, start + compiled.bytes.length);
    addField(infos, info);
  }

  /** GNU ld keeps every associative section, so there the section leads a COMDAT of its own, named as gcc names it. */
  private unwindSection(name: string, func: CompiledFunction, code: Section): Section {
    const { object } = this;
    if (code.comdat === undefined)
      return object.section(name + (/^\.text(\$.*)/s.exec(code.name)?.[1] ?? ""), "unwind");
    const section = object.comdatSection(`${name}$${object.names.text(func.name)}`, "unwind", code);
    if (!this.msvc) section.comdat = section.start;
    return section;
  }

  protected refer(code: Section, offset: number, kind: RelocationKind, name: Name, addend: number): void {
    const { object } = this;
    if (WORDS[kind] === undefined) {
      code.relocate(offset, kind, object.symbol(name), addend);
      return;
    }
    const isOffset = WORDS[kind] === "threadOffset";
    if (!isOffset && this.lookup(name)?.dll === "import") {
      code.relocate(offset, RelocationKind.Relative32, object.symbol(importName(object.names, name)), addend);
      return;
    }
    const data = this.section(this.sections.readOnly);
    const words = isOffset ? this.offsetWords : this.addressWords;
    let word = words.get(name);
    if (word === undefined) {
      words.set(name, (word = data.alignTo(8)));
      data.relocate(
        word,
        isOffset ? RelocationKind.SectionOffset32 : RelocationKind.Absolute64,
        object.symbol(name),
        0,
      );
      data.appendZeros(8);
    }
    code.relocate(offset, RelocationKind.Relative32, data.start, word + addend);
  }

  protected addCommon(symbol: ObjectSymbol, data: Data): void {
    symbol.offset = data.align;
    symbol.size = commonSize(this.object.names, data, this.msvc);
    if (!this.msvc) this.addOption(alignCommonOption(this.object.names, data));
  }

  override addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void {
    checkAlias(this.object.names, symbol, target);
    super.addAlias(symbol, target, offset);
  }

  override addInitializer(initializer: Initializer): void {
    this.initializers.push(initializer);
  }

  override finish(): ObjectFile {
    for (const entry of this.sections.arrange(this.initializers)) {
      if ("priority" in entry) super.addInitializer(entry);
      else this.addData(entry);
    }
    for (const { facts, section } of this.object.symbols.values()) {
      const isDefined = section !== undefined || facts?.linkage === "common";
      if (isDefined && facts !== undefined)
        for (const option of linkerOptions(this.object.names, facts, this.msvc)) this.addOption(option);
    }
    return super.finish();
  }

  private addOption(text: string): void {
    this.section(DIRECTIVES).contents.append(encodeUtf8(text));
  }
}

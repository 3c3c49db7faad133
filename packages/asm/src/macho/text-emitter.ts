/** Text for clang's assembler, which is also Apple's. */
import { RelocationKind, type SectionKind, type SymbolFacts } from "@rucc/object";
import { macho } from "@rucc/object/internal";
import type { CompiledFunction } from "../compiled-function.ts";
import { ADDRESS_FORMS } from "../dwarf/eh-frame.ts";
import { beginCallFrame, type FrameDirectives } from "../dwarf/text-frames.ts";
import type { Data, EmitterContext, Initializer } from "../emitter.ts";
import type { SectionChoice } from "../sections.ts";
import { TextEmitter, type TextFunction } from "../text-emitter.ts";
import { inOrder, MachoSections } from "./sections.ts";

const SECTION_TYPES: Partial<Record<SectionKind, string>> = {
  code: "regular,pure_instructions",
  zero: "zerofill",
  "thread-data": "thread_local_regular",
  "thread-zero": "thread_local_zerofill",
  constructors: "mod_init_funcs",
  debug: "regular,debug",
};

const MODIFIERS: Partial<Record<RelocationKind, string>> = {
  [RelocationKind.Page]: "@PAGE",
  [RelocationKind.PageOffset]: "@PAGEOFF",
  [RelocationKind.PageOffset64]: "@PAGEOFF",
  [RelocationKind.GotPage]: "@GOTPAGE",
  [RelocationKind.GotPageOffset]: "@GOTPAGEOFF",
  [RelocationKind.ThreadPage]: "@TLVPPAGE",
  [RelocationKind.ThreadPageOffset]: "@TLVPPAGEOFF",
};

export class MachoTextEmitter extends TextEmitter {
  declare protected readonly sections: MachoSections;
  protected readonly unquotable = /[\p{Cc}"\\@\uFFFD]/u;
  protected readonly reserved = /^([Ll]|$)/;
  protected override readonly labelPrefix = "L";
  /** Debug sections are never joined, so each starts at zero. */
  protected readonly sectionOffset = (_: string, offset: number): string => `.long\t${offset}`;
  private readonly initializers: Initializer[] = [];

  constructor(context: EmitterContext) {
    super(context, new MachoSections(context));
  }

  override addData(data: Data): void {
    for (const each of this.sections.expand(data)) super.addData(each);
  }

  override addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void {
    this.sections.checkAlias(symbol, offset);
    // A linker must not divide the target here.
    if (offset !== 0) this.line(`.alt_entry\t${this.spell(symbol.name, symbol)}`);
    super.addAlias(symbol, target, offset);
  }

  override addInitializer(initializer: Initializer): void {
    this.initializers.push(initializer);
  }

  /** A linker sees a name that starts with `l`, and so may divide a section there, but leaves it out of its output. */
  protected override decorate(text: string, facts: SymbolFacts | undefined): string {
    if (facts?.linkage === "private") return `${facts.kind === "label" ? "L" : "l"}_${text}`;
    return text.startsWith(macho.AS_SPELLED) ? text.slice(1) : `_${text}`;
  }

  protected beginFrame(compiled: CompiledFunction, func: TextFunction): FrameDirectives {
    const frame = beginCallFrame(compiled, this.architecture, this.line.bind(this));
    const { callTable } = compiled;
    if (callTable === undefined) return frame;
    const [routine, home] = [this.spell(callTable.personality), this.sections.forCallTable(callTable)];
    return this.withCallTable(frame, callTable, func, routine, ADDRESS_FORMS[8][0], home);
  }

  protected spellReference(kind: RelocationKind, target: string): string {
    return target.replace(/([+-]\d+)?$/, `${MODIFIERS[kind] ?? ""}$&`);
  }

  protected beginSection({ name, kind }: SectionChoice): void {
    const type = name === macho.DESCRIPTORS ? "thread_local_variables" : (SECTION_TYPES[kind] ?? "regular");
    this.line(`.section\t${name},${type}`);
  }

  protected describeDefinition(name: string, { linkage, visibility, retained }: SymbolFacts): void {
    const isGlobal = linkage !== "internal" && linkage !== "private";
    if (isGlobal) this.line(`${visibility === "hidden" ? ".private_extern" : ".globl"}\t${name}`);
    if (linkage === "weak") this.line(`.weak_definition\t${name}`);
    if (retained === true) this.line(`.no_dead_strip\t${name}`);
  }

  protected describeImport(name: string, { linkage }: SymbolFacts): void {
    if (linkage === "weak") this.line(`.weak_reference\t${name}`);
  }

  protected describeSize(): void {
    // A symbol reaches as far as the next.
  }

  protected addCommon(name: string, { size, align }: Data): void {
    this.line(`.comm\t${name}, ${size}, ${Math.log2(align)}`);
  }

  protected addTrailer(): void {
    for (const initializer of inOrder(this.initializers)) super.addInitializer(initializer);
    this.line(".subsections_via_symbols");
  }
}

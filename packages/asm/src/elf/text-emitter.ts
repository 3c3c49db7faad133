import { CompileError, type Name } from "@rucc/base";
import { formatOffset } from "@rucc/base/internal";
import { RelocationKind, type SectionKind, type SymbolFacts } from "@rucc/object";
import type { CompiledFunction } from "../compiled-function.ts";
import { ADDRESS_FORMS } from "../dwarf/eh-frame.ts";
import { beginCallFrame, type FrameDirectives } from "../dwarf/text-frames.ts";
import type { Data, EmitterContext } from "../emitter.ts";
import type { SectionChoice } from "../sections.ts";
import { TextEmitter, type TextFunction } from "../text-emitter.ts";
import { ElfSections } from "./sections.ts";

const SECTION_ATTRIBUTES: Record<SectionKind, readonly [flags: string, type: string]> = {
  code: ["ax", "progbits"],
  constant: ["a", "progbits"],
  data: ["aw", "progbits"],
  zero: ["aw", "nobits"],
  "thread-data": ["awT", "progbits"],
  "thread-zero": ["awT", "nobits"],
  constructors: ["aw", "init_array"],
  destructors: ["aw", "fini_array"],
  unwind: ["a", "progbits"],
  note: ["a", "note"],
  directives: ["", "progbits"],
  debug: ["", "progbits"],
};

/** What goes before and after a symbol to ask for each kind of relocation. The others need nothing. */
const MODIFIERS: Partial<Record<RelocationKind, readonly [prefix: string, suffix: string]>> = {
  [RelocationKind.Call]: ["", "@PLT"],
  [RelocationKind.Got]: ["", "@GOTPCREL"],
  [RelocationKind.GotLoad]: ["", "@GOTPCREL"],
  [RelocationKind.ThreadOffset]: ["", "@GOTTPOFF"],
  [RelocationKind.ThreadIndex]: ["", "@TLSGD"],
  [RelocationKind.PageOffset]: [":lo12:", ""],
  [RelocationKind.PageOffset64]: [":lo12:", ""],
  [RelocationKind.GotPage]: [":got:", ""],
  [RelocationKind.GotPageOffset]: [":got_lo12:", ""],
  [RelocationKind.ThreadPage]: [":gottprel:", ""],
  [RelocationKind.ThreadPageOffset]: [":gottprel_lo12:", ""],
  [RelocationKind.DescriptorPage]: [":tlsdesc:", ""],
  [RelocationKind.DescriptorLoad]: [":tlsdesc_lo12:", ""],
  [RelocationKind.DescriptorAdd]: [":tlsdesc_lo12:", ""],
  [RelocationKind.RelativeHigh]: ["%pcrel_hi(", ")"],
  [RelocationKind.GotHigh]: ["%got_pcrel_hi(", ")"],
  [RelocationKind.ThreadOffsetHigh]: ["%tls_ie_pcrel_hi(", ")"],
  [RelocationKind.ThreadIndexHigh]: ["%tls_gd_pcrel_hi(", ")"],
};
/** GNU as looks no further than one of these for a suffix, even in quotes. */
const ENDS_OPERAND = /[,;]/;

export class ElfTextEmitter extends TextEmitter {
  declare protected readonly sections: ElfSections;
  protected readonly unquotable = /[\p{Cc}"\\@\uFFFD]/u;
  protected readonly reserved = /^(\.L|%|\*|\.(text|data|bss|rodata|tdata|tbss|eh_frame)?$)/;
  protected readonly sectionOffset = (label: string, offset: number): string =>
    `.long\t${label}${formatOffset(offset)}`;
  /** By routine, the label of the word that has its address. */
  private readonly personalities = new Map<Name, string>();

  constructor(context: EmitterContext) {
    super(context, new ElfSections(context));
  }

  protected beginFrame(compiled: CompiledFunction, func: TextFunction): FrameDirectives {
    const frame = beginCallFrame(compiled, this.architecture, this.line.bind(this));
    const { callTable } = compiled;
    if (callTable === undefined) return frame;
    const word = this.personalities.get(callTable.personality) ?? this.newLabel();
    this.personalities.set(callTable.personality, word);
    // So that it counts as mentioned from now on.
    this.spell(callTable.personality);
    const home = this.sections.forCallTable(func.placement, func.section, callTable);
    return this.withCallTable(frame, callTable, func, word, ADDRESS_FORMS[4][0], home);
  }

  protected spellReference(kind: RelocationKind, target: string): string {
    const [prefix, suffix] = MODIFIERS[kind] ?? ["", ""];
    if (!suffix.startsWith("@") || !ENDS_OPERAND.test(target)) return prefix + target + suffix;
    // A call goes through the PLT whether or not it says so.
    if (kind === RelocationKind.Call) return target;
    throw new CompileError(`the address of ${target} cannot be written in assembly; write an object instead`);
  }

  protected beginSection({ name, kind, group, retained }: SectionChoice): void {
    const [flags, type] = SECTION_ATTRIBUTES[kind];
    const allFlags = `${flags}${group === undefined ? "" : "G"}${retained === true ? "R" : ""}`;
    const membership = group === undefined ? "" : `,${this.quote(this.names.text(group))},comdat`;
    this.line(`.section\t${this.quote(name)},"${allFlags}",@${type}${membership}`);
  }

  protected describeDefinition(name: string, facts: SymbolFacts): void {
    if (facts.linkage === "external") this.line(`.globl\t${name}`);
    this.describeImport(name, facts);
    if (facts.linkage !== "private")
      this.line(`.type\t${name}, ${facts.kind === "function" ? "@function" : "@object"}`);
  }

  protected describeImport(name: string, { linkage, visibility }: SymbolFacts): void {
    if (linkage === "weak") this.line(`.weak\t${name}`);
    if (visibility !== "default") this.line(`.${visibility}\t${name}`);
  }

  protected describeSize(name: string, size: string): void {
    this.line(`.size\t${name}, ${size}`);
  }

  protected addCommon(name: string, { size, align }: Data): void {
    this.line(`.comm\t${name}, ${size}, ${align}`);
  }

  protected addTrailer(): void {
    for (const [routine, label] of this.personalities) {
      this.addLabelled(this.sections.forPersonality(routine), label);
      this.line(`.quad\t${this.spell(routine)}`);
    }
    this.line('.section\t.note.GNU-stack,"",@progbits');
  }
}

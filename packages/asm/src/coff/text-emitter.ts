import { CompileError, type Name } from "@rucc/base";
import { encodeUtf8, formatGlobal, formatOffset } from "@rucc/base/internal";
import type { RelocationKind, SectionKind, SymbolFacts } from "@rucc/object";
import type { RegisterFile } from "@rucc/target/internal";
import type { CompiledFunction, FrameStep } from "../compiled-function.ts";
import type { FrameDirectives } from "../dwarf/text-frames.ts";
import type { Data, EmitterContext, Initializer } from "../emitter.ts";
import type { SectionChoice } from "../sections.ts";
import { TextEmitter, type TextFunction } from "../text-emitter.ts";
import { checkAlias, commonSize, importName, linkerOptions } from "./linkage.ts";
import { prologueOf } from "./prologue.ts";
import { CoffSections, DIRECTIVES } from "./sections.ts";
import { WORDS } from "./words.ts";

/** The assembler warns of any flags that these are given. */
const PREDEFINED = [".text", ".data", ".bss", DIRECTIVES.name];
const SECTION_FLAGS: Record<SectionKind, string> = {
  code: "xr",
  constant: "dr",
  data: "dw",
  zero: "bw",
  "thread-data": "dw",
  "thread-zero": "bw",
  constructors: "dw",
  destructors: "dw",
  unwind: "dr",
  note: "dr",
  directives: "yn",
  debug: "dr",
};

export class CoffTextEmitter extends TextEmitter {
  declare protected readonly sections: CoffSections;
  /** Microsoft's mangled names are full of `@`, which is special here only in front of one word. */
  protected readonly unquotable = /[\p{Cc}"\\\uFFFD]|@secrel32/iu;
  protected readonly reserved =
    /^(\.L|%|\*|\.(text|data|bss|[rpx]data|tls|drectve|[cd]tors|CRT)\b|\.$|_GLOBAL_OFFSET_TABLE_$)/;
  protected readonly sectionOffset = (label: string, offset: number): string =>
    `.secrel32\t${label}${formatOffset(offset)}`;
  private readonly msvc: boolean;
  private readonly initializers: Initializer[] = [];
  private readonly options: string[] = [];

  constructor(context: EmitterContext) {
    const { msvc } = context.target.triple;
    super(context, new CoffSections(context, msvc));
    this.msvc = msvc;
  }

  protected spellReference(kind: RelocationKind, target: string, name: Name | undefined): string {
    if (name === undefined || WORDS[kind] === undefined) return target;
    if (WORDS[kind] === "threadOffset") return this.word(`.secrel32\t${target}\n\t.long\t0`);
    return this.lookup(name)?.dll === "import"
      ? this.spell(importName(this.names, name))
      : this.word(`.quad\t${target}`);
  }

  protected beginFrame(compiled: CompiledFunction, func: TextFunction): FrameDirectives {
    const { name, locate, section } = func;
    const { callTable } = compiled;
    const steps = prologueOf(compiled, this.architecture, this.names, locate);
    if (steps.length > 0) this.line(`.seh_proc\t${name}`);
    return {
      steps,
      describe: (step) => {
        this.line(formatStep(step, this.architecture.registers));
        if (step === steps.at(-1)) this.line(".seh_endprologue");
      },
      end: () => {
        if (callTable !== undefined) {
          this.line(`.seh_handler\t${this.spell(callTable.personality)}, @unwind, @except`);
          this.line(".seh_handlerdata");
          this.addCallTable(callTable, func);
          this.beginSection(section);
        }
        if (steps.length > 0) this.line(".seh_endproc");
      },
    };
  }

  protected beginSection({ name, kind, comdat }: SectionChoice): void {
    this.line(`.section\t${this.quote(name)}${PREDEFINED.includes(name) ? "" : `,"${SECTION_FLAGS[kind]}"`}`);
    if (comdat !== undefined) this.line(".linkonce\tdiscard");
  }

  protected describeDefinition(name: string, facts: SymbolFacts, inComdat: boolean): void {
    const { linkage } = facts;
    if (linkage === "external" || inComdat) this.line(`.globl\t${name}`);
    else this.describeImport(name, facts);
    this.options.push(...linkerOptions(this.names, facts, this.msvc));
  }

  protected describeImport(name: string, { linkage }: SymbolFacts): void {
    if (linkage === "weak") this.line(`.weak\t${name}`);
  }

  protected describeSize(): void {
    // COFF symbols have none.
  }

  protected addCommon(name: string, data: Data): void {
    const size = commonSize(this.names, data, this.msvc);
    this.line(`.comm\t${name}, ${size}${this.msvc ? "" : `, ${Math.log2(data.align)}`}`);
  }

  override addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void {
    checkAlias(this.names, symbol, target);
    // It cannot start a section, as other weak definitions do.
    if (symbol.linkage === "weak" && this.spellings.has(symbol.name)) {
      const name = formatGlobal(this.names, symbol.name);
      throw new CompileError(`GNU as misplaces the uses of a weak alias such as ${name}; write an object instead`);
    }
    super.addAlias(symbol, target, offset);
  }

  override addInitializer(initializer: Initializer): void {
    this.initializers.push(initializer);
  }

  override finish(): string {
    for (const entry of this.sections.arrange(this.initializers)) {
      if ("priority" in entry) super.addInitializer(entry);
      else this.addData(entry);
    }
    return super.finish();
  }

  protected addTrailer(): void {
    for (const bytes of this.options.map(encodeUtf8)) {
      this.switchTo(DIRECTIVES);
      this.addBytes(bytes, 0, bytes.length);
    }
  }
}

function formatStep({ action, reg, bytes }: FrameStep, registers: RegisterFile): string {
  const name = `%${registers.name(reg)}`;
  switch (action) {
    case "push":
      return `.seh_pushreg\t${name}`;
    case "set-frame":
      return `.seh_setframe\t${name}, 0`;
    case "save":
      return `.seh_savexmm\t${name}, ${bytes}`;
    default:
      return `.seh_stackalloc\t${bytes}`;
  }
}

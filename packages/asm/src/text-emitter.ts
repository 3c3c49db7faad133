/** Writes functions and data as text for GNU as. A subclass adds the directives of a format. */
import { CompileError, type Interner, type Name } from "@rucc/base";
import { formatGlobal, formatOffset } from "@rucc/base/internal";
import type { Block, Inst, MachineFunc } from "@rucc/mir";
import { AddressKind, NO_BLOCK, NO_INST } from "@rucc/mir/internal";
import type { RelocationKind, SectionKind, SymbolFacts } from "@rucc/object";
import type { System } from "@rucc/target";
import type { Assembler } from "./assembler.ts";
import { type CallTable, type CodePoint, type CompiledFunction, wordsOfLiteral } from "./compiled-function.ts";
import { THROUGH_WORD } from "./dwarf/eh-frame.ts";
import type { FrameDirectives } from "./dwarf/text-frames.ts";
import { TextLines, type TextSink } from "./dwarf/text-lines.ts";
import type { Data, Emitter, EmitterContext, FunctionPlacement, Initializer, Locate, SymbolLookup } from "./emitter.ts";
import type { InstructionWriter, Labels } from "./instruction-writer.ts";
import { quoteBytes } from "./quote.ts";
import type { SectionChoice, SectionScheme } from "./sections.ts";

const BYTES_PER_LINE = 64;

/** A function whose text is being written. */
export interface TextFunction {
  readonly name: string;
  readonly placement: FunctionPlacement;
  readonly section: SectionChoice;
  readonly locate: Locate;
  /** It must first be asked for a point before the code is written. */
  readonly labelAt: (point: CodePoint) => string;
}

export abstract class TextEmitter implements Emitter<string> {
  protected readonly names: Interner;
  protected readonly lookup: SymbolLookup;
  protected readonly sections: SectionScheme;
  protected readonly architecture: InstructionWriter;
  private readonly system: System;
  /** The text follows what the object would hold, and so refuses what that would. */
  private readonly assembler: Assembler;
  /** What the assembler would not take as part of a name even in quotes, and the names that are its own. */
  protected abstract readonly unquotable: RegExp;
  protected abstract readonly reserved: RegExp;
  /** The directive for the 4-byte offset of a place in a debug section, which starts at the label. */
  protected abstract readonly sectionOffset: (label: string, offset: number) => string;
  /** What starts a label that stays out of the symbol table. */
  protected readonly labelPrefix: string = ".L";
  private readonly lineTables: TextLines | undefined;
  private readonly lines: string[] = [];
  /** Every name that has been mentioned so far. */
  protected readonly spellings = new Map<Name, string>();
  private readonly defined = new Set<Name>();
  /** By the directives that fill it, the label of each read-only word. */
  private readonly words = new Map<string, string>();
  private currentSection: SectionChoice | undefined = undefined;
  private readonly sectionKinds = new Map<string, SectionKind>();
  private labelCount = 0;

  constructor(context: EmitterContext, sections: SectionScheme) {
    const { names, target, architecture, lookup, debugInfo } = context;
    this.sections = sections;
    this.architecture = architecture;
    this.system = target.system;
    this.assembler = architecture.createAssembler(names, target.system, debugInfo);
    this.names = names;
    this.lookup = lookup;
    this.lineTables = debugInfo ? new TextLines(context, this.debugSink()) : undefined;
  }

  protected abstract beginFrame(compiled: CompiledFunction, func: TextFunction): FrameDirectives;
  /** Spells a symbol or a label, with any offset, as this kind of relocation needs it. Only a symbol has a `name`. */
  protected abstract spellReference(kind: RelocationKind, target: string, name: Name | undefined): string;
  protected abstract beginSection(section: SectionChoice): void;
  /** Each gives the linkage and whatever else the format records of a symbol. */
  protected abstract describeDefinition(name: string, facts: SymbolFacts, inComdat: boolean): void;
  protected abstract describeImport(name: string, facts: SymbolFacts): void;
  protected abstract describeSize(name: string, size: string): void;
  protected abstract addCommon(name: string, data: Data): void;
  protected abstract addTrailer(): void;

  plan(_: readonly FunctionPlacement[], data: readonly Data[]): void {
    this.sections.plan(data);
  }

  addFunction(func: MachineFunc, placement: FunctionPlacement): void {
    const compiled = this.assembler.assemble(func);
    const { lines } = compiled;
    this.lines.push("");
    const section = this.sections.forFunction(placement, func.labels.size > 0);
    this.switchTo(section);
    this.line(`.balign\t${Math.max(compiled.align, placement.align ?? 1)}, 0x${this.architecture.filler.toString(16)}`);
    const name = this.declare(placement.symbol, section);
    this.lines.push(`${name}:`);
    const points = new Map<Inst | "entry", string>();
    const labelAt = ({ inst, offset }: CodePoint): string => {
      const key = offset === 0 ? "entry" : inst;
      if (!points.has(key)) points.set(key, this.newLabel());
      return points.get(key) as string;
    };
    const mark = (key: Inst | "entry"): unknown => points.has(key) && this.lines.push(`${points.get(key) as string}:`);
    for (const field of compiled.callTable?.fields ?? []) if ("to" in field) [field.from, field.to].forEach(labelAt);
    const frame = this.beginFrame(compiled, { name, placement, section, locate: (inst) => func.locate(inst), labelAt });
    const places = lines && this.lineTables?.beginFunction(placement.symbol, lines, labelAt);
    const before = (inst: Inst): void => {
      mark(inst);
      places?.(inst);
    };
    mark("entry");
    const blockLabels = new Map<Block, string>();
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      blockLabels.set(block, this.newLabel());
    }
    const labelOf = (block: Block): string => blockLabels.get(block) ?? "";
    let done = 0;
    const describe = (inst: Inst): void => {
      while (frame.steps.at(done)?.inst === inst) frame.describe(frame.steps[done++]);
    };
    for (const block of blockLabels.keys()) this.addBlock(func, block, labelOf, before, describe);
    mark(NO_INST);
    this.describeSize(name, `.-${name}`);
    frame.end();

    for (const block of blockLabels.keys()) {
      const entries = func.tables.get(block);
      if (entries === undefined) continue;
      const table = `${labelOf(block)}.table`;
      this.switchTo(this.sections.forTables(placement, section));
      this.line(".balign\t4");
      this.lines.push(`${table}:`);
      for (const edge of entries) this.line(`.long\t${labelOf(func.successor(block, edge))}-${table}`);
    }
  }

  private addBlock(
    func: MachineFunc,
    block: Block,
    labelOf: (block: Block) => string,
    before: (inst: Inst) => void,
    describeFrame: (inst: Inst) => void,
  ): void {
    const reference: Labels["reference"] = (inst, kind, symbol) => {
      const index = func.reference(inst);
      if (func.addressKind(inst) === AddressKind.Table)
        return this.spellReference(kind, `${labelOf(block)}.table`, undefined);
      if (func.addressKind(inst) === AddressKind.Literal) {
        const words = wordsOfLiteral(func.literal(index)).map((bits) => `0x${bits.toString(16)}`);
        return this.spellReference(kind, this.word(`.quad\t${words.join(", ")}`), undefined);
      }
      const name = symbol === undefined ? func.symbol(inst) : this.names.intern(symbol);
      return this.spellReference(kind, this.spell(name) + formatOffset(func.displacement(inst)), name);
    };
    const labels: Labels = { system: this.system, block: labelOf, reference };
    if (func.align(block) > 1) this.line(`.balign\t${func.align(block)}`);
    this.lines.push(`${labelOf(block)}:`);
    for (const name of func.labels.get(block) ?? []) this.lines.push(`${this.spell(name)}:`);
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      before(inst);
      for (const line of this.architecture.format(func, block, inst, labels)) this.line(line);
      describeFrame(inst);
    }
  }

  /** `personality` spells the routine as `.cfi_personality` needs it. The table goes in `home`, after the function. */
  protected withCallTable(
    frame: FrameDirectives,
    table: CallTable,
    func: TextFunction,
    personality: string,
    encoding: number,
    home: SectionChoice,
  ): FrameDirectives {
    const label = this.newLabel();
    this.line(`.cfi_personality ${THROUGH_WORD}, ${personality}`);
    this.line(`.cfi_lsda ${encoding}, ${label}`);
    const end = (): void => {
      frame.end();
      this.addLabelled(home, label);
      this.addCallTable(table, func);
    };
    return { ...frame, end };
  }

  /** Starts some words of data. */
  protected addLabelled(section: SectionChoice, label: string): void {
    this.switchTo(section);
    this.line(".balign\t8");
    this.lines.push(`${label}:`);
  }

  protected addCallTable({ bytes, fields }: CallTable, { labelAt }: TextFunction): void {
    let done = 0;
    for (const field of fields) {
      this.addBytes(bytes, done, field.offset);
      this.line(
        "to" in field ? `.long\t${labelAt(field.to)}-${labelAt(field.from)}` : `.quad\t${this.spell(field.address)}`,
      );
      done = field.offset + ("to" in field ? 4 : 8);
    }
    this.addBytes(bytes, done, bytes.length);
  }

  mentions(name: Name): boolean {
    return this.spellings.has(name);
  }

  addData(data: Data): void {
    this.lines.push("");
    if (data.symbol.linkage === "common") {
      this.addCommon(this.declare(data.symbol), data);
      this.lineTables?.unit.addData(data.symbol, undefined);
      return;
    }
    const section = this.sections.forData(data);
    const name = this.declare(data.symbol, section);
    this.switchTo(section);
    if (data.align > 1) this.line(`.balign\t${data.align}`);
    this.lines.push(`${name}:`);
    this.lineTables?.unit.addData(data.symbol, name);
    let done = 0;
    for (const { offset, size, symbol, addend, base } of data.relocations) {
      this.addBytes(data.bytes, done, offset);
      const less = base === undefined ? "" : `-${this.spell(base.name, base)}`;
      this.line(`${size === 4 ? ".long" : ".quad"}\t${this.spell(symbol.name, symbol)}${less}${formatOffset(addend)}`);
      done = offset + size;
    }
    this.addBytes(data.bytes, done, data.size);
    this.describeSize(name, String(data.size));
  }

  protected addBytes(bytes: Uint8Array, start: number, end: number): void {
    const stored = bytes.subarray(start, end);
    const length = stored.findLastIndex((byte) => byte !== 0) + 1;
    for (let offset = 0; offset < length; offset += BYTES_PER_LINE) {
      this.line(`.ascii\t${quoteBytes(stored.subarray(offset, Math.min(offset + BYTES_PER_LINE, length)))}`);
    }
    if (start + length < end) this.line(`.zero\t${end - start - length}`);
  }

  addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void {
    this.line(`.set\t${this.declare(symbol)}, ${this.spell(target.name, target)}${formatOffset(offset)}`);
  }

  addInitializer(initializer: Initializer): void {
    this.switchTo(this.sections.forInitializer(initializer));
    this.line(".balign\t8");
    this.line(`.quad\t${this.spell(initializer.symbol.name, initializer.symbol)}`);
  }

  finish(): string {
    this.lines.push("");
    for (const [contents, label] of this.words) {
      this.addLabelled(this.sections.readOnly, label);
      this.line(contents);
    }
    for (const [name, spelling] of this.spellings) {
      const facts = this.defined.has(name) ? undefined : this.lookup(name);
      if (facts !== undefined) this.describeImport(spelling, facts);
    }
    this.lineTables?.finish();
    this.addTrailer();
    const preamble = (this.architecture.preamble ?? []).map((line) => `\t${line}\n`).join("");
    return `${preamble}${this.lines.slice(1).join("\n")}\n`;
  }

  private debugSink(): TextSink {
    return {
      line: this.line.bind(this),
      bytes: this.addBytes.bind(this),
      beginSection: (name) => {
        this.switchTo(this.sections.forDebug(name));
        this.lines.push(`${this.labelPrefix}${name}:`);
      },
      sectionOffset: (name, offset) => {
        this.line(this.sectionOffset(this.labelPrefix + name, offset));
      },
    };
  }

  protected newLabel(): string {
    return `${this.labelPrefix}${this.labelCount++}`;
  }

  protected word(contents: string): string {
    let label = this.words.get(contents);
    if (label === undefined) this.words.set(contents, (label = this.newLabel()));
    return label;
  }

  /** Says what a symbol that is about to be defined is, and returns its spelling. */
  private declare(facts: SymbolFacts, section?: SectionChoice): string {
    const name = this.spell(facts.name, facts);
    this.defined.add(facts.name);
    this.describeDefinition(name, facts, section?.comdat !== undefined);
    return name;
  }

  protected spell(name: Name, known?: SymbolFacts): string {
    let spelling = this.spellings.get(name);
    if (spelling === undefined) {
      const text = this.names.text(name);
      const facts = known ?? this.lookup(name);
      const plain = this.decorate(text, facts);
      if (this.unquotable.test(plain) || (facts?.linkage !== "private" && this.reserved.test(plain))) {
        throw new CompileError(
          `${formatGlobal(this.names, name)} cannot be written in assembly; write an object instead`,
        );
      }
      this.spellings.set(name, (spelling = quoteName(plain)));
    }
    return spelling;
  }

  /** What the assembler knows a symbol by. Our own labels have a digit after their prefix, so the two cannot meet. */
  protected decorate(text: string, facts: SymbolFacts | undefined): string {
    return facts?.linkage === "private" ? `${this.labelPrefix}_${text}` : text;
  }

  protected switchTo(section: SectionChoice): void {
    const { name, kind, group, retained } = section;
    const current = this.currentSection;
    const earlier = this.sectionKinds.get(name) ?? kind;
    if (earlier !== kind) throw new CompileError(`section ${name} cannot hold both ${earlier} and ${kind}`);
    this.sectionKinds.set(name, kind);
    if (name !== current?.name || group !== current.group || retained !== current.retained) this.beginSection(section);
    this.currentSection = section;
  }

  /** The name of a section or of a group. */
  protected quote(name: string): string {
    if (this.unquotable.test(name))
      throw new CompileError(`section ${name} cannot be written in assembly; write an object instead`);
    return quoteName(name);
  }

  protected line(text: string): void {
    this.lines.push(`\t${text}`);
  }
}

function quoteName(name: string): string {
  return /^[a-z_.][\w.]*$/i.test(name) ? name : `"${name}"`;
}

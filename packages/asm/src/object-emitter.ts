/** Writes functions and data into an object in memory. A subclass adds what is particular to a format. */
import type { Name } from "@rucc/base";
import { alignUp, highHalf, lowHalf } from "@rucc/base/internal";
import type { MachineFunc } from "@rucc/mir";
import { ObjectFile, ObjectSymbol, RelocationKind, type Section, type SymbolFacts } from "@rucc/object";
import { MAX_STORED_SIZE, sectionTooLarge } from "@rucc/object/internal";
import type { Assembler } from "./assembler.ts";
import { type CallTable, type CompiledFunction, wordsOfLiteral } from "./compiled-function.ts";
import { ObjectLines } from "./dwarf/object-lines.ts";
import type { Data, EmitterContext, FunctionPlacement, Initializer, Locate, ObjectWriter } from "./emitter.ts";
import type { SymbolLookup } from "./emitter.ts";
import type { InstructionWriter } from "./instruction-writer.ts";
import type { SectionChoice, SectionScheme } from "./sections.ts";

export interface PlacedFunction {
  readonly placement: FunctionPlacement;
  readonly choice: SectionChoice;
  readonly code: Section;
  readonly start: number;
  readonly locate: Locate;
}

export abstract class ObjectEmitter implements ObjectWriter {
  protected readonly object: ObjectFile;
  protected readonly lookup: SymbolLookup;
  protected readonly architecture: InstructionWriter;
  protected readonly sections: SectionScheme;
  private readonly assembler: Assembler;
  /** By bits, each literal's offset among the read-only data. */
  private readonly literals = new Map<bigint, number>();
  private readonly lineTables: ObjectLines | undefined;

  constructor(context: EmitterContext, sections: SectionScheme) {
    const { names, target, architecture, lookup, debugInfo } = context;
    this.sections = sections;
    this.object = new ObjectFile(names, target.triple.arch);
    this.architecture = architecture;
    this.lookup = lookup;
    this.assembler = architecture.createAssembler(names, target.system, debugInfo);
    this.lineTables = debugInfo ? new ObjectLines(context) : undefined;
  }

  /** Adds a function to the unwind table. */
  protected abstract describeFrame(compiled: CompiledFunction, placed: PlacedFunction): void;
  /** Points a field in code at a symbol, in the format's own way. */
  protected abstract refer(code: Section, offset: number, kind: RelocationKind, symbol: Name, addend: number): void;
  protected abstract addCommon(symbol: ObjectSymbol, data: Data): void;

  plan(functions: readonly FunctionPlacement[], data: readonly Data[]): void {
    const { sections } = this;
    const sizes = new Map<string, number>();
    const add = ({ name, kind }: SectionChoice, { symbol, align = 1 }: FunctionPlacement, size: number): void => {
      const end = alignUp(sizes.get(name) ?? 0, align) + size;
      if (end >= MAX_STORED_SIZE && !kind.endsWith("zero")) throw sectionTooLarge(name, symbol.locate?.());
      sizes.set(name, end);
    };
    sections.plan(data);
    for (const placement of functions) add(sections.forFunction(placement, false), placement, 1);
    for (const each of data) if (each.symbol.linkage !== "common") add(sections.forData(each), each, each.size);
  }

  addFunction(func: MachineFunc, placement: FunctionPlacement): void {
    this.addCompiled(this.assemble(func), placement, (inst) => func.locate(inst));
  }

  assemble(func: MachineFunc): CompiledFunction {
    return this.assembler.assemble(func);
  }

  addCompiled(compiled: CompiledFunction, placement: FunctionPlacement, locate: Locate = () => undefined): void {
    const { bytes, labels, lines } = compiled;
    const choice = this.sections.forFunction(placement, labels.length > 0);
    const code = this.section(choice);
    const start = code.alignTo(Math.max(compiled.align, placement.align ?? 1), this.architecture.filler);
    code.contents.append(bytes);
    this.symbol(placement.symbol).define(code, start, bytes.length);
    for (const { name, offset } of labels) {
      const label = { name, kind: "label", linkage: "private", visibility: "default", threadLocal: false } as const;
      this.symbol(label).define(code, start + offset);
    }
    if (lines !== undefined) this.lineTables?.addFunction(placement.symbol, lines, code, start);
    this.describeFrame(compiled, { placement, choice, code, start, locate });

    const tables: number[] = [];
    for (const { offset, kind, target, index, addend } of compiled.relocations) {
      if (target === "symbol") {
        this.refer(code, start + offset, kind, index as Name, addend);
        continue;
      }
      const home = target === "table" ? this.sections.forTables(placement, choice) : this.sections.readOnly;
      const data = home.kind === "code" ? code : this.section(home);
      const place =
        target === "table"
          ? (tables[index] ??= addTable(compiled.tables[index], data, code, start))
          : this.literal(compiled.literals[index], data);
      code.relocate(start + offset, kind, data.start, place + addend);
    }
  }

  /** Returns its offset. */
  protected addCallTable({ bytes, fields }: CallTable, section: Section, align = 8): number {
    const start = section.alignTo(align);
    section.contents.append(bytes);
    for (const field of fields)
      if ("address" in field) this.refer(section, start + field.offset, RelocationKind.Absolute64, field.address, 0);
    return start;
  }

  mentions(name: Name): boolean {
    return this.object.symbols.has(name);
  }

  private literal(bits: bigint, data: Section): number {
    let offset = this.literals.get(bits);
    if (offset === undefined) {
      this.literals.set(bits, (offset = data.alignTo(8)));
      for (const word of wordsOfLiteral(bits)) {
        data.contents.u32(lowHalf(word));
        data.contents.u32(highHalf(word));
      }
    }
    return offset;
  }

  addData(data: Data): void {
    const symbol = this.symbol(data.symbol);
    if (data.symbol.linkage === "common") {
      this.addCommon(symbol, data);
      this.lineTables?.unit.addData(data.symbol, undefined);
      return;
    }
    const section = this.section(this.sections.forData(data));
    const start = section.alignTo(data.align);
    symbol.define(section, start, data.size);
    this.lineTables?.unit.addData(data.symbol, { section, offset: start });
    if (!section.isZero) section.contents.append(data.bytes);
    section.appendZeros(start + data.size - section.size);
    for (const { offset, size, symbol: target, addend, base } of data.relocations) {
      const relative = size === 4 ? RelocationKind.Relative32 : RelocationKind.Relative64;
      const kind = base === undefined ? RelocationKind.Absolute64 : relative;
      section.relocate(start + offset, kind, this.symbol(target), addend, base && this.symbol(base));
    }
  }

  addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void {
    const { section, offset: start, size } = this.symbol(target);
    if (section === undefined) throw new TypeError("the target of an alias must be defined first");
    this.symbol(symbol).define(section, start + offset, Math.max(size - offset, 0));
  }

  addInitializer(initializer: Initializer): void {
    const section = this.section(this.sections.forInitializer(initializer));
    section.relocate(section.alignTo(8), RelocationKind.Absolute64, this.symbol(initializer.symbol), 0);
    section.appendZeros(8);
  }

  finish(): ObjectFile {
    this.lineTables?.finish((name) => this.section(this.sections.forDebug(name)));
    for (const [name, symbol] of this.object.symbols) symbol.facts ??= this.lookup(name);
    return this.object;
  }

  protected section({ name, kind, comdat, group, retained }: SectionChoice): Section {
    if (comdat !== undefined) return this.object.comdatSection(name, kind, this.symbol(comdat));
    const section = this.object.section(name, kind, group);
    if (retained === true) section.retained = true;
    return section;
  }

  protected symbol(facts: SymbolFacts): ObjectSymbol {
    const symbol = this.object.symbol(facts.name);
    symbol.facts = facts;
    return symbol;
  }
}

/** An entry is the distance from the table to its block. Returns the table's offset. */
function addTable(targets: readonly number[], data: Section, code: Section, start: number): number {
  const table = data.alignTo(4);
  const base = new ObjectSymbol(undefined);
  base.define(data, table);
  for (const target of targets) {
    data.relocate(data.size, RelocationKind.Relative32, code.start, start + target, base);
    data.contents.u32(0);
  }
  return table;
}

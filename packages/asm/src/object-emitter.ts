/** Writes functions and data into an object in memory. */
import type { Interner } from "@rucc/base";
import { joinHalves } from "@rucc/base/internal";
import { AddressKind, type Block, type Inst, type MachineFunc, NO_BLOCK } from "@rucc/mir";
import { ObjectFile, type ObjectSymbol, RelocationKind, type Section, type SymbolFacts } from "@rucc/object";
import { x86_64 } from "@rucc/target";
import { NONE } from "@rucc/target/internal";
import { EhFrame } from "./eh-frame.ts";
import { type Data, dataSection, type Emitter, functionAlign, type FunctionPlacement } from "./emitter.ts";
import { functionSection, type Initializer, initializerSection, READ_ONLY } from "./emitter.ts";
import type { SectionChoice, SymbolLookup } from "./emitter.ts";
import { Assembler } from "./x86_64/assembler.ts";
import { Unwinder } from "./x86_64/unwind.ts";

const LOAD_WORD = x86_64.INSTRUCTIONS.get("mov_rm_64");
const INT3 = 0xcc;

export class ObjectEmitter implements Emitter<ObjectFile> {
  private readonly object: ObjectFile;
  private readonly lookup: SymbolLookup;
  private readonly assembler = new Assembler();
  /** By bits, each literal's offset among the read-only data. */
  private readonly literals = new Map<bigint, number>();
  private ehFrame: EhFrame | undefined = undefined;

  constructor(names: Interner, lookup: SymbolLookup = () => undefined) {
    this.object = new ObjectFile(names);
    this.lookup = lookup;
  }

  addFunction(func: MachineFunc, placement: FunctionPlacement): void {
    const { assembler } = this;
    if (!func.allocated) throw new TypeError("the function still has virtual registers");
    const code = this.section(functionSection(placement));
    const start = code.alignTo(functionAlign(func, placement), INT3);
    assembler.assemble(func, code.contents);
    const size = code.size - start;
    this.symbol(placement.symbol).define(code, start, size);
    // In layout order, so that the order of the symbols does not depend on how the labels were found.
    for (let block = func.entry; func.labels.size > 0 && block !== NO_BLOCK; block = func.nextBlock(block)) {
      for (const name of func.labels.get(block) ?? []) {
        const label = { name, kind: "label", linkage: "private", visibility: "default", threadLocal: false } as const;
        this.symbol(label).define(code, start + assembler.blockOffset(block));
      }
    }

    const ehFrame = (this.ehFrame ??= new EhFrame(this.object.section(".eh_frame", "unwind")));
    const unwinder = new Unwinder(ehFrame);
    ehFrame.beginFunction(code, start, size);
    for (let note = 0; note < assembler.noteCount; note++) {
      const inst = assembler.notedInst(note);
      const end = assembler.notedEnd(note);
      const distance = assembler.notedFieldDistance(note);
      if (distance !== NONE) this.relocate(func, inst, assembler.notedBlock(note), code, start, end, distance);
      ehFrame.location = end;
      if (end < size) unwinder.after(func, inst);
    }
    ehFrame.endEntry();
  }

  /** The processor counts from the end of the instruction, which an immediate may put well after the field. */
  private relocate(
    func: MachineFunc,
    inst: Inst,
    block: Block,
    code: Section,
    start: number,
    end: number,
    distance: number,
  ): void {
    const field = start + end - distance;
    const kind = func.addressKind(inst);
    if (kind === AddressKind.Literal || kind === AddressKind.Table) {
      const data = this.section(READ_ONLY);
      const offset =
        kind === AddressKind.Literal ? this.literal(func, inst, data) : this.table(func, block, data, code, start);
      code.relocate(field, RelocationKind.Relative32, data.start, offset - distance);
      return;
    }
    const symbol = this.object.symbol(func.symbol(inst));
    if (kind === AddressKind.Symbol) {
      code.relocate(field, RelocationKind.Relative32, symbol, func.displacement(inst) - distance);
    } else if (kind === AddressKind.Got) {
      code.relocate(
        field,
        func.form(inst) === LOAD_WORD ? RelocationKind.GotLoad : RelocationKind.Got,
        symbol,
        -distance,
      );
    } else {
      code.relocate(
        field,
        kind === AddressKind.Tls ? RelocationKind.ThreadOffset : RelocationKind.Call,
        symbol,
        -distance,
      );
    }
  }

  private literal(func: MachineFunc, inst: Inst, data: Section): number {
    const low = func.literalLow(func.reference(inst));
    const high = func.literalHigh(func.reference(inst));
    let offset = this.literals.get(joinHalves(low, high));
    if (offset === undefined) {
      this.literals.set(joinHalves(low, high), (offset = data.alignTo(8)));
      data.contents.u32(low);
      data.contents.u32(high);
    }
    return offset;
  }

  private table(func: MachineFunc, block: Block, data: Section, code: Section, start: number): number {
    const table = data.alignTo(4);
    for (const edge of func.tables.get(block) ?? []) {
      const target = start + this.assembler.blockOffset(func.successor(block, edge));
      data.relocate(data.size, RelocationKind.Relative32, code.start, target + data.size - table);
      data.contents.u32(0);
    }
    return table;
  }

  addData(data: Data): void {
    const symbol = this.symbol(data.symbol);
    if (data.symbol.linkage === "common") {
      symbol.offset = data.align;
      symbol.size = data.size;
      return;
    }
    const section = this.section(dataSection(data));
    const start = section.alignTo(data.align);
    symbol.define(section, start, data.size);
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
    const section = this.section(initializerSection(initializer));
    section.relocate(section.alignTo(8), RelocationKind.Absolute64, this.symbol(initializer.symbol), 0);
    section.appendZeros(8);
  }

  finish(): ObjectFile {
    for (const [name, symbol] of this.object.symbols) symbol.facts ??= this.lookup(name);
    return this.object;
  }

  private section({ name, kind }: SectionChoice): Section {
    return this.object.section(name, kind);
  }

  private symbol(facts: SymbolFacts): ObjectSymbol {
    const symbol = this.object.symbol(facts.name);
    symbol.facts = facts;
    return symbol;
  }
}

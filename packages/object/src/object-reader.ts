/** Builds an `ObjectFile` from a file, and checks all that the linker will count on. A subclass reads one format. */
import type { Interner, Name } from "@rucc/base";
import { isPowerOfTwo } from "@rucc/base/internal";
import type { InputFile } from "./input-file.ts";
import { ObjectFile, ObjectSymbol, type Section, type SectionKind, type SymbolFacts } from "./object-file.ts";
import { fieldSizeOf, type RelocationKind } from "./relocation-kind.ts";

const MAX_ALIGN = 2 ** 24;
const MAX_ZEROS = 2 ** 44;

export abstract class ObjectReader {
  protected readonly file: InputFile;
  protected readonly object: ObjectFile;

  constructor(file: InputFile, names: Interner, arch: ObjectFile["arch"]) {
    this.file = file;
    this.object = new ObjectFile(names, arch);
    this.object.file = file.name;
  }

  abstract read(): ObjectFile;

  /** Its contents are at `start` in the file, unless it is of zeros. */
  protected addSection(name: string, kind: SectionKind, align: number, start: number, size: number): Section {
    const section = this.object.comdatSection(name, kind, undefined);
    section.align = this.checkedAlign(align);
    if (size > MAX_ZEROS) throw this.file.damaged();
    if (section.isZero) section.appendZeros(size);
    else section.contents.append(this.file.slice(start, size));
    return section;
  }

  /** Without a section it is undefined, or common with `offset` for its alignment. */
  protected addSymbol(facts: SymbolFacts, section: Section | undefined, offset: number, size: number): ObjectSymbol {
    const { object, file } = this;
    const isLocal = facts.linkage === "internal" || facts.linkage === "private";
    const symbol = isLocal ? new ObjectSymbol(facts.name) : object.symbol(facts.name);
    if (symbol.section !== undefined && section === undefined) return symbol;
    if (symbol.section !== undefined || (isLocal && section === undefined) || size > MAX_ZEROS) throw file.damaged();
    if (isLocal) object.locals.push(symbol);
    if (section !== undefined && !(offset >= 0 && offset <= section.size)) throw file.damaged();
    if (facts.linkage === "common") this.checkedAlign(offset);
    symbol.facts = facts;
    symbol.section = section;
    symbol.offset = offset;
    symbol.size = size;
    return symbol;
  }

  protected relocate(
    section: Section,
    offset: number,
    kind: RelocationKind,
    symbol: ObjectSymbol,
    addend: number,
    base?: ObjectSymbol,
  ): void {
    this.checkField(section, offset, fieldSizeOf(kind));
    if (!Number.isSafeInteger(addend)) throw this.file.unsupported("an addend of over 53 bits");
    section.relocate(offset, kind, symbol, addend, base);
  }

  /** The addend of a format that keeps it in the field. */
  protected storedAddend(section: Section, offset: number, size: number): number {
    this.checkField(section, offset, size);
    const low = section.contents.read32(offset);
    return size === 4 ? low : (low >>> 0) + section.contents.read32(offset + 4) * 2 ** 32;
  }

  protected nameAt(start: number): Name {
    return this.object.names.internBytes(this.file.bytes, start, this.file.endOfString(start));
  }

  private checkField(section: Section, offset: number, size: number): void {
    if (!(offset >= 0 && offset + size <= section.contents.length)) throw this.file.damaged();
  }

  private checkedAlign(align: number): number {
    if (align > MAX_ALIGN) throw this.file.unsupported(`an alignment of over ${MAX_ALIGN} bytes`);
    if (!isPowerOfTwo(align)) throw this.file.damaged();
    return align;
  }
}

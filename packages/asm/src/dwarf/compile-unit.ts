/**
 * The one compile unit of an object: its files, its functions, and the ranges of their code. A debugger finds the line
 * table through it. It has no working directory, so that the output depends only on the input.
 */
import type { Interner, Place } from "@rucc/base";
import { encodeUtf8 } from "@rucc/base/internal";
import type { SymbolFacts } from "@rucc/object";
import { ADDRESS_SIZE, DebugSection, DWARF_VERSION } from "./debug-section.ts";

export const LINE_SECTION = ".debug_line";

enum Tag {
  CompileUnit = 0x11,
  Subprogram = 0x2e,
}

enum Attribute {
  Name = 0x03,
  StmtList = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
  Producer = 0x25,
  DeclFile = 0x3a,
  DeclLine = 0x3b,
  External = 0x3f,
  Ranges = 0x55,
}

enum Form {
  Addr = 0x01,
  String = 0x08,
  Flag = 0x0c,
  Udata = 0x0f,
  SecOffset = 0x17,
}

/** The layouts of the entries, in the order that `writeEntries` writes their fields. */
const UNIT = {
  code: 1,
  tag: Tag.CompileUnit,
  hasChildren: true,
  attributes: [
    [Attribute.Producer, Form.String],
    [Attribute.Language, Form.Udata],
    [Attribute.Name, Form.String],
    [Attribute.StmtList, Form.SecOffset],
    [Attribute.LowPc, Form.Addr],
    [Attribute.Ranges, Form.SecOffset],
  ],
};
const SUBPROGRAM = {
  code: 2,
  tag: Tag.Subprogram,
  hasChildren: false,
  attributes: [
    [Attribute.Name, Form.String],
    [Attribute.External, Form.Flag],
    [Attribute.DeclFile, Form.Udata],
    [Attribute.DeclLine, Form.Udata],
    [Attribute.LowPc, Form.Addr],
    [Attribute.HighPc, Form.Addr],
  ],
};

/** It chooses the syntax of the debugger's expressions. */
const LANGUAGE_C99 = 0x0c;

export interface Subprogram<Address> {
  readonly symbol: SymbolFacts;
  readonly place: Place;
  readonly start: Address;
  readonly end: Address;
}

export class CompileUnit<Address> {
  /** The names of the files, which are numbered from 1. */
  readonly files: Uint8Array[] = [];
  private readonly fileNumbers = new Map<string, number>();
  private readonly subprograms: Subprogram<Address>[] = [];
  private readonly names: Interner;

  constructor(names: Interner) {
    this.names = names;
  }

  get isEmpty(): boolean {
    return this.subprograms.length === 0;
  }

  fileNumber({ file }: Place): number {
    let number = this.fileNumbers.get(file);
    if (number === undefined) {
      // A zero byte would end the name, and an empty name the list.
      number = this.files.push(encodeUtf8(file.replaceAll("\0", "\uFFFD") || "<unnamed>"));
      this.fileNumbers.set(file, number);
    }
    return number;
  }

  add(subprogram: Subprogram<Address>): void {
    this.fileNumber(subprogram.place);
    this.subprograms.push(subprogram);
  }

  /** All but the line table, which an assembler makes for itself. */
  sections(): DebugSection<Address>[] {
    const [abbreviations, ranges, info] = ["abbrev", "ranges", "info"].map(
      (name) => new DebugSection<Address>(`.debug_${name}`),
    );
    for (const { code, tag, hasChildren, attributes } of [UNIT, SUBPROGRAM])
      abbreviations.out.append(Uint8Array.of(code, tag, Number(hasChildren), ...attributes.flat(), 0, 0));
    abbreviations.out.u8(0);

    for (const { start, end } of this.subprograms) {
      ranges.address(start);
      ranges.address(end);
    }
    ranges.out.repeat(0, 2 * ADDRESS_SIZE);

    info.withLength(() => {
      info.out.u16(DWARF_VERSION);
      info.startOf(abbreviations.name);
      info.out.u8(ADDRESS_SIZE);
      this.writeEntries(info, ranges.name);
    });
    return [abbreviations, ranges, info];
  }

  private writeEntries(info: DebugSection<Address>, ranges: string): void {
    const { out } = info;
    out.uleb128(UNIT.code);
    info.string(encodeUtf8("rucc"));
    out.uleb128(LANGUAGE_C99);
    info.string(this.files[0]);
    info.startOf(LINE_SECTION);
    // The ranges count from this address.
    out.repeat(0, ADDRESS_SIZE);
    info.startOf(ranges);
    for (const { symbol, place, start, end } of this.subprograms) {
      out.uleb128(SUBPROGRAM.code);
      info.string(this.names.bytes(symbol.name));
      out.u8(Number(symbol.linkage !== "internal" && symbol.linkage !== "private"));
      out.uleb128(this.fileNumber(place));
      out.uleb128(place.line);
      info.address(start);
      info.address(end);
    }
    out.u8(0);
  }
}

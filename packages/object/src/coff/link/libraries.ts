/** What a DLL offers: read from the DLL itself, or from a member of its import library. */
import type { Interner } from "@rucc/base";
import { decodeUtf8 } from "@rucc/base/internal";
import type { Archive } from "../../archive.ts";
import type { InputFile } from "../../input-file.ts";
import { windowsLibraries } from "../../libraries/windows.ts";
import { type Library, ListedLibrary, parseList } from "../../link/library.ts";
import type { ObjectFile } from "../../object-file.ts";
import { EXECUTE, HEADER_SIZE, IMPORT_PREFIX, MACHINES, SECTION_HEADER_SIZE } from "../format.ts";
import { CoffReader } from "../reader.ts";

/** Where an image says that its PE header is, and where in that the table of its directories is. */
export const [PE_POINTER, DIRECTORIES] = [0x3c, 4 + HEADER_SIZE + 112];
const [BY_NAME, BY_OTHER_NAME] = [1, 4];

function offering(dll: string, names: Interner, symbol: string, name: string, isFunction: boolean): Library {
  return new ListedLibrary(dll, names, () => new Map([[symbol, { name, kind: isFunction ? "function" : "data" }]]));
}

export function readDll(file: InputFile, names: Interner): Library {
  const header = file.u32(PE_POINTER);
  if (file.field(header, 4) !== "PE") throw file.damaged();
  if (file.u16(header + 4) !== MACHINES.x86_64?.number)
    throw file.unsupported("code for another architecture", "use its x64 build");
  const sections = file.records(
    header + 4 + HEADER_SIZE + file.u16(header + 20),
    file.u16(header + 6),
    SECTION_HEADER_SIZE,
  );
  const sectionAt = (address: number): number =>
    file.entry(
      sections,
      sections.findLastIndex((at) => file.u32(at + 12) <= address),
    );
  /** The place in the file of an address that is stored at `field`. */
  const follow = (field: number): number => {
    const section = sectionAt(file.u32(field));
    return file.u32(section + 20) + file.u32(field) - file.u32(section + 12);
  };
  const [tableStart, tableSize] = [file.u32(header + DIRECTORIES), file.u32(header + DIRECTORIES + 4)];
  if (tableSize === 0) throw file.unsupported("no exports", "it is of no use to a link");
  const table = follow(header + DIRECTORIES);
  const count = file.u32(table + 24);
  const entries = file.records(count && follow(table + 32), count, 4).map((at, index) => {
    const address = file.u32(follow(table + 28) + 4 * file.u16(follow(table + 36) + 2 * index));
    // An address within the table is the name of another DLL's export.
    const isForwarded = address >= tableStart && address < tableStart + tableSize;
    const isFunction = isForwarded || (file.u32(sectionAt(address) + 36) & EXECUTE) !== 0;
    return [decodeUtf8(file.string(follow(at))), { kind: isFunction ? "function" : "data" }] as const;
  });
  return new ListedLibrary(decodeUtf8(file.string(follow(table + 12))), names, () => new Map(entries));
}

/** Microsoft's form is a header, and then the names of the symbol and of the DLL. */
export function readShortImport(file: InputFile, names: Interner): Library {
  let next = HEADER_SIZE;
  const readText = (): string => {
    const text = file.string(next);
    next += text.length + 1;
    return decodeUtf8(text);
  };
  const [symbol, dll, form] = [readText(), readText(), (file.u16(18) >> 2) & 7];
  if (form !== BY_NAME && form !== BY_OTHER_NAME)
    throw file.unsupported(`an import that is not by its name, ${symbol}`);
  return offering(dll, names, symbol, form === BY_NAME ? symbol : readText(), (file.u16(18) & 3) === 0);
}

/**
 * GNU's form is an object with parts of the import table. It refers to the library's head, and that to its tail, which
 * has the DLL's name. Gives undefined for any other object.
 */
export function readLongImport(object: ObjectFile, file: InputFile, archive: Archive | undefined): Library | undefined {
  const { names } = object;
  const part = (from: ObjectFile, name: string): Uint8Array | undefined =>
    [...from.sections.values()].find((section) => section.name === name && section.size > 0)?.contents.view();
  if (![...object.sections.values()].some(({ name }) => name.startsWith(".idata$"))) return undefined;
  const referred = (from: ObjectFile | undefined): ObjectFile | undefined => {
    const name = [...(from?.symbols ?? [])].find(([, { section }]) => section === undefined)?.[0];
    const member = name === undefined ? undefined : archive?.find(name);
    return member && new CoffReader(member, names).read();
  };
  const tail = referred(referred(object));
  const [dll, name] = [tail && part(tail, ".idata$7"), part(object, ".idata$6")?.subarray(2)];
  const defined = [...object.symbols].flatMap(([each, { section }]) => (section === undefined ? [] : names.text(each)));
  const symbol = defined.find((each) => each.startsWith(IMPORT_PREFIX))?.slice(IMPORT_PREFIX.length);
  if (dll === undefined || name === undefined || symbol === undefined)
    throw file.unsupported("an import table of its own");
  const text = (bytes: Uint8Array): string => decodeUtf8(bytes).replace(/\0.*/s, "");
  return offering(text(dll), names, symbol, text(name), defined.includes(symbol));
}

/** What the system's libraries call those functions that programs know by other names, such as POSIX's. */
export function windowsSpellings(): Map<string, string> {
  const entries = Object.values(windowsLibraries()).flatMap((list) => [...parseList(list)]);
  return new Map(entries.flatMap(([known, { name }]) => (name === undefined ? [] : [[known, name]])));
}

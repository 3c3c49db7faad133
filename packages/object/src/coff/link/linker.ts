/** Links for Windows: an executable or a DLL that needs only the Universal C Runtime and the kernel's library. */
import { CompileError, type Name } from "@rucc/base";
import { decodeUtf8 } from "@rucc/base/internal";
import type { Archive } from "../../archive.ts";
import type { InputFile } from "../../input-file.ts";
import { windowsLibraries } from "../../libraries/windows.ts";
import { LinkError } from "../../link-error.ts";
import { addressOf, type Home, type OutputSection, type Placement, Region } from "../../link/layout.ts";
import { type Library, ListedLibrary, parseList } from "../../link/library.ts";
import { Linker } from "../../link/linker.ts";
import { type Piece, splitRows } from "../../link/pieces.ts";
import type { LinkSymbol } from "../../link/symbols.ts";
import { ObjectFile, Section, type SectionKind } from "../../object-file.ts";
import { RelocationKind } from "../../relocation-kind.ts";
import { ALIGN_SHIFT, IMPORT_PREFIX } from "../format.ts";
import { CoffReader } from "../reader.ts";
import { Directory, writeImage } from "./image.ts";
import { readDll, readLongImport, readShortImport } from "./libraries.ts";
import { PROBE_NAMES, probeObject } from "./probes.ts";
import { PeRelocator } from "./relocator.ts";
import { FUNCTION_ROW_SIZE, writeBaseRelocations, writeExports } from "./tables.ts";

const WORD = 8;
const [EXECUTABLE_BASE, DLL_BASE] = [0x1_4000_0000, 0x1_8000_0000];
const MAX_EXPORTS = 0xffff;
/** Every loader gives this much. Not all of them read what the image asks for. */
const MAX_THREAD_ALIGN = 16;
const FUNCTION_TABLE = /^\.pdata\b/;

/**
 * The pieces that are gathered by their names, in the order of those. The start-up code finds the lists of functions by
 * marks such as `__start_ctors`, and the loader calls those of `.crtl` as each thread starts and ends.
 */
const BY_NAME: readonly (readonly [RegExp, string, Region])[] = [
  [/^\.ctors\b/, ".ctors", Region.Relro],
  [/^\.dtors\b/, ".dtors", Region.Relro],
  [/^\.CRT\$XI/, ".crti", Region.Relro],
  [/^\.CRT\$XC/, ".crtc", Region.Relro],
  [/^\.CRT\$X[PT]/, ".crtt", Region.Relro],
  [/^\.CRT\$XL/, ".crtl", Region.Relro],
  [/^\.tls\b/, ".tls", Region.ThreadData],
];
/** The usual sections, which take any whose name goes on with `$` or a dot. */
const USUAL = /^\.(text|rdata|data|bss|xdata|pdata)\b/;
const REGIONS: Partial<Record<SectionKind, Region>> = {
  code: Region.Code,
  data: Region.Data,
  zero: Region.Zeros,
  debug: Region.Unloaded,
};
/** Microsoft's compiler asks for its C library by these names. */
const C_LIBRARIES = /^(libcmtd?|msvcrtd?|oldnames|uuid|kernel32|ucrtd?|libucrtd?)(\.lib)?$/i;

export class PeLinker extends Linker {
  protected readonly format = "coff";
  protected readonly zeros = ".bss";
  private readonly isDll = this.settings.shared !== undefined;
  private readonly relocator = new PeRelocator(this.layout, this.symbols, this.isDll ? DLL_BASE : EXECUTABLE_BASE);
  private readonly exports = new Set<LinkSymbol>();
  private readonly commonAligns = new Map<string, number>();
  private readonly excluded = new Set<string>();
  private entry!: LinkSymbol;
  /** The word in which the loader says which of a thread's blocks is this file's, once something needs it. */
  private threadIndex: Placement | undefined = undefined;
  private lateFixups: OutputSection | undefined = undefined;
  private threadDirectory: OutputSection | undefined = undefined;

  protected begin(): void {
    this.entry = this.require(this.isDll ? "_DllMainCRTStartup" : "mainCRTStartup");
  }

  protected read(file: InputFile, archive?: Archive): ObjectFile | Library {
    if (file.startsWith("MZ")) return readDll(file, this.names);
    if (file.startsWith("\0\0\xff\xff\0\0")) return readShortImport(file, this.names);
    const object = new CoffReader(file, this.names).read();
    return readLongImport(object, file, archive) ?? object;
  }

  protected override addObject(object: ObjectFile): void {
    super.addObject(object);
    for (const { kind, contents } of object.sections.values()) {
      if (kind !== "directives") continue;
      for (const [option] of decodeUtf8(contents.view()).matchAll(/("[^"]*"|[^\s\0"])+/g)) this.obey(option, object);
    }
  }

  /** The stack probe, or a word for each `__imp_` name, or else the helpers. */
  protected override supply(names: readonly string[]): ObjectFile | undefined {
    if (names.some((name) => PROBE_NAMES.includes(name))) return probeObject(this.names);
    // A name that is not UTF-8 has no text that would define it, and stays undefined.
    const wanted = names.filter((name) => name.startsWith(IMPORT_PREFIX) && this.symbols.find(name) !== undefined);
    if (wanted.length === 0) return super.supply(names);
    const object = new ObjectFile(this.names);
    for (const text of wanted) {
      const word = object.comdatSection(".rdata", "constant", undefined);
      const name = this.names.intern(text);
      const target = object.symbol(this.names.intern(text.slice(IMPORT_PREFIX.length)));
      word.relocate(word.alignTo(WORD), RelocationKind.Absolute64, target, 0);
      word.appendZeros(WORD);
      object.symbol(name).facts = { name, kind: "data", linkage: "weak", visibility: "hidden", threadLocal: false };
      object.symbol(name).define(word, 0, WORD);
      // It is the user of the word who is to be told that there is no such import.
      object.file ??= this.symbols.find(text)?.object.file;
    }
    return object;
  }

  protected systemLibraries(): Library[] {
    return Object.entries(windowsLibraries()).map(
      ([name, list]) => new ListedLibrary(name, this.names, () => parseList(list)),
    );
  }

  protected override commonAlign({ name }: LinkSymbol): number {
    return this.commonAligns.get(this.names.text(name as Name)) ?? 1;
  }

  protected findMark(name: string): (() => Placement) | undefined {
    const { layout } = this;
    const match = /^__(start|stop)_(ctors|dtors|crt[ict]|fixups)$/.exec(name);
    const bound = ([, side, list]: readonly string[]): number => {
      const section = list === "fixups" ? this.lateFixups : layout.named(`.${list}`);
      return (side === "start" ? section?.address : section?.end) ?? 0;
    };
    if (match !== null) return () => layout.at(() => bound(match));
    if (name === "__ImageBase" || name === "__image_base__") return () => layout.at(() => 0);
    if (name === "_tls_used") return () => layout.at(() => this.threadDirectory?.address ?? 0);
    return name === "_tls_index" ? () => this.needThreadIndex() : undefined;
  }

  /** A DLL that marks nothing for export offers everything, as MinGW's linker has it. */
  protected bind(): void {
    const { exports, names } = this;
    const exportsAll =
      this.settings.exportAll || this.settings.exportOnly !== undefined || (this.isDll && exports.size === 0);
    for (const symbol of exportsAll ? this.visible() : []) {
      const text = names.text(symbol.name as Name);
      if (!/^(\.|__imp_|DllMain$)/.test(text) && !this.excluded.has(text)) exports.add(symbol);
    }
    for (const symbol of exports) {
      if (symbol.imported !== undefined) throw this.symbols.unsupported(symbol, "is both imported and exported");
      this.roots.add(symbol);
    }
    if (exports.size > MAX_EXPORTS) throw new CompileError(`a DLL can export at most ${MAX_EXPORTS} names`);
  }

  protected override piecesOf(section: Section, object: ObjectFile): Piece[] {
    if (FUNCTION_TABLE.test(section.name)) return splitRows(section, object, FUNCTION_ROW_SIZE);
    return section.kind === "directives" ? [] : super.piecesOf(section, object);
  }

  protected isRoot({ name }: Section): boolean {
    return !USUAL.test(name) && !name.startsWith(".tls");
  }

  protected homeOf({ section, object }: Piece): Home {
    const { name, kind, relocations } = section;
    const [, gathered, home] = BY_NAME.find(([pattern]) => pattern.test(name)) ?? [];
    if (home === Region.ThreadData && section.align > MAX_THREAD_ALIGN)
      throw new LinkError(
        `${object.file ?? "the program"} has a thread-local aligned to ${section.align}, and on Windows rucc's linker gives at most ${MAX_THREAD_ALIGN}`,
      );
    if (gathered !== undefined && home !== undefined) return { name: gathered, region: home, rank: name };
    if (/^\.(CRT|rsrc|idata|edata)\b/.test(name)) throw new LinkError(`rucc's linker does not support section ${name}`);
    const usual = USUAL.exec(name)?.[0];
    const region = REGIONS[kind] ?? Region.Constants;
    // The start-up code must be able to write it.
    const isFixedLate =
      region === Region.Constants &&
      relocations.some(({ symbol }) => this.symbols.meaning(symbol, object).imported?.kind === "data");
    if (usual === undefined)
      return { name: name.replace(/\$.*/s, ""), region: isFixedLate ? Region.Data : region, rank: name };
    return isFixedLate
      ? { name: ".data", region: Region.Data }
      : { name: usual === ".xdata" ? ".rdata" : usual, region };
  }

  protected write(pieces: readonly Piece[]): Uint8Array {
    const { layout, relocator, names } = this;
    relocator.scan(pieces, ".stubs");
    const [imports, importAddresses] = relocator.addImportTables();
    this.lateFixups = layout.addTable(".fixups", Region.Constants, 4, (out) => {
      relocator.writeLateFixups(out);
    });
    const threadPointers = this.addThreadDirectory();
    const offered = [...this.exports].map((symbol) => [symbol, names.bytes(symbol.name as Name)] as const);
    const exports: OutputSection = layout.addTable(".edata", Region.Constants, 4, (out) => {
      if (offered.length > 0) writeExports(out, exports, this.settings.shared ?? "a.exe", offered);
    });
    const baseRelocations = layout.addTable(".reloc", Region.Tables, 4, (out) => {
      writeBaseRelocations(out, [...relocator.pointers.map(({ place }) => place), ...threadPointers].map(addressOf));
    });
    return writeImage(layout, this.symbols, relocator, {
      isDll: this.isDll,
      entry: () => this.entry.address,
      directories: {
        [Directory.Exports]: exports,
        [Directory.Imports]: imports,
        [Directory.Functions]: layout.named(".pdata"),
        [Directory.BaseRelocations]: baseRelocations,
        [Directory.ThreadLocals]: this.threadDirectory,
        [Directory.ImportAddresses]: importAddresses,
      },
    });
  }

  private obey(option: string, { file = "an object" }: ObjectFile): void {
    const [, command = "", argument = ""] = /^[-/](\w[\w-]*):(.*)$/s.exec(option.replaceAll('"', "")) ?? [];
    const [name, ...details] = argument.split(",");
    const isPlain = !name.includes("=") && details.every((detail) => /^data$/i.test(detail));
    if (/^export$/i.test(command) && isPlain) this.exports.add(this.require(name));
    else if (/^include$/i.test(command)) this.require(name);
    else if (command === "aligncomm" && Number(details[0]) <= 16)
      this.commonAligns.set(name, 2 ** Math.max(0, parseInt(details[0]) || 0));
    else if (command === "exclude-symbols") for (const each of [name, ...details]) this.excluded.add(each);
    else if (!(/^defaultlib$/i.test(command) && C_LIBRARIES.test(name)) && !/^failifmismatch$/i.test(command))
      throw new LinkError(`${file} asks for ${option}, which rucc's linker does not support`);
  }

  private addWord(home: Home): Placement {
    const word = new Section(home.name, "data");
    word.alignTo(WORD);
    word.appendZeros(WORD);
    return this.layout.add(word, home);
  }

  private needThreadIndex(): Placement {
    return (this.threadIndex ??= this.addWord({ name: ".data", region: Region.Data }));
  }

  /** Tells the loader of the thread-locals, if there are any. Returns the pointers that it has. */
  private addThreadDirectory(): Placement[] {
    const { layout, relocator } = this;
    if ((this.threadIndex ?? layout.named(".tls") ?? layout.named(".crtl")) === undefined) return [];
    const index = this.needThreadIndex();
    // The list of functions ends with a null one, and the block must not be empty.
    const { output: callbacks } = this.addWord({ name: ".crtl", region: Region.Relro });
    const { output: block } = this.addWord({ name: ".tls", region: Region.ThreadData });
    const output = (this.threadDirectory = layout.addTable(".tlsdir", Region.Constants, WORD, (out) => {
      for (const address of [block.address, block.end, addressOf(index), callbacks.address])
        out.u64(relocator.imageBase + address);
      for (const field of [0, (Math.log2(block.align) + 1) << ALIGN_SHIFT]) out.u32(field);
    }));
    return [0, 1, 2, 3].map((word) => ({ output, offset: word * WORD }));
  }
}

export { writeCoff } from "./coff.ts";
export { writeElf } from "./elf.ts";
export { ObjectFile, ObjectSymbol, type Relocation, RelocationKind, Section } from "./object-file.ts";
export type { SectionKind, SymbolFacts } from "./object-file.ts";
export { linkExecutable, type LinkOptions } from "./executable/link.ts";
export type { LibraryFile } from "./executable/shared-library.ts";

/** For the other rucc packages only: nothing here is promised to stay. */
export * as elf from "./elf/format.ts";
export { PORTS } from "./elf/link/linker.ts";
export { relaxThreadLocals } from "./elf/link/thread-models.ts";
export { ELF_MACHINES } from "./elf/machines.ts";
export { identify, isArchive } from "./identify.ts";
export { InputFile } from "./input-file.ts";
export { LinkError } from "./link-error.ts";
export { linkInputs } from "./link.ts";
export type { LinkInput } from "./link/linker.ts";
export * as macho from "./macho/format.ts";
export { MAX_STORED_SIZE, sectionTooLarge } from "./object-file.ts";
export { fitsSigned, type Patcher } from "./patcher.ts";
export { PATCHERS } from "./patchers.ts";
export { LOW_PARTS, referenceOf } from "./relocation-kind.ts";
export { windowsSpellings } from "./coff/link/libraries.ts";
export { IMPORT_PREFIX } from "./coff/format.ts";
export { writeLoadedElf } from "./elf/object.ts";
export * as rvFields from "./riscv64/fields.ts";

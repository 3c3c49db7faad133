/** A binary file that is being read. Nothing in it is trusted: a read outside it says that it is damaged. */
import { CompileError } from "@rucc/base";
import { decodeUtf8 } from "@rucc/base/internal";
import { LinkError } from "./link-error.ts";

/** The contents of an object, an archive or a shared library, with the name that messages call it by. */
export interface LibraryFile {
  /** The loader looks for an ELF library by its soname, or by this if it has none. */
  readonly name: string;
  readonly bytes: Uint8Array;
  /**
   * For an ELF library: finds one that it needs, given its soname and the folders that this one names for it. Without this,
   * only the other libraries of the link are looked at.
   */
  readonly findDependency?: ((soname: string, folders: readonly string[]) => LibraryFile | undefined) | undefined;
}

export class InputFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly findDependency: LibraryFile["findDependency"];
  private readonly view: DataView;

  constructor({ name, bytes, findDependency }: LibraryFile) {
    this.findDependency = findDependency;
    this.name = name;
    this.bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** `prefix` has one character for each byte. */
  startsWith(prefix: string): boolean {
    return Array.from(prefix).every((character, index) => this.bytes[index] === character.charCodeAt(0));
  }

  u8(offset: number): number {
    return this.bytes[this.within(offset, 1)];
  }

  u16(offset: number): number {
    return this.view.getUint16(this.within(offset, 2), true);
  }

  u32(offset: number): number {
    return this.view.getUint32(this.within(offset, 4), true);
  }

  i32(offset: number): number {
    return this.u32(offset) | 0;
  }

  bigEndian32(offset: number): number {
    return this.view.getUint32(this.within(offset, 4));
  }

  u64(offset: number): number {
    return this.u32(offset) + this.u32(offset + 4) * 2 ** 32;
  }

  i64(offset: number): number {
    return this.u32(offset) + this.i32(offset + 4) * 2 ** 32;
  }

  slice(offset: number, size: number): Uint8Array {
    return this.bytes.subarray(this.within(offset, size), offset + size);
  }

  /** A part with many fields, which is checked once for them all. */
  table(offset: number, size: number): DataView {
    return new DataView(this.bytes.buffer, this.bytes.byteOffset + this.within(offset, size), size);
  }

  /** Where the zero is that ends a string. */
  endOfString(start: number): number {
    return this.within(this.bytes.indexOf(0, this.within(start, 1)), 1);
  }

  string(start: number): Uint8Array {
    return this.bytes.subarray(start, this.endOfString(start));
  }

  /** Text in a field of a fixed size, which ends at a zero unless it fills the field. */
  field(start: number, size: number): string {
    return decodeUtf8(this.slice(start, size)).replace(/\0.*/s, "");
  }

  /** The offsets of the records in a table. */
  records(start: number, count: number, size: number): number[] {
    if (count > 0) this.within(start, count * size);
    return Array.from({ length: count }, (_, index) => start + index * size);
  }

  /** An entry that the file names by its index. */
  entry<T>(table: readonly (T | undefined)[], index: number): T {
    const entry = table[index];
    if (entry === undefined) throw this.damaged();
    return entry;
  }

  within(offset: number, size: number): number {
    if (!(offset >= 0 && size >= 0 && offset + size <= this.bytes.length)) throw this.damaged();
    return offset;
  }

  damaged(): CompileError {
    return new CompileError(`${this.name} is cut short or damaged`);
  }

  unsupported(feature: string, wayOut = "link with --linker=cc"): LinkError {
    return new LinkError(`${this.name} has ${feature}, which rucc's linker does not support; ${wayOut}`);
  }
}

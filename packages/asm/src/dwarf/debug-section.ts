/** The contents of a DWARF section, in a form that both an object and assembly text can be made from. */
import { ByteBuffer } from "@rucc/base/internal";

export const DWARF_VERSION = 4;
export const ADDRESS_SIZE = 8;
export const OFFSET_SIZE = 4;

/** A field that the linker fills: with an address in code, or with a place in this object's part of a section. */
export type Field<Address> =
  | { readonly offset: number; readonly address: Address }
  | { readonly offset: number; readonly section: string; readonly within: number };

/** An `Address` is however the emitter names a place in code. */
export class DebugSection<Address> {
  readonly name: string;
  readonly out = new ByteBuffer();
  /** In order of offset. Their bytes are zero. */
  readonly fields: Field<Address>[] = [];

  constructor(name: string) {
    this.name = name;
  }

  /** By default, zero. */
  address(address?: Address): void {
    if (address !== undefined) this.fields.push({ offset: this.out.length, address });
    this.out.repeat(0, ADDRESS_SIZE);
  }

  placeIn(section: string, within = 0): void {
    this.fields.push({ offset: this.out.length, section, within });
    this.out.repeat(0, OFFSET_SIZE);
  }

  string(bytes: Uint8Array): void {
    this.out.append(bytes);
    this.out.u8(0);
  }

  /** Writes the length of what `write` then adds. */
  withLength(write: () => void): void {
    const { out } = this;
    const start = out.length;
    out.u32(0);
    write();
    out.patch32(start, out.length - start - OFFSET_SIZE);
  }
}

/** A growable buffer of little-endian data. */
export class ByteBuffer {
  length = 0;
  /** The storage. Growth replaces it; code that writes to it directly calls `reserve` first. */
  bytes: Uint8Array;

  constructor(capacity = 256) {
    this.bytes = new Uint8Array(capacity);
  }

  /** Makes room for `count` more bytes. */
  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(count);
  }

  private grow(count: number): void {
    const larger = new Uint8Array(Math.max(this.length + count, this.bytes.length * 2));
    larger.set(this.view());
    this.bytes = larger;
  }

  u8(value: number): void {
    if (this.length === this.bytes.length) this.grow(1);
    this.bytes[this.length++] = value;
  }

  u16(value: number): void {
    this.u8(value);
    this.u8(value >> 8);
  }

  u32(value: number): void {
    if (this.length + 4 > this.bytes.length) this.grow(4);
    this.patch32(this.length, value);
    this.length += 4;
  }

  /** Writes any safe integer, in two's complement. */
  u64(value: number): void {
    this.u32(value | 0);
    this.u32(Math.floor(value / 0x1_0000_0000) | 0);
  }

  uleb128(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.u8((rest & 0x7f) | 0x80);
    this.u8(rest);
  }

  /** For a 32-bit value. */
  sleb128(value: number): void {
    let rest = value;
    for (; rest < -0x40 || rest >= 0x40; rest >>= 7) this.u8((rest & 0x7f) | 0x80);
    this.u8(rest & 0x7f);
  }

  read32(offset: number): number {
    const bytes = this.bytes;
    return bytes[offset] | (bytes[offset + 1] << 8) | (bytes[offset + 2] << 16) | (bytes[offset + 3] << 24);
  }

  patch32(offset: number, value: number): void {
    const bytes = this.bytes;
    bytes[offset] = value;
    bytes[offset + 1] = value >> 8;
    bytes[offset + 2] = value >> 16;
    bytes[offset + 3] = value >> 24;
  }

  append(source: Uint8Array): void {
    this.reserve(source.length);
    this.bytes.set(source, this.length);
    this.length += source.length;
  }

  /** Appends part of `source`. For short runs a loop beats making a subarray. */
  appendRange(source: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    const bytes = this.bytes;
    let length = this.length;
    for (let index = start; index < end; index++) bytes[length++] = source[index];
    this.length = length;
  }

  repeat(byte: number, count: number): void {
    if (count === 0) return;
    this.reserve(count);
    this.bytes.fill(byte, this.length, this.length + count);
    this.length += count;
  }

  /** Pads with `byte` to a multiple of `alignment`. */
  align(alignment: number, byte = 0): void {
    this.repeat(byte, (alignment - (this.length % alignment)) % alignment);
  }

  /** The contents, without a copy. */
  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  clear(): void {
    this.length = 0;
  }
}

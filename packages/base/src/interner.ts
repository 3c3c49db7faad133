import { ByteBuffer } from "./byte-buffer.ts";
import type { Id } from "./id.ts";
import { IntList } from "./table.ts";
import { decodeUtf8, encodeUtf8 } from "./utf8.ts";

export type Name = Id<"Name">;

/**
 * Numbers byte strings densely from 0, so that equal names have equal ids.
 *
 * Names are bytes because symbols in objects are, and so that a lexer can look one up without making a string.
 */
export class Interner {
  private readonly storage = new ByteBuffer();
  /** Name `n` is the bytes from `bounds[n]` to `bounds[n + 1]`. */
  private readonly bounds = new IntList();
  /** Open addressing. An entry is a name plus one, and 0 is empty. */
  private buckets = new Int32Array(64);

  constructor() {
    this.bounds.push(0);
  }

  get count(): number {
    return this.bounds.length - 1;
  }

  intern(text: string): Name {
    const bytes = encodeUtf8(text);
    return this.internBytes(bytes, 0, bytes.length);
  }

  internBytes(source: Uint8Array, start: number, end: number): Name {
    const buckets = this.buckets;
    const mask = buckets.length - 1;
    let bucket = hash(source, start, end) & mask;
    for (; buckets[bucket] !== 0; bucket = (bucket + 1) & mask) {
      const name = (buckets[bucket] - 1) as Name;
      if (this.spells(name, source, start, end)) return name;
    }
    const name = this.count as Name;
    this.storage.appendRange(source, start, end);
    this.bounds.push(this.storage.length);
    buckets[bucket] = name + 1;
    if (this.count * 2 > mask) this.rehash();
    return name;
  }

  bytes(name: Name): Uint8Array {
    return this.storage.bytes.subarray(this.bounds.get(name), this.bounds.get(name + 1));
  }

  text(name: Name): string {
    return decodeUtf8(this.bytes(name));
  }

  private spells(name: Name, source: Uint8Array, start: number, end: number): boolean {
    const stored = this.storage.bytes;
    let offset = this.bounds.get(name);
    if (this.bounds.get(name + 1) - offset !== end - start) return false;
    for (let index = start; index < end; index++) if (stored[offset++] !== source[index]) return false;
    return true;
  }

  private rehash(): void {
    const buckets = new Int32Array(this.buckets.length * 4);
    const mask = buckets.length - 1;
    for (let name = 0; name < this.count; name++) {
      let bucket = hash(this.storage.bytes, this.bounds.get(name), this.bounds.get(name + 1)) & mask;
      while (buckets[bucket] !== 0) bucket = (bucket + 1) & mask;
      buckets[bucket] = name + 1;
    }
    this.buckets = buckets;
  }
}

/** FNV-1a, with the high half folded into the bits that pick a bucket. */
function hash(bytes: Uint8Array, start: number, end: number): number {
  let state = 0x811c9dc5 | 0;
  for (let index = start; index < end; index++) state = Math.imul(state ^ bytes[index], 0x01000193);
  return state ^ (state >>> 16);
}

/** Growable tables of integers: the storage behind every arena and scratch buffer. */

/** A copy of `table` with room for at least `length` entries. */
export function grown(table: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(Math.max(length, table.length * 2));
  larger.set(table);
  return larger;
}

/** A table whose first `length` entries are `value`. It is `table` itself when that is large enough. */
export function filled(table: Int32Array, length: number, value: number): Int32Array {
  return sized(table, length).fill(value, 0, length);
}

/** A table with room for `length` entries of no particular value. It is `table` itself when that is large enough. */
export function sized(table: Int32Array, length: number): Int32Array {
  return table.length >= length ? table : new Int32Array(Math.max(length, table.length * 2));
}

/** A table that starts with `length` entries of `source`. It is `table` itself when that is large enough. */
export function copied(table: Int32Array, source: Int32Array, length: number): Int32Array {
  const copy = sized(table, length);
  copy.set(source.length === length ? source : source.subarray(0, length));
  return copy;
}

export const EMPTY_TABLE: Int32Array = new Int32Array(0);

/** A list of 32-bit integers that keeps its storage when cleared. */
export class IntList<T extends number = number> {
  length = 0;
  private items: Int32Array = new Int32Array(16);

  get(index: number): T {
    return this.items[index] as T;
  }

  set(index: number, item: T): void {
    this.items[index] = item;
  }

  push(item: T): void {
    const index = this.length++;
    if (index === this.items.length) this.grow();
    this.items[index] = item;
  }

  /** Apart from `push`, which is then small enough for V8 to inline. */
  private grow(): void {
    this.items = grown(this.items, 0);
  }

  pop(): T {
    return this.items[--this.length] as T;
  }

  includes(item: T): boolean {
    for (let index = 0; index < this.length; index++) if (this.items[index] === item) return true;
    return false;
  }

  clear(): void {
    this.length = 0;
  }

  toArray(): T[] {
    return Array.from(this.items.subarray(0, this.length)) as T[];
  }
}

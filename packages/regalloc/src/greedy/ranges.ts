import { EMPTY_TABLE, grown } from "@rucc/base/internal";

/** A pool of half-open ranges of points. A list of them is a run of the pool, in order and not touching. */
export class Ranges {
  count = 0;
  private bounds = EMPTY_TABLE;

  from(range: number): number {
    return this.bounds[2 * range];
  }

  to(range: number): number {
    return this.bounds[2 * range + 1];
  }

  /** Adds to the newest list, which starts at `first`. */
  append(first: number, from: number, to: number): void {
    if (from >= to) return;
    const at = 2 * this.count;
    if (this.count > first && this.bounds[at - 1] === from) {
      this.bounds[at - 1] = to;
      return;
    }
    if (at + 2 > this.bounds.length) this.bounds = grown(this.bounds, 64);
    this.bounds[at] = from;
    this.bounds[at + 1] = to;
    this.count++;
  }

  /** The first range of a list that ends after the point, or `end` if there is none. */
  search(first: number, end: number, point: number): number {
    let low = first;
    for (let high = end; low < high;) {
      const middle = (low + high) >> 1;
      if (this.to(middle) > point) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

import { EMPTY_TABLE, filled, IntList } from "@rucc/base/internal";

export const END = -1;

/** Lists of integers, one for each key, newest first. */
export class Chains<T extends number = number> {
  private heads = EMPTY_TABLE;
  private readonly links = new IntList();

  reset(keyCount: number): void {
    this.heads = filled(this.heads, keyCount, END);
    this.links.clear();
  }

  add(key: number, item: T): void {
    this.links.push(item);
    this.links.push(this.heads[key]);
    this.heads[key] = this.links.length - 2;
  }

  startsWith(key: number, item: T): boolean {
    return this.heads[key] !== END && this.links.get(this.heads[key]) === item;
  }

  first(key: number): number {
    return this.heads[key];
  }

  next(link: number): number {
    return this.links.get(link + 1);
  }

  item(link: number): T {
    return this.links.get(link) as T;
  }
}

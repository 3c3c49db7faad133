import type { Location, Locator, Place } from "@rucc/base";

/** The places that a front end has named. A position is an index among them. */
export class Places implements Locator {
  private readonly places: Required<Place>[] = [];

  add({ file, line, column = 1 }: Place): number {
    if (typeof file !== "string" || ![line, column].every((count) => count >= 1 && count === (count | 0)))
      throw new TypeError("a place needs a file's name, and a line and a column that count from 1");
    return this.places.push({ file, line, column }) - 1;
  }

  locate(position: number): Location {
    return { ...this.places[position], excerpt: "" };
  }

  origin(position: number): Place {
    return this.places[position];
  }
}

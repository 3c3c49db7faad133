import type { DebugVariable, Location, Locator, Place } from "@rucc/base";
import { checkOptions, DebugChecker, type OptionRule, type OptionRules } from "@rucc/base/internal";
import type { Scope } from "./values.ts";

const FROM_ONE: OptionRule = {
  wanted: "a number that counts from 1",
  accepts: (count) => typeof count === "number" && count >= 1 && count === (count | 0),
};
/** An error's location serves as a place. */
const RULES: OptionRules<Location> = { file: "string", line: FROM_ONE, column: FROM_ONE, excerpt: "string" };

interface Entry extends Omit<Location, "excerpt"> {
  readonly within: Scope | undefined;
  readonly variable: DebugVariable | undefined;
}

/** The places that a front end has named. A position is an index among them. */
export class Places implements Locator {
  readonly hasOwnSource = true;
  readonly checker = new DebugChecker();
  private readonly entries: Entry[] = [];

  add(caller: string, place: Place, within?: Scope, variable?: DebugVariable): number {
    checkOptions(`the place of ${caller}`, place, RULES, "field");
    const { file, line, column = 1 } = (place as Partial<Place> | undefined) ?? {};
    if (file === undefined || line === undefined) throw new TypeError(`the place of ${caller} needs "file" and "line"`);
    return this.entries.push({ file, line, column, within, variable }) - 1;
  }

  /** The same place in another scope. */
  again(position: number, within: Scope, variable?: DebugVariable): number {
    return this.entries.push({ ...this.entries[position], within, variable }) - 1;
  }

  locate(position: number): Location {
    const { file, line, column } = this.entries[position];
    return { file, line, column, excerpt: "" };
  }

  origin(position: number): Place {
    const { file, line, column, within } = this.entries[position];
    let scope = within;
    while (scope !== undefined && scope.debug === undefined) scope = scope.parent;
    return scope === undefined ? { file, line, column } : { file, line, column, scope: scope.debug };
  }

  variable(position: number): DebugVariable | undefined {
    return this.entries[position].variable;
  }
}

/** The errors for callers in plain JavaScript. */
import { describe } from "@rucc/base/internal";

export function mistyped(what: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`${what} must be ${wanted}, not ${describe(value)}`);
}

export function refuseSurplus(name: string, most: number, surplus: readonly unknown[]): void {
  if (surplus.length > 0)
    throw new TypeError(`${name}() takes ${most} argument${most === 1 ? "" : "s"}, not ${most + surplus.length}`);
}

/** For `shapeOf`. `owner` names the function. */
export function refusalFor(owner: string): (what: string) => never {
  return (what) => {
    throw new TypeError(`${owner} has ${what}, which cannot cross between JavaScript and native code`);
  };
}

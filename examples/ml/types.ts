/** Types, and their unification. */
import type { Place } from "rucc";
import { fault } from "./lexer.ts";

/** One with no name is a variable, which stands for `solution` once it has one. */
export interface Type {
  readonly name?: string;
  readonly args: readonly Type[];
  solution?: Type;
}

export const variable = (): Type => ({ args: [] });
export const named = (name: string, args: readonly Type[] = []): Type => ({ name, args });
export const functionType = (params: readonly Type[], result: Type): Type => named("fn", [...params, result]);
export const [INT, BOOL, UNIT, STRING, EXCEPTION] = ["int", "bool", "unit", "string", "exn"].map((name) => named(name));

export function solved(type: Type): Type {
  return type.solution === undefined ? type : solved(type.solution);
}

/** A copy with new variables, for one use of a polymorphic name. */
export function instance(type: Type, copies = new Map<Type, Type>()): Type {
  const known = solved(type);
  if (known.name !== undefined) return { ...known, args: known.args.map((arg) => instance(arg, copies)) };
  const copy = copies.get(known) ?? variable();
  copies.set(known, copy);
  return copy;
}

export function unify(wanted: Type, found: Type, place: Place): void {
  if (!merge(wanted, found)) throw fault(place, `expected ${show(wanted)}, found ${show(found)}`);
}

function merge(first: Type, second: Type): boolean {
  const [a, b] = [solved(first), solved(second)];
  if (a === b) return true;
  if (a.name !== undefined && b.name !== undefined)
    return a.name === b.name && a.args.length === b.args.length && a.args.every((arg, at) => merge(arg, b.args[at]));
  const [unknown, known] = a.name === undefined ? [a, b] : [b, a];
  if (contains(known, unknown)) return false;
  unknown.solution = known;
  return true;
}

function contains(type: Type, part: Type): boolean {
  return solved(type) === part || solved(type).args.some((arg) => contains(arg, part));
}

function show(type: Type): string {
  const { name = "_", args } = solved(type);
  const shown = args.map(show);
  if (name === "fn") return `fn(${shown.slice(0, -1).join(", ")}) -> ${shown[shown.length - 1]}`;
  return args.length === 0 ? name : `${name}(${shown.join(", ")})`;
}

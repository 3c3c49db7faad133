/**
 * The helpers that a C compiler's own libraries would supply, written in IR.
 *
 * A helper is the text that follows its name in a definition. What it names is another helper or an import.
 */
import { Source } from "@rucc/base";
import { type Module, parseModule } from "@rucc/ir";
import { C_LIBRARY_HELPERS } from "./c-library.ts";
import { floatHelpers } from "./floats.ts";
import { INTEGER_HELPERS } from "./integers.ts";

let table: ReadonlyMap<string, string> | undefined;

function helpers(): ReadonlyMap<string, string> {
  return (table ??= new Map(Object.entries({ ...INTEGER_HELPERS, ...floatHelpers(), ...C_LIBRARY_HELPERS })));
}

export function isRuntimeHelper(name: string): boolean {
  return helpers().has(name);
}

/** A module that defines those of the names that are helpers, or undefined if none is. */
export function runtimeModule(names: Iterable<string>): Module | undefined {
  const wanted = new Set([...names].filter(isRuntimeHelper));
  if (wanted.size === 0) return undefined;
  const items: string[] = [];
  // The loop also visits what it adds.
  const reached = new Set(wanted);
  for (const name of reached) {
    const text = helpers().get(name);
    if (text === undefined) {
      items.push(`declare func @${name}`);
      continue;
    }
    // What only a helper needs stays internal, so that it cannot clash with the program's own.
    items.push(
      `${wanted.has(name) ? "hidden" : "internal"} ${text.startsWith("=") ? "const" : "func"} @${name} ${text}`,
    );
    for (const [, used] of text.matchAll(/@(\w+)/g)) reached.add(used);
  }
  return parseModule(new Source("<runtime>", items.join("\n")));
}

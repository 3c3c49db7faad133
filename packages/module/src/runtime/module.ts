/**
 * The helpers that a C compiler's own libraries would supply, written in IR.
 *
 * A helper is the text that follows its name in a definition, after `data` or `const` if it is no function. What it names
 * is another helper or an import.
 */
import { Source } from "@rucc/base";
import { type Module, parseModule } from "@rucc/ir";
import type { Os, TargetInfo } from "@rucc/target";
import { atomicHelpers } from "./atomics.ts";
import { floatHelpers } from "./floats.ts";
import { INTEGER_HELPERS } from "./integers.ts";
import { LINUX_HELPERS, LINUX_LIBRARY_HELPERS } from "./linux.ts";
import { DLL_START, PROGRAM_START, WINDOWS_MENTIONS } from "./windows-start.ts";
import { stdioHelpers } from "./windows-stdio.ts";
import { WINDOWS_HELPERS } from "./windows.ts";

type Texts = Readonly<Record<string, string>>;

/** What the helpers go into. Code that the JIT has `loaded` is no file, and the system knows nothing of it. */
export type Home = "program" | "library" | "loaded";

const AT_EXIT = { atexit: LINUX_HELPERS.atexit, __dso_handle: LINUX_HELPERS.__dso_handle };
const WINDOWS_STARTS = { program: PROGRAM_START, library: DLL_START, loaded: { ...WINDOWS_MENTIONS, ...AT_EXIT } };

const SYSTEM_HELPERS: Readonly<Record<Os, (target: TargetInfo, home: Home) => Texts>> = {
  linux: (_, home) => ({ ...atomicHelpers(), ...(home === "library" ? LINUX_LIBRARY_HELPERS : LINUX_HELPERS) }),
  windows: (target, home) => ({
    ...WINDOWS_STARTS[home],
    ...stdioHelpers(target.scalarOf("long double") !== "f64"),
    ...WINDOWS_HELPERS,
  }),
  darwin: (_, home) => (home === "loaded" ? AT_EXIT : {}),
};
/** The imports that a program may leave out. */
const OPTIONAL = ["DllMain"];

export class Helpers {
  private readonly target: TargetInfo;
  private readonly home: Home;
  private table: ReadonlyMap<string, string> | undefined = undefined;

  constructor(target: TargetInfo, home: Home = "program") {
    this.target = target;
    this.home = home;
  }

  has(name: string): boolean {
    return this.helpers.has(name);
  }

  /** A module that defines those of the names that are helpers, or undefined if none is. */
  module(names: readonly string[]): Module | undefined {
    const wanted = new Set(names.filter((name) => this.has(name)));
    if (wanted.size === 0) return undefined;
    const items: string[] = [];
    // The loop also visits what it adds.
    const reached = new Set(wanted);
    for (const name of reached) {
      const [, kind = "func", text = ""] = /^(?:(data|const) )?(.*)$/s.exec(this.helpers.get(name) ?? "") ?? [];
      // What only a helper needs stays internal, so that it cannot clash with the program's own. State must have one copy.
      const isImport = text === "" || (!wanted.has(name) && kind === "data");
      if (isImport)
        items.push(`declare ${OPTIONAL.includes(name) ? "weak " : ""}${kind === "func" ? kind : "data"} @${name}`);
      else items.push(`${wanted.has(name) ? "hidden" : "internal"} ${kind} @${name} ${text}`);
      for (const [, used] of isImport ? [] : text.matchAll(/@(\w+)/g)) reached.add(used);
    }
    return parseModule(new Source("<runtime>", items.join("\n")));
  }

  private get helpers(): ReadonlyMap<string, string> {
    const { target, home } = this;
    return (this.table ??= new Map(
      Object.entries({ ...INTEGER_HELPERS, ...floatHelpers(), ...SYSTEM_HELPERS[target.system.os](target, home) }),
    ));
  }
}

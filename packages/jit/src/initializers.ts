/** A module's constructors and destructors. Each format lists them in its own way, so the JIT takes them out of the IR. */
import { DEFAULT_PRIORITY } from "@rucc/base/internal";
import type { Initializer, Module } from "@rucc/ir";
import { addedData, viewOf } from "@rucc/module/internal";
import type { Image } from "./image.ts";
import { copyAt } from "./memory.ts";

type Kind = Initializer["kind"];

/** Data in one of these sections is a list of them too. A number in the name is a priority. */
const SECTIONS: readonly (readonly [RegExp, Kind])[] = [
  [/^\.init_array(?:\.(\d+))?$|^\.ctors$|^\.CRT\$X[IC]|,__mod_init_func\b/, "constructor"],
  [/^\.fini_array(?:\.(\d+))?$|^\.dtors$|^\.CRT\$X[PT]|,__mod_term_func\b/, "destructor"],
];
const WORD = 8;

export class Initializers {
  private all: Initializer[] = [];
  private tableName = "";

  /** A view of the module that has a table of their addresses in their place. */
  takeFrom(module: Module): Module {
    const all = [...module.initializers];
    for (const { section = "", relocations } of module.data) {
      for (const [pattern, kind] of section === "" ? [] : SECTIONS) {
        const match = pattern.exec(section);
        const priority = Number(match?.at(1) ?? DEFAULT_PRIORITY);
        if (match !== null) for (const { symbol } of relocations) all.push({ kind, priority, symbol });
      }
    }
    if (all.length === 0) return module;
    this.all = all.sort((left, right) => left.priority - right.priority);
    const symbol = addedData(module, "__rucc_initializers");
    this.tableName = module.names.text(symbol.name);
    const relocations = all.map(({ symbol }, index) => ({ offset: index * WORD, size: 8, symbol, addend: 0 }) as const);
    const table = {
      symbol,
      size: all.length * WORD,
      align: WORD,
      constant: true,
      bytes: new Uint8Array(),
      relocations,
    };
    return viewOf(module, { initializers: [], data: [...module.data, table] });
  }

  /** Lowest priority first. */
  addresses(image: Image, kind: Kind): bigint[] {
    const { all } = this;
    if (all.length === 0) return [];
    const table = new BigUint64Array(copyAt(image.addressOf(this.tableName), all.length * WORD));
    return [...table].filter((_, index) => all[index].kind === kind);
  }
}

/** A Mach-O section is named with its segment, as in `__TEXT,__text`. A linker divides it at its symbols. */
import { CompileError } from "@rucc/base";
import { encodeUtf8, formatGlobal } from "@rucc/base/internal";
import type { SymbolFacts } from "@rucc/object";
import { macho } from "@rucc/object/internal";
import { type CallTable, hasAddresses } from "../compiled-function.ts";
import type { Data, FunctionPlacement, Initializer } from "../emitter.ts";
import { isZero, type NamedKinds, type SectionChoice, SectionScheme } from "../sections.ts";

const MAX_NAME = 16;
const WORD = 8;
const NAMED_KINDS: NamedKinds = [
  [/^__TEXT,__text$/, "code"],
  [/^__DATA,__(bss|common)$/, "zero"],
  [/^__DATA,__thread_data$/, "thread-data"],
  [/^__DATA,__thread_bss$/, "thread-zero"],
  [/^__DATA(_CONST)?,__mod_init_func$/, "constructors"],
  [/^__DATA(_CONST)?,/, "data"],
];
/** The types and attributes after a section's name that change nothing for us. */
const ORDINARY = /^(regular|pure_instructions|mod_init_funcs|zerofill)?$/;

export class MachoSections extends SectionScheme {
  readonly readOnly: SectionChoice = { name: "__TEXT,__const", kind: "constant" };

  forFunction(placement: FunctionPlacement): SectionChoice {
    return { name: this.fullName(placement, "__TEXT") ?? "__TEXT,__text", kind: "code" };
  }

  forTables(): SectionChoice {
    return this.readOnly;
  }

  forCallTable(table: CallTable): SectionChoice {
    return hasAddresses(table)
      ? { name: "__DATA,__const", kind: "data" }
      : { name: "__TEXT,__gcc_except_tab", kind: "constant" };
  }

  forData(data: Data): SectionChoice {
    const { symbol, constant, section } = data;
    if (section === macho.DESCRIPTORS) return { name: section, kind: "data" };
    const name = this.fullName(data, "__DATA");
    if (name !== undefined && symbol.threadLocal)
      throw this.refuse(symbol, "is thread-local, so it cannot name its section");
    if (name !== undefined) return this.named(name, data, NAMED_KINDS);
    if (symbol.threadLocal)
      return isZero(data)
        ? { name: "__DATA,__thread_bss", kind: "thread-zero" }
        : { name: "__DATA,__thread_data", kind: "thread-data" };
    if (constant) return this.isReadOnly(data) ? this.readOnly : { name: "__DATA,__const", kind: "data" };
    // A linker cannot choose among weak definitions that have no contents.
    return isZero(data) && symbol.linkage !== "weak"
      ? { name: "__DATA,__bss", kind: "zero" }
      : { name: "__DATA,__data", kind: "data" };
  }

  forInitializer({ kind, symbol }: Initializer): SectionChoice {
    if (kind === "destructor") throw this.refuse(symbol, "is a destructor, which a constructor must register");
    return { name: "__DATA,__mod_init_func", kind: "constructors" };
  }

  override forDebug(name: string): SectionChoice {
    return { name: `__DWARF,${name.replace(".", "__")}`, kind: "debug" };
  }

  /** A thread-local's name stands for a descriptor: a function of the loader's, a word for its use, and the first value. */
  expand(data: Data): Data[] {
    const { names } = this.context;
    const { symbol } = data;
    // Each needs a byte of its own, or a linker would take two for one.
    const size = Math.max(data.size, 1);
    if (!symbol.threadLocal) return [{ ...data, size }];
    const bytes = Uint8Array.from([...names.bytes(symbol.name), ...encodeUtf8("$tlv$init")]);
    const plain = { kind: "data", linkage: "internal", visibility: "default", threadLocal: true } as const;
    const value = { ...plain, name: names.internBytes(bytes, 0, bytes.length), locate: () => symbol.locate?.() };
    const getter = { ...plain, name: names.intern("_tlv_bootstrap"), linkage: "external", threadLocal: false } as const;
    const relocations = [getter, value].map(
      (target, index) => ({ offset: 2 * WORD * index, size: WORD, symbol: target, addend: 0 }) as const,
    );
    return [
      { ...data, size, symbol: value },
      {
        symbol,
        size: 3 * WORD,
        align: WORD,
        constant: false,
        bytes: new Uint8Array(),
        relocations,
        section: macho.DESCRIPTORS,
      },
    ];
  }

  /** A thread-local has no address to count from. */
  checkAlias(symbol: SymbolFacts, offset: number): void {
    if (symbol.threadLocal && offset !== 0) throw this.refuse(symbol, "is an alias for part of a thread-local");
  }

  /** The loader must write absolute addresses. */
  protected isReadOnly({ constant, relocations }: Data): boolean {
    return constant && relocations.every(({ base }) => base !== undefined);
  }

  /** A name without a segment, as other formats have them, goes in the usual one. */
  private fullName({ symbol, section }: FunctionPlacement, usual: string): string | undefined {
    if (section === undefined) return undefined;
    const parts = (section.includes(",") ? section : `${usual},${section}`).split(",").map((part) => part.trim());
    const [names, attributes] = [parts.slice(0, 2), parts.slice(2)];
    if (!names.every((name) => /^[\w.$-]+$/.test(name) && name.length <= MAX_NAME))
      throw this.refuse(symbol, `is in section ${section}, and a name there is up to ${MAX_NAME} plain characters`);
    const odd = attributes.find((attribute) => !ORDINARY.test(attribute));
    if (odd !== undefined) throw this.refuse(symbol, `is in a section with ${odd}, which rucc does not write`);
    return names.join();
  }

  private refuse(symbol: SymbolFacts, fault: string): CompileError {
    return new CompileError(`for macOS, ${formatGlobal(this.context.names, symbol.name)} ${fault}`, symbol.locate?.());
  }
}

/** Priorities order constructors only within one object. */
export function inOrder(initializers: readonly Initializer[]): Initializer[] {
  return initializers.toSorted((first, second) => first.priority - second.priority);
}

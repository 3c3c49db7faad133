/** An ELF linker joins `.text.x` and its like into `.text`, having dropped those that it need not keep. */
import type { Name } from "@rucc/base";
import { DEFAULT_PRIORITY } from "@rucc/base/internal";
import type { SymbolFacts } from "@rucc/object";
import { type CallTable, hasAddresses } from "../compiled-function.ts";
import type { Data, FunctionPlacement, Initializer } from "../emitter.ts";
import { codeSection, isZero, type NamedKinds, type SectionChoice, SectionScheme, sortable } from "../sections.ts";
import { WRITABLE, ZERO } from "../sections.ts";

const NAMED_KINDS: NamedKinds = [
  [/^\.text\b/, "code"],
  [/^\.rodata\b/, "constant"],
  [/^\.data\b/, "data"],
  [/^\.bss\b/, "zero"],
  [/^\.tdata\b/, "thread-data"],
  [/^\.tbss\b/, "thread-zero"],
  [/^\.init_array\b/, "constructors"],
  [/^\.fini_array\b/, "destructors"],
  [/^\.note\b/, "note"],
];

/** Once the loader has written the addresses, it makes this section read-only. */
const RELOCATED: SectionChoice = { name: ".data.rel.ro", kind: "data" };

export class ElfSections extends SectionScheme {
  readonly readOnly: SectionChoice = { name: ".rodata", kind: "constant" };

  forFunction(placement: FunctionPlacement, hasLabels: boolean): SectionChoice {
    return this.own(codeSection(placement), placement, this.context.functionSections, !hasLabels);
  }

  forTables({ symbol }: FunctionPlacement, { name, group }: SectionChoice, usual = this.readOnly): SectionChoice {
    return name === ".text" && group === undefined ? usual : { ...this.suffixed(usual, symbol), group };
  }

  forCallTable(placement: FunctionPlacement, code: SectionChoice, table: CallTable): SectionChoice {
    return this.forTables(
      placement,
      code,
      hasAddresses(table) ? RELOCATED : { name: ".gcc_except_table", kind: "constant" },
    );
  }

  /** GNU ld takes two common entries for the same if the words for their routines are in one section. */
  forPersonality(name: Name): SectionChoice {
    return { ...RELOCATED, name: `${RELOCATED.name}.DW.ref.${this.context.names.text(name)}` };
  }

  forData(data: Data): SectionChoice {
    return this.own(this.shared(data), data, this.context.dataSections, true);
  }

  forInitializer({ kind, priority, group }: Initializer): SectionChoice {
    const suffix = priority === DEFAULT_PRIORITY ? "" : `.${sortable(priority)}`;
    return kind === "constructor"
      ? { name: `.init_array${suffix}`, kind: "constructors", group }
      : { name: `.fini_array${suffix}`, kind: "destructors", group };
  }

  /** The loader must write absolute addresses. */
  protected isReadOnly({ constant, relocations }: Data): boolean {
    return constant && relocations.every(({ base }) => base !== undefined);
  }

  private shared(data: Data): SectionChoice {
    if (data.section !== undefined) return this.named(data.section, data, NAMED_KINDS);
    if (data.symbol.threadLocal)
      return isZero(data) ? { name: ".tbss", kind: "thread-zero" } : { name: ".tdata", kind: "thread-data" };
    if (!data.constant) return isZero(data) ? ZERO : WRITABLE;
    return this.isReadOnly(data) ? this.readOnly : RELOCATED;
  }

  private own(
    shared: SectionChoice,
    { symbol, section }: FunctionPlacement,
    isAskedFor: boolean,
    mayBeDiscarded: boolean,
  ): SectionChoice {
    const { comdat, retained } = symbol;
    const group = comdat === true && mayBeDiscarded ? (symbol.group ?? symbol.name) : undefined;
    if (!isAskedFor && group === undefined && retained !== true) return shared;
    return { ...(section === undefined ? this.suffixed(shared, symbol) : shared), group, retained };
  }

  /** A variable named `rel.ro` must not be taken for constants. */
  private suffixed({ name, kind }: SectionChoice, symbol: SymbolFacts): SectionChoice {
    const suffix = this.context.names.text(symbol.name);
    return { name: `${name}.${name === ".data" && suffix.startsWith("rel.ro") ? "_" : ""}${suffix}`, kind };
  }
}

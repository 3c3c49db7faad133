/** A Windows linker joins `a$x` and `a$y` into the section `a`, in the order of their names. */
import { CompileError, type Interner } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";
import type { MachineFunc } from "@rucc/mir";
import type { SymbolFacts } from "@rucc/object";
import type { Data, FunctionPlacement, Initializer } from "../emitter.ts";
import { codeSection, isZero, LAST_PRIORITY, type NamedKinds, namedSection } from "../sections.ts";
import { type SectionChoice, type SectionScheme, sortable, WRITABLE, ZERO } from "../sections.ts";

export const DIRECTIVES: SectionChoice = { name: ".drectve", kind: "directives" };

const THREAD_SECTION = /^\.tls(\$|$)/;
const NAMED_KINDS: NamedKinds = [
  [/^\.text\b/, "code"],
  [/^\.(rdata\b|CRT\$)/, "constant"],
  [/^\.bss\b/, "zero"],
  [THREAD_SECTION, "thread-data"],
  [/^\.ctors\b/, "constructors"],
  [/^\.dtors\b/, "destructors"],
  [/^\.[px]data\b/, "unwind"],
  [/^\.drectve$/, "directives"],
];

export class CoffSections implements SectionScheme {
  /** The loader can write addresses even here. */
  readonly readOnly: SectionChoice = { name: ".rdata", kind: "constant" };
  private readonly names: Interner;
  private readonly msvc: boolean;

  constructor(names: Interner, msvc: boolean) {
    this.names = names;
    this.msvc = msvc;
  }

  /** Data may hold the address of a label, so a function that has any is merely weak, and never discarded. */
  forFunction(placement: FunctionPlacement, func: MachineFunc): SectionChoice {
    return this.own(codeSection(placement), placement.symbol, func.labels.size === 0);
  }

  forData(data: Data): SectionChoice {
    return this.own(this.shared(data), data.symbol, true);
  }

  forInitializer({ kind, priority }: Initializer): SectionChoice {
    const isDefault = priority === LAST_PRIORITY;
    const inverse = sortable(LAST_PRIORITY - priority);
    if (!this.msvc) {
      const suffix = isDefault ? "" : `.${inverse}`;
      return kind === "constructor"
        ? { name: `.ctors${suffix}`, kind: "constructors" }
        : { name: `.dtors${suffix}`, kind: "destructors" };
    }
    if (kind === "destructor") return { name: isDefault ? ".CRT$XTX" : `.CRT$XTY${inverse}`, kind: "constant" };
    // The runtime's own are at C and L, which clang counts as priorities 200 and 400.
    const group = priority < 200 ? "A" : priority < 400 ? "C" : "T";
    return { name: isDefault ? ".CRT$XCU" : `.CRT$XC${group}${sortable(priority)}`, kind: "constant" };
  }

  /** Orders them so that among equals, as on ELF, constructors run first to last and destructors last to first. */
  arrange(initializers: readonly Initializer[]): Initializer[] {
    const forward = ({ kind }: Initializer): boolean => this.msvc && kind === "constructor";
    return [...initializers.filter(forward), ...initializers.filter((each) => !forward(each)).reverse()];
  }

  private shared(data: Data): SectionChoice {
    const { symbol, section } = data;
    if (symbol.threadLocal && section !== undefined && !THREAD_SECTION.test(section)) {
      throw new CompileError(
        `${formatGlobal(this.names, symbol.name)} is thread-local, so on Windows its section must start with .tls$`,
      );
    }
    if (section !== undefined) return namedSection(section, data, NAMED_KINDS);
    if (symbol.threadLocal) return { name: ".tls$", kind: "thread-data" };
    return data.constant ? this.readOnly : isZero(data) ? ZERO : WRITABLE;
  }

  /** GNU as adds a weak symbol's offset to each distance to it, so every weak definition starts a section. */
  private own(shared: SectionChoice, symbol: SymbolFacts, mayBeDiscarded: boolean): SectionChoice {
    if (symbol.linkage !== "weak") return shared;
    const own = { name: `${shared.name}$${this.names.text(symbol.name)}`, kind: shared.kind };
    return symbol.comdat === true && mayBeDiscarded ? { ...own, comdat: symbol } : own;
  }
}

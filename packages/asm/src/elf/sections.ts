import { codeSection, isZero, LAST_PRIORITY, type NamedKinds, namedSection } from "../sections.ts";
import { type SectionChoice, type SectionScheme, sortable, WRITABLE, ZERO } from "../sections.ts";

const READ_ONLY: SectionChoice = { name: ".rodata", kind: "constant" };

const NAMED_KINDS: NamedKinds = [
  [/^\.text\b/, "code"],
  [/^\.rodata\b/, "constant"],
  [/^\.bss\b/, "zero"],
  [/^\.tdata\b/, "thread-data"],
  [/^\.tbss\b/, "thread-zero"],
  [/^\.init_array\b/, "constructors"],
  [/^\.fini_array\b/, "destructors"],
];

export const ELF_SECTIONS: SectionScheme = {
  readOnly: READ_ONLY,
  forFunction: codeSection,

  forData(data) {
    if (data.section !== undefined) return namedSection(data.section, data, NAMED_KINDS);
    if (data.symbol.threadLocal)
      return isZero(data) ? { name: ".tbss", kind: "thread-zero" } : { name: ".tdata", kind: "thread-data" };
    if (!data.constant) return isZero(data) ? ZERO : WRITABLE;
    // The loader writes absolute addresses, and only then makes this section read-only.
    return data.relocations.some(({ base }) => base === undefined) ? { name: ".data.rel.ro", kind: "data" } : READ_ONLY;
  },

  forInitializer({ kind, priority }) {
    const suffix = priority === LAST_PRIORITY ? "" : `.${sortable(priority)}`;
    return kind === "constructor"
      ? { name: `.init_array${suffix}`, kind: "constructors" }
      : { name: `.fini_array${suffix}`, kind: "destructors" };
  },
};

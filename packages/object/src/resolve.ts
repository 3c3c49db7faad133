/** Fills in the distances that are known without a linker. */
import { CompileError } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";
import { type ObjectFile, type ObjectSymbol, type Relocation, RelocationKind, type Section } from "./object-file.ts";

/** Patches the section, and returns the relocations that are left. None of them has a base. */
export function resolveRelocations(object: ObjectFile, section: Section): Relocation[] {
  const left: Relocation[] = [];
  for (const relocation of section.relocations) {
    const { offset, kind, symbol, addend, base } = relocation;
    const isDistance = kind >= RelocationKind.Relative32 && kind <= RelocationKind.Call;
    const from = base ?? section.start;
    if (isDistance && symbol.isLocal() && symbol.section === from.section) {
      const distance = symbol.offset + addend - (base?.offset ?? offset);
      section.contents.patch32(offset, distance | 0);
      if (kind === RelocationKind.Relative64) section.contents.patch32(offset + 4, Math.floor(distance / 2 ** 32));
    } else if (base === undefined) {
      left.push(relocation);
    } else if (base.section === section) {
      left.push({ offset, kind, symbol, addend: addend + offset - base.offset, base: undefined });
    } else {
      const describe = ({ name }: ObjectSymbol): string =>
        name === undefined ? "a section" : formatGlobal(object.names, name);
      throw new CompileError(`no relocation can give the distance from ${describe(base)} to ${describe(symbol)}`);
    }
  }
  return left;
}

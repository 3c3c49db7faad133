/** In an executable every thread-local is at a fixed distance from the thread pointer, so none need be asked of the loader. */
import { CompileError } from "@rucc/base";
import type { ObjectFile, Relocation } from "../../object-file.ts";
import { RelocationKind } from "../../relocation-kind.ts";

/** The code that takes the place of a general-dynamic sequence, as the ABIs give it, and its relocation if it has one. */
interface Rewrite {
  /** Both counted from the field that is relocated. */
  readonly start: number;
  readonly field: number;
  readonly bytes: readonly number[];
  readonly kind?: RelocationKind;
}

const NOP: Rewrite = { start: 0, field: 0, bytes: [0x1f, 0x20, 0x03, 0xd5] };

const REWRITES: Partial<Record<RelocationKind, Rewrite>> = {
  // mov %fs:0, %rax; add offset(%rip), %rax. The field is where that of the call was.
  [RelocationKind.ThreadIndex]: {
    start: -4,
    field: 8,
    bytes: [0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0, 0x48, 0x03, 0x05],
    kind: RelocationKind.ThreadOffset,
  },
  [RelocationKind.DescriptorPage]: { start: 0, field: 0, bytes: [], kind: RelocationKind.ThreadPage },
  // ldr x0, [x0, offset]
  [RelocationKind.DescriptorLoad]: {
    start: 0,
    field: 0,
    bytes: [0, 0, 0x40, 0xf9],
    kind: RelocationKind.ThreadPageOffset,
  },
  [RelocationKind.DescriptorAdd]: NOP,
  [RelocationKind.DescriptorCall]: NOP,
};

/** Changes the object to use the initial-exec model throughout. */
export function relaxThreadLocals(object: ObjectFile): void {
  const callees = new Set<Relocation["symbol"]>();
  for (const { contents, relocations } of object.sections.values()) {
    if (!relocations.some(({ kind }) => REWRITES[kind] !== undefined)) continue;
    for (const relocation of relocations.splice(0)) {
      const rewrite = REWRITES[relocation.kind];
      const start = relocation.offset + (rewrite?.start ?? 0);
      if (rewrite !== undefined && (start < 0 || relocation.offset + rewrite.field + 4 > contents.length))
        throw new CompileError(`${object.file ?? "an object"} is damaged: a use of a thread-local is cut short`);
      if (rewrite !== undefined) contents.bytes.set(rewrite.bytes, start);
      if (rewrite?.kind !== undefined)
        relocations.push({ ...relocation, offset: relocation.offset + rewrite.field, kind: rewrite.kind });
      else if (relocations.at(-1)?.offset === relocation.offset) callees.add(relocation.symbol);
      else if (rewrite === undefined) relocations.push(relocation);
    }
  }
  if (callees.size === 0) return;
  for (const { relocations } of object.sections.values()) for (const { symbol } of relocations) callees.delete(symbol);
  for (const { name, section } of callees) if (name !== undefined && section === undefined) object.symbols.delete(name);
}

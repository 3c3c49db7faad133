/** Chooses the emitter for a target. */
import type { Interner } from "@rucc/base";
import { type Arch, type ObjectFormat, parseTriple, TargetInfo, type Triple } from "@rucc/target";
import { TRIPLES } from "@rucc/target/internal";
import { AARCH64 } from "./aarch64/writer.ts";
import { CoffObjectEmitter } from "./coff/object-emitter.ts";
import { CoffTextEmitter } from "./coff/text-emitter.ts";
import { ElfObjectEmitter } from "./elf/object-emitter.ts";
import { ElfTextEmitter } from "./elf/text-emitter.ts";
import type { Emitter, EmitterContext, ObjectWriter, SymbolLookup } from "./emitter.ts";
import type { InstructionWriter } from "./instruction-writer.ts";
import { MachoObjectEmitter } from "./macho/object-emitter.ts";
import { MachoTextEmitter } from "./macho/text-emitter.ts";
import { RISCV64 } from "./riscv64/writer.ts";
import { X86_64 } from "./x86_64/writer.ts";

export interface EmitterOptions {
  /** By default x86-64 Linux. */
  readonly triple?: Triple | undefined;
  readonly lookup?: SymbolLookup | undefined;
  /** Write DWARF: lines, scopes, variables and types. */
  readonly debugInfo?: boolean | undefined;
  /** Give each function, or each variable, a section of its own, so that the linker can drop those that are unused. */
  readonly functionSections?: boolean | undefined;
  readonly dataSections?: boolean | undefined;
}

const unknown: SymbolLookup = () => undefined;

const ARCHITECTURES: Readonly<Record<Arch, InstructionWriter>> = { x86_64: X86_64, aarch64: AARCH64, riscv64: RISCV64 };

interface Format {
  readonly object: new (context: EmitterContext) => ObjectWriter;
  readonly text: new (context: EmitterContext) => Emitter<string>;
}

const FORMATS: Readonly<Record<ObjectFormat, Format>> = {
  elf: { object: ElfObjectEmitter, text: ElfTextEmitter },
  coff: { object: CoffObjectEmitter, text: CoffTextEmitter },
  "mach-o": { object: MachoObjectEmitter, text: MachoTextEmitter },
};

function prepare(names: Interner, options: EmitterOptions): [Format, EmitterContext] {
  const { lookup = unknown, debugInfo = false, functionSections = false, dataSections = false } = options;
  const target = new TargetInfo(options.triple ?? (parseTriple(TRIPLES[0]) as Triple));
  const architecture = ARCHITECTURES[target.triple.arch];
  const format = FORMATS[target.objectFormat];
  return [format, { names, target, architecture, lookup, debugInfo, functionSections, dataSections }];
}

export function objectEmitter(names: Interner, options: EmitterOptions = {}): ObjectWriter {
  const [format, context] = prepare(names, options);
  return new format.object(context);
}

export function textEmitter(names: Interner, options: EmitterOptions = {}): Emitter<string> {
  const [format, context] = prepare(names, options);
  return new format.text(context);
}

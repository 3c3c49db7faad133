/** A module to an object, an executable, an addon, assembly or the text of a stage in between. */
import { checkOptions } from "@rucc/base/internal";
import { type Module, printModule, verifyModule } from "@rucc/ir";
import { requireModule } from "@rucc/ir/internal";
import { type ObjectFile, writeCoff, writeElf, writeMacho } from "@rucc/object";
import { optimiseModule } from "@rucc/opt";
import type { ObjectFormat } from "@rucc/target";
import { formatPage } from "@rucc/viewer/internal";
import { compileExecutable } from "./executable.ts";
import { compileAddon } from "./hosted/addon.ts";
import { declarationsOf } from "./hosted/exports.ts";
import { printMachineModule } from "./machine-module.ts";
import { ModuleCompiler, optimisationFor } from "./module-compiler.ts";
import { type BinaryFormat, COMPILE_OPTIONS, type CompileOptions, type TextFormat } from "./options.ts";
import { chooseTarget, type Target } from "./target.ts";
import { traceModule } from "./trace.ts";

const WRITERS: Readonly<Record<ObjectFormat, (object: ObjectFile) => Uint8Array>> = {
  elf: writeElf,
  coff: writeCoff,
  "mach-o": writeMacho,
};

/** @throws CompileError for a fault in the module, or a construct or target that there is no code for. */
export function compileModule(module: Module, options?: CompileOptions & { readonly emit?: BinaryFormat }): Uint8Array;
export function compileModule(module: Module, options: CompileOptions & { readonly emit: TextFormat }): string;
export function compileModule(module: Module, options: CompileOptions): Uint8Array | string;
export function compileModule(module: Module, options: CompileOptions = {}): Uint8Array | string {
  requireModule("compileModule", module);
  checkOptions("compileModule", options, COMPILE_OPTIONS);
  const { emit = "object" } = options;
  if (emit === "executable") return compileExecutable(module, options);
  if (emit === "addon") return compileAddon(module, options);
  if (emit === "addon-types") return declarationsOf([module]);
  if (emit === "html") return formatPage(traceModule(module, options));
  if (emit !== "object" && emit !== "assembly") {
    const optimising = optimisationFor(module, options);
    return printStage(optimising === undefined ? module : optimiseModule(module, optimising), emit, options);
  }

  const target = chooseTarget(module, options.target);
  const compiler = new ModuleCompiler(module, target, options);
  if (emit === "assembly") return compiler.assembly();
  const object = compiler.object();
  return compiler.timed("write", () => writeObject(object, target));
}

export function writeObject(object: ObjectFile, { info }: Target): Uint8Array {
  return WRITERS[info.objectFormat](object);
}

function printStage(module: Module, stage: "ir" | "mir" | "mir-final", options: CompileOptions): string {
  if (stage === "ir") {
    verifyModule(module);
    return printModule(module);
  }
  const target = chooseTarget(module, options.target);
  const compiler = new ModuleCompiler(module, target, options);
  // Machine IR means nothing without its target.
  module.triple ??= target.info.triple.text;
  return printMachineModule(module, (definition) => compiler.compileFunction(definition));
}

import { Workspace } from "@rucc/codegen";
import type { Module } from "@rucc/ir";
import { chooseTarget, ModuleCompiler, type ModuleOptions, type Target } from "@rucc/module/internal";
import type { ObjectFile } from "@rucc/object";
import { parseTriple } from "@rucc/target";
import { host } from "./host.ts";

/** Making a workspace costs more than compiling a small function. */
let idle: Workspace | undefined;

/** On Windows, code for either toolchain runs on the one C library. */
export function targetOf(module: Module): Target {
  const { triple } = host();
  const own = parseTriple(module.triple ?? "");
  return chooseTarget(module, own?.msvc === true && own.os === triple.os ? own.text : triple.text);
}

export function compileForHost(
  module: Module,
  options: ModuleOptions,
  { info, machine } = targetOf(module),
): ObjectFile {
  const workspace =
    idle?.machine.platform.target.triple.canonical === info.triple.canonical ? idle : new Workspace(machine);
  // An error may leave it in the middle of a function, so it comes back only after success.
  idle = undefined;
  const object = new ModuleCompiler(module, { info, machine: workspace.machine }, options, workspace).object();
  idle = workspace;
  return object;
}

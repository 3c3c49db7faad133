import { Workspace } from "@rucc/codegen";
import type { Module } from "@rucc/ir";
import { chooseTarget, ModuleCompiler, type ModuleOptions } from "@rucc/module/internal";
import type { ObjectFile } from "@rucc/object";
import { host } from "./host.ts";

/** Making a workspace costs more than compiling a small function. */
let idle: Workspace | undefined;

export function compileForHost(module: Module, options: ModuleOptions): ObjectFile {
  const { info, machine } = chooseTarget(module, host().triple);
  const workspace = idle ?? new Workspace(machine);
  // An error may leave it in the middle of a function, so it comes back only after success.
  idle = undefined;
  const object = new ModuleCompiler(module, { info, machine: workspace.machine }, options, workspace).object();
  idle = workspace;
  return object;
}

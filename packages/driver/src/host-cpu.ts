import { readFileSync } from "node:fs";
import { CompileError } from "@rucc/base";
import type { Module } from "@rucc/ir";
import { chooseTarget } from "@rucc/module/internal";
import { parseTriple } from "@rucc/target";
import { cpuOfInfo, hostTriple } from "@rucc/target/internal";
import { childProcess } from "./child-process.ts";

let described: string | undefined;

/** The `cpu` option, with the processor that this is in place of `native`. */
export function resolveCpu(module: Module, target: string | undefined, cpu: string | undefined): string | undefined {
  const [name, ...added] = cpu?.split("+") ?? [];
  if (name !== "native") return cpu;
  const { arch, text } = chooseTarget(module, target).info.triple;
  if (arch !== parseTriple(hostTriple())?.arch)
    throw new CompileError(`the native processor is no processor for ${text}; name one`);
  described ??=
    process.platform === "linux"
      ? readFileSync("/proc/cpuinfo", "latin1")
      : childProcess().execFileSync(process.execPath, ["--v8-options"], { encoding: "latin1" });
  return [cpuOfInfo(arch, described), ...added].join("+");
}

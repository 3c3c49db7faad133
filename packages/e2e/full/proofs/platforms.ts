/** The architectures whose rules are proved and run. */
import { Machine } from "@rucc/codegen";
import { parseTriple, TargetInfo } from "@rucc/target";
import { AARCH64 } from "./aarch64.ts";
import { X86_64 } from "./x86_64.ts";

function platform(name, semantics, compiler, emulator) {
  const target = `${name}-linux-gnu`;
  const machine = Machine.forTarget(new TargetInfo(parseTriple(target)));
  return { name, target, machine, rules: machine.backend.rules(), semantics, compiler, emulator };
}

export const PLATFORMS = [
  platform("x86_64", X86_64, "gcc", []),
  platform("aarch64", AARCH64, "aarch64-linux-gnu-gcc", ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]),
];

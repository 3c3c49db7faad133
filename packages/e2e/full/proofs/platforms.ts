/** The processors whose rules are proved and run. */
import { Machine } from "@rucc/codegen";
import { parseTriple, TargetInfo } from "@rucc/target";
import { parseCpu } from "@rucc/target/internal";
import { EMULATED_AARCH64, EMULATED_RISCV64, EMULATED_X86_64, HOST } from "../../test/records.ts";
import { AARCH64 } from "./aarch64.ts";
import { RISCV64 } from "./riscv64.ts";
import { X86_64 } from "./x86_64.ts";

const keyOf = ({ name, replacement }) => `${name} ${replacement.map(({ forms }) => forms?.[0].name)}`;

/** `own` are the rules for scalars that the baseline does not have. */
function platform(arch, cpu, semantics, runner, baseline) {
  const target = `${arch}-linux-gnu`;
  const machine = Machine.forTarget(new TargetInfo(parseTriple(target))).withFeatures(parseCpu(arch, cpu));
  const rules = machine.backend.rules(machine.platform);
  const known = new Set(baseline?.own.map(keyOf));
  const own = [...rules.values, ...(rules.flags?.conditions ?? [])].filter((rule) => !known.has(keyOf(rule)));
  return {
    ...runner,
    name: cpu,
    target,
    cpu,
    machine,
    rules,
    own,
    semantics: { ...semantics, features: machine.platform.features },
  };
}

const [X86, ARM, RISCV] = [
  platform("x86_64", "x86-64", X86_64, HOST),
  platform("aarch64", "armv8-a", AARCH64, EMULATED_AARCH64),
  platform("riscv64", "rv64gc", RISCV64, EMULATED_RISCV64),
];

export const BASELINES = [X86, ARM, RISCV];
export const PLATFORMS = [
  ...BASELINES,
  platform("x86_64", "x86-64-v3", X86_64, EMULATED_X86_64, X86),
  platform("aarch64", "armv8.1-a", AARCH64, EMULATED_AARCH64, ARM),
];

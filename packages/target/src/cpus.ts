/** The extensions of each architecture that rucc can use, and the processors that have them. */
import { CompileError } from "@rucc/base";
import type { Arch } from "./system.ts";

export type Feature =
  | "sse2"
  | "sse3"
  | "ssse3"
  | "sse4.1"
  | "sse4.2"
  | "popcnt"
  | "lzcnt"
  | "bmi"
  | "bmi2"
  | "avx"
  | "avx2"
  | "fma"
  | "neon"
  | "crc";

interface Row {
  /** One that every processor with this has too. */
  readonly implies?: Feature;
  /** How Linux and V8 say that it is there. */
  readonly flags: readonly string[];
}

interface Family {
  readonly features: Readonly<Partial<Record<Feature, Row>>>;
  /** The first is the baseline. */
  readonly cpus: Readonly<Record<string, readonly Feature[]>>;
}

const V3: readonly Feature[] = ["avx2", "fma", "lzcnt", "bmi", "bmi2"];
const LATER_ARMS = ["8.1", "8.2", "8.3", "8.4", "8.5", "8.6", "9"];

const FAMILIES: Readonly<Record<Arch, Family>> = {
  x86_64: {
    features: {
      sse2: { flags: ["sse2"] },
      sse3: { flags: ["pni", "SSE3=1"] },
      ssse3: { implies: "sse3", flags: ["ssse3", "SSSE3=1"] },
      "sse4.1": { implies: "ssse3", flags: ["sse4_1", "SSE4_1=1"] },
      "sse4.2": { implies: "sse4.1", flags: ["sse4_2", "SSE4_2=1"] },
      popcnt: { flags: ["popcnt", "POPCNT=1"] },
      lzcnt: { flags: ["abm", "LZCNT=1"] },
      bmi: { flags: ["bmi1", "BMI1=1"] },
      bmi2: { flags: ["bmi2", "BMI2=1"] },
      avx: { implies: "sse4.2", flags: ["avx", "AVX=1"] },
      avx2: { implies: "avx", flags: ["avx2", "AVX2=1"] },
      fma: { implies: "avx", flags: ["fma", "FMA3=1"] },
    },
    cpus: {
      "x86-64": [],
      "x86-64-v2": ["sse4.2", "popcnt"],
      "x86-64-v3": [...V3, "popcnt"],
      "x86-64-v4": [...V3, "popcnt"],
    },
  },
  aarch64: {
    features: { neon: { flags: ["asimd"] }, crc: { flags: ["crc32"] } },
    cpus: { "armv8-a": [], ...Object.fromEntries(LATER_ARMS.map((version) => [`armv${version}-a`, ["crc"]])) },
  },
  riscv64: { features: {}, cpus: { rv64gc: [] } },
};

export function featuresOf(arch: Arch): Feature[] {
  return Object.keys(FAMILIES[arch].features) as Feature[];
}

/**
 * These features and all that they imply.
 *
 * @throws CompileError for one that the architecture does not have.
 */
export function withImplied(arch: Arch, names: readonly string[]): Feature[] {
  const { features } = FAMILIES[arch];
  const all = new Set(names as Feature[]);
  for (const name of all) {
    if (!Object.hasOwn(features, name))
      throw new CompileError(`${arch} has no feature ${name}; it has ${featuresOf(arch).join(", ")}`);
    all.add(features[name]?.implies ?? name);
  }
  return featuresOf(arch).filter((feature) => all.has(feature));
}

/**
 * The features of a text such as `x86-64-v2+bmi`. With no name in front, the processor is the baseline.
 *
 * @throws CompileError for a name that the architecture does not have.
 */
export function parseCpu(arch: Arch, text: string): Feature[] {
  const { cpus } = FAMILIES[arch];
  const [name, ...added] = text.split("+");
  if (name !== "" && !Object.hasOwn(cpus, name))
    throw new CompileError(`there is no processor ${name} for ${arch}; there are ${Object.keys(cpus).join(", ")}`);
  return withImplied(arch, [...(name === "" ? [] : cpus[name]), ...added]);
}

/** The processor that Linux describes in /proc/cpuinfo, or V8 in the first line of its help, as `parseCpu` takes it. */
export function cpuOfInfo(arch: Arch, info: string): string {
  const { features, cpus } = FAMILIES[arch];
  const words = /^(?:(?:flags|Features)\s*:|SSE3=).*/m.exec(info)?.[0].split(" ") ?? [];
  const present = featuresOf(arch).filter((name) => features[name]?.flags.some((flag) => words.includes(flag)));
  return [Object.keys(cpus)[0], ...present].join("+");
}

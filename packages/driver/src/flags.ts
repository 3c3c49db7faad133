/**
 * Every flag in cc's style that rucc takes. One that is not here is refused: clang's front end accepts hundreds that only
 * LLVM's passes, back end or link would act on.
 */
import { CompileError } from "@rucc/base";
import type { CompileOptions } from "@rucc/module";
import { PASSES, type PassName } from "@rucc/opt";
import { featuresOf } from "@rucc/target/internal";

/** What flags set. The last one wins. */
export interface Settings extends Pick<
  CompileOptions,
  | "level"
  | "cpu"
  | "mayBeOptimised"
  | "debugInfo"
  | "framePointer"
  | "redZone"
  | "functionSections"
  | "dataSections"
  | "stackProtector"
  | "tlsModel"
> {
  readonly output?: string;
  readonly kind?: string;
  /** The code is not for a shared library. */
  readonly forExecutable?: boolean;
  readonly dependencyFile?: string;
  /** Whether clang is to leave variables and types out of the debug information. */
  readonly linesOnly?: boolean;
}

interface Meaning {
  readonly set?: Settings;
  /** The setting that takes the flag's value. */
  readonly store?: "output" | "kind" | "dependencyFile" | "cpu";
  /** An extension that the processor has besides. */
  readonly feature?: string;
  readonly pass?: readonly [PassName, runs: boolean];
  /**
   * It goes to clang, and so does nothing for other inputs. `harmless`: nobody would expect it to. `language`: some input
   * must be C. `code`: it changes the code, so every input must be.
   */
  readonly clang?: "harmless" | "language" | "code";
  /** It goes to the link, and this is the least linker that can take it. */
  readonly link?: "rucc" | "cc";
  /** It means something only beside one of these. */
  readonly needs?: readonly string[];
  /** Why it is refused, where a row with a shorter prefix would allow it. */
  readonly refusal?: string;
}

/** Each is a list of names, parted by white space. `[no-]` stands for both forms. */
interface Spellings {
  readonly exact?: string;
  /** Any text may be attached. */
  readonly prefix?: string;
  /** A value is attached, or is the next argument. */
  readonly valued?: string;
  /** The value is the next argument. */
  readonly separate?: string;
}

export interface Flag extends Meaning {
  /** As the table spells it. */
  readonly name: string;
  readonly value: string;
  /** As it is passed on. */
  readonly args: readonly string[];
}

export const PREPROCESSING = ["-E", "-M", "-MM"];
export const WRITING_DEPENDENCIES = ["-MD", "-MMD"];
const DEPENDENCIES = ["-M", "-MM", ...WRITING_DEPENDENCIES];

const ROWS: readonly (Spellings & Meaning)[] = [
  { valued: "-o", store: "output" },
  { valued: "-x", store: "kind" },
  { exact: "-c -S -fsyntax-only" },
  { exact: "-E -M -MM -MD -MMD", clang: "language" },
  { valued: "-MF", store: "dependencyFile", needs: DEPENDENCIES },
  { exact: "-MP -MG", valued: "-MT -MQ", clang: "language", needs: DEPENDENCIES },
  { exact: "-P -C -CC -dM -dD", clang: "language", needs: ["-E"] },

  { exact: "-O0", set: { level: 0 }, clang: "harmless" },
  { exact: "-O -O1 -Og", set: { level: 1 }, clang: "harmless" },
  { exact: "-O2 -O3 -Os -Oz", set: { level: 2 }, clang: "harmless" },
  { exact: "-g -g2 -g3 -ggdb -ggdb2 -ggdb3 -gdwarf -gdwarf-4", set: { debugInfo: true, linesOnly: false } },
  { exact: "-g1 -ggdb1 -gline-tables-only", set: { debugInfo: true, linesOnly: true } },
  { exact: "-g0 -ggdb0", set: { debugInfo: false } },
  ...toggle("-foptimise", (optimise) => ({ set: { mayBeOptimised: !optimise } })),
  ...PASSES.flatMap((pass) => toggle(`-f${pass}`, (runs) => ({ pass: [pass, runs] }))),
  { exact: "-fno-vectorize -fno-tree-vectorize", pass: ["vectorise-loops", false] },
  { exact: "-fno-slp-vectorize", pass: ["pack-lanes", false] },
  { prefix: "-march=", store: "cpu", clang: "harmless" },
  ...featuresOf("x86_64").map((feature) => ({ exact: `-m${feature}`, feature, clang: "harmless" as const })),
  ...toggle("-fomit-frame-pointer", (omit) => ({ set: { framePointer: !omit } })),
  ...toggle("-mred-zone", (redZone) => ({ set: { redZone } })),
  ...toggle("-ffunction-sections", (functionSections) => ({ set: { functionSections } })),
  ...toggle("-fdata-sections", (dataSections) => ({ set: { dataSections } })),
  { exact: "-fstack-protector -fstack-protector-strong", set: { stackProtector: "buffers" }, clang: "harmless" },
  { exact: "-fstack-protector-all", set: { stackProtector: "always" }, clang: "harmless" },
  { exact: "-fno-stack-protector", set: { stackProtector: undefined }, clang: "harmless" },
  { exact: "-ftls-model=global-dynamic -ftls-model=local-dynamic", set: { tlsModel: "general-dynamic" } },
  { exact: "-ftls-model=initial-exec -ftls-model=local-exec", set: { tlsModel: "initial-exec" } },
  { exact: "-fPIC -fpic", set: { forExecutable: false }, clang: "harmless" },
  { exact: "-fPIE -fpie -fno-PIC -fno-pic", set: { forExecutable: true }, clang: "harmless" },
  { exact: "-fno-PIE -fno-pie", clang: "harmless" },
  {
    // These ask for what rucc always does.
    exact: `-pipe -m64 -mtune=generic -mno-omit-leaf-frame-pointer -fplt -fno-lto -fstack-clash-protection
      -funwind-tables -fasynchronous-unwind-tables -Wa,--noexecstack`,
  },

  {
    exact: "-w -pedantic -pedantic-errors -ansi -nostdinc -undef -f[no-]color-diagnostics -fcf-protection=none",
    prefix: "-W -Wp,-D -Wp,-U -std= -f[no-]diagnostics- -ferror-limit= -fmessage-length=",
    valued: "-I -D -U -isystem -iquote -idirafter -isysroot",
    clang: "harmless",
  },
  {
    exact: `-f[no-]wrapv -f[no-]strict-aliasing -f[no-]strict-overflow -f[no-]delete-null-pointer-checks
      -f[no-]signed-char -f[no-]unsigned-char -f[no-]short-enums -f[no-]short-wchar -fpack-struct
      -f[no-]builtin -ffreestanding -fhosted -f[no-]exceptions -f[no-]common -f[no-]gnu89-inline -f[no-]asm
      -f[no-]ms-extensions -f[no-]declspec -f[no-]dollars-in-identifiers -f[no-]trigraphs
      -f[no-]fast-math -f[no-]math-errno -f[no-]finite-math-only -f[no-]signed-zeros -fno-trapping-math -fno-rounding-math
      -msse -mfpmath=sse`,
    prefix: `-fno-builtin- -ffp-contract= -fexcess-precision= -fpack-struct= -fstrict-flex-arrays= -fbracket-depth=
      -finput-charset= -fexec-charset= -fmacro-prefix-map=`,
    valued: "-include -imacros",
    clang: "language",
  },
  {
    exact: "-ftrapv -f[no-]semantic-interposition",
    prefix: `-fvisibility= -ftrivial-auto-var-init= -fdebug-prefix-map= -ffile-prefix-map=
      -D_FORTIFY_SOURCE -Wp,-D_FORTIFY_SOURCE`,
    clang: "code",
  },
  { prefix: "-Wa,", refusal: "rucc runs no assembler" },
  { prefix: "-Wp,", refusal: "give the preprocessor's flag by itself" },
  {
    prefix: "-Wframe-larger-than -Werror=frame-larger-than -Wstack-usage -Werror=stack-usage",
    refusal: "rucc gives no warnings about frames",
  },

  { exact: "-rdynamic -pie -shared", valued: "-l -L", link: "rucc" },
  { exact: "-pthread", clang: "harmless", link: "rucc" },
  { prefix: "--sysroot=", clang: "harmless", link: "cc" },
  {
    exact: "-static -static-pie -static-libgcc -no-pie -s -nostdlib -nostartfiles -nodefaultlibs",
    prefix: "-Wl, -fuse-ld=",
    separate: "-Xlinker -z -u -e -T",
    link: "cc",
  },
];

/** The rows of a flag such as `-fname`, and of `-fno-name`. */
function toggle(name: string, meaning: (isOn: boolean) => Meaning): (Spellings & Meaning)[] {
  return [
    { exact: name, ...meaning(true) },
    { exact: `${name.slice(0, 2)}no-${name.slice(2)}`, ...meaning(false) },
  ];
}

const ENTRIES = new Map<string, { readonly form: keyof Spellings; readonly meaning: Meaning }>();
for (const meaning of ROWS) {
  for (const form of ["exact", "prefix", "valued", "separate"] as const) {
    for (const name of meaning[form]?.split(/\s+/) ?? []) {
      for (const infix of ["", "no-"]) ENTRIES.set(name.replace("[no-]", infix), { form, meaning });
    }
  }
}
const MAX_NAME = 40;

/** The flag that has the longest name that fits. `next` takes the argument after it. */
export function readFlag(argument: string, next: () => string | undefined): Flag | undefined {
  for (let length = Math.min(argument.length, MAX_NAME); length > 1; length--) {
    const [name, value] = [argument.slice(0, length), argument.slice(length)];
    const entry = ENTRIES.get(name);
    if (entry === undefined) continue;
    const { form, meaning } = entry;
    if (meaning.refusal !== undefined) throw new CompileError(`${argument} is not supported: ${meaning.refusal}`);
    if (value !== "" && (form === "exact" || form === "separate")) continue;
    if (value !== "" || form === "exact" || form === "prefix") return { ...meaning, name, value, args: [argument] };

    const following = next();
    if (following === undefined || following === "") throw new CompileError(`${name} needs a value`);
    if (form === "valued") return readFlag(name + following, next);
    return { ...meaning, name, value: following, args: [name, following] };
  }
  return undefined;
}

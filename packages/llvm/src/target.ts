/** All that the meaning of LLVM text owes to its target. */
import type { Location, ScalarName } from "@rucc/base";
import { type ConventionName, type Module, Type } from "@rucc/ir";
import {
  aarch64,
  type Convention,
  type Feature,
  parseTriple,
  riscv64,
  TargetInfo,
  type Triple,
  x86_64,
} from "@rucc/target";
import { featuresOf, hostTriple, TRIPLES } from "@rucc/target/internal";

/** What LLVM adds to a C convention, for the types that C does not pass. */
export interface CallRules {
  readonly convention: Convention;
  /** What `tailcc` is where this is the target's convention. */
  readonly tail: Convention;
  /** Whether an array of one type goes wholly in registers or wholly on the stack. */
  readonly keepsArraysWhole: boolean;
  /** Whether a vector of 8 bytes is a type of its own. Otherwise each short vector is widened to 16 bytes. */
  readonly hasShortVectors: boolean;
  /** How many of the registers for float results a scalar may take. Vectors may take them all. */
  readonly scalarFloatResults: number;
  /** The same for a `float` or a `double` under `fastcc`. */
  readonly fastFloatResults: number;
  /** Where this is the target's convention: whether an `x86_fp80` result may go on the x87 stack, under any other too. */
  readonly returnsF80: boolean;
  /** Likewise, whether callers expect a `coldcc` function to save more registers than a C one. */
  readonly coldSavesMore: boolean;
  /** The most registers that a result may take, of both classes together. */
  readonly resultRegisters?: number;
  /** Whether llc passes a vector lane by lane and `byval` by reference, and gives `fastcc` more registers, as rucc does not. */
  readonly departs?: true;
  /** The module flags, as `name=value`, that ask for this convention or for what its code does anyway. */
  readonly moduleFlags?: RegExp;
}

const SYSV: CallRules = {
  convention: x86_64.SYSV,
  tail: x86_64.TAIL,
  keepsArraysWhole: false,
  hasShortVectors: false,
  scalarFloatResults: 2,
  fastFloatResults: 3,
  returnsF80: true,
  coldSavesMore: true,
};
const WIN64: CallRules = { ...SYSV, convention: x86_64.WIN64, returnsF80: false };
const AAPCS64: CallRules = {
  convention: aarch64.AAPCS64,
  tail: aarch64.TAIL,
  keepsArraysWhole: true,
  hasShortVectors: true,
  scalarFloatResults: 8,
  fastFloatResults: 8,
  returnsF80: false,
  coldSavesMore: false,
};

const APPLE: CallRules = { ...AAPCS64, convention: aarch64.APPLE };

const LP64D: CallRules = {
  convention: riscv64.LP64D,
  tail: riscv64.TAIL,
  keepsArraysWhole: false,
  hasShortVectors: false,
  scalarFloatResults: 2,
  fastFloatResults: 2,
  returnsF80: false,
  coldSavesMore: false,
  resultRegisters: 2,
  departs: true,
  // Code that uses fewer extensions and no small sections suits any of them. The medium model is `auipc`'s reach.
  moduleFlags: /^(target-abi=lp64d|Code Model=3|(riscv-isa|SmallDataLimit)=.*)$/,
};

const CALL_RULES = [SYSV, WIN64, AAPCS64, APPLE, LP64D];

/** Those of a convention that is named, on a target whose own are given. */
export function namedCallRules(name: ConventionName, own: CallRules): CallRules {
  if (name !== "tail") return name === "sysv" ? SYSV : WIN64;
  return { ...(CALL_RULES.find(({ tail }) => tail === own.tail) as CallRules), convention: own.tail };
}

export interface TargetRules {
  readonly triple: Triple;
  readonly calls: CallRules;
  /** Those that every processor has. */
  readonly features: readonly Feature[];
  /** What ends the name of a libm function, for each type that libm has. */
  readonly libmSuffixes: Readonly<Partial<Record<Type, string>>>;
  /** The functions that its libraries do not export, of those that other targets have. */
  readonly lacks: RegExp | undefined;
  readonly symbolPrefix: string;
}

const LONG_DOUBLES: Partial<Record<ScalarName, Type>> = { f80: Type.F80, f128: Type.F128 };

function rulesOf(target: TargetInfo): TargetRules {
  const { triple, system, features } = target;
  const calls = CALL_RULES.find(({ convention }) => convention.name === target.convention?.name);
  if (calls === undefined) throw new Error(`there are no call rules for ${triple.text}`);
  const libmSuffixes: Partial<Record<Type, string>> = { [Type.F32]: "f", [Type.F64]: "" };
  if (system.hasQuadMath) libmSuffixes[Type.F128] = "f128";
  const longDouble = LONG_DOUBLES[target.scalarOf("long double")];
  if (longDouble !== undefined) libmSuffixes[longDouble] = "l";
  return {
    triple,
    calls,
    features,
    libmSuffixes,
    lacks: system.lacks,
    symbolPrefix: system.symbolPrefix ?? "",
  };
}

const TARGETS = TRIPLES.map((triple) => rulesOf(TargetInfo.find(triple) as TargetInfo));

/** A target that has no back end can only be interpreted, and for that the nearest will do. */
function nearestRules(text: string): TargetRules {
  const { canonical, arch } = parseTriple(text) ?? {};
  const sameArch = TARGETS.filter(({ triple }) => triple.arch === arch);
  return sameArch.find(({ triple }) => triple.canonical === canonical) ?? sameArch.at(0) ?? TARGETS[0];
}

/** The target of one module. It is known once the first scan has passed `target triple`. */
export class Target {
  private readonly module: Module;
  private readonly here: () => Location;
  private known: TargetRules | undefined = undefined;

  /** `here` is where the text is being read. */
  constructor(module: Module, here: () => Location) {
    this.here = here;
    this.module = module;
  }

  /** For a choice that is right on every target, whichever is made. */
  get rules(): TargetRules {
    return (this.known ??= nearestRules(this.module.triple ?? hostTriple()));
  }

  /** Of those that a function may use, the ones that rucc can and that the target does not have anyway. */
  usableFeatures(offered: readonly string[]): string[] | undefined {
    const usable = ({ triple, features }: TargetRules): string[] =>
      featuresOf(triple.arch).filter((name) => offered.includes(`+${name}`) && !features.includes(name));
    return offered.length === 0 || usable(this.rules).length === 0 ? undefined : this.decide(usable);
  }

  /**
   * For any other. A module that names no target suits them all until an answer differs among them. It then takes the
   * host's triple, so that compiling it for another target is refused.
   */
  decide<Answer>(ask: (rules: TargetRules) => Answer): Answer {
    const { rules, module } = this;
    const answer = ask(rules);
    if (module.triple === undefined && TARGETS.some((row) => JSON.stringify(ask(row)) !== JSON.stringify(answer))) {
      module.triple = rules.triple.text;
      module.tripleLocation = this.here();
    }
    return answer;
  }
}

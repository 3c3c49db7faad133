/** The command line. Commander reads rucc's own long options; cc's flags have a grammar that it cannot, and an order. */
import { CompileError } from "@rucc/base";
import { type AllocatorName } from "@rucc/codegen";
import { ALLOCATORS } from "@rucc/codegen/internal";
import type { TextFormat } from "@rucc/module";
import { PASSES, type PassName } from "@rucc/opt";
import { Command, CommanderError, Option } from "commander";
import manifest from "../package.json" with { type: "json" };
import { STANDARD } from "./files.ts";
import { type Flag, PREPROCESSING, readFlag, type Settings } from "./flags.ts";
import type { Io } from "./io.ts";

export const INPUT_KINDS = ["rir", "ll", "mir", "tree", "c"] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

/** An addon's types are written with it. */
type Text = Exclude<TextFormat, "addon-types">;

interface LongOptions {
  readonly emit?: Exclude<Text, "assembly"> | "trees" | "addon";
  readonly target?: string;
  /** By default rucc, unless the link needs cc. */
  readonly linker?: "rucc" | "cc";
  readonly regalloc?: AllocatorName;
  readonly compareRegalloc?: AllocatorName;
  readonly verify?: true;
  readonly stats?: "text" | "json";
  readonly timePasses?: true;
}

export interface Options extends Omit<Settings, "kind">, Omit<LongOptions, "emit"> {
  /** The inputs and the flags in cc's style, in the order that they were given. */
  readonly line: readonly (string | Flag)[];
  readonly inputs: readonly string[];
  readonly flags: readonly Flag[];
  readonly kind: InputKind | undefined;
  readonly emit: "executable" | "addon" | "object" | "preprocessed" | "nothing" | "trees" | Text;
  readonly passes: readonly PassName[];
  readonly io: Io;
}

const HELP = `
As for cc:
  -o FILE            write here; - is standard output
  -c, -S             write objects, or assembly for GNU as, and do not link
  -E, -fsyntax-only  only preprocess C, or only check the inputs
  -x KIND            read the inputs as rir, ll, mir, tree or c
  -O0, -O1, -O2      the optimisation level; -Og is -O1, -O3 and -Os are -O2
  -g                 add debug information
  -march=CPU         x86-64-v2, x86-64-v3, armv8.1-a or native; and -msse4.2, -mpopcnt...
  -fPIC, -fstack-protector[-strong|-all], -ftls-model=MODEL, -mno-red-zone,
  -ffunction-sections, -fdata-sections, -fno-omit-frame-pointer

For the optimiser:
  -fno-optimise      the input is optimised already, so only generate code
  -fno-PASS          switch off a pass

For .c input, passed to clang:
  -I, -D, -U, -W, -w, -std=, -include, -isystem, -MD, -MMD, -MF, -MT, -MP,
  -fwrapv, -fno-strict-aliasing, -fvisibility= and their like

For the link:
  -l NAME, -L FOLDER, -pthread, -rdynamic, -shared; through cc: -static, -Wl,

docs/command-line.md lists every flag and pass. Any other is refused.
rucc run builds a program and runs it; with --interpret, it interprets one input on any host.
rucc --server compiles in a process that stays warm between commands, until it is idle or stopped.`;

const HELP_WIDTH = 80;
/** The launcher has dealt with one of these that comes first. */
const SERVER_OPTIONS = ["--server", "--stop-server"];

function longOptions(io: Io): Command {
  return new Command("rucc")
    .usage(
      "[options] INPUT...\n       rucc run [--interpret] [options] INPUT... [-- ARGS...]\n       rucc --server [options] INPUT...\n       rucc --stop-server",
    )
    .description(
      "Compiles .rir, .ll, .mir, .tree and .c files to x86-64, AArch64 or RISC-V code, and links them with objects and libraries. The input - is standard input.",
    )
    .addOption(
      new Option("--emit <stage>", "print a stage as text, or write an addon for Node").choices([
        "trees",
        "ir",
        "mir",
        "mir-final",
        "html",
        "addon",
      ]),
    )
    .option(
      "--target <triple>",
      "such as aarch64-linux-gnu, arm64-apple-macos or x86_64-w64-windows-gnu; by default the input's, or the host's",
    )
    .addOption(new Option("--regalloc <name>", "the register allocator, if not the level's").choices(ALLOCATORS))
    .addOption(
      new Option("--compare-regalloc <name>", "for --emit=html, the allocator to show beside it").choices(ALLOCATORS),
    )
    .addOption(new Option("--linker <name>", "by default rucc, unless the link needs cc").choices(["rucc", "cc"]))
    .option("--verify", "check rucc's own work after each pass")
    .addOption(
      new Option("--stats <format>", "print counters; --stats alone is --stats=text").choices(["text", "json"]),
    )
    .option("--time-passes", "print the time that each pass took")
    .version(manifest.version, "--version")
    .addHelpText("after", HELP)
    .exitOverride()
    .configureOutput({
      outputError: () => undefined,
      writeOut: (text) => {
        io.writeOutput(STANDARD, text);
      },
      getOutHelpWidth: () => HELP_WIDTH,
    });
}

/** Other spellings, which cc takes too. */
const ALIASES: readonly (readonly [RegExp, string])[] = [
  [/^--stats$/, "--stats=text"],
  [/^-target$/, "--target"],
  [/^--(include|isystem|iquote|idirafter)(=|$)/, "-$1"],
  [/^--(std=|pthread$|shared$|static$|rdynamic$)/, "-$1"],
];

/** Returns undefined if the command line asked only for help or the version, which have then been printed. */
export function parseOptions(args: readonly string[], io: Io): Options | undefined {
  const command = longOptions(io);
  const { line, long } = split(args, command);
  try {
    command.parse(long, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    throw new CompileError(error.message.replace(/^error: /, "").replace("\n", " "));
  }
  const inputs = line.filter((item) => typeof item === "string");
  const flags = line.filter((item) => typeof item !== "string");
  if (inputs.length === 0) throw new CompileError("no input files; see rucc --help");

  const settings: Settings = {};
  const runs = new Map<PassName, boolean>();
  for (const { set, store, value, pass } of flags) {
    Object.assign(settings, store === undefined ? set : { [store]: value });
    if (pass !== undefined) runs.set(...pass);
  }
  const parsed = command.opts<LongOptions>();
  const passes = PASSES.filter((pass) => runs.get(pass) !== false);
  const features = flags.map(({ feature }) => (feature === undefined ? "" : `+${feature}`)).join("");
  const cpu = features === "" ? settings.cpu : (settings.cpu ?? "") + features;
  return {
    ...settings,
    ...parsed,
    cpu,
    line,
    inputs,
    flags,
    passes,
    io,
    kind: kindOf(flags),
    emit: emitOf(flags, parsed),
  };
}

export function findFlag(flags: readonly Flag[], ...names: readonly string[]): Flag | undefined {
  return flags.find(({ name }) => names.includes(name));
}

function split(args: readonly string[], command: Command): { line: (string | Flag)[]; long: string[] } {
  const line: (string | Flag)[] = [];
  const long: string[] = [];
  const rest = args.values();
  for (const given of rest) {
    const argument = ALIASES.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), given);
    const flag = readFlag(argument, () => rest.next().value);
    if (flag !== undefined) line.push(flag);
    else if (argument === "--") for (const input of rest) line.push(input);
    else if (argument === "-" || !argument.startsWith("-")) line.push(argument);
    else if (SERVER_OPTIONS.includes(argument)) throw new CompileError(`${argument} must be rucc's first argument`);
    else if (argument.startsWith("--") || argument === "-h") {
      const takesValue = command.options.some((option) => option.long === argument && option.required);
      const value = takesValue ? rest.next().value : undefined;
      long.push(value === undefined ? argument : `${argument}=${value}`);
    } else throw new CompileError(`unknown option '${argument}'; rucc --help lists those that rucc supports`);
  }
  return { line, long };
}

function kindOf(flags: readonly Flag[]): InputKind | undefined {
  const given = [...new Set(flags.filter(({ name }) => name === "-x").map(({ value }) => value))];
  if (given.length > 1)
    throw new CompileError(`-x ${given[0]} cannot be used with -x ${given[1]}; -x is for every input`);
  const kind = INPUT_KINDS.find((candidate) => given.includes(candidate));
  if (kind === undefined && given.length > 0)
    throw new CompileError(`-x ${given[0]} is not supported; the kinds are ${INPUT_KINDS.join(", ")}`);
  return kind;
}

/** As for cc, `-E` and `-fsyntax-only` may be added to a command that has `-c` or `-S`. */
function emitOf(flags: readonly Flag[], { emit }: LongOptions): Options["emit"] {
  const [object, assembly, check] = ["-c", "-S", "-fsyntax-only"].map((name) => findFlag(flags, name)?.name);
  const preprocess = findFlag(flags, ...PREPROCESSING)?.name;
  for (const group of [
    [object, assembly, emit && "--emit"],
    [preprocess, check, emit && "--emit"],
  ]) {
    const given = group.filter((name) => name !== undefined);
    if (given.length > 1) throw new CompileError(`${given[0]} cannot be used with ${given[1]}`);
  }
  if (preprocess !== undefined) return "preprocessed";
  if (check !== undefined) return "nothing";
  return emit ?? (assembly !== undefined ? "assembly" : object !== undefined ? "object" : "executable");
}

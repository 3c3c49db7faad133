/** The command line, which follows cc's. */
import { CompileError } from "@rucc/base";
import { type AllocatorName, ALLOCATORS, type Level } from "@rucc/codegen";
import { PASSES, type PassName } from "@rucc/opt";
import { Command, CommanderError, Option } from "commander";
import manifest from "../package.json" with { type: "json" };

export const INPUT_KINDS = ["rir", "ll", "mir", "tree", "c"] as const;
export type InputKind = (typeof INPUT_KINDS)[number];

export interface Options {
  readonly inputs: readonly string[];
  readonly kind: InputKind | undefined;
  readonly output: string | undefined;
  readonly emit: "executable" | "object" | "assembly" | "html" | "trees" | "ir" | "mir" | "mir-final";
  readonly target: string | undefined;
  readonly level: Level;
  readonly passes: readonly PassName[];
  /** Optimise even LLVM IR that looks optimised already. */
  readonly thorough: boolean;
  readonly regalloc: AllocatorName | undefined;
  readonly framePointer: boolean;
  readonly redZone: boolean;
  readonly debugInfo: boolean;
  readonly verify: boolean;
  readonly stats: "text" | "json" | undefined;
  readonly timePasses: boolean;
  /** For the C front end: what it is always given, and the flags that mean nothing without it. */
  readonly clangFlags: readonly string[];
  readonly languageFlags: readonly string[];
  readonly linkFlags: readonly string[];
  /** By default rucc, unless the link needs cc. */
  readonly linker: "rucc" | "cc" | undefined;
}

/** What commander collects by itself. */
interface Parsed {
  readonly O: string;
  readonly c?: true;
  readonly S?: true;
  readonly g?: true;
  readonly o?: string;
  readonly x?: InputKind;
  readonly emit?: "html" | "trees" | "ir" | "mir" | "mir-final";
  readonly target?: string;
  readonly linker?: "rucc" | "cc";
  readonly regalloc?: AllocatorName;
  readonly verify?: true;
  readonly stats?: "text" | "json";
  readonly timePasses?: true;
}

const FEATURE_HELP =
  "-fno-omit-frame-pointer keeps frame pointers; " +
  `-fno-<pass> switches off one of ${PASSES.join(", ")}; others go to clang`;

/** cc has long options with one dash, and values that count only when they are attached. Commander has neither. */
function respell(argument: string): string {
  if (argument === "-O") return "-O1";
  if (argument === "--stats") return "--stats=text";
  return /^-(std=.*|include|isystem|iquote|idirafter|pthread|shared|static|rdynamic)$/.test(argument)
    ? `-${argument}`
    : argument;
}

/** Returns undefined if the command line asked only for help or the version, which have then been printed. */
export function parseOptions(args: readonly string[]): Options | undefined {
  const clangFlags: string[] = [];
  const languageFlags: string[] = [];
  const linkFlags: string[] = [];
  const frame = { framePointer: false, redZone: true };
  const disabled = new Set<PassName>();

  /** An option that is passed on as it was written. */
  const passed = (flags: string, description: string, ...to: string[][]): Option => {
    const option = new Option(flags, description);
    const spelling = option.short ?? `-${option.name()}${option.name() === "std" ? "=" : ""}`;
    command.on(`option:${option.name()}`, (value?: string) => {
      for (const list of to) list.push(`${spelling}${value ?? ""}`);
    });
    return option;
  };

  const command = new Command("rucc")
    .usage("[options] INPUT...\n       rucc run [--interpret] [options] INPUT... [-- ARGS...]")
    .addHelpText(
      "after",
      "\nrucc run builds a program and runs it; with --interpret, it interprets one input on any host.",
    )
    .description(
      "Compiles .rir, .ll, .mir, .tree and .c files to x86-64 or AArch64 code, and links them with objects and libraries.",
    )
    .argument("[INPUT...]", "files, or - for standard input")
    .option("-o <file>", "write here; - is standard output")
    .addOption(new Option("-c", "write objects, and do not link").conflicts(["S", "emit"]))
    .addOption(new Option("-S", "write assembly for GNU as").conflicts("emit"))
    .addOption(
      new Option("--emit <stage>", "print a stage as text").choices(["trees", "ir", "mir", "mir-final", "html"]),
    )
    .addOption(new Option("-x <kind>", "read the inputs as this kind, whatever their names").choices(INPUT_KINDS))
    .addOption(new Option("-O <level>", "optimisation level").choices(["0", "1", "2", "3", "s"]).default("0"))
    .option("-g", "ask for debug information")
    .option(
      "--target <triple>",
      "such as aarch64-linux-gnu or x86_64-w64-windows-gnu; by default the input's, or the host's",
    )
    .addOption(new Option("--regalloc <name>", "the register allocator, if not the level's").choices(ALLOCATORS))
    .option("-f <feature>", FEATURE_HELP, (feature) => {
      const pass = PASSES.find((name) => name === feature.replace(/^no-/, ""));
      if (pass === feature) disabled.delete(pass);
      else if (pass !== undefined) disabled.add(pass);
      else if (/^(no-)?omit-frame-pointer$/.test(feature)) frame.framePointer = feature.startsWith("no-");
      else (/^(PIC|pic|PIE|pie)$/.test(feature) ? clangFlags : languageFlags).push(`-f${feature}`);
    })
    .addOption(
      new Option("-m <feature>", "-mno-red-zone keeps data above the stack pointer").choices([
        "red-zone",
        "no-red-zone",
      ]),
    )
    .on("option:m", (feature: string) => (frame.redZone = feature === "red-zone"))
    .option("--verify", "check rucc's own work after each pass")
    .addOption(
      new Option("--stats <format>", "print counters; --stats alone is --stats=text").choices(["text", "json"]),
    )
    .option("--time-passes", "print the time that each pass took")
    .version(manifest.version, "--version")
    .exitOverride()
    .configureOutput({ outputError: () => undefined });

  command
    .optionsGroup("For .c input, passed to clang (long ones may have one dash):")
    .addOption(passed("-I <dir>", "look for headers here", clangFlags))
    .addOption(passed("-D <macro>", "define a macro", clangFlags))
    .addOption(passed("-U <macro>", "undefine a macro", clangFlags))
    .addOption(passed("-w", "give no warnings", clangFlags))
    .option("-W <warning>", "set a warning; -Wl, goes to cc for the link", (value) => {
      (value.startsWith("l,") ? linkFlags : clangFlags).push(`-W${value}`);
    })
    .addOption(passed("--std <standard>", "the version of C", clangFlags))
    .addOption(passed("--include <file>", "read this header first", clangFlags));
  for (const name of ["isystem", "iquote", "idirafter"]) {
    command.addOption(passed(`--${name} <dir>`, "as -I, at another place in the search", clangFlags));
  }
  command
    .optionsGroup("For the link:")
    .addOption(new Option("--linker <name>", "by default rucc, unless the link needs cc").choices(["rucc", "cc"]))
    .addOption(passed("-l <library>", "link with a library", linkFlags))
    .addOption(passed("-L <dir>", "look for libraries here", linkFlags))
    .addOption(passed("--pthread", "use threads", clangFlags, linkFlags))
    .addOption(passed("--shared", "make a shared library, with cc", linkFlags))
    .addOption(passed("--static", "link statically, with cc", linkFlags))
    .addOption(passed("--rdynamic", "export every symbol", linkFlags));

  try {
    command.parse(args.map(respell), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    throw new CompileError(error.message.replace(/^error: /, "").replace("\n", " "));
  }
  if (command.args.length === 0) throw new CompileError("no input files; see rucc --help");

  const parsed = command.opts<Parsed>();
  return {
    inputs: command.args,
    kind: parsed.x,
    output: parsed.o,
    emit: parsed.emit ?? (parsed.S ? "assembly" : parsed.c ? "object" : "executable"),
    target: parsed.target,
    level: parsed.O === "0" ? 0 : parsed.O === "1" ? 1 : 2,
    passes: PASSES.filter((pass) => !disabled.has(pass)),
    thorough: parsed.O === "3",
    regalloc: parsed.regalloc,
    ...frame,
    debugInfo: parsed.g ?? false,
    verify: parsed.verify ?? false,
    stats: parsed.stats,
    timePasses: parsed.timePasses ?? false,
    clangFlags: [
      `-O${parsed.O}`,
      ...(parsed.g ? ["-gline-tables-only", "-fdebug-compilation-dir=."] : []),
      ...clangFlags,
    ],
    languageFlags,
    linkFlags,
    linker: parsed.linker,
  };
}

/** Refuses a command whose flags could not all have their effect on its inputs. */
import { CompileError } from "@rucc/base";
import { PASSES } from "@rucc/opt";
import { parseTriple } from "@rucc/target";
import { STANDARD } from "./files.ts";
import type { Flag } from "./flags.ts";
import type { Input } from "./inputs.ts";
import { findFlag, type Options } from "./options.ts";

export function checkCombination(inputs: readonly Input[], options: Options): void {
  const { emit, flags, target } = options;
  if (target !== undefined && parseTriple(target) === undefined)
    throw new CompileError(`there is no back end for ${target}, and rucc does not know that target`);
  if (inputs.filter(({ file }) => file === STANDARD).length > 1)
    throw new CompileError("standard input is given twice, and can be read only once");

  const sources = inputs.filter(({ kind }) => kind !== "link");
  for (const flag of flags) checkFlag(flag, sources, options);
  checkStackProtector(sources, options);
  if (options.compareRegalloc !== undefined && emit !== "html")
    throw new CompileError("--compare-regalloc needs --emit=html");
  if (options.dependencyFile !== undefined && sources.filter(({ kind }) => kind === "c").length > 1)
    throw new CompileError(`-MF ${options.dependencyFile} can hold the dependencies of only one C input`);
  const kind = emit === "addon" ? findFlag(flags, "-shared", "-rdynamic") : undefined;
  if (kind !== undefined) throw new CompileError(`${kind.name} cannot be used with --emit=addon`);
  if (emit === "executable" || emit === "addon") return;

  const object = inputs.find(({ kind }) => kind === "link");
  if (object !== undefined) throw new CompileError(`${object.file} is for the linker, and this command does not link`);
  // Builds give one set of flags to both steps, and cc lets them.
  const unused = flags
    .filter(({ link, clang }) => link !== undefined && clang === undefined)
    .flatMap(({ args }) => args);
  if (options.linker !== undefined) unused.push(`--linker=${options.linker}`);
  if (unused.length > 0)
    options.io.writeMessage(`rucc: warning: this command does not link, so it has no use for ${unused.join(" ")}\n`);
}

/** A link of objects alone takes the flags that they were compiled with, as make's own rules give it them. */
function checkFlag({ clang, needs, pass, args, name, value }: Flag, sources: readonly Input[], options: Options): void {
  const text = args.join(" ");
  if (needs !== undefined && findFlag(options.flags, ...needs) === undefined)
    throw new CompileError(`${text} needs ${needs.join(" or ")}`);

  const hasEveryPass = options.level === 2 && options.mayBeOptimised !== true;
  if (pass?.[1] === true && !hasEveryPass && findFlag(options.flags, `-fno-${pass[0]}`) === undefined)
    throw new CompileError(`${text} only undoes -fno-${pass[0]}, and adds no pass to a level; give -O2`);

  const isFortifying = name.endsWith("_FORTIFY_SOURCE");
  if (isFortifying && value === "=0") return;
  const others = sources.filter(({ kind }) => kind !== "c");
  const needsAll = clang === "code" || (clang === "language" && options.emit === "preprocessed");
  if (others.length > 0 && (needsAll || (clang === "language" && others.length === sources.length)))
    throw new CompileError(`${text} is for C input, and would do nothing for ${others[0].file}`);

  // The checks are in the C library's inline wrappers, which learn a buffer's size only from the optimiser.
  const isWeakened = options.mayBeOptimised === true || options.passes.length < PASSES.length;
  if (isFortifying && isWeakened && sources.length > 0)
    throw new CompileError(`${text} needs the optimiser, so it cannot be used with -fno-optimise or -fno-PASS`);
}

/** Clang writes the request into the IR of C. For other inputs the back end adds it. */
function checkStackProtector(sources: readonly Input[], { stackProtector, emit }: Options): void {
  if (stackProtector === undefined) return;
  const stopsEarly = emit === "ir" || emit === "trees";
  const missed = sources.find(({ kind }) => kind === "mir" || (stopsEarly && kind !== "c"));
  if (missed === undefined) return;
  const why = missed.kind === "mir" ? "it is machine code already" : `--emit=${emit} stops before the back end`;
  throw new CompileError(`-fstack-protector cannot protect ${missed.file}: ${why}`);
}

/** Reads C through clang's front end. */
import path from "node:path";
import { CompileError } from "@rucc/base";
import { parseTriple } from "@rucc/target";
import { hostTriple } from "@rucc/target/internal";
import { STANDARD } from "./files.ts";
import { WRITING_DEPENDENCIES } from "./flags.ts";
import { findFlag, type Options } from "./options.ts";
import { asFile } from "./tool.ts";

/** Debian's and LLVM's own packages install only a name with the version in it. */
const NAMES = ["clang", "clang-19", "clang-18", "clang-17", "clang-16", "clang-15"];

/** LLVM IR text for a C file, with no pass run over it; or the text of `-E` or `-M`. */
export function runClang(file: string, options: Options): Uint8Array {
  const { target, flags, debugInfo, linesOnly, emit, tlsModel, io } = options;
  const hasPreemption = parseTriple(target ?? hostTriple())?.system.hasPreemption ?? true;
  const isForLibrary = emit === "addon" || findFlag(flags, "-shared") !== undefined || tlsModel === "general-dynamic";
  const args = [
    ...(emit === "preprocessed" ? [] : ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-"]),
    // rucc's own option decides that.
    "-fomit-frame-pointer",
    ...(target === undefined ? [] : [`--target=${target}`]),
    ...(hasPreemption ? [isForLibrary ? "-fPIC" : "-fPIE"] : []),
    ...(debugInfo === true ? [linesOnly === true ? "-gline-tables-only" : "-g", "-fdebug-compilation-dir=."] : []),
    ...dependencyFlags(file, options),
    ...flags.flatMap(({ clang, args }) => (clang === undefined ? [] : args)),
    ...["-x", "c", asFile(file)],
  ];
  const named = io.variable("RUCC_CLANG") ?? "";
  const advice = "rucc reads C through clang; install it, or set RUCC_CLANG to its name";
  return io.runTool(named === "" ? NAMES : [named], args, advice);
}

/** Clang would name the rule and its file after its own output, which is a pipe. */
function dependencyFlags(file: string, { flags, inputs, output, dependencyFile, io }: Options): string[] {
  if (dependencyFile === undefined && findFlag(flags, ...WRITING_DEPENDENCIES) === undefined) return [];
  const { name } = path.parse(file);
  const product = output === STANDARD ? undefined : output;
  const stem = product?.slice(0, product.length - path.extname(product).length);
  // The inputs of one link each get a list, so that none takes the place of another.
  const list = dependencyFile ?? `${stem === undefined ? name : inputs.length > 1 ? `${stem}-${name}` : stem}.d`;

  io.refuseOverwriting(inputs, list);
  if (product !== undefined && io.fullPath(list) === io.fullPath(product))
    throw new CompileError(`${list} would be both the output and the list of dependencies`);
  if (findFlag(flags, "-M", "-MM") !== undefined) return [`-MF${list}`];
  if (list === STANDARD || io.descriptorOf(list) !== undefined)
    throw new CompileError(`-MF ${list} needs -M or -MM; beside a compile, give a file`);
  return [`-MF${list}`, ...(findFlag(flags, "-MT", "-MQ") === undefined ? [`-MQ${product ?? `${name}.o`}`] : [])];
}

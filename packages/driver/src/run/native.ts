/** Runs a program as a child process, and ends as it ends. */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CompileError } from "@rucc/base";
import { hostTriple } from "@rucc/target/internal";
import { executableName, isForHost, linkerFor } from "../cc.ts";
import { attempt, makeFolder } from "../files.ts";
import type { Program } from "../link.ts";
import type { Options } from "../options.ts";
import { childProcess } from "../child-process.ts";
import { dieBy } from "./signal.ts";

/** A terminal sends these to the program as well, which decides what becomes of both. */
const FROM_TERMINAL = ["SIGINT", "SIGQUIT"] as const;
const FORWARDED = ["SIGTERM", "SIGHUP"] as const;

export function runNatively(
  options: Options,
  argv: readonly string[],
  build: (options: Options) => Program,
): Promise<number> {
  if (options.target !== undefined && !isForHost(options.target))
    throw new CompileError(`a program for ${options.target} does not run on this host; give --interpret`);

  // An input that names another target itself is refused. The folder comes later, so an interrupt ends a compile at once.
  const program = build({ ...options, target: hostTriple() });
  const folder = attempt(`use the temporary folder ${os.tmpdir()}`, () => makeFolder(path.join(os.tmpdir(), "rucc-")));
  const remove = (): void => {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  };
  let running: Promise<number> | undefined;
  try {
    const output = path.join(folder, executableName("program", linkerFor(hostTriple()), options.io));
    program(output);
    attempt(`run a program in ${os.tmpdir()} (TMPDIR names another folder)`, () => {
      fs.accessSync(output, fs.constants.X_OK);
    });
    return (running = supervise(output, argv, remove));
  } finally {
    // On Linux a program that has started needs its file no longer, so nothing is left behind however this process ends.
    if (running === undefined || process.platform === "linux") remove();
  }
}

/** The program has started by the time that this returns. */
function supervise(file: string, [argv0, ...args]: readonly string[], cleanUp: () => void): Promise<number> {
  const listener = (signal: NodeJS.Signals): void => {
    if (FORWARDED.some((forwarded) => forwarded === signal)) child.kill(signal);
  };
  const signals = [...FROM_TERMINAL, ...FORWARDED];
  for (const signal of signals) process.on(signal, listener);
  const child = childProcess().spawn(file, args, { argv0, stdio: "inherit" });
  return new Promise<number>((resolve) => {
    child.on("exit", (code, signal) => {
      cleanUp();
      resolve(signal === null ? (code ?? 1) : dieBy(signal));
    });
    child.on("error", ({ message }) => {
      process.stderr.write(`rucc: error: cannot run the program: ${message}\n`);
      cleanUp();
      resolve(1);
    });
  }).finally(() => {
    for (const signal of signals) process.off(signal, listener);
  });
}

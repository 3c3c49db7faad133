/**
 * All that a command asks of the process that it was typed in: its files, variables, streams and programs.
 *
 * The resident compiler has its client do each of these, so arguments and results are plain data.
 */
import fs from "node:fs";
import path from "node:path";
import { CompileError } from "@rucc/base";
import { attempt, descriptorOf, readInput, refuseOverwriting, replaceWithExecutable } from "./files.ts";
import { requireReadable, writeMessage, writeOutput } from "./files.ts";
import { isInstalled, linkWithCc, runTool } from "./tool.ts";

export const LOCAL_IO = {
  variable: (name: string): string | undefined => process.env[name],
  fullPath: (...parts: string[]): string => path.resolve(...parts),
  realPath: (file: string): string => attempt(`read ${file}`, () => fs.realpathSync(file)),
  exists: (file: string): boolean => fs.existsSync(file),
  sizeOf: (file: string): number | undefined => fs.statSync(file, { throwIfNoEntry: false })?.size,
  listFolder: (folder: string): string[] => attempt(`read ${folder}`, () => fs.readdirSync(folder)),
  descriptorOf,
  requireReadable,
  readInput,
  refuseOverwriting,
  writeOutput,
  replaceWithExecutable,
  writeMessage,
  isInstalled,
  runTool,
  linkWithCc,
};

export type Io = Readonly<typeof LOCAL_IO>;

export interface Request {
  readonly operation: keyof Io;
  readonly args: readonly unknown[];
}

/** A result, or the message of a `CompileError`. */
export type Outcome = { readonly result: unknown } | { readonly fault: string };

export function perform({ operation, args }: Request): Outcome {
  try {
    return { result: (LOCAL_IO[operation] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return { fault: error.message };
  }
}

/** The operations, each done by `delegate`. */
export function delegatedIo(delegate: (request: Request) => Outcome): Io {
  const stub =
    (operation: keyof Io) =>
    (...args: unknown[]): unknown => {
      const outcome = delegate({ operation, args });
      if ("fault" in outcome) throw new CompileError(outcome.fault);
      return outcome.result;
    };
  const operations = Object.keys(LOCAL_IO) as (keyof Io)[];
  return Object.fromEntries(operations.map((operation) => [operation, stub(operation)])) as Io;
}

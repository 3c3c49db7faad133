/** Reading and writing files, with failures as messages and no output ever left half written. */
import fs from "node:fs";
import path from "node:path";
import { getSystemErrorMap } from "node:util";
import { CompileError } from "@rucc/base";

/** The name of standard input and of standard output. */
export const STANDARD = "-";

/** Runs a file operation, and reports a system error as "cannot `action`: why". */
export function attempt<T>(action: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const { errno, code, message } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new CompileError(`cannot ${action}: ${getSystemErrorMap().get(errno ?? 0)?.[1] ?? message}`);
  }
}

/** Gives a missing file the same message whichever program was to read it. */
export function requireReadable(file: string): void {
  attempt(`read ${file}`, () => {
    if (file !== STANDARD) fs.accessSync(file, fs.constants.R_OK);
  });
}

export function readInput(file: string): Uint8Array {
  return attempt(`read ${file}`, () => fs.readFileSync(file === STANDARD ? 0 : file));
}

export function writeOutput(file: string, contents: Uint8Array | string): void {
  if (file === STANDARD) {
    process.stdout.once("error", reportStreamError).write(contents);
    return;
  }
  replaceFile(file, (draft) => {
    fs.writeFileSync(draft, contents);
  });
}

export function writeExecutable(file: string, contents: Uint8Array): void {
  replaceFile(file, (draft) => {
    fs.writeFileSync(draft, contents, { mode: 0o777 });
  });
}

/** A stream fails only after the command has returned. A reader that has had enough, such as `head`, is no failure. */
function reportStreamError({ code, message }: NodeJS.ErrnoException): void {
  if (code === "EPIPE") return;
  process.stderr.write(`rucc: error: cannot write standard output: ${message}\n`);
  process.exitCode = 1;
}

/** Has `write` make a draft beside the file, which takes the file's place only once it is whole. */
export function replaceFile(file: string, write: (draft: string) => void): void {
  attempt(`write ${file}`, () => {
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/null, must be written to and not replaced.
    if (existing !== undefined && !existing.isFile()) {
      write(file);
      return;
    }
    const destination = existing === undefined ? file : fs.realpathSync(file);
    // The draft has the file's own name, because a DLL records the name that it was linked under.
    const folder = fs.mkdtempSync(path.resolve(path.dirname(destination), ".rucc-"));
    const draft = path.join(folder, path.basename(file));
    try {
      write(draft);
      fs.renameSync(draft, destination);
    } finally {
      fs.rmSync(folder, { recursive: true, force: true });
    }
  });
}

export function refuseOverwriting(inputs: readonly string[], output: string): void {
  if (inputs.some((input) => isSameFile(input, output)))
    throw new CompileError(`${output} is both an input and the output`);
}

function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((file) => (fs.existsSync(file) ? fs.statSync(file) : undefined));
  return a?.isFile() === true && a.ino === b?.ino && a.dev === b.dev;
}

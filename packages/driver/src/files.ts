/** Reading and writing files, with failures as messages and no output ever left half written. */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { getSystemErrorMap } from "node:util";
import { CompileError } from "@rucc/base";
import { ByteBuffer, requireSourceSize } from "@rucc/base/internal";

/** The name of standard input and of standard output. */
export const STANDARD = "-";

const [STDIN, STDOUT] = [0, 1];
const CHUNK_SIZE = 2 ** 16;
const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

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
  const name = file === STANDARD ? "standard input" : file;
  return attempt(`read ${name}`, () => {
    const descriptor = file === STANDARD ? STDIN : fs.openSync(file, "r");
    try {
      return readToEnd(descriptor, name);
    } finally {
      if (file !== STANDARD) fs.closeSync(descriptor);
    }
  });
}

/** A file that is too large is refused unread, and a pipe as soon as it has given too much. */
function readToEnd(descriptor: number, name: string): Uint8Array {
  const { size } = fs.fstatSync(descriptor);
  requireSourceSize(name, size);
  const buffer = new ByteBuffer(size + CHUNK_SIZE);
  for (;;) {
    buffer.reserve(1);
    const count = fs.readSync(descriptor, buffer.bytes, buffer.length, buffer.bytes.length - buffer.length, null);
    if (count === 0) return buffer.view();
    requireSourceSize(name, (buffer.length += count));
  }
}

export function writeOutput(file: string, contents: Uint8Array | string): void {
  if (file === STANDARD) {
    writeStandardOutput(contents);
    return;
  }
  replaceFile(file, (draft) => {
    fs.writeFileSync(draft, contents);
  });
}

export function replaceWithExecutable(file: string, contents: Uint8Array): void {
  replaceFile(file, (draft) => {
    fs.writeFileSync(draft, contents, { mode: 0o777 });
  });
}

function writeStandardOutput(contents: Uint8Array | string): void {
  attempt("write standard output", () => {
    // Node's stream for a file takes a short write, as on a disk that fills up, for a whole one.
    if (fs.fstatSync(STDOUT).isFile()) fs.writeFileSync(STDOUT, contents);
    else process.stdout.off("error", reportStreamError).once("error", reportStreamError).write(contents);
  });
}

/** Writes to standard error. If that fails there is nowhere left to say so, and the exit code stands. */
export function writeMessage(text: string): void {
  if (process.stderr.listenerCount("error") === 0) process.stderr.on("error", () => undefined);
  process.stderr.write(text);
}

/** A stream fails only after the command has returned. A reader that has had enough, such as `head`, is no failure. */
function reportStreamError({ code, message }: NodeJS.ErrnoException): void {
  if (code === "EPIPE") return;
  writeMessage(`rucc: error: cannot write standard output: ${message}\n`);
  process.exitCode = 1;
}

/** Has `write` make a draft beside the file, which takes the file's place only once it is whole. */
export function replaceFile(file: string, write: (draft: string) => void): void {
  attempt(`write ${file}`, () => {
    // This comes first because it refuses a loop of links.
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    if (existing === undefined && file.endsWith("/")) throw new CompileError(`cannot write ${file}: no such folder`);
    const descriptor = descriptorOf(file);
    const destination = followLinks(file);
    // The draft has the file's own name, because a DLL records the name that it was linked under.
    const withDraft = (parent: string, deliver: (draft: string) => void): void => {
      withFolder(path.resolve(parent, ".rucc-"), (folder) => {
        const draft = path.join(folder, path.basename(file));
        write(draft);
        deliver(draft);
      });
    };

    if (
      descriptor !== undefined &&
      (descriptor === STDOUT || existing?.isFile() === true || existing?.isSocket() === true)
    ) {
      // Others write to an open file too, so it must be neither replaced nor opened afresh at its start.
      withDraft(os.tmpdir(), (draft) => {
        const contents = fs.readFileSync(draft);
        if (descriptor === STDOUT) writeStandardOutput(contents);
        else fs.appendFileSync(descriptor, contents);
      });
    } else if (existing !== undefined && !existing.isFile()) {
      // A device or a pipe, such as /dev/null, must be written to and not replaced.
      writeInPlace(file, write);
    } else {
      // Renaming asks only for the folder's permission.
      if (existing !== undefined) fs.accessSync(file, fs.constants.W_OK);
      withDraft(path.dirname(destination), (draft) => {
        fs.renameSync(draft, destination);
      });
    }
  });
}

const OPEN_FILE = /^\/(?:dev|proc\/(\d+)(?:\/task\/\d+)?)\/fd\/(\d+)$/;

/** Where a name leads, whether or not a file is there yet. A link that stands for an open file is as far as it goes. */
function followLinks(file: string): string {
  const place = path.join(fs.realpathSync.native(path.dirname(file)), path.basename(file));
  if (OPEN_FILE.test(place) || fs.lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() !== true) return place;
  const next = fs.readlinkSync(place);
  // Not `path.resolve`, which would cancel `..` against a name that is itself a link.
  return followLinks(path.isAbsolute(next) ? next : path.dirname(place) + path.sep + next);
}

/** For a name such as /dev/stdout, the descriptor that it stands for; or the name, if that is another process's. */
export function descriptorOf(file: string): number | string | undefined {
  const match = fs.existsSync(file) ? OPEN_FILE.exec(followLinks(file)) : null;
  if (match === null) return undefined;
  const owner = match.at(1);
  return owner === undefined || owner === fs.readlinkSync("/proc/self") ? Number(match[2]) : file;
}

/** A new folder whose name starts so. Interrupts wait until the command next does, so that it can be removed first. */
export function makeFolder(prefix: string): string {
  deferInterrupts();
  return fs.mkdtempSync(prefix);
}

/** Gives `use` a new folder whose name starts so, and removes it afterwards, even if the command is interrupted. */
function withFolder<T>(prefix: string, use: (folder: string) => T): T {
  const folder = makeFolder(prefix);
  try {
    return use(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

export function withTemporaryFolder<T>(use: (folder: string) => T): T {
  return attempt(`use the temporary folder ${os.tmpdir()}`, () => withFolder(path.join(os.tmpdir(), "rucc-"), use));
}

function writeInPlace(file: string, write: (file: string) => void): void {
  try {
    write(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

/** Puts off interrupts until the command next waits, by when every draft is in its place or removed. */
function deferInterrupts(): void {
  if (process.listeners("SIGINT").includes(resumeInterrupt)) return;
  for (const signal of INTERRUPTS) process.on(signal, resumeInterrupt);
  // Node delivers the signals that are pending before it runs this.
  setImmediate(stopDeferring);
}

function stopDeferring(): void {
  for (const signal of INTERRUPTS) process.off(signal, resumeInterrupt);
}

function resumeInterrupt(signal: NodeJS.Signals): void {
  stopDeferring();
  // Any other listener, such as that of `rucc run`, has had the signal too, and decides what becomes of it.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

export function refuseOverwriting(inputs: readonly string[], output: string): void {
  if (inputs.some((input) => isSameFile(input, output)))
    throw new CompileError(`${output} is both an input and the output`);
}

function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((file) => (fs.existsSync(file) ? fs.statSync(file) : undefined));
  return a?.isFile() === true && a.ino === b?.ino && a.dev === b.dev;
}

/**
 * Loads a bundle, and keeps V8's code for the functions that it has used in the user's cache folder.
 *
 * V8 checks little of what it is given: it takes code from another build of Node, for another source of the same length,
 * or with damaged bytes, and then crashes or runs the wrong program. So a file is the code, a stamp of all that went
 * into it, and a checksum of both. Whatever goes wrong with one, the script is compiled from its source.
 */
import fs from "node:fs";
import path from "node:path";
import v8 from "node:v8";
import vm from "node:vm";
import { crc32 } from "node:zlib";
import envPaths from "env-paths";
import { nodeStamp } from "./stamps.ts";

/** A file is up to 4 MB. Writing one removes the oldest beyond this many. */
const MAX_FILES = 16;
const FILE_NAME = /^[0-9a-f]+\.cache(\.\d+)?$/;
const CHECKSUM_SIZE = 4;
const WRITABLE_BY_OTHERS = 0o022;
/** To find whether a cache has grown takes some 10 ms. A process does so with the chance that its age is of this. */
const REFRESH_MS = 2000;

type Bundle = (require: (id: string) => unknown, module: { exports?: unknown }, filename: string) => void;

/** The exports of a CommonJS file in ASCII that needs only Node's own modules. */
export function loadBundle(filename: string): unknown {
  const bytes = readAsFunction(filename);
  const cache = ignoringFailure(() => Cache.of(filename, bytes));
  const cachedData = ignoringFailure(() => cache?.read());
  const script = new vm.Script(bytes.toString("latin1"), { filename, cachedData });
  const kept = script.cachedDataRejected === false ? (cachedData?.length ?? 0) : 0;
  process.once("exit", () => {
    if (kept > 0 && Math.random() * REFRESH_MS > 1000 * process.uptime()) return;
    ignoringFailure(() => {
      cache?.saveIfLarger(script, kept);
    });
  });
  const module: { exports?: unknown } = {};
  (script.runInThisContext() as Bundle)((id) => process.getBuiltinModule(id), module, filename);
  return module.exports;
}

/** The file is read into its place, since joining strings would copy its megabytes once more. */
function readAsFunction(filename: string): Buffer {
  const [head, tail] = ["(function (require, module, __filename) {", "\n})"];
  const descriptor = fs.openSync(filename, "r");
  const { size } = fs.fstatSync(descriptor);
  const bytes = Buffer.allocUnsafe(head.length + size + tail.length);
  let end = bytes.write(head);
  for (let count = -1; count !== 0; end += count)
    count = fs.readSync(descriptor, bytes, end, head.length + size - end, null);
  fs.closeSync(descriptor);
  return bytes.subarray(0, end + bytes.write(tail, end));
}

function ignoringFailure<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Windows has no such modes. There the folder is in the user's profile, which is closed to others. */
function isPrivate({ uid, mode }: fs.Stats): boolean {
  return process.platform === "win32" || (uid === process.geteuid?.() && (mode & WRITABLE_BY_OTHERS) === 0);
}

class Cache {
  private readonly folder: string;
  private readonly file: string;
  private readonly stamp: Buffer;
  /** Stands for V8's flags, which a program can set as it runs. V8 rejects code that was saved under others. */
  private readonly tag: number;

  private constructor(folder: string, stamp: Buffer, tag: number) {
    this.tag = tag;
    this.folder = folder;
    this.file = path.join(folder, `${crc32(stamp).toString(16)}.cache`);
    this.stamp = stamp;
  }

  static of(filename: string, bytes: Buffer): Cache | undefined {
    const folder = envPaths("rucc", { suffix: "" }).cache;
    if (!path.isAbsolute(folder) || process.env.NODE_DISABLE_COMPILE_CACHE !== undefined) return undefined;
    const tag = v8.cachedDataVersionTag();
    return new Cache(
      folder,
      Buffer.from(JSON.stringify([nodeStamp(), tag, filename, bytes.length, crc32(bytes)])),
      tag,
    );
  }

  read(): Buffer | undefined {
    const { folder, file, stamp } = this;
    if (!fs.existsSync(file) || !isPrivate(fs.statSync(folder))) return undefined;
    const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      if (!isPrivate(fs.fstatSync(descriptor))) return undefined;
      const contents = fs.readFileSync(descriptor);
      const checked = contents.subarray(0, -CHECKSUM_SIZE);
      const isWhole =
        checked.subarray(-stamp.length).equals(stamp) && contents.readUInt32LE(checked.length) === crc32(checked);
      return isWhole ? checked.subarray(0, -stamp.length) : undefined;
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** The script has what came from the cache, and what has been compiled since. */
  saveIfLarger(script: vm.Script, kept: number): void {
    const { folder, file, stamp } = this;
    if (v8.cachedDataVersionTag() !== this.tag) return;
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!isPrivate(fs.statSync(folder))) return;
    // Each process has a draft of its own, opened first so that no work is spent on a cache that cannot be kept.
    const draft = `${file}.${process.pid}`;
    const descriptor = fs.openSync(draft, "wx", 0o600);
    try {
      const code = script.createCachedData();
      if (code.length <= kept) return;
      const checksum = Buffer.alloc(CHECKSUM_SIZE);
      checksum.writeUInt32LE(crc32(stamp, crc32(code)));
      const isWhole = fs.writevSync(descriptor, [code, stamp, checksum]) === code.length + stamp.length + CHECKSUM_SIZE;
      if (isWhole) fs.renameSync(draft, file);
    } finally {
      fs.closeSync(descriptor);
      fs.rmSync(draft, { force: true });
      this.prune();
    }
  }

  /** The drafts of processes that were killed age out with the rest. */
  private prune(): void {
    const files = fs
      .readdirSync(this.folder)
      .filter((name) => FILE_NAME.test(name))
      .map((name) => path.join(this.folder, name))
      .map((file) => ({ file, time: fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.time - a.time);
    for (const { file } of files.slice(MAX_FILES)) fs.rmSync(file, { force: true });
  }
}

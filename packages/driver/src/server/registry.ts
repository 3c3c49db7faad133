/**
 * Where clients find their user's servers: a private folder, with a record for each and, but on Windows, its socket.
 *
 * Clients that start together may each start a server. All of them then use the oldest, and the others end.
 */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export interface ServerRecord {
  /** Sorts by age. */
  readonly name: string;
  /** Names the build of rucc and of Node that it runs. */
  readonly stamp: string;
  readonly pid: number;
  readonly greeting: string;
  readonly answer: string;
}

const IS_WINDOWS = process.platform === "win32";
const OPEN_TO_OTHERS = 0o077;
/** That of macOS. Node cuts a longer one short without a word, which would put the socket outside the folder. */
const MAX_SOCKET_PATH = 103;
const EXTENSION = ".json";

export class Registry {
  readonly folder = path.resolve(os.tmpdir(), `rucc-server-${process.geteuid?.() ?? "user"}`);

  /** Whether the folder is there, and is the user's alone. On Windows it is in the user's profile, which has no modes. */
  isUsable(): boolean {
    const stats = fs.lstatSync(this.folder, { throwIfNoEntry: false });
    if (stats?.isDirectory() !== true) return false;
    return IS_WINDOWS || (stats.uid === process.geteuid?.() && (stats.mode & OPEN_TO_OTHERS) === 0);
  }

  create(): void {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  addressOf({ name }: ServerRecord): string {
    if (IS_WINDOWS) return `\\\\.\\pipe\\rucc-${name}`;
    const socket = path.join(this.folder, name);
    if (Buffer.byteLength(socket) > MAX_SOCKET_PATH) throw new Error(`${socket} is too long a name for a socket`);
    return socket;
  }

  /** Oldest first. */
  list(): ServerRecord[] {
    const files = this.isUsable() ? fs.readdirSync(this.folder).filter((file) => file.endsWith(EXTENSION)) : [];
    return files.sort().flatMap((file) => {
      try {
        return JSON.parse(fs.readFileSync(path.join(this.folder, file), "utf8")) as ServerRecord;
      } catch {
        // Its server has just ended, or is still writing it.
        return [];
      }
    });
  }

  add(record: ServerRecord): void {
    fs.writeFileSync(path.join(this.folder, record.name + EXTENSION), JSON.stringify(record), { mode: 0o600 });
  }

  remove({ name }: ServerRecord): void {
    for (const file of [name + EXTENSION, name]) fs.rmSync(path.join(this.folder, file), { force: true });
  }
}

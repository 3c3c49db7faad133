/** A large input is read by the server itself, if it sees the very file that its client does. A socket is slower. */
import fs from "node:fs";
import { readInput, STANDARD } from "../files.ts";
import type { Request } from "../io.ts";

export interface SharedFile {
  readonly path: string;
  readonly identity: string;
}

const MIN_SIZE = 1 << 16;

function identityOf(file: string): string | undefined {
  const stats = fs.statSync(file, { bigint: true });
  return stats.isFile() && stats.size >= MIN_SIZE
    ? [stats.dev, stats.ino, stats.size, stats.ctimeNs].join()
    : undefined;
}

/** For the client: the file that a request asks for, if it can be shared. */
export function share({ operation, args: [file] }: Request): SharedFile | undefined {
  if (operation !== "readInput" || typeof file !== "string" || file === STANDARD) return undefined;
  try {
    fs.accessSync(file, fs.constants.R_OK);
    const identity = identityOf(file);
    return identity === undefined ? undefined : { path: fs.realpathSync.native(file), identity };
  } catch {
    return undefined;
  }
}

/** For the server. If this gives nothing, the client reads the file, and words any error. */
export function readShared({ path, identity }: SharedFile): Uint8Array | undefined {
  try {
    return identityOf(path) === identity ? readInput(path) : undefined;
  } catch {
    return undefined;
  }
}

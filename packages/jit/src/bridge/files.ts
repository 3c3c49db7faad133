/** A built package has the bridge of each host in a folder beside its code. */
import fs from "node:fs";
import path from "node:path";
import { parseTriple, type Triple } from "@rucc/target";
import { compileBridge } from "./program.ts";

export const HOSTS = ["x86_64-linux-gnu", "aarch64-linux-gnu", "x86_64-windows-gnu", "aarch64-apple-darwin"];

export function bridgeFile(folder: string, { canonical }: Triple): string {
  return path.join(folder, "bridges", `${canonical}.node`);
}

export function writeBridge(folder: string, host: Triple): string {
  const file = bridgeFile(folder, host);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // A process may have the old one loaded.
  fs.writeFileSync(`${file}.${process.pid}`, compileBridge(host));
  fs.renameSync(`${file}.${process.pid}`, file);
  return file;
}

export function writeBridges(folder: string): void {
  for (const host of HOSTS) writeBridge(folder, parseTriple(host) as Triple);
}

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

export const ROOT = path.join(import.meta.dirname, "../../..");
export const RUCC = [process.execPath, path.join(ROOT, "dist/cli.js")];

/** A folder that goes when the calling file's tests are done. */
export function scratchFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-e2e-"));
  afterAll(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** The standard output of a command that must succeed. */
export function run([program, ...args], options = {}) {
  const { status, signal, error, stdout, stderr } = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    ...options,
  });
  if (status !== 0) throw new Error(`${program}: ${error?.message ?? signal ?? `exit ${status}`}\n${stdout}${stderr}`);
  return stdout;
}

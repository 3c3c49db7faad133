/** Runs a program as a child process, and ends as it ends. */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { attempt } from "../files.ts";
import type { Options } from "../options.ts";

export function runNatively(options: Options, args: readonly string[], build: (options: Options) => void): number {
  const folder = attempt("make a temporary folder", () => fs.mkdtempSync(path.join(os.tmpdir(), "rucc-")));
  try {
    const output = path.join(folder, "program");
    build({ ...options, output });
    return spawnSync(output, args, { stdio: "inherit" }).status ?? 1;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

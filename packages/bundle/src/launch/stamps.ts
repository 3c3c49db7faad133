import fs from "node:fs";
import path from "node:path";

/** Changes whenever the file is replaced or written. */
function fileStamp(file: string): unknown[] {
  const { size, mtimeMs, ctimeMs } = fs.statSync(file);
  return [file, size, mtimeMs, ctimeMs];
}

/** This Node and its flags. Two builds of one version differ, so the executable itself is part of it. */
export function nodeStamp(): unknown[] {
  const flags = process.execArgv.filter((argument) => argument.startsWith("--"));
  return [fileStamp(process.execPath), process.arch, process.versions, flags, process.env.NODE_OPTIONS];
}

/** What a server and its clients must have in common. Both are started from the folder of the bundles. */
export function serverStamp(): string {
  const files = [process.execPath, path.join(__dirname, "command.js")];
  return JSON.stringify([files.map(fileStamp), process.env.NODE_OPTIONS]);
}

import path from "node:path";
import { loadBundle } from "./code-cache.ts";
import type * as command from "./command.ts";
import { tuneForShortLife } from "./tuning.ts";

export type Command = typeof command;

export function loadCommand(): Command {
  tuneForShortLife();
  return loadBundle(path.join(__dirname, "command.js")) as Command;
}

/** Files of many small modules, each under a `;;; title` line. */
import { readFileSync } from "node:fs";
import { CompileError, Source } from "@rucc/base";
import { parseModule } from "../src/index.ts";

export const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
export const parse = (text) => parseModule(new Source("test.rir", text));

/** The error that `action` throws, as a user sees it. */
export function errorOf(action, title = "the action") {
  try {
    action();
  } catch (error) {
    if (error instanceof CompileError) return error.format();
    throw error;
  }
  throw new Error(`${title} gave no error`);
}

/** The titles of a file's cases, each with the error from `prepare(text)()`. Preparing must not fail. */
export function errorsOf(path, prepare) {
  const cases = read(path).split(/^;;; /m).slice(1);
  const reports = cases.map((section) => {
    const [title, ...lines] = section.trimEnd().split("\n");
    return `;;; ${title}\n${errorOf(prepare(lines.join("\n")), title)}\n`;
  });
  return reports.join("\n");
}

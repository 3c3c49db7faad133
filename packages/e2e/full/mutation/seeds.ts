/** The project's own small test files, as texts to mutate. */
import fs from "node:fs";
import path from "node:path";

const ROOT = path.join(import.meta.dirname, "../../../..");
/** Longer files are cut into their functions, as a mutant costs as much as all that is in it. */
const MAX_WHOLE = 1200;
const MAX_SEED = 4000;
const FUNCTION = /^(?:[\w ]*\bm?func|define) [^\n]*\{\n[^]*?^\}\n?/gm;

function filesIn(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (["node_modules", "dist", "src"].includes(entry.name)) return [];
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? filesIn(file) : [file];
  });
}

/** Each function, with the declarations and the other functions that it names. */
function pieces(text: string): string[] {
  const functions: string[] = text.match(FUNCTION) ?? [];
  if (text.length <= MAX_WHOLE || functions.length < 2) return [text];
  const declarations = text.replace(FUNCTION, "");
  return functions.map((func) => {
    const needed = new Set([func]);
    for (const user of needed) {
      for (const other of functions) if (user.includes(/@[^(]*/.exec(other)?.[0] ?? "")) needed.add(other);
    }
    return declarations + [...needed].join("");
  });
}

export function seedsOf(extension: string): string[] {
  return ["examples", "packages"]
    .flatMap((folder) => filesIn(path.join(ROOT, folder)))
    .filter((file) => file.endsWith(`.${extension}`))
    .sort()
    .flatMap((file) => fs.readFileSync(file, "latin1").split(/^;;; .*\n/m))
    .map((text) => text.replace(/^\s*;.*\n/gm, ""))
    .flatMap(pieces)
    .filter((text) => text.trim() !== "" && text.length <= MAX_SEED);
}

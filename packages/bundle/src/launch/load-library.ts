import { createRequire } from "node:module";
import path from "node:path";
import vm from "node:vm";
import { loadBundle } from "./code-cache.ts";

/** A test runner such as Jest gives its programs other globals, and the library must have the same `Error` and arrays. */
const load = vm.runInThisContext("Object") === Object ? loadBundle : createRequire(__filename);

export const library: unknown = load(path.join(__dirname, "library.js"));

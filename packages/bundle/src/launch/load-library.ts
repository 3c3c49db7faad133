import path from "node:path";
import { loadBundle } from "./code-cache.ts";

export const library = loadBundle(path.join(__dirname, "library.js"));

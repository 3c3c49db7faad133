// Runs a program's main in the JIT, and prints the milliseconds that it took to standard error: FILE.ll [--no-checks]
import fs from "node:fs";
import { importLlvm, Source } from "rucc";
import { jit } from "rucc/jit";

const [file, flag] = process.argv.slice(2);
const module = importLlvm(new Source(file, fs.readFileSync(file)));
const main = jit(module, { level: 2, checks: flag !== "--no-checks" }).function("main");
const start = performance.now();
main(...[0, null].slice(0, module.lookup("main").signature.params.length));
console.error(String(performance.now() - start));

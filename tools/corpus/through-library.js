// Compiles LLVM text as a user of the library would: node through-library.js [-fno-optimise] -O<level> -c INPUT -o OUTPUT
import fs from "node:fs";
import { compileModule, importLlvm, Source } from "rucc";

const args = process.argv.slice(2);
const input = args.find((arg) => arg.endsWith(".ll"));
const level = Number(args.find((arg) => /^-O\d$/.test(arg)).at(-1));
const module = importLlvm(new Source(input, fs.readFileSync(input)));
const object = compileModule(module, { level, mayBeOptimised: args.includes("-fno-optimise") });
fs.writeFileSync(args[args.indexOf("-o") + 1], object);

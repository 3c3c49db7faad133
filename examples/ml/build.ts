/** From a program's main file to one module of IR for each of its ML modules, and one for the runtime. */
import fs from "node:fs";
import path from "node:path";
import type { Module, Place } from "rucc";
import { Checker } from "./checker.ts";
import { ModuleCompiler } from "./compiler.ts";
import { fault, tokenize } from "./lexer.ts";
import { Parser } from "./parser.ts";
import { buildRuntime } from "./runtime.ts";
import { functionType, instance, unify, UNIT } from "./types.ts";

const PRELUDE = `
type unit = Unit
type bool = False | True
exception Match_failure
exception Division_by_zero`;

export function build(file: string, { stress = false } = {}): Module[] {
  const checker = new Checker();
  const modules = [buildRuntime(stress).module];
  const seen = new Set<string>();

  const load = (name: string, from: Place): void => {
    if (seen.has(name)) return;
    seen.add(name);
    if (!fs.existsSync(name)) throw fault(from, `there is no file ${name}`);
    const { imports, declarations } = new Parser(tokenize(name, fs.readFileSync(name, "utf8"))).module();
    for (const each of imports) load(path.join(path.dirname(name), `${each.name}.ml`), each.place);
    for (const declaration of declarations) checker.declare(declaration);
    modules.push(new ModuleCompiler(checker, declarations).program.module);
  };

  const start = { file, line: 1 };
  for (const declaration of new Parser(tokenize("prelude", PRELUDE)).module().declarations)
    checker.declare(declaration);
  load(path.normalize(file), start);
  const main = checker.functions.get("main");
  if (main === undefined) throw fault(start, "the program needs a main");
  unify(functionType([], UNIT), instance(main), start);
  return modules;
}

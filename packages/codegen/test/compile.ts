import { readFileSync } from "node:fs";
import { Source } from "@rucc/base";
import { parseModule, verifyModule } from "@rucc/ir";
import { printFunc } from "@rucc/mir";
import { x86_64 } from "@rucc/target";
import { compile, Machine } from "../src/index.ts";

export const SYSV = Machine.x86_64(x86_64.SYSV);

export const golden = (name) => readFileSync(new URL(`golden/${name}.rir`, import.meta.url), "utf8");

/** The machine IR of every function in a text, with every check on. */
export function compileText(text, flags = {}, machine = SYSV) {
  const module = parseModule(new Source("test.rir", text));
  verifyModule(module);
  const compiled = module.functions.map(({ load }) =>
    compile(load(), module.names, machine, { verify: true, ...flags }),
  );
  return compiled.map((func) => printFunc(func, module.names)).join("\n");
}

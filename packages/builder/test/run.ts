import { Interpreter, verifyModule } from "@rucc/ir";
import { Program } from "../src/index.ts";

/** Builds one function, and returns it as a JavaScript function that the interpreter runs. */
export function interpreted(params, result, body, program = new Program(), imports = {}) {
  program.function("f", params, result, body);
  verifyModule(program.module);
  const interpreter = new Interpreter(program.module, { imports, maxSteps: 1e7 });
  return (...args) => interpreter.call("f", args)[0];
}

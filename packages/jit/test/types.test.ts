import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";

test("TypeScript accepts right uses and catches wrong ones", () => {
  const root = fileURLToPath(new URL("../../..", import.meta.url));
  const { config } = ts.readConfigFile(`${root}/tsconfig.json`, ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const file = fileURLToPath(new URL("typed.ts", import.meta.url));
  const program = ts.createProgram([file], options);
  const faults = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(faults.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
});

/**
 * The first scan of a module. It reads types, variables, function headers and attribute groups, and skips function
 * bodies and metadata. A body can use what is written after it, so none is read before this scan is over.
 */
import type { Source } from "@rucc/base";
import { checkOptions, type OptionRules } from "@rucc/base/internal";
import type { Module } from "@rucc/ir";
import { verifyDeclarations } from "@rucc/ir/internal";
import { Context } from "./context.ts";
import { FunctionReader } from "./function-reader.ts";
import { Keyword } from "./keyword.ts";
import { ModuleFlags } from "./module-flags.ts";
import { Char } from "./scanner.ts";
import { VariableReader } from "./variable-reader.ts";
import { SEPARATE_ASSEMBLY } from "./ways-out.ts";

export interface ImportOptions {
  /** The triple of text that has none, which decides how arguments are passed. By default it is the host's. */
  readonly target?: string | undefined;
}

const OPTION_RULES: OptionRules<ImportOptions> = { target: "string" };

/**
 * Reads LLVM IR text. A fault or an unsupported construct throws a located `CompileError`: from here, or from
 * `FunctionDefinition.load` if it is in a function's body.
 */
export function importLlvm(source: Source, options?: ImportOptions): Module {
  checkOptions("importLlvm()", options, OPTION_RULES);
  const context = new Context(source);
  const { scanner, types } = context;
  if (scanner.startsWith("BC\xc0\xde") || scanner.startsWith("\xde\xc0\x17\x0b")) {
    throw source.error(0, "this is LLVM bitcode, and rucc reads text; use llvm-dis, or clang -S -emit-llvm");
  }
  source.requireText();

  const variables = new VariableReader(context);
  const functions = new FunctionReader(context);
  const flags = new ModuleFlags(scanner);
  scanner.restart(0);
  while (!scanner.at(Char.End)) {
    context.subject = undefined;
    if (scanner.at(Char.Bang)) {
      flags.noteDefinition();
      context.regions.noteDefinition();
      context.branchWeights.skipDefinition();
    } else if (scanner.at(Char.Caret)) scanner.skipLine();
    else if (scanner.at(Char.At)) variables.read();
    else if (scanner.at(Char.Percent)) types.readDefinition();
    else if (scanner.at(Char.Dollar)) skipComdat(context);
    else if (scanner.keyword() === Keyword.Define || scanner.keyword() === Keyword.Declare) functions.read();
    else if (!scanner.acceptUseListOrder()) readDirective(context);
  }
  context.module.triple ??= options?.target;
  context.subject = undefined;
  flags.check(context.target.rules.calls.moduleFlags);
  types.checkAllDefined();
  context.globals.checkAllDefined();
  functions.finish();
  variables.finish();
  functions.declareLibrary();
  verifyDeclarations(context.module);
  return context.module;
}

function skipComdat({ scanner, globals }: Context): void {
  globals.readGroup();
  scanner.expect(Char.Equals);
  scanner.expectKeyword(Keyword.Comdat);
  if (!["any", "exactmatch", "samesize"].includes(scanner.text()))
    throw scanner.refuse("this kind of comdat", scanner.position, "write any");
  scanner.advance();
}

function readDirective({ scanner, types, module, attributeGroups }: Context): void {
  const start = scanner.position;
  if (scanner.acceptKeyword(Keyword.Attributes)) attributeGroups.readDefinition();
  else if (scanner.acceptKeyword(Keyword.SourceFilename)) {
    scanner.expect(Char.Equals);
    scanner.readString();
  } else if (scanner.acceptKeyword(Keyword.Module)) {
    scanner.expectKeyword(Keyword.Asm);
    if (scanner.readText().trim() !== "") throw scanner.refuse("module-level assembly", start, SEPARATE_ASSEMBLY);
  } else if (!scanner.acceptKeyword(Keyword.Target)) throw scanner.expected("a function, a variable or a type");
  else if (scanner.acceptKeyword(Keyword.Triple)) {
    scanner.expect(Char.Equals);
    module.tripleLocation = scanner.source.locate(scanner.position);
    module.triple = scanner.readText() || undefined;
  } else {
    scanner.expectKeyword(Keyword.DataLayout);
    scanner.expect(Char.Equals);
    if (module.symbols.length > 0)
      throw scanner.error("the data layout must come before variables and functions", start);
    types.readDataLayout();
  }
}

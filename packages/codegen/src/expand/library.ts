/** Calls of the C library and of the compiler's runtime, which must not reach anything else of the same name. */
import { CompileError } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";
import { CallFlag, GlobalSymbol, signature, type SymbolKind, Type, type Value } from "@rucc/ir";
import { scalarName } from "@rucc/ir/internal";
import type { Rewriter } from "../context/rewriter.ts";
import { callLegally, isLegal } from "./signatures.ts";

/** Whether a function of the C library cannot be reached, because the program has given its name to something else. */
export function isTaken(b: Rewriter, name: string): boolean {
  const symbol = b.programSymbol(name);
  return symbol !== undefined && (symbol.defined || symbol.kind !== "function");
}

export function callLibrary(b: Rewriter, name: string, result: Type, args: readonly Value[]): Value[] {
  const callee = librarySymbol(b, name, "function");
  const params = args.map((arg) => b.typeOf(arg));
  callee.signature = signature(params, result === Type.Void ? [] : [result]);
  if (isLegal(callee.signature, b.platform.convention)) return b.call(callee, args, CallFlag.NoCollect);
  return callLegally(b, callee.signature, b.address(callee), args, CallFlag.NoCollect);
}

/** The address of a variable. */
export function libraryVariable(b: Rewriter, name: string): Value {
  return b.address(librarySymbol(b, name, "data"));
}

/** The name of libm's function at a type, or undefined if this target's has none. */
export function libmName({ platform: { target } }: Rewriter, stem: string, type: Type): string | undefined {
  if (type === Type.F32) return `${stem}f`;
  if (type === Type.F64) return stem;
  if (type === Type.F128 && target.system.hasQuadMath) return `${stem}f128`;
  return target.scalarOf("long double") === scalarName(type) ? `${stem}l` : undefined;
}

/** C keeps the names that start with two underscores for the runtime, so a program that exports one is supplying it. */
function librarySymbol(b: Rewriter, name: string, kind: SymbolKind): GlobalSymbol {
  const own = b.programSymbol(name);
  if (own !== undefined && (own.kind !== kind || own.isLocal() || (own.defined && !name.startsWith("__")))) {
    const user = formatGlobal(b.names, b.func.symbol.name);
    throw new CompileError(
      `the code for ${user} needs the C library's ${name}; give this symbol another name`,
      own.locate() ?? b.func.locate(),
    );
  }
  return new GlobalSymbol(b.names.intern(name), kind);
}

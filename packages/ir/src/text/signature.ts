/** Signatures as text. */
import { isPowerOfTwo, type Lexer } from "@rucc/base/internal";
import { memory, type Param, scalar, type ScalarParam, type Signature, SRET } from "../signature.ts";
import { typeName } from "../type.ts";
import { readType } from "./literal.ts";

export const MAX_INT32 = 0x7fff_ffff;

export function readAlignment(lexer: Lexer): number {
  const position = lexer.position;
  const align = lexer.readInteger(1, 2 ** 30);
  if (!isPowerOfTwo(align)) throw lexer.error("an alignment must be a power of two", position);
  return align;
}

export function readSignature(lexer: Lexer): Signature {
  const params: Param[] = [];
  const results: ScalarParam[] = [];
  let namedCount: number | undefined;
  lexer.expect("(");
  if (!lexer.at(")")) {
    do {
      if (namedCount === undefined && lexer.accept("...")) namedCount = params.length;
      else params.push(readParam(lexer));
    } while (lexer.accept(","));
  }
  lexer.expect(")");
  if (lexer.accept("->")) {
    do results.push(readScalar(lexer));
    while (lexer.accept(","));
  }
  return { params, results, namedCount };
}

function readParam(lexer: Lexer): Param {
  if (lexer.accept("sret")) return SRET;
  if (!lexer.accept("memory")) return readScalar(lexer);
  lexer.expect("(");
  const size = lexer.readInteger(0, MAX_INT32);
  lexer.expect(",");
  const align = readAlignment(lexer);
  lexer.expect(")");
  return memory(size, align);
}

function readScalar(lexer: Lexer): ScalarParam {
  const type = readType(lexer);
  if (lexer.startsLine) return scalar(type);
  return scalar(type, lexer.accept("sext") ? "sext" : lexer.accept("zext") ? "zext" : "none");
}

export function formatSignature({ params, results, namedCount }: Signature): string {
  const items = params.map(formatParam);
  if (namedCount !== undefined) items.splice(namedCount, 0, "...");
  return `(${items.join(", ")})${results.length === 0 ? "" : ` -> ${results.map(formatParam).join(", ")}`}`;
}

function formatParam(param: Param): string {
  if (param.kind === "sret") return "sret";
  if (param.kind === "struct") return "struct";
  if (param.kind === "memory") return `memory(${param.size}, ${param.align})`;
  return param.extension === "none" ? typeName(param.type) : `${typeName(param.type)} ${param.extension}`;
}

/** Signatures as text. */
import { isPowerOfTwo, type Lexer, Token } from "@rucc/base/internal";
import { CallFlag } from "../opcode.ts";
import { byValue, CONVENTIONS, memory, type Param, scalar, type ScalarParam, type Signature } from "../signature.ts";
import { SRET, structResult } from "../signature.ts";
import { typeName } from "../type.ts";
import { atLayout, formatLayout, readLayout } from "./layout.ts";
import { readType } from "./literal.ts";

export const MAX_INT32 = 0x7fff_ffff;

/** What may follow a call's signature, in this order. */
export const CALL_WORDS: readonly (readonly [string, CallFlag])[] = [
  ["returns_twice", CallFlag.ReturnsTwice],
  ["no_collect", CallFlag.NoCollect],
  ["optional", CallFlag.Optional],
  ["tail", CallFlag.Tail],
];

export function readAlignment(lexer: Lexer): number {
  const position = lexer.position;
  const align = lexer.readInteger(1, 2 ** 30);
  if (!isPowerOfTwo(align)) throw lexer.error("an alignment must be a power of two", position);
  return align;
}

export function atSignature(lexer: Lexer): boolean {
  return lexer.at("(") || CONVENTIONS.some((name) => lexer.at(name));
}

export function readSignature(lexer: Lexer): Signature {
  const params: Param[] = [];
  const results: ScalarParam[] = [];
  let namedCount: number | undefined;
  const convention = lexer.at("(") ? undefined : CONVENTIONS.find((name) => lexer.accept(name));
  if (convention === undefined && lexer.is(Token.Word) && !lexer.startsLine) {
    throw lexer.expected(`'(' or a calling convention (${CONVENTIONS.join(", ")})`);
  }
  lexer.expect("(");
  if (!lexer.at(")")) {
    do {
      if (namedCount === undefined && lexer.accept("...")) namedCount = params.length;
      else params.push(readParam(lexer));
    } while (lexer.accept(","));
  }
  lexer.expect(")");
  if (lexer.accept("->")) {
    do {
      if (atLayout(lexer))
        throw lexer.error("a struct is returned through a first parameter, as in (sret struct(i32))");
      results.push(readScalar(lexer));
    } while (lexer.accept(","));
  }
  return { params, results, namedCount, convention };
}

function readParam(lexer: Lexer): Param {
  if (lexer.accept("sret")) return atLayout(lexer) ? structResult(readLayout(lexer)) : SRET;
  if (atLayout(lexer)) return byValue(readLayout(lexer));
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

/** A function's name, and then its signature. */
export function formatHeader(name: string, signature: Signature): string {
  return `${name}${signature.convention === undefined ? "" : " "}${formatSignature(signature)}`;
}

export function formatSignature({ params, results, namedCount, convention }: Signature): string {
  const items = params.map(formatParam);
  if (namedCount !== undefined) items.splice(namedCount, 0, "...");
  const head = `${convention === undefined ? "" : `${convention} `}(${items.join(", ")})`;
  return results.length === 0 ? head : `${head} -> ${results.map(formatParam).join(", ")}`;
}

export function formatParam(param: Param): string {
  if (param.kind === "sret") return param.layout === undefined ? "sret" : `sret ${formatLayout(param.layout)}`;
  if (param.kind === "struct") return formatLayout(param.layout);
  if (param.kind === "memory") return `memory(${param.size}, ${param.align})`;
  return param.extension === "none" ? typeName(param.type) : `${typeName(param.type)} ${param.extension}`;
}

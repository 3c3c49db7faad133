/** The `.tree` text of spec/05-trees.md. */
import type { Source } from "@rucc/base";
import { Lexer, quote, Token } from "@rucc/base/internal";
import { type FieldKind, formatHead, formOf, MAX_NATURAL } from "./forms.ts";
import { MAX_DEPTH, type Procedure, type Program, type Stmt, type Tree, type Variable } from "./tree.ts";

const FORMAT_VERSION = 1;

/** Checks only the syntax. The rest is checked when the program is used, as it is for one made of objects. */
export function parseProgram(source: Source): Program {
  const lexer = new Lexer(source);
  const variables: Variable[] = [];
  const procedures: Procedure[] = [];
  if (lexer.accept("tree")) {
    if (Number(lexer.text) > FORMAT_VERSION)
      throw lexer.error(`this is version ${lexer.text} of the format; it needs a newer rucc`);
    lexer.readInteger(1, FORMAT_VERSION);
  }
  while (!lexer.is(Token.End)) {
    const { position } = lexer;
    if (lexer.accept("VAR")) variables.push({ ...readVariable(lexer), position });
    else if (lexer.accept("PROC")) procedures.push({ ...readProcedure(lexer), position });
    else throw lexer.expected("VAR or PROC");
  }
  return { variables, procedures, source };
}

function readVariable(lexer: Lexer): Variable {
  const name = lexer.read(Token.Word, "a name");
  const size = lexer.is(Token.String) ? undefined : lexer.readInteger(0, MAX_NATURAL);
  if (size !== undefined && !lexer.is(Token.String)) return { name, size };
  const bytes = lexer.readString();
  return { name, size: size ?? bytes.length + 1, bytes };
}

function readProcedure(lexer: Lexer): Procedure {
  const name = lexer.read(Token.Word, "a name");
  const paramCount = lexer.readInteger(0, MAX_NATURAL);
  const frameSize = lexer.readInteger(0, MAX_NATURAL);
  const body: Stmt[] = [];
  while (!lexer.accept("END")) {
    if (!lexer.at("<")) throw lexer.expected("a tree or END");
    body.push(readTree(lexer, 1) as Stmt);
  }
  return { name, paramCount, frameSize, body };
}

function readTree(lexer: Lexer, depth: number): Tree {
  const { position } = lexer;
  if (depth > MAX_DEPTH) throw lexer.error(`a tree can be at most ${MAX_DEPTH} deep`);
  lexer.expect("<");
  const form = formOf(lexer.text);
  if (form === undefined) throw lexer.expected("an operator such as CONST or LOADW");
  const args: Tree[] = [];
  const node: Record<string, unknown> = { op: lexer.read(Token.Word, "an operator"), args, position };
  for (const [field, kind] of Object.entries(form.fields)) node[field] = readField(lexer, kind);
  while (lexer.accept(",")) args.push(readTree(lexer, depth + 1));
  lexer.expect(">");
  return node as unknown as Tree;
}

function readField(lexer: Lexer, kind: FieldKind): unknown {
  if (kind === "word") return lexer.readBigInt();
  if (kind === "natural") return lexer.readInteger(0, MAX_NATURAL);
  // Labels are often numbers.
  return lexer.read(kind === "name" && lexer.is(Token.Number) ? Token.Number : Token.Word, "a name");
}

export function printTree(tree: Tree): string {
  return `<${[formatHead(tree), ...tree.args.map(printTree)].join(", ")}>`;
}

export function printProgram({ variables, procedures }: Program): string {
  const data = variables.map(({ name, size, bytes }) => `VAR ${name} ${size}${bytes ? ` ${quote(bytes)}` : ""}\n`);
  const code = procedures.map(({ name, paramCount, frameSize, body }) => {
    return `\nPROC ${name} ${paramCount} ${frameSize}\n${body.map((tree) => `    ${printTree(tree)}\n`).join("")}END\n`;
  });
  return `tree ${FORMAT_VERSION}\n${data.join("")}${code.join("")}`;
}

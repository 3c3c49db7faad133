/**
 * Gives a debugger the `!dbg` location of an instruction and what is said of variables, while errors go on pointing at the IR text.
 *
 * The importer skips all of this metadata. A position is only an offset in the text, and the instruction there is read
 * again when its place is asked for, so a module compiled without debug information pays nothing.
 */
import type { DebugScope, DebugVariable, Location, Locator, Place, Source } from "@rucc/base";
import { decodeUtf8 } from "@rucc/base/internal";
import { DebugTypes } from "./debug-types.ts";
import { type MetadataNode, MetadataReader } from "./metadata.ts";
import { Char, Limit } from "./scanner.ts";

const ABSOLUTE_PATH = /^([/\\]|[a-z]:[/\\])/i;
const SPEAKS_OF_VARIABLE = /^(#dbg_|(tail +)?call +void +@llvm\.dbg\.)(declare|value|assign)\b/;
const MAX_RECORD = 256;

export class DebugLocations implements Locator {
  private readonly source: Source;
  private reader: MetadataReader | undefined = undefined;
  /** By where a scope is written, its file. */
  private readonly files = new Map<number, string | undefined>();
  /** Each is made once, since it is known by its identity. */
  private readonly scopes = new Map<number, DebugScope | undefined>();
  private readonly calls = new Map<number, Place | undefined>();
  private readonly variables = new Map<string, DebugVariable | undefined>();
  private ownTypes: DebugTypes | undefined = undefined;

  constructor(source: Source) {
    this.source = source;
  }

  locate(position: number): Location {
    return this.source.locate(position);
  }

  get hasOwnSource(): boolean {
    return this.metadata.hasDebugInfo;
  }

  private get metadata(): MetadataReader {
    return (this.reader ??= new MetadataReader(this.source));
  }

  private get types(): DebugTypes {
    return (this.ownTypes ??= new DebugTypes(this.metadata));
  }

  origin(position: number): Place | undefined {
    const { metadata } = this;
    if (!metadata.hasDebugInfo) return this.source.origin(position);
    const first: Char = this.source.bytes[position];
    if (first === Char.Bang) return this.placeAt(position, 0);
    const at =
      first === Char.Hash
        ? metadata.follow(metadata.items(position).at(-1) ?? position)
        : metadata.findLocation(position);
    return this.placeAt(at, 0, position);
  }

  /** The line of the variable that the text here speaks of, or 0. LLVM gives none to the record itself once it has moved it. */
  private declaredLine(position: number): number {
    const start = decodeUtf8(this.source.bytes.subarray(position, position + MAX_RECORD));
    const at = SPEAKS_OF_VARIABLE.test(start) ? this.variableNode(position) : undefined;
    return at === undefined ? 0 : this.metadata.read(at).integer("line");
  }

  /** The position is that of a global, of a record or an intrinsic that names a variable, or of the variable's own node. */
  variable(position: number): DebugVariable | undefined {
    const { metadata, variables } = this;
    const first: Char = this.source.bytes[position];
    const at = this.variableNode(position);
    if (at === undefined) return undefined;
    const path = first === Char.Bang || first === Char.At ? [] : (pathAt(this.source.bytes, position) ?? []);
    const key = `${at} ${path.join()}`;
    if (!variables.has(key)) {
      const node = metadata.read(at);
      const [name, type] = [node.text("name"), this.types.at(node.reference("type"))];
      const parameter = node.integer("arg") || undefined;
      variables.set(
        key,
        name === ""
          ? undefined
          : type && { kind: "variable", name, type, parameter, path: path.length > 0 ? path : undefined },
      );
    }
    return variables.get(key);
  }

  retainedVariables(functionStart: number): number[] {
    const { metadata } = this;
    const subprogram = metadata.hasDebugInfo ? metadata.findLocation(functionStart) : undefined;
    const nodes = subprogram === undefined ? [] : metadata.read(subprogram).list("retainedNodes");
    return nodes.filter((at): at is number => at !== undefined && metadata.read(at).kind === "DILocalVariable");
  }

  private variableNode(position: number): number | undefined {
    const { metadata } = this;
    const first: Char = this.source.bytes[position];
    if (first === Char.Bang || !metadata.hasDebugInfo) return first === Char.Bang ? position : undefined;
    if (first !== Char.At) return metadata.follow(metadata.items(position).at(1) ?? position);
    const attached = metadata.findLocation(position);
    const global = attached === undefined ? undefined : metadata.read(attached);
    // With an expression, the global is only a part of the variable.
    return global?.word("expr") === "!DIExpression(" ? global.reference("var") : undefined;
  }

  /** A subprogram or a variable has a line and a file much as a DILocation does. */
  private placeAt(at: number | undefined, depth: number, instruction?: number): Place | undefined {
    const { metadata, calls } = this;
    if (at === undefined || depth === (Limit.Nesting as number)) return undefined;
    const node = metadata.read(at);
    if (node.kind === "DIGlobalVariableExpression") return this.placeAt(node.reference("var"), depth + 1);
    const call = node.reference("inlinedAt");
    if (call !== undefined && !calls.has(call)) {
      const place = this.placeAt(call, depth + 1);
      calls.set(call, place && { ...place });
    }
    const inlinedAt = call === undefined ? undefined : calls.get(call);
    const line = node.integer("line") || (instruction === undefined ? 0 : this.declaredLine(instruction));
    const file = line === 0 ? undefined : this.fileOf(metadata, node, 0);
    // Line 0 marks code that belongs to no one line. If it was inlined, it still belongs to the call.
    if (line === 0 || file === undefined) return inlinedAt;
    if (call !== undefined && inlinedAt === undefined) return undefined;
    const scope = this.scopeAt(node.kind === "DISubprogram" ? at : node.reference("scope"), 0);
    return { file, line, column: node.integer("column") || undefined, scope, inlinedAt };
  }

  /** Undefined for what is around functions, such as a namespace. */
  private scopeAt(at: number | undefined, depth: number): DebugScope | undefined {
    const { metadata, scopes } = this;
    if (at === undefined || scopes.has(at) || depth === (Limit.Nesting as number)) return scopes.get(at as number);
    const node = metadata.read(at);
    const parent = node.kind.startsWith("DILexicalBlock")
      ? this.scopeAt(node.reference("scope"), depth + 1)
      : undefined;
    let scope = parent && node.kind === "DILexicalBlock" ? ({ kind: "block", parent } as const) : parent;
    if (node.kind === "DISubprogram") {
      const type = node.reference("type");
      const result = this.types.at(type === undefined ? type : metadata.read(type).list("types").at(0));
      scope = { kind: "function", name: node.text("name") || node.text("linkageName") || "<unnamed>", result };
    }
    scopes.set(at, scope);
    return scope;
  }

  /** A node that names no file is in that of its scope. */
  private fileOf(reader: MetadataReader, node: MetadataNode, depth: number): string | undefined {
    if (node.kind === "DIFile") return joinPath(node.text("directory"), node.text("filename"));
    const at = node.reference("file") ?? node.reference("scope");
    if (at === undefined) return undefined;
    if (depth === (Limit.Nesting as number))
      throw this.source.error(at, `this scope is inside itself, or over ${Limit.Nesting} others that name no file`);
    if (!this.files.has(at)) this.files.set(at, this.fileOf(reader, reader.read(at), depth + 1));
    return this.files.get(at);
  }
}

/** The steps of the expression on the line that starts here, or undefined if it does more than add and follow. */
export function pathAt(bytes: Uint8Array, position: number): DebugVariable["path"] {
  const line = decodeUtf8(bytes.subarray(position, position + MAX_RECORD));
  const steps = /^[^\n]*?!DIExpression\(((?:(?:DW_OP_deref|DW_OP_plus_uconst, \d{1,9})(?:, )?)*)\)/.exec(line)?.[1];
  return steps === undefined
    ? undefined
    : (steps.match(/deref|\d+/g) ?? []).map((step) => (step === "deref" ? "follow" : Number(step)));
}

function joinPath(directory: string, file: string): string {
  if (directory === "" || directory === "." || ABSOLUTE_PATH.test(file)) return file;
  return /[/\\]$/.test(directory) ? directory + file : `${directory}/${file}`;
}

/**
 * Gives a debugger the `!dbg` location of an instruction, while errors go on pointing at the IR text.
 *
 * The importer skips all of this metadata. A position is only an offset in the text, and the instruction there is read
 * again when its place is asked for, so a module compiled without line tables pays nothing.
 */
import type { Location, Locator, Place, Source } from "@rucc/base";
import { type MetadataNode, MetadataReader } from "./metadata.ts";
import { Limit } from "./scanner.ts";

const ABSOLUTE_PATH = /^([/\\]|[a-z]:[/\\])/i;

export class DebugLocations implements Locator {
  private readonly source: Source;
  private reader: MetadataReader | undefined = undefined;
  /** By where a scope is written, its file. */
  private readonly files = new Map<number, string | undefined>();

  constructor(source: Source) {
    this.source = source;
  }

  locate(position: number): Location {
    return this.source.locate(position);
  }

  /** A function's position gives its DISubprogram, which has a line and a file much as a DILocation does. */
  origin(position: number): Place | undefined {
    const reader = (this.reader ??= new MetadataReader(this.source));
    if (!reader.hasDebugInfo) return this.source.origin(position);
    // Line 0 marks code that belongs to no one line. If it was inlined, it still belongs to the call.
    let at = reader.findLocation(position);
    for (let depth = 0; at !== undefined && depth < (Limit.Nesting as number); depth++) {
      const node = reader.read(at);
      const line = node.integer("line");
      const file = line === 0 ? undefined : this.fileOf(reader, node, 0);
      if (file !== undefined) return { file, line, column: node.integer("column") || undefined };
      at = node.reference("inlinedAt");
    }
    return undefined;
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

function joinPath(directory: string, file: string): string {
  if (directory === "" || directory === "." || ABSOLUTE_PATH.test(file)) return file;
  return /[/\\]$/.test(directory) ? directory + file : `${directory}/${file}`;
}

/**
 * Parses the module level of `.rir` and `.mir`.
 *
 * A symbol may be used above its declaration, so there are two passes. The first declares every symbol and skips what
 * is between braces; the second goes back to each place that names other symbols.
 */
import type { Name, Source } from "@rucc/base";
import { decodeUtf8, DEFAULT_PRIORITY, Lexer, Token } from "@rucc/base/internal";
import { type Initializer, MAX_DATA_SIZE, Module } from "../module.ts";
import type { GlobalSymbol, Inlining, Linkage, SymbolKind, Visibility } from "../symbol.ts";
import { readContents, readSymbol } from "./data.ts";
import { PlaceReader } from "./debug.ts";
import { type Dialect, FORMAT_VERSION } from "./dialect.ts";
import { atSignature, readAlignment, readSignature } from "./signature.ts";

export interface FunctionHeader {
  readonly symbol: GlobalSymbol;
  readonly align: number | undefined;
  readonly section: string | undefined;
}

export interface BodyReader extends Dialect {
  /** Consumes from `{` through `}`, and adds the function to the module. Every symbol is declared by now. */
  readBody(lexer: Lexer, module: Module, header: FunctionHeader, places: PlaceReader): void;
}

type Attributes = Partial<
  Pick<
    GlobalSymbol,
    | "linkage"
    | "visibility"
    | "dsoLocal"
    | "threadLocal"
    | "initialExec"
    | "retained"
    | "group"
    | "inlining"
    | "cold"
    | "readOnly"
    | "noBuiltins"
    | "features"
    | "used"
    | "dll"
    | "comdat"
    | "stackProtector"
    | "framePointer"
  >
>;

const LINKAGES: readonly Linkage[] = ["external", "weak", "common", "internal", "private"];
const VISIBILITIES: readonly Visibility[] = ["hidden", "protected"];
const INLININGS: readonly Inlining[] = ["hint", "always", "never"];
const ATTRIBUTES = new Map<string, Attributes>([
  ...LINKAGES.map((linkage) => [linkage, { linkage }] as const),
  ...VISIBILITIES.map((visibility) => [visibility, { visibility }] as const),
  ["dso_local", { dsoLocal: true }],
  ["dllimport", { dll: "import" }],
  ["dllexport", { dll: "export" }],
  ["comdat", { comdat: true }],
  ["thread_local", { threadLocal: true }],
  ["initial_exec", { initialExec: true }],
  ...INLININGS.map((inlining) => [`inline_${inlining}`, { inlining }] as const),
  ["cold", { cold: true }],
  ["read_only", { readOnly: true }],
  ["no_builtins", { noBuiltins: true }],
  ["features", { features: [] }],
  ["protect_buffers", { stackProtector: "buffers" }],
  ["protect_always", { stackProtector: "always" }],
  ["frame_pointer_non_leaf", { framePointer: "non_leaf" }],
  ["frame_pointer_always", { framePointer: "always" }],
  ["used", { used: true }],
  ["retained", { retained: true }],
]);

export function parseDeclarations(source: Source, reader: BodyReader): Module {
  return new DeclarationParser(source, reader).parse();
}

class DeclarationParser {
  private readonly module = new Module();
  private readonly lexer: Lexer;
  private readonly reader: BodyReader;
  private readonly places: PlaceReader;
  private readonly secondPass: { position: number; read: () => void }[] = [];
  /** The symbols that have a `forward` line and nothing else yet. */
  private readonly awaited = new Set<GlobalSymbol>();

  constructor(source: Source, reader: BodyReader) {
    this.lexer = new Lexer(source);
    this.reader = reader;
    this.places = new PlaceReader(this.lexer);
  }

  parse(): Module {
    const { lexer, module } = this;
    this.readPreamble();
    while (!lexer.is(Token.End)) this.readItem();
    for (const symbol of this.awaited)
      throw lexer.error(`${module.describe(symbol)} is never defined`, symbol.position);
    for (const { position, read } of this.secondPass) {
      lexer.seek(position);
      read();
    }
    this.places.check();
    return module;
  }

  private readPreamble(): void {
    const { lexer } = this;
    const { format } = this.reader;
    if (lexer.accept(format)) {
      const { position } = lexer;
      const version = lexer.readInteger(1, Number.MAX_SAFE_INTEGER);
      if (version > FORMAT_VERSION) {
        const message = `this file is ${format} version ${version}, but this rucc reads up to ${FORMAT_VERSION}`;
        throw lexer.error(`${message}; upgrade rucc`, position);
      }
    } else if (lexer.at("rir") || lexer.at("mir")) {
      throw lexer.error(`this is a .${lexer.text} file, but it is being read as .${format}`);
    }
    if (lexer.accept("target")) {
      this.module.tripleLocation = lexer.source.locate(lexer.position);
      this.module.triple = decodeUtf8(lexer.readString());
    }
  }

  private readItem(): void {
    const { lexer } = this;
    if (lexer.at("!")) this.places.readDefinition();
    else if (lexer.accept("forward")) this.awaited.add(this.declare("data", {}));
    else if (lexer.accept("declare")) {
      const attributes = this.readAttributes();
      if (lexer.accept("label")) this.declare("label", attributes);
      else this.readBodiless(attributes);
    } else if (lexer.accept("constructor")) this.readInitializer("constructor");
    else if (lexer.accept("destructor")) this.readInitializer("destructor");
    else {
      const attributes = this.readAttributes();
      if (lexer.accept(this.reader.keyword)) this.readFunction(attributes);
      else if (lexer.accept("data")) this.readData(attributes, false);
      else if (lexer.accept("const")) this.readData(attributes, true);
      else if (lexer.accept("alias")) this.readAlias(attributes);
      else throw lexer.expected(`'${this.reader.keyword}', 'data', 'const', 'alias' or 'declare'`);
    }
  }

  private readAttributes(): Attributes {
    const { lexer } = this;
    const attributes: Attributes = {};
    while (lexer.is(Token.Word)) {
      const attribute = ATTRIBUTES.get(lexer.text);
      if (attribute === undefined) break;
      if (Object.keys(attribute)[0] in attributes) {
        throw lexer.error(`'${lexer.text}' repeats or contradicts an earlier word; keep one`);
      }
      Object.assign(attributes, attribute);
      lexer.advance();
      if (attribute.comdat === true && lexer.at("(")) attributes.group = this.readGroup();
      if (attribute.features !== undefined) attributes.features = decodeUtf8(lexer.readString()).split(",");
    }
    return attributes;
  }

  private readGroup(): Name {
    const { lexer } = this;
    lexer.expect("(");
    const group = lexer.readGlobal(this.module.names);
    lexer.expect(")");
    return group;
  }

  private declare(kind: SymbolKind, attributes: Attributes): GlobalSymbol {
    const { lexer, module } = this;
    const { position } = lexer;
    const name = lexer.readGlobal(module.names);
    const earlier = module.lookup(name);
    if (earlier !== undefined && (kind === "label" || !this.awaited.delete(earlier))) {
      const { line } = lexer.source.locate(earlier.position);
      throw lexer.error(`${module.describe(earlier)} is already declared on line ${line}`, position);
    }
    return Object.assign(earlier ?? module.declare(name, kind), attributes, { kind, source: this.places, position });
  }

  /** What an import or an alias says of its symbol. */
  private readBodiless(attributes: Attributes): GlobalSymbol {
    const { lexer } = this;
    if (lexer.accept("data")) return this.declare("data", attributes);
    if (!lexer.accept("func")) throw lexer.expected("'func' or 'data'");
    const symbol = this.declare("function", attributes);
    if (atSignature(lexer)) symbol.signature = readSignature(lexer);
    return symbol;
  }

  private readPlacement(): Omit<FunctionHeader, "symbol"> {
    const { lexer } = this;
    const align = lexer.accept("align") ? readAlignment(lexer) : undefined;
    const section = lexer.accept("section") ? decodeUtf8(lexer.readString()) : undefined;
    return { align, section };
  }

  private readFunction(attributes: Attributes): void {
    const { lexer } = this;
    const symbol = this.declare("function", attributes);
    if (this.reader.keyword === "func") symbol.signature = readSignature(lexer);
    const header = { symbol, ...this.readPlacement() };
    this.places.accept(symbol.position);
    if (!lexer.at("{")) throw lexer.expected("'{' (a function with no body starts with 'declare')");
    this.readLater(() => {
      this.reader.readBody(lexer, this.module, header, this.places);
    });
    lexer.skipBraces();
  }

  private readData(attributes: Attributes, constant: boolean): void {
    const { lexer, module } = this;
    const symbol = this.declare("data", attributes);
    const { align, section } = this.readPlacement();
    this.places.accept(symbol.position);
    lexer.expect("=");
    this.readLater(() => {
      const contents = readContents(lexer, module);
      module.addData({ ...contents, symbol, constant, section, align: align ?? contents.align });
    });
    lexer.skipBraces();
  }

  private readAlias(attributes: Attributes): void {
    const { lexer, module } = this;
    const symbol = this.readBodiless(attributes);
    lexer.expect("=");
    this.readLater(() => {
      module.addAlias({ symbol, target: readSymbol(lexer, module), offset });
    });
    lexer.readGlobal(module.names);
    const offset = lexer.readOffset(-MAX_DATA_SIZE, MAX_DATA_SIZE);
  }

  private readInitializer(kind: Initializer["kind"]): void {
    const { lexer, module } = this;
    this.readLater(() => module.initializers.push({ kind, symbol: readSymbol(lexer, module), priority, group }));
    lexer.readGlobal(module.names);
    const priority = lexer.accept("priority") ? lexer.readInteger(0, DEFAULT_PRIORITY) : DEFAULT_PRIORITY;
    const group = lexer.accept("group") ? this.readGroup() : undefined;
  }

  private readLater(read: () => void): void {
    this.secondPass.push({ position: this.lexer.position, read });
  }
}

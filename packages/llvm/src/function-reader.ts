/** Reads the headers of functions. Their bodies are skipped, and read only when a caller loads them. */
import type { GlobalSymbol } from "@rucc/ir";
import { Attributes, refuseAttribute } from "./attributes.ts";
import { readBody } from "./body-reader.ts";
import type { Context, FunctionText } from "./context.ts";
import type { Global } from "./globals.ts";
import { InitializerReader } from "./initializer.ts";
import { RESUME } from "./instructions/exceptions.ts";
import { declareLibraryFunction, freeLibraryNames } from "./intrinsics/call.ts";
import { Keyword } from "./keyword.ts";
import { type LocalKey, UNNAMED } from "./locals.ts";
import { Properties, skipSymbolMetadata } from "./properties.ts";
import type { Prototype } from "./prototype.ts";
import { Char, type Scanner } from "./scanner.ts";

interface Header {
  readonly global: Global;
  readonly prototype: Prototype;
  readonly isColdConvention: boolean;
  readonly start: number;
  readonly section: string | undefined;
  readonly attributes: Attributes;
  /** The attribute groups that it names, which are defined further on. */
  readonly groups: readonly { readonly number: number; readonly position: number }[];
  readonly text: FunctionText | undefined;
}

export class FunctionReader {
  private readonly context: Context;
  private readonly headers: Header[] = [];

  constructor(context: Context) {
    this.context = context;
  }

  /** Reads what starts with `define` or `declare`. */
  read(): void {
    const { context } = this;
    const { scanner, prototypes, locals, attributeGroups } = context;
    const start = scanner.position;
    const isDefinition = scanner.keyword() === Keyword.Define;
    scanner.advance();
    while (scanner.at(Char.Bang)) skipSymbolMetadata(scanner);
    const properties = new Properties(scanner);
    const isColdConvention = scanner.keyword() === Keyword.ColdConvention;
    const result = prototypes.readResult();
    const global = (context.subject = context.globals.readNew());
    const paramKeys: LocalKey[] = [];
    const unaliased: number[] = [];
    const prototype = prototypes.readParameters(result, (isNoAlias) => {
      if (isNoAlias) unaliased.push(paramKeys.length);
      paramKeys.push(scanner.at(Char.Percent) ? locals.readKey() : UNNAMED);
    });

    const attributes = new Attributes();
    const groups = [];
    let personality: GlobalSymbol | undefined;
    for (;;) {
      const { position } = scanner;
      if (attributeGroups.atReference()) groups.push({ number: attributeGroups.readNumber(), position });
      else if (isDefinition && scanner.at(Char.Bang)) skipSymbolMetadata(scanner);
      else if (scanner.keyword() === Keyword.SymbolHint) scanner.advance();
      else if (scanner.acceptKeyword(Keyword.Personality)) personality = readPersonality(context);
      else if (!attributeGroups.acceptAttribute(attributes) && !properties.acceptPlacement(scanner, context.globals))
        break;
    }
    checkLinkage(scanner, properties, isDefinition, start);

    const { symbol } = global;
    if (symbol !== undefined) {
      properties.applyTo(symbol, isDefinition && properties.keyword !== Keyword.AvailableExternally);
      symbol.kind = "function";
      global.prototype = prototype;
    }
    let text: FunctionText | undefined;
    if (isDefinition) {
      if (symbol === undefined) throw scanner.error("an intrinsic cannot be defined", start);
      scanner.expect(Char.OpenBrace);
      const bodyStart = scanner.position;
      const bodyEnd = skipBody(scanner, start);
      global.hasBody = properties.keyword !== Keyword.AvailableExternally;
      text = { global, symbol, prototype, personality, paramKeys, unaliased, start, bodyStart, bodyEnd };
    }
    this.headers.push({
      global,
      prototype,
      isColdConvention,
      start,
      section: properties.section,
      attributes,
      groups,
      text,
    });
  }

  /** Does what must wait until every type, attribute group and symbol is known. */
  finish(): void {
    for (const header of this.headers) {
      this.context.subject = header.global;
      this.finishFunction(header);
    }
  }

  /** Declares what the intrinsics call, once it is known which names the program has taken. */
  declareLibrary(): void {
    const { context } = this;
    for (const { global, prototype } of this.headers) {
      if (global.symbol === undefined) declareLibraryFunction(context, global, prototype);
    }
    freeLibraryNames(context);
    if (context.module.lookup(RESUME)?.isLocal() === true) context.module.libraryFunction(RESUME);
  }

  private finishFunction(header: Header): void {
    const { global, prototype, start, section, attributes, groups, text } = header;
    const { context } = this;
    for (const { number, position } of groups) attributes.include(context.attributeGroups.get(number, position));
    const { returnsTwice, unknown, align } = attributes;
    if (unknown !== undefined) throw refuseAttribute(context.scanner, unknown);
    global.returnsTwice = returnsTwice;
    if (global.symbol !== undefined) {
      global.symbol.signature = context.signatures.of(prototype, start).signature;
      global.symbol.inlining = attributes.inlining;
      global.symbol.cold = attributes.cold;
      global.symbol.readOnly = attributes.readOnly;
      global.symbol.noBuiltins = attributes.noBuiltins;
    }
    // An `available_externally` body is dropped, unless it is `alwaysinline`: then there may be no other definition.
    if (text === undefined || (!global.hasBody && attributes.inlining !== "always")) return;
    const own = global.hasBody ? text : { ...text, symbol: context.globals.declareLocalCopy(global, text.symbol) };
    const unsupported = attributes.unsupported ?? (attributes.unsafeMath ? undefined : attributes.flushesSubnormals);
    if (unsupported !== undefined) throw refuseAttribute(context.scanner, unsupported);
    global.keepsFrame = attributes.disablesTailCalls;
    if (global.hasBody) this.checkCallers(header);
    own.symbol.stackProtector = attributes.stackProtector;
    own.symbol.framePointer = attributes.framePointer;
    own.symbol.noBuiltins = attributes.noBuiltins;
    own.symbol.features = context.target.usableFeatures(attributes.features);
    context.module.addFunction({
      symbol: own.symbol,
      align,
      section,
      verified: true,
      load: (spare) => readBody(context, own, spare),
    });
  }

  private checkCallers({ global, prototype, isColdConvention, start }: Header): void {
    const { signatures, target, globals } = this.context;
    const savesTooFew = isColdConvention && target.decide((rules) => rules.calls.coldSavesMore);
    global.localOnly = savesTooFew ? "coldcc" : signatures.of(prototype, start).disputed;
    globals.refuseEscape(global);
  }
}

function readPersonality(context: Context): GlobalSymbol | undefined {
  context.types.expect(context.types.ptr);
  return new InitializerReader(context).evaluate(context.types.ptr).symbol;
}

function checkLinkage(scanner: Scanner, properties: Properties, isDefinition: boolean, position: number): void {
  const { keyword } = properties;
  const valid = isDefinition
    ? keyword !== Keyword.ExternWeak && keyword !== Keyword.Common && keyword !== Keyword.Appending
    : keyword === Keyword.None || keyword === Keyword.External || keyword === Keyword.ExternWeak;
  if (valid && !properties.threadLocal) return;
  throw scanner.error(`a function ${isDefinition ? "definition" : "declaration"} cannot have this linkage`, position);
}

/**
 * Skips to the brace that closes a body, and past it, and returns where it is. A brace that starts a line is that one.
 * Any other may close a struct or be in a string or a comment, which only the rest of its line can tell.
 */
function skipBody(scanner: Scanner, start: number): number {
  const { bytes } = scanner;
  while (!scanner.at(Char.CloseBrace)) {
    const brace = bytes.indexOf(Char.CloseBrace, scanner.position);
    if (brace === -1) throw scanner.error("the file ends before this function does", start);
    let lineStart = brace;
    while (lineStart > scanner.position && bytes[lineStart - 1] !== Char.Newline) lineStart--;
    scanner.moveTo(lineStart);
    while (scanner.position <= brace && !scanner.at(Char.CloseBrace)) scanner.skipGroup();
  }
  const end = scanner.position;
  scanner.expect(Char.CloseBrace);
  return end;
}

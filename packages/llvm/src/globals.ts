/** The `@` names of a module, and the labels whose address is taken. */
import type { Locator, Name } from "@rucc/base";
import { encodeUtf8, formatGlobal, NO_POSITION } from "@rucc/base/internal";
import type { GlobalSymbol, Module } from "@rucc/ir";
import { Keyword } from "./keyword.ts";
import type { LocalKey, Locals } from "./locals.ts";
import type { Prototype } from "./prototype.ts";
import { Char, isDigit, type Scanner } from "./scanner.ts";
import type { Target } from "./target.ts";
import { KEEP_IT_LOCAL } from "./ways-out.ts";

/** A name that starts with this byte is used as it is, without the platform's prefix. */
const VERBATIM = 1;

export interface AddressedLabel {
  readonly symbol: GlobalSymbol;
  /** Where its address was first taken. */
  readonly position: number;
}

export class Global {
  readonly name: Name;
  /** The names that start with `llvm.` have none. */
  readonly symbol: GlobalSymbol | undefined;
  readonly firstUse: number;
  declared = false;

  // These are for functions.
  prototype: Prototype | undefined = undefined;
  returnsTwice = false;
  /** Whether its calls must not become jumps. */
  keepsFrame = false;
  /** For a definition that code from llc would call in another way: what makes that so. Its address must not be taken. */
  localOnly: string | undefined = undefined;
  /** Where its address was last taken. */
  addressedAt = NO_POSITION;
  /** Where direct calls go, if not to `symbol`. */
  localCopy: GlobalSymbol | undefined = undefined;
  hasBody = false;
  loaded = false;
  labels: Map<LocalKey, AddressedLabel> | undefined = undefined;

  constructor(name: Name, symbol: GlobalSymbol | undefined, firstUse: number) {
    this.name = name;
    this.symbol = symbol;
    this.firstUse = firstUse;
  }
}

export class Globals {
  private readonly scanner: Scanner;
  private readonly module: Module;
  private readonly locals: Locals;
  private readonly target: Target;
  private readonly locations: Locator;
  private readonly byName: (Global | undefined)[] = [];
  /** Whether the first scan is over, so that a new name is an undefined one. */
  private complete = false;
  private labelCount = 0;

  constructor(scanner: Scanner, module: Module, locals: Locals, target: Target, locations: Locator) {
    this.locations = locations;
    this.target = target;
    this.scanner = scanner;
    this.module = module;
    this.locals = locals;
  }

  describe(global: Global): string {
    return formatGlobal(this.module.names, global.name);
  }

  /** Consumes `@name`. */
  read(): Global {
    const { scanner, byName } = this;
    const { names } = this.module;
    const start = scanner.position;
    if (scanner.next !== Char.At) throw scanner.expected("a name such as @main");
    const first = scanner.bytes[start + 1];
    let name = scanner.readName(names, start + 1);
    if (isDigit(first)) name = names.intern(`__unnamed_${names.text(name)}`);
    else if (first === Char.Quote) name = this.withoutMarker(name, start);
    return (name < byName.length ? byName[name] : undefined) ?? this.create(name, start);
  }

  /** Consumes `$name`. */
  readGroup(): Name {
    const { scanner } = this;
    const start = scanner.position;
    if (scanner.next !== Char.Dollar) throw scanner.expected("a comdat such as $name");
    return this.withoutMarker(scanner.readName(this.module.names, start + 1), start);
  }

  private withoutMarker(name: Name, position: number): Name {
    const bytes = this.module.names.bytes(name);
    if (bytes[0] !== VERBATIM) return name;
    if (bytes.length === 1) throw this.scanner.error("a name cannot be empty or hold a zero byte", position + 1);
    if (this.target.decide(({ symbolPrefix }) => symbolPrefix) !== "") return name;
    return this.module.names.internBytes(bytes, 1, bytes.length);
  }

  /** Where symbols have a prefix, `@f` and `@"\01_f"` are one, and a module may declare both. The first is given C's name. */
  private symbolName(name: Name): Name {
    const { module } = this;
    const { names } = module;
    const bytes = names.bytes(name);
    if (bytes[0] !== VERBATIM && module.lookup(name) === undefined) return name;
    const marked = [VERBATIM, ...encodeUtf8(this.target.rules.symbolPrefix)];
    if (marked.length === 1) return name;
    if (bytes[0] !== VERBATIM)
      return names.internBytes(Uint8Array.from([...marked, ...bytes]), 0, marked.length + bytes.length);
    if (bytes.length <= marked.length || marked.some((byte, index) => bytes[index] !== byte)) return name;
    const plain = names.internBytes(bytes.slice(), marked.length, bytes.length);
    return module.lookup(plain) === undefined ? plain : name;
  }

  private create(key: Name, position: number): Global {
    const { module, byName } = this;
    const name = this.symbolName(key);
    const reserved = this.scanner.startsWith("@llvm.", position);
    if (this.complete && !reserved) throw this.notDefined(name, position);
    if (module.lookup(name) !== undefined) throw this.scanner.error("this name is reserved for labels", position);
    const global = new Global(name, reserved ? undefined : module.declare(name, "data"), position);
    while (byName.length < key) byName.push(undefined);
    return (byName[key] = global);
  }

  private notDefined(name: Name, position: number): Error {
    return this.scanner.error(`${formatGlobal(this.module.names, name)} is not defined`, position);
  }

  /** Consumes the `@name` that a declaration or a definition introduces. */
  readNew(): Global {
    const start = this.scanner.position;
    const global = this.read();
    if (global.declared) throw this.scanner.error(`${this.describe(global)} is defined twice`, start);
    global.declared = true;
    if (global.symbol !== undefined) {
      global.symbol.source = this.locations;
      global.symbol.position = start;
    }
    return global;
  }

  /** Consumes `@name` as an address. */
  readSymbol(): GlobalSymbol {
    const start = this.scanner.position;
    const global = this.read();
    if (global.symbol === undefined) throw this.scanner.error(`${this.describe(global)} has no address`, start);
    global.addressedAt = start;
    if (global.localOnly !== undefined) this.refuseEscape(global);
    return global.symbol;
  }

  /** Refuses a function that is `localOnly` if another module may call it. */
  refuseEscape({ localOnly, symbol, addressedAt }: Global): void {
    if (localOnly === undefined || symbol === undefined) return;
    if (symbol.linkage !== "internal" && symbol.linkage !== "private")
      throw this.scanner.refuse(localOnly, symbol.position, KEEP_IT_LOCAL);
    if (addressedAt !== NO_POSITION)
      throw this.scanner.refuse(`the address of a function with ${localOnly}`, addressedAt, KEEP_IT_LOCAL);
  }

  /** Consumes `blockaddress(@f, %b)`. The label is bound to its block when @f is read. */
  readBlockAddress(): GlobalSymbol {
    const { scanner } = this;
    const { position } = scanner;
    scanner.expectKeyword(Keyword.BlockAddress);
    scanner.expect(Char.OpenParen);
    const owner = this.read();
    scanner.expect(Char.Comma);
    const key = this.locals.readReference("a label such as %next");
    scanner.expect(Char.CloseParen);
    return this.labelOf(owner, key, position);
  }

  labelOf(owner: Global, key: LocalKey, position: number): GlobalSymbol {
    const known = owner.labels?.get(key);
    if (known !== undefined) return known.symbol;
    if (this.complete) this.checkHasBody(owner, position);
    if (owner.loaded) throw this.scanner.refuse("the address of a label in an earlier function", position);
    const symbol = this.declareLabel();
    (owner.labels ??= new Map()).set(key, { symbol, position });
    return symbol;
  }

  private checkHasBody(owner: Global, position: number): void {
    if (!owner.hasBody) throw this.scanner.error(`${this.describe(owner)} has no body in this module`, position);
  }

  private declareLabel(): GlobalSymbol {
    const { module } = this;
    let name: string;
    do name = `.blockaddress.${this.labelCount++}`;
    while (module.lookup(name) !== undefined);
    return module.declare(name, "label");
  }

  /** Declares an internal function for a body whose own name stays an import. */
  declareLocalCopy(global: Global, original: GlobalSymbol): GlobalSymbol {
    const { module } = this;
    let name = `${module.names.text(global.name)}.inline`;
    while (module.lookup(name) !== undefined) name += "_";
    const { signature, inlining, cold, source, position } = original;
    global.hasBody = true;
    global.localCopy = module.declare(name, "function");
    return Object.assign(global.localCopy, { linkage: "internal", signature, inlining, cold, source, position });
  }

  /** Ends the first scan. */
  checkAllDefined(): void {
    this.complete = true;
    for (const global of this.byName) {
      if (global === undefined) continue;
      if (!global.declared) throw this.notDefined(global.name, global.firstUse);
      if (global.labels === undefined) continue;
      for (const label of global.labels.values()) this.checkHasBody(global, label.position);
    }
  }
}

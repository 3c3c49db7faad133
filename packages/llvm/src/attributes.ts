/** The attributes of functions and calls, written in place or gathered in numbered groups. */
import type { Inlining } from "@rucc/ir";
import { Keyword } from "./keyword.ts";
import { Char, isSmall, type Scanner } from "./scanner.ts";

/** Quoted attributes are an open set that mostly tunes LLVM. These are the ones that ask for different code. */
const UNSUPPORTED_STRING = new RegExp(
  "^(split-stack|patchable-function.*|instrument-function-.*|fentry-call|function-instrument|interrupt|stackrealign|" +
    "no_caller_saved_registers|zero-call-used-regs|sign-return-address|branch-target-enforcement)=(?!none$|false$|skip$)" +
    "|^use-soft-float=true|^target-features=.*(-sse2?|\\+retpoline.*|\\+soft-float)(,|$)",
);

/** Of two requests, the later in this list holds. */
const INLINING_RANKS: readonly Inlining[] = ["default", "hint", "always", "never"];

/** What a list of attributes means to us. */
export class Attributes {
  returnsTwice = false;
  inlining: Inlining = "default";
  cold = false;
  /** The first attribute that a function's body could not honour. It is harmless on a declaration. */
  unsupported: { readonly name: string; readonly position: number; readonly wayOut?: string } | undefined = undefined;
  align: number | undefined = undefined;

  requestInlining(inlining: Inlining): void {
    if (INLINING_RANKS.indexOf(inlining) > INLINING_RANKS.indexOf(this.inlining)) this.inlining = inlining;
  }

  include(group: Attributes): void {
    this.returnsTwice ||= group.returnsTwice;
    this.requestInlining(group.inlining);
    this.cold ||= group.cold;
    this.unsupported ??= group.unsupported;
    this.align ??= group.align;
  }
}

export class AttributeGroups {
  private readonly scanner: Scanner;
  private readonly groups = new Map<number, Attributes>();

  constructor(scanner: Scanner) {
    this.scanner = scanner;
  }

  /** Reads `#0 = { ... }`. */
  readDefinition(): void {
    const { scanner } = this;
    const start = scanner.position;
    const number = this.readNumber();
    if (this.groups.has(number)) throw scanner.error(`#${number} is defined twice`, start);
    const attributes = new Attributes();
    scanner.expect(Char.Equals);
    scanner.expect(Char.OpenBrace);
    while (!scanner.accept(Char.CloseBrace)) {
      if (!this.acceptAttribute(attributes)) throw scanner.expected("a function attribute that rucc knows");
    }
    this.groups.set(number, attributes);
  }

  /** Whether `#0` comes next, as opposed to a debug record. */
  atReference(): boolean {
    return this.scanner.next === Char.Hash && isSmall(this.scanner.number);
  }

  /** A quick test that passes for every attribute, and not for an instruction. */
  mayBeAtAttribute(): boolean {
    const { scanner } = this;
    const keyword = scanner.keyword();
    return scanner.next === Char.Quote || (keyword >= Keyword.Hint && keyword <= Keyword.StackProtector);
  }

  readNumber(): number {
    const { number } = this.scanner;
    if (!this.atReference()) throw this.scanner.expected("an attribute group such as #0");
    this.scanner.advance();
    return number;
  }

  get(number: number, position: number): Attributes {
    const group = this.groups.get(number);
    if (group === undefined) throw this.scanner.error(`the attribute group #${number} is not defined`, position);
    return group;
  }

  /** Consumes one attribute into `attributes`, if one comes next. */
  acceptAttribute(attributes: Attributes): boolean {
    const { scanner } = this;
    const { position } = scanner;
    if (scanner.at(Char.Quote)) return this.acceptString(attributes);
    switch (scanner.keyword()) {
      case Keyword.Hint:
        break;
      case Keyword.AlwaysInline:
        attributes.requestInlining("always");
        break;
      case Keyword.InlineHint:
        attributes.requestInlining("hint");
        break;
      case Keyword.NoInline:
        attributes.requestInlining("never");
        break;
      case Keyword.Cold:
        attributes.cold = true;
        break;
      case Keyword.ReturnsTwice:
        attributes.returnsTwice = true;
        break;
      case Keyword.StackProtector:
        attributes.unsupported ??= { name: scanner.text(), position, wayOut: "compile with -fno-stack-protector" };
        break;
      case Keyword.UnsupportedFunctionAttribute:
        attributes.unsupported ??= { name: scanner.text(), position };
        break;
      case Keyword.Align:
        scanner.advance();
        scanner.accept(Char.Equals);
        attributes.align = scanner.readAlignment();
        return true;
      default:
        return false;
    }
    scanner.skipWordAndArguments();
    if (scanner.accept(Char.Equals)) scanner.readUnsigned();
    return true;
  }

  private acceptString(attributes: Attributes): boolean {
    const { scanner } = this;
    const { position } = scanner;
    const key = scanner.readText();
    if (scanner.at(Char.Colon)) {
      // After a call, this is the label of the next block.
      scanner.moveTo(position);
      return false;
    }
    const value = scanner.accept(Char.Equals) ? scanner.readText() : "";
    if (UNSUPPORTED_STRING.test(`${key}=${value}`)) {
      attributes.unsupported ??= { name: value === "" ? `"${key}"` : `"${key}"="${value}"`, position };
    }
    return true;
  }
}

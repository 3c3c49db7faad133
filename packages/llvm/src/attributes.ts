/** The attributes of functions and calls, written in place or gathered in numbered groups. */
import { decodeUtf8 } from "@rucc/base/internal";
import type { GlobalSymbol, Inlining } from "@rucc/ir";
import { Keyword } from "./keyword.ts";
import { Char, isSmall, type Scanner } from "./scanner.ts";
import { DROP_THE_OPTION } from "./ways-out.ts";

/** A pattern for the whole of a quoted attribute, written as `key=value`. */
function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(${patterns.join("|")})$`, "s");
}

/** Quoted attributes that ask for a body that we cannot write. They mean nothing to a caller. */
const UNSUPPORTED_IN_BODY = anyOf(
  "(split-stack|patchable-function.*|instrument-function-.*|fentry-call|function-instrument|interrupt|stackrealign|" +
    "no_caller_saved_registers|zero-call-used-regs|sign-return-address|branch-target-enforcement|no-jump-tables|" +
    "guarded-control-stack|branch-protection-pauth-lr|xray-.*|mnop-mcount|mrecord-mcount)" +
    "=(?!(none|false|skip)$).*",
  "use-soft-float=true",
  "probe-stack=(?!inline-asm$).*",
  "stack-probe-size=(?!4096$).*",
  "target-features=(.*,)?(-(sse2?|x87|fp-armv8)|\\+(soft-float|strict-align|(retpoline|reserve-|lvi-|harden-sls).*))(,.*)?",
);

/** Those that permit, tune or describe, or ask for what our code always does. Any other is refused. */
const HARMLESS = anyOf(
  "(target-cpu|tune-cpu|target-features|min-legal-vector-width|prefer-vector-width|reciprocal-estimates)=.*",
  "(no-(trapping|(infs|nans|signed-zeros)-fp)-math|approx-func-fp-math|less-precise-fpmad|no-builtins?(-.*)?)=.*",
  "(alloc-family|alloc-variant-zeroed|modular-format|llvm.assume|warn-stack-size|sample-profile-.*|use-sample-profile)=.*",
  "(stack-protector-buffer-size|probe-stack|stack-probe-size|no-stack-arg-probe|no-realign-stack)=.*",
  "(correctly-rounded-divide-sqrt-fp-math|no-frame-pointer-elim(-non-leaf)?|sign-return-address-key)=.*",
  "(no-inline-line-tables|nooutline|tls-load-hoist|profile-sample-accurate|thunk|vector-function-abi-variant)=.*",
  "(function|call)-inline-(cost|threshold).*",
  // LLVM reports a call of such a function only if its own optimiser has failed to remove it.
  "dontcall-(warn|error)=.*",
  "[^=]*=(false|none|skip)",
);

/** Without `willreturn` it may still end the program, which a call is always allowed to. */
const READ_ONLY = /^(readonly\b|readnone\b|memory\((\s*(\w+:\s*)?(none|read),?)+\))/;
const MAX_EFFECTS = 80;

/** An attribute that cannot be honoured. */
export interface Refusal {
  readonly name: string;
  readonly position: number;
}

export function refuseAttribute(scanner: Scanner, { name, position }: Refusal): Error {
  const wayOut = name.startsWith('"') ? `${DROP_THE_OPTION}, or delete it if it does not matter` : DROP_THE_OPTION;
  return scanner.refuse(`the attribute ${name}`, position, wayOut);
}

/** Of two requests, the later in this list holds. */
const INLINING_RANKS: readonly Inlining[] = ["default", "hint", "always", "never"];

/** What a list of attributes means to us. */
export class Attributes {
  returnsTwice = false;
  inlining: Inlining = "default";
  cold = false;
  readOnly = false;
  noBuiltins = false;
  /** Each has its sign. */
  features: readonly string[] = [];
  disablesTailCalls = false;
  /** The first attribute that a function's body could not honour. It is harmless on a declaration. */
  unsupported: Refusal | undefined = undefined;
  /** The first attribute whose meaning we do not know. It may change how the function is called. */
  unknown: Refusal | undefined = undefined;
  /** A request to treat subnormal numbers as zero, which `unsafeMath` makes optional. */
  flushesSubnormals: Refusal | undefined = undefined;
  unsafeMath = false;
  stackProtector: GlobalSymbol["stackProtector"] = undefined;
  framePointer: GlobalSymbol["framePointer"] = undefined;
  align: number | undefined = undefined;

  requestInlining(inlining: Inlining): void {
    if (INLINING_RANKS.indexOf(inlining) > INLINING_RANKS.indexOf(this.inlining)) this.inlining = inlining;
  }

  include(group: Attributes): void {
    this.returnsTwice ||= group.returnsTwice;
    this.requestInlining(group.inlining);
    this.cold ||= group.cold;
    this.readOnly ||= group.readOnly;
    this.noBuiltins ||= group.noBuiltins;
    if (group.features.length > 0) this.features = group.features;
    this.disablesTailCalls ||= group.disablesTailCalls;
    this.unsupported ??= group.unsupported;
    this.unknown ??= group.unknown;
    this.flushesSubnormals ??= group.flushesSubnormals;
    this.unsafeMath ||= group.unsafeMath;
    if (this.stackProtector !== "always") this.stackProtector = group.stackProtector ?? this.stackProtector;
    this.framePointer ??= group.framePointer;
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
        attributes.noBuiltins ||= scanner.text() === "nobuiltin";
        attributes.readOnly ||= READ_ONLY.test(decodeUtf8(scanner.bytes.subarray(position, position + MAX_EFFECTS)));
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
        if (scanner.text() === "sspreq") attributes.stackProtector = "always";
        else attributes.stackProtector ??= "buffers";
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
    const pair = `${key}=${value}`;
    const refusal = {
      name: (value === "" ? [key] : [key, value]).map((text) => JSON.stringify(text)).join("="),
      position,
    };
    if (key === "target-features") attributes.features = value.split(",");
    attributes.noBuiltins ||= key.startsWith("no-builtin");
    if (pair === "frame-pointer=all" || pair === "no-frame-pointer-elim=true") attributes.framePointer = "always";
    else if (key === "frame-pointer" && value.startsWith("non-leaf")) attributes.framePointer = "non_leaf";
    else if (key === "disable-tail-calls") attributes.disablesTailCalls = value !== "false";
    else if (key === "unsafe-fp-math") attributes.unsafeMath = value === "true";
    else if (key.startsWith("denormal-fp-math")) {
      if (!/^ieee(,ieee)?$/.test(value)) attributes.flushesSubnormals ??= refusal;
    } else if (UNSUPPORTED_IN_BODY.test(pair)) attributes.unsupported ??= refusal;
    else if (!HARMLESS.test(pair)) attributes.unknown ??= refusal;
    return true;
  }
}

/**
 * Function types, with the attributes that say how each argument is passed.
 *
 * They are interned in a trie that is walked as the parameters are read, so calls of one shape share one signature.
 */
import { type ConventionName, memory, type Param } from "@rucc/ir";
import { Keyword } from "./keyword.ts";
import { Char, type Scanner } from "./scanner.ts";
import type { Lowered } from "./signature-plan.ts";
import type { TypeTable } from "./type-table.ts";
import { Kind, type LlvmType } from "./type.ts";

/** `fast` is the target's own convention, but for where some results go. */
export type WrittenConvention = ConventionName | "fast";

export enum Passing {
  Plain,
  SignExtended,
  ZeroExtended,
  /** An array with `alignstack`. */
  AlignedTo8,
  AlignedTo16,
  Sret,
  /** Not a parameter: the `...` after the named ones. */
  Ellipsis,
  /** This and greater values stand for the sizes and alignments of `byval`. */
  FirstByValue,
}

export const STACK_ALIGNMENTS: Readonly<Partial<Record<Passing, number>>> = {
  [Passing.AlignedTo8]: 8,
  [Passing.AlignedTo16]: 16,
};

/** A convention, a result and the parameters so far. */
export class Step {
  readonly previous: Step | undefined;
  readonly type: LlvmType;
  readonly passing: Passing;
  readonly convention: WrittenConvention | undefined;
  prototype: Prototype | undefined = undefined;
  private following: Map<number, Step> | undefined = undefined;

  constructor(previous: Step | undefined, type: LlvmType, passing: Passing, convention = previous?.convention) {
    this.previous = previous;
    this.convention = convention;
    this.type = type;
    this.passing = passing;
  }

  extend(type: LlvmType, passing: Passing): Step {
    const key = passing < Passing.Sret ? type.id * Passing.Sret + passing : 0 - passing;
    let step = this.following?.get(key);
    if (step === undefined) (this.following ??= new Map()).set(key, (step = new Step(this, type, passing)));
    return step;
  }
}

export class Prototype {
  readonly convention: WrittenConvention | undefined;
  readonly result: LlvmType;
  readonly resultPassing: Passing;
  readonly types: LlvmType[] = [];
  readonly passings: Passing[] = [];
  /** For a variadic function, how many parameters are named. Otherwise -1. */
  readonly namedCount: number = -1;
  lowered: Lowered | undefined = undefined;

  /** The steps are the result and then the parameters. */
  constructor(steps: readonly Step[]) {
    this.convention = steps[0].convention;
    this.result = steps[0].type;
    this.resultPassing = steps[0].passing;
    for (const { type, passing } of steps.slice(1)) {
      if (passing === Passing.Ellipsis) this.namedCount = this.types.length;
      else {
        this.types.push(type);
        this.passings.push(passing);
      }
    }
  }
}

export class Prototypes {
  private readonly scanner: Scanner;
  private readonly types: TypeTable;
  private readonly roots: Readonly<Record<WrittenConvention | "default", Step>>;
  /** By their `Passing`, from `FirstByValue` on. */
  readonly byValue: Param[] = [];
  /** Where the parameter being read has that attribute, or -1. */
  private lastNoAlias = -1;
  private readonly byValueIndex = new Map<string, Passing>();

  constructor(scanner: Scanner, types: TypeTable) {
    this.scanner = scanner;
    this.types = types;
    const root = (convention?: WrittenConvention): Step => new Step(undefined, types.void, Passing.Plain, convention);
    this.roots = { default: root(), fast: root("fast"), sysv: root("sysv"), win64: root("win64"), tail: root("tail") };
  }

  /** Consumes the convention, and the attributes and the type of a result. */
  readResult(): Step {
    const convention = this.readConvention();
    const start = this.scanner.position;
    const passing = this.readAttributes();
    const type = this.types.read();
    if (passing >= Passing.Sret) throw this.scanner.error("a result cannot be sret or byval", start);
    return this.begin(type, this.checked(type, passing, start), convention);
  }

  private readConvention(): WrittenConvention | undefined {
    const { scanner } = this;
    const keyword = scanner.keyword();
    if (keyword < Keyword.CConvention || keyword > Keyword.SysVConvention) return undefined;
    scanner.advance();
    if (keyword === Keyword.FastConvention) return "fast";
    if (keyword === Keyword.TailConvention) return "tail";
    return keyword === Keyword.Win64Convention ? "win64" : keyword === Keyword.SysVConvention ? "sysv" : undefined;
  }

  begin(result: LlvmType, passing: Passing, convention?: WrittenConvention): Step {
    return (convention === undefined ? this.roots.default : this.roots[convention]).extend(result, passing);
  }

  /** Consumes the attributes that follow the type of a parameter or an argument. */
  readPassing(type: LlvmType): Passing {
    const { scanner } = this;
    if (scanner.keyword() === Keyword.None) return Passing.Plain;
    const start = scanner.position;
    return this.checked(type, this.readAttributes(), start);
  }

  private checked(type: LlvmType, passing: Passing, position: number): Passing {
    if (passing === Passing.Plain) return passing;
    // LLVM heeds `alignstack` only where it places an array as a whole.
    if (STACK_ALIGNMENTS[passing] !== undefined) return type.kind === Kind.Array ? passing : Passing.Plain;
    const kind = passing < Passing.Sret ? Kind.Integer : Kind.Pointer;
    if (type.kind === kind) return passing;
    throw this.scanner.error(`these attributes do not apply to ${type.text()}`, position);
  }

  private readAttributes(): Passing {
    const { scanner } = this;
    const start = scanner.position;
    let passing = Passing.Plain;
    let copied: LlvmType | undefined;
    let align = 0;
    let stackAlign = 0;
    while (scanner.keyword() !== Keyword.None) {
      const keyword = scanner.keyword();
      if (keyword === Keyword.Hint) {
        if (scanner.startsWith("noalias")) this.lastNoAlias = scanner.position;
        scanner.skipWordAndArguments();
      } else if (scanner.acceptKeyword(Keyword.Align)) align = this.readAlignment();
      else if (scanner.acceptKeyword(Keyword.SignExt)) passing = Passing.SignExtended;
      else if (scanner.acceptKeyword(Keyword.ZeroExt)) passing = Passing.ZeroExtended;
      else if (scanner.acceptKeyword(Keyword.ByVal)) copied = this.readTypeArgument();
      else if (scanner.acceptKeyword(Keyword.SRet)) {
        this.readTypeArgument();
        passing = Passing.Sret;
      } else if (keyword === Keyword.UnsupportedFunctionAttribute && scanner.text() === "alignstack") {
        scanner.advance();
        stackAlign = this.readAlignment();
      } else if (keyword === Keyword.UnsupportedParamAttribute || keyword === Keyword.UnsupportedFunctionAttribute) {
        throw scanner.refuse(`the attribute ${scanner.text()}`, scanner.position, "use the C convention");
      } else break;
    }
    if (copied !== undefined) return this.passByValue(copied, stackAlign === 0 ? align : stackAlign, start);
    if (stackAlign === 0 || passing !== Passing.Plain) return passing;
    // Every argument on the stack is aligned to 8 anyway, and the stack itself to no more than 16.
    return stackAlign < 16 ? Passing.AlignedTo8 : Passing.AlignedTo16;
  }

  /** Consumes `N` or `(N)`. */
  private readAlignment(): number {
    const { scanner } = this;
    const enclosed = scanner.accept(Char.OpenParen);
    const align = scanner.readAlignment();
    if (enclosed) scanner.expect(Char.CloseParen);
    return align;
  }

  private readTypeArgument(): LlvmType {
    this.scanner.expect(Char.OpenParen);
    const type = this.types.read();
    this.scanner.expect(Char.CloseParen);
    return type;
  }

  private passByValue(type: LlvmType, givenAlign: number, position: number): Passing {
    const size = this.types.sizeOf(type, position);
    if (size >= 2 ** 31) throw this.scanner.refuse("an argument of 2 GiB or more", position);
    if (size === 0) throw this.scanner.refuse("byval of an empty type", position, "leave the argument out");
    const align = givenAlign === 0 ? type.align : givenAlign;
    const key = `${size} ${align}`;
    const passing = this.byValueIndex.get(key) ?? Passing.FirstByValue + this.byValue.push(memory(size, align)) - 1;
    this.byValueIndex.set(key, passing);
    return passing;
  }

  /** Consumes a parenthesised list of parameters. `readName` consumes what follows the attributes of each. */
  readParameters(result: Step, readName?: (isNoAlias: boolean) => void): Prototype {
    const { scanner } = this;
    let step = result;
    scanner.expect(Char.OpenParen);
    if (!scanner.at(Char.CloseParen)) {
      do {
        if (scanner.acceptEllipsis()) {
          step = this.withEllipsis(step);
          break;
        }
        const type = this.types.read();
        this.lastNoAlias = -1;
        step = step.extend(type, this.readPassing(type));
        readName?.(this.lastNoAlias !== -1);
      } while (scanner.accept(Char.Comma));
    }
    scanner.expect(Char.CloseParen);
    return this.finish(step);
  }

  withEllipsis(step: Step): Step {
    return step.extend(this.types.void, Passing.Ellipsis);
  }

  finish(last: Step): Prototype {
    if (last.prototype !== undefined) return last.prototype;
    const steps: Step[] = [];
    for (let step = last; step.previous !== undefined; step = step.previous) steps.push(step);
    return (last.prototype = new Prototype(steps.reverse()));
  }
}

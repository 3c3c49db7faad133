/**
 * Function types, with the attributes that say how each argument is passed, and the signatures that they become.
 *
 * They are interned in a trie that is walked as the parameters are read, so calls of one shape share one signature.
 */
import { type ConventionName, type Extension, memory, type Param, scalar, type ScalarParam } from "@rucc/ir";
import { type Module, type Signature, SRET, Type } from "@rucc/ir";
import { arraysOnStack } from "./aarch64-arrays.ts";
import { Keyword } from "./keyword.ts";
import { Char, type Scanner } from "./scanner.ts";
import type { TypeTable } from "./type-table.ts";
import { Kind, type LlvmType } from "./type.ts";

export enum Passing {
  Plain,
  SignExtended,
  ZeroExtended,
  /** An array that is aligned to 16 if it goes on the stack. */
  StackAligned,
  Sret,
  /** Not a parameter: the `...` after the named ones. */
  Ellipsis,
  /** This and greater values stand for the sizes and alignments of `byval`. */
  FirstByValue,
}

/** A convention, a result and the parameters so far. */
export class Step {
  readonly previous: Step | undefined;
  readonly type: LlvmType;
  readonly passing: Passing;
  readonly convention: ConventionName | undefined;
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
  readonly convention: ConventionName | undefined;
  readonly result: LlvmType;
  readonly resultPassing: Passing;
  readonly types: LlvmType[] = [];
  readonly passings: Passing[] = [];
  /** For a variadic function, how many parameters are named. Otherwise -1. */
  readonly namedCount: number = -1;
  /** Whether every argument is one value that is passed as it is held. */
  readonly plain: boolean;
  signature: Signature | undefined = undefined;
  /** What carries the pieces of its arguments. It is known once the signature is. */
  carrierOf: typeof carrierOf = carrierOf;
  /** The arrays that the signature passes as structs, by index. */
  structs: ReadonlyMap<number, Param> | undefined = undefined;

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
    this.plain = this.types.every((type) => type.legal);
  }
}

export class Prototypes {
  private readonly scanner: Scanner;
  private readonly types: TypeTable;
  private readonly module: Module;
  private readonly roots: Readonly<Record<ConventionName | "default", Step>>;
  private readonly byValue: Param[] = [];
  private readonly byValueIndex = new Map<string, Passing>();

  constructor(scanner: Scanner, types: TypeTable, module: Module) {
    this.module = module;
    this.scanner = scanner;
    this.types = types;
    const root = (convention?: ConventionName): Step => new Step(undefined, types.void, Passing.Plain, convention);
    this.roots = { default: root(), sysv: root("sysv"), win64: root("win64") };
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

  private readConvention(): ConventionName | undefined {
    const { scanner } = this;
    const keyword = scanner.keyword();
    if (keyword < Keyword.CConvention || keyword > Keyword.SysVConvention) return undefined;
    scanner.advance();
    return keyword === Keyword.Win64Convention ? "win64" : keyword === Keyword.SysVConvention ? "sysv" : undefined;
  }

  begin(result: LlvmType, passing: Passing, convention?: ConventionName): Step {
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
    const kind = passing === Passing.StackAligned ? Kind.Array : passing < Passing.Sret ? Kind.Integer : Kind.Pointer;
    if (passing === Passing.Plain || type.kind === kind) return passing;
    throw this.scanner.error(`these attributes do not apply to ${type.text()}`, position);
  }

  private readAttributes(): Passing {
    const { scanner } = this;
    const start = scanner.position;
    let passing = Passing.Plain;
    let copied: LlvmType | undefined;
    let align = 0;
    while (scanner.keyword() !== Keyword.None) {
      const keyword = scanner.keyword();
      if (keyword === Keyword.Hint) scanner.skipWordAndArguments();
      else if (scanner.acceptKeyword(Keyword.Align)) align = scanner.readAlignment();
      else if (scanner.acceptKeyword(Keyword.SignExt)) passing = Passing.SignExtended;
      else if (scanner.acceptKeyword(Keyword.ZeroExt)) passing = Passing.ZeroExtended;
      else if (scanner.acceptKeyword(Keyword.ByVal)) copied = this.readTypeArgument();
      else if (scanner.acceptKeyword(Keyword.SRet)) {
        this.readTypeArgument();
        passing = Passing.Sret;
      } else if (
        keyword === Keyword.UnsupportedFunctionAttribute &&
        this.isAArch64() &&
        scanner.text() === "alignstack"
      ) {
        if (this.readStackAlignment() === 16) passing = Passing.StackAligned;
      } else if (keyword === Keyword.UnsupportedParamAttribute || keyword === Keyword.UnsupportedFunctionAttribute) {
        throw scanner.refuse(`the attribute ${scanner.text()}`, scanner.position, "use the C convention");
      } else break;
    }
    return copied === undefined ? passing : this.passByValue(copied, align, start);
  }

  private isAArch64(): boolean {
    return /^(aarch64|arm64)-/.test(this.module.triple ?? "");
  }

  /** Consumes `alignstack(N)`. Every argument on the stack is aligned to 8 anyway. */
  private readStackAlignment(): number {
    const { scanner } = this;
    const start = scanner.position;
    scanner.advance();
    scanner.expect(Char.OpenParen);
    const align = scanner.readAlignment();
    scanner.expect(Char.CloseParen);
    if (align > 16) throw scanner.refuse("an argument aligned beyond 16 bytes", start, "pass a pointer");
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
    const align = givenAlign === 0 ? type.align : givenAlign;
    const key = `${size} ${align}`;
    const passing = this.byValueIndex.get(key) ?? Passing.FirstByValue + this.byValue.push(memory(size, align)) - 1;
    this.byValueIndex.set(key, passing);
    return passing;
  }

  /** Consumes a parenthesised list of parameters. `readName` consumes what follows the attributes of each. */
  readParameters(result: Step, readName?: () => void): Prototype {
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
        step = step.extend(type, this.readPassing(type));
        readName?.();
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

  signatureOf(prototype: Prototype, position: number): Signature {
    return (prototype.signature ??= this.lower(prototype, position));
  }

  private lower(prototype: Prototype, position: number): Signature {
    const { result, types, passings } = prototype;
    const results = result.kind === Kind.Void ? [] : this.scalarsOf(result, prototype.resultPassing, position);
    if (!prototype.plain && this.isAArch64()) {
      const args = types.map((type, index) => ({
        carriers: passings[index] >= Passing.Sret ? [] : this.piecesOf(type, position).map(carrierOf),
        isArray: type.kind === Kind.Array,
        isAligned: passings[index] === Passing.StackAligned,
      }));
      prototype.structs = arraysOnStack(args);
    }
    if (!prototype.plain && this.isWin64(prototype)) prototype.carrierOf = win64CarrierOf;
    const params: Param[] = [];
    let namedCount = prototype.namedCount === 0 ? 0 : undefined;
    for (let index = 0; index < types.length; index++) {
      const passing = passings[index];
      const struct = prototype.structs?.get(index);
      if (struct !== undefined) params.push(struct);
      else if (passing >= Passing.FirstByValue) params.push(this.byValue[passing - Passing.FirstByValue]);
      else if (passing !== Passing.Sret)
        params.push(...this.scalarsOf(types[index], passing, position, prototype.carrierOf));
      else if (index === 0 && result.kind === Kind.Void) params.push(SRET);
      else throw this.scanner.refuse("sret on a later parameter or together with a result", position);
      if (index + 1 === prototype.namedCount) namedCount = params.length;
    }
    return { params, results, namedCount, convention: prototype.convention };
  }

  private isWin64({ convention }: Prototype): boolean {
    return convention === undefined
      ? /^x86_64-.*(windows|mingw)/.test(this.module.triple ?? "")
      : convention === "win64";
  }

  private scalarsOf(type: LlvmType, passing: Passing, position: number, carriers = carrierOf): ScalarParam[] {
    const extension = type.kind !== Kind.Integer || type.scalar > Type.I16 ? "none" : EXTENSIONS[passing];
    return this.piecesOf(type, position).map((piece) => scalar(carriers(piece), extension));
  }

  /** The scalars and whole vectors that a value is passed as. */
  piecesOf(type: LlvmType, position: number): LlvmType[] {
    if (this.types.leavesOf(type, position).length === 0) return [];
    this.types.refuseWide(type, "as an argument or a result", position);
    if (type.kind === Kind.Struct) return type.fields.flatMap((field) => this.piecesOf(field, position));
    if (type.kind === Kind.Array)
      return new Array<LlvmType[]>(type.count).fill(this.piecesOf(type.element, position)).flat();
    if (type.kind === Kind.Vector && carrierOf(type) === Type.Void) {
      throw this.scanner.refuse(`${type.text()} as an argument or a result`, position, "pass it through a pointer");
    }
    return [type];
  }
}

const EXTENSIONS: readonly Extension[] = ["none", "sext", "zext"];

/** The IR type that travels in the register that LLVM would use for a scalar or a vector, or Void if there is none. */
export function carrierOf(type: LlvmType): Type {
  if (type.kind !== Kind.Vector) return type.scalar;
  if (type.element.odd || type.element.bits === 1 || type.element.bits > 64 || type.bits > 128) return Type.Void;
  if (type.count === 1) return type.element.scalar;
  // LLVM adds lanes to a short vector until it fills a register.
  return type.bits === 64 ? Type.F64 : Type.V128;
}

/** Win64 passes a vector argument by reference, even one of 8 bytes, so an f64 cannot stand in for it. */
function win64CarrierOf(type: LlvmType): Type {
  return type.kind === Kind.Vector && type.count > 1 ? Type.V128 : carrierOf(type);
}

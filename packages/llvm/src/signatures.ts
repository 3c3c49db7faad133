/** The signature that a prototype becomes on the module's target. */
import { isPowerOfTwo } from "@rucc/base/internal";
import { type Extension, memory, type Param, scalar, type ScalarParam, SRET, Type } from "@rucc/ir";
import { Passing, type Prototype, type Prototypes, STACK_ALIGNMENTS } from "./prototype.ts";
import type { Scanner } from "./scanner.ts";
import { carrierOf, type Carriers, isBlock, type Lowered, planArguments, planResult } from "./signature-plan.ts";
import { unnamedCarrierOf, wordsIn } from "./signature-plan.ts";
import { type CallRules, namedCallRules, type Target, type TargetRules } from "./target.ts";
import type { TypeTable } from "./type-table.ts";
import { Kind, type LlvmType } from "./type.ts";

type Plan = Omit<Lowered, "signature" | "plain">;

const AS_PASSED = "as an argument or a result";
const PLAIN: Plan = { args: [], result: [], disputed: undefined };
const EXTENSIONS: Readonly<Partial<Record<Passing, Extension>>> = {
  [Passing.SignExtended]: "sext",
  [Passing.ZeroExtended]: "zext",
};

/** Whether every convention passes it as one value. */
function isSimple(type: LlvmType): boolean {
  return type.legal && type.bits <= 64;
}

function isNamed({ namedCount }: Prototype, index: number): boolean {
  return namedCount === -1 || index < namedCount;
}

function callRules({ convention }: Prototype, { calls }: TargetRules): CallRules {
  return convention === undefined || convention === "fast" ? calls : namedCallRules(convention, calls);
}

export class Signatures {
  private readonly scanner: Scanner;
  private readonly types: TypeTable;
  private readonly prototypes: Prototypes;
  private readonly target: Target;

  constructor(scanner: Scanner, types: TypeTable, prototypes: Prototypes, target: Target) {
    this.scanner = scanner;
    this.types = types;
    this.prototypes = prototypes;
    this.target = target;
  }

  of(prototype: Prototype, position: number): Lowered {
    return (prototype.lowered ??= this.lower(prototype, position));
  }

  private lower(prototype: Prototype, position: number): Lowered {
    const { result, types, passings } = prototype;
    const convention = prototype.convention === "fast" ? undefined : prototype.convention;
    if (convention === "tail" && prototype.namedCount !== -1)
      throw this.scanner.refuse("tailcc on a variadic function", position, "pass a va_list");
    const hasUnnamedFloat = types.some((type, index) => type.scalar === Type.F32 && !isNamed(prototype, index));
    const plain = !hasUnnamedFloat && types.every(isSimple) && (result.kind === Kind.Void || isSimple(result));
    const plan = plain ? PLAIN : this.plan(prototype, position);
    const {
      departs,
      convention: { extendsToWords = false },
    } = callRules(prototype, this.target.rules);
    const carry = (type: LlvmType, passing: Passing, carriers: Carriers): ScalarParam[] => {
      const isExtended = type.bits <= 16 || (type.bits <= 32 && passing === Passing.SignExtended && extendsToWords);
      const extension = type.kind === Kind.Integer && isExtended ? EXTENSIONS[passing] : undefined;
      if (plain) return [scalar(type.scalar, extension)];
      return this.piecesOf(type, position).flatMap((piece, index) => {
        const carrier = scalar(this.checked(piece, carriers[index], position), extension);
        return new Array<ScalarParam>(carrier.type === Type.I64 ? wordsIn(piece) : 1).fill(carrier);
      });
    };

    const hasResults = result.kind !== Kind.Void && plan.result !== undefined;
    const results = hasResults ? carry(result, prototype.resultPassing, plan.result) : [];
    const params: Param[] = plan.result === undefined ? [SRET] : [];
    let namedCount = prototype.namedCount === 0 ? params.length : undefined;
    for (const [index, type] of types.entries()) {
      const passing = passings[index];
      const { carriers = [], block } = plan.args.at(index) ?? {};
      if (block !== undefined)
        params.push(...block.fillers.map((type) => scalar(type)), memory(type.size, block.align));
      else if (passing >= Passing.FirstByValue) params.push(this.byValue(prototype, passing));
      else if (passing !== Passing.Sret) params.push(...carry(type, passing, carriers));
      else if (index === 0 && result.kind === Kind.Void) params.push(SRET);
      else throw this.scanner.refuse("sret on a later parameter or together with a result", position);
      if (index + 1 === prototype.namedCount) namedCount = params.length;
    }
    const disputed = departs ? this.departure(prototype, position) : plan.disputed;
    return { signature: { params, results, namedCount, convention }, plain, ...plan, disputed };
  }

  /** What llc passes in a way of its own, under rules that say so. No C compiler writes any of it in an interface. */
  private departure(
    { convention, result, resultPassing, types, passings }: Prototype,
    position: number,
  ): string | undefined {
    const pieces = types.flatMap((type) => this.piecesOf(type, position, true));
    const vector = [...pieces, ...(result.kind === Kind.Void ? [] : this.piecesOf(result, position))].find(
      ({ kind }) => kind === Kind.Vector,
    );
    const isZeroExtendedWord = (type: LlvmType, passing: Passing): boolean =>
      passing === Passing.ZeroExtended && type.bits === 32;
    if (vector !== undefined) return `${vector.text()} ${AS_PASSED} on this target`;
    if (passings.some((passing) => passing >= Passing.FirstByValue)) return "byval on this target";
    if (
      isZeroExtendedWord(result, resultPassing) ||
      types.some((type, index) => isZeroExtendedWord(type, passings[index]))
    )
      return "zeroext on an i32 on this target";
    const words = pieces.reduce((sum, piece) => sum + wordsIn(piece), 0);
    return convention === "fast" && words > 8 ? "fastcc with over 8 words of arguments on this target" : undefined;
  }

  /** llc gives `byval` whole words, even where it packs other arguments. */
  private byValue(prototype: Prototype, passing: Passing): Param {
    const param = this.prototypes.byValue[passing - Passing.FirstByValue];
    const { packsStack } = callRules(prototype, this.target.rules).convention;
    return packsStack && param.kind === "memory" ? memory(param.size, Math.max(param.align, 8)) : param;
  }

  private plan(prototype: Prototype, position: number): Plan {
    const { result, types, passings } = prototype;
    const args = types.map((type, index) => ({
      type,
      pieces: passings[index] >= Passing.Sret ? [] : this.argumentPieces(type, position),
      stackAlign: STACK_ALIGNMENTS[passings[index]],
      isNamed: isNamed(prototype, index),
    }));
    const returned = result.kind === Kind.Void ? [] : this.piecesOf(result, position);
    return this.target.decide((target) => {
      const rules = callRules(prototype, target);
      const carriers = result.inMemory
        ? undefined
        : planResult(returned, rules, prototype.convention === "fast", target.calls.returnsF80);
      // Whether the result fits in registers turns on every piece of it.
      const unknown = returned.findIndex((piece) => !result.inMemory && carrierOf(piece, rules) === Type.Void);
      const lone = carriers?.length === 1 && returned[0].kind === Kind.Float && returned[0].bits > 64;
      const wide = lone ? returned[0] : args.flatMap(({ pieces }) => pieces).find(({ scalar }) => scalar === Type.F128);
      return {
        args: planArguments(args, rules),
        result: unknown === -1 ? carriers : returned.map((piece) => carrierOf(piece, rules)),
        disputed: wide !== undefined && rules.convention.largeByReference ? `${wide.text()} under Win64` : undefined,
      };
    });
  }

  /** What `va_arg` reads for a type, in a function of this prototype. */
  unnamedCarriers(prototype: Prototype, type: LlvmType, position: number): Carriers {
    const pieces = this.argumentPieces(type, position);
    const carriers = this.target.decide((target) => {
      const rules = callRules(prototype, target);
      return pieces.map((piece) => (isBlock({ type, pieces }, rules) ? Type.Void : unnamedCarrierOf(piece, rules)));
    });
    return carriers.map((carrier) => this.checked(type, carrier, position));
  }

  private checked(type: LlvmType, carrier: Type, position: number): Type {
    if (carrier !== Type.Void) return carrier;
    throw this.scanner.refuse(`${type.text()} ${AS_PASSED}`, position, "pass it through a pointer");
  }

  private argumentPieces(type: LlvmType, position: number): LlvmType[] {
    const pieces = this.piecesOf(type, position, true);
    if (type.inMemory) this.checked(type, Type.Void, position);
    return pieces;
  }

  /** LLVM rounds the number of lanes up to a power of two only if the vector then fills a register. */
  private goesByLanes({ count, bits, element }: LlvmType): boolean {
    const isShort = bits < 64 && element.legal && element.bits > 1 && !isPowerOfTwo(count);
    return isShort && this.target.decide(({ calls }) => !calls.hasShortVectors);
  }

  /** The scalars and whole vectors that a value is passed as. */
  piecesOf(type: LlvmType, position: number, isArgument = false): LlvmType[] {
    const leaves = this.types.leavesOf(type, position);
    if (leaves.length === 0 || type.inMemory) return [];
    if (isArgument) this.types.refuseWide(type, AS_PASSED, position);
    if (type.kind === Kind.Struct) return type.fields.flatMap((field) => this.piecesOf(field, position, isArgument));
    if (type.kind === Kind.Vector && this.goesByLanes(type)) return leaves.map((leaf) => leaf.type);
    if (type.kind !== Kind.Array) return [type];
    return new Array<LlvmType[]>(type.count).fill(this.piecesOf(type.element, position, isArgument)).flat();
  }
}

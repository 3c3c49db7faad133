/** Gives arguments and results their places, one after another. Nothing else counts a convention's registers. */
import { alignUp, type PhysReg } from "@rucc/base/internal";
import type { Convention, Place, Placement, Shape } from "./convention.ts";

type Switches = "positional" | "backfills" | "alignsPairs" | "packsStack" | "stacksUnnamed" | "asIntegers";
type Rules = Pick<Convention, "intArgs" | "floatArgs" | "sretArgument" | "homeSize" | Switches>;

const WORD = 8;
const ONE_WORD: Shape = { kind: "int", size: WORD, align: WORD };
const ON_STACK: readonly PhysReg[] = [];

export class Assigner implements Placement {
  readonly places: Place[] = [];
  intCount = 0;
  floatCount = 0;
  stackSize: number;
  private readonly rules: Rules;
  /** Where the last argument on the stack ends, which need not be at a whole word. */
  private stackEnd: number;

  constructor(rules: Rules) {
    this.rules = rules;
    this.stackSize = this.stackEnd = rules.homeSize;
  }

  /** Places one value: in registers if enough are left, and otherwise on the stack. */
  take(given: Shape, isNamed = true): Place {
    const shape = this.rules.asIntegers === undefined ? given : this.fallBack(given, isNamed);
    const registers = isNamed || !this.rules.stacksUnnamed ? this.takeRegisters(shape) : ON_STACK;
    const rest =
      registers.length === 0 ? shape : shape.kind === "pair" && registers.length === 1 ? ONE_WORD : undefined;
    this.places.push({ registers, offset: rest === undefined ? 0 : this.takeStack(rest, isNamed) });
    return this.places[this.places.length - 1];
  }

  private fallBack(given: Shape, isNamed: boolean): Shape {
    const shape = withoutWideFloats(given);
    // The unnamed ones must be read as one run, so none goes in a register once a `memory` has gone on the stack.
    if (!isNamed && this.stackSize > 0) this.intCount = this.rules.intArgs.length;
    if (shape.kind === "pair" && !isNamed) this.intCount = alignUp(this.intCount, 2);
    const isRefused = shape.kind === "float" && (!isNamed || this.floatCount === this.rules.floatArgs.length);
    return isRefused ? ONE_WORD : shape;
  }

  private takeStack({ size, align }: Shape, isNamed: boolean): number {
    const unit = isNamed && this.rules.packsStack ? Math.min(align, WORD) : WORD;
    const offset = alignUp(this.stackEnd, Math.max(align, unit));
    this.stackEnd = offset + alignUp(size, unit);
    this.stackSize = alignUp(this.stackEnd, WORD);
    return offset;
  }

  /** Places all the parts of a struct, or none. It must then be taken as integers, or else whole, as `memory`. */
  takeParts(parts: readonly Shape[], isNamed = true): Place[] | undefined {
    const { intArgs, floatArgs, positional, backfills, alignsPairs, stacksUnnamed, asIntegers } = this.rules;
    const count = (wanted: Shape["kind"]): number => parts.filter(({ kind }) => kind === wanted).length;
    if (asIntegers !== undefined && count("float") === 0) return parts.map((part) => this.take(part, isNamed));
    if ((stacksUnnamed || asIntegers !== undefined) && !isNamed) return undefined;
    if (alignsPairs && count("pair") > 0) this.intCount = alignUp(this.intCount, 2);
    const hasInts = this.intCount + count("int") + 2 * count("pair") <= intArgs.length;
    const hasFloats = this.floatCount + count("float") <= floatArgs.length;
    // By position a struct is one word, which goes wherever a word would.
    if (positional || (hasInts && hasFloats)) return parts.map((part) => this.take(part));
    if (!backfills && !hasInts) this.intCount = intArgs.length;
    if (!backfills && !hasFloats) this.floatCount = floatArgs.length;
    return undefined;
  }

  private takeRegisters({ kind }: Shape): readonly PhysReg[] {
    const { intArgs, floatArgs, positional, backfills, alignsPairs, sretArgument, asIntegers } = this.rules;
    if (positional) this.intCount = this.floatCount = Math.min(this.places.length, intArgs.length);
    if (kind === "pair" && alignsPairs) this.intCount = alignUp(this.intCount, 2);
    if (kind === "sret" && sretArgument !== undefined) return [sretArgument];
    if ((kind === "int" || kind === "sret") && this.intCount < intArgs.length) return [intArgs[this.intCount++]];
    if (kind === "float" && this.floatCount < floatArgs.length) return [floatArgs[this.floatCount++]];
    if (kind === "pair" && this.intCount + 2 <= intArgs.length)
      return [intArgs[this.intCount++], intArgs[this.intCount++]];
    if (kind === "pair" && asIntegers !== undefined && this.intCount < intArgs.length)
      return [intArgs[this.intCount++]];
    if (kind === "pair" && !backfills) this.intCount = intArgs.length;
    return ON_STACK;
  }
}

function withoutWideFloats(shape: Shape): Shape {
  return shape.kind === "float" && shape.size > WORD ? { ...shape, kind: "pair" } : shape;
}

/**
 * Where arguments go. Those that the convention passes by reference must already be pointers.
 * For a variadic call, `namedCount` says how many come before the `...`.
 */
export function placeArguments(
  convention: Convention,
  shapes: readonly Shape[],
  namedCount = shapes.length,
): Placement {
  return place(convention, shapes, namedCount);
}

/** Where results go, or undefined if they do not all fit in registers. Those on the x87 stack list none. */
export function placeResults(convention: Convention, shapes: readonly Shape[]): Placement | undefined {
  const { intResults, floatResults, x87Results, asIntegers } = convention;
  const rules: Rules = {
    intArgs: intResults,
    floatArgs: floatResults,
    sretArgument: undefined,
    homeSize: 0,
    positional: false,
    backfills: true,
    alignsPairs: false,
    packsStack: false,
    stacksUnnamed: false,
  };
  const placement = place(rules, asIntegers === undefined ? shapes : shapes.map(withoutWideFloats), shapes.length);
  const rest = shapes.filter((_, index) => placement.places[index].registers.length === 0);
  return rest.length <= x87Results && rest.every(({ kind }) => kind === "x87") ? placement : undefined;
}

function place(rules: Rules, shapes: readonly Shape[], namedCount: number): Placement {
  const assigner = new Assigner(rules);
  shapes.forEach((shape, index) => assigner.take(shape, index < namedCount));
  const { places, intCount, floatCount, stackSize } = assigner;
  return { places, intCount, floatCount, stackSize };
}

/**
 * Chooses the IR parameters and results that go where llc puts those of an LLVM function type.
 *
 * llc knows no structs. It takes each value apart into **pieces**, its scalars and vectors, and places each by itself.
 * A piece's **carrier** is the IR type that the back end gives that same place.
 */
import { type Signature, Type } from "@rucc/ir";
import { bitsOf, isFloat, isInteger, sizeOf } from "@rucc/ir/internal";
import type { Shape } from "@rucc/target";
import { Assigner } from "@rucc/target/internal";
import type { CallRules } from "./target.ts";
import { Kind, type LlvmType } from "./type.ts";

/** One for each piece. `I64` for a wider integer stands for each of its words, and `Void` for none that will do. */
export type Carriers = readonly Type[];

export interface Argument {
  readonly type: LlvmType;
  /** None for what takes no argument register. */
  readonly pieces: readonly LlvmType[];
  /** What `alignstack` says. */
  readonly stackAlign: number | undefined;
  readonly isNamed: boolean;
}

export interface ArgumentPlan {
  readonly carriers: Carriers;
  /** For an array that goes whole on the stack: its alignment there, and fillers for the registers that it passes up. */
  readonly block?: { readonly align: number; readonly fillers: readonly Type[] };
}

export interface Lowered {
  readonly signature: Signature;
  /** Whether each argument and the result is one value that is passed as it is held. If so there are no plans. */
  readonly plain: boolean;
  readonly args: readonly ArgumentPlan[];
  /** Undefined if the result goes through a hidden pointer, which is then the first parameter. */
  readonly result: Carriers | undefined;
  /** What the back end passes as gcc does and llc does not, so that only calls within the module are sure to work. */
  readonly disputed: string | undefined;
}

const WORD = 8;

function takesIntRegisters(carrier: Type): boolean {
  return isInteger(carrier) || carrier === Type.Ptr;
}

/** How many registers an integer or a pointer takes. */
export function wordsIn(piece: LlvmType): number {
  return Math.ceil(piece.bits / 64);
}

/** The carrier of a piece wherever it goes. */
export function carrierOf(piece: LlvmType, { convention, hasShortVectors }: CallRules): Type {
  if (piece.wide || (piece.scalar === Type.I128 && convention.positional)) return Type.I64;
  if (piece.kind !== Kind.Vector) return piece.scalar;
  const { element, count, bits } = piece;
  if (element.odd || element.bits === 1 || element.bits > 64 || bits > 128) return Type.Void;
  if (hasShortVectors) return bits === 64 ? Type.F64 : bits > 64 ? Type.V128 : Type.Void;
  return count === 1 ? element.scalar : Type.V128;
}

/** Where all unnamed arguments have words on the stack, llc widens a `float` to fill its own. */
export function unnamedCarrierOf(piece: LlvmType, rules: CallRules): Type {
  const carrier = carrierOf(piece, rules);
  return carrier === Type.F32 && rules.convention.stacksUnnamed ? Type.F64 : carrier;
}

/** In a register, 8 bytes of a vector can pass for an f64, which takes no trip through memory. */
function inRegister(piece: LlvmType, carrier: Type): Type {
  return carrier === Type.V128 && piece.bits === 64 ? Type.F64 : carrier;
}

/** Whether the pieces are all of one type that fills its register. Narrow integers do not. */
export function isBlock({ type, pieces }: Pick<Argument, "type" | "pieces">, rules: CallRules): boolean {
  if (!rules.keepsArraysWhole || type.kind !== Kind.Array || pieces.length === 0) return false;
  const machineType = (piece: LlvmType): string => piece.text().replace("ptr", "i64");
  const [first] = pieces;
  const carrier = carrierOf(first, rules);
  const fillsRegister = isFloat(carrier) || bitsOf(carrier) >= 64;
  return fillsRegister && pieces.every((piece) => machineType(piece) === machineType(first));
}

function shapeOf(carrier: Type): Shape {
  const size = sizeOf(carrier);
  const scalarKind = carrier === Type.I128 ? "pair" : "int";
  return { kind: takesIntRegisters(carrier) ? scalarKind : carrier === Type.F80 ? "x87" : "float", size, align: size };
}

export function planArguments(args: readonly Argument[], rules: CallRules): ArgumentPlan[] {
  const { intArgs, floatArgs, positional, packsStack, stacksUnnamed } = rules.convention;
  const assigner = new Assigner(rules.convention);

  const place = (piece: LlvmType, isNamed: boolean): Type => {
    const carrier = (isNamed ? carrierOf : unnamedCarrierOf)(piece, rules);
    const { registers } = assigner.take(shapeOf(carrier), isNamed);
    return registers.length > 0 && !positional ? inRegister(piece, carrier) : carrier;
  };

  const placeBlock = ({ pieces, stackAlign, isNamed }: Argument): ArgumentPlan => {
    const own = carrierOf(pieces[0], rules);
    const isInt = takesIntRegisters(own);
    const left = isInt ? intArgs.length - assigner.intCount : floatArgs.length - assigner.floatCount;
    // Within an array a pair may start at any register.
    const carrier = own === Type.I128 ? Type.I64 : own;
    const parts = new Array<Shape>(pieces.length * (own === Type.I128 ? 2 : 1)).fill(shapeOf(carrier));
    if (assigner.takeParts(parts, isNamed) !== undefined) return { carriers: pieces.map(() => carrier) };
    if (stacksUnnamed && !isNamed) return { carriers: [], block: { align: WORD, fillers: [] } };
    const fillers = new Array<Type>(left).fill(isInt ? Type.I64 : Type.F64);
    return { carriers: [], block: { align: Math.max(stackAlign ?? pieces[0].align, packsStack ? 1 : WORD), fillers } };
  };

  return args.map((arg) =>
    isBlock(arg, rules) ? placeBlock(arg) : { carriers: arg.pieces.map((piece) => place(piece, arg.isNamed)) },
  );
}

/** Gives undefined if the pieces do not all find a register, so that the result goes through a hidden pointer. */
export function planResult(
  pieces: readonly LlvmType[],
  rules: CallRules,
  isFast: boolean,
  returnsF80: boolean,
): Carriers | undefined {
  const { intResults, floatResults, x87Results, asIntegers } = rules.convention;
  const registersFor = (carrier: Type): number => {
    if (carrier === Type.V128) return floatResults.length;
    return isFast && carrier !== Type.F128 ? rules.fastFloatResults : rules.scalarFloatResults;
  };
  let ints = 0;
  let floats = 0;
  let x87s = 0;
  const carriers: Type[] = [];
  for (const piece of pieces) {
    let carrier = carrierOf(piece, rules);
    if (takesIntRegisters(carrier)) ints += wordsIn(piece);
    else if (asIntegers !== undefined && sizeOf(carrier) > WORD) ints += 2;
    else if (carrier === Type.F80) {
      if (!returnsF80) return undefined;
      x87s++;
    } else if (floats < registersFor(carrier)) floats++;
    else if (carrier === Type.F32 || carrier === Type.F64) {
      carrier = Type.F80;
      x87s++;
    } else return undefined;
    carriers.push(inRegister(piece, carrier));
  }
  if (ints + floats > (rules.resultRegisters ?? Infinity)) return undefined;
  return ints <= intResults.length && x87s <= x87Results ? carriers : undefined;
}

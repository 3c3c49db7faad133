/**
 * One row of the RISC-V instruction table: its text, as ../spelled-form.ts has it, and its bits with those fields zero.
 * Every row is written at full size. The encoder compresses what it can.
 *
 *     Xd Fn              an integer register, or a float register
 *     d u, t n, m, a     the operands in bits 7, 15, 20 and 27: rd, rs1, rs2 and rs3
 *     Xd@15              the same operand in other bits
 *     #small             an immediate of one of the kinds below
 *     <load>             the memory operand, or another of the references below
 *     <to2>              the row's own instruction of that number, from 0, or its end
 */
import { type Notation, SpelledForm, type SpelledOptions } from "../spelled-form.ts";

/** An immediate's range, and the lowest bit of its field. */
export interface ImmediateKind {
  readonly min: number;
  readonly max: number;
  readonly shift: number;
}

const IMMEDIATE_KINDS: Readonly<Record<string, ImmediateKind>> = {
  small: { min: -2048, max: 2047, shift: 20 },
  shift: { min: 0, max: 63, shift: 20 },
  shiftw: { min: 0, max: 31, shift: 20 },
  upper: { min: 0, max: 0xf_ffff, shift: 12 },
};

/** Whether a number fits in the twelve bits that most instructions have for one. */
export function isSmall(low: number, high = low >> 31): boolean {
  return high === low >> 31 && low >= -2048 && low < 2048;
}

/**
 * `load` and `store` are a register and a displacement, and `sum` is the same where it is only computed. `high` and `low`
 * are the two parts of the distance to a symbol, a literal, a table or an entry in the global offset table. `index` is
 * the high part for the entries that `helper`, the C library's function, takes to find a thread-local.
 */
export type Reference = "load" | "store" | "sum" | "high" | "low" | "label" | "callee" | "index" | "helper";

interface RegisterPiece {
  readonly kind: "register";
  readonly operand: number;
  readonly shift: number;
}

export type Piece =
  | { readonly kind: "text"; readonly text: string }
  | RegisterPiece
  | { readonly kind: "immediate"; readonly immediate: ImmediateKind }
  | { readonly kind: "local"; readonly target: number }
  | { readonly kind: Reference };

export interface Word {
  readonly opcode: number;
  /** None for the second word of `call` and its like. */
  readonly pieces: readonly Piece[];
  /** The same by kind, for the encoder. */
  readonly registers: readonly RegisterPiece[];
  readonly immediate: ImmediateKind | undefined;
  readonly reference: Reference | undefined;
  /** Where in the row it branches to, or -1. */
  readonly target: number;
  /** Whether a linker fills part of it, so that it cannot be compressed. */
  readonly isPatched: boolean;
}

const NOTATION: Notation = {
  registers: /\b[XF][dutnma]\b/g,
  integers: "X",
  address: /<(load|store|sum|high)>/,
  symbol: /<(callee|index)>/,
};
const SHIFTS: Readonly<Record<string, number>> = { d: 7, u: 7, t: 15, n: 15, m: 20, a: 27 };
const PLACEHOLDER = /(\b[XF][dutnma]\b(?:@\d+)?|#[a-z]+|<\w+>)/;

export class RvForm extends SpelledForm {
  readonly words: readonly Word[];
  /** Whether any of its words branches to another. */
  readonly branchesWithin: boolean;

  constructor(id: number, name: string, text: string, opcodes: readonly number[], options: SpelledOptions) {
    super(id, name, text, options, NOTATION);
    const lines = text.split("; ");
    this.words = opcodes.map((opcode, index) => {
      const line = lines.at(index) ?? "";
      const pieces = (line === "" ? [] : line.split(PLACEHOLDER)).map((token, at): Piece =>
        at % 2 === 0 ? { kind: "text", text: token } : pieceOf(token, this.letters),
      );
      return {
        opcode,
        pieces,
        registers: pieces.filter((piece) => piece.kind === "register"),
        immediate: pieces.find((piece) => piece.kind === "immediate")?.immediate,
        reference: /<(?!to)(\w+)>/.exec(line)?.[1] as Reference | undefined,
        target: pieces.find((piece) => piece.kind === "local")?.target ?? -1,
        isPatched: /^$|<(high|low|callee|index|helper)>/.test(line),
      };
    });
    this.branchesWithin = this.words.some(({ target }) => target !== -1);
  }
}

function pieceOf(token: string, letters: readonly string[]): Piece {
  if (token.startsWith("<to")) return { kind: "local", target: Number(token.slice(3, -1)) };
  if (token.startsWith("<")) return { kind: token.slice(1, -1) as Reference };
  if (token.startsWith("#")) return { kind: "immediate", immediate: IMMEDIATE_KINDS[token.slice(1)] };
  const shift = token.length > 2 ? Number(token.slice(3)) : SHIFTS[token[1]];
  return { kind: "register", operand: letters.indexOf(token[1]), shift };
}

/**
 * One row of the AArch64 instruction table: its text, as ../spelled-form.ts has it, and its bits with those fields zero.
 *
 *     Xd Wn Sm Da Qt Vu   a register, by its width. P is X where the stack pointer may stand
 *     d u t, n, e a, m    the operands in bits 0, 5, 10 and 16
 *     Xd@5                the same operand in other bits
 *     #arith              an immediate of a kind in immediates.ts
 *     <address>           the memory operand, or another of the references below
 */
import { type Notation, SpelledForm, type SpelledOptions } from "../spelled-form.ts";
import { IMMEDIATE_KINDS, type ImmediateKind } from "./immediates.ts";

/**
 * `address` is that of one access, `pair` that of two, and `sum` one that is only computed. `page` and `offset` are the
 * two parts of the address of a symbol, a literal, a table or an entry in the global offset table.
 */
export type Reference = "address" | "pair" | "sum" | "page" | "offset" | "label" | "callee";

export type Piece =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "register"; readonly width: string; readonly operand: number; readonly shift: number }
  | { readonly kind: "immediate"; readonly immediate: ImmediateKind }
  | { readonly kind: Reference };

export interface Word {
  readonly opcode: number;
  readonly pieces: readonly Piece[];
  /** The pieces that are not text. */
  readonly fields: readonly Piece[];
}

export interface FormOptions extends SpelledOptions {
  /** For a branch, how many bits it has for its distance in instructions. */
  readonly reach?: number;
  /** The name of the access that does two of this one. */
  readonly pair?: string;
  /** Whether it does more than compute its results: a volatile or atomic access, or a copy. */
  readonly hasEffect?: boolean;
  /** Whether its immediate is added to the stack pointer. */
  readonly movesStack?: boolean;
  /** Whether it calls through a thread-local's descriptor, so that each of its words names the symbol in its own way. */
  readonly callsDescriptor?: boolean;
  /** What an assembler must be told that the processor has. */
  readonly extension?: string;
}

/** Adds a row to the table. */
export type Row = (name: string, text: string, opcode: number | readonly number[], options?: FormOptions) => void;

const NOTATION: Notation = {
  registers: /\b[WXPSDQV][deutnma]\b/g,
  integers: "WXP",
  address: /<(address|pair|sum|page)>/,
  symbol: /<callee>/,
};
const SHIFTS: Readonly<Record<string, number>> = { d: 0, u: 0, t: 0, n: 5, e: 10, a: 10, m: 16 };
const PLACEHOLDER = /(\b[WXPSDQV][deutnma]\b(?:@\d+)?|#[a-zA-Z]+|<\w+>)/;

export class A64Form extends SpelledForm {
  readonly words: readonly Word[];
  /** The width of its first register, which its immediate is judged by. */
  readonly bits: number;
  readonly isPair: boolean;
  readonly reach: number;
  readonly pair: string | undefined;
  readonly hasEffect: boolean;
  readonly movesStack: boolean;
  readonly callsDescriptor: boolean;
  readonly extension: string | undefined;

  constructor(id: number, name: string, text: string, opcodes: readonly number[], options: FormOptions) {
    super(id, name, text, options, NOTATION);
    this.reach = options.reach ?? 0;
    this.pair = options.pair;
    this.hasEffect = options.hasEffect ?? false;
    this.movesStack = options.movesStack ?? false;
    this.callsDescriptor = options.callsDescriptor ?? false;
    this.extension = options.extension;
    this.isPair = text.includes("<pair>");
    this.bits = text.match(NOTATION.registers)?.[0].startsWith("W") === true ? 32 : 64;

    const lines = text.split("; ");
    this.words = opcodes.map((opcode, index) => {
      const pieces = lines[index]
        .split(PLACEHOLDER)
        .map((token, at): Piece => (at % 2 === 0 ? { kind: "text", text: token } : pieceOf(token, this.letters)));
      return { opcode, pieces, fields: pieces.filter(({ kind }) => kind !== "text") };
    });
  }
}

function pieceOf(token: string, letters: readonly string[]): Piece {
  if (token.startsWith("<")) return { kind: token.slice(1, -1) as Reference };
  if (token.startsWith("#")) return { kind: "immediate", immediate: IMMEDIATE_KINDS[token.slice(1)] as ImmediateKind };
  const shift = token.length > 2 ? Number(token.slice(3)) : SHIFTS[token[1]];
  return { kind: "register", width: token[0], operand: letters.indexOf(token[1]), shift };
}

/**
 * One row of the AArch64 instruction table.
 *
 * A row is its assembly text with placeholders, and the instruction's bits with those fields zero. The allocator's
 * constraints, the encoding and the printing all follow from the text, so they cannot disagree.
 *
 *     Xd Wn Sm Da Qt Vu   a register: its width, and a letter for the operand. P is X where the stack pointer may stand
 *     d e                 results, in bits 0 and 10
 *     u                   an input that is overwritten, in bits 0
 *     t n m a             inputs, in that order, in bits 0, 5, 16 and 10
 *     Xd@5                the same operand in other bits
 *     #arith              an immediate of a kind in immediates.ts
 *     <address>           the memory operand, or another of the references below
 *
 * A row may be several instructions that nothing must come between, with `;` between their texts.
 */
import { def, type PhysReg, Policy, throughout, use } from "@rucc/base/internal";
import { Flow, type ImmediateRange, type InstForm, type OperandForm, Purity } from "../instruction-set.ts";
import { RegClass } from "../register-file.ts";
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

export interface FormOptions {
  /** The bytes that it loads or stores in each register. */
  readonly access?: number;
  readonly flags?: "read" | "write";
  readonly flow?: Flow;
  readonly purity?: Purity;
  /** The name of the branch on the opposite condition. */
  readonly negation?: string;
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
  /** Whether it writes its results before it has read its inputs for the last time. */
  readonly early?: boolean;
  /** The registers that its operands must be in, results first. Any beyond those of the text are not written. */
  readonly fixed?: { readonly results: readonly PhysReg[]; readonly inputs: readonly PhysReg[] };
  readonly variadic?: boolean;
  readonly pseudo?: boolean;
}

/** Adds a row to the table. */
export type Row = (name: string, text: string, opcode: number | readonly number[], options?: FormOptions) => void;

const RESULTS = "deu";
const INPUTS = "utnma";
const SHIFTS: Readonly<Record<string, number>> = { d: 0, u: 0, t: 0, n: 5, e: 10, a: 10, m: 16 };
const PLACEHOLDER = /(\b[WXPSDQV][deutnma]\b(?:@\d+)?|#[a-zA-Z]+|<\w+>)/;
/** Whether an immediate fits is for its kind to say, when it is encoded. */
const ANY_IMMEDIATE: ImmediateRange = { min: -(2n ** 63n), max: 2n ** 63n - 1n };

export class A64Form implements InstForm {
  readonly id: number;
  readonly name: string;
  readonly operands: OperandForm[] = [];
  readonly defCount: number;
  readonly variadic: boolean;
  readonly hasAddress: boolean;
  readonly hasSymbol: boolean;
  readonly immediate: ImmediateRange | undefined;
  readonly flow: Flow;
  readonly purity: Purity;
  readonly readsFlags: boolean;
  readonly writesFlags: boolean;
  readonly pseudo: boolean;
  readonly memoryForm = undefined;

  readonly words: readonly Word[];
  /** The width of its first register, which its immediate is judged by. */
  readonly bits: number;
  readonly access: number;
  readonly isPair: boolean;
  readonly negation: string | undefined;
  readonly reach: number;
  readonly pair: string | undefined;
  readonly hasEffect: boolean;
  readonly movesStack: boolean;
  readonly callsDescriptor: boolean;
  readonly extension: string | undefined;

  constructor(id: number, name: string, text: string, opcodes: readonly number[], options: FormOptions) {
    this.id = id;
    this.name = name;
    this.variadic = options.variadic ?? false;
    this.flow = options.flow ?? Flow.Next;
    this.purity = options.purity ?? Purity.None;
    this.readsFlags = options.flags === "read";
    this.writesFlags = options.flags === "write";
    this.pseudo = options.pseudo ?? false;
    this.access = options.access ?? 0;
    this.negation = options.negation;
    this.reach = options.reach ?? 0;
    this.pair = options.pair;
    this.hasEffect = options.hasEffect ?? false;
    this.movesStack = options.movesStack ?? false;
    this.callsDescriptor = options.callsDescriptor ?? false;
    this.extension = options.extension;
    this.hasAddress = /<(address|pair|sum|page)>/.test(text);
    this.isPair = text.includes("<pair>");
    this.hasSymbol = text.includes("<callee>");
    this.immediate = /#[a-z]/.test(text) ? ANY_IMMEDIATE : undefined;

    const registers = text.match(/\b[WXPSDQV][deutnma]\b/g) ?? [];
    const present = (letters: string): string[] =>
      Array.from(letters).flatMap((letter) => registers.find((token) => token[1] === letter) ?? []);
    const [results, inputs] = [present(RESULTS), present(INPUTS)];
    const classOf = (token: string): RegClass => ("WXP".includes(token[0]) ? RegClass.Int : RegClass.Float);
    this.bits = registers.at(0)?.startsWith("W") === true ? 32 : 64;
    this.defCount = options.fixed?.results.length ?? results.length;
    if (options.fixed === undefined) {
      for (const token of results) {
        const constraint = token[1] === "u" ? def(Policy.Reuse, results.length) : def();
        this.operands.push({
          regClass: classOf(token),
          constraint: options.early === true ? throughout(constraint) : constraint,
        });
      }
      for (const token of inputs) this.operands.push({ regClass: classOf(token), constraint: use() });
    } else {
      for (const reg of options.fixed.results)
        this.operands.push({ regClass: RegClass.Int, constraint: def(Policy.Fixed, reg) });
      for (const reg of options.fixed.inputs)
        this.operands.push({ regClass: RegClass.Int, constraint: use(Policy.Fixed, reg) });
    }

    const letters = [...results, ...inputs].map((token) => token[1]);
    const lines = text.split("; ");
    this.words = opcodes.map((opcode, index) => {
      const pieces = lines[index]
        .split(PLACEHOLDER)
        .map((token, at): Piece => (at % 2 === 0 ? { kind: "text", text: token } : pieceOf(token, letters)));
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

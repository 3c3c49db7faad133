/**
 * A row of an instruction table that is written as assembly text with placeholders. The allocator's constraints, the
 * encoding and the printing all follow from the text, so they cannot disagree.
 *
 * A register's placeholder is a capital, which the architecture gives a meaning, and a letter for the operand:
 *
 *     d e        results
 *     u          an input that is overwritten
 *     t n m a    inputs, in that order
 *
 * A row may be several instructions that nothing must come between, with `;` between their texts.
 */
import { def, type PhysReg, Policy, throughout, use } from "@rucc/base/internal";
import { Flow, type ImmediateRange, type InstForm, type OperandForm, Purity } from "./instruction-set.ts";
import { RegClass } from "./register-file.ts";

export interface SpelledOptions {
  /** The bytes that it loads or stores in each register. */
  readonly access?: number;
  readonly flags?: "read" | "write";
  readonly flow?: Flow;
  readonly purity?: Purity;
  /** The name of the branch on the opposite condition. */
  readonly negation?: string;
  /** Whether it writes its results before it has read its inputs for the last time. */
  readonly early?: boolean;
  /** The registers that its operands must be in, results first. Any beyond those of the text are not written. */
  readonly fixed?: { readonly results: readonly PhysReg[]; readonly inputs: readonly PhysReg[] };
  readonly variadic?: boolean;
  readonly pseudo?: boolean;
}

/** An architecture's placeholders. */
export interface Notation {
  readonly registers: RegExp;
  /** The capitals that stand for an integer register. */
  readonly integers: string;
  readonly address: RegExp;
  readonly symbol: RegExp;
}

const RESULTS = "deu";
const INPUTS = "utnma";
/** Whether an immediate fits is for its kind to say, when it is encoded. */
const ANY_IMMEDIATE: ImmediateRange = { min: -(2n ** 63n), max: 2n ** 63n - 1n };

export abstract class SpelledForm implements InstForm {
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
  readonly access: number;
  readonly negation: string | undefined;
  /** The letter of each operand. */
  protected readonly letters: readonly string[];

  constructor(id: number, name: string, text: string, options: SpelledOptions, notation: Notation) {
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
    this.hasAddress = notation.address.test(text);
    this.hasSymbol = notation.symbol.test(text);
    this.immediate = /#[a-z]/.test(text) ? ANY_IMMEDIATE : undefined;

    const registers = text.match(notation.registers) ?? [];
    const present = (letters: string): string[] =>
      Array.from(letters).flatMap((letter) => registers.find((token) => token[1] === letter) ?? []);
    const [results, inputs] = [present(RESULTS), present(INPUTS)];
    const classOf = (token: string): RegClass => (notation.integers.includes(token[0]) ? RegClass.Int : RegClass.Float);
    this.letters = [...results, ...inputs].map((token) => token[1]);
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
  }
}

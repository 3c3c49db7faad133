/** Reads a function's body into plain records, with its names unresolved and its literals still text. */
import type { Layout } from "@rucc/base";
import { FUNCTION_TOO_LARGE, type Lexer, MAX_FUNCTION_SIZE, readLanding, Token } from "@rucc/base/internal";
import { allowedFacts, Fact, FACT_WORDS, inRegion, MAX_FIELD, MAX_REGION, PLACE } from "../facts.ts";
import { formOf, has, type Keyword, mnemonic, OPCODES, Trait } from "../form.ts";
import type { Landing } from "../landing.ts";
import type { Module } from "../module.ts";
import { Opcode } from "../opcode.ts";
import type { Signature } from "../signature.ts";
import type { GlobalSymbol } from "../symbol.ts";
import { Type } from "../type.ts";
import { counted } from "../wording.ts";
import { readSymbol } from "./data.ts";
import type { PlaceReader } from "./debug.ts";
import { readLayout } from "./layout.ts";
import { acceptType, atLiteral, readType } from "./literal.ts";
import { CALL_WORDS, MAX_INT32, readAlignment, readSignature } from "./signature.ts";

/** A name, with its sigil, or a literal. */
export interface Word {
  readonly text: string;
  readonly position: number;
}

export interface Operand extends Word {
  readonly kind: "name" | "symbol" | "literal";
  /** The type written in front of it, or Void. */
  readonly type: Type;
  readonly symbol: GlobalSymbol | undefined;
  readonly offset: number;
}

export interface TargetSyntax {
  readonly block: Word;
  readonly args: readonly Operand[];
  readonly cases: readonly Word[];
  readonly weight: number;
}

export interface InstSyntax {
  readonly opcode: Opcode;
  readonly position: number;
  readonly results: readonly Word[];
  readonly operands: Operand[];
  readonly targets: TargetSyntax[];
  readonly immediates: [number, number];
  /** The result type of a conversion or a load. */
  stated: Type;
  signature: Signature | undefined;
  layout: Layout | undefined;
  landing: Landing | undefined;
}

export interface BlockSyntax {
  readonly name: Word;
  readonly params: readonly { readonly name: Word; readonly type: Type; readonly facts: Fact }[];
  readonly label: GlobalSymbol | undefined;
  readonly insts: InstSyntax[];
}

export interface BodySyntax {
  readonly slots: {
    readonly name: Word;
    readonly size: number;
    readonly align: number;
    readonly holdsRoots: boolean;
  }[];
  readonly variables: { readonly position: number; readonly holder: Word | undefined; readonly isValue: boolean }[];
  readonly blocks: BlockSyntax[];
}

let opcodes: Map<string, Opcode> | undefined;

function opcodeNamed(name: string): Opcode | undefined {
  opcodes ??= new Map(OPCODES.filter((opcode) => has(opcode, Trait.Instruction)).map((each) => [mnemonic(each), each]));
  return opcodes.get(name);
}

export class SyntaxReader {
  private readonly lexer: Lexer;
  private readonly module: Module;
  private readonly places: PlaceReader;
  /** The slots, parameters and instructions so far. */
  private size = 0;

  constructor(lexer: Lexer, module: Module, places: PlaceReader) {
    this.places = places;
    this.lexer = lexer;
    this.module = module;
  }

  /** Consumes from `{` through `}`. */
  readBody(): BodySyntax {
    const { lexer } = this;
    const { position } = lexer;
    const body: BodySyntax = { slots: [], variables: [], blocks: [] };
    lexer.expect("{");
    while (!lexer.accept("}")) {
      if (lexer.is(Token.Dollar)) {
        const name = this.readWord(Token.Dollar, "$", "a slot");
        lexer.expect("=");
        lexer.expect("slot");
        const size = lexer.readInteger(0, MAX_INT32);
        lexer.expect("align");
        body.slots.push({
          name,
          size,
          align: readAlignment(lexer),
          holdsRoots: !lexer.startsLine && lexer.accept("roots"),
        });
        this.size++;
      } else this.readStatement(body);
      if (this.size > MAX_FUNCTION_SIZE) throw lexer.error(FUNCTION_TOO_LARGE, position);
    }
    return body;
  }

  private readStatement({ blocks, variables }: BodySyntax): void {
    const { lexer } = this;
    const { position } = lexer;
    const results: Word[] = [];
    if (lexer.is(Token.Local)) {
      do results.push(this.readWord(Token.Local, "%", "a name such as %x"));
      while (lexer.accept(","));
      lexer.expect("=");
    }
    const word = this.readWord(Token.Word, "", "an instruction");
    if (results.length === 0 && (lexer.at(":") || lexer.at("(") || (lexer.at("label") && !lexer.startsLine))) {
      const header = this.readHeader(word);
      blocks.push(header);
      this.size += header.params.length;
      return;
    }
    if (results.length === 0 && word.text === "variable") {
      variables.push(this.readVariable(position));
      return;
    }
    const opcode = opcodeNamed(word.text);
    if (opcode === undefined) {
      const hint = word.text === "slot" ? "; a slot's name starts with '$'" : "";
      throw lexer.error(`'${word.text}' is not an operation${hint}`, word.position);
    }
    const block = blocks.at(-1);
    if (block === undefined) throw lexer.error("this instruction is in no block; put 'block0:' above it", position);
    const inst: InstSyntax = {
      opcode,
      position,
      results,
      operands: [],
      targets: [],
      immediates: [0, 0],
      stated: Type.Void,
      signature: undefined,
      layout: undefined,
      landing: undefined,
    };
    this.readOperands(inst);
    this.places.accept(position);
    if (!this.atEndOfLine()) throw lexer.expected("the end of the line");
    block.insts.push(inst);
    this.size += Math.max(results.length, 1);
  }

  private readVariable(position: number): BodySyntax["variables"][number] {
    const { lexer } = this;
    const isValue = lexer.accept("value");
    const holder = lexer.at("at") && !isValue ? undefined : this.readOperand();
    this.places.accept(position);
    if (this.places.variable(position) === undefined)
      throw lexer.expected(`a place and a variable, as in at "a.c":1 is !0`);
    return { position, holder, isValue };
  }

  private readHeader(name: Word): BlockSyntax {
    const { lexer } = this;
    const params = this.readList("(", ")", () => {
      const param = this.readWord(Token.Local, "%", "a parameter such as %x: i32");
      lexer.expect(":");
      return { name: param, type: readType(lexer), facts: this.readFacts(Opcode.Param) };
    });
    const label = lexer.accept("label") ? readSymbol(lexer, this.module) : undefined;
    lexer.expect(":");
    return { name, params, label, insts: [] };
  }

  private readOperands(inst: InstSyntax): void {
    const { lexer } = this;
    const { opcode, operands, targets } = inst;
    const { keywords = [], operands: patterns, R } = formOf(opcode);
    for (let index = keywords.length - 1; index >= 0; index--)
      inst.immediates[index] = this.readKeyword(keywords[index]);
    if (R !== undefined && !has(opcode, Trait.Converts)) inst.stated = readType(lexer);
    if (opcode === Opcode.VaStruct) {
      inst.layout = readLayout(lexer);
      lexer.expect(",");
    }
    for (let index = 0; index < patterns.length; index++) {
      if (this.atEndOfLine()) {
        const takes = `${mnemonic(opcode)} takes ${counted(patterns.length, "operand")}`;
        throw lexer.error(`${takes}, but has ${index}`, inst.position);
      }
      if (index > 0) lexer.expect(",");
      operands.push(this.readOperand());
    }
    if (has(opcode, Trait.Converts)) {
      lexer.expect("to");
      inst.stated = readType(lexer);
    }
    switch (opcode) {
      case Opcode.Alloca:
        lexer.expect("align");
        inst.immediates[0] = readAlignment(lexer);
        break;
      case Opcode.Call:
        this.readCall(inst);
        break;
      case Opcode.Return:
        if (this.atEndOfLine() || lexer.at("at")) break;
        do operands.push(this.readOperand());
        while (lexer.accept(","));
        break;
      case Opcode.Jump:
        targets.push(this.readTarget());
        break;
      case Opcode.BrIf:
      case Opcode.BrIndirect:
        while (lexer.accept(",")) targets.push(this.readTarget());
        break;
      case Opcode.Switch:
        lexer.expect(",");
        lexer.expect("default");
        targets.push(this.readArm());
        while (lexer.accept(",")) {
          if (!lexer.at("[")) throw lexer.expected("cases such as [1, 2]");
          targets.push(this.readArm());
        }
        break;
      default:
        if (allowedFacts(opcode) !== 0) inst.immediates[1] = this.readFacts(opcode);
    }
  }

  private readCall(inst: InstSyntax): void {
    const { lexer } = this;
    inst.operands.push(this.readOperand());
    if (!lexer.at("(")) throw lexer.expected("'('");
    for (const arg of this.readList("(", ")", () => this.readOperand())) inst.operands.push(arg);
    if (!lexer.startsLine && lexer.accept("as")) inst.signature = readSignature(lexer);
    for (const [word, flag] of CALL_WORDS) if (!lexer.startsLine && lexer.accept(word)) inst.immediates[1] |= flag;
    if (!lexer.startsLine && lexer.accept("catch"))
      inst.landing = readLanding(lexer, () => readSymbol(lexer, this.module));
  }

  private readKeyword({ description, words }: Keyword): number {
    const { lexer } = this;
    const index = lexer.is(Token.Word) ? words.indexOf(lexer.text) : -1;
    if (index === -1) throw lexer.expected(`${description} (${words.join(", ")})`);
    lexer.advance();
    return index;
  }

  private readOperand(): Operand {
    const { lexer } = this;
    const type = acceptType(lexer);
    const { position, text } = lexer;
    if (lexer.is(Token.Global)) {
      const symbol = readSymbol(lexer, this.module);
      return { kind: "symbol", text, position, type, symbol, offset: lexer.readOffset(-MAX_INT32 - 1, MAX_INT32) };
    }
    if (lexer.at("[")) {
      const lanes = this.readList("[", "]", () => this.readLane());
      return { kind: "literal", text: `[${lanes.join(", ")}]`, position, type, symbol: undefined, offset: 0 };
    }
    const sigil = lexer.is(Token.Local) ? "%" : lexer.is(Token.Dollar) ? "$" : "";
    if (sigil === "" && !atLiteral(lexer)) throw lexer.expected("an operand");
    lexer.advance();
    return {
      kind: sigil === "" ? "literal" : "name",
      text: sigil + text,
      position,
      type,
      symbol: undefined,
      offset: 0,
    };
  }

  private readLane(): string {
    const { lexer } = this;
    const { text } = lexer;
    if (!atLiteral(lexer)) throw lexer.expected("a number");
    lexer.advance();
    return text;
  }

  private readFacts(opcode: Opcode): Fact {
    const { lexer } = this;
    let facts = Fact.None;
    while (!lexer.startsLine && lexer.is(Token.Word)) {
      const fact = lexer.at("region") ? PLACE : FACT_WORDS.get(lexer.text);
      if (fact === undefined) break;
      if ((fact & allowedFacts(opcode) & ~facts) !== fact)
        throw lexer.error(`'${lexer.text}' is repeated, or does not apply to a ${mnemonic(opcode)}`);
      lexer.advance();
      facts |= fact === PLACE ? this.readPlace() : fact;
    }
    return facts;
  }

  private readPlace(): Fact {
    const { lexer } = this;
    const region = lexer.readInteger(1, MAX_REGION);
    return inRegion(region, !lexer.startsLine && lexer.accept("field") ? lexer.readInteger(1, MAX_FIELD) : 0);
  }

  private readArm(): TargetSyntax {
    const cases = this.readList("[", "]", () => this.readWord(Token.Number, "", "an integer"));
    this.lexer.expect(":");
    return this.readTarget(cases);
  }

  private readTarget(cases: readonly Word[] = []): TargetSyntax {
    const { lexer } = this;
    const block = this.readWord(Token.Word, "", "a block's name");
    const args = this.readList("(", ")", () => this.readOperand());
    const weight = !lexer.startsLine && lexer.accept("weight") ? lexer.readInteger(0, MAX_INT32) : 0;
    return { block, args, cases, weight };
  }

  /** A list between brackets. With no opening bracket, it is empty. */
  private readList<T>(open: string, close: string, readItem: () => T): T[] {
    const { lexer } = this;
    const items: T[] = [];
    if (!lexer.accept(open) || lexer.accept(close)) return items;
    do items.push(readItem());
    while (lexer.accept(","));
    if (!lexer.accept(close)) throw lexer.expected(`',' or '${close}'`);
    return items;
  }

  private readWord(token: Token, sigil: string, what: string): Word {
    const { position } = this.lexer;
    return { text: sigil + this.lexer.read(token, what), position };
  }

  private atEndOfLine(): boolean {
    return this.lexer.startsLine || this.lexer.at("}");
  }
}

/** Reads the text of spec/04-mir.md. */
import type { Interner, Name, Source } from "@rucc/base";
import { FUNCTION_TOO_LARGE, highHalf, isPowerOfTwo, Lexer, lowHalf, MAX_FUNCTION_SIZE } from "@rucc/base/internal";
import { Policy, readLanding, Token, use } from "@rucc/base/internal";
import { type Convention, type InstForm } from "@rucc/target";
import { endsBlock, Flow, type InstructionSet } from "@rucc/target/internal";
import { AddressKind } from "./address.ts";
import type { StackMap } from "./annotations.ts";
import { type Inst, NO_INST, Role } from "./insts.ts";
import { type Block, MachineFunc, MAX_BLOCK_ALIGN, MAX_FREQUENCY, MAX_POPPED_SIZE } from "./machine-func.ts";
import { OperandParser, type WrittenOperand, type WrittenReg } from "./operand-parser.ts";

/** The machine that a text is for. */
export interface MachineDescription {
  readonly instructions: InstructionSet;
  readonly convention: Convention;
  /** Those that a function or a call may name. */
  readonly conventions?: readonly Convention[];
}

/** Reads a text that holds one function. */
export function parseFunc(source: Source, names: Interner, machine: MachineDescription): MachineFunc {
  const lexer = new Lexer(source);
  lexer.expect("mfunc");
  const func = parseBody(lexer, lexer.readGlobal(names), names, machine);
  if (!lexer.is(Token.End)) throw lexer.expected("the end of the file");
  return func;
}

/** Reads a function from its opening brace to its closing one. */
export function parseBody(lexer: Lexer, name: Name, names: Interner, machine: MachineDescription): MachineFunc {
  const func = new MachineFunc(name, machine.instructions, machine.convention);
  return new Parser(lexer, names, func, machine.conventions ?? [machine.convention]).body();
}

interface WrittenEdge {
  readonly from: Block;
  readonly target: string;
  readonly position: number;
  readonly args: readonly WrittenReg[];
}

const SIZE_MAX = 0x3fff_ffff;

/** The fewest and the most successors that each kind of terminator has. */
const SUCCESSORS = new Map([
  [Flow.Jump, [1, 1]],
  [Flow.Branch, [2, 2]],
  [Flow.Indirect, [0, Infinity]],
]);

class Parser {
  private readonly lexer: Lexer;
  private readonly names: Interner;
  private readonly func: MachineFunc;
  private readonly conventions: readonly Convention[];
  private readonly operands: OperandParser;
  private readonly blocks = new Map<string, Block>();
  /** Edges wait until every block's parameters are known. */
  private readonly edges: WrittenEdge[] = [];
  private instCount = 0;
  /** Whether the block so far has a call that catches. */
  private catches = false;

  constructor(lexer: Lexer, names: Interner, func: MachineFunc, conventions: readonly Convention[]) {
    this.conventions = conventions;
    this.lexer = lexer;
    this.names = names;
    this.func = func;
    this.operands = new OperandParser(lexer, names, func);
  }

  body(): MachineFunc {
    const { lexer, func } = this;
    func.source = lexer.source;
    func.start = lexer.position;
    lexer.expect("{");
    func.allocated = !lexer.accept("virtual");
    if (!func.allocated) this.frameFacts();
    while (lexer.accept("!")) {
      if (lexer.accept("pops")) func.poppedSize = this.argumentSize();
      else if (lexer.accept("type"))
        func.caughtTypes.push(lexer.accept("any") ? undefined : lexer.readGlobal(this.names));
      else throw lexer.expected("'pops' or 'type'");
    }
    do this.block();
    while (!lexer.accept("}"));
    for (const edge of this.edges) this.addEdge(edge);
    return func;
  }

  private frameFacts(): void {
    const { lexer, func } = this;
    while (lexer.accept(`slot${func.slots.length}`)) {
      lexer.expect("size");
      const size = lexer.readInteger(0, SIZE_MAX);
      lexer.expect("align");
      func.createSlot(size, this.alignment(func.convention.stackAlign), !lexer.startsLine && lexer.accept("roots"));
    }
    if (lexer.accept("outgoing")) func.outgoingSize = lexer.readInteger(0, SIZE_MAX);
    if (lexer.accept("guarded")) func.guardedCount = lexer.readInteger(0, func.slots.length);
    func.dynamicStack = lexer.accept("dynamic_stack");
    func.framePointer = lexer.accept("frame_pointer");
    func.returnsTwice = lexer.accept("returns_twice");
    func.reusesIncoming = lexer.accept("reuses_incoming");
    if (lexer.accept("convention")) func.convention = this.convention();
  }

  private convention(): Convention {
    const convention = this.conventions.find(({ name }) => this.lexer.accept(name));
    if (convention === undefined) throw this.lexer.expected("a calling convention");
    return convention;
  }

  private alignment(most: number): number {
    if (!isPowerOfTwo(Number(this.lexer.text))) throw this.lexer.expected("a power of two");
    return this.lexer.readInteger(1, most);
  }

  private block(): void {
    const { lexer, func } = this;
    if (this.blocks.has(lexer.text)) throw lexer.error(`${lexer.text} is defined twice`);
    const block = func.createBlock();
    this.blocks.set(lexer.read(Token.Word, "a block"), block);
    func.placeBlock(block);
    this.catches = false;
    this.parenthesised(() => {
      const param = this.operands.readReg();
      lexer.expect(":");
      const regClass = func.instructions.registers.classes.findIndex(({ name }) => lexer.accept(name));
      if (regClass === -1) throw lexer.expected("a register class");
      func.appendParam(block, this.operands.resolve(param, regClass));
    });
    if (!func.allocated && lexer.accept("frequency")) func.setFrequency(block, lexer.readInteger(1, MAX_FREQUENCY));
    if (func.allocated && lexer.accept("align")) func.setAlign(block, this.alignment(MAX_BLOCK_ALIGN));
    lexer.expect(":");
    while (lexer.accept("label")) func.addLabel(block, lexer.readGlobal(this.names));
    while (!endsBlock(func.form(this.inst(block)).flow));

    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      if (func.addressKind(inst) === AddressKind.Table && !func.tables.has(block)) {
        throw lexer.error("this block's terminator has no table", func.position(inst));
      }
    }
  }

  /** Reads the list in parentheses that blocks and edges may have before allocation. */
  private parenthesised<T>(item: () => T): T[] {
    const items: T[] = [];
    if (this.func.allocated || !this.lexer.accept("(")) return items;
    do items.push(item());
    while (this.lexer.accept(","));
    this.lexer.expect(")");
    return items;
  }

  private inst(block: Block): Inst {
    const { lexer, func, operands } = this;
    const { position } = lexer;
    if (++this.instCount > MAX_FUNCTION_SIZE) throw lexer.error(FUNCTION_TOO_LARGE, func.start);
    const written: WrittenOperand[] = [];
    if (operands.atOperand()) {
      do written.push(operands.readOperand(true));
      while (lexer.accept(","));
      lexer.expect("=");
    }
    const form = this.form();
    const inst = func.createInst(form, position);
    func.insertInst(inst, block);

    let more = !lexer.startsLine && !lexer.at("!");
    for (; more && operands.atOperand(); more = lexer.accept(",")) written.push(operands.readOperand(false));
    operands.addOperands(form, written, position);
    const expect = (what: string, read: () => void): void => {
      if (!more) throw lexer.error(`${form.name} needs ${what}`, position);
      read();
      more = lexer.accept(",");
    };
    if (form.hasAddress) {
      expect("an address", () => {
        func.addAddress(operands.readAddress());
      });
    }
    if (form.immediate) {
      const { min, max } = form.immediate;
      expect("an immediate", () => {
        const start = lexer.position;
        const value = lexer.readBigInt();
        if (value < min || value > max) throw lexer.error(`expected an immediate from ${min} to ${max}`, start);
        func.setImmediate(inst, lowHalf(value), highHalf(value));
      });
    }
    if (form.hasSymbol) {
      expect("a symbol", () => {
        func.setSymbol(inst, lexer.readGlobal(this.names));
      });
    }
    if (SUCCESSORS.has(form.flow)) this.successors(block, form, more, position);
    else if (more) throw lexer.error(`${form.name} has no more operands`);

    if (this.catches && form.flow !== Flow.Next && form.flow !== Flow.Jump)
      throw lexer.error("a call that catches must be the last in a block that ends in a jump", position);
    while (!lexer.startsLine && lexer.accept("!")) this.note(inst, form);
    const hasRoots = written.at(0)?.constraint === use(Policy.Stack);
    if (hasRoots && !func.collects(inst)) throw lexer.error("a call with operands on the stack needs !roots", position);
    if (!lexer.startsLine) throw lexer.expected("the end of the line");
    return inst;
  }

  private note(inst: Inst, { flow }: InstForm): void {
    const { lexer, func } = this;
    if (flow === Flow.Call && lexer.accept("catch")) {
      const landing = readLanding(lexer, () => lexer.readGlobal(this.names));
      func.landings.set(inst, landing);
      this.catches = true;
    } else if (flow === Flow.Call && lexer.accept("roots")) {
      func.safepoints.set(inst, func.allocated ? this.stackMap() : undefined);
    } else if (func.allocated) {
      const role = [Role.Prologue, Role.Epilogue, Role.Handover].find((each) => lexer.accept(Role[each].toLowerCase()));
      if (role === undefined) throw lexer.expected("'prologue', 'epilogue' or 'handover'");
      func.setRole(inst, role);
    } else if (flow === Flow.Return && lexer.accept("stages")) func.stagedSizes.set(inst, this.argumentSize());
    else if (flow === Flow.Call) func.foreignCalls.set(inst, this.convention());
    else throw lexer.expected("the end of the line");
  }

  private stackMap(): StackMap {
    const { lexer } = this;
    const base = this.operands.physical(lexer.position, lexer.read(Token.Dollar, "a register"));
    const runs: [number, number][] = [];
    lexer.expect("[");
    do {
      const displacement = lexer.readInteger(-SIZE_MAX, SIZE_MAX);
      lexer.expect("*");
      runs.push([displacement, lexer.readInteger(0, SIZE_MAX)]);
    } while (lexer.accept(","));
    lexer.expect("]");
    return { base, runs };
  }

  private argumentSize(): number {
    if (Number(this.lexer.text) % this.func.platform.stackAlign !== 0) throw this.lexer.expected("a multiple of 16");
    return this.lexer.readInteger(0, MAX_POPPED_SIZE);
  }

  private form(): InstForm {
    const { lexer, func } = this;
    const prefix = `${func.instructions.prefix}.`;
    if (!lexer.is(Token.Word) || !lexer.text.startsWith(prefix)) {
      throw lexer.expected("an instruction, as the block has no terminator yet");
    }
    const form = func.instructions.find(lexer.text.slice(prefix.length));
    if (form === undefined) throw lexer.error(`there is no instruction ${lexer.text}`);
    if (form.pseudo && func.allocated) throw lexer.error(`${lexer.text} exists only before allocation`);
    lexer.advance();
    return form;
  }

  private successors(from: Block, form: InstForm, any: boolean, start: number): void {
    const { lexer } = this;
    let count = 0;
    let more = any;
    for (; more && !(form.flow === Flow.Indirect && lexer.at("table")); more = lexer.accept(","), count++) {
      const { position } = lexer;
      const target = lexer.read(Token.Word, "a block");
      this.edges.push({ from, target, position, args: this.parenthesised(() => this.operands.readReg()) });
    }
    const [min, max] = this.catches ? [2, 2] : (SUCCESSORS.get(form.flow) ?? [0, 0]);
    if (count < min || count > max) throw lexer.error(`${form.name} goes to ${min} blocks, not ${count}`, start);
    if (!more) return;
    lexer.expect("table");
    lexer.expect("[");
    const table: number[] = [];
    do table.push(lexer.readInteger(0, count - 1));
    while (lexer.accept(","));
    lexer.expect("]");
    this.func.tables.set(from, table);
  }

  private addEdge({ from, target, position, args }: WrittenEdge): void {
    const { func, lexer } = this;
    const block = this.blocks.get(target);
    if (block === undefined) throw lexer.error(`${target} is not defined`, position);
    if (args.length !== func.paramCount(block)) {
      throw lexer.error(
        `${target} takes ${func.paramCount(block)} arguments, but this passes ${args.length}`,
        position,
      );
    }
    func.addEdge(from, block);
    args.forEach((arg, index) => {
      func.addEdgeArg(this.operands.resolve(arg, func.classOf(func.param(block, index))));
    });
  }
}

/** Writes functions and data as text for GNU as. */
import { CompileError, type Interner, type Name } from "@rucc/base";
import { formatGlobal, formatOffset } from "@rucc/base/internal";
import { type Block, type MachineFunc, NO_BLOCK, NO_INST } from "@rucc/mir";
import type { SectionKind, SymbolFacts } from "@rucc/object";
import { Flow, x86_64 } from "@rucc/target";
import { COND_NAMES } from "@rucc/target/internal";
import { type Data, dataSection, type Emitter, functionAlign, type FunctionPlacement } from "./emitter.ts";
import { functionSection, type Initializer, initializerSection, READ_ONLY } from "./emitter.ts";
import type { SectionChoice, SymbolLookup } from "./emitter.ts";
import { ALWAYS, emitJumps } from "./x86_64/jumps.ts";
import { formatInst, type Labels } from "./x86_64/syntax.ts";
import { Unwinder, type UnwindSink } from "./x86_64/unwind.ts";

const SECTION_ATTRIBUTES: Record<SectionKind, string> = {
  code: '"ax",@progbits',
  constant: '"a",@progbits',
  data: '"aw",@progbits',
  zero: '"aw",@nobits',
  "thread-data": '"awT",@progbits',
  "thread-zero": '"awT",@nobits',
  constructors: '"aw",@init_array',
  destructors: '"aw",@fini_array',
  unwind: '"a",@unwind',
};

const BYTES_PER_LINE = 64;
/** What the assembler would not take as part of a name even in quotes, and bytes that are not UTF-8. */
const UNQUOTABLE = /[\p{Cc}"\\@\uFFFD]/u;
/** Names that are the assembler's own. */
const RESERVED = /^(\.L|%|\*|\.(text|data|bss|rodata|tdata|tbss|eh_frame)?$)/;

export class TextEmitter implements Emitter<string> {
  private readonly names: Interner;
  private readonly lookup: SymbolLookup;
  private readonly lines: string[] = [];
  private readonly spellings = new Map<Name, string>();
  private readonly defined = new Set<Name>();
  private readonly literals = new Map<bigint, string>();
  private currentSection = "";
  private labelCount = 0;

  constructor(names: Interner, lookup: SymbolLookup = () => undefined) {
    this.names = names;
    this.lookup = lookup;
  }

  addFunction(func: MachineFunc, placement: FunctionPlacement): void {
    if (!func.allocated) throw new TypeError("the function still has virtual registers");
    this.lines.push("");
    this.switchTo(functionSection(placement));
    this.line(`.balign\t${functionAlign(func, placement)}, 0xcc`);
    const name = this.declare(placement.symbol);
    this.lines.push(`${name}:`);
    this.line(".cfi_startproc");
    const blockLabels = new Map<Block, string>();
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      blockLabels.set(block, `.L${this.labelCount++}`);
    }
    const labelOf = (block: Block): string => blockLabels.get(block) ?? "";
    const unwinder = new Unwinder(this.unwindDirectives());
    for (const block of blockLabels.keys()) this.addBlock(func, block, labelOf, unwinder);
    this.line(".cfi_endproc");
    this.line(`.size\t${name}, .-${name}`);

    for (const block of blockLabels.keys()) {
      const entries = func.tables.get(block);
      if (entries === undefined) continue;
      const table = `${labelOf(block)}.table`;
      this.switchTo(READ_ONLY);
      this.line(".balign\t4");
      this.lines.push(`${table}:`);
      for (const edge of entries) this.line(`.long\t${labelOf(func.successor(block, edge))}-${table}`);
    }
  }

  private addBlock(func: MachineFunc, block: Block, labelOf: (block: Block) => string, unwinder: Unwinder): void {
    const labels: Labels = {
      symbol: (name) => this.spell(name),
      table: () => `${labelOf(block)}.table`,
      literal: (bits) => {
        if (!this.literals.has(bits)) this.literals.set(bits, `.L${this.labelCount++}`);
        return this.literals.get(bits) ?? "";
      },
    };
    const jump = (cond: number, target: Block): void => {
      this.line(`${cond === ALWAYS ? "jmp" : `j${COND_NAMES[cond]}`}\t${labelOf(target)}`);
    };
    if (func.align(block) > 1) this.line(`.balign\t${func.align(block)}`);
    this.lines.push(`${labelOf(block)}:`);
    for (const name of func.labels.get(block) ?? []) this.lines.push(`${this.spell(name)}:`);
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      const form = x86_64.INSTRUCTIONS.forms[func.form(inst).id];
      if (form.flow === Flow.Jump || form.flow === Flow.Branch) emitJumps(func, block, form, { jump });
      else if (form.mnemonic !== "") this.line(formatInst(func, inst, form, labels));
      if (inst !== func.lastInst(func.lastBlock)) unwinder.after(func, inst);
    }
  }

  private unwindDirectives(): UnwindSink {
    const directive =
      (name: string) =>
      (...operands: number[]): void => {
        this.line(`.cfi_${name} ${operands.join(", ")}`.trimEnd());
      };
    return {
      defineCfa: directive("def_cfa"),
      defineCfaRegister: directive("def_cfa_register"),
      defineCfaOffset: directive("def_cfa_offset"),
      rememberState: directive("remember_state"),
      restoreState: directive("restore_state"),
      saved: (reg, depth) => {
        directive("offset")(reg, -depth);
      },
    };
  }

  addData(data: Data): void {
    this.lines.push("");
    const name = this.declare(data.symbol);
    if (data.symbol.linkage === "common") {
      this.line(`.comm\t${name}, ${data.size}, ${data.align}`);
      return;
    }
    this.switchTo(dataSection(data));
    if (data.align > 1) this.line(`.balign\t${data.align}`);
    this.lines.push(`${name}:`);
    let done = 0;
    for (const { offset, size, symbol, addend, base } of data.relocations) {
      this.addBytes(data.bytes, done, offset);
      const less = base === undefined ? "" : `-${this.spell(base.name, base)}`;
      this.line(`${size === 4 ? ".long" : ".quad"}\t${this.spell(symbol.name, symbol)}${less}${formatOffset(addend)}`);
      done = offset + size;
    }
    this.addBytes(data.bytes, done, data.size);
    this.line(`.size\t${name}, ${data.size}`);
  }

  private addBytes(bytes: Uint8Array, start: number, end: number): void {
    const stored = bytes.subarray(start, end);
    const length = stored.findLastIndex((byte) => byte !== 0) + 1;
    for (let offset = 0; offset < length; offset += BYTES_PER_LINE) {
      const text = Array.from(stored.subarray(offset, Math.min(offset + BYTES_PER_LINE, length)), escapeByte).join("");
      this.line(`.ascii\t"${text}"`);
    }
    if (start + length < end) this.line(`.zero\t${end - start - length}`);
  }

  addAlias(symbol: SymbolFacts, target: SymbolFacts, offset: number): void {
    this.line(`.set\t${this.declare(symbol)}, ${this.spell(target.name, target)}${formatOffset(offset)}`);
  }

  addInitializer(initializer: Initializer): void {
    this.switchTo(initializerSection(initializer));
    this.line(".balign\t8");
    this.line(`.quad\t${this.spell(initializer.symbol.name, initializer.symbol)}`);
  }

  finish(): string {
    this.lines.push("");
    for (const [bits, label] of this.literals) {
      this.switchTo(READ_ONLY);
      this.line(".balign\t8");
      this.lines.push(`${label}:`);
      this.line(`.quad\t0x${BigInt.asUintN(64, bits).toString(16)}`);
    }
    for (const [name, spelling] of this.spellings) {
      const facts = this.defined.has(name) ? undefined : this.lookup(name);
      if (facts?.linkage === "weak") this.line(`.weak\t${spelling}`);
      if (facts !== undefined && facts.visibility !== "default") this.line(`.${facts.visibility}\t${spelling}`);
    }
    this.line('.section\t.note.GNU-stack,"",@progbits');
    return `${this.lines.slice(1).join("\n")}\n`;
  }

  /** Says what a symbol that is about to be defined is, and returns its spelling. */
  private declare(facts: SymbolFacts): string {
    const name = this.spell(facts.name, facts);
    this.defined.add(facts.name);
    if (facts.linkage === "external") this.line(`.globl\t${name}`);
    if (facts.linkage === "weak") this.line(`.weak\t${name}`);
    if (facts.visibility !== "default") this.line(`.${facts.visibility}\t${name}`);
    if (facts.linkage !== "private")
      this.line(`.type\t${name}, ${facts.kind === "function" ? "@function" : "@object"}`);
    return name;
  }

  private spell(name: Name, known?: SymbolFacts): string {
    let spelling = this.spellings.get(name);
    if (spelling === undefined) {
      const text = this.names.text(name);
      const isPrivate = (known ?? this.lookup(name))?.linkage === "private";
      if (UNQUOTABLE.test(text) || (!isPrivate && RESERVED.test(text))) {
        throw new CompileError(
          `${formatGlobal(this.names, name)} cannot be written in assembly; write an object instead`,
        );
      }
      // Our own labels have a digit after the .L, so the two cannot meet.
      this.spellings.set(name, (spelling = quoteName(isPrivate ? `.L_${text}` : text)));
    }
    return spelling;
  }

  private switchTo({ name, kind }: SectionChoice): void {
    if (UNQUOTABLE.test(name))
      throw new CompileError(`section ${name} cannot be written in assembly; write an object instead`);
    if (name !== this.currentSection) this.line(`.section\t${quoteName(name)},${SECTION_ATTRIBUTES[kind]}`);
    this.currentSection = name;
  }

  private line(text: string): void {
    this.lines.push(`\t${text}`);
  }
}

function quoteName(name: string): string {
  return /^[a-z_.][\w.]*$/i.test(name) ? name : `"${name}"`;
}

function escapeByte(byte: number): string {
  const character = String.fromCharCode(byte);
  return /[ !#-[\]-~]/.test(character) ? character : `\\${byte.toString(8).padStart(3, "0")}`;
}

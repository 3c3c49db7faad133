/** Writes the text of spec/04-mir.md. Blocks and virtual registers are numbered in order of appearance. */
import type { Interner, Mark } from "@rucc/base";
import {
  detailOf,
  formatGlobal,
  formatLanding,
  isDef,
  isThroughout,
  joinHalves,
  Policy,
  policyOf,
} from "@rucc/base/internal";
import type { PhysReg } from "@rucc/target";
import { ADDRESS_WORDS, AddressKind, INDEX_WORDS } from "./address.ts";
import { type Inst, NO_INST, NO_REG, Role, type VReg } from "./insts.ts";
import { type Block, type MachineFunc, NO_BLOCK } from "./machine-func.ts";

export function printFunc(func: MachineFunc, names: Interner, mark?: Mark): string {
  return `mfunc ${formatGlobal(names, func.name)} ${printBody(func, names, mark)}`;
}

/** The function from its opening brace on. */
export function printBody(func: MachineFunc, names: Interner, mark: Mark = (_, name) => name): string {
  return new Printer(func, names, mark).body();
}

class Printer {
  private readonly func: MachineFunc;
  private readonly names: Interner;
  private readonly mark: Mark;
  private readonly blockNames = new Map<Block, string>();
  private readonly vregNumbers = new Map<VReg, number>();

  constructor(func: MachineFunc, names: Interner, mark: Mark) {
    this.mark = mark;
    this.func = func;
    this.names = names;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      this.blockNames.set(block, `block${this.blockNames.size}`);
    }
  }

  body(): string {
    const { allocated, poppedSize, caughtTypes } = this.func;
    const facts = allocated ? [] : this.frameFacts();
    if (poppedSize > 0) facts.push(`!pops ${poppedSize}`);
    for (const type of caughtTypes) facts.push(`!type ${type === undefined ? "any" : formatGlobal(this.names, type)}`);
    const blocks = Array.from(this.blockNames.keys(), (block) => this.block(block));
    return `{\n${facts.map((fact) => `    ${fact}\n`).join("")}${blocks.join("\n")}}\n`;
  }

  private frameFacts(): string[] {
    const { func } = this;
    const facts = ["virtual"];
    for (const [slot, { size, align, holdsRoots }] of func.slots.entries())
      facts.push(`slot${slot} size ${size} align ${align}${holdsRoots ? " roots" : ""}`);
    if (func.outgoingSize > 0) facts.push(`outgoing ${func.outgoingSize}`);
    if (func.guardedCount > 0) facts.push(`guarded ${func.guardedCount}`);
    if (func.dynamicStack) facts.push("dynamic_stack");
    if (func.framePointer) facts.push("frame_pointer");
    if (func.returnsTwice) facts.push("returns_twice");
    if (func.reusesIncoming) facts.push("reuses_incoming");
    if (func.convention !== func.platform) facts.push(`convention ${func.convention.name}`);
    return facts;
  }

  private block(block: Block): string {
    const { func } = this;
    const header = this.withArguments(block, (index) => {
      const param = func.param(block, index);
      return `${this.reg(param)}: ${func.instructions.registers.classes[func.classOf(param)].name}`;
    });
    const frequency = func.frequency(block) === 1 ? "" : ` frequency ${func.frequency(block)}`;
    const align = func.align(block) === 1 ? "" : ` align ${func.align(block)}`;
    let text = `${header}${func.allocated ? align : frequency}:\n`;
    for (const label of func.labels.get(block) ?? []) text += `    label ${formatGlobal(this.names, label)}\n`;
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      text += `    ${this.inst(inst, block)}\n`;
    }
    return text;
  }

  private withArguments(block: Block, argument: (index: number) => string): string {
    const length = this.func.allocated ? 0 : this.func.paramCount(block);
    const list = Array.from({ length }, (_, index) => argument(index)).join(", ");
    return `${this.blockNames.get(block) ?? "unplaced"}${length === 0 ? "" : `(${list})`}`;
  }

  private inst(inst: Inst, block: Block): string {
    const { func } = this;
    const form = func.form(inst);
    const results: string[] = [];
    const inputs: string[] = [];
    const end = func.firstListedOperand(inst) + form.operands.length;
    for (let operand = func.firstOperand(inst); operand < end; operand++) {
      (isDef(func.constraint(operand)) ? results : inputs).push(this.operand(operand));
    }
    if (form.hasAddress) inputs.push(this.address(inst));
    if (form.immediate) inputs.push(`${joinHalves(func.immediateLow(inst), func.immediateHigh(inst))}`);
    if (form.hasSymbol) inputs.push(formatGlobal(this.names, func.symbol(inst)));
    const parts = [`${func.instructions.prefix}.${form.name}`];
    if (results.length > 0) parts.unshift(results.join(", "), "=");
    const all = inst === func.lastInst(block) ? inputs.concat(this.edges(block)) : inputs;
    if (all.length > 0) parts.push(all.join(", "));
    return [...parts, ...this.notes(inst).map((note) => `!${note}`)].join(" ");
  }

  private notes(inst: Inst): string[] {
    const { func, names } = this;
    const notes = func.role(inst) === Role.Body ? [] : [Role[func.role(inst)].toLowerCase()];
    const [convention, staged] = func.allocated ? [] : [func.foreignCalls.get(inst), func.stagedSizes.get(inst)];
    const [landing, map] = [func.landings.get(inst), func.safepoints.get(inst)];
    if (convention !== undefined) notes.push(convention.name);
    if (staged !== undefined) notes.push(`stages ${staged}`);
    if (landing !== undefined) notes.push(formatLanding(landing, (name) => formatGlobal(names, name)));
    if (map !== undefined)
      notes.push(`roots ${this.physical(map.base)} [${map.runs.map((run) => run.join(" * ")).join(", ")}]`);
    else if (func.collects(inst)) notes.push("roots");
    return notes;
  }

  private edges(block: Block): string[] {
    const { func } = this;
    const edges = Array.from({ length: func.successorCount(block) }, (_, edge) =>
      this.withArguments(func.successor(block, edge), (index) => this.reg(func.edgeArg(block, edge, index))),
    );
    const table = func.tables.get(block);
    return table === undefined ? edges : [...edges, `table [${table.join(", ")}]`];
  }

  private operand(operand: number): string {
    const constraint = this.func.constraint(operand);
    const timing = isThroughout(constraint) ? (isDef(constraint) ? "early " : "late ") : "";
    const reg = `${timing}${this.operandReg(operand)}`;
    if (policyOf(constraint) === Policy.Fixed) return `${reg}(${this.physical(detailOf(constraint))})`;
    if (policyOf(constraint) === Policy.Stack) return `${reg}(stack)`;
    return policyOf(constraint) === Policy.Reuse ? `${reg}(reuse ${detailOf(constraint)})` : reg;
  }

  private address(inst: Inst): string {
    const { func } = this;
    const displacement = func.displacement(inst);
    let text = this.base(inst);
    if (func.scale(inst) !== 0) {
      const index = `${INDEX_WORDS[func.indexWidth(inst)]} ${this.operandReg(func.indexOperand(inst))}`.trimStart();
      text += ` + ${index}*${func.scale(inst)}`;
    }
    if (displacement !== 0) text += displacement > 0 ? ` + ${displacement}` : ` - ${-displacement}`;
    return `[${text}]`;
  }

  private base(inst: Inst): string {
    const { func } = this;
    const kind = func.addressKind(inst);
    const reference = func.reference(inst);
    const word = ADDRESS_WORDS.get(kind) ?? "";
    switch (kind) {
      case AddressKind.Register:
        return this.operandReg(func.baseOperand(inst));
      case AddressKind.Fixed:
        return this.physical(reference);
      case AddressKind.Slot:
        return `slot${reference}`;
      case AddressKind.Symbol:
      case AddressKind.Got:
      case AddressKind.Tls:
        return `${word} ${formatGlobal(this.names, func.symbol(inst))}`.trimStart();
      case AddressKind.Literal:
        return `${word} 0x${func.literal(reference).toString(16)}`;
      default:
        return word;
    }
  }

  private operandReg(operand: number): string {
    const { func } = this;
    if (!func.allocated) return this.reg(func.vreg(operand));
    const name = policyOf(func.constraint(operand)) === Policy.Stack ? "slot" : this.physical(func.reg(operand));
    return func.vreg(operand) === NO_REG ? name : this.mark(func.vreg(operand), name);
  }

  private reg(reg: VReg): string {
    const number = this.vregNumbers.get(reg) ?? this.vregNumbers.size;
    this.vregNumbers.set(reg, number);
    return this.mark(reg, `%${number}`);
  }

  private physical(reg: PhysReg): string {
    return `$${this.func.instructions.registers.name(reg)}`;
  }
}

/**
 * Prints IR as text. The result depends on the layout and never on ids. IR that does not verify prints too, for
 * debugging: a value or block that is not in the layout is a `?`.
 */
import type { Interner, Mark } from "@rucc/base";
import { formatGlobal, formatLanding, formatOffset } from "@rucc/base/internal";
import { allowedFacts, formatFacts } from "../facts.ts";
import { formOf, has, mnemonic, Trait } from "../form.ts";
import type { Edge, Func } from "../func.ts";
import { type Module, requireModule } from "../module.ts";
import { type Block, type Inst, NO_BLOCK, NO_INST, NO_VALUE, type Value } from "../nodes.ts";
import { Opcode } from "../opcode.ts";
import { type Param, sameSignature, signatureOfCall } from "../signature.ts";
import { Type, typeName } from "../type.ts";
import type { PlacePrinter } from "./debug.ts";
import { formatLayout } from "./layout.ts";
import { formatLiteral } from "./literal.ts";
import { formatAttributes, printDeclarations } from "./print-declarations.ts";
import { CALL_WORDS, formatHeader, formatSignature } from "./signature.ts";

const INDENT = "    ";

export function printModule(module: Module): string {
  requireModule("printModule", module);
  return printDeclarations(module, {
    format: "rir",
    keyword: "func",
    printBody: (definition, places) => new FuncPrinter(definition.load(), module.names).body(places),
  });
}

export function printFunc(func: Func, names: Interner, mark?: Mark): string {
  const head = `func ${formatHeader(formatGlobal(names, func.symbol.name), func.signature)}`;
  return `${formatAttributes(func.symbol, names)}${head} ${new FuncPrinter(func, names, mark).body()}`;
}

/** Spells the parts of one function, for its text and for messages about it. */
export class FuncPrinter {
  private readonly func: Func;
  private readonly names: Interner;
  private readonly mark: Mark;
  private readonly valueNames: (string | undefined)[];
  private readonly blockNames: (string | undefined)[];
  /** For each instruction, how many are above it. */
  private readonly order: Int32Array;
  /** Each name in use, and the last suffix given to another value that wanted it. */
  private readonly taken = new Map<string, number>();
  private readonly unnamed = { "%": 0, $: 0 };

  constructor(func: Func, names: Interner, mark: Mark = (_, name) => name) {
    this.mark = mark;
    this.func = func;
    this.names = names;
    this.valueNames = new Array<undefined>(func.nodeCount).fill(undefined);
    this.blockNames = new Array<undefined>(func.blockCount).fill(undefined);
    this.order = new Int32Array(func.nodeCount);
    for (const slot of func.slots) this.name(slot.address, "$");
    let blockCount = 0;
    let instCount = 0;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      this.blockNames[block] = `block${blockCount++}`;
      for (const param of func.params(block)) this.name(param, "%");
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        this.order[inst] = instCount++;
        for (let index = 0; index < func.resultCount(inst); index++) this.name(func.result(inst, index), "%");
      }
    }
  }

  body(places?: PlacePrinter): string {
    const { func } = this;
    const placeOf = (position: number, isVariable = false): string =>
      places?.format(func.source, position, isVariable) ?? "";
    const lines = [`${placeOf(func.start)} {`.trimStart()];
    for (const { address, size, align, holdsRoots } of func.slots) {
      lines.push(`${INDENT}${this.value(address)} = slot ${size} align ${align}${holdsRoots ? " roots" : ""}`);
    }
    for (const { position, holder, isValue } of func.declarations) {
      const name = holder === NO_VALUE ? undefined : this.valueNames[func.resolve(holder)];
      const held = name === undefined ? "" : ` ${isValue ? "value " : ""}${name}`;
      if (placeOf(position) !== "") lines.push(`${INDENT}variable${held}${placeOf(position, true)}`);
    }
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      if (lines.length > 1) lines.push("");
      lines.push(this.header(block));
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
        lines.push(INDENT + this.instruction(inst) + placeOf(func.position(inst)));
      }
    }
    lines.push("}\n");
    return lines.join("\n");
  }

  block(block: Block): string {
    return this.blockNames[block] ?? "block?";
  }

  /** A value as an operand. A literal has its type in front unless that is `implied`. */
  value(value: Value, implied = Type.Void): string {
    const { func } = this;
    const name = this.valueNames[value];
    if (name !== undefined) return this.mark(value, name);
    if (value === NO_VALUE || value >= func.nodeCount) return "%?";
    const opcode = func.opcode(value);
    if (opcode === Opcode.SymbolAddr) {
      return formatGlobal(this.names, func.symbolOf(value).name) + formatOffset(func.symbolOffset(value));
    }
    if (!this.isLiteral(value)) return "%?";
    const type = func.type(value);
    const literal = formatLiteral(type, func.constantBits(value));
    return type === implied ? literal : `${typeName(type)} ${literal}`;
  }

  instruction(inst: Inst): string {
    const { func } = this;
    let results = "";
    for (let index = 0; index < func.resultCount(inst); index++) {
      results += (index === 0 ? "" : ", ") + this.value(func.result(inst, index));
    }
    const operands = this.operands(inst);
    return `${results}${results === "" ? "" : " = "}${mnemonic(func.opcode(inst))}${operands === "" ? "" : " "}${operands}`;
  }

  private name(value: Value, sigil: "%" | "$"): void {
    const wanted = this.func.valueNames.get(value)?.replace(/[^\w.\u0080-\uffff]/g, "_") ?? "";
    if (/^\d*$/.test(wanted)) {
      this.valueNames[value] = `${sigil}${this.unnamed[sigil]++}`;
      return;
    }
    const stem = sigil + wanted;
    let name = stem;
    let suffix = this.taken.get(stem) ?? 0;
    while (this.taken.has(name)) name = `${stem}.${++suffix}`;
    this.taken.set(name, 0).set(stem, suffix);
    this.valueNames[value] = name;
  }

  private header(block: Block): string {
    const { func } = this;
    const params = func
      .params(block)
      .map((param) => `${this.value(param)}: ${typeName(func.type(param))}${formatFacts(func.facts(param))}`);
    const label = func.labels.get(block);
    const head = this.block(block) + (params.length === 0 ? "" : `(${params.join(", ")})`);
    return label === undefined ? `${head}:` : `${head} label ${formatGlobal(this.names, label.name)}:`;
  }

  private operands(inst: Inst): string {
    const { func } = this;
    const opcode = func.opcode(inst);
    switch (opcode) {
      case Opcode.Call:
        return func.hasCallSignature(inst) ? this.call(inst) : this.arguments(inst, 0, []);
      case Opcode.Return:
        return this.arguments(inst, 0, func.signature.results);
      case Opcode.Switch:
        return [this.formOperands(inst), ...this.arms(inst)].join(`,\n${INDENT}${INDENT}`);
      case Opcode.Jump:
        return this.targets(inst).join(", ");
      case Opcode.BrIf:
      case Opcode.BrIndirect:
        return [this.formOperands(inst), ...this.targets(inst)].join(", ");
      case Opcode.Alloca:
        return `${this.formOperands(inst)} align ${func.allocaAlign(inst)}`;
      case Opcode.VaStruct:
        return `${formatLayout(func.layout(inst))}, ${this.formOperands(inst)}`;
      default:
    }
    const { keywords = [], R } = formOf(opcode);
    const words = keywords.map(
      ({ words }, index) => words[index === 0 ? func.immediateA(inst) : func.immediateB(inst)],
    );
    words.reverse();
    if (R !== undefined && !has(opcode, Trait.Converts)) words.push(typeName(func.type(inst)));
    if (func.argCount(inst) > 0) words.push(this.formOperands(inst));
    if (has(opcode, Trait.Converts)) words.push("to", typeName(func.type(inst)));
    return words.join(" ") + formatFacts(func.facts(inst) & allowedFacts(opcode));
  }

  /**
   * A reader takes `T` from a name or a typed literal. Unreachable code may define a value by itself, so one whose
   * definition could lead back here is typed as well.
   */
  private formOperands(inst: Inst): string {
    const { func } = this;
    const { operands: patterns } = formOf(func.opcode(inst));
    let shared = Type.Void;
    for (let index = 0; index < func.argCount(inst) && shared === Type.Void; index++) {
      const arg = func.arg(inst, index);
      if (patterns[index] === "T" && arg !== NO_VALUE && !this.isLiteral(arg)) shared = func.type(arg);
    }
    let text = "";
    for (let index = 0; index < func.argCount(inst); index++) {
      const arg = func.arg(inst, index);
      const pattern = patterns[index];
      if (index > 0) text += ", ";
      if (pattern === "T" && this.mayBeCircular(arg, inst)) text += `${typeName(func.type(arg))} `;
      text += this.value(arg, typeof pattern === "number" ? pattern : pattern === "T" ? shared : Type.Void);
      if (pattern === "T" && shared === Type.Void && arg !== NO_VALUE) shared = func.type(arg);
    }
    return text;
  }

  private call(inst: Inst): string {
    const { func } = this;
    const callee = func.arg(inst, 0);
    const signature = func.callSignature(inst);
    const isDirect = callee !== NO_VALUE && func.opcode(callee) === Opcode.SymbolAddr;
    const declared = isDirect ? func.symbolOf(callee).signature : undefined;
    const argTypes = signature.params.map((param) => param.type);
    const isImplied = declared !== undefined && sameSignature(signatureOfCall(declared, argTypes), signature);
    let text = `${this.value(callee, Type.Ptr)}(${this.arguments(inst, 1, (isImplied ? declared : signature).params)})`;
    if (!isImplied) text += ` as ${formatSignature(signature)}`;
    for (const [word, flag] of CALL_WORDS) if ((func.callFlags(inst) & flag) !== 0) text += ` ${word}`;
    const landing = func.landing(inst);
    return landing === undefined
      ? text
      : `${text} ${formatLanding(landing, ({ name }) => formatGlobal(this.names, name))}`;
  }

  private arguments(inst: Inst, first: number, params: readonly Param[]): string {
    const args: string[] = [];
    for (let index = first; index < this.func.argCount(inst); index++) {
      args.push(this.value(this.func.arg(inst, index), params.at(index - first)?.type));
    }
    return args.join(", ");
  }

  private arms(inst: Inst): string[] {
    const { func } = this;
    const operand = func.arg(inst, 0);
    const type = operand === NO_VALUE ? Type.I128 : func.type(operand);
    const targets = this.targets(inst);
    const values = targets.map((): string[] => []);
    for (const { value, edge } of func.cases(inst)) values.at(edge)?.push(formatLiteral(type, value));
    return targets.map((target, edge) => {
      const list = `[${values[edge].join(", ")}]`;
      return `${edge > 0 ? list : values[0].length === 0 ? "default" : `default ${list}`}: ${target}`;
    });
  }

  private targets(inst: Inst): string[] {
    const { func } = this;
    const edges = Array.from({ length: func.edgeCount(inst) }, (_, index) => func.edge(inst, index));
    const weighted = edges.some((edge) => func.edgeWeight(edge) !== 0);
    return edges.map((edge) => this.target(edge) + (weighted ? ` weight ${func.edgeWeight(edge)}` : ""));
  }

  private target(edge: Edge): string {
    const { func } = this;
    const block = func.edgeTarget(edge);
    if (func.edgeArgCount(edge) === 0) return this.block(block);
    const params = this.blockNames[block] === undefined ? [] : func.params(block);
    const args = func
      .edgeArgs(edge)
      .map((arg, index) => this.value(arg, index < params.length ? func.type(params[index]) : Type.Void));
    return `${this.block(block)}(${args.join(", ")})`;
  }

  private isLiteral(value: Value): boolean {
    return this.func.opcode(value) === Opcode.Const || this.func.opcode(value) === Opcode.WideConst;
  }

  /** Whether an instruction and its operand both take their type from operands, and the operand is not above it. */
  private mayBeCircular(arg: Value, user: Inst): boolean {
    const { func } = this;
    const infers = (node: Inst | Value): boolean => {
      const [pattern] = formOf(func.opcode(node)).results;
      return typeof pattern === "string" && pattern !== "R";
    };
    return arg !== NO_VALUE && infers(user) && infers(arg) && this.order[arg] >= this.order[user];
  }
}

/**
 * Parses `.rir`. Anything may be used above its definition, so a body is read whole and then built in steps:
 *
 * 1. Make the slots and blocks, and find the definition of each name.
 * 2. Infer the types that the text leaves out. An instruction whose operands have no type yet waits for one of them.
 * 3. Make the instructions, and then fill in their operands.
 *
 * Text that parses need not verify: only faults that leave nothing to build are reported here.
 */
import type { CompileError, Source } from "@rucc/base";
import { formOf, has, mnemonic, type Pattern, Trait, typeOfPattern } from "../form.ts";
import { Func, type SwitchCase } from "../func.ts";
import { landingResults } from "../landing.ts";
import type { Module } from "../module.ts";
import { type Block, type Inst, NO_INST, NO_VALUE, type Value } from "../nodes.ts";
import { Opcode } from "../opcode.ts";
import { type Signature, signatureOfCall } from "../signature.ts";
import type { GlobalSymbol } from "../symbol.ts";
import { isInteger, Type, typeName } from "../type.ts";
import { counted } from "../wording.ts";
import { parseLiteral } from "./literal.ts";
import { parseDeclarations } from "./parse-declarations.ts";
import { type BodySyntax, type InstSyntax, type Operand, SyntaxReader, type TargetSyntax } from "./syntax.ts";
import type { Word } from "./syntax.ts";

export function parseModule(source: Source): Module {
  return parseDeclarations(source, {
    format: "rir",
    keyword: "func",
    readBody(lexer, module: Module, header, places) {
      const func = new BodyBuilder(header.symbol, source).build(new SyntaxReader(lexer, module, places).readBody());
      module.addFunction({ ...header, load: () => func });
    },
  });
}

/** What a `%name` or `$name` stands for. */
interface Binding {
  readonly position: number;
  type: Type;
  value: Value;
  /** The instructions that take their type from this value, while it has none. */
  waiting: InstSyntax[] | undefined;
}

class BodyBuilder {
  private readonly func: Func;
  private readonly source: Source;
  private readonly bindings = new Map<string, Binding>();
  private readonly blocks = new Map<string, Block>();

  constructor(symbol: GlobalSymbol, source: Source) {
    this.source = source;
    this.func = new Func(symbol);
    this.func.source = symbol.source;
    this.func.start = symbol.position;
  }

  build(body: BodySyntax): Func {
    this.declare(body);
    const syntaxes = body.blocks.flatMap((block) => block.insts);
    this.inferTypes(syntaxes);
    const insts = body.blocks.flatMap(({ name, insts }) => insts.map((inst) => this.create(inst, this.block(name))));
    for (let index = 0; index < insts.length; index++) this.connect(insts[index], syntaxes[index]);
    for (const { position, holder, isValue } of body.variables)
      this.func.declarations.push({ position, holder: holder ? this.binding(holder).value : NO_VALUE, isValue });
    return this.func;
  }

  private declare(body: BodySyntax): void {
    const { func } = this;
    for (const { name, size, align, holdsRoots } of body.slots) {
      this.bind(name, Type.Ptr);
      this.define(name, func.createSlot(size, align, holdsRoots));
    }
    for (const { name, params, label, insts } of body.blocks) {
      if (this.blocks.has(name.text)) throw this.error(name, `there is already a block named ${name.text}`);
      if (insts.length === 0) throw this.error(name, `${name.text} is empty; end it with a terminator such as return`);
      const block = func.createBlock();
      func.placeBlock(block);
      this.blocks.set(name.text, block);
      if (label !== undefined) func.labels.set(block, label);
      for (const param of params) {
        this.bind(param.name, param.type);
        const value = func.appendParam(block, param.type);
        func.setFacts(value, param.facts);
        this.define(param.name, value);
      }
      for (const inst of insts) for (const result of inst.results) this.bind(result, Type.Void);
    }
  }

  private bind(name: Word, type: Type): void {
    const earlier = this.bindings.get(name.text);
    if (earlier !== undefined) {
      const { line } = this.source.locate(earlier.position);
      throw this.error(name, `${name.text} is already defined on line ${line}; give each value its own name`);
    }
    this.bindings.set(name.text, { position: name.position, type, value: NO_VALUE, waiting: undefined });
  }

  private define(name: Word, value: Value): void {
    this.binding(name).value = value;
    this.func.setPosition(value, name.position);
    if (!/^.\d+$/.test(name.text)) this.func.valueNames.set(value, name.text.slice(1));
  }

  private inferTypes(insts: readonly InstSyntax[]): void {
    const pending = insts.toReversed();
    for (let inst = pending.pop(); inst !== undefined; inst = pending.pop()) {
      const types = this.resultTypes(inst);
      if (inst.results.length > 0 && inst.results.length !== types.length) {
        const message = `this ${mnemonic(inst.opcode)} has ${counted(types.length, "result")}`;
        throw this.error(inst, `${message}, but is given ${counted(inst.results.length, "name")}`);
      }
      for (let index = 0; index < inst.results.length; index++) {
        const binding = this.binding(inst.results[index]);
        binding.type = types[index];
        if (binding.type === Type.Void || binding.waiting === undefined) continue;
        for (const user of binding.waiting) pending.push(user);
        binding.waiting = undefined;
      }
      if (types[0] !== Type.Void) continue;
      for (const operand of this.sharing(inst))
        if (operand.kind === "name") (this.binding(operand).waiting ??= []).push(inst);
    }
  }

  /** The operands of type `T`. */
  private sharing(inst: InstSyntax): Operand[] {
    const patterns = formOf(inst.opcode).operands;
    return inst.operands.filter((_, index) => patterns[index] === "T");
  }

  /** What `T` is for this instruction, or Void. A name outranks a typed literal, as the printer expects. */
  private sharedType(inst: InstSyntax): Type {
    let shared = Type.Void;
    for (const operand of this.sharing(inst)) {
      const type = this.ownType(operand);
      if (type !== Type.Void && operand.kind !== "literal") return type;
      shared ||= type;
    }
    return shared;
  }

  private ownType(operand: Operand): Type {
    if (operand.type !== Type.Void || operand.kind === "literal") return operand.type;
    return operand.kind === "name" ? this.binding(operand).type : Type.Ptr;
  }

  private resultTypes(inst: InstSyntax): Type[] {
    if (inst.opcode === Opcode.Call)
      return [...this.declaredSignature(inst).results.map((result) => result.type), ...landingResults(inst.landing)];
    return formOf(inst.opcode).results.map((pattern) => {
      return pattern === "R" ? inst.stated : typeof pattern === "number" ? pattern : this.derivedType(inst, pattern);
    });
  }

  private derivedType(inst: InstSyntax, pattern: Pattern): Type {
    const shared = this.sharedType(inst);
    const type = typeOfPattern(pattern, shared);
    if (type !== Type.Void || shared === Type.Void) return type;
    const wanted = formOf(inst.opcode).T?.description ?? "";
    throw this.error(inst, `${mnemonic(inst.opcode)} needs ${wanted}, but this is ${typeName(shared)}`);
  }

  private declaredSignature(call: InstSyntax): Signature {
    const [callee] = call.operands;
    const signature = call.signature ?? callee.symbol?.signature;
    if (signature !== undefined) return signature;
    throw this.error(callee, "this callee has no known signature; add one, as in call %f(%x) as (i32) -> i32");
  }

  private create(syntax: InstSyntax, block: Block): Inst {
    const { func } = this;
    const { opcode, operands, immediates } = syntax;
    const types = this.resultTypes(syntax);
    if (types[0] === Type.Void) throw this.untyped(this.sharing(syntax)[0]);
    const inst = func.createInst(opcode, types.at(0) ?? Type.Void, operands.length);
    for (let index = 1; index < types.length; index++) func.addResult(inst, types[index]);
    for (let index = 0; index < syntax.results.length; index++)
      this.define(syntax.results[index], func.result(inst, index));
    func.insertInst(inst, block, NO_INST);
    func.setPosition(inst, syntax.position);
    if (opcode === Opcode.Call) {
      const argTypes = operands.slice(1).map((operand) => this.ownType(operand));
      func.setCall(inst, syntax.signature ?? signatureOfCall(this.declaredSignature(syntax), argTypes), immediates[1]);
      if (syntax.landing !== undefined) func.setLanding(inst, syntax.landing);
    } else if (syntax.layout !== undefined) func.setLayout(inst, syntax.layout);
    else func.setImmediates(inst, immediates[0], immediates[1]);
    return inst;
  }

  private connect(inst: Inst, syntax: InstSyntax): void {
    const { func } = this;
    const { opcode, operands } = syntax;
    const implied = this.impliedTypes(inst, syntax);
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (index >= implied.length && this.ownType(operand) === Type.Void) {
        const limit =
          opcode === Opcode.Call
            ? `the callee takes ${counted(implied.length - 1, "argument")}`
            : `the function has ${counted(implied.length, "result")}`;
        throw this.error(operand, `${limit}, so this is one too many`);
      }
      func.setArg(inst, index, this.value(operand, implied[index]));
    }
    if (!has(opcode, Trait.Terminator)) return;
    for (const target of syntax.targets) this.addEdge(inst, target);
    if (opcode === Opcode.Switch) func.setCases(inst, this.cases(syntax, func.type(func.arg(inst, 0))));
  }

  /** The type that a bare literal has as each operand. */
  private impliedTypes(inst: Inst, syntax: InstSyntax): Type[] {
    const { func } = this;
    if (syntax.opcode === Opcode.Return) return func.signature.results.map((result) => result.type);
    if (syntax.opcode === Opcode.Call) return [Type.Ptr, ...func.callSignature(inst).params.map((param) => param.type)];
    const shared = this.sharedType(syntax);
    return formOf(syntax.opcode).operands.map((pattern) => typeOfPattern(pattern, shared));
  }

  private addEdge(terminator: Inst, { block, args, weight }: TargetSyntax): void {
    const { func } = this;
    const params = func.params(this.block(block));
    if (args.length !== params.length) {
      const message = `${block.text} takes ${counted(params.length, "argument")}`;
      throw this.error(block, `${message}, but this ${mnemonic(func.opcode(terminator))} passes ${args.length}`);
    }
    const edge = func.addEdge(terminator, this.block(block));
    func.setEdgeWeight(edge, weight);
    func.reserveEdgeArgs(edge, args.length);
    for (let index = 0; index < args.length; index++) {
      func.setEdgeArg(edge, index, this.value(args[index], func.type(params[index])));
    }
  }

  private cases({ operands, targets }: InstSyntax, type: Type): SwitchCase[] {
    if (!isInteger(type)) throw this.error(operands[0], `switch needs an integer, but this is ${typeName(type)}`);
    return targets.flatMap(({ cases }, edge) =>
      cases.map(({ text, position }) => ({ value: parseLiteral(type, text, this.source, position), edge })),
    );
  }

  private value(operand: Operand, implied: Type): Value {
    const { func } = this;
    if (operand.kind === "literal") {
      const type = operand.type || implied;
      if (type === Type.Void) throw this.untyped(operand);
      return func.constantFromBits(type, parseLiteral(type, operand.text, this.source, operand.position));
    }
    const { symbol, offset, type } = operand;
    const value = symbol === undefined ? this.binding(operand).value : func.symbolAddress(symbol, offset);
    if (type === Type.Void || type === func.type(value)) return value;
    throw this.error(operand, `this is ${typeName(func.type(value))}, not ${typeName(type)}`);
  }

  private binding(name: Word): Binding {
    const binding = this.bindings.get(name.text);
    if (binding === undefined) throw this.error(name, `${name.text} is not defined in this function`);
    return binding;
  }

  private block(name: Word): Block {
    const block = this.blocks.get(name.text);
    if (block === undefined) throw this.error(name, `there is no block named ${name.text} in this function`);
    return block;
  }

  private untyped(operand: Operand): CompileError {
    return this.error(operand, `nothing here gives the type of ${operand.text}; write it, as in i32 ${operand.text}`);
  }

  private error(at: { readonly position: number }, message: string): CompileError {
    return this.source.error(at.position, message);
  }
}

/** Matches an instruction against the rules, and builds the replacement. */
import { type Builder, type Func, type Inst, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, has, isInteger, Trait } from "@rucc/ir/internal";
import { evaluate, isNumber } from "./evaluate.ts";
import { ANY, RuleTable } from "./rule-table.ts";
import { listRules } from "./rules.ts";
import { Kind, NO_VARIABLE, type Term, VARIABLES } from "./term.ts";

let everyRule: RuleTable | undefined;

export class Rewriter {
  private readonly table: RuleTable;
  private func!: Func;
  private builder!: Builder;
  private readonly bindings = new Int32Array(VARIABLES.length);
  /** A bit for each variable that has a binding. */
  private bound = 0;
  private rootType = Type.Void;

  constructor(table: RuleTable = (everyRule ??= new RuleTable(listRules()))) {
    this.table = table;
  }

  begin(builder: Builder): void {
    this.builder = builder;
    this.func = builder.func;
  }

  /** Returns what the first rule that applies gives, having put its instructions in front of `inst`; or NO_VALUE. */
  rewrite(inst: Inst): Value {
    const { func } = this;
    const candidates = this.table.candidates(func.opcode(inst), func.immediateA(inst));
    if (candidates.length === 0) return NO_VALUE;
    const left = func.arg(inst, 0);
    const right = func.arg(inst, func.argCount(inst) > 1 ? 1 : 0);
    const first = this.opcodeOf(left);
    const second = this.opcodeOf(right);
    for (let at = 0; at < candidates.length; at++) {
      const rule = candidates[at];
      if ((rule.first !== first && rule.first !== ANY) || (rule.second !== second && rule.second !== ANY)) continue;
      if (rule.hasLiteral ? !this.isLiteral(right, rule.literal) : rule.repeats && left !== right) continue;
      this.bound = 0;
      this.rootType = func.type(inst);
      if (!this.match(rule.pattern, func.result(inst))) continue;
      if (rule.guard !== undefined && this.build(rule.guard, Type.I1, true) !== func.constant(Type.I1, 1, 0)) continue;
      if (this.isPointerArithmetic(rule.replacement, this.rootType)) continue;
      this.builder.moveBefore(inst);
      return this.build(rule.replacement, this.rootType, false);
    }
    return NO_VALUE;
  }

  private opcodeOf(value: Value): Opcode {
    return isNumber(this.func, value) ? Opcode.Const : this.func.opcode(value);
  }

  private isPointerArithmetic(term: Term, context: Type): boolean {
    if (term.kind !== Kind.Operation) return false;
    const own = this.ownType(term);
    const isPointer = (own === Type.Void ? context : own) === Type.Ptr;
    if (isPointer && term.opcode !== Opcode.PtrAdd && term.opcode !== Opcode.Select) return true;
    return term.operands.some((operand) => this.isPointerArithmetic(operand, Type.Void));
  }

  private match(term: Term, value: Value): boolean {
    const { func } = this;
    if (term.kind === Kind.Literal) return this.isLiteral(value, term.immediate);
    if (term.kind !== Kind.Operation) return this.bind(term, value);
    if (func.opcode(value) !== term.opcode || func.immediateA(value) !== term.immediate) return false;
    if ((term.facts & ~func.facts(value)) !== 0) return false;
    for (let at = 0; at < term.operands.length; at++) {
      if (!this.match(term.operands[at], func.resolve(func.arg(value, at)))) return false;
    }
    return true;
  }

  private isLiteral(value: Value, literal: number): boolean {
    const { func } = this;
    const type = func.type(value);
    if (!func.isInt32(value) || func.constantLow(value) !== (type === Type.I1 ? literal & 1 : literal)) return false;
    return isInteger(type) || (type === Type.Ptr && literal === 0);
  }

  private bind({ kind, variable }: Term, value: Value): boolean {
    if ((this.bound & (1 << variable)) !== 0) return this.bindings[variable] === value;
    if (kind === Kind.Constant && !isNumber(this.func, value)) return false;
    if (kind === Kind.Boolean && this.func.type(value) !== Type.I1) return false;
    this.bound |= 1 << variable;
    this.bindings[variable] = value;
    return true;
  }

  /** The type that a term has whatever its context, or Void. */
  private ownType({ kind, opcode, variable, operands }: Term): Type {
    if (kind === Kind.Literal || kind === Kind.Width) return Type.Void;
    if (variable !== NO_VARIABLE) return this.func.type(this.bindings[variable] as Value);
    if (opcode === Opcode.Icmp) return Type.I1;
    if (has(opcode, Trait.Converts)) return Type.Void;
    return this.sharedType(operands, opcode === Opcode.Select ? 1 : 0);
  }

  private sharedType(operands: readonly Term[], first: number): Type {
    const type = this.ownType(operands[first]);
    return type !== Type.Void || first + 1 === operands.length ? type : this.ownType(operands[first + 1]);
  }

  /** A guard makes no instructions: it gives NO_VALUE where it cannot be evaluated. */
  private build(term: Term, context: Type, isGuard: boolean): Value {
    const { func, builder } = this;
    const { kind, immediate, operands } = term;
    if (kind === Kind.Literal) return builder.int(context, immediate);
    if (kind === Kind.Width) return builder.int(context, bitsOf(func.type(this.bindings[term.variable] as Value)));
    if (kind !== Kind.Operation) return this.bindings[term.variable] as Value;

    let { opcode } = term;
    const own = this.ownType(term);
    const type = own === Type.Void ? context : own;
    if (opcode === Opcode.Select) {
      const condition = this.build(operands[0], Type.I1, isGuard);
      return builder.select(condition, this.build(operands[1], type, isGuard), this.build(operands[2], type, isGuard));
    }
    const operandType = opcode === Opcode.Icmp ? this.comparedType(operands) : type;
    const left = this.build(operands[0], operandType, isGuard);
    const rightType = opcode === Opcode.PtrAdd ? Type.I64 : operandType;
    const right = operands.length === 1 ? left : this.build(operands[1], rightType, isGuard);
    if (left === NO_VALUE || right === NO_VALUE) return NO_VALUE;
    if (has(opcode, Trait.Resizes)) {
      if (func.type(left) === type) return left;
      if (bitsOf(func.type(left)) > bitsOf(type)) opcode = Opcode.Trunc;
    }
    const isKnown = isNumber(func, left) && isNumber(func, right);
    const result = isKnown ? evaluate(func, opcode, type, immediate, left, right) : NO_VALUE;
    if (result !== NO_VALUE || isGuard) return result;
    if (opcode === Opcode.Icmp) return builder.icmp(immediate, left, right);
    const made = operands.length === 1 ? builder.convert(opcode, type, left) : builder.binary(opcode, left, right);
    func.setFacts(made, term.facts);
    return made;
  }

  private comparedType(operands: readonly Term[]): Type {
    const type = this.sharedType(operands, 0);
    if (type !== Type.Void) return type;
    return operands[0].kind === Kind.Width ? Type.I32 : this.rootType;
  }
}

/**
 * Runs the rules: one small loop over tables, which warms up once however many rules there are.
 *
 * A *place* numbers a value that a rule speaks of, as rules/rule-table.ts says. For one instruction:
 *
 * 1. `find` tries the rules for its opcode and type. Each test binds the IR value at its place, or fails the rule.
 * 2. `bindOperands` asks for a register or an address for each leaf, which is what makes those values wanted.
 * 3. `emit` writes the instructions. One that depends on the flags first has them set, by the same steps over the
 *    condition rules.
 */
import { type Func, type Inst, NO_INST, NO_VALUE, Opcode, type Type, type Value } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import { Address, type Inst as MachineInst } from "@rucc/mir";
import { AddressKind, NO_REG } from "@rucc/mir/internal";
import type { InstForm } from "@rucc/target";
import type { TargetSelection } from "../backend.ts";
import { type Selection, Selector } from "../context/selection.ts";
import { transformed } from "../rules/immediates.ts";
import { type Choices, type Fits, type FlagRules, type Rule, type Rules, Transform } from "../rules/rule.ts";
import {
  plainType,
  type Emission,
  type FlatRule,
  NONE,
  patternType,
  RuleTable,
  type Test,
} from "../rules/rule-table.ts";
import { TestKind } from "../rules/rule-table.ts";

/** More than any rule has. */
const MAX_PLACES = 24;

/** What one match has bound, by place. A value rule and the condition rule inside it each have their own. */
class Bindings {
  readonly values = new Int32Array(MAX_PLACES);
  readonly vregs = new Int32Array(MAX_PLACES);
  readonly address = new Address();
  /** The i1 that the rule wants in the flags. */
  condition = NO_VALUE;
}

export class Matcher extends Selector {
  private readonly target: TargetSelection;
  private readonly flags: FlagRules | undefined;
  private readonly valueRules: RuleTable;
  private readonly conditionRules: RuleTable;
  private readonly outer = new Bindings();
  private readonly inner = new Bindings();
  private readonly literal = new Address();

  constructor(
    selection: Selection,
    { values, flags }: Rules,
    vectorRules: () => readonly Rule[],
    target: TargetSelection,
  ) {
    super(selection);
    this.target = target;
    this.flags = flags;
    this.valueRules = new RuleTable(values, vectorRules);
    this.conditionRules = new RuleTable(flags?.conditions ?? []);
  }

  /** Selects an instruction by rule, and says whether any rule matched. */
  select(inst: Inst): boolean {
    const { cursor, flags } = this;
    const result = cursor.func.result(inst);
    const rule = this.find(this.valueRules, result, this.outer, true);
    if (rule !== undefined) {
      this.apply(rule, this.outer, cursor.func.resultCount(inst));
      return true;
    }
    const cond = this.compare(result);
    if (flags === undefined || cond === NONE) return false;
    cursor.emitWith(flags.setFromFlags[cond], this.values.define(result));
    return true;
  }

  /** The checked operation that a branch selects as its own condition, or NO_INST. */
  checkBefore(branch: Inst): Inst {
    const { func } = this.cursor;
    if (func.opcode(branch) !== Opcode.BrIf) return NO_INST;
    const [check, overflowed] = [func.prevInst(branch), func.arg(branch, 0)];
    const isOwn = func.opcode(overflowed) === Opcode.Result && func.definition(overflowed) === check;
    return isOwn && func.is(check, Trait.Arithmetic) && this.survey.hasOneUse(overflowed) && this.flags
      ? check
      : NO_INST;
  }

  /** The rule for such an operation ends by putting a condition in a register. Without that, it is in the flags. */
  private setFlagsByCheck(check: Inst): number {
    const { inner } = this;
    const result = this.cursor.func.result(check);
    const rule = this.find(this.valueRules, result, inner, false) as FlatRule;
    const { emissions } = rule;
    this.bindOperands(rule, inner);
    inner.vregs[rule.results[0]] = this.values.define(result);
    for (const emission of emissions.slice(0, -1)) this.emit(emission.forms[0], emission, inner);
    return (this.flags as FlagRules).setFromFlags.indexOf(emissions[emissions.length - 1].forms[0]);
  }

  /** Puts an i1 in the flags and returns its condition. A compare is done again for each user that branches on it. */
  private setFlags(value: Value): number {
    const { cursor } = this;
    const cond = this.compare(value);
    if (cond !== NONE) return cond;
    const check = this.checkBefore(cursor.root);
    if (check !== NO_INST) return this.setFlagsByCheck(check);
    const { test } = this.flags as FlagRules;
    cursor.out.setImmediate(cursor.emitWith(test.form, this.values.use(value)), test.immediate);
    return test.cond;
  }

  /** Emits a compare and returns the machine's condition, or NONE if the value is not one that has a rule. */
  private compare(value: Value): number {
    // A compare with several users may be emitted several times, and a load must not be.
    const rule = this.find(this.conditionRules, value, this.inner, this.survey.hasOneUse(value));
    if (rule?.conds === undefined) return NONE;
    this.apply(rule, this.inner, 0);
    return rule.conds[this.variantOf(value)];
  }

  private find(table: RuleTable, root: Value, bindings: Bindings, mayLoad: boolean): FlatRule | undefined {
    const { func } = this.cursor;
    const candidates = table.candidates(func.opcode(root), patternType(func, root));
    const argCount = func.argCount(root);
    const left: number = argCount > 0 ? func.opcode(func.arg(root, 0)) : NONE;
    const right: number = argCount > 1 ? func.opcode(func.arg(root, 1)) : NONE;
    bindings.values[0] = root;
    for (let index = 0; index < candidates.length; index++) {
      const rule = candidates[index];
      const { leftOpcode, rightOpcode } = rule;
      if ((leftOpcode !== NONE && leftOpcode !== left) || (rightOpcode !== NONE && rightOpcode !== right)) continue;
      if (rule.variant !== NONE && rule.variant !== this.variantOf(root)) continue;
      if (rule.conds !== undefined && rule.conds[this.variantOf(root)] === NONE) continue;
      if (this.passesAll(rule.tests, bindings.values, mayLoad)) return rule;
    }
    return undefined;
  }

  private passesAll(tests: readonly Test[], bound: Int32Array, mayLoad: boolean): boolean {
    const { func, rootBlock } = this.cursor;
    for (let index = 0; index < tests.length; index++) {
      const test = tests[index];
      const value = func.arg(bound[test.parent] as Value, test.arg);
      bound[index + 1] = value;
      switch (test.kind) {
        case TestKind.Register:
          if (!hasType(func, value, test.type)) return false;
          break;
        case TestKind.Constant:
          if (func.opcode(value) !== Opcode.Const || !hasType(func, value, test.type)) return false;
          if (!(test.guard as Fits)(func.constantLow(value), func.constantHigh(value))) return false;
          break;
        case TestKind.Lanes:
          if (choiceOf(func, value, test.choices as Choices) === undefined) return false;
          break;
        case TestKind.Operation:
          if (func.opcode(value) !== test.opcode || !this.canFold(value, test, mayLoad)) return false;
          break;
        case TestKind.Same:
          if (bound[test.twin] !== value) return false;
          break;
        case TestKind.FreshFlags:
          if (!func.is(value, Trait.Compares) || func.blockOf(value) !== rootBlock) return false;
          break;
        default:
      }
    }
    return true;
  }

  private canFold(value: Value, { opcode, type, variant }: Test, mayLoad: boolean): boolean {
    const { survey } = this;
    const { func, root, rootBlock } = this.cursor;
    if (patternType(func, value) !== type) return false;
    // Without flags too, a compare is done again by each user that branches on it.
    if (opcode === Opcode.Icmp && this.flags === undefined) return variant === this.variantOf(value);
    if (!survey.hasOneUse(value)) return false;
    if (opcode === Opcode.Load) return mayLoad && survey.canSinkLoad(value, root);
    return func.blockOf(value) === rootBlock && (variant === NONE || variant === this.variantOf(value));
  }

  /** An operation's condition or ordering, or what an `atomic_rmw` does. */
  private variantOf(value: Value): number {
    const { func } = this.cursor;
    return func.opcode(value) === Opcode.AtomicRmw ? func.immediateB(value) : func.immediateA(value);
  }

  private apply(rule: FlatRule, bindings: Bindings, resultCount: number): void {
    const { emissions } = rule;
    // Swapping the arms of a select negates its condition.
    const isSwapped = rule.tied !== NONE && this.swapIfBetter(rule, bindings.values);
    this.bindOperands(rule, bindings);
    for (let index = 0; index < resultCount; index++)
      bindings.vregs[rule.results[index]] = this.values.define((bindings.values[0] + index) as Value);
    for (let index = 0; index < emissions.length; index++) {
      const { forms } = emissions[index];
      // Anything may change the flags, so the condition comes directly before the instruction that it picks.
      const cond = forms.length === 1 ? 0 : this.setFlags(bindings.condition) ^ Number(isSwapped);
      this.emit(forms[cond], emissions[index], bindings);
    }
  }

  /** Lets a two-address instruction overwrite the operand that can best be spared. */
  private swapIfBetter({ tied, untied }: FlatRule, bound: Int32Array): boolean {
    const overwritten = bound[tied] as Value;
    if (!this.folding.prefers(bound[untied] as Value, overwritten)) return false;
    bound[tied] = bound[untied];
    bound[untied] = overwritten;
    return true;
  }

  private bindOperands({ tests, placeCount }: FlatRule, bindings: Bindings): void {
    const { values } = this;
    for (let place = 1; place <= tests.length; place++) {
      const { kind, mask, size } = tests[place - 1];
      const value = bindings.values[place] as Value;
      if (kind === TestKind.Register)
        bindings.vregs[place] = values.operand(mask === 0 ? value : values.withLowBits(value, mask));
      else if (kind === TestKind.Address) this.target.address(value, bindings.address, size);
      else if (kind === TestKind.Flags || kind === TestKind.FreshFlags) bindings.condition = value;
    }
    // The rest are the results of the rule's instructions.
    for (let place = tests.length + 1; place < placeCount; place++) bindings.vregs[place] = NO_REG;
  }

  private emit(form: InstForm, emission: Emission, bindings: Bindings): void {
    const { out } = this.cursor;
    const { vregs } = bindings;
    const { place, uses, literal } = emission;
    const { operands, defCount } = form;
    const inst = this.cursor.emit(form);
    for (let index = 0; index < defCount; index++) {
      if (vregs[place + index] === NO_REG) vregs[place + index] = out.createVReg(operands[index].regClass);
      out.addOperand(vregs[place + index], operands[index].constraint);
    }
    for (let index = 0; index < uses.length; index++)
      out.addOperand(vregs[uses[index]], operands[defCount + index].constraint);
    if (form.hasAddress) out.addAddress(literal === undefined ? bindings.address : this.addressOf(literal));
    if (form.immediate !== undefined) this.setImmediate(inst, emission, bindings.values);
  }

  private setImmediate(
    inst: MachineInst,
    { constant, transform, immediate, choices }: Emission,
    bound: Int32Array,
  ): void {
    const { func, out } = this.cursor;
    const value = constant === NONE ? NO_VALUE : (bound[constant] as Value);
    if (value === NO_VALUE) out.setImmediate(inst, immediate);
    else if (choices !== undefined) out.setImmediate(inst, choiceOf(func, value, choices) as number);
    else if (transform === Transform.None) out.setImmediate(inst, func.constantLow(value), func.constantHigh(value));
    else out.setImmediate(inst, transformed(func, value, transform));
  }

  private addressOf(bits: bigint): Address {
    return this.literal.set(AddressKind.Literal, this.cursor.out.createLiteral(bits));
  }
}

function choiceOf(func: Func, value: Value, choices: Choices): number | undefined {
  return func.opcode(value) === Opcode.WideConst ? choices.get(func.constantBits(value)) : undefined;
}

function hasType(func: Func, value: Value, type: Type): boolean {
  return plainType(func.type(value)) === type;
}

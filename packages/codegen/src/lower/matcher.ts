/** Runs the rules: one small loop over tables, which warms up once however many rules there are. */
import { highHalf, lowestBit, lowHalf } from "@rucc/base/internal";
import { bitsOf, type Func, type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { Address, AddressKind, NO_REG } from "@rucc/mir";
import { type Emission, type FlatRule, NONE, patternType, RuleTable, type Test, TestKind } from "./rule-table.ts";
import { type Rules, Transform } from "./rule.ts";
import type { Selection } from "./selection.ts";

/** More than any rule has. */
const MAX_PLACES = 24;

/** What one match has bound. A value rule and the condition rule inside it each have their own. */
class Bindings {
  readonly values = new Int32Array(MAX_PLACES);
  readonly vregs = new Int32Array(MAX_PLACES);
  readonly address = new Address();
}

export class Matcher {
  private readonly selection: Selection;
  private readonly rules: Rules;
  private readonly values: RuleTable;
  private readonly conditions: RuleTable;
  private readonly outer = new Bindings();
  private readonly inner = new Bindings();
  private readonly literal = new Address();

  constructor(selection: Selection, rules: Rules) {
    this.selection = selection;
    this.rules = rules;
    this.values = new RuleTable(rules.values);
    this.conditions = new RuleTable(rules.conditions);
  }

  /** Selects an instruction by rule, and says whether any rule matched. */
  select(inst: Inst): boolean {
    const { selection } = this;
    const { func } = selection;
    const rule = this.find(this.values, func.result(inst), this.outer, true);
    if (rule !== undefined) {
      this.apply(rule, this.outer, func.resultCount(inst));
      return true;
    }
    const cond = this.compare(func.result(inst));
    if (cond !== NONE) selection.emitWith(this.rules.setFromFlags[cond], selection.define(func.result(inst)));
    return cond !== NONE;
  }

  /** Puts an i1 in the flags and returns its condition. A compare is done again for each user that branches on it. */
  private condition(value: Value): number {
    const { selection } = this;
    const cond = this.compare(value);
    if (cond !== NONE) return cond;
    const { test } = this.rules;
    selection.out.setImmediate(selection.emitWith(test.form, selection.use(value)), test.immediate);
    return test.cond;
  }

  private compare(value: Value): number {
    // A compare with several users may be emitted several times, and a load must not be.
    const rule = this.find(this.conditions, value, this.inner, this.selection.survey.hasOneUse(value));
    if (rule?.conds === undefined) return NONE;
    this.apply(rule, this.inner, 0);
    return rule.conds[this.selection.func.immediateA(value)];
  }

  private find(table: RuleTable, root: Value, bindings: Bindings, mayLoad: boolean): FlatRule | undefined {
    const { func } = this.selection;
    const candidates = table.candidates(func.opcode(root), patternType(func, root));
    const argCount = func.argCount(root);
    const left: number = argCount > 0 ? func.opcode(func.arg(root, 0)) : NONE;
    const right: number = argCount > 1 ? func.opcode(func.arg(root, 1)) : NONE;
    bindings.values[0] = root;
    for (let index = 0; index < candidates.length; index++) {
      const rule = candidates[index];
      const { leftOpcode, rightOpcode } = rule;
      if ((leftOpcode !== NONE && leftOpcode !== left) || (rightOpcode !== NONE && rightOpcode !== right)) continue;
      if (rule.variant !== NONE && rule.variant !== this.variant(root)) continue;
      if (rule.conds !== undefined && rule.conds[func.immediateA(root)] === NONE) continue;
      if (this.matches(rule.tests, bindings.values, mayLoad)) return rule;
    }
    return undefined;
  }

  private matches(tests: readonly Test[], values: Int32Array, mayLoad: boolean): boolean {
    const { func } = this.selection;
    for (let index = 0; index < tests.length; index++) {
      const test = tests[index];
      const value = func.arg(values[test.parent] as Value, test.arg);
      values[index + 1] = value;
      if (test.kind === TestKind.Operation) {
        if (func.opcode(value) !== test.opcode || !this.canFold(value, test, mayLoad)) return false;
      } else if (test.kind === TestKind.Same) {
        if (values[test.detail] !== value) return false;
      } else if (test.kind === TestKind.FreshFlags) {
        const isCompare = func.opcode(value) === Opcode.Icmp || func.opcode(value) === Opcode.Fcmp;
        if (!isCompare || func.blockOf(value) !== this.selection.rootBlock) return false;
      } else if (test.type !== Type.Void) {
        const type = func.type(value);
        if ((type === Type.Ptr ? Type.I64 : type) !== test.type) return false;
        if (test.kind !== TestKind.Register && !this.passesGuard(value, test)) return false;
      }
    }
    return true;
  }

  private canFold(value: Value, test: Test, mayLoad: boolean): boolean {
    const { selection } = this;
    const { func } = selection;
    if (!selection.survey.hasOneUse(value) || patternType(func, value) !== test.type) return false;
    if (test.opcode === Opcode.Load) return mayLoad && selection.survey.canSinkLoad(value, selection.root);
    return func.blockOf(value) === selection.rootBlock && (test.detail === NONE || test.detail === this.variant(value));
  }

  private passesGuard(value: Value, test: Test): boolean {
    const { func } = this.selection;
    if (func.opcode(value) !== Opcode.Const) return false;
    const constant = func.constantLow(value);
    if (test.fits !== undefined) return test.fits(constant, func.constantHigh(value));
    if (test.kind === TestKind.OneBit) return hasOneBit(test.type, constant, func.constantHigh(value));
    if (!func.isInt32(value)) return false;
    if (test.kind === TestKind.Count) return constant >= 0 && constant < bitsOf(test.type);
    if (test.kind === TestKind.Equals) return constant === test.detail;
    if (test.kind === TestKind.Constant) return true;
    return constant > 0 && (test.kind === TestKind.Positive || (constant & (constant - 1)) === 0);
  }

  private variant(value: Value): number {
    const { func } = this.selection;
    return func.opcode(value) === Opcode.AtomicRmw ? func.immediateB(value) : func.immediateA(value);
  }

  private apply(rule: FlatRule, bindings: Bindings, resultCount: number): void {
    const { selection } = this;
    const { tests, emissions } = rule;
    const { values, vregs } = bindings;

    const swaps = rule.tied !== NONE && selection.optimises && this.swapOperands(rule, values);
    let flags = NONE;
    for (let place = 1; place <= tests.length; place++) {
      const { kind, detail } = tests[place - 1];
      const value = values[place] as Value;
      if (kind === TestKind.Register)
        vregs[place] = selection.operand(detail === 0 ? value : selection.withLowBits(value, detail));
      else if (kind === TestKind.Address) selection.target.address(value, bindings.address, detail);
      else if (kind === TestKind.Flags || kind === TestKind.FreshFlags) flags = value;
    }

    for (let place = tests.length + 1; place < rule.placeCount; place++) vregs[place] = NO_REG;
    for (let index = 0; index < resultCount; index++) {
      vregs[rule.results[index]] = selection.define((values[0] + index) as Value);
    }
    for (let index = 0; index < emissions.length; index++) {
      // Anything may change the flags, so the condition comes directly before the instruction that it picks.
      const cond = emissions[index].forms.length === 1 ? 0 : this.condition(flags as Value) ^ Number(swaps);
      this.emit(emissions[index], bindings, cond);
    }
  }

  private swapOperands({ tied, untied }: FlatRule, values: Int32Array): boolean {
    const first = values[tied] as Value;
    if (!this.selection.ties.prefers(values[untied] as Value, first)) return false;
    values[tied] = values[untied];
    values[untied] = first;
    return true;
  }

  private emit(emission: Emission, bindings: Bindings, cond: number): void {
    const { out, func } = this.selection;
    const { vregs } = bindings;
    const { place, uses } = emission;
    const form = emission.forms[cond];
    const { operands, defCount } = form;
    const inst = this.selection.emit(form);
    for (let index = 0; index < defCount; index++) {
      if (vregs[place + index] === NO_REG) vregs[place + index] = out.createVReg(operands[index].regClass);
      out.addOperand(vregs[place + index], operands[index].constraint);
    }
    for (let index = 0; index < uses.length; index++) {
      out.addOperand(vregs[uses[index]], operands[defCount + index].constraint);
    }
    if (form.hasAddress) out.addAddress(emission.literal === undefined ? bindings.address : this.at(emission.literal));
    if (emission.constant === NONE) {
      if (form.immediate !== undefined) out.setImmediate(inst, emission.immediate);
      return;
    }
    const constant = bindings.values[emission.constant] as Value;
    if (emission.transform === Transform.None)
      out.setImmediate(inst, func.constantLow(constant), func.constantHigh(constant));
    else out.setImmediate(inst, transformed(func, constant, emission.transform));
  }

  private at(bits: bigint): Address {
    return this.literal.set(AddressKind.Literal, this.selection.out.createLiteral(lowHalf(bits), highHalf(bits)));
  }
}

function hasOneBit(type: Type, low: number, high: number): boolean {
  const bits = type < Type.I32 ? low & ((1 << bitsOf(type)) - 1) : low;
  const word = type < Type.I64 || high === 0 ? bits : low === 0 ? high : 0;
  return word !== 0 && (word & (word - 1)) === 0;
}

function transformed(func: Func, constant: Value, transform: Transform): number {
  const low = func.constantLow(constant);
  const width = bitsOf(func.type(constant));
  switch (transform) {
    case Transform.None:
      return low;
    case Transform.Log2:
      return low === 0 ? 32 + lowestBit(func.constantHigh(constant)) : lowestBit(low);
    case Transform.MinusOne:
      return low - 1;
    case Transform.ShiftCount:
      return low & 63;
    case Transform.Unsigned:
      return low & ((1 << width) - 1);
    case Transform.Complement:
      return -low & (width - 1);
  }
}

/**
 * Builds a function from a rule's pattern.
 *
 * It takes a record of 16-byte fields: operands, the memory that the pattern addresses, and results. An integer operand
 * is the truncation of a whole word, which takes no instruction, so its register has junk above it.
 */
import { Builder, FloatCond, IntCond, Opcode, Ordering, signature, Type } from "@rucc/ir";
import { bitsOf, formOf, isFloat } from "@rucc/ir/internal";
import { range } from "./choices.ts";

export const FIELD_SIZE = 16;
/** The operands come first. A compare that stands for a flags leaf has its right operand in a field of its own. */
export const Field = { Compared: 3, Memory: 4, Result: 5, Extended: 7, Count: 9 };
const OPERAND_COUNT = 3;
const ORDERED = [Opcode.AtomicLoad, Opcode.AtomicStore, Opcode.AtomicRmw, Opcode.CmpXchg, Opcode.Fence];

/** What may stand for a flags leaf: each compare, or an i1 in a register. */
export function flagSources({ fresh }) {
  return [
    ...range(IntCond.Ule + 1).map((cond) => ({ type: Type.I32, cond })),
    ...range(FloatCond.Uno + 1).map((cond) => ({ type: Type.F64, cond })),
    ...(fresh ? [] : [{ type: Type.I1 }]),
  ];
}

export function partsOf(pattern) {
  return [...new Set([pattern, ...(pattern.args ?? []).flatMap(partsOf)])];
}

export const operandsOf = (pattern) => partsOf(pattern).filter(({ kind }) => kind === "register" || kind === "flags");

class PatternBuilder extends Builder {
  values = new Map();

  field(index) {
    return this.offset(this.record, index * FIELD_SIZE);
  }

  /** Volatile accesses are never folded, so they leave the pattern as it is. */
  read(type, index) {
    if (type >= Type.I64) return this.load(type, this.field(index), true);
    return this.convert(Opcode.Trunc, type, this.load(Type.I64, this.field(index), true));
  }

  write(value, index) {
    this.store(value, this.field(index), true);
  }

  condition({ type, cond }, index) {
    if (cond === undefined) return this.read(type, index);
    const [left, right] = [this.read(type, index), this.read(type, Field.Compared)];
    return isFloat(type) ? this.fcmp(cond, left, right) : this.icmp(cond, left, right);
  }

  operation({ opcode, type, args, variant = this.variant }) {
    const { operands, results } = formOf(opcode);
    const values = operands.map((wanted, index) => {
      if (wanted !== Type.Ptr) return this.valueOf(args[index]);
      const isSummed = opcode === Opcode.PtrAdd;
      return isSummed ? this.convert(Opcode.Bitcast, Type.Ptr, this.valueOf(args[index])) : this.pointer;
    });
    const [first = Type.Void, second] = results.map((result) => (typeof result === "string" ? type : result));
    const inst = this.inst(opcode, first, values);
    if (second !== undefined) this.func.addResult(inst, second);
    if (opcode === Opcode.AtomicRmw) this.func.setImmediates(inst, Ordering.SeqCst, variant);
    else if (opcode === Opcode.Icmp || opcode === Opcode.Fcmp) this.func.setImmediates(inst, variant, 0);
    else if (ORDERED.includes(opcode))
      this.func.setImmediates(
        inst,
        variant ?? (opcode === Opcode.AtomicStore ? Ordering.Release : Ordering.Acquire),
        0,
      );
    return inst;
  }

  valueOf(pattern) {
    return this.values.get(pattern) ?? this.operation(pattern);
  }

  compute(pattern) {
    const { func } = this;
    const inst = this.operation(pattern);
    if (func.type(inst) === Type.Void) return;
    for (const index of range(func.resultCount(inst))) this.write(func.result(inst, index), Field.Result + index);
    // Selection drops an extension where it trusts the rule to have made it.
    if (func.type(inst) > Type.I1 && bitsOf(func.type(inst)) < 64 && !isFloat(func.type(inst)))
      for (const [index, extend] of [Opcode.ZExt, Opcode.SExt].entries())
        this.write(this.convert(extend, Type.I64, inst), Field.Extended + index);
  }

  /** Ends the block with a terminator, and records which of two others runs next. */
  branch({ opcode, args }, label) {
    const targets = [this.createBlock(), this.createBlock()];
    const condition = opcode === Opcode.BrIf ? this.valueOf(args[0]) : this.read(Type.I1, 0);
    if (opcode === Opcode.BrIndirect) {
      this.brIndirect(this.select(condition, ...targets.map((block) => this.address(label(block)))), targets);
    } else this.brIf(condition, ...targets);
    targets.forEach((block, index) => {
      this.moveTo(block);
      this.write(this.int(Type.I8, index), Field.Result);
      if (index === 1 || opcode === Opcode.BrIf || opcode === Opcode.BrIndirect) this.ret();
      else if (opcode === Opcode.Jump) this.jump(targets[1]);
      else this.inst(opcode, Type.Void);
    });
  }
}

/**
 * With `inRegisters`, float operands are parameters, which is the only way for their registers to have junk too.
 * `constants` has the bits of each immediate leaf, `variant` the condition of a compare, and `source` the flags' source.
 * Operands are cut down to `mask`, if there is one.
 */
export function definePattern(module, name, { rule: { pattern }, constants, variant, source, mask }, inRegisters) {
  const operands = operandsOf(pattern);
  const isParam = (leaf) => inRegisters && leaf?.type >= Type.F32;
  const floats = range(inRegisters ? OPERAND_COUNT : 0).map((at) =>
    isParam(operands[at]) ? operands[at].type : Type.F64,
  );
  const b = new PatternBuilder(
    module.defineFunction(module.declareFunction(name, signature([Type.Ptr, ...floats], []))),
  );
  const [record, ...params] = b.begin();
  Object.assign(b, { record, variant });
  b.pointer = b.field(Field.Memory);
  for (const [leaf, bits] of constants) b.values.set(leaf, b.func.constantFromBits(leaf.type, bits));
  operands.forEach((leaf, at) => {
    if (leaf.kind === "flags") b.values.set(leaf, b.condition(source, at));
    else if (mask !== undefined)
      b.values.set(leaf, b.binary(Opcode.And, b.read(leaf.type, at), b.int(leaf.type, mask)));
    else b.values.set(leaf, isParam(leaf) ? params[at] : b.read(leaf.type, at));
  });
  if (pattern.opcode < Opcode.Jump) {
    b.compute(pattern);
    b.ret();
  } else {
    b.branch(pattern, (block) => {
      const symbol = module.declare(`${name}.${block}`, "label");
      b.func.labels.set(block, symbol);
      return symbol;
    });
  }
}

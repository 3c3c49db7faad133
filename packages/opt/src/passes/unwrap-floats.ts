/**
 * The `unwrap-floats` pass: floats that were copied as integers, as those in a small struct are, go back to being floats.
 * Each move between the two kinds of register takes longer than an addition.
 */
import { Builder, type Edge, type Func, type Inst, NO_BLOCK, Opcode, Type, type Value } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { across, removeReplacedParams, setEdgeArgs } from "../edit/blocks.ts";

/** The most parameters that may hand a value on to each other, and the most edges into each. */
const MAX_WEB = 16;

export function unwrapFloats(func: Func, flow: ControlFlow): boolean {
  const builder = new Builder(func);
  const seen = new Set<Value>();
  let changed = false;
  for (let inst = 0 as Inst, count = func.nodeCount; inst < count; inst++) {
    if (func.opcode(inst) !== Opcode.Bitcast || func.blockOf(inst) === NO_BLOCK) continue;
    const [type, bits] = [func.type(inst), func.resolve(func.arg(inst, 0))];
    if (type !== Type.F32 && type !== Type.F64) continue;
    if (func.opcode(bits) === Opcode.Param)
      changed = retypeWeb(builder, flow.update(func), bits, type, seen) || changed;
    else if (func.opcode(bits) === Opcode.Trunc && type === Type.F32) changed = loadHalf(builder, inst) || changed;
  }
  if (!changed) return false;
  removeReplacedParams(func);
  func.resolveAliases();
  return true;
}

/** A half of eight bytes that were loaded together is loaded by itself. */
function loadHalf(builder: Builder, cast: Inst): boolean {
  const { func } = builder;
  const operandOf = (value: Value | Inst): Value => func.resolve(func.arg(value, 0));
  let whole = operandOf(operandOf(cast));
  const isUpper = func.opcode(whole) === Opcode.LShr && func.arg(whole, 1) === builder.int(Type.I64, 32);
  if (isUpper) whole = operandOf(whole);
  if (func.type(whole) !== Type.I64) return false;
  if (func.opcode(whole) === Opcode.Bitcast) whole = operandOf(whole);
  if (func.opcode(whole) !== Opcode.Load) return false;
  builder.moveBefore(func.definition(whole));
  const half = builder.load(Type.F32, builder.offset(operandOf(whole), isUpper ? 4 : 0));
  func.setFacts(half, func.facts(whole));
  func.removeInst(cast);
  func.replace(func.result(cast), half);
  return true;
}

/** If only floats and constants ever reach a parameter, it and those that feed it get twins of that type. */
function retypeWeb(builder: Builder, flow: ControlFlow, first: Value, type: Type, seen: Set<Value>): boolean {
  const { func } = builder;
  const edgesTo = (param: Value): Edge[] => {
    const block = func.blockOf(param);
    return Array.from({ length: flow.predecessors.count(block) }, (_, index) => flow.edgeInto(func, block, index));
  };
  const incoming = (edge: Edge, param: Value): Value => func.resolve(across(func, edge, param));
  const web = new Set([first]);
  for (const param of web) {
    const block = func.blockOf(param);
    if (seen.has(param) || web.size > MAX_WEB || block === func.entry || flow.predecessors.count(block) > MAX_WEB)
      return false;
    seen.add(param);
    for (const arg of edgesTo(param).map((edge) => incoming(edge, param))) {
      const isFloat = func.opcode(arg) === Opcode.Bitcast && func.type(func.arg(arg, 0)) === type;
      if (func.opcode(arg) === Opcode.Param) web.add(arg);
      else if (!isFloat && !func.is(arg, Trait.Number)) return false;
    }
  }
  const twins = new Map([...web].map((param) => [param, func.appendParam(func.blockOf(param), type)]));
  const asFloat = (bits: Value): Value =>
    twins.get(bits) ??
    (func.is(bits, Trait.Number) ? func.constantFromBits(type, func.constantBits(bits)) : func.arg(bits, 0));
  for (const param of web)
    for (const edge of edgesTo(param))
      setEdgeArgs(func, edge, [...func.edgeArgs(edge), asFloat(incoming(edge, param))]);
  for (const [param, twin] of twins) {
    builder.moveBefore(func.firstInst(func.blockOf(param)));
    func.replace(param, builder.convert(Opcode.Bitcast, func.type(param), twin));
  }
  return true;
}

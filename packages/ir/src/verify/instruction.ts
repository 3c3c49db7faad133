/** Checks the types and immediates of one instruction, whose operands and edges are known to exist. */
import { allowedFacts, formatFacts } from "../facts.ts";
import { formOf, has, mnemonic, ORDERING, Trait, typeOfPattern } from "../form.ts";
import type { Func } from "../func.ts";
import { landingResults } from "../landing.ts";
import { ANY_BYTE, splitLanes } from "../lane-bits.ts";
import { type Inst, NO_VALUE, type Value } from "../nodes.ts";
import { CallFlag, Opcode, Ordering, RmwOp } from "../opcode.ts";
import type { Reporter } from "../reporter.ts";
import type { Param } from "../signature.ts";
import type { GlobalSymbol } from "../symbol.ts";
import { formatLiteral } from "../text/literal.ts";
import { bitsOf, isInteger, isVector, laneCount, Type, typeName, VECTOR_BYTES } from "../type.ts";
import { counted } from "../wording.ts";
import { extentFault, layoutFault, signatureFault } from "./signature.ts";
import { tailCallFault } from "./tail-call.ts";

const ILLEGAL_ORDERINGS = new Map([
  [Opcode.AtomicLoad, [Ordering.Release, Ordering.AcqRel]],
  [Opcode.AtomicStore, [Ordering.Acquire, Ordering.AcqRel]],
  [Opcode.Fence, [Ordering.Relaxed]],
]);

const ALL_FLAGS = CallFlag.ReturnsTwice | CallFlag.Tail | CallFlag.Optional | CallFlag.NoCollect;

export function verifyInstruction(func: Func, inst: Inst, report: Reporter): void {
  const opcode = func.opcode(inst);
  let fault: string | undefined;
  if (opcode === Opcode.Call) fault = callFault(func, inst, report);
  else if (opcode === Opcode.Return) fault = returnFault(func, inst, report);
  else fault = formFault(func, inst, report) ?? operationFault(func, inst, report);
  if (has(opcode, Trait.Terminator)) fault ??= edgeFault(func, inst, report);
  if (fault !== undefined) throw report.error(inst, fault);
}

/** The end of a message about an operand of the wrong type. */
function but(func: Func, value: Value, report: Reporter): string {
  return `but ${report.value(value)} is ${typeName(func.type(value))}`;
}

function formFault(func: Func, inst: Inst, report: Reporter): string | undefined {
  const name = mnemonic(func.opcode(inst));
  const { operands, results, T, R, keywords } = formOf(func.opcode(inst));
  if (func.argCount(inst) !== operands.length) {
    return `${name} takes ${counted(operands.length, "operand")}, but has ${func.argCount(inst)}`;
  }
  const first = operands.indexOf("T");
  const shared = first === -1 ? Type.Void : func.type(func.arg(inst, first));
  if (first !== -1 && T?.has(shared) === false)
    return `${name} needs ${T.description}, ${but(func, func.arg(inst, first), report)}`;
  for (let index = 0; index < operands.length; index++) {
    const arg = func.arg(inst, index);
    const expected = typeOfPattern(operands[index], shared);
    if (func.type(arg) !== expected) {
      return `operand ${index + 1} of this ${name} must be ${typeName(expected)}, ${but(func, arg, report)}`;
    }
  }
  if (func.resultCount(inst) !== results.length) {
    return `${name} gives ${counted(results.length, "result")}, but this one has ${func.resultCount(inst)}`;
  }
  for (let index = 0; index < results.length; index++) {
    const type = func.type(func.result(inst, index));
    const pattern = results[index];
    if (pattern === "R") {
      if (R?.has(type) === false) return `${name} gives ${R.description}, not ${typeName(type)}`;
    } else if (type !== typeOfPattern(pattern, shared)) {
      return `this ${name} gives ${typeName(typeOfPattern(pattern, shared))}, not ${typeName(type)}`;
    }
  }

  for (let index = 0; keywords !== undefined && index < keywords.length; index++) {
    const immediate = index === 0 ? func.immediateA(inst) : func.immediateB(inst);
    if (!(immediate in keywords[index].words)) return `${immediate} is not ${keywords[index].description} of ${name}`;
  }
  return undefined;
}

/** The rules that the table of forms cannot state. */
function operationFault(func: Func, inst: Inst, report: Reporter): string | undefined {
  const opcode = func.opcode(inst);
  if (has(opcode, Trait.Converts)) return conversionFault(opcode, func.type(func.arg(inst, 0)), func.type(inst));
  const allowed = allowedFacts(opcode);
  if (allowed !== 0 && (func.facts(inst) & ~allowed) !== 0)
    return `a ${mnemonic(opcode)} cannot be${formatFacts(func.facts(inst) & ~allowed)}`;
  switch (opcode) {
    case Opcode.ExtractLane:
    case Opcode.InsertLane: {
      const index = func.arg(inst, func.argCount(inst) - 1);
      const count = laneCount(func.type(func.arg(inst, 0)));
      if (func.isInt32(index) && func.constantLow(index) >>> 0 < count) return undefined;
      return `the lane must be a constant from 0 to ${count - 1}`;
    }
    case Opcode.Shuffle: {
      const mask = func.arg(inst, 2);
      const isByte = (index: bigint): boolean => index < 2 * VECTOR_BYTES || Number(index) === ANY_BYTE;
      if (func.is(mask, Trait.Number) && splitLanes(Type.I8x16, func.constantBits(mask)).every(isByte))
        return undefined;
      return "the mask must be a constant whose bytes are from 0 to 31, or -1";
    }
    case Opcode.AtomicLoad:
    case Opcode.AtomicStore:
    case Opcode.Fence:
      if (ILLEGAL_ORDERINGS.get(opcode)?.includes(func.ordering(inst)) !== true) return undefined;
      return `${mnemonic(opcode)} cannot be ${ORDERING.words[func.ordering(inst)]}; seq_cst is always allowed`;
    case Opcode.AtomicRmw:
      if (func.type(inst) !== Type.Ptr || func.rmwOp(inst) === RmwOp.Xchg) return undefined;
      return "only xchg works on a ptr; bitcast the operand to i64";
    case Opcode.Alloca: {
      const fault = extentFault(0, func.allocaAlign(inst));
      return fault === undefined ? undefined : `this alloca ${fault}`;
    }
    case Opcode.VaStart:
      if (func.signature.namedCount !== undefined) return undefined;
      return "va_start needs a variadic function; end its parameters with '...'";
    case Opcode.VaStruct: {
      const fault = layoutFault(func.layout(inst));
      return fault === undefined ? undefined : `the struct of this va_struct ${fault}`;
    }
    case Opcode.LifetimeStart:
    case Opcode.LifetimeEnd: {
      const address = func.arg(inst, 0);
      const isRoots = func.opcode(address) === Opcode.SlotAddr && func.slot(func.slotOf(address)).holdsRoots;
      return isRoots ? "a slot of roots lives as long as its frame, so it has no markers" : undefined;
    }
    case Opcode.SelectorOf: {
      const type = func.arg(inst, 0);
      const isType =
        func.opcode(type) === Opcode.SymbolAddr
          ? func.symbolOffset(type) === 0
          : type === func.constant(Type.Ptr, 0, 0);
      return isType ? undefined : "selector_of needs a symbol, or 0 for any";
    }
    case Opcode.Switch:
      return casesFault(func, inst);
    case Opcode.BrIndirect:
      return indirectFault(func, inst, report);
    default:
      return undefined;
  }
}

export function conversionFault(opcode: Opcode, from: Type, to: Type): string | undefined {
  let rule: string | undefined;
  if (isVector(from) || isVector(to)) {
    const isWhole = (type: Type): boolean => isVector(type) || (type === Type.V128 && opcode === Opcode.Bitcast);
    if (!isWhole(from) || !isWhole(to) || from === to) rule = "a vector becomes only another vector";
    else if (opcode !== Opcode.Bitcast && laneCount(from) !== laneCount(to)) rule = "they must have as many lanes";
  } else if (from === Type.V128 || to === Type.V128) {
    rule = "a v128 becomes only a vector";
  } else if (opcode === Opcode.Trunc || opcode === Opcode.FDemote) {
    if (bitsOf(to) >= bitsOf(from)) rule = "the result must be narrower";
  } else if (opcode === Opcode.ZExt || opcode === Opcode.SExt || opcode === Opcode.FPromote) {
    if (bitsOf(to) <= bitsOf(from)) rule = "the result must be wider";
  } else if (opcode === Opcode.Bitcast && (bitsOf(to) !== bitsOf(from) || isInteger(to) === isInteger(from))) {
    rule = "one must be an integer, and the other a float or ptr of its width";
  }
  return rule === undefined ? rule : `cannot ${mnemonic(opcode)} ${typeName(from)} to ${typeName(to)}; ${rule}`;
}

function casesFault(func: Func, inst: Inst): string | undefined {
  const type = func.type(func.arg(inst, 0));
  let previous = -1n;
  for (const { value, edge } of func.cases(inst)) {
    if (value !== BigInt.asUintN(bitsOf(type), value)) return `case ${value} is not an unsigned ${typeName(type)}`;
    if (value === previous) return `this switch has case ${formatLiteral(type, value)} twice`;
    if (!Number.isInteger(edge) || edge < 0 || edge >= func.edgeCount(inst)) {
      return `case ${formatLiteral(type, value)} names target ${edge}, but this switch has ${func.edgeCount(inst)}`;
    }
    previous = value;
  }
  return undefined;
}

function indirectFault(func: Func, inst: Inst, report: Reporter): string | undefined {
  const seen = new Set<GlobalSymbol>();
  for (let index = 0; index < func.edgeCount(inst); index++) {
    const label = func.labels.get(func.edgeTarget(func.edge(inst, index)));
    if (label === undefined) return `target ${index + 1} of this br_indirect has no address; give it a label`;
    if (seen.has(label)) return `this br_indirect lists ${report.symbol(label)} twice`;
    seen.add(label);
  }
  return undefined;
}

function edgeFault(func: Func, inst: Inst, report: Reporter): string | undefined {
  for (let index = 0; index < func.edgeCount(inst); index++) {
    const edge = func.edge(inst, index);
    let param = func.firstParam(func.edgeTarget(edge));
    for (let position = 0; param !== NO_VALUE; position++, param = func.nextParam(param)) {
      const arg = func.edgeArg(edge, position);
      if (func.type(arg) === func.type(param)) continue;
      return `the argument for ${report.value(param)} must be ${typeName(func.type(param))}, ${but(func, arg, report)}`;
    }
  }
  return undefined;
}

/** The call's own signature is the truth: C may call a function otherwise than it was declared. */
function callFault(func: Func, inst: Inst, report: Reporter): string | undefined {
  if (func.argCount(inst) === 0 || !func.hasCallSignature(inst)) return "this call has no callee or no signature";
  const signature = func.callSignature(inst);
  const { params, results, namedCount } = signature;
  const callee = func.arg(inst, 0);
  if (func.type(callee) !== Type.Ptr) return `a callee must be ptr, ${but(func, callee, report)}`;
  if (func.opcode(callee) === Opcode.SymbolAddr && func.symbolOf(callee).kind === "label") {
    return `${report.value(callee)} is a label and cannot be called; use br_indirect`;
  }
  const flags = func.callFlags(inst);
  if ((flags & ~ALL_FLAGS) !== 0 || (flags & (CallFlag.Optional | CallFlag.Tail)) === (CallFlag.Optional as number))
    return `${flags} is not a set of call flags`;
  const landing = func.landing(inst);
  if (landing !== undefined && (flags & (CallFlag.Tail | CallFlag.ReturnsTwice)) !== 0)
    return "a call that catches cannot be tail or returns_twice";
  if (landing !== undefined && (landing.personality === undefined) === (landing.cleanup || landing.clauses.length > 0))
    return "a landing has both a personality and something to catch or clean up, or neither";
  const types = [...results.map(({ type }) => type), ...landingResults(landing)];
  const count = func.argCount(inst) - 1;
  if (count !== params.length) {
    const least = namedCount === params.length && count < namedCount ? "at least " : "";
    return `${report.value(callee)} takes ${least}${counted(params.length, "argument")}, but this call passes ${count}`;
  }
  if (func.resultCount(inst) !== types.length || types.some((type, at) => func.type(func.result(inst, at)) !== type)) {
    return "the results of this call are not those of its signature";
  }
  const fault = signatureFault(signature, "call") ?? argumentFault(func, inst, params, "argument", report);
  return fault ?? (func.isTailCall(inst) ? tailCallFault(func, inst) : undefined);
}

function returnFault(func: Func, inst: Inst, report: Reporter): string | undefined {
  const { results } = func.signature;
  if (func.resultCount(inst) !== 0) return "return gives no result";
  if (func.argCount(inst) === results.length) return argumentFault(func, inst, results, "result", report);
  return `the function has ${counted(results.length, "result")}, but this return gives ${func.argCount(inst)}`;
}

/** Compares the last operands of `inst` with `params`. */
function argumentFault(
  func: Func,
  inst: Inst,
  params: readonly Param[],
  noun: string,
  report: Reporter,
): string | undefined {
  const first = func.argCount(inst) - params.length;
  for (let index = 0; index < params.length; index++) {
    const arg = func.arg(inst, first + index);
    const { type } = params[index];
    if (func.type(arg) !== type) return `${noun} ${index + 1} must be ${typeName(type)}, ${but(func, arg, report)}`;
  }
  return undefined;
}

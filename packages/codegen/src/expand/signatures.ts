/**
 * Rewrites signatures into what selection can place: scalars, `memory` and a plain `sret`.
 *
 * A struct becomes the parts that its convention gives it, or goes as integers or to the stack whole if any of them would
 * find no register. A value that goes by reference becomes the address of a copy. A function and its calls follow one plan.
 */
import { type Layout, structLayout } from "@rucc/base";
import { CallFlag, type Inst, memory, NO_BLOCK, Opcode, type Param, scalar, type ScalarParam } from "@rucc/ir";
import { type Landing, type Signature, SRET, Type, type Value } from "@rucc/ir";
import { bitsOf, integerType, scalarName, sizeOf } from "@rucc/ir/internal";
import { type Convention, type Part, type Passing, placeResults } from "@rucc/target";
import { Assigner } from "@rucc/target/internal";
import type { Rewriter } from "../context/rewriter.ts";
import { type PlacedSignature, shapeOf } from "../context/shapes.ts";
import { loadPart, partType, storePart } from "./parts.ts";

interface Plan {
  readonly legal: PlacedSignature;
  /** For each parameter: its parts, by reference, as the `bits` of a float, or undefined if it stays as it is. */
  readonly params: readonly (Exclude<Passing, "memory"> | "bits" | undefined)[];
  /** The parts of a struct that is returned in registers. Its pointer is then not passed. */
  readonly structResult: readonly Part[] | undefined;
  /** For a lone scalar result that is not returned as its own type, or for results that go through memory. */
  readonly scalarResult: Part | "reference" | undefined;
}

/** Win64 asks this of the copy that a reference points to. */
const COPY_ALIGN = 16;
const TAIL_FLAGS = CallFlag.Tail | CallFlag.Optional;

export function isLegal(signature: Signature, convention: Convention): boolean {
  const { params, results } = signature;
  const { largeByReference, asIntegers } = convention;
  if (asIntegers !== undefined && !floatsFindRegisters(signature, convention)) return false;
  if (results.length > 1 && !fitInRegisters(results, convention)) return false;
  for (const param of params) {
    if (param.kind === "struct" || (param.kind === "sret" && param.layout !== undefined)) return false;
    if (largeByReference && (param.kind === "memory" || sizeOf(param.type) > 8)) return false;
  }
  return !(largeByReference && hasLargeResult(params, results));
}

function isNarrowFloat({ type }: Param): boolean {
  return type === Type.F32 || type === Type.F64;
}

function floatsFindRegisters({ params, namedCount = params.length }: Signature, { floatArgs }: Convention): boolean {
  for (let index = 0, count = 0; index < params.length; index++)
    if (isNarrowFloat(params[index]) && (index >= namedCount || ++count > floatArgs.length)) return false;
  return true;
}

/** Several results are beyond C. They go in registers if they all can, and otherwise through a hidden pointer. */
function fitInRegisters(results: readonly ScalarParam[], convention: Convention): boolean {
  const shapes = results.map(shapeOf);
  if (convention.largeByReference && shapes.some(({ kind }) => kind === "pair")) return false;
  return placeResults(convention, shapes) !== undefined;
}

function layoutOfResults(results: readonly ScalarParam[]): Layout {
  return structLayout(results.map(({ type }) => scalarName(type)));
}

function hasLargeResult(params: readonly Param[], results: readonly ScalarParam[]): boolean {
  return results.length === 1 && sizeOf(results[0].type) > 8 && params.at(0)?.kind !== "sret";
}

function extent(param: Param): Pick<Layout, "size" | "align"> {
  if (param.kind === "memory") return param;
  return (
    (param.kind === "scalar" ? undefined : param.layout) ?? { size: sizeOf(param.type), align: sizeOf(param.type) }
  );
}

function planFor(signature: Signature, convention: Convention): Plan {
  const legal: Param[] = [];
  const assigner = new Assigner(convention);
  const pass = (param: Param, isNamed = true): "bits" | undefined => {
    const { registers } = assigner.take(shapeOf(param), isNamed);
    const isInInteger = isNarrowFloat(param) && convention.intArgs.includes(registers[0]);
    legal.push(isInInteger ? scalar(integerType(bitsOf(param.type))) : param);
    return isInInteger ? "bits" : undefined;
  };
  let { results } = signature;
  let structResult: Plan["structResult"];
  let scalarResult: Plan["scalarResult"];
  if (convention.largeByReference && hasLargeResult(signature.params, results)) {
    const passing = convention.classify(scalarName(results[0].type), "result");
    scalarResult = typeof passing === "string" ? "reference" : passing[0];
    results = scalarResult === "reference" ? [] : [scalar(partType(scalarResult))];
  } else if (results.length > 1 && !fitInRegisters(results, convention)) [scalarResult, results] = ["reference", []];
  if (scalarResult === "reference") pass(SRET);

  const plan = (param: Param, isNamed: boolean): Plan["params"][number] => {
    if (param.kind === "sret") {
      const passing = param.layout === undefined ? "reference" : convention.classify(param.layout, "result");
      if (typeof passing !== "string") {
        structResult = passing;
        results = passing.map((part) => scalar(partType(part)));
        return [];
      }
      pass(SRET);
      return undefined;
    }
    const inMemory = convention.largeByReference ? "reference" : "memory";
    const type = param.kind === "struct" ? param.layout : scalarName(param.type);
    const first = param.kind === "memory" ? inMemory : convention.classify(type, "argument");
    for (const passing of param.kind === "struct" ? [first, convention.asIntegers?.(type)] : [first]) {
      if (passing === "reference") {
        pass(scalar(Type.Ptr), isNamed);
        return passing;
      }
      if (param.kind !== "struct" || passing === undefined || passing === "memory") break;
      const parts = passing.map((part) => scalar(partType(part)));
      if (assigner.takeParts(parts.map(shapeOf), isNamed) === undefined) continue;
      legal.push(...parts);
      return passing;
    }
    const layout = param.kind === "struct" ? param.layout : undefined;
    return pass(layout === undefined ? param : memory(layout.size, convention.argumentAlign(layout, isNamed)), isNamed);
  };

  let namedCount = signature.namedCount === undefined ? undefined : legal.length;
  const params = signature.params.map((param, index) => {
    const passing = plan(param, index < (signature.namedCount ?? Infinity));
    if (index < (signature.namedCount ?? 0)) namedCount = legal.length;
    return passing;
  });
  return {
    legal: { ...signature, params: legal, results, namedCount, placement: assigner },
    params,
    structResult,
    scalarResult,
  };
}

/** Rewrites the function's own signature and those of its calls. */
export function legaliseSignatures(b: Rewriter): void {
  const { func } = b;
  const needsPlan = (signature: Signature): boolean => !isLegal(signature, b.conventionOf(signature));
  // Every signature is looked at, so that one with a foreign convention is refused here.
  let isNeeded = needsPlan(func.signature);
  for (const signature of func.callSignatures()) isNeeded = needsPlan(signature) || isNeeded;
  if (!isNeeded) return;
  const definition = needsPlan(func.signature) ? new Definition(b) : undefined;
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    const terminator = func.lastInst(block);
    let isReturn = func.opcode(terminator) === Opcode.Return;
    for (let inst = func.firstInst(block), next; inst !== terminator; inst = next) {
      next = func.nextInst(inst);
      if (func.opcode(inst) !== Opcode.Call) continue;
      const signature = func.callSignature(inst);
      if (!needsPlan(signature) && !(func.isTailCall(inst) && definition !== undefined)) continue;
      const obstacle = func.isTailCall(inst) ? tailObstacle(b, signature) : undefined;
      if (obstacle !== undefined && (func.callFlags(inst) & CallFlag.Optional) === 0)
        throw b.unsupported(inst, obstacle);
      const isTail = func.isTailCall(inst) && obstacle === undefined;
      b.moveBefore(inst);
      const [callee, ...args] = b.argsOf(inst);
      if (isTail) {
        tailCall(b, inst, callee, args, definition?.resultPointer);
        func.removeInst(terminator);
        isReturn = false;
      } else {
        callLegally(b, signature, callee, args, func.callFlags(inst) & ~TAIL_FLAGS, func.landing(inst)).forEach(
          (result, index) => {
            func.replace(func.result(inst, index), result);
          },
        );
      }
      func.removeInst(inst);
    }
    if (isReturn) definition?.return(terminator);
  }
  func.resolveAliases();
}

/** The function itself: its parameters are put together on entry, and its results taken apart at each return. */
class Definition {
  /** Where the body puts its result, if in memory. */
  readonly resultPointer: Value | undefined;
  private readonly b: Rewriter;
  private readonly plan: Plan;
  private readonly results: readonly ScalarParam[];

  constructor(b: Rewriter) {
    const { func } = b;
    const { signature, entry } = func;
    const plan = planFor(signature, b.convention);
    this.b = b;
    this.plan = plan;
    this.results = signature.results;
    const originals = func.params(entry);
    const arrived = plan.legal.params.map(({ type }) => func.appendParam(entry, type));
    let next = plan.scalarResult === "reference" ? 1 : 0;
    b.moveBefore(func.firstInst(entry));
    const values = signature.params.map((param, index) => {
      const passing = plan.params[index];
      if (passing === undefined) {
        const legal = plan.legal.params[next];
        return legal.kind === "memory" ? realign(b, param, arrived[next++], legal.align) : arrived[next++];
      }
      if (passing === "bits") return b.convert(Opcode.Bitcast, param.type, arrived[next++]);
      if (passing === "reference") return dereference(b, param, arrived[next++]);
      const { size, align } = extent(param);
      const copy = b.slot(size, align);
      for (const part of passing) storePart(b, copy, part, arrived[next++]);
      return copy;
    });
    originals.forEach((original, index) => {
      func.replace(original, values[index]);
    });
    func.removeReplacedParams(entry);
    func.signature = plan.legal;
    if (plan.scalarResult === "reference") this.resultPointer = arrived[0];
    else if (signature.params.at(0)?.kind === "sret") this.resultPointer = values[0];
  }

  return(ret: Inst): void {
    const { b } = this;
    const { structResult, scalarResult } = this.plan;
    const pointer = this.resultPointer as Value;
    b.moveBefore(ret);
    if (structResult !== undefined) {
      b.ret(structResult.map((part) => loadPart(b, pointer, part)));
    } else if (scalarResult === "reference") {
      const { fields } = layoutOfResults(this.results);
      b.argsOf(ret).forEach((value, index) => b.store(value, b.offset(pointer, fields[index].offset)));
      b.ret();
    } else if (scalarResult !== undefined) {
      b.ret([b.reinterpret(b.argsOf(ret)[0], partType(scalarResult))]);
    } else {
      return;
    }
    b.func.removeInst(ret);
    b.releaseTemporaries();
  }
}

/** A caller need not align its copy beyond COPY_ALIGN, and gcc does not. */
function dereference(b: Rewriter, param: Param, reference: Value): Value {
  return param.kind === "scalar" ? b.load(param.type, reference) : realign(b, param, reference, COPY_ALIGN);
}

/** Copies a parameter again if its layout promises more alignment than the convention has given it. */
function realign(b: Rewriter, param: Param, address: Value, given: number): Value {
  const { size, align } = extent(param);
  if (align <= given) return address;
  const copy = b.slot(size, align);
  b.bulk(Opcode.MemCopy, copy, address, b.int(Type.I64, size));
  return copy;
}

/** Emits a call of any signature, and returns its results. */
export function callLegally(
  b: Rewriter,
  signature: Signature,
  callee: Value,
  args: readonly Value[],
  flags: CallFlag,
  landing?: Landing,
): Value[] {
  const plan = planFor(signature, b.conventionOf(signature));
  const { legal, structResult, scalarResult } = plan;
  const inMemory = scalarResult === "reference" ? layoutOfResults(signature.results) : undefined;
  const hidden = inMemory === undefined ? [] : [b.temporaries.take(inMemory.size, COPY_ALIGN)];
  const call = b.callAddress(legal, callee, [...hidden, ...passArguments(b, signature, plan, args)], flags, landing);
  let results = b.resultsOf(call);
  const thrown = results.splice(legal.results.length);
  if (structResult !== undefined) {
    structResult.forEach((part, index) => {
      storePart(b, args[0], part, results[index]);
    });
    results = [];
  } else if (inMemory !== undefined) {
    results = signature.results.map(({ type }, index) =>
      b.load(type, b.offset(hidden[0], inMemory.fields[index].offset)),
    );
  } else if (scalarResult !== undefined) {
    results = [b.reinterpret(results[0], signature.results[0].type)];
  }
  b.releaseTemporaries();
  return [...results, ...thrown];
}

function tailObstacle(b: Rewriter, signature: Signature): string | undefined {
  if (b.conventionOf(signature) !== b.convention) return "a tail call to another convention";
  if (!planFor(signature, b.convention).params.includes("reference")) return undefined;
  return `outside the tail convention, a tail call with an argument that ${b.convention.name} passes as the address of a copy`;
}

/** The callee's results are already as this function must return them. Emits the `return` too. */
function tailCall(b: Rewriter, call: Inst, callee: Value, args: readonly Value[], result: Value | undefined): void {
  const signature = b.func.callSignature(call);
  const plan = planFor(signature, b.convention);
  const hidden = plan.scalarResult === "reference" ? [result as Value] : [];
  const passed = [...hidden, ...passArguments(b, signature, plan, args)];
  b.ret(b.resultsOf(b.callAddress(plan.legal, callee, passed, b.func.callFlags(call))));
}

function passArguments(b: Rewriter, { params }: Signature, plan: Plan, args: readonly Value[]): Value[] {
  return args.flatMap((arg, index) => {
    const passing = plan.params[index];
    if (passing === undefined) return arg;
    if (passing === "bits") return b.convert(Opcode.Bitcast, integerType(bitsOf(b.typeOf(arg))), arg);
    if (passing !== "reference") return passing.map((part) => loadPart(b, arg, part));
    const { size, align } = extent(params[index]);
    const copy = b.temporaries.take(size, Math.max(align, COPY_ALIGN));
    if (params[index].kind === "scalar") b.store(arg, copy);
    else b.bulk(Opcode.MemCopy, copy, arg, b.int(Type.I64, size));
    return copy;
  });
}

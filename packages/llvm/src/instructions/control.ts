/** Terminators and phis. */
import { decodeUtf8 } from "@rucc/base/internal";
import { type Block, type Inst, NO_INST, Opcode, type SwitchCase, Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { weighByExpectation } from "../expectation.ts";
import { Keyword } from "../keyword.ts";
import { readIntegerBits } from "../literal.ts";
import { heldTypes, type Operand, type Tuple } from "../locals.ts";
import { copyForPhi } from "../lower/large.ts";
import { sendResult } from "../lower/passing.ts";
import { Char } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";
import { isExpression, readIntegerType, readOperand, readScalar, readTyped } from "./operand.ts";

const BOTH_EDGES = [0, 1];

/** Consumes `label %name`. */
export function readTarget(body: Body): Block {
  const { scanner, func } = body;
  scanner.expectKeyword(Keyword.Label);
  const start = scanner.position;
  const block = body.locals.readBlock(func);
  if (block === func.entry) throw scanner.error("nothing may branch to the entry block", start);
  return block;
}

/** Appends a terminator that has no edges yet. Its operand is the caller's to set. */
export function terminate(body: Body, opcode: Opcode, argCount: number): Inst {
  const { func, builder } = body;
  const inst = func.createInst(opcode, Type.Void, argCount);
  func.insertInst(inst, builder.block, NO_INST);
  func.setPosition(inst, builder.position);
  return inst;
}

/** The index of the terminator's edge to `target`. */
export function connect(body: Body, terminator: Inst, target: Block): number {
  const { func } = body;
  return body.context.edges.connect(func, terminator, body.labelled, target) - func.edge(terminator, 0);
}

export function readBr(body: Body): void {
  const { scanner } = body;
  if (scanner.next !== Char.LowerI) {
    jump(body, readTarget(body));
    return;
  }
  const condition = readTyped(body, body.types.i1);
  scanner.expect(Char.Comma);
  const ifTrue = readTarget(body);
  scanner.expect(Char.Comma);
  branchIf(body, condition, ifTrue, readTarget(body));
}

export function jump(body: Body, target: Block): void {
  connect(body, terminate(body, Opcode.Jump, 0), target);
}

/** Consumes any metadata after the branch. */
export function branchIf(body: Body, condition: Value, ifTrue: Block, ifFalse: Block): void {
  const conditional = ifTrue !== ifFalse;
  const branch = terminate(body, conditional ? Opcode.BrIf : Opcode.Jump, conditional ? 1 : 0);
  if (conditional) body.func.setArg(branch, 0, condition);
  connect(body, branch, ifTrue);
  connect(body, branch, ifFalse);
  if (!conditional) return;
  if (body.expectation !== undefined) weighByExpectation(body, branch);
  if (body.scanner.at(Char.Comma)) body.context.branchWeights.readAttachments(body.func, branch, BOTH_EDGES);
}

export function readSwitch(body: Body): void {
  const { scanner, builder } = body;
  const type = readIntegerType(body);
  const branch = builder.inst(Opcode.Switch, Type.Void, [readScalar(body, type)]);
  scanner.expect(Char.Comma);
  connect(body, branch, readTarget(body));
  scanner.expect(Char.OpenBracket);
  const cases: SwitchCase[] = [];
  const seen = new Set<bigint>();
  while (!scanner.accept(Char.CloseBracket)) {
    body.types.expect(type);
    const start = scanner.position;
    const value = readIntegerBits(scanner, type);
    if (seen.has(value)) throw scanner.error("this switch already has a case for this value", start);
    seen.add(value);
    scanner.expect(Char.Comma);
    cases.push({ value, edge: connect(body, branch, readTarget(body)) });
  }
  body.func.setCases(branch, cases);
  if (body.expectation !== undefined) weighByExpectation(body, branch);
  if (scanner.at(Char.Comma)) {
    body.context.branchWeights.readAttachments(body.func, branch, [0, ...cases.map(({ edge }) => edge)]);
  }
}

export function readIndirectBr(body: Body): void {
  const { scanner, builder } = body;
  const address = readTyped(body, body.types.ptr);
  scanner.expect(Char.Comma);
  scanner.expect(Char.OpenBracket);
  if (scanner.at(Char.CloseBracket)) builder.inst(Opcode.Unreachable, Type.Void);
  else {
    const branch = builder.inst(Opcode.BrIndirect, Type.Void, [address]);
    do connect(body, branch, readAddressedTarget(body));
    while (scanner.accept(Char.Comma));
  }
  scanner.expect(Char.CloseBracket);
}

/** The IR wants a label on each target of an indirect branch, even if nothing takes its address any more. */
function readAddressedTarget(body: Body): Block {
  const { scanner } = body;
  const start = scanner.position;
  scanner.expectKeyword(Keyword.Label);
  body.context.globals.labelOf(body.owner, body.locals.readReference("a label such as %next"), start);
  scanner.moveTo(start);
  return readTarget(body);
}

export function readRet(body: Body): void {
  const { scanner, builder } = body;
  const { result } = body.prototype;
  const start = scanner.position;
  const type = body.types.read();
  if (type !== result) throw scanner.error(`this function returns ${result.text()}, not ${type.text()}`, start);
  if (type.kind === Kind.Void) builder.ret();
  else builder.ret(body.lowered.plain ? [readScalar(body, type)] : sendResult(body, readOperand(body, type)));
}

export function readPhi(body: Body): void {
  const { scanner, func, labelled } = body;
  const { edges } = body.context;
  scanner.skipFlags();
  const type = body.types.read();
  if (type.scalar === Type.Void) {
    readTuplePhi(body, type);
    return;
  }
  // A block without predecessors has phis without inputs.
  for (let more = scanner.at(Char.OpenBracket); more; more = scanner.continues()) {
    const value = readInput(body, type) as Value;
    edges.addInput(readSource(body), value);
  }
  edges.endPhi(labelled, body.builder.position);
  body.define(type, func.appendParam(labelled, type.scalar));
}

function readTuplePhi(body: Body, type: LlvmType): void {
  const { scanner, func, labelled } = body;
  const { edges } = body.context;
  const { position } = body.builder;
  const inputs: { parts: Tuple; source: Block }[] = [];
  for (let more = scanner.at(Char.OpenBracket); more; more = scanner.continues()) {
    inputs.push({ parts: readInput(body, type) as Tuple, source: readSource(body) });
  }
  const params = heldTypes(body.types, type, position).map((part, index) => {
    for (const { parts, source } of inputs) edges.addInput(source, parts[index]);
    edges.endPhi(labelled, position);
    return func.appendParam(labelled, part);
  });
  body.defineHeld(type, type.inMemory ? [copyForPhi(body, type, params[0])] : params);
}

/** Consumes `[ value`. */
function readInput(body: Body, type: LlvmType): Operand {
  const { scanner } = body;
  scanner.expect(Char.OpenBracket);
  if (scanner.next === Char.Percent)
    return type.scalar === Type.Void ? body.locals.readTuple(body.func, type) : readScalar(body, type);
  const mayEmit = type.scalar === Type.Void || isExpression(scanner.keyword(), type);
  return mayEmit ? readHoisted(body, type) : readScalar(body, type);
}

/** Consumes `, %label ]`. */
function readSource(body: Body): Block {
  body.scanner.expect(Char.Comma);
  const source = body.locals.readBlock(body.func);
  body.scanner.expect(Char.CloseBracket);
  return source;
}

/**
 * A constant expression that feeds a phi is computed in the entry block, which dominates every predecessor. A switch
 * repeats an input for each of its cases, so equal texts must give equal values.
 */
function readHoisted(body: Body, type: LlvmType): Operand {
  const { scanner, builder, func } = body;
  const { position } = builder;
  const start = scanner.position;
  builder.moveBefore(func.lastInst(func.entry));
  builder.position = position;
  const operand = body.hold(type, readOperand(body, type));
  builder.moveTo(body.labelled);
  const key = `${type.id} ${decodeUtf8(scanner.bytes.subarray(start, scanner.position))}`;
  const hoisted = (body.hoisted ??= new Map<string, Operand>());
  const first = hoisted.get(key) ?? operand;
  hoisted.set(key, first);
  return first;
}

/** Reads the body of one function: its blocks, and the instructions in each. */
import { FUNCTION_TOO_LARGE, MAX_FUNCTION_SIZE } from "@rucc/base/internal";
import { CallFlag, Fact, Func, NO_INST, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { Body, type Context, type FunctionText } from "./context.ts";
import { readDebugRecord } from "./declarations.ts";
import { readAddress, typeOfAddress } from "./instructions/address.ts";
import * as arithmetic from "./instructions/arithmetic.ts";
import { readAtomicRmw, readCmpXchg, readFence } from "./instructions/atomic.ts";
import { forbidTailCall, readCall, readNoTailCall, readTailCall } from "./instructions/call.ts";
import { readBr, readIndirectBr, readPhi, readRet, readSwitch } from "./instructions/control.ts";
import { passExceptions, readLandingPad, readResume } from "./instructions/exceptions.ts";
import { readAlloca, readLoad, readStore, readVaArg } from "./instructions/memory.ts";
import { readOperand } from "./instructions/operand.ts";
import { FLOAT_OPERATORS, INTEGER_OPERATORS } from "./instructions/operators.ts";
import * as tuple from "./instructions/tuple.ts";
import { Keyword } from "./keyword.ts";
import { type LocalKey, UNNAMED } from "./locals.ts";
import { receiveParameter } from "./lower/passing.ts";
import { Char, isDigit, type Scanner } from "./scanner.ts";
import { markTailCall } from "./tail-calls.ts";
import { Kind } from "./type.ts";
import { readUsualInstructions } from "./usual/usual-reader.ts";
import { SEPARATE_ASSEMBLY } from "./ways-out.ts";

export function readBody(context: Context, text: FunctionText, spare: Func | undefined): Func {
  const { scanner, locals, edges, lifetimes } = context;
  const func = spare === undefined ? new Func(text.symbol) : spare.reset(text.symbol);
  func.source = context.locations;
  func.start = text.start;
  const body = new Body(context, func, text);
  context.subject = text.global;
  locals.beginFunction();
  edges.beginFunction();
  lifetimes.beginFunction();
  scanner.restart(text.bodyStart);

  const paramKeys = text.paramKeys.map((key) => locals.claim(key));
  beginBlock(body);
  defineParams(body, paramKeys);
  readInstructions(body);
  while (scanner.next !== Char.CloseBrace) {
    if (scanner.acceptUseListOrder()) continue;
    beginBlock(body);
    readInstructions(body);
  }
  if (scanner.position !== text.bodyEnd) throw scanner.error("a function's closing brace must start a line");

  context.types.checkAllDefined();
  locals.checkAllDefined();
  edges.passArguments(func);
  if (body.pads !== undefined) passExceptions(body, body.pads);
  func.resolveAliases();
  bindLabels(body);
  context.dominance.run(func);
  lifetimes.dropInexact(func);
  if (!body.hasSecondReturn) for (const call of body.markedTail) markTailCall(func, call);
  // What another optimiser has removed every trace of is listed with the function.
  if (func.declarations.some(({ holder }) => holder === NO_VALUE))
    for (const position of context.locations.retainedVariables(func.start))
      func.declarations.push({ position, holder: NO_VALUE, isValue: false });
  return func;
}

function defineParams(body: Body, keys: readonly LocalKey[]): void {
  const { func, builder } = body;
  builder.position = func.start;
  for (const param of func.signature.params) func.appendParam(func.entry, param.type);
  let last = NO_VALUE;
  const take = (): Value => (last = last === NO_VALUE ? func.firstParam(func.entry) : func.nextParam(last));
  const { plain, result } = body.lowered;
  // The hidden pointer has no name in the text.
  if (result === undefined) take();
  for (let index = 0; index < keys.length; index++) {
    const type = body.prototype.types[index];
    const held = plain ? take() : body.hold(type, receiveParameter(body, index, take));
    body.locals.define(func, keys[index], type, held, func.start);
    if (held === last && type.kind === Kind.Pointer && body.text.unaliased.includes(index))
      func.setFacts(last, Fact.NoAlias);
  }
}

function atLabel(scanner: Scanner): boolean {
  return isDigit(scanner.next) || scanner.next === Char.Quote || scanner.keyword() === Keyword.BlockLabel;
}

function beginBlock(body: Body): void {
  const { scanner, locals, func } = body;
  const start = scanner.position;
  let key = UNNAMED;
  if (atLabel(scanner)) {
    key = locals.readKey();
    scanner.expect(Char.Colon);
  }
  key = locals.claim(key);
  body.labelled = locals.defineBlock(func, key, start);
  body.context.edges.nameBlock(body.labelled, key);
  body.builder.moveTo(body.labelled);
}

/** Reads up to and including the block's terminator. */
function readInstructions(body: Body): void {
  const { scanner, builder } = body;
  body.allowsPhis = body.labelled !== body.func.entry;
  let keyword: Keyword;
  do {
    if (readUsualInstructions(body)) return;
    while (scanner.next === Char.Hash) readDebugRecord(body);
    builder.position = scanner.position;
    if (scanner.at(Char.Percent)) {
      body.resultKey = body.locals.readKey();
      scanner.expect(Char.Equals);
    }
    keyword = scanner.keyword();
    if (keyword !== Keyword.Phi) body.allowsPhis = false;
    else if (!body.allowsPhis) throw body.error("a phi must be at the start of a block other than the entry");
    readInstruction(body, keyword);
    if (body.func.nodeCount > MAX_FUNCTION_SIZE) throw scanner.error(FUNCTION_TOO_LARGE, body.func.start);
    if (body.resultKey !== UNNAMED) throw body.error("this instruction has no result to name");
    if (scanner.continues()) throw scanner.expected("metadata or the end of the instruction");
  } while (keyword < Keyword.Br);
}

/** The instructions that make up nearly all of any program. The rest are kept apart, so that this stays small. */
function readInstruction(body: Body, keyword: Keyword): void {
  const { scanner } = body;
  const start = scanner.position;
  const integerOperator = INTEGER_OPERATORS[keyword];
  scanner.advance();
  if (keyword === Keyword.Load) readLoad(body);
  else if (keyword === Keyword.Br) readBr(body);
  else if (keyword === Keyword.GetElementPtr) {
    scanner.skipFlags();
    const address = readAddress(body, readOperand);
    body.define(typeOfAddress(body, address), address);
  } else if (keyword === Keyword.Store) readStore(body);
  else if (keyword === Keyword.Icmp) arithmetic.readIcmp(body);
  else if (integerOperator !== undefined) arithmetic.readIntegerBinary(body, integerOperator);
  else if (keyword >= Keyword.Trunc && keyword <= Keyword.Bitcast) arithmetic.readCast(body, keyword);
  else if (keyword === Keyword.Call || keyword === Keyword.Tail) {
    if (keyword === Keyword.Tail) scanner.expectKeyword(Keyword.Call);
    const call = readCall(body);
    if (body.owner.keepsFrame) forbidTailCall(body);
    else if (keyword === Keyword.Tail && call !== NO_INST) body.markedTail.push(call);
  } else readOtherInstruction(body, keyword, start);
}

const READERS = new Map<Keyword, (body: Body) => void>([
  [Keyword.Alloca, readAlloca],
  [Keyword.Phi, readPhi],
  [Keyword.Ret, readRet],
  [Keyword.MustTail, readTailCall],
  [Keyword.NoTail, readNoTailCall],
  [Keyword.Invoke, (body) => readCall(body, CallFlag.None, true)],
  [Keyword.LandingPad, readLandingPad],
  [Keyword.Resume, readResume],
  [Keyword.Switch, readSwitch],
  [Keyword.IndirectBr, readIndirectBr],
  [Keyword.Unreachable, (body) => body.builder.inst(Opcode.Unreachable, Type.Void)],
  [Keyword.Select, arithmetic.readSelect],
  [Keyword.Fcmp, arithmetic.readFcmp],
  [Keyword.FNeg, arithmetic.readFNeg],
  [Keyword.Freeze, arithmetic.readFreeze],
  [Keyword.VaArg, readVaArg],
  [Keyword.Fence, readFence],
  [Keyword.CmpXchg, readCmpXchg],
  [Keyword.AtomicRmw, readAtomicRmw],
  [Keyword.ExtractValue, tuple.readExtractValue],
  [Keyword.InsertValue, tuple.readInsertValue],
  [Keyword.ExtractElement, tuple.readExtractElement],
  [Keyword.InsertElement, tuple.readInsertElement],
  [Keyword.ShuffleVector, tuple.readShuffleVector],
]);

function readOtherInstruction(body: Body, keyword: Keyword, start: number): void {
  const read = READERS.get(keyword);
  const floatOperator = FLOAT_OPERATORS[keyword];
  if (read !== undefined) read(body);
  else if (floatOperator !== undefined) arithmetic.readFloatBinary(body, floatOperator);
  else throw unknownInstruction(body.scanner, keyword, start);
}

function unknownInstruction(scanner: Scanner, keyword: Keyword, start: number): Error {
  scanner.moveTo(start);
  if (keyword === Keyword.MsvcPad)
    return scanner.refuse(
      "MSVC's form of exception handling",
      start,
      "compile for x86_64-w64-windows-gnu, or without exceptions",
    );
  if (keyword === Keyword.CallBr) return scanner.refuse("asm goto", start, SEPARATE_ASSEMBLY);
  if (keyword === Keyword.AddrSpaceCast) return scanner.refuseAddressSpace();
  if (keyword === Keyword.BlockLabel || scanner.at(Char.CloseBrace)) {
    return scanner.error("the block before this does not end in a terminator such as br or ret");
  }
  return scanner.expected("an instruction");
}

function bindLabels(body: Body): void {
  const { func, locals, owner } = body;
  owner.loaded = true;
  if (owner.labels === undefined) return;
  for (const [key, { symbol, position }] of owner.labels) {
    const block = locals.findBlock(key);
    if (block === undefined || block === func.entry) {
      const name = body.context.globals.describe(owner);
      throw body.scanner.error(`${locals.describe(key)} is not a block of ${name} after its entry`, position);
    }
    func.labels.set(block, symbol);
  }
}

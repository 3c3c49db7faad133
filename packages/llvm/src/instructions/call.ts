/** Calls of functions, intrinsics and inline assembly. */
import { CallFlag, type Inst, NO_INST, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { tailCallFault } from "@rucc/ir/internal";
import { Attributes, refuseAttribute } from "../attributes.ts";
import type { Body } from "../context.ts";
import { acceptHolder } from "../declarations.ts";
import type { Global } from "../globals.ts";
import { callIntrinsic } from "../intrinsics/call.ts";
import { Keyword } from "../keyword.ts";
import { type Operand, UNNAMED } from "../locals.ts";
import { slotFor } from "../lower/large.ts";
import { load } from "../lower/memory.ts";
import { receive, sendArgument } from "../lower/passing.ts";
import { Passing, type Prototype, type Step } from "../prototype.ts";
import { Char } from "../scanner.ts";
import type { Lowered } from "../signature-plan.ts";
import { Kind } from "../type.ts";
import { DROP_THE_OPTION, KEEP_IT_LOCAL } from "../ways-out.ts";
import { emitCrc } from "./crc-asm.ts";
import { Invocation } from "./exceptions.ts";
import { emitEmptyAsm, readAsm } from "./inline-asm.ts";
import { readOperand, readScalar } from "./operand.ts";

const ORDINARY_CALL = "make it an ordinary call";

/** Consumes what follows `call` or `invoke`. Returns the call, unless it became something else. */
export function readCall(body: Body, tail = CallFlag.None, isInvoke = false): Inst {
  const { scanner, func } = body;
  const { prototypes, globals } = body.context;
  scanner.skipFlags();
  let result = prototypes.readResult();
  const written = scanner.at(Char.OpenParen) ? prototypes.readParameters(result) : undefined;
  const args: Operand[] = [];

  if (scanner.acceptKeyword(Keyword.Asm)) {
    if (tail !== CallFlag.None || isInvoke)
      throw body.refuse(`${isInvoke ? "invoke" : "musttail"} on inline assembly`, ORDINARY_CALL);
    const { crc, constraints } = readAsm(body);
    const prototype = readArguments(body, result, written, undefined, args);
    readCallAttributes(body);
    if (crc === undefined) emitEmptyAsm(body, constraints, prototype, args);
    else emitCrc(body, crc, constraints, prototype, args);
    return NO_INST;
  }

  const global = scanner.at(Char.At) ? globals.read() : undefined;
  const pointer = global === undefined ? readScalar(body, body.types.ptr) : NO_VALUE;
  const declared = global?.prototype;
  if (
    declared?.result === result.type &&
    result.passing === Passing.Plain &&
    declared.resultPassing !== Passing.Plain
  ) {
    result = prototypes.begin(result.type, declared.resultPassing, result.convention);
  }
  const prototype = readArguments(body, result, written, declared, args);
  const returnsTwice = readCallAttributes(body) || global?.returnsTwice === true;
  if (scanner.at(Char.OpenBracket)) skipOperandBundles(body, global);

  const flags = returnsTwice ? tail | CallFlag.ReturnsTwice : tail;
  const invocation = isInvoke ? new Invocation(body) : undefined;
  body.hasSecondReturn ||= returnsTwice;
  let call = NO_INST;
  if (global === undefined || global.symbol !== undefined) {
    const callee = global?.symbol === undefined ? pointer : func.symbolAddress(global.localCopy ?? global.symbol);
    call = emitCall(body, prototype, callee, args, flags, global, invocation);
  } else if (tail !== CallFlag.None) throw body.refuse("musttail on an intrinsic", ORDINARY_CALL);
  else {
    invocation?.branch(NO_INST);
    callIntrinsic(body, global, prototype, args);
  }
  invocation?.finish();
  return call;
}

/** Only a call that the return follows directly can become a jump. */
export function forbidTailCall(body: Body): void {
  body.builder.inst(Opcode.Barrier, Type.Void);
}

export function readNoTailCall(body: Body): void {
  body.scanner.expectKeyword(Keyword.Call);
  readCall(body);
  forbidTailCall(body);
}

/** Consumes what follows `musttail`, through the `ret`. */
export function readTailCall(body: Body): void {
  if (body.prototype.namedCount !== -1)
    throw body.refuse("musttail in a variadic function, to forward its '...'", "pass a va_list");
  body.scanner.expectKeyword(Keyword.Call);
  readCall(body, CallFlag.Tail);
}

/**
 * Consumes the arguments into `args`, and returns the prototype that covers them all. `written` is the function type
 * that the call spells out, if it does. An argument without attributes takes those of the `declared` parameter.
 */
function readArguments(
  body: Body,
  result: Step,
  written: Prototype | undefined,
  declared: Prototype | undefined,
  args: Operand[],
): Prototype {
  const { scanner, types } = body;
  const { prototypes } = body.context;
  const namedCount = written === undefined ? -1 : written.namedCount;
  let step = namedCount === 0 ? prototypes.withEllipsis(result) : result;
  scanner.expect(Char.OpenParen);
  for (let more = !scanner.at(Char.CloseParen); more; more = scanner.accept(Char.Comma)) {
    const index = args.length;
    const type = types.read();
    let passing = prototypes.readPassing(type);
    if (passing === Passing.Plain && declared !== undefined && index < declared.types.length) {
      if (declared.types[index] === type) passing = declared.passings[index];
    }
    args.push(type.kind === Kind.Metadata ? readMetadataArgument(body, index) : readOperand(body, type));
    step = step.extend(type, passing);
    if (index + 1 === namedCount) step = prototypes.withEllipsis(step);
  }
  scanner.expect(Char.CloseParen);
  const prototype = prototypes.finish(step);
  if (written !== undefined && !agrees(written, prototype))
    throw body.error("the arguments do not match the function type");
  return prototype;
}

function agrees(written: Prototype, actual: Prototype): boolean {
  if (written.namedCount === -1 && written.types.length !== actual.types.length) return false;
  return written.types.every((type, index) => type === actual.types[index]);
}

/** Only the first argument of `llvm.dbg.declare` and its like can be a value. */
function readMetadataArgument(body: Body, index: number): Value {
  const { scanner } = body;
  const value = index === 0 ? acceptHolder(body) : NO_VALUE;
  while (!scanner.at(Char.Comma) && !scanner.at(Char.CloseParen)) scanner.skipGroup();
  return value;
}

/** Consumes the attributes after the arguments, and says whether the call returns twice. */
function readCallAttributes(body: Body): boolean {
  const { scanner } = body;
  const groups = body.context.attributeGroups;
  let returnsTwice = false;
  for (;;) {
    const start = scanner.position;
    let attributes: Attributes;
    if (groups.atReference()) attributes = groups.get(groups.readNumber(), start);
    else if (!groups.mayBeAtAttribute() || !groups.acceptAttribute((attributes = new Attributes())))
      return returnsTwice;
    if (attributes.unknown !== undefined) throw refuseAttribute(scanner, attributes.unknown);
    returnsTwice ||= attributes.returnsTwice;
    body.func.symbol.noBuiltins ||= attributes.noBuiltins;
  }
}

function skipOperandBundles(body: Body, callee: Global | undefined): void {
  const isAssume = callee !== undefined && body.context.globals.describe(callee) === "@llvm.assume";
  if (!isAssume) throw body.scanner.refuse("an operand bundle", body.scanner.position, DROP_THE_OPTION);
  body.scanner.skipGroup();
}

function emitCall(
  body: Body,
  prototype: Prototype,
  callee: Value,
  args: readonly Operand[],
  flags: CallFlag,
  global: Global | undefined,
  invocation: Invocation | undefined,
): Inst {
  const { builder } = body;
  const { result } = prototype;
  const lowered = body.context.signatures.of(prototype, builder.position);
  const { signature, plain, disputed } = lowered;
  if (disputed !== undefined && global?.localOnly === undefined) throw body.refuse(disputed, KEEP_IT_LOCAL);
  const values = plain ? (args as readonly Value[]) : sendArguments(body, prototype, lowered, args, flags);
  // What returns twice is the C library's, and throws nothing.
  const landing = flags === CallFlag.None ? invocation?.landing : undefined;
  const call = builder.callAddress(signature, callee, values, flags, landing);
  invocation?.branch(landing === undefined ? NO_INST : call);
  if ((flags & CallFlag.Tail) !== 0) returnFromTailCall(body, prototype, call);
  else if (result.kind !== Kind.Void)
    body.define(result, plain ? body.func.result(call) : receiveResult(body, prototype, lowered, call));
  return call;
}

/** Consumes the `ret` that must follow a `musttail` call. The results go back untouched, as they were passed. */
function returnFromTailCall(body: Body, { result }: Prototype, call: Inst): void {
  const { scanner, builder, func, locals } = body;
  const key = result.kind === Kind.Void ? undefined : locals.claim(body.resultKey);
  builder.ret(func.callSignature(call).results.map((_, index) => func.result(call, index)));
  const fault = tailCallFault(func, call);
  if (fault !== undefined) throw body.error(fault);
  if (scanner.continues()) throw scanner.expected("metadata or the end of the instruction");
  while (scanner.next === Char.Hash) scanner.skipDebugRecord();
  const returnsResult =
    scanner.acceptKeyword(Keyword.Ret) &&
    body.types.read() === result &&
    result === body.prototype.result &&
    (key === undefined || (scanner.at(Char.Percent) && locals.readKey() === key));
  if (!returnsResult) throw body.error("a musttail call must be followed directly by a ret of its result");
  if (key !== undefined) body.resultKey = UNNAMED;
}

function sendArguments(
  body: Body,
  { result, types, passings }: Prototype,
  lowered: Lowered,
  args: readonly Operand[],
  flags: CallFlag,
): Value[] {
  const { func } = body;
  const values = args.flatMap((arg, index) =>
    sendArgument(body, types[index], passings[index], arg, lowered.args[index]),
  );
  if (lowered.result !== undefined) return values;
  const passesOn = (flags & CallFlag.Tail) !== 0 && body.lowered.result === undefined;
  return [passesOn ? func.firstParam(func.entry) : slotFor(body, result), ...values];
}

function receiveResult(body: Body, { result }: Prototype, lowered: Lowered, call: Inst): Operand {
  const { func } = body;
  if (lowered.result === undefined)
    return result.inMemory ? [func.arg(call, 1)] : load(body, result, func.arg(call, 1), false);
  let taken = 0;
  return receive(body, result, lowered.result, () => func.result(call, taken++));
}

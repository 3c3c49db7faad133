/**
 * A straight path for the few shapes of instruction that make up nine tenths of any program.
 *
 * It gives up on a line that is anything else, or is spaced otherwise, and the general reader then starts that line afresh.
 * So nothing is emitted until a line's end is seen. Until then it only looks up operands, in the order that the general
 * reader would, and that can be repeated.
 */
import { MAX_FUNCTION_SIZE } from "@rucc/base/internal";
import { type Block, Fact, NO_BLOCK, NO_VALUE, Opcode } from "@rucc/ir";
import { allowedFacts, PLACE } from "@rucc/ir/internal";
import type { Body } from "../context.ts";
import { addOffset, addScaled, MAX_FOLDED_OFFSET } from "../instructions/address.ts";
import { branchIf, jump } from "../instructions/control.ts";
import { INT_CONDITIONS, INTEGER_OPERATORS } from "../instructions/operators.ts";
import { Keyword } from "../keyword.ts";
import { UNNAMED } from "../locals.ts";
import { castScalar, isValid } from "../lower/cast.ts";
import { MAX_SLOT_SIZE } from "../lower/large.ts";
import { Char, isSmall } from "../scanner.ts";
import { Kind } from "../type.ts";
import { type Line, LOOKAHEAD, MISSING, Phrase } from "./line.ts";

const phrases = (...texts: string[]): Phrase[] => texts.map((text) => new Phrase(text));
const [EQUALS, COMMA, POINTER, ALIGN, TO, CONDITION] = phrases(" = ", ", ", ", ptr ", ", align ", " to ", "i1 ");
const [LABEL, NEXT_LABEL, OPEN, CLOSE, INDENT] = phrases("label ", ", label ", " [ ", " ]", "\n  ");
const [NUW, NSW, NNEG, INBOUNDS] = phrases("nuw ", "nsw ", "nneg ", "inbounds");
const [METADATA, TBAA] = phrases(", !", ", !tbaa ");
const MAX_ALIGNMENT = 16;

/** Reads instructions from the scanner's place for as long as they are usual. Says whether it ended the block. */
export function readUsualInstructions(body: Body): boolean {
  const { scanner, builder, func } = body;
  const { line } = body.context;
  if (body.text.bodyEnd + LOOKAHEAD > line.bytes.length) return false;
  let start = scanner.position;
  let isOver = false;
  while (!isOver && func.nodeCount < MAX_FUNCTION_SIZE) {
    builder.position = line.at = start;
    const keyword = readInstruction(body, line);
    if (keyword === Keyword.None) break;
    if (keyword !== Keyword.Phi) body.allowsPhis = false;
    isOver = keyword === Keyword.Br;
    if (!isOver && line.accept(INDENT)) start = line.at;
    else {
      scanner.moveTo(line.at);
      if (scanner.continues()) throw scanner.expected("metadata or the end of the instruction");
      start = scanner.position;
    }
  }
  body.resultKey = UNNAMED;
  if (start !== scanner.position) scanner.moveTo(start);
  return isOver;
}

/** The instruction's keyword, or None if it is not usual. */
function readInstruction(body: Body, line: Line): Keyword {
  if (line.bytes[line.at] !== Char.Percent) {
    const keyword = line.keyword();
    const isRead = keyword === Keyword.Store ? readStore(body, line) : keyword === Keyword.Br && readBr(body, line);
    return isRead ? keyword : Keyword.None;
  }
  body.resultKey = line.key();
  if (body.resultKey === UNNAMED || !line.accept(EQUALS)) return Keyword.None;
  const keyword = line.keyword();
  let isRead: boolean;
  if (keyword === Keyword.Load) isRead = readLoad(body, line);
  else if (keyword === Keyword.GetElementPtr) isRead = readAddress(body, line);
  else if (keyword === Keyword.Icmp) isRead = readIcmp(body, line);
  else if (keyword === Keyword.Alloca) isRead = readAlloca(body, line);
  else if (keyword === Keyword.Phi) isRead = body.allowsPhis && readPhi(body, line);
  else if (keyword === Keyword.ZExt || keyword === Keyword.SExt || keyword === Keyword.Trunc)
    isRead = readResize(body, line, keyword);
  else isRead = readBinary(body, line, INTEGER_OPERATORS[keyword]);
  return isRead ? keyword : Keyword.None;
}

/** Whether the operands are over. Only a comma, a star, a parenthesis or `addrspace` could go on with them. */
function atEnd(line: Line): boolean {
  const { bytes, at } = line;
  const isOver = line.accept(INDENT)
    ? bytes[line.at] === Char.Percent || bytes[line.at] > Char.LowerA
    : line.accept(METADATA);
  line.at = at;
  return isOver;
}

/** Takes `, align N`, if the operands end there. Returns N, or MISSING. */
function readLastAlignment(line: Line): number {
  const align = line.accept(ALIGN) ? line.number() : MISSING;
  return align > 0 && align <= MAX_ALIGNMENT && (align & (align - 1)) === 0 && atEnd(line) ? align : MISSING;
}

function readFacts({ scanner, context }: Body, line: Line): Fact {
  const start = line.at;
  if (line.bytes[start] !== Char.Comma) return Fact.None;
  const tag = line.accept(TBAA) && line.bytes[line.at++] === Char.Bang ? line.number() : MISSING;
  if (tag !== MISSING && line.bytes[line.at] === Char.Newline && atEnd(line)) return context.regions.factsOfTag(tag);
  scanner.moveTo(start);
  const facts = context.regions.readAttachments();
  line.at = scanner.position;
  return facts;
}

function readLoad(body: Body, line: Line): boolean {
  const { func } = body;
  const type = line.scalarType();
  if (type === undefined || !line.accept(POINTER)) return false;
  const address = line.value(func, body.types.ptr);
  if (address === NO_VALUE || readLastAlignment(line) === MISSING) return false;
  const value = body.builder.load(type.scalar, address);
  func.setFacts(value, readFacts(body, line));
  body.defineHeld(type, value);
  return true;
}

function readStore(body: Body, line: Line): boolean {
  const { func } = body;
  const type = line.scalarType();
  const value = type !== undefined && line.acceptSpace() ? line.value(func, type) : NO_VALUE;
  if (value === NO_VALUE || !line.accept(POINTER)) return false;
  const address = line.value(func, body.types.ptr);
  if (address === NO_VALUE || readLastAlignment(line) === MISSING) return false;
  func.setFacts(body.builder.store(value, address), readFacts(body, line) & PLACE);
  return true;
}

function readAlloca(body: Body, line: Line): boolean {
  const { types, builder } = body;
  const type = line.type();
  const align = type === undefined ? MISSING : readLastAlignment(line);
  if (type === undefined || align === MISSING || body.labelled !== body.func.entry) return false;
  const size = types.sizeOf(type, builder.position);
  if (size > MAX_SLOT_SIZE) return false;
  body.defineHeld(types.ptr, builder.slot(size, align));
  return true;
}

/** Constant indices, or one that is a variable. */
function readAddress(body: Body, line: Line): boolean {
  const { types, func } = body;
  if (line.accept(INBOUNDS) && !line.acceptSpace()) return false;
  line.accept(NUW);
  let type = line.type();
  if (type === undefined || !line.accept(POINTER)) return false;
  const size = types.sizeOf(type, body.builder.position);
  const base = line.value(func, types.ptr);
  const indexType = base !== NO_VALUE && line.accept(COMMA) ? line.scalarType() : undefined;
  if ((indexType !== types.i32 && indexType !== types.i64) || !line.acceptSpace()) return false;
  if (line.bytes[line.at] === Char.Percent) {
    const index = line.value(func, indexType);
    if (index === NO_VALUE || !atEnd(line)) return false;
    body.defineHeld(types.ptr, addScaled(body, base, indexType, index, size));
    return true;
  }
  const first = line.signedNumber();
  if (!isSmall(first) || Math.abs(first * size) >= MAX_FOLDED_OFFSET) return false;
  let offset = first === 0 ? 0 : first * size;
  while (!atEnd(line)) {
    const isField: boolean = type.kind === Kind.Struct && line.accept(COMMA) && line.scalarType() === types.i32;
    const field: number = isField && line.acceptSpace() ? line.number() : MISSING;
    if (field === MISSING || field >= type.fields.length) return false;
    offset += type.offsets[field];
    type = type.fields[field];
  }
  body.defineHeld(types.ptr, addOffset(body, base, offset));
  return true;
}

function readIcmp(body: Body, line: Line): boolean {
  const { func } = body;
  const cond = INT_CONDITIONS[line.keyword()];
  const type = line.scalarType();
  if (cond === undefined || type === undefined || !line.acceptSpace()) return false;
  const left = line.value(func, type);
  const right = left !== NO_VALUE && line.accept(COMMA) ? line.value(func, type) : NO_VALUE;
  if (right === NO_VALUE || !atEnd(line)) return false;
  body.defineHeld(body.types.i1, body.builder.icmp(cond, left, right));
  return true;
}

function readBinary(body: Body, line: Line, opcode: Opcode | undefined): boolean {
  if (opcode === undefined) return false;
  const { func } = body;
  const facts =
    (line.accept(NUW) ? Fact.NoUnsignedWrap : Fact.None) | (line.accept(NSW) ? Fact.NoSignedWrap : Fact.None);
  const type = line.scalarType();
  if (type?.kind !== Kind.Integer || !line.acceptSpace()) return false;
  const left = line.value(func, type);
  const right = left !== NO_VALUE && line.accept(COMMA) ? line.value(func, type) : NO_VALUE;
  if (right === NO_VALUE || !atEnd(line)) return false;
  const value = body.builder.binary(opcode, left, right);
  if (facts !== 0) func.setFacts(value, facts & allowedFacts(opcode));
  body.defineHeld(type, value);
  return true;
}

function readResize(body: Body, line: Line, keyword: Keyword): boolean {
  line.accept(NNEG);
  const from = line.scalarType();
  if (from === undefined || !line.acceptSpace()) return false;
  const value = line.value(body.func, from);
  const to = value !== NO_VALUE && line.accept(TO) ? line.scalarType() : undefined;
  if (to === undefined || !atEnd(line) || !isValid(keyword, from, to)) return false;
  body.defineHeld(to, castScalar(body.builder, keyword, from, value, to));
  return true;
}

function readPhi(body: Body, line: Line): boolean {
  const { func, labelled } = body;
  const { edges } = body.context;
  const type = line.scalarType();
  if (type === undefined) return false;
  for (;;) {
    const value = line.accept(OPEN) ? line.value(func, type) : NO_VALUE;
    const source = value !== NO_VALUE && line.accept(COMMA) ? readBlock(body, line) : NO_BLOCK;
    const isInput = source !== NO_BLOCK && line.accept(CLOSE);
    if (isInput) edges.addInput(source, value);
    if (isInput && atEnd(line)) break;
    if (isInput && line.bytes[line.at++] === Char.Comma) continue;
    edges.abandonPhi();
    return false;
  }
  edges.endPhi(labelled, body.builder.position);
  body.defineHeld(type, func.appendParam(labelled, type.scalar));
  return true;
}

function readBlock(body: Body, line: Line): Block {
  const start = line.at;
  const key = line.key();
  return key === UNNAMED ? NO_BLOCK : (body.locals.use(body.func, key, body.types.label, start) as Block);
}

function readTarget(body: Body, line: Line, introduction: Phrase): Block {
  const block = line.accept(introduction) ? readBlock(body, line) : NO_BLOCK;
  return block === body.func.entry ? NO_BLOCK : block;
}

/** No operand can follow the last label, so the scanner takes over there. */
function readBr(body: Body, line: Line): boolean {
  if (!line.accept(CONDITION)) {
    const target = readTarget(body, line, LABEL);
    if (target !== NO_BLOCK) jump(body, target);
    return target !== NO_BLOCK;
  }
  const condition = line.value(body.func, body.types.i1);
  const ifTrue = condition === NO_VALUE ? NO_BLOCK : readTarget(body, line, NEXT_LABEL);
  const ifFalse = ifTrue === NO_BLOCK ? NO_BLOCK : readTarget(body, line, NEXT_LABEL);
  if (ifFalse === NO_BLOCK) return false;
  body.scanner.moveTo(line.at);
  branchIf(body, condition, ifTrue, ifFalse);
  line.at = body.scanner.position;
  return true;
}

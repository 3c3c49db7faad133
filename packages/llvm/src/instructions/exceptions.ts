/**
 * `invoke`, `landingpad` and `resume`.
 *
 * An `invoke` becomes a catching call and a branch. The clauses are written at the pad, which may come later, so all its
 * calls share one landing that is filled in then. The pad's value becomes two parameters after those of its phis.
 */
import { type Block, type GlobalSymbol, type Inst, type Landing, NO_BLOCK, NO_INST, Opcode } from "@rucc/ir";
import { signature, Type, type Value } from "@rucc/ir";
import { USUAL_WEIGHT } from "@rucc/ir/internal";
import type { Body, Pad } from "../context.ts";
import { Keyword } from "../keyword.ts";
import type { Tuple } from "../locals.ts";
import { Char } from "../scanner.ts";
import { Kind, type LlvmType } from "../type.ts";
import { connect, readTarget, terminate } from "./control.ts";
import { readOperand, readTyped } from "./operand.ts";

export const RESUME = "_Unwind_Resume";

/** An `invoke` whose call is about to be emitted. */
export class Invocation {
  private readonly body: Body;
  private readonly normal: Block;
  private readonly unwind: Block;

  /** Consumes `to label %a unwind label %b`. */
  constructor(body: Body) {
    this.body = body;
    body.scanner.expectKeyword(Keyword.To);
    this.normal = readTarget(body);
    body.scanner.expectKeyword(Keyword.Unwind);
    this.unwind = readTarget(body);
    if (this.normal === this.unwind) throw body.error("an invoke cannot return to its own landing pad");
  }

  get landing(): Landing {
    return padAt(this.body, this.unwind).landing;
  }

  /** Branches on whether the call threw, and goes on where it has not. NO_INST stands for code that cannot. */
  branch(call: Inst): void {
    const { body, unwind } = this;
    const { func, builder } = body;
    const threw = call === NO_INST ? builder.int(Type.I1, 0) : func.threw(call);
    const thrown =
      call === NO_INST ? [builder.int(Type.Ptr, 0), builder.int(Type.I32, 0)] : ([threw + 1, threw + 2] as Value[]);
    const branch = terminate(body, Opcode.BrIf, 1);
    connect(body, branch, unwind);
    const edge = func.edge(branch, 0);
    const rest = builder.createBlock();
    func.setArg(branch, 0, threw);
    func.setEdgeWeight(edge, 1);
    func.setEdgeWeight(func.addEdge(branch, rest), USUAL_WEIGHT);
    padAt(body, unwind).edges.set(edge, thrown);
    builder.moveTo(rest);
  }

  finish(): void {
    connect(this.body, terminate(this.body, Opcode.Jump, 0), this.normal);
  }
}

function padAt(body: Body, block: Block): Pad {
  const { personality } = body.text;
  if (personality === undefined) throw body.error("a function with landing pads needs a personality");
  const pads = (body.pads ??= new Map<Block, Pad>());
  const { position } = body.builder;
  const pad = pads.get(block) ?? {
    landing: { personality, cleanup: false, clauses: [] },
    position,
    edges: new Map(),
    thrown: undefined,
  };
  pads.set(block, pad);
  return pad;
}

function readExceptionType(body: Body): LlvmType {
  const type = body.types.read();
  if (!/^\{ (ptr|i8\*), i32 \}$/.test(type.text())) throw body.refuse("an exception that is not { ptr, i32 }");
  return type;
}

export function readLandingPad(body: Body): void {
  const { scanner, func, labelled } = body;
  const type = readExceptionType(body);
  const pad = padAt(body, labelled);
  const { landing } = pad;
  if (pad.thrown !== undefined || labelled === func.entry) throw body.error("this block cannot have this landingpad");
  landing.cleanup = scanner.acceptKeyword(Keyword.Cleanup);
  for (;;) {
    if (scanner.acceptKeyword(Keyword.Catch)) landing.clauses.push({ kind: "catch", type: readCaughtType(body) });
    else if (scanner.acceptKeyword(Keyword.Filter)) landing.clauses.push({ kind: "filter", types: readFilter(body) });
    else break;
  }
  if (!landing.cleanup && landing.clauses.length === 0) throw scanner.expected("cleanup, catch or filter");
  pad.thrown = [Type.Ptr, Type.I32].map((part) => func.createPlaceholder(part));
  body.define(type, pad.thrown);
}

function readCaughtType(body: Body): GlobalSymbol | undefined {
  return caughtType(body, readTyped(body, body.types.ptr));
}

/** The type that a constant names, or undefined for any. */
export function caughtType(body: Body, value: Value): GlobalSymbol | undefined {
  const { func } = body;
  if (value === func.constant(Type.Ptr, 0, 0)) return undefined;
  if (func.opcode(value) === Opcode.SymbolAddr && func.symbolOffset(value) === 0) return func.symbolOf(value);
  throw body.error("a type to catch must be a global or null");
}

function readFilter(body: Body): GlobalSymbol[] {
  const { scanner } = body;
  const types: GlobalSymbol[] = [];
  if (body.types.read().kind !== Kind.Array) throw body.error("a filter must be an array");
  if (scanner.acceptKeyword(Keyword.Zero)) return types;
  scanner.expect(Char.OpenBracket);
  for (let more = !scanner.at(Char.CloseBracket); more; more = scanner.accept(Char.Comma)) {
    const type = readCaughtType(body);
    if (type === undefined) throw body.refuse("null in a filter");
    types.push(type);
  }
  scanner.expect(Char.CloseBracket);
  return types;
}

export function readResume(body: Body): void {
  const { builder } = body;
  const [exception] = readOperand(body, readExceptionType(body)) as Tuple;
  // rustc leaves dead cleanup blocks behind, even where nothing unwinds.
  if (body.text.personality !== undefined)
    builder.callAddress(signature([Type.Ptr]), builder.address(body.context.module.libraryFunction(RESUME)), [
      exception,
    ]);
  builder.inst(Opcode.Trap, Type.Void);
}

/** Once the phis have their arguments. */
export function passExceptions({ func, scanner }: Body, pads: ReadonlyMap<Block, Pad>): void {
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    const last = func.lastInst(block);
    for (let index = 0; index < func.edgeCount(last); index++) {
      if (pads.get(func.successor(block, index))?.edges.has(func.edge(last, index)) === false)
        throw scanner.error("only the unwinding of an invoke may lead to a landing pad", func.position(last));
    }
  }
  for (const [block, { landing, position, edges, thrown }] of pads) {
    if (thrown === undefined) throw scanner.error("an invoke must unwind to a block with a landingpad", position);
    func.mention(landing);
    for (const placeholder of thrown) func.replace(placeholder, func.appendParam(block, func.type(placeholder)));
    for (const [edge, values] of edges) {
      func.resizeEdgeArgs(edge, func.paramCount(block));
      values.forEach((value, index) => {
        func.setEdgeArg(edge, func.paramCount(block) - values.length + index, value);
      });
    }
  }
}

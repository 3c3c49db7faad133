/**
 * The `loop-recursion` pass: a function that ends by calling itself jumps back to its start instead.
 *
 * The call's result may first go through one kind of operation whose order does not matter, as in `n * f(n - 1)`. The other
 * operands are then gathered in an *accumulator* on the way down, and each return applies that.
 */
import { type Block, Builder, Fact, type Func, type Inst, NO_BLOCK, NO_VALUE, Opcode, type Value } from "@rucc/ir";
import { copiedExtent, isInteger, sameSignature, Trait } from "@rucc/ir/internal";
import { type Aliases, isRootSlot } from "../analysis/aliases.ts";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { isSpeculable } from "../analysis/cost.ts";
import { calleeOf } from "../analysis/globals.ts";
import { identityOf } from "../analysis/identities.ts";
import { across, argsOf, instsOf } from "../edit/blocks.ts";
import { withoutHolder } from "../edit/declarations.ts";

const MAX_INSTS = 12;

interface Site {
  readonly call: Inst;
  /** The operations that the result goes through. */
  readonly chain: readonly Inst[];
}

export function loopRecursion(func: Func, flow: ControlFlow, aliases: Aliases): boolean {
  const { signature, symbol } = func;
  if (symbol.linkage === "weak" || !func.mentionedSymbols().includes(symbol)) return false;
  if (signature.namedCount !== undefined || signature.params.some((param) => copiedExtent(param) !== undefined))
    return false;
  const { order } = flow.update(func);
  const blocks = Array.from({ length: order.length }, (_, index) => order.get(index));
  const needsFreshFrame = (inst: Inst): boolean =>
    func.is(inst, Trait.OwnsFrame) || argsOf(func, inst).some((arg) => isRootSlot(func, arg));
  if (blocks.some((block) => instsOf(func, block).some(needsFreshFrame))) return false;
  // Each call has slots of its own, which the next one might be using.
  aliases.run(func, flow);
  const sharesFrame = func.slots.some(({ address }) => aliases.hasEscaped(address));
  const found = blocks
    .flatMap((block) => findSite(func, block) ?? [])
    .filter(({ call }) => !sharesFrame || func.isTailCall(call));
  // A tail call of another function must stay the last thing that happens.
  const mayAccumulate = !blocks.some((block) =>
    instsOf(func, block).some((inst) => func.isTailCall(inst) && !found.some(({ call }) => call === inst)),
  );
  const opcode = mayAccumulate
    ? found
        .flatMap(({ chain }) => chain)
        .map((inst) => func.opcode(inst))
        .at(0)
    : undefined;
  const sites = found.filter(({ chain }) => chain.every((inst) => func.opcode(inst) === opcode));
  if (sites.length === 0) return false;
  makeLoop(func, blocks, sites, opcode);
  flow.invalidate();
  return true;
}

/** The operands of the return that a block leads straight to. */
function returnedBy(func: Func, block: Block): Value[] | undefined {
  const last = func.lastInst(block);
  if (func.opcode(last) === Opcode.Return) return argsOf(func, last);
  if (func.opcode(last) !== Opcode.Jump) return undefined;
  const edge = func.edge(last, 0);
  let ret = func.firstInst(func.edgeTarget(edge));
  for (let step = 0; step < MAX_INSTS && func.opcode(ret) === Opcode.LifetimeEnd; step++) ret = func.nextInst(ret);
  return func.opcode(ret) === Opcode.Return ? argsOf(func, ret).map((value) => across(func, edge, value)) : undefined;
}

function findSite(func: Func, block: Block): Site | undefined {
  const returned = returnedBy(func, block);
  const insts = returned === undefined ? [] : instsOf(func, block).slice(-MAX_INSTS, -1);
  const at = insts.findLastIndex((inst) => !isSpeculable(func, inst) && func.opcode(inst) !== Opcode.LifetimeEnd);
  const call = insts[at];
  if (returned === undefined || at === -1 || func.opcode(call) !== Opcode.Call || calleeOf(func, call) !== func.symbol)
    return undefined;
  if (!sameSignature(func.callSignature(call), func.signature) || func.landing(call) !== undefined) return undefined;
  const chain: Inst[] = [];
  const isResult = (value: Value): boolean =>
    !func.is(value, Trait.Constant) && (func.definition(value) === call || chain.includes(func.definition(value)));
  let last = func.result(call);
  for (const inst of insts.slice(at + 1)) {
    const uses = argsOf(func, inst).filter(isResult);
    if (uses.length === 0) continue;
    if (uses.length > 1 || uses[0] !== last || returned.length > 1 || !isInteger(func.type(inst))) return undefined;
    if (identityOf(func, func.opcode(inst), func.type(inst)) === undefined) return undefined;
    chain.push(inst);
    last = func.result(inst);
  }
  return returned.every((value, index) => value === last + index) ? { call, chain } : undefined;
}

function makeLoop(func: Func, blocks: readonly Block[], sites: readonly Site[], opcode: Opcode | undefined): void {
  const builder = new Builder(func);
  const head = func.entry;
  const entry = builder.createBlock(func.signature.params.map(({ type }) => type));
  const starts = func.params(entry);
  // What is promised of a parameter holds only of the first call's.
  for (const param of func.params(head)) func.setFacts(param, Fact.None);
  func.declarations = func.declarations.map(withoutHolder);
  let total = NO_VALUE;
  if (opcode !== undefined) {
    const { type } = func.signature.results[0];
    total = func.appendParam(head, type);
    starts.push(identityOf(func, opcode, type) as Value);
  }
  func.placeBlock(entry, NO_BLOCK);
  builder.moveTo(entry);
  builder.jump({ block: head, args: starts });

  for (const { call, chain } of sites) {
    const block = func.blockOf(call);
    builder.moveBefore(call);
    builder.moveTo(block);
    func.removeInst(func.lastInst(block));
    let [result, sum] = [func.result(call), total];
    for (const inst of chain) {
      sum = builder.binary(func.opcode(inst), sum, func.arg(inst, func.arg(inst, 0) === result ? 1 : 0));
      result = func.result(inst);
    }
    builder.jump({ block: head, args: [...argsOf(func, call).slice(1), ...(opcode === undefined ? [] : [sum])] });
    for (const inst of [call, ...chain]) func.removeInst(inst);
  }
  for (const ret of blocks.map((block) => func.lastInst(block))) {
    if (opcode === undefined || func.opcode(ret) !== Opcode.Return) continue;
    builder.moveBefore(ret);
    func.setArg(ret, 0, builder.binary(opcode, total, func.arg(ret, 0)));
  }
}

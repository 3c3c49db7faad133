/** What the inliner needs to know of a function that may be inlined. */
import { CallFlag, type Func, type GlobalSymbol, type Inst, NO_BLOCK, NO_INST, Opcode } from "@rucc/ir";
import { Trait } from "@rucc/ir/internal";
import { calleeOf, type Globals } from "../analysis/globals.ts";

const MAX_OFFSETS = 4;

export interface Callee {
  /** Optimised and compact. */
  readonly body: Func;
  readonly cost: number;
  /** How many levels of calls have been inlined into it. */
  readonly height: number;
  /** Whether one call is all that refers to it, so that inlining it moves the code and copies nothing. */
  readonly hasOneUse: boolean;
  readonly readsVaList: boolean;
  readonly unwinding: Unwinding;
}

/** Whose tables a function needs for its calls: another language's personality routine's, rucc's own, or none. */
export type Personality = GlobalSymbol | "rucc" | undefined;

export interface Unwinding {
  readonly personality: Personality;
  readonly throws: boolean;
  /** Whether it has a tail call that is not optional. */
  readonly needsTailCalls: boolean;
}

export function personalityOf(func: Func): Personality {
  const landing = func.callLandings().at(0);
  return landing?.personality ?? (landing !== undefined || func.hasReferences() ? "rucc" : undefined);
}

/** For a compact body. */
export function unwindingOf(body: Func): Unwinding {
  let [throws, needsTailCalls] = [false, false];
  for (let block = body.entry; block !== NO_BLOCK; block = body.nextBlock(block)) {
    const call = body.prevInst(body.lastInst(block));
    throws ||= body.opcode(body.lastInst(block)) === Opcode.Throw;
    needsTailCalls ||= call !== NO_INST && body.isTailCall(call) && (body.callFlags(call) & CallFlag.Optional) === 0;
  }
  return { personality: personalityOf(body), throws, needsTailCalls };
}

/** The inliner's view of the module. */
export interface Callees {
  find(caller: Func, call: Inst): Callee | undefined;
  noteInlined(caller: Func, callee: Callee): void;
  nameOf(callee: Func): string;
}

/** Whether a compact body means the same in another function's frame. */
export function canInline(body: Func): boolean {
  if (body.signature.namedCount !== undefined || body.labels.size > 0) return false;
  // Each call must find them empty.
  if (body.slots.some(({ holdsRoots }) => holdsRoots)) return false;
  // It could call itself.
  if (body.mentionedSymbols().includes(body.symbol)) return false;
  for (let node = 0 as Inst; node < body.nodeCount; node++) {
    const opcode = body.opcode(node);
    if (body.is(node, Trait.OwnsFrame) || opcode === Opcode.BrIndirect) return false;
    // A call that returns twice would expose the caller to its second return.
    if (opcode === Opcode.Call && (body.callFlags(node) & CallFlag.ReturnsTwice) !== 0) return false;
  }
  return true;
}

/** Whether a compact body reads a `va_list`, whose form is that of the function's own convention. */
export function readsVaList(body: Func): boolean {
  for (let node = 0 as Inst; node < body.nodeCount; node++) {
    if (body.is(node, Trait.ReadsVaList)) return true;
  }
  return false;
}

/** Whether a compact body changes nothing but its own slots. */
export function isReadOnly(body: Func, globals: Globals): boolean {
  for (let node = 0 as Inst; node < body.nodeCount; node++) {
    if (!body.is(node, Trait.Writes) || body.is(node, Trait.Marker)) continue;
    if (body.opcode(node) === Opcode.Call) {
      if (calleeOf(body, node) !== body.symbol && globals.mayWrite(body, node)) return false;
      continue;
    }
    if (body.opcode(node) !== Opcode.Store) return false;
    let root = body.arg(node, 1);
    for (let step = 0; step < MAX_OFFSETS && body.opcode(root) === Opcode.PtrAdd; step++) root = body.arg(root, 0);
    if (body.opcode(root) !== Opcode.SlotAddr) return false;
  }
  return true;
}

/** What the inliner needs to know of a function that may be inlined. */
import { CallFlag, type Func, type Inst, Opcode, type Param, type Signature } from "@rucc/ir";

export interface Callee {
  /** Optimised and compact. */
  readonly body: Func;
  readonly cost: number;
  /** How many levels of calls have been inlined into it. */
  readonly height: number;
  /** Whether one call is all that refers to it, so that inlining it moves the code and copies nothing. */
  readonly hasOneUse: boolean;
}

/** The inliner's view of the module. */
export interface Callees {
  find(caller: Func, call: Inst): Callee | undefined;
  noteInlined(caller: Func, callee: Callee): void;
}

/** Whether a compact body means the same in another function's frame. */
export function canInline(body: Func): boolean {
  if (body.signature.namedCount !== undefined || body.labels.size > 0) return false;
  // It could call itself.
  if (body.mentionedSymbols().includes(body.symbol)) return false;
  for (let node = 0 as Inst; node < body.nodeCount; node++) {
    const opcode = body.opcode(node);
    if (opcode >= Opcode.Alloca && opcode <= Opcode.VaStart) return false;
    if (opcode === Opcode.FrameAddress || opcode === Opcode.ReturnAddress || opcode === Opcode.BrIndirect) return false;
    if (opcode === Opcode.Call && (body.callFlags(node) & CallFlag.ReturnsTwice) !== 0) return false;
  }
  return true;
}

export function isSameSignature(first: Signature, second: Signature): boolean {
  if (first === second) return true;
  return (
    first.namedCount === second.namedCount &&
    areSame(first.params, second.params) &&
    areSame(first.results, second.results)
  );
}

function areSame(first: readonly Param[], second: readonly Param[]): boolean {
  return first.length === second.length && first.every((param, index) => isSameParam(param, second[index]));
}

function isSameParam(first: Param, second: Param): boolean {
  if (first.kind === "memory" && second.kind === "memory")
    return first.size === second.size && first.align === second.align;
  return first.kind === second.kind && first.type === second.type;
}

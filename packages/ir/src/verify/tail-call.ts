/** What makes a tail call meaningful on any target. Whether it fits the convention is for the back end to say. */
import type { Func } from "../func.ts";
import type { Inst } from "../nodes.ts";
import { CallFlag, Opcode } from "../opcode.ts";
import { type Param, sameParam, type Signature } from "../signature.ts";
import { formatParam } from "../text/signature.ts";

/** What is wrong with a tail call that is sound as a call. */
export function tailCallFault(func: Func, call: Inst): string | undefined {
  if ((func.callFlags(call) & CallFlag.ReturnsTwice) !== 0) {
    return "a tail call cannot be returns_twice: it leaves no frame to return to";
  }
  return handOverFault(func, call) ?? returnFault(func, call);
}

/** Why the function's caller could not take the callee's results for the function's own. */
export function handOverFault(func: Func, call: Inst): string | undefined {
  return resultFault(func, call) ?? sretFault(func, call);
}

function resultFault(func: Func, call: Inst): string | undefined {
  const own = func.signature.results;
  const { results } = func.callSignature(call);
  const suits = (index: number): boolean =>
    own[index].type === results[index].type && ["none", results[index].extension].includes(own[index].extension);
  if (own.length === results.length && own.every((_, index) => suits(index))) return undefined;
  const [gives, needs] = [results, own].map((list) => list.map(formatParam).join(", ") || "nothing");
  return `this tail call gives ${gives}, but the function returns ${needs}`;
}

function sretOf({ params }: Signature): Param | undefined {
  return params.at(0)?.kind === "sret" ? params[0] : undefined;
}

function sretFault(func: Func, call: Inst): string | undefined {
  const own = sretOf(func.signature);
  const callee = sretOf(func.callSignature(call));
  if (own === undefined && callee === undefined) return undefined;
  if (own === undefined || callee === undefined || !sameParam(own, callee)) {
    const [has, needs] = [callee, own].map((param) => (param === undefined ? "no sret" : formatParam(param)));
    return `this tail call has ${has}, but the function has ${needs}`;
  }
  if (func.arg(call, 1) === func.firstParam(func.entry)) return undefined;
  return "argument 1 of this tail call must be the function's own sret pointer";
}

function returnFault(func: Func, call: Inst): string | undefined {
  const next = func.nextInst(call);
  let isExact = func.opcode(next) === Opcode.Return && func.argCount(next) === func.resultCount(call);
  for (let index = 0; isExact && index < func.argCount(next); index++) {
    isExact = func.arg(next, index) === func.result(call, index);
  }
  return isExact ? undefined : "a tail call must be followed directly by the return of exactly its results";
}

/**
 * Decides whether several turns of a loop can be done side by side.
 *
 * Every exit must be counted, and every access must walk through memory an element at a time or be pinned. What a turn hands
 * to the next must be a counter or a *reduction*: a value that only gathers others by one operation whose order does not
 * matter. Branches within the loop become masks, so what they guard must be safe to do in any case.
 */
import { type Block, type Edge, Fact, type Func, type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { bitsOf, isFloat, sizeOf, Trait, vectorOf } from "@rucc/ir/internal";
import { addressOf, type Aliases, isPlainAccess, typeOfAccess } from "../analysis/aliases.ts";
import { isSpeculable } from "../analysis/cost.ts";
import { identityOf } from "../analysis/identities.ts";
import { across, argsOf, edgesOf, instsOf } from "../edit/blocks.ts";
import { CountedLoop, type Hazard } from "../loops/counted.ts";
import { distanceBetween } from "../loops/linear.ts";
import type { Loop } from "../loops/loop.ts";

export interface Reduction {
  readonly param: Value;
  readonly opcode: Opcode;
}

export interface Plan {
  readonly counted: CountedLoop;
  readonly accesses: readonly Inst[];
  readonly reductions: readonly Reduction[];
  /** The values that are made from a reduction's parameter. */
  readonly partial: ReadonlySet<Value>;
  /** The pairs of accesses that may meet, the earlier first. */
  readonly conflicts: readonly (readonly [Inst, Inst])[];
}

const MAX_ACCESSES = 32;
const MAX_CASES = 8;

export function planLoop(loop: Loop, aliases: Aliases): Plan | undefined {
  const { func } = loop;
  if (!loop.insts.every((inst) => isSupported(func, inst))) return undefined;
  const counted = new CountedLoop(loop, aliases);
  const { recurrences, exits } = counted;
  const isCounted = exits.some(({ bounds }) => bounds.some(({ value }) => !recurrences.isInvariant(value)));
  if (counted.hasOtherExits || !isCounted) return undefined;
  const accesses = loop.insts.filter((inst) => isPlainAccess(func, inst) && !recurrences.pinned.has(func.result(inst)));
  const walks = (access: Inst): boolean => {
    const [stride, type] = [recurrences.strideOf(addressOf(func, access)) ?? 0n, typeOfAccess(func, access)];
    return (
      loop.runsEveryTurn(func.blockOf(access)) &&
      type !== Type.I1 &&
      (stride < 0n ? -stride : stride) === BigInt(sizeOf(type))
    );
  };
  if (accesses.length > MAX_ACCESSES || !accesses.every(walks)) return undefined;

  const reductions: Reduction[] = [];
  const partial = new Set<Value>();
  for (const param of func.params(loop.header).filter((each) => recurrences.stepOf(each) === undefined)) {
    const opcode = reductionOf(loop, param, partial);
    if (opcode === undefined) return undefined;
    reductions.push({ param, opcode });
  }
  const conflicts = accesses.flatMap((first, index) =>
    accesses.slice(index + 1).flatMap((second) => {
      const writes = func.opcode(first) === Opcode.Store || func.opcode(second) === Opcode.Store;
      return writes && aliases.mayEverMeet(first, second) ? [[first, second] as const] : [];
    }),
  );
  return { counted, accesses, reductions, partial, conflicts };
}

function isSupported(func: Func, inst: Inst): boolean {
  const opcode = func.opcode(inst);
  if (func.is(inst, Trait.Terminator)) return opcode !== Opcode.Switch || func.cases(inst).length <= MAX_CASES;
  const types = [inst, ...argsOf(func, inst)].map((node) => func.type(node));
  if (types.some((type) => bitsOf(type) > 64 || type === Type.Ref)) return false;
  return isPlainAccess(func, inst) || isSpeculable(func, inst);
}

/** The operation, if the parameter is a reduction. Adds the values that it goes through to `partial`. */
function reductionOf(loop: Loop, param: Value, partial: Set<Value>): Opcode | undefined {
  const { func } = loop;
  const chain = new Set([param]);
  let found: Opcode | undefined;
  for (const block of loop.blocks) {
    for (const join of block === loop.header ? [] : func.params(block)) {
      const args = edgesInto(loop, block).map(([, edge]) => across(func, edge, join));
      if (args.every((arg) => chain.has(arg))) chain.add(join);
      else if (args.some((arg) => chain.has(arg))) return undefined;
    }
    for (const inst of instsOf(func, block)) {
      const uses = argsOf(func, inst)
        .map((arg) => Number(chain.has(arg)))
        .join("");
      if (!uses.includes("1")) continue;
      chain.add(func.result(inst));
      if (func.opcode(inst) === Opcode.Select && uses === "011") continue;
      const opcode = func.opcode(inst) === Opcode.Sub && uses === "10" ? Opcode.Add : func.opcode(inst);
      const mayRegroup = !isFloat(func.type(inst)) || (func.facts(inst) & Fact.Reorder) !== 0;
      if (uses === "11" || opcode !== (found ??= opcode) || !mayRegroup || vectorOf(func.type(inst)) === Type.Void)
        return undefined;
      if (identityOf(func, opcode, func.type(inst)) === undefined) return undefined;
    }
  }
  const carried = func.edgeArgs(loop.back).filter((arg) => chain.has(arg));
  if (carried.length !== 1 || carried[0] !== loop.next(param) || [...chain].some((value) => partial.has(value)))
    return undefined;
  for (const value of chain) partial.add(value);
  return found;
}

/** For a block other than the header: each edge into it, with its source. */
export function edgesInto(loop: Loop, block: Block): [Block, Edge][] {
  const { func } = loop;
  return loop.blocks.flatMap((source) =>
    edgesOf(func, func.lastInst(source)).flatMap((edge): [Block, Edge][] =>
      func.edgeTarget(edge) === block ? [[source, edge]] : [],
    ),
  );
}

/**
 * What must be checked for `width` turns to go side by side, or undefined if they are known not to. Each access is then
 * done for all of them before the next, which is wrong if a later one touches what an earlier one will on a later turn.
 */
export function hazardsAt({ counted, conflicts }: Plan, width: number): Hazard[] | undefined {
  const { func } = counted.loop;
  const hazards: Hazard[] = [];
  for (const [first, second] of conflicts) {
    const [from, to] = [addressOf(func, first), addressOf(func, second)];
    const stride = counted.recurrences.strideOf(from) as bigint;
    const gap = width * sizeOf(typeOfAccess(func, first));
    const distance = distanceBetween(func, from, to);
    if (stride !== counted.recurrences.strideOf(to)) hazards.push({ first, second });
    else if (distance === undefined) hazards.push({ first, second, gap });
    else if (distance * stride > 0n && distance < gap && distance > -gap) return undefined;
  }
  return hazards;
}

/**
 * The `sink-stores` pass: a place that a loop stores to on every turn, and that nothing else in the loop can touch, is kept
 * in a register and stored once on the way out. The first turn must reach a store before any exit, so that the program
 * writes nothing that it would not have.
 */
import { Builder, Fact, type Func, type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { commonFacts, PLACE, Trait } from "@rucc/ir/internal";
import { addressOf, type Aliases, isPlainAccess, typeOfAccess } from "../analysis/aliases.ts";
import { splitEdge } from "../edit/blocks.ts";
import { isPromotableType } from "../promote/pieces.ts";
import type { LoopContext } from "./context.ts";
import type { Loop } from "./loop.ts";

const MAX_ACCESSES = 48;

export function sinkStores(func: Func, context: LoopContext): boolean {
  const firstSlot = func.slots.length;
  const changed = context.transform(
    func,
    (loop) => {
      const groups = findPlaces(loop, context.aliases);
      if (groups.length === 0) return undefined;
      const places = groups
        .map(([access]) => addressOf(func, access))
        .map((address) => [context.aliases.baseOf(address), context.aliases.offsetOf(address)] as const);
      return () => {
        const ends = loop.blocks.flatMap((block) => loop.exitsOf(block).map((edge) => splitEdge(func, block, edge)));
        for (const [index, group] of groups.entries()) keepInSlot(loop, group, ...places[index], ends);
        return true;
      };
    },
    true,
  );
  if (changed) context.promoter.run(func, firstSlot);
  return changed;
}

/** The accesses of each such place. */
function findPlaces(loop: Loop, aliases: Aliases): Inst[][] {
  const { func } = loop;
  const accesses = loop.insts.filter((inst) => isPlainAccess(func, inst));
  const isOther = (inst: Inst): boolean =>
    func.is(inst, Trait.Effect) && !func.is(inst, Trait.Terminator) && !isPlainAccess(func, inst);
  if (accesses.length > MAX_ACCESSES || loop.insts.some(isOther)) return [];
  const firstExit = loop.insts.findIndex(
    (inst) => func.is(inst, Trait.Terminator) && loop.exitsOf(func.blockOf(inst)).length > 0,
  );
  const groups: Inst[][] = [];
  for (const store of loop.insts.slice(0, Math.max(firstExit, 0))) {
    if (func.opcode(store) !== Opcode.Store || !loop.runsEveryTurn(func.blockOf(store))) continue;
    const [address, type] = [func.arg(store, 1), typeOfAccess(func, store)];
    if (
      loop.defines(aliases.baseOf(address)) ||
      !isPromotableType(type) ||
      groups.some((group) => group.includes(store))
    )
      continue;
    const isSame = (other: Inst): boolean =>
      aliases.baseOf(addressOf(func, other)) === aliases.baseOf(address) &&
      aliases.offsetOf(addressOf(func, other)) === aliases.offsetOf(address) &&
      typeOfAccess(func, other) === type;
    const group = accesses.filter(isSame);
    if (accesses.every((other) => isSame(other) || group.every((own) => !aliases.mayMeet(own, other))))
      groups.push(group);
  }
  return groups;
}

function keepInSlot(loop: Loop, group: readonly Inst[], base: Value, offset: number, ends: readonly Inst[]): void {
  const { func } = loop;
  const builder = new Builder(func);
  const type = typeOfAccess(func, group[0]);
  const slot = builder.slotFor(type);
  const facts = group.map((access) => func.facts(access)).reduce(commonFacts) & PLACE;
  builder.moveBefore(func.lastInst(loop.preheader));
  const address = builder.offset(base, offset);
  // What it holds before the first store need be no i1.
  const first = builder.load(type === Type.I1 ? Type.I8 : type, address);
  builder.store(type === Type.I1 ? builder.convert(Opcode.Trunc, type, first) : first, slot);
  for (const access of group) {
    func.setArg(access, func.argCount(access) - 1, slot);
    func.setFacts(access, Fact.None);
  }
  for (const end of ends) {
    builder.moveBefore(end);
    func.setFacts(builder.store(builder.load(type, slot), address), facts);
  }
}

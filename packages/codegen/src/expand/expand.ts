/**
 * The `expand` pass: rewrites, in the IR, whatever selection has no rule for.
 *
 * A rule replaces a term with a term. Anything that needs new blocks, a library call or several operations that are
 * themselves worth selecting is an expansion instead. What an expansion emits is expanded in its turn.
 */
import { type Inst, NO_BLOCK, NO_INST, Opcode, type Type } from "@rucc/ir";
import { isVector, OPCODES, Trait, TYPES } from "@rucc/ir/internal";
import type { Expansion, Rewriter } from "../context/rewriter.ts";
import type { Flags } from "../options.ts";
import { reshapeBranches } from "./branches.ts";
import { isolateLandings } from "./exceptions.ts";
import { expandIndirectBranches } from "./indirect-branches.ts";
import { holdInPairs } from "./pairs.ts";
import { clearRootSlots } from "./root-slots.ts";
import { legaliseSignatures } from "./signatures.ts";
import { protectStack } from "./stack-protector.ts";
import { expandSwitches } from "./switches.ts";

/** A target's expansions. The first that applies to an instruction and does not decline is taken. */
export class ExpansionTable {
  /** By opcode and type, whether there is any: all that most instructions ever look at. */
  private readonly covered = new Uint8Array(OPCODES.length * TYPES.length);
  private readonly typeCount = TYPES.length;
  private readonly byOpcode = OPCODES.map((): Expansion[] => []);

  constructor(expansions: readonly Expansion[]) {
    for (const expansion of expansions) {
      for (const opcode of expansion.opcodes) {
        this.byOpcode[opcode].push(expansion);
        for (const type of expansion.types ?? TYPES) this.covered[opcode * this.typeCount + type] = 1;
      }
    }
  }

  covers(opcode: Opcode, type: Type): boolean {
    return this.covered[opcode * this.typeCount + type] !== 0;
  }

  of(opcode: Opcode): readonly Expansion[] {
    return this.byOpcode[opcode];
  }
}

export function expand(b: Rewriter, table: ExpansionTable, { level = 0, stackProtector }: Flags): void {
  const { func } = b;
  legaliseSignatures(b);
  clearRootSlots(b);
  protectStack(b, stackProtector);
  // Switches before other branches: one may drop an edge that no case takes, and so change what is reachable.
  expandSwitches(b);
  expandIndirectBranches(b);
  isolateLandings(b);
  if (level > 0) reshapeBranches(b);
  // Backward, so that splitting a block moves only what follows up to the split before.
  for (let block = func.lastBlock; block !== NO_BLOCK; block = func.prevBlock(block)) {
    for (let inst = func.lastInst(block); inst !== NO_INST;) {
      const opcode = func.opcode(inst);
      const operand = func.argCount(inst) === 0 ? func.type(inst) : func.type(func.arg(inst, 0));
      const result = opcode === Opcode.Icmp ? operand : func.type(inst);
      const isCovered = table.covers(opcode, operand) || table.covers(opcode, result);
      const isReplaced = isCovered && expandInst(b, table.of(opcode), inst, operand, result);
      const previous = func.prevInst(inst);
      if (isReplaced) {
        block = func.blockOf(inst);
        func.removeInst(inst);
      }
      inst = previous;
    }
  }
  if (!b.platform.target.hasVectors) holdInPairs(func);
  func.resolveAliases();
}

function expandInst(b: Rewriter, expansions: readonly Expansion[], inst: Inst, operand: Type, result: Type): boolean {
  const { func } = b;
  const site = { inst, opcode: func.opcode(inst), type: func.type(inst), args: b.argsOf(inst) };
  const isVectorOperation = func.is(inst, Trait.Pure) && (isVector(operand) || isVector(result));
  b.moveBefore(inst);
  for (let at = 0; at < expansions.length; at++) {
    const { types, expand } = expansions[at];
    if (types === undefined ? isVectorOperation : !types.includes(operand) && !types.includes(result)) continue;
    const results = expand(b, site);
    if (results === undefined) continue;
    if (typeof results === "number") func.replace(func.result(inst), results);
    else for (const [index, result] of results.entries()) func.replace(func.result(inst, index), result);
    b.releaseTemporaries();
    return true;
  }
  return false;
}

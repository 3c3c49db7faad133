/** What a machine can do to vectors, as its rules show. */
import type { Opcode, Type } from "@rucc/ir";
import type { Rule } from "../../rules/rule.ts";
import type { Shuffle } from "../../rules/shuffle.ts";

export class VectorUnit {
  readonly shuffles: readonly Shuffle[];
  private readonly covered = new Set<string>();

  constructor(rules: readonly Rule[], shuffles: readonly Shuffle[]) {
    this.shuffles = shuffles;
    for (const { pattern } of rules) {
      const { opcode, type, variant = 0, args } = pattern;
      const isGeneral = args.every(({ kind }) => kind === "register") && new Set(args).size === args.length;
      if (isGeneral) this.covered.add(`${opcode} ${type} ${variant}`);
    }
  }

  /** Whether some rule takes the operation whatever its operands are. `type` is as a pattern has it. */
  has(opcode: Opcode, type: Type, cond = 0): boolean {
    return this.covered.has(`${opcode} ${type} ${cond}`);
  }
}

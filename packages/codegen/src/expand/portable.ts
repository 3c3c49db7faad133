/** The expansions that every architecture has. */
import { Opcode } from "@rucc/ir";
import { has, OPCODES, Trait, TYPES, VECTOR_TYPES } from "@rucc/ir/internal";
import type { Backend } from "../backend.ts";
import type { Platform } from "../context/platform.ts";
import type { Expansion } from "../context/rewriter.ts";
import { identity } from "./integers.ts";
import { expandVector } from "./vectors/expand.ts";
import { VectorUnit } from "./vectors/unit.ts";

/** Those that each machine must have rules for, or that select nothing. */
const BASIC = [Opcode.Bitcast, Opcode.ExtractLane, Opcode.InsertLane];

export function portableExpansions(platform: Platform, backend: Backend): Expansion[] {
  let unit: VectorUnit | undefined;
  return [
    { opcodes: [Opcode.Freeze], types: TYPES, expand: identity },
    {
      opcodes: OPCODES.filter((opcode) => has(opcode, Trait.Pure) && !BASIC.includes(opcode)),
      types: VECTOR_TYPES,
      expand: (b, site) =>
        expandVector(b, site, (unit ??= new VectorUnit(backend.vectorRules(platform), backend.shuffles(platform)))),
    },
  ];
}

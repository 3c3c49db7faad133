/** The expansions that every architecture has. */
import { Opcode } from "@rucc/ir";
import { has, OPCODES, Trait, TYPES, VECTOR_TYPES } from "@rucc/ir/internal";
import type { Backend } from "../backend.ts";
import type { Platform } from "../context/platform.ts";
import type { Expansion } from "../context/rewriter.ts";
import { identity } from "./integers.ts";
import { AS_PAIRS } from "./pairs.ts";
import { byLanes } from "./vectors/by-lanes.ts";
import { expandVector } from "./vectors/expand.ts";
import { VectorUnit } from "./vectors/unit.ts";

/** Those that each machine with vectors must have rules for. */
const BASIC = [Opcode.ExtractLane, Opcode.InsertLane];

export function portableExpansions(platform: Platform, backend: Backend): Expansion[] {
  let unit: VectorUnit | undefined;
  const freeze = { opcodes: [Opcode.Freeze], types: TYPES, expand: identity };
  const pure = OPCODES.filter((opcode) => has(opcode, Trait.Pure) && opcode !== Opcode.Bitcast);
  if (!platform.target.hasVectors) return [freeze, AS_PAIRS, { opcodes: pure, types: VECTOR_TYPES, expand: byLanes }];
  return [
    freeze,
    {
      opcodes: pure.filter((opcode) => !BASIC.includes(opcode)),
      types: VECTOR_TYPES,
      expand: (b, site) =>
        expandVector(b, site, (unit ??= new VectorUnit(backend.vectorRules(platform), backend.shuffles(platform)))),
    },
  ];
}

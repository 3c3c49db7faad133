/** Catching calls. After its own results, one gives whether its callee threw, and what. */
import type { LandingOf } from "@rucc/base";
import type { GlobalSymbol } from "./symbol.ts";
import { Type } from "./type.ts";

export type Landing = LandingOf<GlobalSymbol>;

/** Catches whatever `throw` throws. */
export const CATCH_WORD: Landing = { personality: undefined, cleanup: false, clauses: [] };

const WORD_RESULTS = [Type.I1, Type.I64];
/** The exception, and the selector of the clause that took it. */
const FOREIGN_RESULTS = [Type.I1, Type.Ptr, Type.I32];

export function landingResults(landing: Landing | undefined): readonly Type[] {
  if (landing === undefined) return [];
  return landing.personality === undefined ? WORD_RESULTS : FOREIGN_RESULTS;
}

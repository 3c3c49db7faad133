/** For the other rucc packages only: nothing here is promised to stay. */
export type { Operation, Pattern, Rule } from "./lower/rule.ts";

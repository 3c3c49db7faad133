/** For the other rucc packages only: nothing here is promised to stay. */
export { PERSONALITY, TABLE_MAGIC } from "./call-tables.ts";

/** For the other rucc packages only: nothing here is promised to stay. */
export { isInFrame } from "./address.ts";
export { parseBody } from "./parser.ts";
export { printBody } from "./printer.ts";
export { MAX_FREQUENCY } from "./machine-func.ts";

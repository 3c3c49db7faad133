/** Both entries of the library for Node, in one script so that they share their classes. */
export * as jit from "../jit.ts";
export * as node from "../node.ts";
export { writeBridges } from "@rucc/jit/internal";

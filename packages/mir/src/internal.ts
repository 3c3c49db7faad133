/** For the other rucc packages only: nothing here is promised to stay. */
export { isInFrame, isStandalone } from "./address.ts";
export { parseBody } from "./parser.ts";
export { printBody } from "./printer.ts";
export { MAX_FREQUENCY } from "./machine-func.ts";
export { AddressKind, IndexWidth } from "./address.ts";
export * from "./index.ts";
export { NO_INST, NO_REG, Role } from "./insts.ts";
export { NO_BLOCK } from "./machine-func.ts";
export type { Declaration, Landing, LocatedVariable, Span, StackMap, Whereabouts } from "./annotations.ts";
export { MAX_POPPED_SIZE } from "./machine-func.ts";

/** For the other rucc packages only: nothing here is promised to stay. */
export type { AllocationView } from "./allocations.ts";
export { drawGraph, type GraphBlock } from "./graph.ts";
export { mark } from "./markup.ts";
export { formatFunctions, formatPage, type FunctionView, SCRIPT } from "./page.ts";
export { Stages } from "./stages.ts";
export { STYLE } from "./style.ts";

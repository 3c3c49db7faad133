export { optimiseFunctions, optimiseModule } from "./optimise.ts";
export { type OptimiseOptions, PASSES, type PassName } from "./options.ts";

/** For the other rucc packages only: nothing here is promised to stay. */
export * from "./bits.ts";
export * from "./byte-buffer.ts";
export { NO_POSITION, requireSourceSize } from "./diagnostic.ts";
export { DEFAULT_PRIORITY, mapLanding } from "./definitions.ts";
export * from "./dominators.ts";
export * from "./graph.ts";
export { alignOfMember, isWellFormedLayout, SCALAR_SIZES, sizeOfMember } from "./layout.ts";
export * from "./lexer.ts";
export * from "./limits.ts";
export * from "./links.ts";
export * from "./loops.ts";
export * from "./operand.ts";
export * from "./options.ts";
export * from "./predecessors.ts";
export * from "./random.ts";
export * from "./table.ts";
export * from "./utf8.ts";
export { DebugChecker } from "./debug.ts";
export * from "./landing-text.ts";
export {
  type WrittenField,
  writtenFields,
  type WrittenSignature,
  writtenSignatures,
  type WrittenType,
} from "./written.ts";

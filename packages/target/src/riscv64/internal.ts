export { Major } from "./encoding.ts";
export { isSmall, type Piece, type Reference, type RvForm, type Word } from "./form.ts";
export * from "./registers.ts";

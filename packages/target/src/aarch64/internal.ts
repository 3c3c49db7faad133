export * from "./addressing.ts";
export * from "./cond.ts";
export type { A64Form, Piece, Reference, Word } from "./form.ts";
export * from "./immediates.ts";
export * from "./registers.ts";

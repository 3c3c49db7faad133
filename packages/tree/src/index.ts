export { lowerProgram, type Stages, stagesOf } from "./stages.ts";
export { parseProgram, printProgram, printTree } from "./text.ts";
export type { BinaryOp, Call, Comparison, Expr, Procedure, Program, Stmt, Tree, UnaryOp, Variable } from "./tree.ts";

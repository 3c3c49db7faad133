/**
 * Lifts every statement out of the expression that it is in, so that a body is a flat list with no AFTER and no SEQ.
 *
 * Operands are evaluated from left to right. So when a lifted statement may change memory, each load that it overtakes
 * is first saved in a temporary.
 */
import { defineTemp, type Expr, freshTemps, type Stmt, temp, type Tree, withArgs } from "./tree.ts";

function contains(tree: Tree, ops: readonly Tree["op"][]): boolean {
  return ops.includes(tree.op) || tree.args.some((arg) => contains(arg, ops));
}

/** The body's calls must have been unnested. */
export function canonicalise(body: readonly Stmt[]): Stmt[] {
  const result: Stmt[] = [];
  const fresh = freshTemps(body);

  function statement(tree: Stmt): void {
    if (tree.op === "SEQ") tree.args.forEach(statement);
    else result.push(withArgs(tree, operands(tree.args)));
  }

  function expression(tree: Expr): Expr {
    if (tree.op !== "AFTER") return withArgs(tree, operands(tree.args));
    statement(tree.args[0]);
    return expression(tree.args[1]);
  }

  function operands(trees: readonly Expr[]): Expr[] {
    const lastEffect = trees.findLastIndex((tree) => contains(tree, ["STOREW", "STOREC", "CALL"]));
    return trees.map((tree, index) => {
      const value = expression(tree);
      if (index >= lastEffect || !contains(value, ["LOADW", "LOADC"])) return value;
      const saved = fresh();
      result.push(defineTemp(saved, value));
      return temp(saved);
    });
  }

  body.forEach(statement);
  return result;
}

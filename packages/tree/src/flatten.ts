import { type Call, type Stmt, withArgs } from "./tree.ts";

/** Turns the arguments of each call in a canonical body into ARG statements in front of it. */
export function flatten(body: readonly Stmt[]): Stmt[] {
  const args = (call: Call): Stmt[] => call.args.slice(1).map((arg, index) => ({ op: "ARG", index, args: [arg] }));
  const bare = (call: Call): Call => withArgs(call, [call.args[0]]);
  return body.flatMap((tree) => {
    if (tree.op === "CALL") return [...args(tree), bare(tree)];
    if (tree.op !== "DEFTEMP" || tree.args[0].op !== "CALL") return tree;
    return [...args(tree.args[0]), withArgs(tree, [bare(tree.args[0])])];
  });
}

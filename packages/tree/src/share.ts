/**
 * Finds common subexpressions, and unnests calls by the same means.
 *
 * The first walk numbers values, so that equal subtrees get one node of a graph; a store or a call starts a new epoch,
 * and loads from different epochs are different values. The second walk writes the trees out again. A value with
 * several users, or a call inside an expression, is put in a temporary where it is first needed:
 *
 *     <AFTER, <DEFTEMP 1, value>, <TEMP 1>>  ...  <TEMP 1>
 *
 * Nothing is shared across a label, where control may come from elsewhere.
 */
import { formatHead } from "./forms.ts";
import { defineTemp, type Expr, freshTemps, type Stmt, temp, type Tree, withArgs } from "./tree.ts";

interface Node {
  readonly id: number;
  readonly tree: Tree;
  readonly operands: readonly Node[];
  users: number;
  temp: number | undefined;
}

const SHAREABLE = new Set<Tree["op"]>([
  "CONST",
  "GLOBAL",
  "LOCAL",
  "TEMP",
  "LOADW",
  "LOADC",
  "MONOP",
  "BINOP",
  "OFFSET",
]);

export function share(body: readonly Stmt[]): Stmt[] {
  const known = new Map<string, Node>();
  const fresh = freshTemps(body);
  let nodeCount = 0;
  let epoch = 0;

  function number(tree: Tree): Node {
    const operands = tree.args.map(number);
    const isLoad = tree.op === "LOADW" || tree.op === "LOADC";
    const key = `${formatHead(tree)} ${operands.map(({ id }) => id).join()} ${isLoad ? epoch : ""}`;
    let node = known.get(key);
    if (node === undefined) {
      node = { id: nodeCount++, tree, operands, users: 0, temp: undefined };
      for (const operand of operands) operand.users++;
      if (SHAREABLE.has(tree.op)) known.set(key, node);
    }
    if (tree.op === "STOREW" || tree.op === "STOREC" || tree.op === "CALL") epoch++;
    if (tree.op === "LABEL" || tree.op === "JUMP" || tree.op === "RESULTW") known.clear();
    return node;
  }

  function write(node: Node, parent?: Tree, index = 0): Tree {
    if (node.temp !== undefined) return temp(node.temp);
    const { tree, operands } = node;
    const written = withArgs(
      tree,
      operands.map((operand, place) => write(operand, tree, place)),
    );
    const standsAlone =
      parent === undefined || parent.op === "SEQ" || parent.op === "DEFTEMP" || (parent.op === "AFTER" && index === 0);
    // A leaf is cheaper to make again than to keep.
    if (tree.op === "CALL" ? standsAlone : node.users < 2 || operands.length === 0) return written;
    node.temp = fresh();
    return { op: "AFTER", args: [defineTemp(node.temp, written as Expr), temp(node.temp)] };
  }

  return body.map(number).map((node) => write(node) as Stmt);
}

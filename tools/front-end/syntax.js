// The syntax tree of a made-up program, as a front end would have it after parsing. It is the same on every run.
//
// A function takes a depth, a number and an array of 256, and has four variables. It calls earlier ones while the depth lasts.
export const VARIABLES = 4;
export const ELEMENTS = 256;
const OPERATORS = ["add", "add", "sub", "mul", "and", "or", "xor"];
const COMPARISONS = ["eq", "ne", "lt", "gt"];
/** The instructions of LLVM text that each kind of node takes, without its children. */
const COSTS = { constant: 0, variable: 1, element: 4, binary: 1, assign: 1, store: 4, if: 4, for: 8, call: 6 };
const FUNCTION_COST = 2 * VARIABLES + 6;

/** Functions of about 100 instructions, up to this many in all. */
export function programOf(instructions) {
  let [seed, total] = [1, 0];
  const below = (limit) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % limit;
  const node = (kind, fields) => ((total += COSTS[kind]), { kind, ...fields });
  const functions = [];

  function expression(depth) {
    const choice = below(depth === 0 ? 3 : 8);
    if (choice === 0) return node("constant", { value: below(100) });
    if (choice <= 2) return node("variable", { index: below(VARIABLES) });
    if (choice === 3) return node("element", { index: expression(depth - 1) });
    const operator = OPERATORS[below(OPERATORS.length)];
    return node("binary", { operator, left: expression(depth - 1), right: expression(depth - 1) });
  }

  function statement(depth) {
    const body = () => Array.from({ length: 1 + below(2) }, () => statement(depth - 1));
    const choice = below(depth === 0 ? 5 : 8);
    if (choice === 3) return node("store", { index: expression(1), value: expression(2) });
    if (choice === 4 && functions.length > 0)
      return node("call", { index: below(VARIABLES), callee: below(functions.length), argument: expression(1) });
    if (choice === 7) return node("for", { count: 2 + below(30), body: body() });
    if (choice < 5) return node("assign", { index: below(VARIABLES), value: expression(2) });
    const [left, right] = [node("variable", { index: below(VARIABLES) }), expression(1)];
    return node("if", { comparison: COMPARISONS[below(COMPARISONS.length)], left, right, then: body(), else: body() });
  }

  while (total < instructions) {
    const end = Math.min(total + 90, instructions);
    const body = [];
    for (total += FUNCTION_COST; total < end;) body.push(statement(2));
    functions.push(body);
  }
  return functions;
}

/** Random tree programs with repeated subtrees and effects inside expressions, and an evaluator that runs trees as they are. */

const node = (op, fields, ...args) => ({ op, ...fields, args });
const constant = (value) => node("CONST", { value: BigInt(value) });
const binary = (operator, left, right) => node("BINOP", { operator }, left, right);
const local = (word) => node("LOCAL", { offset: 8 * word });
const COMPARISONS = ["Eq", "Neq", "Lt", "Leq", "Gt", "Geq"];

/** Its last procedure, `main`, takes no arguments. */
export function randomProgram(random, prefix) {
  const memory = node("GLOBAL", { name: `${prefix}memory` });
  const procedures = [];
  for (const name of ["f", "g", "main"]) {
    const paramCount = name === "main" ? 0 : random.pick([0, 1, 2, 8]);
    const words = paramCount + 2;
    const earlier = [];
    const address = (depth) =>
      random.chance(0.5)
        ? local(random.below(words))
        : node("OFFSET", {}, memory, binary("And", expression(depth), constant(15)));
    const store = (depth) =>
      node(random.pick(["STOREW", "STOREW", "STOREC"]), {}, expression(depth), address(depth - 1));
    const call = (depth) => {
      const { name: callee, paramCount: count } = random.pick(procedures);
      const args = Array.from({ length: count }, () => expression(count > 2 ? depth - 1 : depth));
      return node("CALL", { count }, node("GLOBAL", { name: callee }), ...args);
    };
    const fresh = (depth) => {
      const kind = depth <= 0 ? random.below(2) : 1 + random.below(10);
      const inner = () => expression(depth - 1);
      if (kind === 0) return constant(random.pick([0, 1, -1, 8, 255, 2n ** 63n - 1n, random.next()]));
      if (kind === 1) return node("LOADW", {}, local(random.below(words)));
      if (kind === 2) return node(random.pick(["LOADW", "LOADC"]), {}, address(depth - 1));
      if (kind === 3) return node("MONOP", { operator: random.pick(["Uminus", "Not", "BitNot"]) }, inner());
      if (kind === 4)
        return binary(
          random.pick(["Div", "Mod"]),
          inner(),
          binary("Plus", binary("And", inner(), constant(255)), constant(1)),
        );
      if (kind === 5) return binary(random.pick(["Lsl", "Lsr", "Asr"]), inner(), binary("And", inner(), constant(63)));
      if (kind === 6) return node("AFTER", {}, store(depth - 1), inner());
      if (kind === 7 && procedures.length > 0) return call(depth - 1);
      return binary(
        random.pick(random.chance(0.2) ? COMPARISONS : ["Plus", "Minus", "Times", "Xor", "Or"]),
        inner(),
        inner(),
      );
    };
    const expression = (depth) => {
      const repeats = earlier.filter((entry) => entry.depth <= depth);
      if (repeats.length > 0 && random.chance(0.3)) return random.pick(repeats).tree;
      const tree = fresh(depth);
      earlier.push({ depth, tree });
      return tree;
    };

    const counter = node("LOADW", {}, local(words));
    const skip = node("JUMPC", { operator: random.pick(COMPARISONS), label: "skip" }, expression(2), expression(2));
    const body = [
      node("SEQ", {}, ...[words - 2, words - 1, words].map((word) => node("STOREW", {}, constant(2), local(word)))),
      node("LABEL", { label: "loop" }),
      store(3),
      skip,
      procedures.length > 0 ? call(2) : store(2),
      node("JUMP", { label: "skip" }),
      store(1),
      node("LABEL", { label: "skip" }),
      node("STOREW", {}, binary("Minus", counter, constant(1)), local(words)),
      node("JUMPC", { operator: "Gt", label: "loop" }, counter, constant(0)),
      node(
        "RESULTW",
        {},
        binary("Xor", expression(4), binary("Plus", node("LOADW", {}, memory), node("LOADW", {}, local(words - 1)))),
      ),
    ];
    procedures.push({ name: prefix + name, paramCount, frameSize: 8 * words + 8, body });
  }
  return { variables: [{ name: memory.name, size: 24, bytes: Uint8Array.of(3, 1, 4, 1, 5) }], procedures };
}

const OPERATORS = {
  Plus: (x, y) => x + y,
  Minus: (x, y) => x - y,
  Times: (x, y) => x * y,
  Div: (x, y) => x / y,
  Mod: (x, y) => x % y,
  And: (x, y) => x & y,
  Or: (x, y) => x | y,
  Xor: (x, y) => x ^ y,
  Lsl: (x, y) => x << y,
  Lsr: (x, y) => BigInt.asUintN(64, x) >> y,
  Asr: (x, y) => x >> y,
  Eq: (x, y) => x === y,
  Neq: (x, y) => x !== y,
  Lt: (x, y) => x < y,
  Leq: (x, y) => x <= y,
  Gt: (x, y) => x > y,
  Geq: (x, y) => x >= y,
  Uminus: (x) => -x,
  Not: (x) => x === 0n,
  BitNot: (x) => ~x,
};

/** The result of the program's last procedure. Its one variable is at address 0, and frames follow. */
export function evaluate({ variables: [variable], procedures }) {
  const memory = new DataView(new ArrayBuffer(1024));
  new Uint8Array(memory.buffer).set(variable.bytes);

  function invoke({ body, frameSize }, args, frame) {
    args.forEach((arg, index) => memory.setBigInt64(frame + 8 * index, arg, true));
    function value(tree) {
      const operands = tree.args.map(value);
      const [x, y] = operands;
      if (tree.operator) return BigInt.asIntN(64, BigInt(OPERATORS[tree.operator](x, y)));
      if (tree.op === "CONST") return tree.value;
      if (tree.op === "GLOBAL") return procedures.find(({ name }) => name === tree.name) ?? 0n;
      if (tree.op === "LOCAL") return BigInt(frame + tree.offset);
      if (tree.op === "OFFSET") return x + y;
      if (tree.op === "LOADW") return memory.getBigInt64(Number(x), true);
      if (tree.op === "LOADC") return BigInt(memory.getUint8(Number(x)));
      if (tree.op === "STOREW") memory.setBigInt64(Number(y), x, true);
      if (tree.op === "STOREC") memory.setUint8(Number(y), Number(x & 255n));
      return tree.op === "CALL" ? invoke(x, operands.slice(1), frame + frameSize) : operands.at(-1);
    }
    for (let next = 0; ; next++) {
      const { op, label } = body[next];
      const result = value(body[next]);
      if (op === "RESULTW") return result;
      if (op === "JUMP" || (op === "JUMPC" && result))
        next = body.findIndex((tree) => tree.op === "LABEL" && tree.label === label);
    }
  }
  return invoke(procedures.at(-1), [], variable.size);
}

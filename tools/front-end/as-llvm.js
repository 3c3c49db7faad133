// The program of with-builder.js as LLVM text, in the usual style of a front end: each variable is an alloca.
import { ELEMENTS, VARIABLES } from "./syntax.js";

const CONDITIONS = { eq: "eq", ne: "ne", lt: "ult", gt: "ugt" };

function functionText(body, number) {
  const [slots, lines] = [[], []];
  let count = 0;
  const compute = (text) => (lines.push(`  %t${++count} = ${text}`), `%t${count}`);
  const load = (address) => compute(`load i32, ptr ${address}, align 4`);
  const store = (value, address) => lines.push(`  store i32 ${value}, ptr ${address}, align 4`);
  const labels = (length) => Array.from({ length }, () => `b${++count}`);
  const goOn = (target, next = target) => lines.push(`  br label %${target}`, `${next}:`);
  const branch = (test, yes, no) => lines.push(`  br i1 ${compute(test)}, label %${yes}, label %${no}`, `${yes}:`);

  function variable(value) {
    const slot = `%v${slots.length}`;
    slots.push(`  ${slot} = alloca i32, align 4`);
    store(value, slot);
    return slot;
  }

  function element(index) {
    const wide = compute(`zext i32 ${compute(`and i32 ${expression(index)}, ${ELEMENTS - 1}`)} to i64`);
    return compute(`getelementptr inbounds i32, ptr %array, i64 ${wide}`);
  }

  function expression(node) {
    if (node.kind === "constant") return node.value;
    if (node.kind === "variable") return load(variables[node.index]);
    if (node.kind === "element") return load(element(node.index));
    return compute(`${node.operator} i32 ${expression(node.left)}, ${expression(node.right)}`);
  }

  function statement(node) {
    if (node.kind === "assign") store(expression(node.value), variables[node.index]);
    else if (node.kind === "store") store(expression(node.value), element(node.index));
    else if (node.kind === "for") {
      const [[head, turn, end], counter] = [labels(3), variable(0)];
      goOn(head);
      const index = load(counter);
      branch(`icmp ult i32 ${index}, ${node.count}`, turn, end);
      node.body.forEach(statement);
      store(compute(`add i32 ${index}, 1`), counter);
      goOn(head, end);
    } else if (node.kind === "if") {
      const [yes, no, end] = labels(3);
      branch(`icmp ${CONDITIONS[node.comparison]} i32 ${expression(node.left)}, ${expression(node.right)}`, yes, no);
      node.then.forEach(statement);
      goOn(end, no);
      node.else.forEach(statement);
      goOn(end);
    } else {
      const [yes, end] = labels(2);
      branch("icmp ne i32 %depth, 0", yes, end);
      const args = `i32 ${compute("sub i32 %depth, 1")}, i32 ${expression(node.argument)}, ptr %array`;
      store(compute(`call i32 @f${node.callee}(${args})`), variables[node.index]);
      goOn(end);
    }
  }

  const variables = Array.from({ length: VARIABLES }, () => variable("%seed"));
  body.forEach(statement);
  lines.push(`  ret i32 ${compute(`add i32 ${load(variables[0])}, ${load(variables[1])}`)}`);
  return [`define internal i32 @f${number}(i32 %depth, i32 %seed, ptr %array) {`, ...slots, ...lines, "}"];
}

export function llvmTextOf(functions) {
  const calls = functions.flatMap((_, index) => [
    `  %r${index} = call i32 @f${index}(i32 1, i32 %s${index}, ptr @array)`,
    `  %s${index + 1} = add i32 %s${index}, %r${index}`,
  ]);
  const print = `  call i32 (ptr, ...) @printf(ptr @format, i32 %s${functions.length})`;
  return [
    `@array = internal global [${ELEMENTS} x i32] zeroinitializer`,
    '@format = private constant [4 x i8] c"%u\\0A\\00"',
    "declare i32 @printf(ptr, ...)",
    ...functions.flatMap(functionText),
    ...["define i32 @main() {", "  %s0 = add i32 0, 1", ...calls, print, "  ret i32 0", "}\n"],
  ].join("\n");
}

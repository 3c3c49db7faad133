// A whole front end, from its tree to an executable: node with-builder.js INSTRUCTIONS LEVEL OUTPUT
import { compileModule, Program, writeExecutable } from "rucc";
import { ELEMENTS, programOf, VARIABLES } from "./syntax.js";

const [instructions, level, output] = process.argv.slice(2);
const program = new Program();
const functions = [];

function buildFunction(body, f, depth, seed, array) {
  const variables = Array.from({ length: VARIABLES }, () => f.variable("u32", seed));
  const element = (index) => f.element("u32", array, f.and(expression(index), ELEMENTS - 1));

  function expression(node) {
    if (node.kind === "constant") return f.const("u32", node.value);
    if (node.kind === "variable") return variables[node.index].get();
    if (node.kind === "element") return f.load("u32", element(node.index));
    return f[node.operator](expression(node.left), expression(node.right));
  }

  function statement(node) {
    const block = (statements) => () => statements.forEach(statement);
    if (node.kind === "assign") variables[node.index].set(expression(node.value));
    else if (node.kind === "store") f.store(expression(node.value), element(node.index));
    else if (node.kind === "for") f.for(0, f.const("u32", node.count), block(node.body));
    else if (node.kind === "if")
      f.if(f[node.comparison](expression(node.left), expression(node.right)), block(node.then), block(node.else));
    else
      f.if(f.ne(depth, 0), () =>
        variables[node.index].set(f.call(functions[node.callee], f.sub(depth, 1), expression(node.argument), array)),
      );
  }

  body.forEach(statement);
  f.return(f.add(variables[0].get(), variables[1].get()));
}

for (const body of programOf(Number(instructions))) {
  const build = (...args) => buildFunction(body, ...args);
  functions.push(program.function(`f${functions.length}`, ["u32", "u32", "ptr"], "u32", build));
}
const printf = program.import("printf", ["ptr"], "i32", { variadic: true });
program.function("main", [], "i32", (f) => {
  const array = program.global(4 * ELEMENTS);
  const last = functions.reduce((seed, callee) => f.add(seed, f.call(callee, 1, seed, array)), f.const("u32", 1));
  f.call(printf, "%u\n", last);
  f.return(0);
});
writeExecutable(output, compileModule(program.module, { emit: "executable", level: Number(level) }));

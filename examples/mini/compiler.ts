/**
 * Checks a Mini program's types and builds its code, in one walk.
 *
 * An array is a pointer to its length, which its elements follow. Each takes one word. Nothing is ever freed.
 */
import { type FunctionBuilder, type FunctionRef, type Place, Program, type Value, type Variable } from "rucc";
import { fault } from "./lexer.ts";
import type { Declaration, Expression, Statement, Type } from "./syntax.ts";

interface Typed {
  readonly type: Type;
  readonly value: Value;
}

type Scope = Map<string, { readonly type: Type; readonly variable: Variable }>;
type Functions = ReadonlyMap<string, Declaration & { readonly ref: FunctionRef }>;

const WORD = 8;
const ARITHMETIC = { "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem" } as const;
const COMPARISONS = { "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge" } as const;

function machineType(type: Type): "i64" | "f64" | "bool" | "ptr" {
  return type === "int" ? "i64" : type === "float" ? "f64" : type === "bool" ? "bool" : "ptr";
}

/** The result has a C `main`, which calls the program's own. */
export function compile(declarations: readonly Declaration[], file: string): Program {
  const program = new Program();
  const functions = new Map<string, Declaration & { ref: FunctionRef }>();
  const definitions = declarations.flatMap((declaration) => {
    const { name, place, body } = declaration;
    if (functions.has(name)) throw fault(place, `${name} is declared twice`);
    const params = declaration.params.map(({ type }) => machineType(type));
    const result = declaration.result === "void" ? "void" : machineType(declaration.result);
    const ref =
      body === undefined
        ? program.import(name, params, result)
        : program.declare(`mini_${name}`, params, result, { local: true, at: place });
    functions.set(name, { ...declaration, ref });
    return body === undefined ? [] : [{ declaration, body, ref }];
  });

  for (const { declaration, body, ref } of definitions) {
    program.define(ref, (f: FunctionBuilder, ...args) => {
      const scope: Scope = new Map();
      declaration.params.forEach(({ name, type }, index) => {
        scope.set(name, { type, variable: f.variable(machineType(type), args[index]) });
      });
      new FunctionCompiler(program, functions, f, declaration.result).block(body, scope);
    });
  }

  const main = functions.get("main");
  if (main?.params.length !== 0) throw fault({ file, line: 1 }, "the program needs a main with no parameters");
  program.function("main", [], "i32", (f) => {
    f.call(main.ref);
    f.call(program.import("fflush", ["ptr"], "i32"), null);
    f.return(0);
  });
  return program;
}

class FunctionCompiler {
  private readonly program: Program;
  private readonly functions: Functions;
  private readonly f: FunctionBuilder;
  private readonly result: Type;
  private readonly printf: FunctionRef<["ptr"], "i32", true>;

  constructor(program: Program, functions: Functions, f: FunctionBuilder, result: Type) {
    this.program = program;
    this.functions = functions;
    this.f = f;
    this.result = result;
    this.printf = program.import("printf", ["ptr"], "i32", { variadic: true });
  }

  block(statements: readonly Statement[], outer: Scope): void {
    const scope = new Map(outer);
    for (const statement of statements) {
      this.f.at(statement.place);
      this.statement(statement, scope);
    }
  }

  private statement(node: Statement, scope: Scope): void {
    const { f } = this;
    switch (node.kind) {
      case "let": {
        const { type, value } = this.expression(node.value, scope);
        scope.set(node.name, { type, variable: f.variable(machineType(type), value) });
        return;
      }
      case "assign":
        return this.assign(node.target, node.value, scope);
      case "if":
        return f.if(
          this.valueOf("bool", node.condition, scope),
          () => this.block(node.then, scope),
          () => this.block(node.otherwise, scope),
        );
      case "while":
        return f.while(
          () => this.valueOf("bool", node.condition, scope),
          () => this.block(node.body, scope),
        );
      case "for":
        return f.for(this.valueOf("int", node.from, scope), this.valueOf("int", node.to, scope), (index) => {
          this.block(node.body, new Map(scope).set(node.name, { type: "int", variable: f.variable("i64", index) }));
        });
      case "break":
      case "continue":
        return f[node.kind]();
      case "return":
        return f.return(node.value && this.valueOf(this.result, node.value, scope));
      case "expression":
        this.expression(node.value, scope);
    }
  }

  private assign(target: Expression, source: Expression, scope: Scope): void {
    if (target.kind === "index") {
      const { type, value: address } = this.element(target, scope);
      return this.f.store(this.valueOf(type, source, scope), address);
    }
    const local = target.kind === "name" ? scope.get(target.name) : undefined;
    if (local === undefined) throw fault(target.place, "only a variable or an element can be assigned to");
    local.variable.set(this.valueOf(local.type, source, scope));
  }

  private valueOf(wanted: Type, node: Expression, scope: Scope): Value {
    const { type, value } = this.expression(node, scope);
    if (type !== wanted) throw fault(node.place, `expected ${wanted}, found ${type}`);
    return value;
  }

  private expression(node: Expression, scope: Scope): Typed {
    const { f } = this;
    switch (node.kind) {
      case "literal":
        return { type: node.type, value: f.const(machineType(node.type), node.value) };
      case "name": {
        const local = scope.get(node.name);
        if (local === undefined) throw fault(node.place, `there is no variable ${node.name}`);
        return { type: local.type, value: local.variable.get() };
      }
      case "unary": {
        if (node.operator === "!") return { type: "bool", value: f.not(this.valueOf("bool", node.operand, scope)) };
        const { type, value } = this.expression(node.operand, scope);
        return { type, value: f.neg(value) };
      }
      case "binary":
        return this.binary(node, scope);
      case "call":
        return this.call(node, scope);
      case "new": {
        const length = this.valueOf("int", node.length, scope);
        const array = f.call(this.program.import("calloc", ["i64", "i64"], "ptr"), f.add(length, 1), WORD);
        this.failIf(f.or(f.lt(length, 0), f.eq(array, null)), node.place, "there is no room for the array");
        f.store(length, array);
        return { type: `${node.element}[]`, value: array };
      }
      case "index": {
        const { type, value: address } = this.element(node, scope);
        return { type, value: f.load(machineType(type), address) };
      }
    }
  }

  private binary({ operator, left, right, place }: Expression & { kind: "binary" }, scope: Scope): Typed {
    const { f } = this;
    if (operator === "&&" || operator === "||") {
      const first = this.valueOf("bool", left, scope);
      const undecided = operator === "&&" ? first : f.not(first);
      return {
        type: "bool",
        value: f.choose(
          undecided,
          () => this.valueOf("bool", right, scope),
          () => first,
        ),
      };
    }
    const { type, value: x } = this.expression(left, scope);
    const y = this.valueOf(type, right, scope);
    if (type !== "int" && type !== "float") throw fault(place, `${operator} is for numbers, not ${type}`);
    if (operator in COMPARISONS)
      return { type: "bool", value: f[COMPARISONS[operator as keyof typeof COMPARISONS]](x, y) };
    if (type === "int" && "/%".includes(operator)) this.failIf(f.eq(y, 0), place, "division by zero");
    return { type, value: f[ARITHMETIC[operator as keyof typeof ARITHMETIC]](x, y) };
  }

  private call({ name, args, place }: Expression & { kind: "call" }, scope: Scope): Typed {
    const { f } = this;
    if (name === "print") return this.print(args.map((arg) => this.expression(arg, scope)));
    if (name === "len" && args.length === 1)
      return { type: "int", value: f.load("i64", this.array(args[0], scope).value) };
    if ((name === "int" || name === "float") && args.length === 1)
      return { type: name, value: f.convert(this.expression(args[0], scope).value, machineType(name)) };
    const callee = this.functions.get(name);
    if (callee?.params.length !== args.length) throw fault(place, `there is no ${name} with ${args.length} parameters`);
    const values = args.map((arg, index) => this.valueOf(callee.params[index].type, arg, scope));
    return { type: callee.result, value: f.call(callee.ref, ...values) };
  }

  private print(items: readonly Typed[]): Typed {
    const { f } = this;
    const formats: Partial<Record<Type, string>> = { int: "%lld", float: "%.9g", bool: "%s", string: "%s" };
    const format = `${items.map(({ type }) => formats[type] ?? "%p").join(" ")}\n`;
    const values = items.map(({ type, value }) =>
      type === "bool" ? f.select(value, f.const("ptr", "true"), "false") : value,
    );
    return { type: "void", value: f.call(this.printf, format, ...values) };
  }

  private array(node: Expression, scope: Scope): Typed {
    const array = this.expression(node, scope);
    if (!array.type.endsWith("[]")) throw fault(node.place, `expected an array, found ${array.type}`);
    return array;
  }

  /** The type of an element, and its address. */
  private element(node: Expression & { kind: "index" }, scope: Scope): Typed {
    const { f } = this;
    const array = this.array(node.array, scope);
    // Read as unsigned, a negative index is too large.
    const index = f.convert(this.valueOf("int", node.index, scope), "u64");
    this.failIf(f.ge(index, f.load("u64", array.value)), node.place, "the index is out of range");
    return { type: array.type.slice(0, -2) as Type, value: f.offset(f.element("i64", array.value, index), WORD) };
  }

  private failIf(condition: Value<"bool">, { file, line }: Place, message: string): void {
    const { f, program } = this;
    f.if(condition, () => {
      f.call(
        program.import("fputs", ["ptr", "ptr"], "i32"),
        `${file}:${line}: ${message}\n`,
        f.load("ptr", program.importData("stderr")),
      );
      f.call(program.import("exit", ["i32"], "void"), 1);
      f.unreachable();
    });
  }
}

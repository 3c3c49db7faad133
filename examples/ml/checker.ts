/**
 * Infers types, after Hindley and Milner. Only top-level functions and constructors are polymorphic. A module sees the names
 * of every module that was checked before it, and no name may be declared twice.
 */
import type { Place } from "rucc";
import { fault } from "./lexer.ts";
import type { Declaration, Expression, Fun, Pattern, TypeName, Variant } from "./syntax.ts";
import { BOOL, EXCEPTION, functionType, instance, INT, named, STRING, type Type, unify, UNIT } from "./types.ts";
import { variable } from "./types.ts";

export interface Constructor {
  readonly tag: number;
  readonly arity: number;
  /** That of a function from its fields. */
  readonly type: Type;
  /** The arity of each constructor of its type, unless a later module can add more. */
  readonly family: readonly number[] | undefined;
}

type Locals = ReadonlyMap<string, Type>;

export class Checker {
  readonly constructors = new Map<string, Constructor>();
  readonly functions = new Map([
    ["print_int", functionType([INT], UNIT)],
    ["argument", functionType([INT], INT)],
    ["print", functionType([STRING], UNIT)],
  ]);
  private readonly arities = new Map(["int", "string", "exn"].map((name) => [name, 0]));
  private exceptionCount = 0;

  declare(declaration: Declaration): void {
    if (declaration.kind === "group") return this.group(declaration.funs);
    if (declaration.kind === "exception")
      return this.variant(declaration.variant, this.exceptionCount++, EXCEPTION, new Map(), undefined);
    const { name, params, variants } = declaration;
    define(this.arities, name, params.length, variants[0].place);
    const variables = new Map(params.map((param) => [param, variable()]));
    const family = variants.map(({ fields }) => fields.length);
    variants.forEach((each, tag) => this.variant(each, tag, named(name, [...variables.values()]), variables, family));
  }

  constructorOf({ name, place }: { name: string; place: Place }): Constructor {
    const found = this.constructors.get(name);
    if (found === undefined) throw fault(place, `there is no constructor ${name}`);
    return found;
  }

  private variant(node: Variant, tag: number, result: Type, variables: Locals, family: number[] | undefined): void {
    const fields = node.fields.map((field) => this.written(field, variables));
    const type = functionType(fields, result);
    define(this.constructors, node.name, { tag, arity: fields.length, type, family }, node.place);
  }

  private written({ name, args, place }: TypeName, variables: Locals): Type {
    const known = variables.get(name);
    if (known !== undefined && args.length === 0) return known;
    if (name !== "fn" && this.arities.get(name) !== args.length)
      throw fault(place, `there is no type ${name} with ${args.length} parameters`);
    return named(
      name,
      args.map((arg) => this.written(arg, variables)),
    );
  }

  /** Inside their group they are locals, and so have one type each. */
  private group(funs: readonly Fun[]): void {
    const types = funs.map(({ params }) => functionType(params.map(variable), variable()));
    const locals = new Map(funs.map(({ name }, index) => [name, types[index]]));
    funs.forEach((fun, index) => this.check(types[index], { kind: "fn", ...fun }, locals));
    funs.forEach(({ name, place }, index) => define(this.functions, name, types[index], place));
  }

  private check(wanted: Type, node: Expression, locals: Locals): void {
    unify(wanted, this.infer(node, locals), node.place);
  }

  private infer(node: Expression, locals: Locals): Type {
    switch (node.kind) {
      case "int":
        return INT;
      case "string":
        return STRING;
      case "name": {
        const global = this.functions.get(node.name);
        const type = locals.get(node.name) ?? (global && instance(global));
        if (type === undefined) throw fault(node.place, `there is no ${node.name}`);
        return type;
      }
      case "construct":
      case "call": {
        const callee = node.kind === "call" ? this.infer(node.callee, locals) : instance(this.constructorOf(node).type);
        const [params, result] = [node.args.map(variable), variable()];
        unify(functionType(params, result), callee, node.place);
        node.args.forEach((arg, index) => this.check(params[index], arg, locals));
        return result;
      }
      case "binary":
        this.check(INT, node.left, locals);
        this.check(INT, node.right, locals);
        return "+-*/%".includes(node.operator) ? INT : BOOL;
      case "fn": {
        const params = node.params.map((name): [string, Type] => [name, variable()]);
        const types = params.map(([, type]) => type);
        return functionType(types, this.infer(node.body, new Map([...locals, ...params])));
      }
      case "if": {
        this.check(BOOL, node.condition, locals);
        const type = this.infer(node.then, locals);
        this.check(type, node.otherwise, locals);
        return type;
      }
      case "match":
      case "try": {
        const subject = this.infer(node.subject, locals);
        const [matched, result] = node.kind === "try" ? [EXCEPTION, subject] : [subject, variable()];
        for (const { pattern, body } of node.arms) {
          const inner = new Map(locals);
          this.bind(pattern, matched, inner);
          this.check(result, body, inner);
        }
        return result;
      }
      case "raise":
        this.check(EXCEPTION, node.exception, locals);
        return variable();
    }
  }

  private bind(pattern: Pattern, type: Type, locals: Map<string, Type>): void {
    if (pattern.kind === "int") return unify(type, INT, pattern.place);
    if (pattern.kind === "name") return void locals.set(pattern.name, type);
    const fields = pattern.args.map(variable);
    unify(functionType(fields, type), instance(this.constructorOf(pattern).type), pattern.place);
    pattern.args.forEach((arg, index) => this.bind(arg, fields[index], locals));
  }
}

function define<T>(table: Map<string, T>, name: string, meaning: T, place: Place): void {
  if (table.has(name)) throw fault(place, `${name} is declared twice`);
  table.set(name, meaning);
}

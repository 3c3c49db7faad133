/** Builds the code of one checked module. runtime.ts says how values are laid out. */
import { type FunctionBuilder, type FunctionRef, type Label, type Place, Program, type Value } from "rucc";
import type { Checker, Constructor } from "./checker.ts";
import { header, importHeap, symbolOf, tagged, TAIL, WORD } from "./runtime.ts";
import type { Arm, Declaration, Expression, Pattern } from "./syntax.ts";

type Ref = Value<"ref">;
type Locals = ReadonlyMap<string, Ref>;
type Node<Kind extends Expression["kind"]> = Expression & { kind: Kind };

const COMPARISONS: Partial<Record<string, "eq" | "ne" | "lt" | "le" | "gt" | "ge">> = {
  ...{ "==": "eq", "!=": "ne", "<": "lt" },
  ...{ "<=": "le", ">": "gt", ">=": "ge" },
};
const [FALSE, TRUE] = [tagged(0), tagged(1)];

const refs = (count: number): "ref"[] => new Array<"ref">(count).fill("ref");

export class ModuleCompiler {
  readonly program = new Program({ thrown: "ref" });
  readonly heap = importHeap(this.program);
  readonly checker: Checker;
  private readonly own = new Map<string, FunctionRef>();
  private lambdaCount = 0;

  constructor(checker: Checker, declarations: readonly Declaration[]) {
    this.checker = checker;
    const funs = declarations.flatMap((declaration) => (declaration.kind === "group" ? declaration.funs : []));
    for (const { name, params, place } of funs)
      this.own.set(name, this.program.declare(symbolOf(name), refs(params.length), "ref", { ...TAIL, at: place }));
    for (const { name, params, body } of funs) {
      this.program.define(this.function(name), (f: FunctionBuilder, ...args) => {
        new FunctionCompiler(this, f).body(body, new Map(params.map((param, index) => [param, args[index]])));
      });
    }
  }

  /** A top-level function, of this module or of another. */
  function(name: string): FunctionRef {
    const arity = (this.checker.functions.get(name)?.args.length ?? 1) - 1;
    return this.own.get(name) ?? this.program.import(symbolOf(name), refs(arity), "ref", TAIL);
  }

  /** The code of a closure, which comes before its arguments. */
  lambda({ params, body, place }: Node<"fn">, captured: readonly string[]): FunctionRef {
    const options = { ...TAIL, local: true, at: place };
    const code = this.program.declare(`lambda.${this.lambdaCount++}`, refs(1 + params.length), "ref", options);
    this.program.define(code, (f: FunctionBuilder, ...[closure, ...args]) => {
      const locals = new Map(captured.map((name, index) => [name, f.load("ref", closure, WORD * (2 + index))]));
      params.forEach((param, index) => locals.set(param, args[index]));
      new FunctionCompiler(this, f).body(body, locals);
    });
    return code;
  }
}

class FunctionCompiler {
  private readonly module: ModuleCompiler;
  private readonly f: FunctionBuilder;

  constructor(module: ModuleCompiler, f: FunctionBuilder) {
    this.module = module;
    this.f = f;
  }

  body(node: Expression, locals: Locals): void {
    this.f.at(node.place);
    for (const [name, value] of locals) this.f.describe(value, { name });
    this.f.return(this.expression(node, locals, true));
  }

  /** After a tail call or a `raise`, the result is never used. */
  private expression(node: Expression, locals: Locals, isTail = false): Ref {
    const { f } = this;
    f.at(node.place);
    switch (node.kind) {
      case "int":
        return f.const("ref", tagged(node.value));
      case "string":
        return f.const("ref", this.module.program.string(node.text));
      case "name":
        return locals.get(node.name) ?? this.closure(this.etaExpanded(node), new Map());
      case "construct": {
        const { tag, arity } = this.module.checker.constructorOf(node);
        return arity === 0 ? f.const("ref", tagged(tag)) : this.allocate(tag, this.all(node.args, locals));
      }
      case "binary":
        if (node.operator in COMPARISONS) return f.select(this.condition(node, locals), f.const("ref", TRUE), FALSE);
        return f.convert(this.arithmetic(node, locals), "ref");
      case "call":
        return this.call(node, locals, isTail);
      case "fn":
        return this.closure(node, locals);
      case "if":
        return f.choose(
          this.condition(node.condition, locals),
          () => this.expression(node.then, locals, isTail),
          () => this.expression(node.otherwise, locals, isTail),
        );
      case "match":
        return this.match(this.expression(node.subject, locals), node.arms, locals, isTail, () => {
          this.raise("Match_failure", node.place);
        });
      case "try": {
        const result = f.variable("ref", FALSE);
        f.try(() => result.set(this.expression(node.subject, locals)), {
          catch: (exception) => result.set(this.match(exception, node.arms, locals, isTail, () => f.throw(exception))),
        });
        return result.get();
      }
      case "raise":
        f.throw(this.expression(node.exception, locals));
        return f.const("ref", FALSE);
    }
  }

  private all(nodes: readonly Expression[], locals: Locals): Ref[] {
    return nodes.map((node) => this.expression(node, locals));
  }

  private words({ left, right }: Node<"binary">, locals: Locals): Value<"i64">[] {
    return [left, right].map((node) => this.f.convert(this.expression(node, locals), "i64"));
  }

  /** Tagging keeps the order of integers. */
  private condition(node: Expression, locals: Locals): Value<"bool"> {
    const { f } = this;
    const comparison = node.kind === "binary" ? COMPARISONS[node.operator] : undefined;
    if (node.kind !== "binary" || comparison === undefined) return f.ne(this.expression(node, locals), FALSE);
    const [x, y] = this.words(node, locals);
    return f[comparison](x, y);
  }

  private arithmetic(node: Node<"binary">, locals: Locals): Value<"i64"> {
    const { f } = this;
    const [x, y] = this.words(node, locals);
    if (node.operator === "+") return f.add(x, f.sub(y, 1));
    if (node.operator === "-") return f.sub(x, f.sub(y, 1));
    if (node.operator === "*") return f.add(f.mul(f.shr(x, 1), f.sub(y, 1)), 1);
    f.if(f.eq(y, tagged(0)), () => this.raise("Division_by_zero", node.place));
    return f.add(f.shl(f[node.operator === "/" ? "div" : "rem"](f.shr(x, 1), f.shr(y, 1)), 1), 1);
  }

  private raise(name: string, place: Place): void {
    this.f.throw(tagged(this.module.checker.constructorOf({ name, place }).tag));
  }

  private call({ callee, args, place }: Node<"call">, locals: Locals, isTail: boolean): Ref {
    const { f } = this;
    const isDirect = callee.kind === "name" && !locals.has(callee.name);
    const values = this.all(isDirect ? args : [callee, ...args], locals);
    const type = { params: refs(values.length), result: "ref", ...TAIL } as const;
    f.at(place);
    const code = isDirect ? this.module.function(callee.name) : f.load("ptr", values[0], WORD);
    if (!isTail) return f.callPointer(type, code, ...values);
    f.tailCallPointer(type, code, ...values);
    return f.const("ref", FALSE);
  }

  private closure(node: Node<"fn">, locals: Locals): Ref {
    const used = new Set(namesIn(node.body));
    const captured = [...locals].filter(([name]) => used.has(name) && !node.params.includes(name));
    const code = this.module.lambda(
      node,
      captured.map(([name]) => name),
    );
    if (captured.length > 0)
      return this.allocate(0, [this.f.const("ref", code), ...captured.map(([, value]) => value)]);
    const object = this.module.program.constant([
      ["u64", header(0, 1)],
      ["ptr", code],
    ]);
    return this.f.const("ref", object);
  }

  /** A top-level function as a value: `fn(x, y) -> f(x, y)`. */
  private etaExpanded(callee: Node<"name">): Node<"fn"> {
    const { place } = callee;
    const params = this.module.function(callee.name).params.map((_, index) => `$${index}`);
    const args = params.map((name): Expression => ({ kind: "name", place, name }));
    return { kind: "fn", place, params, body: { kind: "call", place, callee, args } };
  }

  /** The fields are live across the collection, and so have their objects' new addresses after it. */
  private allocate(tag: number, fields: readonly Ref[]): Ref {
    const { f } = this;
    const { next, limit, collect } = this.module.heap;
    const size = WORD * (1 + fields.length);
    f.if(f.gt(f.offset(f.load("ptr", next), size), f.load("ptr", limit)), () => f.call(collect, size));
    const object = f.load("ptr", next);
    f.store(f.offset(object, size), next);
    f.store(f.const("u64", header(tag, fields.length)), object);
    fields.forEach((field, index) => f.store(field, object, WORD * (1 + index)));
    return f.convert(object, "ref");
  }

  /** Tries the arms in turn. */
  private match(subject: Ref, arms: readonly Arm[], locals: Locals, isTail: boolean, fail: () => void): Ref {
    const { f } = this;
    const result = f.variable("ref", FALSE);
    f.block((matched) => {
      for (const { pattern, body } of arms) {
        f.block((mismatch) => {
          const inner = new Map(locals);
          this.test(pattern, subject, inner, mismatch);
          result.set(this.expression(body, inner, isTail));
          f.break(matched);
        });
      }
      fail();
    });
    return result.get();
  }

  private test(pattern: Pattern, value: Ref, locals: Map<string, Ref>, mismatch: Label): void {
    const { f } = this;
    if (pattern.kind === "name") {
      if (pattern.name !== "_") f.describe(value, { name: pattern.name });
      locals.set(pattern.name, value);
    } else if (pattern.kind === "int") {
      f.if(f.ne(value, tagged(pattern.value)), () => f.break(mismatch));
    } else {
      this.testTag(this.module.checker.constructorOf(pattern), value, mismatch);
      pattern.args.forEach((arg, index) => this.test(arg, f.load("ref", value, WORD * (1 + index)), locals, mismatch));
    }
  }

  /** It asks only what the type leaves open. */
  private testTag({ tag, arity, family }: Constructor, value: Ref, mismatch: Label): void {
    const { f } = this;
    const bare = family?.filter((each) => each === 0).length ?? Infinity;
    const boxed = family?.filter((each) => each > 0).length ?? Infinity;
    const refuse = (condition: Value<"bool">): void => f.if(condition, () => f.break(mismatch));
    if (arity === 0 && bare + boxed > 1) refuse(f.ne(value, tagged(tag)));
    if (arity > 0 && bare === 1) refuse(f.eq(value, tagged(family?.indexOf(0) ?? 0)));
    if (arity > 0 && bare > 1) refuse(f.ne(f.and(f.convert(value, "u64"), 1), 0));
    if (arity > 0 && boxed > 1) refuse(f.ne(f.load("u32", value), tagged(tag)));
  }
}

/** Those that an inner pattern or parameter hides are harmless to capture. */
function namesIn(node: Expression): string[] {
  return node.kind === "name" ? [node.name] : partsOf(node).flatMap(namesIn);
}

function partsOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "int":
    case "string":
    case "name":
      return [];
    case "construct":
      return node.args;
    case "binary":
      return [node.left, node.right];
    case "call":
      return [node.callee, ...node.args];
    case "fn":
      return [node.body];
    case "if":
      return [node.condition, node.then, node.otherwise];
    case "match":
    case "try":
      return [node.subject, ...node.arms.map(({ body }) => body)];
    case "raise":
      return [node.exception];
  }
}

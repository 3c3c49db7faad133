import { describe } from "@rucc/base/internal";
import { type Block, Opcode, type SwitchCase, Type as Width } from "@rucc/ir";
import { USUAL_WEIGHT } from "@rucc/ir/internal";
import { AtomicBuilder } from "./atomics.ts";
import type { Guard } from "./guards.ts";
import { ALL_KINDS, infoOf, INTEGERS, type IntegerType, Kind, type Type } from "./types.ts";
import { type Operand, Value, Variable } from "./values.ts";

/** Names a loop, a switch or a block for `break` and `continue`, or a point for `goto`. */
export interface Label {
  readonly kind: "loop" | "switch" | "block" | "point";
}

interface Construct extends Label {
  readonly exit: Block;
  readonly next: Block | undefined;
  /** How many `try` statements it is inside. */
  readonly depth: number;
}

interface Point {
  readonly block: Block;
  readonly guards: readonly Guard[];
  isPlaced: boolean;
  isUsed: boolean;
}

/** The result of an arm. One that leaves, by `return`, `throw` or the like, need give none. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- `() => f.throw(word)` returns void
export type ArmResult<T extends Type> = Operand<T> | void;

/** One constant or several, and the code that gives their result. */
export type Arm<T extends Type> = readonly [values: Case[0], body: () => ArmResult<T>];

/** One constant or several, and the code for them. */
export type Case = readonly [values: number | bigint | readonly (number | bigint)[], body: (label: Label) => void];

/**
 * Structured control flow. Each callback is called once, straight away, and adds the code of its part. The values that it
 * makes cannot be used after it, so a result leaves through a variable or `choose`.
 */
export class ControlBuilder extends AtomicBuilder {
  /** Those that the code being added is inside, the innermost last. */
  private readonly constructs: Construct[] = [];
  private readonly points = new Map<Label, Point>();

  if(condition: Operand<"bool">, then: () => void, otherwise?: () => void): void {
    this.body.begin("if");
    this.fork(condition, then, otherwise);
  }

  /** The same condition, with the hint that a branch on it nearly always finds it true. */
  likely(condition: Value<"bool">): Value<"bool"> {
    return this.expecting("likely", condition, true);
  }

  /** The code for when it is true goes out of the way, and is the last to get registers. */
  unlikely(condition: Value<"bool">): Value<"bool"> {
    return this.expecting("unlikely", condition, false);
  }

  /** An `if` with a result: C's `?:`, and so `&&` and `||`. Without `type`, the first result must be a value. */
  choose<T extends Type>(
    condition: Operand<"bool">,
    then: () => ArmResult<T>,
    otherwise: () => ArmResult<T>,
    type?: T,
  ): Value<T> {
    const arms = this.arms("choose", type);
    this.fork(condition, arms.of(then, "the first"), arms.of(otherwise, "the second"));
    return arms.result();
  }

  /** A `switch` with a result. */
  match<T extends Type>(
    value: Value<IntegerType>,
    cases: readonly Arm<T>[],
    otherwise: () => ArmResult<T>,
    type?: T,
  ): Value<T> {
    const arms = this.arms("match", type);
    const bodies = this.casesOf(cases).map(([values, arm], index): Case => [
      values,
      arms.of(arm, `case ${index + 1}'s`),
    ]);
    this.dispatch(value, bodies, arms.of(otherwise, "the last"), "block");
    return arms.result();
  }

  /** C's `for`, if there is a `step`: it runs after the body and on `continue`. */
  while(condition: () => Operand<"bool">, body: (label: Label) => void, step?: () => void): void {
    this.body.begin("while");
    this.requireCallback(condition, "the condition");
    this.repeat("while", condition, body, step);
  }

  /** Counts up from `from`, and stops before `to`. */
  for<T extends IntegerType>(
    from: Operand<NoInfer<T>>,
    to: Value<T>,
    body: (index: Value<T>, label: Label) => void,
  ): void {
    this.body.begin("for");
    this.body.typed(to, INTEGERS, "the limit");
    this.body.operand(from, to.type, "the start");
    this.requireCallback(body, "the body");
    const counter = new Variable(to.type, this.body, this.initialised(to.type, from));
    this.repeat(
      "for",
      () => this.lt(counter.get(), to),
      (label) => (body as (index: Value<T>, label: Label) => unknown)(counter.get(), label),
      () => {
        counter.set(this.add(counter.get(), 1 as Operand<T>));
      },
    );
  }

  /** Repeats until a `break` or a `return`. */
  loop(body: (label: Label) => void): void {
    this.body.begin("loop");
    this.repeat("loop", () => true, body, undefined);
  }

  /** Code that `break` with its label jumps to the end of. */
  block(body: (label: Label) => void): void {
    const exit = this.body.begin("block").createBlock();
    this.inside({ kind: "block", exit, next: undefined, depth: this.depth }, body, exit);
    this.body.moveTo(exit);
  }

  /** A case does not fall through into the next. */
  switch(value: Value<IntegerType>, cases: readonly Case[], otherwise?: (label: Label) => void): void {
    this.body.begin("switch");
    this.dispatch(value, this.casesOf(cases), otherwise, "switch");
  }

  private casesOf<Cases>(cases: Cases): Cases {
    if (!Array.isArray(cases)) throw this.body.fault(`the cases must be an array, not ${describe(cases)}`);
    const wrong = cases.findIndex((each) => !Array.isArray(each) || each.length !== 2);
    if (wrong === -1) return cases;
    throw this.body.fault(`case ${wrong + 1} must be [value, body], or [[value, ...], body] for several`);
  }

  private dispatch(
    value: Value<IntegerType>,
    cases: readonly Case[],
    otherwise: Case[1] | undefined,
    kind: Label["kind"],
  ): void {
    const { body } = this;
    const b = body.builder;
    const id = body.typed(value, INTEGERS, "the value");
    const construct: Construct = { kind, exit: b.createBlock(), next: undefined, depth: this.depth };
    const fallback = otherwise === undefined ? construct.exit : b.createBlock();
    const targets = [fallback, ...cases.map(() => b.createBlock())];
    const seen = new Map<bigint, SwitchCase>();
    cases.forEach(([constants], index) => {
      for (const constant of [constants].flat()) {
        if (typeof constant === "object") throw body.fault("a case must be a number or a bigint");
        const bits = b.func.constantBits(body.operand(constant, value.type, "a case"));
        if (seen.has(bits)) throw body.fault(`there are two cases for ${constant}`);
        seen.set(bits, { value: bits, edge: index + 1 });
      }
    });
    body.terminate(targets, () => {
      b.switch(id, targets, [...seen.values()]);
    });
    cases.forEach(([, build], index) => {
      body.moveTo(targets[index + 1]);
      this.inside(construct, build, construct.exit);
    });
    if (otherwise !== undefined) {
      body.moveTo(fallback);
      this.inside(construct, otherwise, construct.exit);
    }
    body.moveTo(construct.exit);
  }

  /** Leaves what the label names, by default the innermost loop or switch. */
  break(label?: Label): void {
    this.body.begin("break");
    const { exit, depth } = this.enclosing(label, ["loop", "switch"]);
    this.leaveFor(exit, depth);
  }

  /** Starts the next round of what the label names, by default the innermost loop. */
  continue(label?: Label): void {
    this.body.begin("continue");
    const { next, kind, depth } = this.enclosing(label, ["loop"]);
    if (next === undefined) throw this.body.fault(`the label is that of a ${kind}, not a loop`);
    this.leaveFor(next, depth);
  }

  /** A point for `goto`. `here` must place it, in the same `try` as this call. */
  label(): Label {
    const label: Label = { kind: "point" };
    const block = this.body.begin("label").createBlock();
    this.body.hasLabels = true;
    this.points.set(label, { block, guards: [...this.body.guards.open], isPlaced: false, isUsed: false });
    return label;
  }

  /** Places a label in front of the code that is added next. */
  here(label: Label): void {
    const point = this.pointOf("here", label);
    if (point.isPlaced) throw this.body.fault("the label has been placed already");
    if (point.guards.length !== this.depth) throw this.body.fault("the label was made outside this try");
    point.isPlaced = true;
    this.body.jump(point.block);
    this.body.moveToLabel(point.block);
  }

  /** Jumps to a label, forward or back. It may enter a branch or a loop, and leave a `try`. */
  goto(label: Label): void {
    const point = this.pointOf("goto", label);
    point.isUsed = true;
    this.leaveFor(point.block, point.guards.length);
  }

  /** @internal */
  protected requirePlacedLabels(): void {
    if ([...this.points.values()].some(({ isUsed, isPlaced }) => isUsed && !isPlaced))
      throw this.body.faultIn("goto", "its label was never placed; here() does that");
  }

  /** Stops the program with an illegal instruction. */
  trap(): void {
    this.body.begin("trap").inst(Opcode.Trap, Width.Void);
    this.body.leave();
  }

  /** Promises that control never gets here, as after a call of `exit`. */
  unreachable(): void {
    this.body.begin("unreachable").inst(Opcode.Unreachable, Width.Void);
    this.body.leave();
  }

  private get depth(): number {
    return this.body.guards.open.length;
  }

  private leaveFor(target: Block, depth: number): void {
    const { body } = this;
    body.guards.leave(depth, () => {
      body.jump(target);
    });
    body.leave();
  }

  private pointOf(method: string, label: Label): Point {
    const { body, points } = this;
    body.begin(method);
    const point = points.get(label);
    if (point === undefined) throw body.fault("the label must be one that this function's label() gave");
    if (point.guards.at(-1) !== body.guards.open[point.guards.length - 1])
      throw body.fault("the label was made in a try that has ended");
    return point;
  }

  private expecting(method: string, condition: Value<"bool">, expected: boolean): Value<"bool"> {
    this.body.begin(method);
    return new Value("bool", this.body.typed(condition, Kind.Bool, "the condition"), condition.scope, expected);
  }

  /** Each arm that reaches its end leaves its result in one variable. */
  private arms<T extends Type>(
    method: string,
    given: T | undefined,
  ): { of(arm: () => unknown, whose: string): () => void; result(): Value<T> } {
    const { body } = this;
    const b = body.begin(method);
    let result = given && new Variable(given, body, b.slotFor(infoOf(given).ir));
    return {
      of: (arm, whose) => {
        this.requireCallback(arm, `${whose} branch`);
        return () => {
          const value = arm() as Value<T>;
          body.begin(method);
          if (!body.isReachable && !(value instanceof Value && result === undefined)) return;
          if (result === undefined) body.typed(value, ALL_KINDS, `${whose} result`);
          else body.operand(value, result.type, `${whose} result`);
          (result ??= new Variable(value.type, body, b.slotFor(infoOf(value.type).ir))).set(value);
        };
      },
      result: () => {
        if (result === undefined)
          throw body.faultIn(method, "every branch leaves, so the result has no type; pass one");
        return result.get();
      },
    };
  }

  private fork(condition: unknown, then: () => void, otherwise: (() => void) | undefined): void {
    const { body } = this;
    const [first, join] = [body.builder.createBlock(), body.builder.createBlock()];
    const second = otherwise === undefined ? join : body.builder.createBlock();
    this.branch(condition, first, second);
    body.moveTo(first);
    this.part(then, join);
    if (otherwise !== undefined) {
      body.moveTo(second);
      this.part(otherwise, join);
    }
    body.moveTo(join);
  }

  private repeat(
    method: string,
    test: () => unknown,
    build: (label: Label) => unknown,
    step: (() => void) | undefined,
  ): void {
    const { body } = this;
    const [header, first, exit] = [0, 1, 2].map(() => body.builder.createBlock());
    const next = step === undefined ? header : body.builder.createBlock();
    body.jump(header);
    body.moveTo(header);
    body.nested(() => {
      const condition = test();
      body.begin(method);
      if (condition === true) body.jump(first);
      else this.branch(condition, first, exit);
    });
    body.moveTo(first);
    this.inside({ kind: "loop", exit, next, depth: this.depth }, build, next);
    if (step !== undefined) {
      body.moveTo(next);
      this.part(step, header);
    }
    body.moveTo(exit);
  }

  private branch(condition: unknown, ifTrue: Block, ifFalse: Block): void {
    const test = this.body.operand(condition, "bool", "the condition");
    this.body.terminate([ifTrue, ifFalse], () => {
      this.body.builder.brIf(test, ifTrue, ifFalse);
    });
    const { func, block } = this.body.builder;
    if (!(condition instanceof Value) || condition.expected === undefined) return;
    for (const [index, isUsual] of [condition.expected, !condition.expected].entries())
      func.setEdgeWeight(func.edge(func.lastInst(block), index), isUsual ? USUAL_WEIGHT : 1);
  }

  /** @internal Adds a callback's code, and a jump from its end. */
  protected part(build: () => unknown, successor: Block): void {
    const { builder } = this.body;
    const { position } = builder;
    this.requireCallback(build, "each part");
    this.body.nested(build);
    this.body.jump(successor);
    // What comes next is not in this part, which may never have run.
    builder.position = position;
  }

  private inside(construct: Construct, build: (label: Label) => unknown, successor: Block): void {
    this.requireCallback(build, "the body");
    this.constructs.push(construct);
    this.part(() => build(construct), successor);
    this.constructs.pop();
  }

  private enclosing(label: Label | undefined, kinds: readonly Label["kind"][]): Construct {
    const found = this.constructs.findLast((construct) =>
      label === undefined ? kinds.includes(construct.kind) : construct === label,
    );
    if (found !== undefined) return found;
    throw this.body.fault(
      label === undefined ? `this is not inside a ${kinds.join(" or a ")}` : "this is not inside what the label names",
    );
  }

  /** @internal */
  protected requireCallback(callback: unknown, role: string): void {
    if (typeof callback === "function") return;
    this.body.isAbandoned = true;
    throw this.body.fault(`${role} must be a callback that adds its code, not ${describe(callback)}`);
  }
}

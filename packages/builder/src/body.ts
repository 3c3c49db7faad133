/** One function while it is built: where code goes, which values may be used there, and the checks on every operand. */
import { CompileError, type DebugScope, type DebugType, type DebugVariable } from "@rucc/base";
import { DepthFirst, describe, NO_POSITION } from "@rucc/base/internal";
import * as ir from "@rucc/ir";
import { laneCount, VectorBuilder } from "@rucc/ir/internal";
import { debugTypeOf, type Description, variableOf } from "./debug.ts";
import { Guards } from "./guards.ts";
import type { Places } from "./places.ts";
import { floatFault, infoOf, integerFault, INTEGERS, Kind, lanesOf, SCALARS, type Type, VECTORS } from "./types.ts";
import type { ParamType, ResultType } from "./types.ts";
import { declaredType, type FunctionRef, type FunctionType, Global, type Scope, Value, Variable } from "./values.ts";

export type ThrownType = "i64" | "u64" | "ptr" | "ref";

/** What a function needs of its program. */
export interface Context {
  readonly module: ir.Module;
  readonly places: Places;
  readonly imports: Map<string, FunctionRef>;
  /** Whether the address of a function that returns twice has been taken, so that any pointer may be to it. */
  hasPointerToSetjmp: boolean;
  /** The functions whose sums and products of floats may be taken in any order. */
  readonly reordering: Set<ir.GlobalSymbol>;
  readonly thrown: ThrownType;
  string(text: string): Global;
  /** The function that visits the roots. */
  rootVisitor(): FunctionRef;
}

/** A name for several kinds comes before the names of each. */
const KIND_NAMES: readonly (readonly [Kind, string])[] = [
  [INTEGERS, "an integer"],
  [Kind.Signed, "a signed integer"],
  [Kind.Unsigned, "an unsigned integer"],
  [Kind.Float, "a float"],
  [Kind.Bool, "a bool"],
  [Kind.Pointer, "a ptr"],
  [Kind.Reference, "a ref"],
  [VECTORS, "a vector"],
  [lanesOf(INTEGERS), "a vector of integers"],
  [Kind.FloatLanes, "a vector of floats"],
];

function describeKinds(kinds: Kind): string {
  const names = [];
  let left = kinds;
  for (const [some, name] of KIND_NAMES) {
    if ((left & some) !== (some as number)) continue;
    names.push(name);
    left &= ~some;
  }
  return names.join(" or ");
}

export class Body {
  readonly context: Context;
  readonly builder: ir.Builder;
  readonly root: Scope = { body: this, isOpen: true };
  /** Whether control can get to where code now goes. Code after a `return` is accepted, and dropped. */
  isReachable = true;
  hasSecondReturn = false;
  /** Those of each sum and product of floats. */
  floatFacts = ir.Fact.None;
  hasStructResults = false;
  /** Whether it has a tail call or returns a pointer. */
  mayLeaveFrame = false;
  /** The calls through pointers that control can reach, other than tail calls. */
  readonly pointerCalls: ir.Inst[] = [];
  /** Whether an exception left a branch or a loop half built. The front end may have caught it. */
  isAbandoned = false;
  /** Whether it has made a label for `goto`. */
  hasLabels = false;
  readonly guards = new Guards(this);
  scope = this.root;
  /** Once the body is finished, its `Func` may hold another's. */
  private readonly symbol: ir.GlobalSymbol;
  private readonly reached = new Set<ir.Block>();
  /** The method that the front end is in, for messages. */
  private method = "";

  constructor(context: Context, func: ir.Func) {
    this.context = context;
    this.symbol = func.symbol;
    this.builder = new ir.Builder(func);
  }

  /** Whether code now goes into a branch or a loop. */
  get isNested(): boolean {
    return this.scope !== this.root;
  }

  /** Every method starts here. */
  begin(method: string): ir.Builder {
    this.method = method;
    if (!this.root.isOpen)
      throw this.fault("the function is finished; its body must be built before its callback returns");
    return this.builder;
  }

  fault(message: string): CompileError {
    const { module, places } = this.context;
    const { position } = this.builder;
    const location = position === NO_POSITION ? undefined : places.locate(position);
    return new CompileError(`in ${module.describe(this.symbol)}, ${this.method}(): ${message}`, location);
  }

  faultIn(method: string, message: string): CompileError {
    this.method = method;
    return this.fault(message);
  }

  value<T extends Type>(type: T, id: ir.Value): Value<T> {
    return new Value(type, id, this.scope);
  }

  load<T extends Type>(type: T, address: ir.Value, method: string): Value<T> {
    return this.value(type, this.begin(method).load(infoOf(type).ir, address));
  }

  assign(type: Type, slot: ir.Value, value: unknown): void {
    this.begin("set").store(this.operand(value, type, "the value"), slot);
  }

  /** An operand that decides the type of an operation, and so cannot be a literal. */
  typed(operand: unknown, kinds: Kind, role: string): ir.Value {
    if (!(operand instanceof Value)) throw this.notAValue(operand, role, "; const() makes one");
    const { type, id, scope } = operand as Value<Type>;
    if (scope.body !== this) throw this.fault(`${role} belongs to another function`);
    if (!scope.isOpen)
      throw this.fault(`${role} was made in a branch or a loop that has ended; carry it out in a variable`);
    if ((infoOf(type).kind & kinds) !== 0) return id;
    // Vectors are mentioned only to those who are using them.
    const relevant = (infoOf(type).kind & VECTORS) === 0 && (kinds & SCALARS) !== 0 ? kinds & SCALARS : kinds;
    throw this.fault(`${role} is ${type}, and must be ${describeKinds(relevant)}`);
  }

  /** A value or a literal of exactly this type. */
  operand(operand: unknown, type: Type, role: string): ir.Value {
    const { kind, ir: width, lane } = infoOf(type);
    const { builder } = this;
    if (operand instanceof Value) {
      if (operand.type === type) return this.typed(operand, kind, role);
      throw this.fault(`${role} is ${(operand as Value<Type>).type}, and must be ${type}; convert() changes a type`);
    }
    if (lane !== undefined && (Array.isArray(operand) || typeof operand === "number" || typeof operand === "bigint")) {
      const given: unknown[] = Array.isArray(operand) ? operand : new Array(laneCount(width)).fill(operand);
      if (given.length !== laneCount(width)) throw this.fault(`${role} has ${given.length} lanes, and must be ${type}`);
      const lanes = Array.from(given, (each, index) => this.operand(each, lane, `lane ${index} of ${role}`));
      return new VectorBuilder(builder).pack(infoOf(lane).ir, lanes).parts[0];
    }
    if (kind === Kind.Bool && typeof operand === "boolean") return builder.int(width, Number(operand));
    if (kind === Kind.Float && typeof operand === "number") {
      const fault = floatFault(type, operand);
      if (fault !== undefined) throw this.fault(fault);
      const exact = builder.float(width === ir.Type.F32 ? width : ir.Type.F64, operand);
      return width === ir.Type.F80 ? builder.convert(ir.Opcode.FPromote, width, exact) : exact;
    }
    if ((kind & INTEGERS) !== 0 && (typeof operand === "number" || typeof operand === "bigint")) {
      const fault = integerFault(type, operand);
      if (fault !== undefined) throw this.fault(fault);
      return builder.int(width, operand);
    }
    if (kind === Kind.Reference) {
      if (operand instanceof Global) return this.fromWord(this.toWord(this.operand(operand, "ptr", role)), width);
      const isNumber = typeof operand === "number" || typeof operand === "bigint";
      if (isNumber || operand === null)
        return builder.snapshot(this.operand(operand ?? 0, isNumber && operand < 0 ? "i64" : "u64", role));
    }
    if (kind === Kind.Pointer) {
      if (operand === null) return builder.int(width, 0);
      const global = typeof operand === "string" ? this.context.string(operand) : operand;
      if (global instanceof Global) {
        this.context.hasPointerToSetjmp ||= global.returnsTwice;
        return this.address(global, role);
      }
    }
    throw this.notAValue(operand, role, ` of type ${type}`);
  }

  /** A `ptr`, or the word that a reference has now. */
  pointer(operand: unknown, role: string): ir.Value {
    if (!(operand instanceof Value) || operand.type !== "ref") return this.operand(operand, "ptr", role);
    return this.fromWord(this.toWord(this.operand(operand, "ref", role)), ir.Type.Ptr);
  }

  /** An i64, a pointer or a reference as an i64. */
  toWord(id: ir.Value): ir.Value {
    const { builder } = this;
    const type = builder.func.type(id);
    if (type === ir.Type.Ref) return builder.snapshot(id);
    return type === ir.Type.Ptr ? builder.convert(ir.Opcode.Bitcast, ir.Type.I64, id) : id;
  }

  fromWord(word: ir.Value, type: ir.Type): ir.Value {
    if (type === ir.Type.Ref) return this.builder.snapshot(word);
    return type === ir.Type.Ptr ? this.builder.convert(ir.Opcode.Bitcast, type, word) : word;
  }

  /** Tells a debugger of a variable at this address, in the scope that code now goes into. */
  declare(
    address: ir.Value,
    description: Description,
    usual: DebugType,
    more?: Pick<DebugVariable, "parameter" | "path">,
  ): void {
    const { builder, context, scope } = this;
    const { places } = context;
    const variable = variableOf(`${this.method}()`, description, usual, places.checker, more);
    if (builder.position === NO_POSITION) throw this.fault("a variable with a name needs a place; call at() first");
    const home = variable.parameter === undefined ? scope : this.root;
    this.debugScopeOf(home);
    builder.func.declarations.push({
      position: places.again(builder.position, home, variable),
      holder: address,
      isValue: false,
    });
    builder.position = places.again(builder.position, scope);
  }

  private debugScopeOf(scope: Scope): DebugScope {
    if (scope.debug !== undefined) return scope.debug;
    const { symbol } = this.builder.func;
    const { result } = declaredType(symbol) as FunctionType<[], ResultType>;
    const shown = result === "void" || Array.isArray(result) ? undefined : debugTypeOf(result as ParamType);
    return (scope.debug =
      scope.parent === undefined
        ? { kind: "function", name: this.context.module.names.text(symbol.name), result: shown }
        : { kind: "block", parent: this.debugScopeOf(scope.parent) });
  }

  address(global: Global, role: string): ir.Value {
    if (global.module !== this.context.module) throw this.fault(`${role} belongs to another program`);
    return this.builder.address(global.symbol);
  }

  /** Takes what a callback returned. The code of an async function or a generator would land in the wrong place. */
  requireFinished(returned: unknown): void {
    if (typeof returned !== "object" || returned === null || returned instanceof Value) return;
    const kind = (returned as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] ?? "";
    if (["Promise", "Generator", "AsyncGenerator"].includes(kind))
      throw this.fault(`a callback must add its code before it returns, and this one returned ${describe(returned)}`);
  }

  private notAValue(operand: unknown, role: string, advice: string): CompileError {
    if (operand instanceof Variable) return this.fault(`${role} is a variable; get() gives its value`);
    return this.fault(
      `${role} is ${operand instanceof Global ? "an address" : describe(operand)}, and must be a value${advice}`,
    );
  }

  /** Runs a callback whose values end with it. */
  nested(build: () => unknown): void {
    const { method, scope: outer } = this;
    const scope: Scope = (this.scope = { body: this, parent: outer, isOpen: true });
    try {
      const returned = build();
      this.method = method;
      this.requireFinished(returned);
    } catch (error) {
      this.isAbandoned = true;
      throw error;
    } finally {
      scope.isOpen = false;
      this.scope = outer;
    }
  }

  /** Ends the block with a terminator that leads to `targets`. `moveTo` or `leave` must come next. */
  terminate(targets: readonly ir.Block[], emit: () => void): void {
    emit();
    if (this.isReachable) for (const target of targets) this.reached.add(target);
  }

  jump(target: ir.Block): void {
    this.terminate([target], () => {
      this.builder.jump(target);
    });
  }

  moveTo(block: ir.Block): void {
    this.builder.moveTo(block);
    this.isReachable = this.reached.has(block);
  }

  /** Goes on in a block that a later `goto` may lead to. */
  moveToLabel(block: ir.Block): void {
    this.reached.add(block);
    this.moveTo(block);
  }

  /** Once every block has ended, takes back what was assumed of labels. */
  settleLabels(): void {
    const search = new DepthFirst<ir.Block>().run(this.builder.func);
    for (const block of this.reached) if (!search.isReachable(block)) this.reached.delete(block);
    this.isReachable = search.isReachable(this.builder.block);
  }

  dropUnreachableCode(): void {
    const { func } = this.builder;
    for (let block = func.nextBlock(func.entry), next; block !== ir.NO_BLOCK; block = next) {
      next = func.nextBlock(block);
      if (!this.reached.has(block)) func.removeBlock(block);
    }
  }

  /** Goes on after a terminator, in a block that nothing leads to. */
  leave(): void {
    this.moveTo(this.builder.createBlock());
  }
}

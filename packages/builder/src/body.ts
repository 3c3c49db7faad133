/** One function while it is built: where code goes, which values may be used there, and the checks on every operand. */
import { CompileError } from "@rucc/base";
import { describe, NO_POSITION } from "@rucc/base/internal";
import * as ir from "@rucc/ir";
import { laneCount, VectorBuilder } from "@rucc/ir/internal";
import type { Places } from "./places.ts";
import { floatFault, infoOf, integerFault, INTEGERS, Kind, lanesOf, SCALARS, type Type, VECTORS } from "./types.ts";
import { type FunctionRef, Global, type Scope, Value, Variable } from "./values.ts";

/** What a function needs of its program. */
export interface Context {
  readonly module: ir.Module;
  readonly places: Places;
  readonly imports: Map<string, FunctionRef>;
  /** Whether the address of a function that returns twice has been taken, so that any pointer may be to it. */
  hasPointerToSetjmp: boolean;
  /** The functions whose sums and products of floats may be taken in any order. */
  readonly reordering: Set<ir.GlobalSymbol>;
  string(text: string): Global;
}

/** A name for several kinds comes before the names of each. */
const KIND_NAMES: readonly (readonly [Kind, string])[] = [
  [INTEGERS, "an integer"],
  [Kind.Signed, "a signed integer"],
  [Kind.Unsigned, "an unsigned integer"],
  [Kind.Float, "a float"],
  [Kind.Bool, "a bool"],
  [Kind.Pointer, "a ptr"],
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
  private scope = this.root;
  private readonly reached = new Set<ir.Block>();
  /** The method that the front end is in, for messages. */
  private method = "";

  constructor(context: Context, func: ir.Func) {
    this.context = context;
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
    const { func, position } = this.builder;
    const location = position === NO_POSITION ? undefined : places.locate(position);
    return new CompileError(`in ${module.describe(func.symbol)}, ${this.method}(): ${message}`, location);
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
    const scope: Scope = (this.scope = { body: this, isOpen: true });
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

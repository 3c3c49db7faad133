/** One function while it is built: where code goes, which values may be used there, and the checks on every operand. */
import { CompileError } from "@rucc/base";
import { NO_POSITION } from "@rucc/base/internal";
import * as ir from "@rucc/ir";
import type { Places } from "./places.ts";
import { describe, infoOf, integerFault, INTEGERS, Kind, type Type } from "./types.ts";
import { Global, Value, Variable } from "./values.ts";

/** The span of one callback. Control flow is structured, so a value whose scope is open dominates the code being added. */
export interface Scope {
  readonly body: Body;
  isOpen: boolean;
}

/** What a function needs of its program. */
export interface Context {
  readonly module: ir.Module;
  readonly places: Places;
  string(text: string): Global;
}

const KIND_NAMES = new Map([
  [Kind.Signed, "a signed integer"],
  [Kind.Unsigned, "an unsigned integer"],
  [Kind.Float, "a float"],
  [Kind.Bool, "a bool"],
  [Kind.Pointer, "a ptr"],
]);

export class Body {
  readonly context: Context;
  readonly builder: ir.Builder;
  readonly root: Scope = { body: this, isOpen: true };
  /** Whether control can get to where code now goes. Code after a `return` is accepted, and dropped. */
  isReachable = true;
  private scope = this.root;
  private readonly reached = new Set<ir.Block>();
  /** The method that the front end is in, for messages. */
  private method = "";

  constructor(context: Context, func: ir.Func) {
    this.context = context;
    this.builder = new ir.Builder(func);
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

  value<T extends Type>(type: T, id: ir.Value): Value<T> {
    return new Value(type, id, this.scope);
  }

  load<T extends Type>(type: T, address: ir.Value, method: string): Value<T> {
    return this.value(type, this.begin(method).load(infoOf(type).ir, address));
  }

  /** An operand that decides the type of an operation, and so cannot be a literal. */
  typed(operand: unknown, kinds: Kind, role: string): ir.Value {
    if (!(operand instanceof Value)) throw this.notAValue(operand, role, "; const() makes one");
    const { type, id, scope } = operand as Value<Type>;
    if (scope.body !== this) throw this.fault(`${role} belongs to another function`);
    if (!scope.isOpen)
      throw this.fault(`${role} was made in a branch or a loop that has ended; carry it out in a variable`);
    if ((infoOf(type).kind & kinds) !== 0) return id;
    const wanted = [...KIND_NAMES].flatMap(([kind, name]) => ((kinds & kind) === 0 ? [] : name));
    if ((kinds & INTEGERS) === (INTEGERS as number)) wanted.splice(0, 2, "an integer");
    throw this.fault(`${role} is ${type}, and must be ${wanted.join(" or ")}`);
  }

  /** A value or a literal of exactly this type. */
  operand(operand: unknown, type: Type, role: string): ir.Value {
    const { kind, ir: width } = infoOf(type);
    const { builder } = this;
    if (operand instanceof Value) {
      if (operand.type === type) return this.typed(operand, kind, role);
      throw this.fault(`${role} is ${(operand as Value<Type>).type}, and must be ${type}; convert() changes a type`);
    }
    if (kind === Kind.Bool && typeof operand === "boolean") return builder.int(width, Number(operand));
    if (kind === Kind.Float && typeof operand === "number") {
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
      if (global instanceof Global && global.module === this.context.module) return builder.address(global.symbol);
      if (global instanceof Global) throw this.fault(`${role} belongs to another program`);
    }
    throw this.notAValue(operand, role, ` of type ${type}`);
  }

  private notAValue(operand: unknown, role: string, advice: string): CompileError {
    if (operand instanceof Variable) return this.fault(`${role} is a variable; get() gives its value`);
    return this.fault(
      `${role} is ${operand instanceof Global ? "an address" : describe(operand)}, and must be a value${advice}`,
    );
  }

  /** Runs a callback whose values end with it. */
  nested(build: () => void): void {
    const { method, scope: outer } = this;
    const scope: Scope = (this.scope = { body: this, isOpen: true });
    try {
      build();
    } finally {
      scope.isOpen = false;
      this.scope = outer;
    }
    this.method = method;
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

  /** Goes on after a terminator, in a block that nothing leads to. */
  leave(): void {
    this.moveTo(this.builder.createBlock());
  }
}

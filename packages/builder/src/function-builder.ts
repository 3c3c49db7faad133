import type { Place } from "@rucc/base";
import { describe, NO_POSITION } from "@rucc/base/internal";
import * as ir from "@rucc/ir";
import { bitsOf, sameSignature } from "@rucc/ir/internal";
import { refuseSurplus, surplusMessage } from "./arity.ts";
import { Body, type Context } from "./body.ts";
import { emptyFunc } from "./definition.ts";
import { ExceptionBuilder } from "./exceptions.ts";
import { checkFunctionType, scalarParam, signatureOf } from "./signature.ts";
import { infoOf, isLayout, type ParamType, resultList, type ResultType, SCALARS, type Type } from "./types.ts";
import { type Dynamic, FunctionRef, type FunctionType, Global, type Operand, type OperandOf, Value } from "./values.ts";
import type { ValueOf } from "./values.ts";

/** The arguments of a call. Those past a variadic function's parameters have no type to give to a number. */
export type Arguments<P extends readonly ParamType[], V extends boolean | undefined> = true extends V
  ? [...Operands<P>, ...(Value | Global | string | null)[]]
  : Operands<P>;

type Operands<P extends readonly ParamType[]> = { [Index in keyof P]: OperandOf<P[Index]> };

type Results<R extends ResultType> = [Type] extends [R]
  ? (Operand | undefined)[]
  : [R] extends ["void"]
    ? []
    : [R] extends [infer Several extends readonly ParamType[]]
      ? Operands<Several>
      : [value: OperandOf<R>];

/** The callback that adds a function's code. It is given a value for each parameter. */
export type FunctionBody<P extends readonly ParamType[] = readonly Dynamic[], R extends ResultType = Dynamic> = (
  f: FunctionBuilder<P, R>,
  ...params: { [Index in keyof P]: ValueOf<P[Index]> }
) => void;

/** All but the calls and `return`, which count their own arguments. */
const FIXED_METHODS = [
  ...["const", "add", "sub", "mul", "div", "rem", "neg", "abs", "min", "max"],
  ...["addOverflow", "subOverflow", "mulOverflow", "and", "or", "xor", "not", "shl", "shr", "rotl", "rotr"],
  ...["clz", "ctz", "popcnt", "sqrt", "floor", "ceil", "trunc", "eq", "ne", "lt", "le", "gt", "ge"],
  ...["select", "convert", "bitcast", "variable", "slot", "alloca", "load", "store", "element", "offset", "copy"],
  ...["fill", "if", "choose", "while", "for", "loop", "block", "switch", "break", "continue", "trap", "unreachable"],
  ...["at", "fma", "splat", "vector", "lane", "withLane", "shuffle", "swizzle", "bitmask", "addSat", "subSat"],
  ...["mask", "average", "dot", "widen", "narrow", "narrowSat", "reduce", "unaliased", "pause"],
  ...["try", "throw", "label", "here", "goto", "likely", "unlikely", "match", "difference", "describe", "visitRoots"],
  ...["atomicLoad", "atomicStore", "atomic", "compareExchange", "fence"],
] as (keyof FunctionBuilder)[];

type AnyFunctionType = FunctionType<readonly ParamType[], ResultType>;

/** Adds the code of one function. A method that is misused throws a `CompileError` that says why. */
export class FunctionBuilder<
  P extends readonly ParamType[] = readonly Dynamic[],
  R extends ResultType = Dynamic,
> extends ExceptionBuilder {
  /** The function being built, for it to call. */
  readonly self: FunctionRef<P, R, false>;
  /** Where a struct result goes. */
  private resultPointer = ir.NO_VALUE;

  static {
    refuseSurplus(this.prototype as FunctionBuilder, FIXED_METHODS, (f, name, message) =>
      f.body.faultIn(name, message),
    );
  }

  private constructor(body: Body, self: FunctionRef<P, R, false>) {
    super(body);
    this.self = self;
  }

  /** @internal */
  static build<P extends readonly ParamType[], R extends ResultType>(
    context: Context,
    self: FunctionRef<P, R, false>,
    build: FunctionBody<P, R>,
  ): Body {
    const func = emptyFunc(self.symbol);
    const body = new Body(context, func);
    const f = new FunctionBuilder(body, self);
    if (context.reordering.has(self.symbol)) body.floatFacts = ir.Fact.Reorder;
    func.source = context.places;
    const { position } = self.symbol;
    func.start = body.builder.position =
      position === NO_POSITION ? position : context.places.again(position, body.root);
    const ids = body.builder.begin();
    if (isLayout(self.result)) f.resultPointer = ids.shift() as ir.Value;
    const params = self.params.map((type, index) => body.value(isLayout(type) ? "ptr" : type, ids[index]));
    try {
      const returned = (build as (...args: unknown[]) => unknown)(f, ...params);
      body.begin("function");
      body.requireFinished(returned);
      if (body.isAbandoned) throw body.fault("an exception left a branch or a loop half built, and was caught");
      f.requirePlacedLabels();
      body.begin("return");
      const returnsAtEnd = self.result === "void" && !self.noReturn;
      body.builder.inst(returnsAtEnd ? ir.Opcode.Return : ir.Opcode.Unreachable, ir.Type.Void);
      if (body.hasLabels) body.settleLabels();
      if (body.isReachable && !returnsAtEnd)
        throw body.fault(
          `the function can reach its end${self.noReturn ? ", though it is noReturn" : " without returning a value"}`,
        );
      return body;
    } finally {
      body.root.isOpen = false;
    }
  }

  /** Says where the code that is added next came from, for errors and for a debugger, until this callback ends. */
  at(place: Place): void {
    this.body.begin("at").position = this.body.context.places.add("at()", place, this.body.scope);
  }

  /** A struct is returned by its address, and copied. A function with no result returns at its end anyway. */
  return(...values: Results<R>): void {
    const { body } = this;
    const b = body.begin("return");
    const result: ResultType = this.self.result;
    const [given, types] = [values as unknown[], resultList(result)];
    if (this.self.noReturn) throw body.fault("the function is noReturn");
    if (given.length > Math.max(types.length, 1))
      throw body.fault(surplusMessage(Math.max(types.length, 1), given.length));
    body.mayLeaveFrame ||= types.includes("ptr");
    if (!isLayout(result) && types.length === 0 && given[0] !== undefined)
      throw body.fault("the function has no result");
    if (isLayout(result))
      b.bulk(
        ir.Opcode.MemCopy,
        this.resultPointer,
        body.operand(given[0], "ptr", "the result"),
        b.int(ir.Type.I64, result.size),
      );
    const ids = types.map((type, index) =>
      body.operand(given[index], type, types.length > 1 ? `result ${index + 1}` : "the result"),
    );
    // The code of a `finally` is shared, so the results wait for it in variables.
    const slots = body.guards.hasCleanup() ? ids.map((id) => this.held(id)) : undefined;
    body.guards.leave(0, () => {
      b.ret(slots?.map((slot, index) => b.load(b.func.type(ids[index]), slot)) ?? ids);
    });
    body.leave();
  }

  /**
   * Calls `visitor(address, context)` with the address of each `ref` that this thread's frames may still use. The visitor
   * may change what is there.
   */
  visitRoots(visitor: FunctionRef<readonly ["ptr", "ptr"], "void"> | Value<"ptr">, context?: Operand<"ptr">): void {
    const { body } = this;
    body.begin("visitRoots");
    const walk = body.context.rootVisitor();
    if (visitor instanceof FunctionRef && !sameSignature(signatureOf(visitor), signatureOf(walk)))
      throw body.fault("the visitor must take two ptr, return nothing, and have the target's own convention");
    this.invoke(walk, walk, [visitor, context ?? null]);
  }

  /** A struct argument is given by its address. So is a struct result, which lasts until this function returns. */
  call<Q extends readonly ParamType[], S extends ResultType, V extends boolean>(
    callee: FunctionRef<Q, S, V>,
    ...args: NoInfer<Arguments<Q, V>>
  ): ValueOf<S> {
    this.body.begin("call");
    return this.invoke(this.typeOf(callee), callee, args as unknown[]) as ValueOf<S>;
  }

  /** Calls the function that a pointer points to. Any `FunctionRef` of the right type will do for `type`. */
  callPointer<const F extends AnyFunctionType>(
    type: F,
    pointer: Operand<"ptr">,
    ...args: NoInfer<Arguments<F["params"], F extends { variadic: infer V extends boolean } ? V : false>>
  ): ValueOf<F["result"]> {
    this.body.begin("callPointer");
    checkFunctionType("the type of callPointer()", type);
    return this.invoke(type, pointer, args as unknown[]) as ValueOf<F["result"]>;
  }

  /**
   * Returns the result of a call that takes over this frame, so that recursion needs no stack. If both functions have the
   * `tail` convention it always can. Otherwise compiling fails if the callee needs more stack arguments than this has.
   */
  tailCall<Q extends readonly ParamType[], V extends boolean>(
    callee: FunctionRef<Q, R, V>,
    ...args: NoInfer<Arguments<Q, V>>
  ): void {
    this.body.begin("tailCall");
    this.transfer(this.typeOf(callee), callee, args as unknown[]);
  }

  tailCallPointer<const Q extends readonly ParamType[]>(
    type: FunctionType<Q, R>,
    pointer: Operand<"ptr">,
    ...args: NoInfer<Arguments<Q, false>>
  ): void {
    this.body.begin("tailCallPointer");
    checkFunctionType("the type of tailCallPointer()", type);
    this.transfer(type, pointer, args);
  }

  private typeOf(callee: unknown): AnyFunctionType {
    if (callee instanceof FunctionRef) return callee as AnyFunctionType;
    throw this.body.fault(
      `the callee is ${callee instanceof Value ? "a value; callPointer() calls one" : describe(callee)}`,
    );
  }

  private held(id: ir.Value): ir.Value {
    const { builder } = this.body;
    const slot = builder.slotFor(builder.func.type(id));
    builder.store(id, slot);
    return slot;
  }

  private invoke(type: AnyFunctionType, callee: unknown, args: readonly unknown[]): Value | Value[] | undefined {
    const { body } = this;
    const { result } = type;
    const twice = returnsTwice(type, callee);
    const catches = body.guards.open.length > 0 && !twice;
    const call = this.emitCall(type, callee, args, twice ? ir.CallFlag.ReturnsTwice : ir.CallFlag.None, catches);
    const { func } = body.builder;
    body.hasSecondReturn ||= twice;
    body.hasStructResults ||= isLayout(result);
    if (body.isReachable && !(callee instanceof Global)) body.pointerCalls.push(call);
    if (catches) body.guards.branchOn(call);
    if (type.noReturn === true) this.unreachable();
    if (isLayout(result)) return body.value("ptr", func.arg(call, 1));
    const values = resultList(result).map((each, index) => body.value(each, func.result(call, index)));
    return Array.isArray(result) ? values : values.at(0);
  }

  private transfer(type: AnyFunctionType, callee: unknown, args: readonly unknown[]): void {
    const { body } = this;
    const { func } = body.builder;
    const [own, results] = [this.self.result, resultList(type.result)];
    if (isLayout(own) || isLayout(type.result) ? type.result !== own : results.join() !== resultList(own).join())
      throw body.fault("the callee must have the same result type as this function");
    if (returnsTwice(type, callee)) throw body.fault("the callee returns twice, and so needs this function's frame");
    if (body.guards.open.length > 0) throw body.fault("this is inside a try, which needs this function's frame");
    if (this.self.noReturn && type.noReturn !== true)
      throw body.fault("the function is noReturn, and the callee is not");
    const call = this.emitCall(type, callee, args, ir.CallFlag.Tail, false);
    body.mayLeaveFrame = true;
    body.builder.ret(results.map((_, index) => func.result(call, index)));
    body.leave();
  }

  private emitCall(
    type: AnyFunctionType,
    callee: unknown,
    args: readonly unknown[],
    flags: ir.CallFlag,
    catches: boolean,
  ): ir.Inst {
    const { body } = this;
    const { params, result, variadic } = type;
    const declared = signatureOf(type);
    if (typeof callee === "string" || callee === null) throw body.fault(`the callee is ${describe(callee)}`);
    const address =
      callee instanceof Global ? body.address(callee, "the callee") : body.operand(callee, "ptr", "the callee");
    const name = callee instanceof FunctionRef ? callee.name : "the callee";
    if (args.length < params.length || (args.length > params.length && variadic !== true)) {
      const count = `${variadic === true ? "at least " : ""}${params.length} argument${params.length === 1 ? "" : "s"}`;
      throw body.fault(`${name} takes ${count}, not ${args.length}`);
    }
    const unnamed: ir.Param[] = [];
    const ids = args.map((arg, index) => {
      const role = `argument ${index + 1} of ${name}`;
      const param = params.at(index);
      if (param !== undefined) return body.operand(arg, isLayout(param) ? "ptr" : param, role);
      const [promoted, id] = this.promote(arg, role);
      unnamed.push(scalarParam(promoted));
      return id;
    });
    const signature = unnamed.length === 0 ? declared : { ...declared, params: declared.params.concat(unnamed) };
    const { builder } = body;
    if (isLayout(result) && flags === ir.CallFlag.Tail) ids.unshift(this.resultPointer);
    // `placeStructResults` makes most of these slots.
    else if (isLayout(result)) ids.unshift(builder.alloca(builder.int(ir.Type.I64, result.size), result.align));
    const promise = type.collects === false ? ir.CallFlag.NoCollect : ir.CallFlag.None;
    return builder.callAddress(signature, address, ids, flags | promise, catches ? ir.CATCH_WORD : undefined);
  }

  /** C's default promotions, for an argument with no parameter. */
  private promote(arg: unknown, role: string): [Type, ir.Value] {
    const { body } = this;
    if (typeof arg === "string" || (typeof arg === "object" && !(arg instanceof Value)))
      return ["ptr", body.operand(arg, "ptr", role)];
    const id = body.typed(arg, SCALARS, role);
    const { type } = arg as Value<Type>;
    if (type === "f32") return ["f64", body.builder.convert(ir.Opcode.FPromote, ir.Type.F64, id)];
    return bitsOf(infoOf(type).ir) < 32 ? ["i32", this.resize(id, type, ir.Type.I32)] : [type, id];
  }
}

function returnsTwice(type: AnyFunctionType, callee: unknown): boolean {
  return type.returnsTwice === true || (callee instanceof Global && callee.returnsTwice);
}

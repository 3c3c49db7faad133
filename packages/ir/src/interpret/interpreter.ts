/**
 * The reference interpreter: spec/01-ir.md as a program. It is written to be plainly right rather than fast, and stops
 * at the first undefined behaviour that it can see. This file has its control flow and its calls.
 */
import { checkOptions, describe, isRecord, type OptionRules } from "@rucc/base/internal";
import { has, Trait } from "../form.ts";
import type { Edge } from "../func.ts";
import { type Initializer, Module } from "../module.ts";
import type { Inst, Value } from "../nodes.ts";
import { CallFlag, Opcode } from "../opcode.ts";
import { Reporter } from "../reporter.ts";
import { type Signature, signature as signatureOf } from "../signature.ts";
import type { GlobalSymbol } from "../symbol.ts";
import { formatHeader, formatSignature } from "../text/signature.ts";
import { bitsOf, scalarName, Type } from "../type.ts";
import { counted } from "../wording.ts";
import { canCall, receiveArguments, sendArguments } from "./arguments.ts";
import { ExecutionError, Fault, undefinedBehaviour } from "./error.ts";
import { type Environment, execute } from "./execute.ts";
import { Image } from "./image.ts";
import { AddressSpace, type Memory } from "./memory.ts";
import { throwWord, VISIT_ROOTS, visitRoots } from "./runtime.ts";
import { fromScalar, type Scalar, toScalar } from "./scalar.ts";
import { Stack } from "./stack.ts";
import { conventionOfTriple, type DefaultConvention, VA_LIST_LAYOUTS } from "./va-list.ts";

export interface HostCall {
  readonly signature: Signature;
  /** Each argument's bits, since a NaN's sign and payload do not survive being a number. */
  readonly bits: readonly bigint[];
}

/** An imported function. Its arguments and results have the types that the call gives them: a struct is its address. */
export type HostFunction = (args: Scalar[], interpreter: Interpreter, call: HostCall) => Scalar | Scalar[] | undefined;

export interface InterpreterOptions {
  /** The functions, and the first contents of the data, that the module imports. `setjmp`, `longjmp` and `rucc_visit_roots` are built in. */
  readonly imports?: Readonly<Record<string, HostFunction | Uint8Array>>;
  /** How many instructions may run, over all calls. By default there is no limit. */
  readonly maxSteps?: number;
  /** That of a signature that names none. By default, that of the module's triple, or `sysv` if it has none. */
  readonly convention?: DefaultConvention;
  /** The byte that fills unspecified values and new stack memory. A result that changes with it depends on them. */
  readonly junk?: number;
}

const RULES: OptionRules<InterpreterOptions> = {
  imports: { wanted: "an object with a property for each name", accepts: isRecord },
  maxSteps: { wanted: "a number that is not negative", accepts: (steps) => typeof steps === "number" && steps >= 0 },
  convention: Object.keys(VA_LIST_LAYOUTS),
  junk: { wanted: "a byte, from 0 to 255", accepts: (byte) => typeof byte === "number" && byte === (byte & 0xff) },
};

const SETJMP = /^_{0,2}(sig)?setjmp$/;
const LONGJMP = /^(_?|sig)longjmp$|^__longjmp_chk$/;
const VISITOR = signatureOf([Type.Ptr, Type.Ptr]);

/** Thrown when `longjmp` or `throw` has left the host functions that are under way. */
class LongJump extends Error {}

export class Interpreter {
  readonly memory: Memory;

  private readonly module: Module;
  private readonly imports: Map<string, HostFunction | Uint8Array>;
  private readonly environment: Environment;
  private readonly stack: Stack;
  private readonly image: Image;
  private readonly maxSteps: number;
  private steps = 0;

  /** Loads the module's data. Each function is verified when it is first called. */
  constructor(module: Module, options: InterpreterOptions = {}) {
    if (!(module instanceof Module))
      throw new TypeError(`the module must be a Module, such as program.module, not ${describe(module)}`);
    checkOptions("new Interpreter()", options, RULES);
    const { imports = {}, maxSteps = Infinity, junk = 0xa5 } = options;
    for (const [name, supplied] of Object.entries<unknown>(imports)) {
      if (typeof supplied !== "function" && !(supplied instanceof Uint8Array))
        throw new TypeError(`the import ${name} must be a function or a Uint8Array, not ${describe(supplied)}`);
    }
    const memory = (this.memory = new AddressSpace());
    this.module = module;
    this.imports = new Map(Object.entries(imports));
    this.maxSteps = maxSteps;
    this.stack = new Stack(memory, junk);
    const everyByte = 2n ** 128n / 0xffn;
    this.environment = {
      memory,
      stack: this.stack,
      convention: options.convention ?? conventionOfTriple(module.triple ?? ""),
      junk: BigInt(junk) * everyByte,
    };
    this.image = new Image(module, memory, (symbol) => {
      const name = module.names.text(symbol.name);
      const supplied = this.imports.get(name);
      const isBuiltIn = SETJMP.test(name) || LONGJMP.test(name) || name === VISIT_ROOTS;
      return typeof supplied === "function" || isBuiltIn ? "function" : supplied;
    });
  }

  /** The address of a symbol, named without its `@`. */
  address(name: string): bigint {
    const symbol = this.module.lookup(name);
    if (symbol === undefined) throw new TypeError(`the module has no symbol named ${name}`);
    return this.image.address(symbol);
  }

  /**
   * Calls a function of the module, by name or by address, and returns its results. A host function may do so too.
   * Throws an ExecutionError if the program stops.
   */
  call(callee: string | bigint, args: readonly Scalar[] = []): Scalar[] {
    return this.callAt(typeof callee === "string" ? this.address(callee) : callee, args);
  }

  /** Calls the constructors in order of priority, or the destructors in the opposite order. */
  runInitializers(kind: Initializer["kind"]): void {
    const chosen = this.module.initializers.filter((initializer) => initializer.kind === kind);
    chosen.sort((a, b) => a.priority - b.priority);
    if (kind === "destructor") chosen.reverse();
    for (const { symbol } of chosen) this.callAt(this.image.address(symbol), []);
  }

  /**
   * Calls a function pointer that the program gave to a host function, with the checks that its own calls have.
   * @internal
   */
  callBack(address: bigint, signature: Signature, args: readonly Scalar[]): Scalar[] {
    const symbol = this.calleeAt(address);
    if (symbol.defined) return this.callAs(symbol, signature, args);
    const name = this.module.names.text(symbol.name);
    const host = this.imports.get(name);
    if (typeof host !== "function") throw this.missingImport(symbol);
    const { params, results } = signature;
    const passed = args.map((arg, index) => fromScalar(params[index].type, arg));
    return this.callHost(host, name, signature, passed).map((bits, index) => toScalar(results[index].type, bits));
  }

  /**
   * Gives the bits of each argument in a `va_list` that the program passed, as C passes one, to a host function.
   * @internal
   */
  variadicReader(list: bigint): (type: Type) => bigint {
    const { memory, stack, convention } = this.environment;
    const layout = VA_LIST_LAYOUTS[convention];
    return (type) => {
      if (layout.isPassedByValue !== true)
        return memory.loadBits(type, layout.next(memory, list, scalarName(type))[0].address);
      // The layout steps a list that is in memory.
      const saved = stack.save();
      const copy = stack.allocate(layout.size, 8, "a va_list");
      memory.storeBits(Type.Ptr, copy, list);
      const [{ address }] = layout.next(memory, copy, scalarName(type));
      list = memory.loadBits(Type.Ptr, copy);
      stack.restore(saved);
      return memory.loadBits(type, address);
    };
  }

  private callAt(address: bigint, args: readonly Scalar[]): Scalar[] {
    const symbol = this.image.callee(address);
    const signature = symbol && this.image.body(symbol)?.signature;
    if (symbol === undefined || signature === undefined)
      throw new TypeError("the callee is not a function of the module");
    const { params } = signature;
    if (args.length !== params.length) {
      throw new TypeError(
        `${this.module.describe(symbol)} takes ${counted(params.length, "argument")}, not ${args.length}`,
      );
    }
    return this.callAs(symbol, signature, args);
  }

  private callAs(symbol: GlobalSymbol, signature: Signature, args: readonly Scalar[]): Scalar[] {
    const { params, results } = signature;
    const depth = this.stack.frames.length;
    try {
      this.enter(
        symbol,
        signature,
        args.map((arg, index) => fromScalar(params[index].type, arg)),
      );
      return this.run(depth).map((bits, index) => toScalar(results[index].type, bits));
    } catch (error) {
      throw error instanceof Fault && this.stack.frames.length > 0 ? this.locate(error) : error;
    } finally {
      this.stack.unwind(depth);
    }
  }

  private locate(fault: Fault): ExecutionError {
    const { func, inst } = this.stack.top;
    const { message, location } = new Reporter(func, this.module.names).error(inst, fault.message);
    return new ExecutionError(fault.reason, message, location);
  }

  /** Runs until the call above the lowest `depth` frames returns. */
  private run(depth: number): bigint[] {
    const { stack } = this;
    for (;;) {
      if (++this.steps > this.maxSteps)
        throw new Fault("limit", `the limit of ${counted(this.maxSteps, "step")} is reached`);
      const { func, inst } = stack.top;
      const opcode = func.opcode(inst);
      const args: bigint[] = [];
      for (let index = 0; index < func.argCount(inst); index++) args.push(this.read(func.arg(inst, index)));
      if (opcode === Opcode.Call) {
        try {
          this.dispatch(args[0], args.slice(1));
        } catch (error) {
          if (!(error instanceof LongJump) || stack.frames.length <= depth) throw error;
        }
      } else if (!has(opcode, Trait.Terminator)) {
        this.finish(execute(this.environment, args));
      } else if (opcode === Opcode.Return) {
        stack.unwind(stack.frames.length - 1);
        if (stack.frames.length === depth) return args;
        this.finish(args);
      } else if (opcode === Opcode.Throw) {
        this.finish(throwWord(this.environment, args[0]));
        if (stack.frames.length <= depth) throw new LongJump();
      } else this.follow(func.edge(inst, this.chooseEdge(args[0])));
    }
  }

  private read(value: Value): bigint {
    const { func, values } = this.stack.top;
    const opcode = func.opcode(value);
    if (opcode === Opcode.Const || opcode === Opcode.WideConst) return func.constantBits(value);
    if (opcode !== Opcode.SymbolAddr) return values[value];
    return BigInt.asUintN(64, this.image.address(func.symbolOf(value)) + BigInt(func.symbolOffset(value)));
  }

  /** Gives the current instruction its results, and goes on to the next. Those that a call lacks say that nothing was thrown. */
  private finish(results: readonly bigint[]): void {
    const frame = this.stack.top;
    const { func, inst, values } = frame;
    for (let index = 0; index < func.resultCount(inst); index++) {
      const result = func.result(inst, index);
      const bits = results.at(index) ?? (index === results.length ? 0n : this.environment.junk);
      values[result] = BigInt.asUintN(bitsOf(func.type(result)), bits);
    }
    frame.inst = func.nextInst(inst);
  }

  private chooseEdge(operand: bigint): number {
    const { func, inst } = this.stack.top;
    switch (func.opcode(inst)) {
      case Opcode.Jump:
        return 0;
      case Opcode.BrIf:
        return operand === 1n ? 0 : 1;
      case Opcode.Switch:
        return func.cases(inst).find(({ value }) => value === operand)?.edge ?? 0;
      case Opcode.BrIndirect:
        for (let index = 0; index < func.edgeCount(inst); index++) {
          const label = func.labels.get(func.edgeTarget(func.edge(inst, index)));
          if (label !== undefined && this.image.address(label) === operand) return index;
        }
        throw undefinedBehaviour("the address is not among the targets of this br_indirect");
      case Opcode.Trap:
        throw new Fault("trap", "the program ran a trap");
      default:
        throw undefinedBehaviour("the program reached unreachable");
    }
  }

  private follow(edge: Edge): void {
    const frame = this.stack.top;
    const { func, values } = frame;
    const target = func.edgeTarget(edge);
    const args = func.edgeArgs(edge).map((arg) => this.read(arg));
    for (const [index, param] of func.params(target).entries()) values[param] = args[index];
    frame.inst = func.firstInst(target);
  }

  private dispatch(address: bigint, args: readonly bigint[]): void {
    const { func, inst } = this.stack.top;
    const signature = func.callSignature(inst);
    const symbol = this.calleeAt(address);
    const name = this.module.names.text(symbol.name);
    const host = this.imports.get(name);
    if (symbol.defined) this.enter(symbol, signature, args, func.isTailCall(inst));
    else if (typeof host === "function") this.finish(this.callHost(host, name, signature, args));
    else if (SETJMP.test(name) && args.length >= 1 && signature.results.length === 1) this.setjmp(args[0]);
    else if (LONGJMP.test(name) && args.length === 2) this.longjmp(args[0], args[1]);
    else if (name === VISIT_ROOTS && args.length === 2 && signature.results.length === 0) this.visitRoots(args);
    else throw this.missingImport(symbol);
  }

  private visitRoots([visit, context]: readonly bigint[]): void {
    visitRoots(this.environment, (address) => this.callBack(visit, VISITOR, [address, context]));
    this.finish([]);
  }

  private calleeAt(address: bigint): GlobalSymbol {
    const symbol = this.image.callee(address);
    if (symbol === undefined) throw undefinedBehaviour(`calling ${address === 0n ? "null" : "what is not a function"}`);
    return symbol;
  }

  private missingImport(symbol: GlobalSymbol): Fault {
    return new Fault(
      "unsupported",
      `${this.module.describe(symbol)} is not defined, and the interpreter has no such import`,
    );
  }

  /** Starts a call. The frame of a tail call takes the place of its caller's. */
  private enter(symbol: GlobalSymbol, signature: Signature, args: readonly bigint[], isTail = false): void {
    const { stack, convention } = this.environment;
    const func = this.image.body(symbol);
    if (func === undefined) throw new Error("a defined function has a body");
    if (!canCall(signature, func.signature, convention)) {
      const defined = formatHeader(this.module.describe(symbol), func.signature);
      throw undefinedBehaviour(`calling ${defined} as ${formatSignature(signature)}`);
    }
    // A fault in the arguments is the caller's, so they are read before there is a new frame to blame.
    const passed = sendArguments(this.environment, signature, args);
    if (isTail) stack.unwind(stack.frames.length - 1);
    stack.push(func);
    receiveArguments(this.environment, signature, passed);
  }

  private callHost(host: HostFunction, name: string, signature: Signature, args: readonly bigint[]): bigint[] {
    const { params, results } = signature;
    const returned = [
      host(
        args.map((bits, index) => toScalar(params[index].type, bits)),
        this,
        { signature, bits: args },
      ) ?? [],
    ].flat();
    if (returned.length < results.length) {
      throw new TypeError(
        `the host's ${name} gave ${counted(returned.length, "result")}, and the call needs ${results.length}`,
      );
    }
    return results.map(({ type }, index) => fromScalar(type, returned[index]));
  }

  /** A `jmp_buf` holds the frame, the call and the state of the stack. */
  private setjmp(buffer: bigint): void {
    const { memory, stack } = this.environment;
    const { func, inst, objects, setjmps } = stack.top;
    if ((func.callFlags(inst) & CallFlag.ReturnsTwice) === 0)
      throw undefinedBehaviour("a call to setjmp must be returns_twice");
    for (const [index, word] of [objects[0].address, BigInt(inst), stack.save()].entries()) {
      memory.storeBits(Type.I64, buffer + BigInt(8 * index), word);
    }
    setjmps.add(inst);
    this.finish([0n]);
  }

  private longjmp(buffer: bigint, value: bigint): never {
    const { memory, stack } = this.environment;
    const [frameAddress, call, saved] = [0n, 8n, 16n].map((offset) => memory.loadBits(Type.I64, buffer + offset));
    const inst = Number(call) as Inst;
    const index = stack.frames.findLastIndex(
      (frame) => frame.objects[0].address === frameAddress && frame.setjmps.has(inst),
    );
    if (index === -1) throw undefinedBehaviour("longjmp to a buffer that no running function has set");
    stack.unwind(index + 1);
    stack.top.inst = inst;
    stack.restore(saved);
    this.finish([value === 0n ? 1n : value]);
    throw new LongJump();
  }
}

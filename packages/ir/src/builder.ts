/** Appends instructions to a function. It checks nothing, so that it costs nothing: that is the verifier's job. */
import type { Layout } from "@rucc/base";
import { NO_POSITION } from "@rucc/base/internal";
import { formOf, typeOfPattern } from "./form.ts";
import type { Func, SwitchCase } from "./func.ts";
import { type Landing, landingResults } from "./landing.ts";
import { joinLanes } from "./lane-bits.ts";
import { type Block, type Inst, NO_BLOCK, NO_INST, type Value } from "./nodes.ts";
import { CallFlag, type FloatCond, type IntCond, Opcode, type Ordering, type RmwOp } from "./opcode.ts";
import { type Signature, signatureOfCall } from "./signature.ts";
import type { GlobalSymbol } from "./symbol.ts";
import { bitsOf, sizeOf, Type } from "./type.ts";

/** Where a branch goes: a block, or a block and the arguments for its parameters. */
export type Target = Block | { readonly block: Block; readonly args: readonly Value[] };

/** How much more often an expected way is taken than an unexpected one. */
export const USUAL_WEIGHT = 2000;

const floatBits = new DataView(new ArrayBuffer(8));

export class Builder {
  func: Func;
  block = NO_BLOCK;
  /** The source position given to new instructions. */
  position = NO_POSITION;
  private before = NO_INST;

  constructor(func: Func) {
    this.func = func;
  }

  /** Makes the entry block, moves to it, and returns the function's parameters. */
  begin(): Value[] {
    this.moveTo(this.createBlock(this.func.signature.params.map((param) => param.type)));
    return this.func.params(this.block);
  }

  createBlock(paramTypes: readonly Type[] = []): Block {
    const block = this.func.createBlock();
    for (const type of paramTypes) this.func.appendParam(block, type);
    return block;
  }

  /** Goes on at the end of a block, which joins the layout if it has not yet. */
  moveTo(block: Block): void {
    if (!this.func.isPlaced(block)) this.func.placeBlock(block);
    this.block = block;
    this.before = NO_INST;
  }

  /** Goes on in front of an instruction, and with its position. */
  moveBefore(inst: Inst): void {
    this.block = this.func.blockOf(inst);
    this.before = inst;
    this.position = this.func.position(inst);
  }

  /** An integer or pointer constant, wrapped to the type's width. */
  int(type: Type, value: number | bigint): Value {
    if (typeof value === "bigint" || bitsOf(type) > 64) return this.func.constantFromBits(type, BigInt(value));
    return this.func.constant(type, value | 0, Math.floor(value / 0x1_0000_0000) | 0);
  }

  float(type: Type.F32 | Type.F64, value: number): Value {
    if (type === Type.F32) floatBits.setFloat32(0, value, true);
    else floatBits.setFloat64(0, value, true);
    return this.func.constant(type, floatBits.getInt32(0, true), floatBits.getInt32(4, true));
  }

  /** A vector constant, from the bits of each lane. */
  lanes(type: Type, lanes: readonly (number | bigint)[]): Value {
    return this.func.constantFromBits(type, joinLanes(type, lanes));
  }

  address(symbol: GlobalSymbol, offset = 0): Value {
    return this.func.symbolAddress(symbol, offset);
  }

  /** The address of a new stack slot. */
  slot(size: number, align: number, holdsRoots = false): Value {
    return this.func.createSlot(size, align, holdsRoots);
  }

  /** A slot that can keep one value of the type, even across a collection. */
  slotFor(type: Type): Value {
    return this.slot(sizeOf(type), sizeOf(type), type === Type.Ref);
  }

  /** `to_ref` of an i64, or `from_ref` of a reference. A constant stays a constant. */
  snapshot(value: Value): Value {
    const { func } = this;
    const [opcode, type] = func.type(value) === Type.Ref ? [Opcode.FromRef, Type.I64] : [Opcode.ToRef, Type.Ref];
    if (func.opcode(value) !== Opcode.Const) return this.convert(opcode, type, value);
    return func.constant(type, func.constantLow(value), func.constantHigh(value));
  }

  /** An operation whose result has the type of its operand. */
  unary(opcode: Opcode, operand: Value): Value {
    return this.convert(opcode, this.func.type(operand), operand);
  }

  /** An operation whose result has the type of its left operand: arithmetic, shifts and `ptradd`. */
  binary(opcode: Opcode, left: Value, right: Value): Value {
    return this.func.result(this.emit2(opcode, this.func.type(left), left, right));
  }

  convert(opcode: Opcode, type: Type, operand: Value): Value {
    return this.func.result(this.emit1(opcode, type, operand));
  }

  /** The wrapped result, and whether it overflowed. */
  withOverflow(opcode: Opcode, left: Value, right: Value): [Value, Value] {
    return this.withSecondResult(this.emit2(opcode, this.func.type(left), left, right), Type.I1);
  }

  icmp(cond: IntCond, left: Value, right: Value): Value {
    return this.withImmediates(this.emit2(Opcode.Icmp, Type.I1, left, right), cond, 0);
  }

  fcmp(cond: FloatCond, left: Value, right: Value): Value {
    return this.withImmediates(this.emit2(Opcode.Fcmp, Type.I1, left, right), cond, 0);
  }

  select(condition: Value, ifTrue: Value, ifFalse: Value): Value {
    return this.func.result(this.emit3(Opcode.Select, this.func.type(ifTrue), condition, ifTrue, ifFalse));
  }

  /** Any operation with one result, whose type follows from those of its operands. `cond` is that of a comparison. */
  operation(opcode: Opcode, args: readonly Value[], cond = 0): Value {
    const { operands, results } = formOf(opcode);
    const shared = operands.includes("T") ? this.func.type(args[operands.indexOf("T")]) : Type.Void;
    return this.withImmediates(this.inst(opcode, typeOfPattern(results[0], shared), args), cond, 0);
  }

  /** A pointer plus a constant number of bytes. */
  offset(pointer: Value, bytes: number): Value {
    return bytes === 0 ? pointer : this.binary(Opcode.PtrAdd, pointer, this.int(Type.I64, bytes));
  }

  concat(low: Value, high: Value): Value {
    return this.func.result(this.emit2(Opcode.Concat, Type.I128, low, high));
  }

  /** The low and high halves of an i128. */
  split(value: Value): [Value, Value] {
    return this.withSecondResult(this.emit1(Opcode.Split, Type.I64, value), Type.I64);
  }

  load(type: Type, address: Value, volatile = false): Value {
    return this.convert(volatile ? Opcode.VolatileLoad : Opcode.Load, type, address);
  }

  store(value: Value, address: Value, volatile = false): Inst {
    return this.emit2(volatile ? Opcode.VolatileStore : Opcode.Store, Type.Void, value, address);
  }

  atomicLoad(ordering: Ordering, type: Type, address: Value): Value {
    return this.withImmediates(this.emit1(Opcode.AtomicLoad, type, address), ordering, 0);
  }

  atomicStore(ordering: Ordering, value: Value, address: Value): void {
    this.withImmediates(this.emit2(Opcode.AtomicStore, Type.Void, value, address), ordering, 0);
  }

  /** Returns the old value. */
  atomicRmw(op: RmwOp, ordering: Ordering, address: Value, operand: Value): Value {
    return this.withImmediates(this.emit2(Opcode.AtomicRmw, this.func.type(operand), address, operand), ordering, op);
  }

  /** Returns the old value, and whether it was replaced. */
  cmpxchg(ordering: Ordering, address: Value, expected: Value, replacement: Value): [Value, Value] {
    const inst = this.emit3(Opcode.CmpXchg, this.func.type(expected), address, expected, replacement);
    this.withImmediates(inst, ordering, 0);
    return this.withSecondResult(inst, Type.I1);
  }

  fence(ordering: Ordering): void {
    this.withImmediates(this.emit(Opcode.Fence, Type.Void, 0), ordering, 0);
  }

  /** `memcpy`, `memmove` or `memset`. The source of `memset` is an i8. */
  bulk(opcode: Opcode.MemCopy | Opcode.MemMove | Opcode.MemSet, destination: Value, source: Value, size: Value): void {
    this.emit3(opcode, Type.Void, destination, source, size);
  }

  alloca(size: Value, align: number): Value {
    return this.withImmediates(this.emit1(Opcode.Alloca, Type.Ptr, size), align, 0);
  }

  /** Copies the next variadic argument, a struct, to `destination`. */
  vaStruct(layout: Layout, list: Value, destination: Value): void {
    this.func.setLayout(this.emit2(Opcode.VaStruct, Type.Void, list, destination), layout);
  }

  /** Any instruction that has no immediates, no edges and at most one result. */
  inst(opcode: Opcode, type: Type, args: readonly Value[] = []): Inst {
    const inst = this.emit(opcode, type, args.length);
    for (let index = 0; index < args.length; index++) this.func.setArg(inst, index, args[index]);
    return inst;
  }

  /** Calls a function by its declared signature, and returns its results. */
  call(callee: GlobalSymbol, args: readonly Value[], flags = CallFlag.None): Value[] {
    const declared = callee.signature;
    if (declared === undefined) throw new TypeError("the callee has no signature; use callAddress");
    const argTypes = args.map((arg) => this.func.type(arg));
    const call = this.callAddress(signatureOfCall(declared, argTypes), this.address(callee), args, flags);
    return declared.results.map((_, index) => this.func.result(call, index));
  }

  /** Calls any pointer. The results are those of the instruction. With a landing it catches, and `func.threw` says if it did. */
  callAddress(
    signature: Signature,
    callee: Value,
    args: readonly Value[],
    flags = CallFlag.None,
    landing?: Landing,
  ): Inst {
    const { func } = this;
    const results =
      landing === undefined
        ? signature.results
        : [...signature.results, ...landingResults(landing).map((type) => ({ type }))];
    const call = this.emit(Opcode.Call, results.length === 0 ? Type.Void : results[0].type, args.length + 1);
    for (let index = 1; index < results.length; index++) func.addResult(call, results[index].type);
    if (landing !== undefined) func.setLanding(call, landing);
    func.setCall(call, signature, flags);
    func.setArg(call, 0, callee);
    for (let index = 0; index < args.length; index++) func.setArg(call, index + 1, args[index]);
    return call;
  }

  jump(target: Target): void {
    this.addEdge(this.emit(Opcode.Jump, Type.Void, 0), target);
  }

  brIf(condition: Value, ifTrue: Target, ifFalse: Target): void {
    const branch = this.emit1(Opcode.BrIf, Type.Void, condition);
    this.addEdge(branch, ifTrue);
    this.addEdge(branch, ifFalse);
  }

  /** A `br_if` that hardly ever goes the first way, as the one after a catching call does. */
  brIfRarely(condition: Value, ifTrue: Target, ifFalse: Target): void {
    const branch = this.emit1(Opcode.BrIf, Type.Void, condition);
    this.addEdge(branch, ifTrue);
    this.addEdge(branch, ifFalse);
    this.func.setEdgeWeight(this.func.edge(branch, 0), 1);
    this.func.setEdgeWeight(this.func.edge(branch, 1), USUAL_WEIGHT);
  }

  /** `targets[0]` is the default, and each case names its target by index. */
  switch(value: Value, targets: readonly Target[], cases: readonly SwitchCase[]): void {
    const branch = this.emit1(Opcode.Switch, Type.Void, value);
    for (const target of targets) this.addEdge(branch, target);
    this.func.setCases(branch, cases);
  }

  /** Jumps to the address of a labelled block, which must be among `targets`. */
  brIndirect(address: Value, targets: readonly Target[]): void {
    const branch = this.emit1(Opcode.BrIndirect, Type.Void, address);
    for (const target of targets) this.addEdge(branch, target);
  }

  ret(values: readonly Value[] = []): void {
    this.inst(Opcode.Return, Type.Void, values);
  }

  private addEdge(branch: Inst, target: Target): void {
    const { func } = this;
    if (typeof target === "number") {
      func.addEdge(branch, target);
      return;
    }
    const edge = func.addEdge(branch, target.block);
    func.reserveEdgeArgs(edge, target.args.length);
    for (let index = 0; index < target.args.length; index++) func.setEdgeArg(edge, index, target.args[index]);
  }

  private withImmediates(inst: Inst, a: number, b: number): Value {
    this.func.setImmediates(inst, a, b);
    return this.func.result(inst);
  }

  private withSecondResult(inst: Inst, type: Type): [Value, Value] {
    return [this.func.result(inst), this.func.addResult(inst, type)];
  }

  private emit(opcode: Opcode, type: Type, argCount: number): Inst {
    const inst = this.func.createInst(opcode, type, argCount);
    this.func.insertInst(inst, this.block, this.before);
    this.func.setPosition(inst, this.position);
    return inst;
  }

  private emit1(opcode: Opcode, type: Type, first: Value): Inst {
    const inst = this.emit(opcode, type, 1);
    this.func.setArg(inst, 0, first);
    return inst;
  }

  private emit2(opcode: Opcode, type: Type, first: Value, second: Value): Inst {
    const inst = this.emit(opcode, type, 2);
    this.func.setArg(inst, 0, first);
    this.func.setArg(inst, 1, second);
    return inst;
  }

  private emit3(opcode: Opcode, type: Type, first: Value, second: Value, third: Value): Inst {
    const inst = this.emit(opcode, type, 3);
    this.func.setArg(inst, 0, first);
    this.func.setArg(inst, 1, second);
    this.func.setArg(inst, 2, third);
    return inst;
  }
}

/** Calls, returns and the arrival of arguments. The convention says where things go; this puts them there. */
import { classOfReg, type Constraint, def, IntList, Policy, use } from "@rucc/base/internal";
import {
  CallFlag,
  type Inst,
  NO_VALUE,
  Opcode,
  type Param,
  type ScalarParam,
  sizeOf,
  Type,
  type Value,
} from "@rucc/ir";
import { TYPE_COUNT } from "@rucc/ir/internal";
import { Address, AddressKind, type Inst as MachineInst, NO_REG, type VReg } from "@rucc/mir";
import { type InstForm, type PhysReg, placeArguments, type Placement, placeResults, RegClass } from "@rucc/target";
import type { Place, Shape } from "@rucc/target";
import { chunks, MAX_INLINE_BYTES, PAGE_SIZE } from "../expand/memory.ts";
import { MAX_FRAME_SIZE } from "../frame/frame.ts";
import type { Selection } from "../lower/selection.ts";
import type { Constants } from "./constants.ts";
import { form, LEA, moveName, SET_STACK, STORE_WORD } from "./forms.ts";
import { RegisterSaveArea } from "./varargs.ts";

const CALL = form("call");
const CALL_INDIRECT = form("call_r");
const SIBLING_CALL = form("tail_call");
const SIBLING_CALL_INDIRECT = form("tail_call_r");
const RETURN = form("ret");
const ARGS = form("args");

export class Calls {
  readonly saveArea: RegisterSaveArea;
  private readonly selection: Selection;
  private readonly constants: Constants;
  private readonly address = new Address();
  /** The operands of the instruction being put together. */
  private readonly vregs = new IntList();
  private readonly constraints = new IntList();
  private readonly scalarShapes = new Array<Shape | undefined>(TYPE_COUNT).fill(undefined);

  constructor(selection: Selection, constants: Constants) {
    this.selection = selection;
    this.constants = constants;
    this.saveArea = new RegisterSaveArea(selection);
  }

  /** Forgets the last function, which may have been given up half way. */
  begin(): void {
    this.vregs.length = this.constraints.length = 0;
    this.saveArea.begin();
  }

  call(inst: Inst): void {
    const { selection } = this;
    const { func, out } = selection;
    const { params, results, namedCount } = func.callSignature(inst);
    const placement = this.placeParams(params, namedCount);
    const { places, stackSize } = placement;
    out.outgoingSize = Math.max(out.outgoingSize, stackSize);
    if ((func.callFlags(inst) & CallFlag.ReturnsTwice) !== 0) out.returnsTwice = true;

    const top = stackSize === 0 ? NO_REG : this.alignStack(params);
    // Stack arguments first, so that those in registers are held for as short a time as possible.
    for (let index = 0; index < params.length; index++) {
      if (places[index].registers.length === 0)
        this.pushArgument(params[index], func.arg(inst, index + 1), places[index]);
    }
    const returned = this.placeReturned(results).places;
    for (let index = 0; index < results.length; index++) this.receive(func.result(inst, index), returned[index]);
    this.transfer(inst, placement, CALL, CALL_INDIRECT);
    if (top !== NO_REG) selection.emitWith(SET_STACK, top);
  }

  /** The callee must need nothing of this frame, and its results must be as this function's caller expects them. */
  siblingCall(call: Inst, ret: Inst): boolean {
    const { func, out } = this.selection;
    const { params, results, namedCount } = func.callSignature(call);
    const isReturned = ({ extension }: ScalarParam, index: number): boolean =>
      index < results.length &&
      func.arg(ret, index) === func.result(call, index) &&
      extension === results[index].extension;
    if (!func.signature.results.every(isReturned)) return false;
    const placement = this.placeParams(params, namedCount);
    if (placement.stackSize > out.convention.homeSize) return false;
    this.placeReturned(results);
    this.transfer(call, placement, SIBLING_CALL, SIBLING_CALL_INDIRECT);
    return true;
  }

  /** Passes the arguments that go in registers, and goes to the callee. */
  private transfer(call: Inst, { places, floatCount }: Placement, direct: InstForm, indirect: InstForm): void {
    const { selection } = this;
    const { func, out } = selection;
    const { params, namedCount } = func.callSignature(call);
    for (let index = 0; index < params.length; index++)
      this.pass(params[index], func.arg(call, index + 1), places[index]);
    if (namedCount !== undefined && out.convention.floatCount !== undefined) {
      this.add(this.constants.integer(floatCount, 0), use(Policy.Fixed, out.convention.floatCount));
    }

    const callee = func.arg(call, 0);
    if (
      func.opcode(callee) === Opcode.SymbolAddr &&
      func.symbolOffset(callee) === 0 &&
      !func.symbolOf(callee).threadLocal
    ) {
      out.setSymbol(this.emit(direct), func.symbolOf(callee).name);
    } else {
      this.add(selection.use(callee), indirect.operands[0].constraint);
      this.emit(indirect);
    }
  }

  /** Lowers the stack for any argument that is aligned beyond it, and returns where to put it back, or NO_REG. */
  private alignStack(params: readonly Param[]): VReg {
    const { selection, address } = this;
    const align = params.reduce((most, param) => (param.kind === "memory" ? Math.max(most, param.align) : most), 0);
    if (align <= selection.out.convention.stackAlign) return NO_REG;
    selection.out.dynamicStack = true;
    const top = selection.computeWithAddress(LEA, address.set(AddressKind.Dynamic));
    const pointer = selection.computeWithAddress(LEA, address.set(AddressKind.Outgoing));
    const excess = selection.computeWithImmediate(form("and_ri_64"), pointer, align - 1);
    selection.emitWith(SET_STACK, selection.compute(form("sub_rr_64"), top, excess));
    return top;
  }

  return(inst: Inst): void {
    const { func, out } = this.selection;
    const { params, results } = func.signature;
    const { places } = this.placeReturned(results);
    for (let index = 0; index < results.length; index++)
      this.pass(results[index], func.arg(inst, index), places[index]);
    if (params.length > 0 && params[0].kind === "sret" && out.convention.sretResult !== undefined) {
      this.add(this.selection.use(func.firstParam(func.entry)), use(Policy.Fixed, out.convention.sretResult));
    }
    this.emit(RETURN);
  }

  receiveArguments(): void {
    const { selection } = this;
    const { func } = selection;
    const { params } = func.signature;
    const placement = this.placeOwnParams();
    const { places } = placement;
    let value = func.firstParam(func.entry);
    for (let index = 0; value !== NO_VALUE; index++, value = func.nextParam(value)) this.receive(value, places[index]);
    const unnamed = this.saveArea.registersToSave(placement);
    const saved = unnamed.map(({ reg }) => this.receiveUnnamed(reg));
    if (this.vregs.length > 0) this.emit(ARGS);
    this.saveArea.save(unnamed, saved);

    value = func.firstParam(func.entry);
    for (let index = 0; value !== NO_VALUE; index++, value = func.nextParam(value)) {
      if (places[index].registers.length === 0 && selection.isWanted(value))
        this.popArgument(params[index], value, places[index]);
    }
  }

  placeOwnParams(): Placement {
    const { params, namedCount } = this.selection.func.signature;
    return this.placeParams(params, namedCount);
  }

  private placeParams(params: readonly Param[], namedCount: number | undefined): Placement {
    const { selection } = this;
    const { convention } = selection.out;
    const shapes = this.shapes(params);
    if (
      convention.largeByReference &&
      (namedCount !== undefined || shapes.some(({ kind, size }) => size > 8 || kind === "memory"))
    ) {
      throw selection.unsupported(`a variadic function or an argument over 8 bytes on ${convention.name}`);
    }
    const placement = placeArguments(convention, shapes);
    if (placement.stackSize >= MAX_FRAME_SIZE) throw selection.unsupported("passing 1 GiB of arguments");
    return placement;
  }

  private placeReturned(results: readonly Param[]): Placement {
    const { convention } = this.selection.out;
    const shapes = this.shapes(results);
    const placement =
      convention.largeByReference && shapes.some(({ kind }) => kind === "pair")
        ? undefined
        : placeResults(convention, shapes);
    if (placement === undefined)
      throw this.selection.unsupported("returning more than fits in registers, without sret,");
    return placement;
  }

  private shapes(params: readonly Param[]): Shape[] {
    const shapes: Shape[] = [];
    for (const param of params) {
      if (param.kind !== "memory") shapes.push((this.scalarShapes[param.type] ??= this.scalarShape(param.type)));
      else if (param.align <= PAGE_SIZE) shapes.push(param);
      else throw this.selection.unsupported(`an argument aligned to ${param.align} bytes`);
    }
    return shapes;
  }

  private scalarShape(type: Type): Shape {
    const isInt = this.selection.classOfType(type) === RegClass.Int;
    return { kind: type === Type.I128 ? "pair" : isInt ? "int" : "float", size: sizeOf(type), align: sizeOf(type) };
  }

  private receive(value: Value, { registers }: Place): void {
    for (let half = 0; half < registers.length; half++) {
      this.add(this.selection.define(value) + half, def(Policy.Fixed, registers[half]));
    }
  }

  private receiveUnnamed(reg: PhysReg): VReg {
    const vreg = this.selection.out.createVReg(classOfReg(reg));
    this.add(vreg, def(Policy.Fixed, reg));
    return vreg;
  }

  private pass(param: Param, value: Value, { registers }: Place): void {
    for (let half = 0; half < registers.length; half++) {
      this.add(this.extended(param, value, half), use(Policy.Fixed, registers[half]));
    }
  }

  /** The value, widened to 32 bits if the parameter asks. A bool is always clean, as the ABI has it. */
  private extended(param: Param, value: Value, half: number): VReg {
    const { selection } = this;
    const vreg = selection.use(value, half);
    if (param.kind !== "scalar" || param.type >= Type.I32) return vreg;
    const signed = param.extension === "sext";
    if (param.type === Type.I1) {
      const bit = selection.computeWithImmediate(form("and_ri_32"), vreg, 1);
      return signed ? selection.compute(form("neg_r_32"), bit) : bit;
    }
    if (param.extension === "none" || (!signed && selection.optimises && selection.target.isZeroExtended(value)))
      return vreg;
    const bits = sizeOf(param.type) * 8;
    return selection.compute(form(signed ? `movsx_rr_${bits}_32` : `movzx_rr_${bits}`), vreg);
  }

  private pushArgument(param: Param, value: Value, { offset }: Place): void {
    if (param.kind === "memory") {
      this.copyArgument(this.selection.use(value), param.size, offset);
    } else if (this.selection.classOfType(param.type) === RegClass.Float) {
      this.store(form(moveName(param.type, "mr")), this.selection.use(value), offset);
    } else {
      for (let half = 0; half * 8 < sizeOf(param.type); half++) {
        this.store(STORE_WORD, this.extended(param, value, half), offset + half * 8);
      }
    }
  }

  /** Calling `memcpy` here would overwrite the arguments that are already in place. */
  private copyArgument(source: VReg, size: number, offset: number): void {
    const { selection, address } = this;
    if (size <= MAX_INLINE_BYTES) {
      for (const chunk of chunks(size)) {
        address.set(AddressKind.Register, source, chunk.offset);
        const part = selection.computeWithAddress(form(moveName(chunk.type, "rm")), address);
        this.store(form(moveName(chunk.type, "mr")), part, offset + chunk.offset);
      }
      return;
    }
    const copy = form("copy_bytes");
    const destination = selection.computeWithAddress(LEA, address.set(AddressKind.Outgoing, 0, offset));
    const inputs = [destination, source, this.constants.integer(size, 0)];
    [...inputs.map(() => selection.out.createVReg(RegClass.Int)), ...inputs].forEach((vreg, index) => {
      this.add(vreg, copy.operands[index].constraint);
    });
    this.emit(copy);
  }

  private store(store: InstForm, vreg: VReg, offset: number): void {
    this.selection.emitWith(store, vreg);
    this.selection.out.addAddress(this.address.set(AddressKind.Outgoing, 0, offset));
  }

  private popArgument(param: Param, value: Value, { offset }: Place): void {
    const { selection } = this;
    const isPair = param.type === Type.I128;
    const load = param.kind === "memory" ? LEA : form(moveName(isPair ? Type.I64 : param.type, "rm"));
    for (let half = 0; half < (isPair ? 2 : 1); half++) {
      selection.emitWith(load, selection.define(value) + half);
      selection.out.addAddress(this.address.set(AddressKind.Incoming, 0, offset + half * 8));
    }
  }

  private add(vreg: VReg, constraint: Constraint): void {
    this.vregs.push(vreg);
    this.constraints.push(constraint);
  }

  /** Emits an instruction with the operands added so far. */
  private emit(instForm: InstForm): MachineInst {
    const { selection, vregs, constraints } = this;
    const inst = selection.emit(instForm);
    for (let index = 0; index < vregs.length; index++)
      selection.out.addOperand(vregs.get(index), constraints.get(index));
    vregs.length = constraints.length = 0;
    return inst;
  }
}

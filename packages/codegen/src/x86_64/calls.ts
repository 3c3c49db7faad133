/** Calls, returns and the arrival of arguments. The convention says where things go; this puts them there. */
import { classOfReg, type Constraint, def, IntList, Policy, use } from "@rucc/base/internal";
import { CallFlag, type Inst, NO_VALUE, Opcode, type Param, type ScalarParam, type Signature } from "@rucc/ir";
import { sizeOf, Type, type Value } from "@rucc/ir";
import { Address, AddressKind, type Inst as MachineInst, NO_REG, type VReg } from "@rucc/mir";
import { type InstForm, type PhysReg, type Place, type Placement, RegClass } from "@rucc/target";
import { chunks, MAX_INLINE_BYTES } from "../expand/memory.ts";
import { Placer } from "../lower/placer.ts";
import type { Selection } from "../lower/selection.ts";
import type { Constants } from "./constants.ts";
import { form, LEA, moveName, SET_STACK, STORE_WORD } from "./forms.ts";
import { RegisterSaveArea } from "./varargs.ts";
import { needsIndirectCall } from "./windows.ts";
import type { X87 } from "./x87.ts";

const CALL = form("call");
const CALL_INDIRECT = form("call_r");
const TAIL_CALL = form("tail_call");
const TAIL_CALL_INDIRECT = form("tail_call_r");
const RETURN = form("ret");
const ARGS = form("args");

export class Calls {
  private readonly saveArea: RegisterSaveArea;
  private readonly selection: Selection;
  private readonly constants: Constants;
  private readonly x87: X87;
  private readonly placer: Placer;
  private readonly address = new Address();
  /** The operands of the instruction being put together. */
  private readonly vregs = new IntList();
  private readonly constraints = new IntList();

  constructor(selection: Selection, constants: Constants, x87: X87) {
    this.selection = selection;
    this.constants = constants;
    this.x87 = x87;
    this.placer = new Placer(selection);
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
    const signature = func.callSignature(inst);
    const { params, results } = signature;
    const placement = this.placer.params(signature);
    const { places, stackSize } = placement;
    out.outgoingSize = Math.max(out.outgoingSize, stackSize);
    if ((func.callFlags(inst) & CallFlag.ReturnsTwice) !== 0) out.returnsTwice = true;

    const top = stackSize === 0 ? NO_REG : this.alignStack(params);
    // Stack arguments first, so that those in registers are held for as short a time as possible.
    for (let index = 0; index < params.length; index++) {
      if (places[index].registers.length === 0)
        this.pushArgument(params[index], func.arg(inst, index + 1), AddressKind.Outgoing, places[index].offset);
    }
    const returned = this.placer.results(signature).places;
    for (let index = 0; index < results.length; index++) this.receive(func.result(inst, index), returned[index]);
    const call = this.transfer(inst, placement, CALL, CALL_INDIRECT);
    const convention = selection.machine.conventionOf(signature);
    if (convention !== out.platform) out.foreignCalls.set(call, convention);
    // Even a result that nothing wants must come off the x87 stack.
    for (let index = 0; index < results.length; index++)
      if (results[index].type === Type.F80) this.x87.pop(func.result(inst, index));
    if (top !== NO_REG) selection.emitWith(SET_STACK, top);
  }

  /** The callee must need nothing of this frame, and its results must be as this function's caller expects them. */
  siblingCall(call: Inst, ret: Inst): boolean {
    const { func, out, machine } = this.selection;
    const signature = func.callSignature(call);
    const { results } = signature;
    const own = func.signature.results;
    const isReturned = ({ extension }: ScalarParam, index: number): boolean =>
      index < results.length &&
      func.arg(ret, index) === func.result(call, index) &&
      extension === results[index].extension;
    if (!own.every(isReturned) || machine.conventionOf(signature) !== out.convention) return false;
    if (results.some(({ type }, index) => type === Type.F80 && index >= own.length)) return false;
    const placement = this.placer.params(signature);
    if (placement.stackSize > out.convention.homeSize) return false;
    this.placer.results(signature);
    this.transfer(call, placement, TAIL_CALL, TAIL_CALL_INDIRECT);
    return true;
  }

  /** The caller's caller removes the stack arguments, so the callee's must fit where this function's were. */
  tailCall(call: Inst): void {
    const { selection, address } = this;
    const { func, out } = selection;
    const signature = func.callSignature(call);
    if (selection.machine.conventionOf(signature) !== out.convention)
      throw selection.unsupported("a tail call to another convention");
    const placement = this.placer.params(signature);
    const room = this.placer.params(func.signature).stackSize;
    if (placement.stackSize > room) {
      const [needed, own] = [placement.stackSize, room].map((size) => size - out.convention.homeSize);
      const sizes = `${needed} bytes of stack arguments from a function that has ${own}`;
      throw selection.unsupported(`a tail call with ${sizes}`);
    }
    this.placer.results(signature);
    const onStack = signature.params
      .map((param, index) => ({ param, value: func.arg(call, index + 1), ...placement.places[index] }))
      .filter(({ registers }) => registers.length === 0);
    // What is passed in memory may be among this function's own arguments, so all of it is read before any is written.
    const copies = onStack.map(({ param, value }) => {
      if (param.kind !== "memory") return NO_REG;
      if (param.align > out.convention.stackAlign)
        throw selection.unsupported(`a tail call with an argument aligned to ${param.align} bytes`);
      const slot = out.createSlot(param.size, param.align);
      this.copy(selection.use(value), param.size, AddressKind.Slot, slot, 0);
      return selection.computeWithAddress(LEA, address.set(AddressKind.Slot, slot));
    });
    onStack.forEach(({ param, value, offset }, index) => {
      out.reusesIncoming = true;
      if (param.kind === "memory") this.copy(copies[index], param.size, AddressKind.Incoming, 0, offset);
      else this.pushArgument(param, value, AddressKind.Incoming, offset);
    });
    this.transfer(call, placement, TAIL_CALL, TAIL_CALL_INDIRECT);
  }

  /** Passes the arguments that go in registers, and goes to the callee. */
  private transfer(call: Inst, placement: Placement, direct: InstForm, indirect: InstForm): MachineInst {
    const { selection } = this;
    const { func, out } = selection;
    const signature = func.callSignature(call);
    const { params } = signature;
    for (let index = 0; index < params.length; index++)
      this.pass(params[index], func.arg(call, index + 1), placement.places[index]);
    if (signature.namedCount !== undefined) this.announceFloats(call, signature, placement);

    const callee = func.arg(call, 0);
    const symbol = func.opcode(callee) === Opcode.SymbolAddr ? func.symbolOf(callee) : undefined;
    if (
      symbol === undefined ||
      func.symbolOffset(callee) !== 0 ||
      symbol.threadLocal ||
      needsIndirectCall(out, symbol)
    ) {
      this.add(selection.use(callee), indirect.operands[0].constraint);
      return this.emit(indirect);
    }
    const inst = this.emit(direct);
    out.setSymbol(inst, symbol.name);
    return inst;
  }

  /** A variadic callee cannot tell which arguments are floats. It is given their count, or each of them twice. */
  private announceFloats(call: Inst, signature: Signature, { places, floatCount }: Placement): void {
    const { selection } = this;
    const convention = selection.machine.conventionOf(signature);
    if (convention.floatCount !== undefined)
      this.add(this.constants.integer(floatCount, 0), use(Policy.Fixed, convention.floatCount));
    if (!convention.positional) return;
    convention.floatArgs.forEach((reg, index) => {
      if (places.at(index)?.registers[0] !== reg) return;
      const bits = selection.compute(form("from_xmm_64"), selection.use(selection.func.arg(call, index + 1)));
      this.add(bits, use(Policy.Fixed, convention.intArgs[index]));
    });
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
    const { places } = this.placer.results(func.signature);
    for (let index = results.length - 1; index >= 0; index--)
      if (results[index].type === Type.F80) this.x87.push(func.arg(inst, index));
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
    const placement = this.placer.params(func.signature);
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

  startVarargs(list: Value): void {
    this.saveArea.start(list, this.placer.params(this.selection.func.signature));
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

  private pushArgument(param: Param, value: Value, area: AddressKind, offset: number): void {
    const { selection, address } = this;
    if (param.kind === "memory") {
      this.copy(selection.use(value), param.size, area, 0, offset);
    } else if (selection.classOfType(param.type) === RegClass.Float) {
      this.store(form(moveName(param.type, "mr")), selection.use(value), address.set(area, 0, offset));
    } else {
      for (let half = 0; half * 8 < sizeOf(param.type); half++)
        this.store(STORE_WORD, this.extended(param, value, half), address.set(area, 0, offset + half * 8));
    }
  }

  /** Copies into the frame. Calling `memcpy` here would overwrite the arguments that are already in place. */
  private copy(source: VReg, size: number, area: AddressKind, slot: number, offset: number): void {
    const { selection, address } = this;
    if (size <= MAX_INLINE_BYTES) {
      for (const chunk of chunks(size)) {
        address.set(AddressKind.Register, source, chunk.offset);
        const part = selection.computeWithAddress(form(moveName(chunk.type, "rm")), address);
        this.store(form(moveName(chunk.type, "mr")), part, address.set(area, slot, offset + chunk.offset));
      }
      return;
    }
    const copy = form("copy_bytes");
    const destination = selection.computeWithAddress(LEA, address.set(area, slot, offset));
    const inputs = [destination, source, this.constants.integer(size, 0)];
    [...inputs.map(() => selection.out.createVReg(RegClass.Int)), ...inputs].forEach((vreg, index) => {
      this.add(vreg, copy.operands[index].constraint);
    });
    this.emit(copy);
  }

  private store(store: InstForm, vreg: VReg, address: Address): void {
    this.selection.emitWith(store, vreg);
    this.selection.out.addAddress(address);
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

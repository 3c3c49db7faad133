/** Calls, returns and the arrival of arguments. The convention says where things go; this puts them there. */
import { classOfReg, type Constraint, def, IntList, Policy, use } from "@rucc/base/internal";
import { CallFlag, type GlobalSymbol, type Inst, NO_VALUE, Opcode, type Param, type ScalarParam } from "@rucc/ir";
import { sizeOf, Type, type Value } from "@rucc/ir";
import { Address, AddressKind, type Inst as MachineInst, NO_REG, type VReg } from "@rucc/mir";
import { type InstForm, type PhysReg, type Place, type Placement, RegClass } from "@rucc/target";
import { chunks, MAX_INLINE_BYTES } from "../expand/memory.ts";
import { Placer } from "./placer.ts";
import type { Selection } from "./selection.ts";

/** The instructions that calls are made of. */
export interface CallForms {
  readonly call: InstForm;
  readonly callIndirect: InstForm;
  readonly tailCall: InstForm;
  readonly tailCallIndirect: InstForm;
  readonly return: InstForm;
  readonly args: InstForm;
  readonly setStack: InstForm;
  /** Computes an address. */
  readonly address: InstForm;
  /** These two are of 64 bits. */
  readonly andImmediate: InstForm;
  readonly subtract: InstForm;
  /** Takes a destination, a source and a count of bytes, and destroys all three. */
  readonly copyBytes: InstForm;
  load(type: Type): InstForm;
  store(type: Type): InstForm;
}

/** An argument register that a variadic function keeps for `va_arg`, and where. */
export interface SavedRegister {
  readonly reg: PhysReg;
  readonly area: AddressKind;
  readonly slot: number;
  readonly offset: number;
}

export abstract class Calls {
  readonly forms: CallForms;
  protected readonly selection: Selection;
  protected readonly placer: Placer;
  protected readonly address = new Address();
  /** Nothing is saved until a `va_start` needs it. */
  private saved: readonly SavedRegister[] | undefined = undefined;
  /** The operands of the instruction being put together. */
  private readonly vregs = new IntList();
  private readonly constraints = new IntList();

  constructor(selection: Selection, forms: CallForms) {
    this.selection = selection;
    this.forms = forms;
    this.placer = new Placer(selection);
  }

  /** A narrow integer as 32 bits. */
  protected abstract extend(vreg: VReg, type: Type, signed: boolean): VReg;
  /** Chooses places for the argument registers that the named parameters have left. */
  protected abstract planSaveArea(named: Placement): SavedRegister[];
  /** Fills in a `va_list`, once the save area has been planned. */
  protected abstract startList(list: VReg, named: Placement): void;

  /** These add whatever else an architecture needs: to a variadic call's operands, after a call, before a return. */
  protected announceUnnamed?(call: Inst, placement: Placement): void;
  protected afterCall?(call: Inst): void;
  protected beforeReturn?(ret: Inst): void;
  /** Whether a function must be called through its address. */
  protected isOutOfReach?(callee: GlobalSymbol): boolean;

  /** Forgets the last function, which may have been given up half way. */
  begin(): void {
    this.vregs.length = this.constraints.length = 0;
    this.saved = undefined;
  }

  /** Selects an operation on the frame or a call, and says whether it was one. */
  select(inst: Inst): boolean {
    const { selection, forms, address } = this;
    const { func, out } = selection;
    switch (func.opcode(inst)) {
      case Opcode.Call:
        this.call(inst);
        return true;
      case Opcode.Return:
        this.return(inst);
        return true;
      case Opcode.VaStart:
        this.startVarargs(func.arg(inst, 0));
        return true;
      case Opcode.StackSave:
        out.dynamicStack = true;
        selection.defineFrom(inst, forms.address, address.set(AddressKind.Dynamic));
        return true;
      case Opcode.StackRestore:
        out.dynamicStack = true;
        selection.emitWith(forms.setStack, selection.use(func.arg(inst, 0)));
        return true;
      case Opcode.FrameAddress:
        out.framePointer = true;
        selection.defineFrom(inst, forms.address, address.set(AddressKind.Frame));
        return true;
      default:
        return false;
    }
  }

  private call(inst: Inst): void {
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
    const call = this.transfer(inst, placement, this.forms.call, this.forms.callIndirect);
    const convention = selection.machine.conventionOf(signature);
    if (convention !== out.platform) out.foreignCalls.set(call, convention);
    this.afterCall?.(inst);
    if (top !== NO_REG) selection.emitWith(this.forms.setStack, top);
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
    this.transfer(call, placement, this.forms.tailCall, this.forms.tailCallIndirect);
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
      return selection.computeWithAddress(this.forms.address, address.set(AddressKind.Slot, slot));
    });
    onStack.forEach(({ param, value, offset }, index) => {
      out.reusesIncoming = true;
      if (param.kind === "memory") this.copy(copies[index], param.size, AddressKind.Incoming, 0, offset);
      else this.pushArgument(param, value, AddressKind.Incoming, offset);
    });
    this.transfer(call, placement, this.forms.tailCall, this.forms.tailCallIndirect);
  }

  /** Passes the arguments that go in registers, and goes to the callee. */
  private transfer(call: Inst, placement: Placement, direct: InstForm, indirect: InstForm): MachineInst {
    const { selection } = this;
    const { func, out } = selection;
    const signature = func.callSignature(call);
    const { params } = signature;
    for (let index = 0; index < params.length; index++)
      this.pass(params[index], func.arg(call, index + 1), placement.places[index]);
    if (signature.namedCount !== undefined) this.announceUnnamed?.(call, placement);

    const callee = func.arg(call, 0);
    const symbol = func.opcode(callee) === Opcode.SymbolAddr ? func.symbolOf(callee) : undefined;
    if (
      symbol === undefined ||
      func.symbolOffset(callee) !== 0 ||
      symbol.threadLocal ||
      this.isOutOfReach?.(symbol) === true
    ) {
      this.add(selection.use(callee), indirect.operands[0].constraint);
      return this.emit(indirect);
    }
    const inst = this.emit(direct);
    out.setSymbol(inst, symbol.name);
    return inst;
  }

  /** Lowers the stack for any argument that is aligned beyond it, and returns where to put it back, or NO_REG. */
  private alignStack(params: readonly Param[]): VReg {
    const { selection, address } = this;
    const align = params.reduce((most, param) => (param.kind === "memory" ? Math.max(most, param.align) : most), 0);
    if (align <= selection.out.convention.stackAlign) return NO_REG;
    selection.out.dynamicStack = true;
    const top = selection.computeWithAddress(this.forms.address, address.set(AddressKind.Dynamic));
    const pointer = selection.computeWithAddress(this.forms.address, address.set(AddressKind.Outgoing));
    const excess = selection.computeWithImmediate(this.forms.andImmediate, pointer, align - 1);
    selection.emitWith(this.forms.setStack, selection.compute(this.forms.subtract, top, excess));
    return top;
  }

  private return(inst: Inst): void {
    const { func, out } = this.selection;
    const { params, results } = func.signature;
    const { places } = this.placer.results(func.signature);
    this.beforeReturn?.(inst);
    for (let index = 0; index < results.length; index++)
      this.pass(results[index], func.arg(inst, index), places[index]);
    if (params.length > 0 && params[0].kind === "sret" && out.convention.sretResult !== undefined) {
      this.add(this.selection.use(func.firstParam(func.entry)), use(Policy.Fixed, out.convention.sretResult));
    }
    this.emit(this.forms.return);
  }

  /** Defines the function's parameters. It is called last, with the place at the start of the entry block. */
  receiveArguments(): void {
    const { selection } = this;
    const { func } = selection;
    const { params } = func.signature;
    const placement = this.placer.params(func.signature);
    const { places } = placement;
    let value = func.firstParam(func.entry);
    for (let index = 0; value !== NO_VALUE; index++, value = func.nextParam(value)) this.receive(value, places[index]);
    const unnamed = this.saved?.map(({ reg }) => this.receiveUnnamed(reg));
    if (this.vregs.length > 0) this.emit(this.forms.args);
    this.saved?.forEach(({ reg, area, slot, offset }, index) => {
      const type = classOfReg(reg) === (RegClass.Int as number) ? Type.I64 : Type.V128;
      this.store(type, (unnamed as VReg[])[index], this.address.set(area, slot, offset));
    });

    value = func.firstParam(func.entry);
    for (let index = 0; value !== NO_VALUE; index++, value = func.nextParam(value)) {
      if (places[index].registers.length === 0 && selection.isWanted(value))
        this.popArgument(params[index], value, places[index]);
    }
  }

  private startVarargs(list: Value): void {
    const named = this.placer.params(this.selection.func.signature);
    this.saved ??= this.planSaveArea(named);
    this.startList(this.selection.use(list), named);
  }

  /** Stores an address in a field of a `va_list`. */
  protected setPointer(list: VReg, field: number, target: Address): void {
    const pointer = this.selection.computeWithAddress(this.forms.address, target);
    this.store(Type.Ptr, pointer, this.address.set(AddressKind.Register, list, field));
  }

  protected setOffset(list: VReg, field: number, offset: number): void {
    this.store(Type.I32, this.selection.integer(offset), this.address.set(AddressKind.Register, list, field));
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
    const isClean = !signed && selection.optimises && selection.upperBits.areZero(value);
    return (param.extension === "none" && param.type !== Type.I1) || isClean
      ? vreg
      : this.extend(vreg, param.type, signed);
  }

  private pushArgument(param: Param, value: Value, area: AddressKind, offset: number): void {
    const { selection, address } = this;
    if (param.kind === "memory") {
      this.copy(selection.use(value), param.size, area, 0, offset);
    } else if (selection.classOfType(param.type) === RegClass.Float) {
      this.store(param.type, selection.use(value), address.set(area, 0, offset));
    } else {
      for (let half = 0; half * 8 < sizeOf(param.type); half++)
        this.store(Type.I64, this.extended(param, value, half), address.set(area, 0, offset + half * 8));
    }
  }

  /** Copies into the frame. Calling `memcpy` here would overwrite the arguments that are already in place. */
  private copy(source: VReg, size: number, area: AddressKind, slot: number, offset: number): void {
    const { selection, address } = this;
    if (size <= MAX_INLINE_BYTES) {
      for (const chunk of chunks(size)) {
        address.set(AddressKind.Register, source, chunk.offset);
        const part = selection.computeWithAddress(this.forms.load(chunk.type), address);
        this.store(chunk.type, part, address.set(area, slot, offset + chunk.offset));
      }
      return;
    }
    const copy = this.forms.copyBytes;
    const destination = selection.computeWithAddress(this.forms.address, address.set(area, slot, offset));
    const inputs = [destination, source, selection.integer(size)];
    [...inputs.map(() => selection.out.createVReg(RegClass.Int)), ...inputs].forEach((vreg, index) => {
      this.add(vreg, copy.operands[index].constraint);
    });
    this.emit(copy);
  }

  private store(type: Type, vreg: VReg, address: Address): void {
    this.selection.emitWith(this.forms.store(type), vreg);
    this.selection.out.addAddress(address);
  }

  private popArgument(param: Param, value: Value, { offset }: Place): void {
    const { selection } = this;
    const isPair = param.type === Type.I128;
    const load = param.kind === "memory" ? this.forms.address : this.forms.load(isPair ? Type.I64 : param.type);
    for (let half = 0; half < (isPair ? 2 : 1); half++) {
      selection.emitWith(load, selection.define(value) + half);
      selection.out.addAddress(this.address.set(AddressKind.Incoming, 0, offset + half * 8));
    }
  }

  protected add(vreg: VReg, constraint: Constraint): void {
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

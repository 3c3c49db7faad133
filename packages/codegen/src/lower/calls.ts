/** Calls, returns and the arrival of arguments. The convention says where things go; this puts them there. */
import { alignUp, classOfReg, type Constraint, def, IntList, mapLanding, Policy, use } from "@rucc/base/internal";
import { CallFlag, type Inst, NO_VALUE, Opcode, type Param, type ScalarParam, Type, type Value } from "@rucc/ir";
import type { Signature } from "@rucc/ir";
import { integerType, sizeOf } from "@rucc/ir/internal";
import { Address, type Inst as MachineInst, type VReg } from "@rucc/mir";
import { AddressKind, type Declaration, NO_REG } from "@rucc/mir/internal";
import type { Convention, InstForm, PhysReg, Place, Placement } from "@rucc/target";
import { RegClass } from "@rucc/target/internal";
import type { Backend, CallForms, CallLowering, SaveArea, SystemLowering } from "../backend.ts";
import { chunks, MAX_INLINE_BYTES } from "../context/chunks.ts";
import { type Selection, Selector } from "../context/selection.ts";
import { classOfType } from "../context/shapes.ts";
import { Placer } from "./placer.ts";

/** Wholly, or for a pair perhaps only its high word. */
function isOnStack({ type }: Param, { registers }: Place): boolean {
  return registers.length < (type === Type.I128 ? 2 : 1);
}

export class Calls extends Selector {
  private readonly target: CallLowering;
  private readonly forms: CallForms;
  private readonly varargs: Backend["varargs"];
  private readonly system: SystemLowering;
  private readonly placer: Placer;
  private readonly address = new Address();
  /** Nothing is saved until a `va_start` needs it. */
  private saved: SaveArea | undefined = undefined;
  /** The operands of the instruction being put together. */
  private readonly vregs = new IntList();
  private readonly constraints = new IntList();

  constructor(selection: Selection, target: CallLowering, varargs: Backend["varargs"], system: SystemLowering) {
    super(selection);
    this.target = target;
    this.forms = target.forms;
    this.varargs = varargs;
    this.system = system;
    this.placer = new Placer(selection.platform, selection.cursor);
  }

  /** Forgets the last function, which may have been given up half way. */
  begin(): void {
    this.vregs.length = this.constraints.length = 0;
    this.saved = undefined;
  }

  /** Selects an operation on the frame or a call, and says whether it was one. */
  select(inst: Inst): boolean {
    const { cursor, values, forms, address } = this;
    const { func, out } = cursor;
    switch (func.opcode(inst)) {
      case Opcode.Call:
        this.call(inst);
        return true;
      case Opcode.Return:
        this.return(inst);
        return true;
      case Opcode.ToRef:
      case Opcode.FromRef: {
        const operand = values.use(func.arg(inst, 0));
        cursor.roots.snapshots.push(cursor.emitWith(forms.copy, values.define(func.result(inst)), operand));
        cursor.roots.hasReferences = true;
        return true;
      }
      case Opcode.SelectorOf: {
        const selector = values.integer(this.selectorOf(func.arg(inst, 0)));
        cursor.emitWith(forms.copy, values.define(func.result(inst)), selector);
        return true;
      }
      case Opcode.VaStart:
        this.startVarargs(func.arg(inst, 0));
        return true;
      case Opcode.StackSave:
        out.dynamicStack = true;
        values.defineFrom(inst, forms.address, address.set(AddressKind.Dynamic));
        return true;
      case Opcode.StackRestore:
        out.dynamicStack = true;
        cursor.emitWith(forms.setStack, values.use(func.arg(inst, 0)));
        return true;
      case Opcode.FrameAddress:
        out.framePointer = true;
        values.defineFrom(inst, forms.address, address.set(AddressKind.Frame));
        return true;
      default:
        return false;
    }
  }

  private call(inst: Inst): void {
    const { cursor } = this;
    const { func, out } = cursor;
    const signature = func.callSignature(inst);
    const { params, results } = signature;
    const placement = this.placer.params(signature);
    const { places, stackSize } = placement;
    out.outgoingSize = Math.max(out.outgoingSize, stackSize);
    const convention = this.platform.conventionOf(signature);
    const landing = func.landing(inst);
    let top = stackSize === 0 ? NO_REG : this.alignStack(params);
    if (convention.calleePops) {
      const isHidden = this.system.hidesPops === true;
      out.framePointer ||= isHidden;
      if (top === NO_REG && (stackSize > 0 || (isHidden && landing !== undefined))) top = this.saveStack();
    }
    // Stack arguments first, so that those in registers are held for as short a time as possible.
    for (let index = 0; index < params.length; index++) {
      if (isOnStack(params[index], places[index])) this.pushArgument(inst, index, AddressKind.Outgoing, places[index]);
    }
    const returned = this.placer.results(signature).places;
    for (let index = 0; index < results.length; index++) this.receive(func.result(inst, index), returned[index]);
    if (landing !== undefined) this.receiveThrown(inst);
    const call = this.transfer(inst, placement, this.forms.call, this.forms.callIndirect);
    if (convention !== out.platform) out.foreignCalls.set(call, convention);
    if (landing !== undefined)
      out.landings.set(
        call,
        mapLanding(landing, ({ name }) => name),
      );
    if ((func.callFlags(inst) & CallFlag.NoCollect) === 0) cursor.roots.collectingCalls.push(call);
    if ((func.callFlags(inst) & CallFlag.ReturnsTwice) !== 0) {
      out.returnsTwice = true;
      cursor.roots.secondReturns.push(call);
    }
    this.target.afterCall?.(inst);
    if (top !== NO_REG) cursor.emitWith(this.forms.setStack, top);
  }

  /** To the allocator, a catching call always gives what was thrown. Its landing pad makes that true. */
  private receiveThrown(call: Inst): void {
    const { func } = this.cursor;
    const end = func.result(call, func.resultCount(call));
    for (let value = (func.threw(call) + 1) as Value, index = 0; value < end; value++, index++)
      if (this.values.isWanted(value))
        this.add(this.values.define(value), def(Policy.Fixed, this.system.frame.landingRegisters[index]));
  }

  private selectorOf(type: Value): number {
    const { func, out } = this.cursor;
    const name = func.opcode(type) === Opcode.SymbolAddr ? func.symbolOf(type).name : undefined;
    return out.caughtTypes.indexOf(name) + 1 || out.caughtTypes.push(name);
  }

  /** The callee must need nothing of this frame, and its results must be as this function's caller expects them. */
  siblingCall(call: Inst, ret: Inst): boolean {
    const { func, out } = this.cursor;
    const signature = func.callSignature(call);
    const { results } = signature;
    const own = func.signature.results;
    const isReturned = ({ extension }: ScalarParam, index: number): boolean =>
      index < results.length &&
      func.arg(ret, index) === func.result(call, index) &&
      extension === results[index].extension;
    if (!own.every(isReturned) || this.platform.conventionOf(signature) !== out.convention) return false;
    if (results.some(({ type }, index) => type === Type.F80 && index >= own.length)) return false;
    const placement = this.placer.params(signature);
    if (placement.stackSize > out.convention.homeSize || this.poppedSize(func.signature) > 0) return false;
    this.placer.results(signature);
    this.transfer(call, placement, this.forms.tailCall, this.forms.tailCallIndirect);
    return true;
  }

  /** Says whether it could, which only an optional one may not. */
  tailCall(call: Inst): boolean {
    const { cursor } = this;
    const { func, out } = cursor;
    const signature = func.callSignature(call);
    const obstacle = this.tailObstacle(signature);
    if (obstacle !== undefined && (func.callFlags(call) & CallFlag.Optional) !== 0) return false;
    if (obstacle !== undefined) throw cursor.unsupported(obstacle);
    const placement = this.placer.params(signature);
    const size = this.poppedSize(signature);
    const isStaged = size !== this.poppedSize(func.signature);
    this.placer.results(signature);
    if (isStaged) {
      out.outgoingSize = Math.max(out.outgoingSize, size);
      placement.places.forEach((place, index) => {
        if (isOnStack(signature.params[index], place)) this.pushArgument(call, index, AddressKind.Outgoing, place);
      });
    } else this.overwriteArguments(call, placement);
    const jump = this.transfer(call, placement, this.forms.tailCall, this.forms.tailCallIndirect);
    if (isStaged) out.stagedSizes.set(jump, size);
    return true;
  }

  /** Where the caller's caller removes the stack arguments, the callee's must fit where this function's were. */
  private tailObstacle(signature: Signature): string | undefined {
    const { func, out } = this.cursor;
    const { homeSize, stackAlign, calleePops } = out.convention;
    if (this.platform.conventionOf(signature) !== out.convention) return "a tail call to another convention";
    const overAligned = signature.params.find((param) => param.kind === "memory" && param.align > stackAlign);
    if (overAligned?.kind === "memory") return `a tail call with an argument aligned to ${overAligned.align} bytes`;
    const [needed, own] = [signature, func.signature].map((each) => this.placer.params(each).stackSize - homeSize);
    if (calleePops || needed <= own) return undefined;
    return `outside the tail convention, a tail call with ${needed} bytes of stack arguments from a function that has ${own}`;
  }

  private poppedSize(signature: Signature): number {
    const { calleePops, stackAlign } = this.platform.conventionOf(signature);
    return calleePops ? alignUp(this.placer.params(signature).stackSize, stackAlign) : 0;
  }

  private overwriteArguments(call: Inst, placement: Placement): void {
    const { cursor, address } = this;
    const { func, out } = cursor;
    const signature = func.callSignature(call);
    const onStack = signature.params
      .map((param, index) => ({
        param,
        position: index,
        value: func.arg(call, index + 1),
        place: placement.places[index],
      }))
      .filter(({ param, place }) => isOnStack(param, place));
    // What is passed in memory may be among this function's own arguments, so all of it is read before any is written.
    const copies = onStack.map(({ param, value }) => {
      if (param.kind !== "memory") return NO_REG;
      const slot = out.createSlot(param.size, param.align);
      this.copy(this.values.use(value), param.size, AddressKind.Slot, slot, 0);
      return cursor.computeWithAddress(this.forms.address, address.set(AddressKind.Slot, slot));
    });
    onStack.forEach(({ param, position, place }, index) => {
      out.reusesIncoming = true;
      if (param.kind === "memory") this.copy(copies[index], param.size, AddressKind.Incoming, 0, place.offset);
      else this.pushArgument(call, position, AddressKind.Incoming, place);
    });
  }

  /** Passes the arguments that go in registers, and goes to the callee. */
  private transfer(call: Inst, placement: Placement, direct: InstForm, indirect: InstForm): MachineInst {
    const { func, out } = this.cursor;
    const signature = func.callSignature(call);
    const { params } = signature;
    for (let index = 0; index < params.length; index++)
      this.pass(params[index], func.arg(call, index + 1), placement.places[index]);
    if (signature.namedCount !== undefined)
      this.announceUnnamed(call, placement, this.platform.conventionOf(signature));

    const callee = func.arg(call, 0);
    const symbol = func.opcode(callee) === Opcode.SymbolAddr ? func.symbolOf(callee) : undefined;
    if (
      symbol === undefined ||
      func.symbolOffset(callee) !== 0 ||
      symbol.threadLocal ||
      this.system.isOutOfReach(symbol)
    ) {
      this.add(this.values.use(callee), indirect.operands[0].constraint);
      return this.emit(indirect);
    }
    const inst = this.emit(direct);
    out.setSymbol(inst, symbol.name);
    return inst;
  }

  /** Lowers the stack for any argument that is aligned beyond it, and returns where to put it back, or NO_REG. */
  private alignStack(params: readonly Param[]): VReg {
    const { cursor, address } = this;
    const { out } = cursor;
    const align = params.reduce((most, param) => (param.kind === "memory" ? Math.max(most, param.align) : most), 0);
    if (align <= out.convention.stackAlign) return NO_REG;
    const top = this.saveStack();
    const pointer = cursor.computeWithAddress(this.forms.address, address.set(AddressKind.Outgoing));
    const excess = cursor.computeWithImmediate(this.forms.andImmediate, pointer, align - 1);
    cursor.emitWith(this.forms.setStack, cursor.compute(this.forms.subtract, top, excess));
    return top;
  }

  private saveStack(): VReg {
    this.cursor.out.dynamicStack = true;
    return this.cursor.computeWithAddress(this.forms.address, this.address.set(AddressKind.Dynamic));
  }

  private return(inst: Inst): void {
    const { func, out } = this.cursor;
    const { params, results } = func.signature;
    const { places } = this.placer.results(func.signature);
    this.target.beforeReturn?.(inst);
    for (let index = 0; index < results.length; index++)
      this.pass(results[index], func.arg(inst, index), places[index]);
    if (params.length > 0 && params[0].kind === "sret" && out.convention.sretResult !== undefined) {
      this.add(this.values.use(func.firstParam(func.entry)), use(Policy.Fixed, out.convention.sretResult));
    }
    this.emit(this.forms.return);
  }

  /** Defines the function's parameters. It is called last, with the place at the start of the entry block. */
  receiveArguments(): void {
    const { func } = this.cursor;
    const { params } = func.signature;
    const placement = this.placer.params(func.signature);
    const { places } = placement;
    this.cursor.out.poppedSize = this.poppedSize(func.signature);
    let value = func.firstParam(func.entry);
    for (let index = 0; value !== NO_VALUE; index++, value = func.nextParam(value)) this.receive(value, places[index]);
    const unnamed = this.saved?.registers.map(({ reg }) => this.receiveUnnamed(reg));
    if (this.vregs.length > 0) this.emit(this.forms.args);
    this.saved?.registers.forEach(({ reg, place }, index) => {
      const type = classOfReg(reg) === (RegClass.Int as number) ? Type.I64 : Type.V128;
      this.store(type, (unnamed as VReg[])[index], place);
    });

    value = func.firstParam(func.entry);
    for (let index = 0; value !== NO_VALUE; index++, value = func.nextParam(value)) {
      if (isOnStack(params[index], places[index]) && this.values.isWanted(value))
        this.popArgument(params[index], value, places[index]);
    }
  }

  /** For a debugger, if the value is the address of an argument in memory. */
  incomingHolder(value: Value): Declaration["holder"] {
    const { func } = this.cursor;
    const index = func.opcode(value) === Opcode.Param ? func.params(func.entry).indexOf(value) : -1;
    if (index === -1 || func.signature.params[index].kind !== "memory") return undefined;
    return { kind: "incoming", offset: this.placer.params(func.signature).places[index].offset };
  }

  private startVarargs(pointer: Value): void {
    const { cursor, values } = this;
    const { func, out } = cursor;
    this.saved ??= this.varargs[out.convention.name].save(out, this.placer.params(func.signature));
    const list = values.use(pointer);
    for (const [offset, value] of this.saved.fields) {
      const isNumber = typeof value === "number";
      const vreg = isNumber ? values.integer(value) : cursor.computeWithAddress(this.forms.address, value);
      this.store(isNumber ? Type.I32 : Type.Ptr, vreg, this.address.set(AddressKind.Register, list, offset));
    }
  }

  private announceUnnamed(call: Inst, placement: Placement, { name }: Convention): void {
    for (const [vreg, reg] of this.varargs[name].announce?.(this, call, placement) ?? [])
      this.add(vreg, use(Policy.Fixed, reg));
  }

  private receive(value: Value, { registers }: Place): void {
    for (let half = 0; half < registers.length; half++) {
      this.add(this.values.define(value) + half, def(Policy.Fixed, registers[half]));
    }
  }

  private receiveUnnamed(reg: PhysReg): VReg {
    const vreg = this.cursor.out.createVReg(classOfReg(reg));
    this.add(vreg, def(Policy.Fixed, reg));
    return vreg;
  }

  private pass(param: Param, value: Value, { registers }: Place): void {
    for (let half = 0; half < registers.length; half++) {
      this.add(this.extended(param, value, half), use(Policy.Fixed, registers[half]));
    }
  }

  /** The value, widened if the parameter or the convention asks. A bool is always clean, as the ABI has it. */
  private extended(param: Param, value: Value, half: number): VReg {
    const vreg = this.values.use(value, half);
    if (param.type === Type.I32 && this.platform.convention.extendsToWords)
      return this.folding.isSignExtended(value) ? vreg : this.target.extend(vreg, param.type, true);
    if (param.kind !== "scalar" || sizeOf(param.type) >= 4) return vreg;
    const signed = param.extension === "sext";
    const isClean = !signed && this.folding.isZeroExtended(value);
    return (param.extension === "none" && param.type !== Type.I1) || isClean
      ? vreg
      : this.target.extend(vreg, param.type, signed);
  }

  private pushArgument(call: Inst, index: number, area: AddressKind, { registers, offset }: Place): void {
    const { values, address } = this;
    const { func } = this.cursor;
    const signature = func.callSignature(call);
    const [param, value] = [signature.params[index], func.arg(call, index + 1)];
    if (param.kind === "memory") {
      this.copy(values.use(value), param.size, area, 0, offset);
    } else if (classOfType(param.type) === RegClass.Float) {
      this.store(param.type, values.use(value), address.set(area, 0, offset));
    } else {
      const isPacked = this.platform.conventionOf(signature).packsStack && index < (signature.namedCount ?? Infinity);
      const stored = isPacked ? integerType(Math.min(sizeOf(param.type), 8) * 8) : Type.I64;
      for (let half = registers.length, at = offset; half * 8 < sizeOf(param.type); half++, at += 8)
        this.store(stored, this.extended(param, value, half), address.set(area, 0, at));
    }
  }

  /** Copies into the frame. Calling `memcpy` here would overwrite the arguments that are already in place. */
  private copy(source: VReg, size: number, area: AddressKind, slot: number, offset: number): void {
    const { cursor, address } = this;
    if (size <= MAX_INLINE_BYTES) {
      for (const chunk of chunks(size, this.platform.target.hasVectors ? Type.V128 : Type.I64)) {
        address.set(AddressKind.Register, source, chunk.offset);
        const part = cursor.computeWithAddress(this.forms.load(chunk.type), address);
        this.store(chunk.type, part, address.set(area, slot, offset + chunk.offset));
      }
      return;
    }
    const copy = this.forms.copyBytes;
    const destination = cursor.computeWithAddress(this.forms.address, address.set(area, slot, offset));
    const inputs = [destination, source, this.values.integer(size)];
    [...inputs.map(() => cursor.out.createVReg(RegClass.Int)), ...inputs].forEach((vreg, index) => {
      this.add(vreg, copy.operands[index].constraint);
    });
    this.emit(copy);
  }

  private store(type: Type, vreg: VReg, address: Address): void {
    const { cursor } = this;
    cursor.emitWith(this.forms.store(type), vreg);
    cursor.out.addAddress(address);
  }

  private popArgument(param: Param, value: Value, { registers, offset }: Place): void {
    const { cursor } = this;
    const isPair = param.type === Type.I128;
    const load = param.kind === "memory" ? this.forms.address : this.forms.load(isPair ? Type.I64 : param.type);
    for (let half = registers.length, at = offset; half < (isPair ? 2 : 1); half++, at += 8) {
      cursor.emitWith(load, this.values.define(value) + half);
      cursor.out.addAddress(this.address.set(AddressKind.Incoming, 0, at));
    }
  }

  private add(vreg: VReg, constraint: Constraint): void {
    this.vregs.push(vreg);
    this.constraints.push(constraint);
  }

  /** Emits an instruction with the operands added so far. */
  private emit(instForm: InstForm): MachineInst {
    const { cursor, vregs, constraints } = this;
    const inst = cursor.emit(instForm);
    for (let index = 0; index < vregs.length; index++) cursor.out.addOperand(vregs.get(index), constraints.get(index));
    vregs.length = constraints.length = 0;
    return inst;
  }
}

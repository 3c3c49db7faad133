/** The operations that x86-64 selects by hand, because they are not a fixed shape of instructions. */
import { type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { Address, AddressKind, type VReg } from "@rucc/mir";
import type { InstForm } from "@rucc/target";
import type { Selection, TargetSelection } from "../lower/selection.ts";
import { selectAddress } from "./addresses.ts";
import { Arithmetic } from "./arithmetic.ts";
import { Calls } from "./calls.ts";
import { Constants } from "./constants.ts";
import { form, LEA, LOAD_WORD, SET_STACK } from "./forms.ts";
import { UpperBits } from "./upper-bits.ts";
import { X87 } from "./x87.ts";

export class X64Selection implements TargetSelection {
  private readonly selection: Selection;
  private readonly constants: Constants;
  private readonly x87: X87;
  private readonly calls: Calls;
  private readonly arithmetic: Arithmetic;
  private readonly upperBits = new UpperBits();
  private readonly scratch = new Address();

  constructor(selection: Selection) {
    this.selection = selection;
    this.constants = new Constants(selection);
    this.x87 = new X87(selection);
    this.calls = new Calls(selection, this.constants, this.x87);
    this.arithmetic = new Arithmetic(selection);
  }

  begin(): void {
    this.calls.begin();
    this.x87.begin();
    this.upperBits.begin(this.selection.func);
  }

  materialize(constant: Value): VReg {
    return this.constants.materialize(constant);
  }

  isZeroExtended(value: Value): boolean {
    return this.upperBits.areZero(value);
  }

  selectSiblingCall(call: Inst, ret: Inst): boolean {
    return this.calls.siblingCall(call, ret);
  }

  selectTailCall(call: Inst): void {
    this.calls.tailCall(call);
  }

  selectUnmatched(inst: Inst): boolean {
    return this.x87.select(inst);
  }

  address(pointer: Value, into: Address): void {
    selectAddress(this.selection, pointer, into);
  }

  receiveArguments(): void {
    this.calls.receiveArguments();
  }

  select(inst: Inst): boolean {
    const { selection, scratch } = this;
    const { func, out } = selection;
    switch (func.opcode(inst)) {
      case Opcode.Add:
        return selection.optimises && this.arithmetic.add(inst);
      case Opcode.Mul:
        return selection.optimises && this.arithmetic.multiply(inst);
      case Opcode.Shl:
        return selection.optimises && this.arithmetic.shift(inst);
      case Opcode.And:
        return func.type(inst) === Type.I64 && this.arithmetic.mask(inst);
      case Opcode.PtrAdd:
        selectAddress(selection, func.result(inst), scratch, true);
        this.defineFrom(inst, LEA, scratch);
        return true;
      case Opcode.Call:
        this.calls.call(inst);
        return true;
      case Opcode.Return:
        this.calls.return(inst);
        return true;
      case Opcode.VaStart:
        this.calls.startVarargs(func.arg(inst, 0));
        return true;
      case Opcode.Switch:
        this.jumpThroughTable(inst);
        return true;
      case Opcode.StackSave:
        out.dynamicStack = true;
        this.defineFrom(inst, LEA, scratch.set(AddressKind.Dynamic));
        return true;
      case Opcode.StackRestore:
        out.dynamicStack = true;
        selection.emitWith(SET_STACK, selection.use(func.arg(inst, 0)));
        return true;
      case Opcode.FrameAddress:
        out.framePointer = true;
        this.defineFrom(inst, LEA, scratch.set(AddressKind.Frame));
        return true;
      case Opcode.ReturnAddress:
        this.defineFrom(inst, LOAD_WORD, scratch.set(AddressKind.Incoming, 0, -8));
        return true;
      default:
        return false;
    }
  }

  private defineFrom(inst: Inst, access: InstForm, address: Address): void {
    const { selection } = this;
    selection.emitWith(access, selection.define(selection.func.result(inst)));
    selection.out.addAddress(address);
  }

  /** An entry is the distance from the table to its block, so the table needs no relocation at load time. */
  private jumpThroughTable(inst: Inst): void {
    const { selection, scratch } = this;
    const { func } = selection;
    const cases = func.cases(inst);
    const entries = new Array<number>(Number(cases[cases.length - 1].value) + 1).fill(0);
    for (const { value, edge } of cases) entries[Number(value)] = edge;
    selection.out.tables.set(selection.block, entries);

    const index = selection.use(func.arg(inst, 0));
    const table = selection.computeWithAddress(LEA, scratch.set(AddressKind.Table));
    scratch.set(AddressKind.Register, table);
    scratch.index = index;
    scratch.scale = 4;
    const distance = selection.computeWithAddress(form("movsx_rm_32_64"), scratch);
    selection.emitWith(form("jmp_r"), selection.compute(form("add_rr_64"), distance, table));
  }
}

/**
 * Variadic definitions under System V.
 *
 * The function saves the argument registers that no named parameter took. A `va_list` then has two offsets into that
 * save area, one for each register class, and a pointer to the next argument on the stack.
 */
import { IntCond, Opcode, Type, type Value } from "@rucc/ir";
import { Address, AddressKind, type VReg } from "@rucc/mir";
import { type InstForm, type PhysReg, type Placement } from "@rucc/target";
import type { Expand } from "../expand/expander.ts";
import type { Selection } from "../lower/selection.ts";
import { form, LEA, STORE_WORD } from "./forms.ts";

enum VaList {
  IntOffset = 0,
  FloatOffset = 4,
  StackArea = 8,
  SaveArea = 16,
  Size = 24,
}

enum SaveArea {
  IntStride = 8,
  FloatStart = 48,
  FloatStride = 16,
  Size = 176,
}

export interface SavedRegister {
  readonly reg: PhysReg;
  readonly store: InstForm;
  readonly offset: number;
}

export class RegisterSaveArea {
  private readonly selection: Selection;
  private readonly address = new Address();
  /** There is none until a `va_start` needs it. */
  private slot: number | undefined = undefined;

  constructor(selection: Selection) {
    this.selection = selection;
  }

  begin(): void {
    this.slot = undefined;
  }

  /** Selects `va_start`, given where the named parameters are. */
  start(list: Value, named: Placement): void {
    const { selection, address } = this;
    const { out } = selection;
    this.slot ??= out.createSlot(SaveArea.Size, SaveArea.FloatStride);
    const base = selection.use(list);
    for (const [field, offset] of [
      [VaList.IntOffset, named.intCount * SaveArea.IntStride],
      [VaList.FloatOffset, SaveArea.FloatStart + named.floatCount * SaveArea.FloatStride],
    ]) {
      out.setImmediate(selection.emit(form("mov_mi_32")), offset);
      out.addAddress(address.set(AddressKind.Register, base, field));
    }
    const point = (field: VaList, target: Address): void => {
      selection.emitWith(STORE_WORD, selection.computeWithAddress(LEA, target));
      out.addAddress(address.set(AddressKind.Register, base, field));
    };
    point(VaList.StackArea, address.set(AddressKind.Incoming, 0, named.stackSize));
    point(VaList.SaveArea, address.set(AddressKind.Slot, this.slot));
  }

  /** All the float registers are saved whatever `al` says: reading one that holds nothing does no harm. */
  registersToSave(named: Placement): SavedRegister[] {
    if (this.slot === undefined) return [];
    const { intArgs, floatArgs } = this.selection.out.convention;
    const ints = intArgs.map((reg, index) => ({ reg, store: STORE_WORD, offset: index * SaveArea.IntStride }));
    const store = form("fmov_mr_128");
    const floats = floatArgs.map((reg, index) => ({
      reg,
      store,
      offset: SaveArea.FloatStart + index * SaveArea.FloatStride,
    }));
    return [...ints.slice(named.intCount), ...floats.slice(named.floatCount)];
  }

  save(registers: readonly SavedRegister[], vregs: readonly VReg[]): void {
    registers.forEach(({ store, offset }, index) => {
      this.selection.emitWith(store, vregs[index]);
      this.selection.out.addAddress(this.address.set(AddressKind.Slot, this.slot, offset));
    });
  }
}

export const copyVaList: Expand = (b, { args: [destination, source] }) => {
  b.bulk(Opcode.MemCopy, destination, source, b.int(Type.I64, VaList.Size));
  return [];
};

export const nextVararg: Expand = (b, { type, args: [list] }) => {
  const [field, stride, end] =
    type === Type.F64
      ? [VaList.FloatOffset, SaveArea.FloatStride, SaveArea.Size]
      : [VaList.IntOffset, SaveArea.IntStride, SaveArea.FloatStart];
  const offset = b.load(Type.I32, b.offset(list, field));
  const onStack = b.load(Type.Ptr, b.offset(list, VaList.StackArea));
  const saveArea = b.load(Type.Ptr, b.offset(list, VaList.SaveArea));
  const saved = b.binary(Opcode.PtrAdd, saveArea, b.convert(Opcode.ZExt, Type.I64, offset));
  const wasInRegister = b.icmp(IntCond.Ult, offset, b.int(Type.I32, end));
  b.store(b.select(wasInRegister, b.withConstant(Opcode.Add, offset, stride), offset), b.offset(list, field));
  b.store(b.select(wasInRegister, onStack, b.offset(onStack, 8)), b.offset(list, VaList.StackArea));
  return b.load(type, b.select(wasInRegister, saved, onStack));
};

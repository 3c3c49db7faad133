/**
 * Variadic definitions: the function saves the argument registers that no named parameter took.
 *
 * Under System V they go in a save area. A `va_list` has two offsets into that, one for each register class, and a
 * pointer to the next argument on the stack. Under Win64 they go in the home area, just below the rest of the
 * arguments, and a `va_list` is one pointer.
 */
import type { Value } from "@rucc/ir";
import { Address, AddressKind, type VReg } from "@rucc/mir";
import { type InstForm, type PhysReg, type Placement } from "@rucc/target";
import type { Selection } from "../lower/selection.ts";
import { form, LEA, STORE_WORD } from "./forms.ts";

export enum VaList {
  IntOffset = 0,
  FloatOffset = 4,
  StackArea = 8,
  SaveArea = 16,
}

export enum SaveArea {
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
  /** Nothing is saved until a `va_start` needs it. */
  private isNeeded = false;
  private slot = 0;

  constructor(selection: Selection) {
    this.selection = selection;
  }

  begin(): void {
    this.isNeeded = false;
  }

  /** Selects `va_start`, given where the named parameters are. */
  start(list: Value, named: Placement): void {
    const { selection, address } = this;
    const { out } = selection;
    const base = selection.use(list);
    const point = (field: number, target: Address): void => {
      selection.emitWith(STORE_WORD, selection.computeWithAddress(LEA, target));
      out.addAddress(address.set(AddressKind.Register, base, field));
    };
    const isFirst = !this.isNeeded;
    this.isNeeded = true;
    if (out.convention.positional) {
      point(0, address.set(AddressKind.Incoming, 0, named.places.length * SaveArea.IntStride));
      return;
    }
    if (isFirst) this.slot = out.createSlot(SaveArea.Size, SaveArea.FloatStride);
    for (const [field, offset] of [
      [VaList.IntOffset, named.intCount * SaveArea.IntStride],
      [VaList.FloatOffset, SaveArea.FloatStart + named.floatCount * SaveArea.FloatStride],
    ]) {
      out.setImmediate(selection.emit(form("mov_mi_32")), offset);
      out.addAddress(address.set(AddressKind.Register, base, field));
    }
    point(VaList.StackArea, address.set(AddressKind.Incoming, 0, named.stackSize));
    point(VaList.SaveArea, address.set(AddressKind.Slot, this.slot));
  }

  /** All the float registers are saved whatever `al` says: reading one that holds nothing does no harm. */
  registersToSave(named: Placement): SavedRegister[] {
    if (!this.isNeeded) return [];
    const { intArgs, floatArgs, positional } = this.selection.out.convention;
    const ints = intArgs.map((reg, index) => ({ reg, store: STORE_WORD, offset: index * SaveArea.IntStride }));
    if (positional) return ints.slice(named.places.length);
    const store = form("fmov_mr_128");
    const floats = floatArgs.map((reg, index) => ({
      reg,
      store,
      offset: SaveArea.FloatStart + index * SaveArea.FloatStride,
    }));
    return [...ints.slice(named.intCount), ...floats.slice(named.floatCount)];
  }

  save(registers: readonly SavedRegister[], vregs: readonly VReg[]): void {
    const { selection, address } = this;
    const { out } = selection;
    registers.forEach(({ store, offset }, index) => {
      selection.emitWith(store, vregs[index]);
      if (out.convention.positional) out.addAddress(address.set(AddressKind.Incoming, 0, offset));
      else out.addAddress(address.set(AddressKind.Slot, this.slot, offset));
    });
  }
}

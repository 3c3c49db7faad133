/** Which relocations each way of naming a symbol takes. */
import type { Inst, MachineFunc } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { RelocationKind } from "@rucc/object";
import type { rv } from "@rucc/target/internal";

const HIGH_KINDS: Readonly<Partial<Record<AddressKind, RelocationKind>>> = {
  [AddressKind.Symbol]: RelocationKind.RelativeHigh,
  [AddressKind.Literal]: RelocationKind.RelativeHigh,
  [AddressKind.Table]: RelocationKind.RelativeHigh,
  [AddressKind.Got]: RelocationKind.GotHigh,
  [AddressKind.Tls]: RelocationKind.ThreadOffsetHigh,
};

/** That of the `auipc` in a row with an address. An entry of the global offset table can only be loaded, and whole. */
export function highKindOf(func: MachineFunc, inst: Inst, { access, defCount }: rv.RvForm): RelocationKind | undefined {
  const kind = HIGH_KINDS[func.addressKind(inst)];
  return kind === RelocationKind.RelativeHigh || (access === 8 && defCount === 1) ? kind : undefined;
}

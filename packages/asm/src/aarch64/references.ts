/** Which relocations each way of naming a symbol takes. */
import { type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { RelocationKind } from "@rucc/object";
import { Flow } from "@rucc/target/internal";
import { formOf } from "./forms.ts";

const { Call26, Jump26, Page, PageOffset, PageOffset64, GotPage, GotPageOffset } = RelocationKind;
const { ThreadPage, ThreadPageOffset, DescriptorPage, DescriptorLoad, DescriptorAdd, DescriptorCall } = RelocationKind;

/** One for each word of the instruction. */
export function relocationsOf(func: MachineFunc, inst: Inst): RelocationKind[] {
  const { flow, access, hasSymbol, callsDescriptor } = formOf(func, inst);
  if (callsDescriptor) return [DescriptorPage, DescriptorLoad, DescriptorAdd, DescriptorCall];
  if (hasSymbol) return [flow === Flow.Call ? Call26 : Jump26];
  if (func.addressKind(inst) === AddressKind.Got) return [GotPage, GotPageOffset];
  if (func.addressKind(inst) === AddressKind.Tls) return [ThreadPage, ThreadPageOffset];
  return [Page, access === 0 ? PageOffset : PageOffset64];
}

/** What Windows asks of a function's references to symbols, whichever convention the function has. */
import type { GlobalSymbol } from "@rucc/ir";
import { Address, AddressKind, type MachineFunc, type VReg } from "@rucc/mir";
import { x86_64 } from "@rucc/target";
import type { Selection } from "../lower/selection.ts";
import { form, LOAD_WORD } from "./forms.ts";

export function isWindows(func: MachineFunc): boolean {
  return func.platform === x86_64.WIN64;
}

/** An import has no code in this image, and an absent weak function is at null, out of the reach of a direct call. */
export function needsIndirectCall(func: MachineFunc, callee: GlobalSymbol): boolean {
  return isWindows(func) && !callee.defined && (callee.dll === "import" || callee.linkage === "weak");
}

/** This module's thread-locals, from the thread's table. The loader puts the module's place there in `_tls_index`. */
export function threadBlock(selection: Selection, symbol: GlobalSymbol, table: VReg): VReg {
  if (symbol.dll === "import") throw selection.unsupported("a thread-local from another DLL");
  const address = new Address().set(AddressKind.Symbol, selection.names.intern("_tls_index"));
  const index = selection.computeWithAddress(form("mov_rm_32"), address);
  return selection.computeWithAddress(LOAD_WORD, address.set(AddressKind.Register, table).indexed(index, 8));
}

/** Where a variable is, as a program for DWARF's stack machine. */
import type { DebugVariable } from "@rucc/base";
import { ByteBuffer } from "@rucc/base/internal";
import type { Whereabouts } from "@rucc/mir/internal";
import type { RegisterFile } from "@rucc/target/internal";

enum Op {
  Follow = 0x06,
  Signed = 0x11,
  And = 0x1a,
  Add = 0x23,
  Register = 0x90,
  RegisterPlus = 0x92,
}

export function locationOf(where: Whereabouts, variable: DebugVariable, registers: RegisterFile): Uint8Array {
  const { reg, displacement, align = 1 } = where;
  const out = new ByteBuffer(16);
  // A value that is followed at once is an address as much as any other.
  const follows = where.isAddress !== true && displacement === undefined && variable.path?.at(0) === "follow";
  const isAddress = where.isAddress === true || follows;
  out.u8(isAddress || displacement !== undefined ? Op.RegisterPlus : Op.Register);
  out.uleb128(registers.dwarfNumber(reg));
  if (!isAddress && displacement === undefined) return variable.path?.length ? new Uint8Array() : out.view();
  out.sleb128((displacement ?? 0) + align - 1);
  if (align > 1) {
    out.u8(Op.Signed);
    out.sleb128(-align);
    out.u8(Op.And);
  }
  if (isAddress && displacement !== undefined) out.u8(Op.Follow);
  out.append(pathOf(variable, Number(follows)));
  return out.view();
}

/** From the address that was declared. */
export function pathOf({ path = [] }: DebugVariable, skipped = 0): Uint8Array {
  const out = new ByteBuffer(16);
  for (const step of path.slice(skipped)) {
    out.u8(step === "follow" ? Op.Follow : Op.Add);
    if (step !== "follow") out.uleb128(step);
  }
  return out.view();
}

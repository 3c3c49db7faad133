import type { ByteBuffer } from "@rucc/base/internal";
import { fitsSigned, patchDistance, type Patcher } from "../patcher.ts";
import { RelocationKind } from "../relocation-kind.ts";
import * as fields from "./fields.ts";

export const RISCV64: Patcher = {
  reach: 2 ** 31,
  stubSize: 12,
  trap: 0,
  patch,

  writeStub(out, place, slot) {
    out.u32(0x0000_0e17 | fields.high(slot - place)); // auipc t3, slot
    out.u32(0x000e_3e03 | fields.low(slot - place)); // ld t3, slot(t3)
    out.u32(0x000e_0067); // jr t3
  },
};

/** The opcodes of the stores differ only in this bit, which is set for a float. */
const [STORE, FLOAT] = [0x23, 0x04];

function patch(file: ByteBuffer, field: number, kind: RelocationKind, target: number, place: number): boolean {
  const distance = target - place;
  const insert = (bitsOf: (value: number) => number, mask = bitsOf(-1), at = field): void => {
    for (let byte = 0, bits = bitsOf(distance), rest = mask; rest !== 0; byte++, bits >>>= 8, rest >>>= 8)
      file.bytes[at + byte] = (file.bytes[at + byte] & ~rest) | bits;
  };
  const jump = (bitsOf: (value: number) => number, reach: number): boolean => {
    insert(bitsOf);
    return distance % 2 === 0 && fitsSigned(distance, reach);
  };
  switch (kind) {
    case RelocationKind.CallPair:
    case RelocationKind.RelativeHigh:
    case RelocationKind.GotHigh:
    case RelocationKind.ThreadOffsetHigh:
    case RelocationKind.ThreadIndexHigh:
    case RelocationKind.ThreadLocalHigh:
      insert(fields.high, ~0xfff);
      if (kind === RelocationKind.CallPair) insert(fields.low, fields.low(-1), field + 4);
      return fitsSigned(distance + 0x800, 32);
    case RelocationKind.RelativeLow:
    case RelocationKind.GotLow:
    case RelocationKind.ThreadOffsetLow:
    case RelocationKind.ThreadIndexLow:
    case RelocationKind.ThreadLocalLow:
      insert((file.bytes[field] & 0x7f & ~FLOAT) === STORE ? fields.store : fields.low);
      return true;
    case RelocationKind.Branch:
      return jump(fields.branch, 13);
    case RelocationKind.Jump:
      return jump(fields.jump, 21);
    case RelocationKind.ShortBranch:
      return jump(fields.shortBranch, 9);
    case RelocationKind.ShortJump:
      return jump(fields.shortJump, 12);
    default:
      return patchDistance(file, field, kind, target, place);
  }
}

import type { MachineFunc } from "@rucc/mir";
import { x86_64 } from "@rucc/target";

/** Where a thread finds its thread-locals. */
export interface ThreadPointer {
  readonly segment: string;
  readonly prefix: number;
  readonly offset: number;
}

const SYSV: ThreadPointer = { segment: "fs", prefix: 0x64, offset: 0 };
/** ThreadLocalStoragePointer, in the thread environment block. */
const WINDOWS: ThreadPointer = { segment: "gs", prefix: 0x65, offset: 0x58 };

export function threadPointer(func: MachineFunc): ThreadPointer {
  return func.platform === x86_64.WIN64 ? WINDOWS : SYSV;
}

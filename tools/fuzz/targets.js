// What the fuzzer must know of a target. rucc links its own builds, and clang's go through `linker` if there is one.
import { LLD, MACOS, MACOS_HEADERS, macosLauncher } from "../macos/tools.js";

export const TARGETS = {
  "x86_64-unknown-linux-gnu": { emulator: [] },
  "aarch64-unknown-linux-gnu": { emulator: ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"] },
  "riscv64-unknown-linux-gnu": { emulator: ["qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"] },
  [MACOS]: {
    flags: MACOS_HEADERS,
    linker: LLD,
    get emulator() {
      return macosLauncher();
    },
  },
};

// What the fuzzer must know of a target. Without a `linker`, rucc's own makes the executable.
export const TARGETS = {
  "x86_64-unknown-linux-gnu": { emulator: [] },
  "aarch64-unknown-linux-gnu": {
    linker: "aarch64-linux-gnu-gcc",
    emulator: ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
  },
};

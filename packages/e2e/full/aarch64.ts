/** How AArch64 code is built and run here. */
export const AARCH64 = {
  target: "aarch64-unknown-linux-gnu",
  compiler: "aarch64-linux-gnu-gcc",
  launcher: ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
};

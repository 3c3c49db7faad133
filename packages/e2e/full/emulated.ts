/** How code for Linux on other architectures is built and run here. */
const underQemu = (arch) => ({
  target: `${arch}-unknown-linux-gnu`,
  compiler: `${arch}-linux-gnu-gcc`,
  launcher: [`qemu-${arch}`, "-L", `/usr/${arch}-linux-gnu`],
  tool: (name) => `${arch}-linux-gnu-${name}`,
});

export const AARCH64 = underQemu("aarch64");
export const RISCV64 = underQemu("riscv64");
export const EMULATED = [AARCH64, RISCV64];

/** The advice that several refusals share. docs/refusals.md lists them all. */

export const DROP_THE_OPTION = "compile without the option or the attribute that asks for it";
export const KEEP_IT_LOCAL = "keep it to direct calls of an internal function";
export const SEPARATE_ASSEMBLY = "move it to a file of its own";

/** For an intrinsic that rucc does not have, by its name. */
export function withoutIntrinsic(name: string): string {
  if (/^@llvm\.(x86|aarch64|arm)\./.test(name)) return "write it in portable C, or build that file with clang";
  if (name.startsWith("@llvm.experimental.constrained."))
    return "compile without -frounding-math, -ffp-model=strict and FENV_ACCESS";
  return "build that file with clang";
}

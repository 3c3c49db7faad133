/** The way to run AArch64 code here. Its one convention has no name in the IR. */
import { aarch64 } from "@rucc/target";
import { AARCH64 } from "../../../full/aarch64.ts";

const CLANG = process.env.RUCC_CLANG ?? "clang-19";
const isByReference = ({ type }) => aarch64.AAPCS64.classify(type.ir, "argument") === "reference";

export const AAPCS64 = {
  name: "AAPCS64 under QEMU",
  target: AARCH64.target,
  compilers: { gcc: [AARCH64.compiler], clang: [CLANG, `--target=${AARCH64.target}`] },
  launcher: AARCH64.launcher,
  harness: import.meta.dirname,
  flags: [],
  convention: undefined,
  conventions: [undefined],
  hasF80: false,
  hasHomogeneous: true,
  departures: [],
  canForward: ({ isVariadic, args }) => !isVariadic && !args.some(isByReference),
};

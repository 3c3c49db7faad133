/** The ways to run AArch64 code here. A system's one convention has no name in the IR. */
import { aarch64 } from "@rucc/target";
import { MACOS, MACOS_HEADERS, macosLauncher } from "../../../../../tools/macos/tools.js";
import { AARCH64 } from "../../../full/emulated.ts";
import { alignOf, isAggregate } from "../types.ts";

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

const isFloatAggregate = ({ type }) =>
  isAggregate(type) && /^[fv]/.test(aarch64.APPLE.classify(type.ir, "argument")[0].type ?? "");

export const APPLE = {
  ...AAPCS64,
  name: "Apple's convention, under the loader",
  target: MACOS,
  compilers: { clang: [CLANG, `--target=${MACOS}`, ...MACOS_HEADERS] },
  get launcher() {
    return macosLauncher();
  },
  hasF128: false,
  departures: [
    {
      compiler: "clang",
      name: "an unnamed aggregate of floats is passed at 8 bytes' alignment, and read at its own",
      role: "caller",
      applies: ({ unnamed }, role) =>
        role === "caller" && unnamed.some((arg) => isFloatAggregate(arg) && alignOf(arg.type) > 8),
    },
  ],
};

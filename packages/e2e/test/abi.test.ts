/** The C ABI, run natively against gcc. full/abi.test.ts has clang, more signatures, and Windows itself. */
import { describe } from "vitest";
import { testKinds } from "./abi/kinds.ts";
import { testSignatures } from "./abi/signatures.ts";
import { Toolchain } from "./abi/toolchain.ts";
import { MS_ABI, SYSV } from "./abi/x86_64/platforms.ts";
import { scratchFolder } from "./native.ts";

const SIGNATURES = 30;
const folder = scratchFolder();

describe.each([SYSV, MS_ABI])("$name", (platform) => {
  const tools = new Toolchain({ ...platform, compilers: { gcc: platform.compilers.gcc } }, folder);
  testKinds(tools);
  testSignatures(tools, 0, SIGNATURES);
});

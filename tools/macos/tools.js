// How macOS programs are built and run on Linux. .ci/run installs the headers and Apple's linker.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const LIBC = path.join(os.tmpdir(), "rucc-macos/lib/zig/libc");
const LINK_FLAGS = ["-arch", "arm64", "-platform_version", "macos", "13.0", "13.0", "-fixup_chains"];

export const MACOS = "arm64-apple-macos13";
export const MACOS_HEADERS = ["-isystem", `${LIBC}/include/any-macos-any`, "-D_FORTIFY_SOURCE=0"];
export const LIB_SYSTEM = `${LIBC}/darwin/libSystem.tbd`;
export const LLD = ["ld64.lld-19", ...LINK_FLAGS, LIB_SYSTEM];
export const LD64 = [path.join(os.tmpdir(), "rucc-tools/bin/arm64-apple-darwin20.0.0-ld"), ...LINK_FLAGS, LIB_SYSTEM];

/** What goes in front of a program to run it. The loader is built when first wanted. */
export function macosLauncher() {
  const source = path.join(import.meta.dirname, "loader.c");
  const version = createHash("sha256").update(fs.readFileSync(source)).digest("hex").slice(0, 12);
  const loader = path.join(os.tmpdir(), `rucc-macos/loader-${version}`);
  if (!fs.existsSync(loader)) {
    const draft = `${loader}.${process.pid}`;
    execFileSync("aarch64-linux-gnu-gcc", [
      "-O1",
      "-fno-strict-aliasing",
      source,
      "-o",
      draft,
      "-rdynamic",
      "-Wl,--no-as-needed",
      "-lm",
      "-lgcc_s",
    ]);
    fs.renameSync(draft, loader);
  }
  return ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", loader];
}

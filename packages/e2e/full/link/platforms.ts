/** The targets that rucc links for: their other compilers, and how their programs are run here. */
import fs from "node:fs";
import path from "node:path";
import { brokenRules } from "../../../../tools/macos/check.js";
import { MACOS, MACOS_HEADERS, macosLauncher } from "../../../../tools/macos/tools.js";
import { run } from "../../test/native.ts";
import { EMULATED } from "../emulated.ts";

const clang = (target, ...flags) => ["clang-19", `--target=${target}`, ...flags];

/** Wine's server outlives the program, and would hold a pipe open for seconds. Node there cannot write to a pipe at all. */
export function wine(command, cwd = path.dirname(command[0])) {
  const log = path.join(cwd, "wine.log");
  const descriptor = fs.openSync(log, "w");
  try {
    run(["wine", ...command], {
      cwd,
      env: { ...process.env, WINEDEBUG: "-all" },
      stdio: ["ignore", descriptor, descriptor],
    });
  } catch (error) {
    throw new Error(`${error.message}\n${fs.readFileSync(log, "utf8")}`, { cause: error });
  } finally {
    fs.closeSync(descriptor);
  }
  return fs.readFileSync(log, "utf8").replaceAll("\r\n", "\n");
}

export function underLoader(command) {
  const broken = brokenRules(fs.readFileSync(command[0]));
  if (broken.length > 0) throw new Error(`${command[0]} should be a file that ${broken.join("; that ")}`);
  return run([...macosLauncher(), ...command]);
}

const onLinux = (launcher) => (command) =>
  run([...launcher, ...command], { env: { ...process.env, LD_LIBRARY_PATH: path.dirname(command[0]) } });

export const PLATFORMS = [
  {
    target: "x86_64-unknown-linux-gnu",
    compilers: { gcc: ["gcc"], clang: clang("x86_64-unknown-linux-gnu") },
    library: "libparts.so",
    execute: onLinux([]),
  },
  ...EMULATED.map(({ target, compiler, launcher }) => ({
    target,
    compilers: { gcc: [compiler], clang: clang(target) },
    library: "libparts.so",
    execute: onLinux(launcher),
  })),
  {
    target: "x86_64-w64-windows-gnu",
    compilers: { gcc: ["x86_64-w64-mingw32-gcc"], clang: clang("x86_64-w64-windows-gnu") },
    library: "parts.dll",
    execute: wine,
  },
  {
    target: MACOS,
    headers: MACOS_HEADERS,
    compilers: { clang: clang(MACOS) },
    library: "libparts.dylib",
    execute: underLoader,
  },
];

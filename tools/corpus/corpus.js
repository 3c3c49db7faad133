// Real C programs, each linked with a workload into one module of LLVM IR text. The benchmark and the second-tier
// tests share them. Sources come from npm or from Debian by package name, and everything is cached in $RUCC_CORPUS.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { LLD, MACOS, MACOS_HEADERS, macosLauncher } from "../macos/tools.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const cache = process.env.RUCC_CORPUS ?? path.join(os.tmpdir(), "rucc-corpus");
const programs = JSON.parse(fs.readFileSync(path.join(here, "programs.json"), "utf8"));

export const PROGRAMS = Object.keys(programs);
/** Small programs in the styles that front ends emit, where most of the time is in a few loops. */
export const KERNELS = fs.readdirSync(path.join(here, "kernels")).flatMap((file) => file.match(/.*(?=\.c$)/) ?? []);
export const LINUX = "x86_64-unknown-linux-gnu";
export const WINDOWS = "x86_64-w64-windows-gnu";
export const AARCH64 = "aarch64-unknown-linux-gnu";
export const RISCV64 = "riscv64-unknown-linux-gnu";
/** By target, the command that links, any flags for clang, and what goes in front of an executable to run it. */
const TOOLS = {
  [LINUX]: { linker: ["cc"], runner: [] },
  [WINDOWS]: { linker: ["x86_64-w64-mingw32-gcc"], runner: ["env", "WINEDEBUG=-all", "wine"] },
  [AARCH64]: { linker: ["aarch64-linux-gnu-gcc"], runner: ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"] },
  [RISCV64]: { linker: ["riscv64-linux-gnu-gcc"], runner: ["qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"] },
  [MACOS]: {
    linker: LLD,
    libraries: [],
    flags: [...MACOS_HEADERS, "-idirafter", "/usr/include", "-DSQLITE_WITHOUT_ZONEMALLOC", "-DSQLITE_TEMP_STORE=3"],
    get runner() {
      return macosLauncher();
    },
  },
};
export const TARGETS = Object.keys(TOOLS);
export const FLAVOURS = {
  plain: ["-O0"],
  // What a front end gives when it leaves the optimising to its back end.
  raw: ["-O2", "-Xclang", "-disable-llvm-passes"],
  scalar: ["-O2", "-fno-vectorize", "-fno-slp-vectorize"],
  vector: ["-O2"],
  debug: ["-O1", "-g"],
};
export const OPTIMISED_FLAVOURS = ["scalar", "vector", "debug"];
export const RUCC = [process.execPath, path.join(here, "../../dist/cli.js")];

/** Runs a command to its end, and throws with its last words if it fails. */
export function run([program, ...args], cwd) {
  // Loading extra certificates slows every start of Node, and only npm needs them.
  const env = program === "npm" ? process.env : { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const start = performance.now();
  const { status, signal, error, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error(`${program}: ${error?.message ?? signal ?? `exit ${status}`}\n${stderr ?? ""}`);
  return { seconds: (performance.now() - start) / 1000, stdout, stderr };
}

/** The same, with the CPU time of all its threads and children, and its peak memory in MiB. */
export function measured(command, cwd) {
  const { seconds, stderr } = run(["time", "-f", "%U %S %M", ...command], cwd);
  const [user, system, memory] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { seconds, cpu: user + system, memory: memory / 1024 };
}

/** Links an object, and returns the executable. */
export function link(object, target = LINUX) {
  const executable = object.replace(/\.o$/, ".exe");
  const { linker, libraries = ["-lm"] } = TOOLS[target];
  run([...linker, object, ...libraries, "-o", executable]);
  return executable;
}

/** Runs an executable, under an emulator if need be. */
export function execute(executable, target = LINUX) {
  return run([...TOOLS[target].runner, executable]);
}

/** The program's IR file, and what clang's own build of that file prints. */
export function prepare(name, flavour, target = LINUX) {
  const stem = path.join(cache, target, `${name}.${flavour}`);
  if (!fs.existsSync(`${stem}.expected`)) build(name, flavour, target, stem);
  return { file: `${stem}.ll`, expected: fs.readFileSync(`${stem}.expected`, "utf8") };
}

function build(name, flavour, target, stem) {
  const { npm = [], debian, sources = [], flags = [] } = programs[name] ?? {};
  fs.mkdirSync(path.dirname(stem), { recursive: true });
  for (const spec of npm) unpack(spec);
  const clang = ["clang-19", `--target=${target}`, "-w", ...(TOOLS[target].flags ?? [])];
  const workloads = path.join(here, KERNELS.includes(name) ? "kernels" : "workloads");
  const parts = [path.join(workloads, `${name}.c`), ...sources.flatMap(cFiles)].map((file, index) => {
    const part = `${stem}.${index}.bc`;
    try {
      run([...clang, ...FLAVOURS[flavour], ...flags, `-I${workloads}`, "-c", "-emit-llvm", file, "-o", part], cache);
    } catch (cause) {
      throw new Error(`${name} needs Debian's ${["clang-19", "llvm-19", debian ?? []].flat().join(", ")}`, { cause });
    }
    return part;
  });
  run(["llvm-link-19", "-S", ...parts, "-o", `${stem}.ll`]);
  parts.forEach((part) => fs.rmSync(part));
  run([...clang, "-O0", "-c", `${stem}.ll`, "-o", `${stem}.o`]);
  fs.writeFileSync(`${stem}.expected`, execute(link(`${stem}.o`, target), target).stdout);
}

/** The flags and files that build a prepared program from C, in any folder. */
export function sourcesOf(name) {
  const { sources = [], flags = [] } = programs[name];
  const workloads = path.join(here, "workloads");
  const files = [path.join(workloads, `${name}.c`), ...sources.flatMap(cFiles)].map((file) =>
    path.resolve(cache, file),
  );
  return [
    ...flags.map((flag) => flag.replace(/^-I(.+)/, (_, dir) => `-I${path.resolve(cache, dir)}`)),
    `-I${workloads}`,
    ...files,
  ];
}

/** The folder that holds an npm package's files. */
export function unpack(spec, name = spec.slice(0, spec.lastIndexOf("@"))) {
  const folder = path.join(cache, name);
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(cache, { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-`);
  const archive = run(["npm", "pack", "--silent", spec], draft).stdout.trim();
  run(["tar", "xzf", archive], draft);
  fs.renameSync(path.join(draft, "package"), folder);
  fs.rmSync(draft, { recursive: true });
  return folder;
}

function cFiles(source) {
  if (source.endsWith(".c")) return [source];
  const names = fs.readdirSync(path.resolve(cache, source)).filter((name) => name.endsWith(".c"));
  return names.map((name) => path.join(source, name));
}

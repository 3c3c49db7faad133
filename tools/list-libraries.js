// Writes packages/object/src/libraries/: the names that each system's libraries offer, so that a link needs none of them.
//
//   node tools/list-libraries.js FOLDER
//
// FOLDER has these packages of conda-forge, each unpacked as NAME-VERSION: sysroot_linux-64 and sysroot_linux-aarch64 at
// 2.28 and 2.39, sysroot_linux-riscv64 at 2.39, and zig_impl_linux-64 at 0.15.2. It also needs Debian 12's llvm-19, wine64,
// gcc-mingw-w64-x86-64-win32, libgcc-s1, libgcc-s1-arm64-cross and libgcc-s1-riscv64-cross.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const [packages] = process.argv.slice(2);
const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28 });
const wrap = (words) =>
  `\`\n${words
    .join(" ")
    .replaceAll(/(.{1,119})( |$)/g, "$1\n")
    .replaceAll("${", "\\${")}\``;

function write(file, summary, signature, value) {
  const header = `/**\n * ${summary}\n * tools/list-libraries.js writes this file, and \`parseList\` reads it.\n */`;
  const text = `${header}\nexport function ${signature} {\n  return ${value};\n}\n`;
  fs.writeFileSync(path.join(import.meta.dirname, "../packages/object/src/libraries", file), text);
}

function writeLibraries(file, summary, name, lists) {
  const entries = Object.entries(lists).map(([library, words]) => `    "${library}": ${wrap(words)},\n`);
  write(file, summary, `${name}(): Record<string, string>`, `{\n${entries.join("")}  }`);
}

/** The definitions of an ELF library at their default versions. */
function elfSymbols(file) {
  const rows = run("llvm-readelf-19", "--dyn-syms", "--wide", file).matchAll(
    /: (\w+) +(\d+) (\w+) +\w+ +\w+ +\d+ (\w+)@@((?:GLIBC|GCC)_[\d.]+)$/gm,
  );
  return Array.from(rows, ([, address, size, type, name, version]) => ({ address, size, type, name, version }));
}

/** The oldest glibc that Node runs on has first say, so that a program needs a newer one only for a newer name. */
function listGlibc(folders, loader, libgcc, file, name, summary = "glibc 2.28") {
  const sonames = ["libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1", "libutil.so.1", loader];
  const sources = folders.flatMap((folder) => sonames.map((soname) => [soname, `${folder}/${soname}`]));
  const seen = new Set();
  const versions = {};
  for (const [index, [soname, source]] of [...sources, ["libgcc_s.so.1", libgcc]].entries()) {
    for (const { address, size, type, name, version } of elfSymbols(source)) {
      if (seen.has(name) || type === "TLS") continue;
      seen.add(name);
      // Variables of different files must not seem to be one.
      const word = type === "OBJECT" ? `${name}:${size}:${parseInt(address, 16) + index * 2 ** 24}` : name;
      ((versions[soname] ??= {})[version] ??= []).push(word);
    }
  }
  const byVersion = (lists) =>
    Object.keys(lists)
      .sort()
      .flatMap((version) => [`@${version}`, ...lists[version].sort()]);
  const lists = Object.fromEntries(Object.entries(versions).map(([soname, each]) => [soname, byVersion(each)]));
  writeLibraries(file, `${summary} and what was added up to 2.39, and libgcc 12.`, name, lists);
}

/** Only what both MinGW's import library and Wine's DLL have, as each lists some that Windows 10 lacks. */
function listDll(name) {
  const exported = new Set(
    run("llvm-readobj-19", "--coff-exports", `/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/${name}.dll`).match(
      /(?<=Name: )\w+/g,
    ),
  );
  const archive = `/usr/x86_64-w64-mingw32/lib/lib${name}.a`;
  const words = new Map();
  for (const member of run("llvm-objdump-19", "-t", "-s", "-j", ".idata$6", archive).split("file format")) {
    const symbol = / __imp_(\w+)$/m.exec(member)?.[1];
    const bytes = Array.from(member.matchAll(/^ [\da-f]{4} ((?:[\da-f]+ )+)/gm), ([, hex]) =>
      hex.replaceAll(" ", ""),
    ).join("");
    const imported = Buffer.from(bytes, "hex").toString("latin1", 2).split("\0")[0];
    // MinGW marks as data the functions that it must replace, such as those whose `long double` is not its own.
    const isFunction = new RegExp(` ${symbol}$`, "m").test(member);
    if (symbol !== undefined && exported.has(imported) && (isFunction || REPLACED_NEEDLESSLY.test(symbol)))
      words.set(symbol, symbol === imported ? symbol : `${symbol}=${imported}`);
  }
  for (const [alias, imported] of Object.entries(ALIASES))
    if (exported.has(imported)) words.set(alias, `${alias}=${imported}`);
  return [...words.values()]
    .filter((word) => !/^(_o_|_Cl|_ld|_Ld)/.test(word) && !isForLongDouble(word, exported))
    .sort();
}

const REPLACED_NEEDLESSLY = /^(?!_|[A-Z])|^_(assert|hypotf?|fpreset|copysign|logb|nextafter|scalb)$/;
const ALIASES = {
  ...{ time: "_time64", difftime: "_difftime64", gmtime: "_gmtime64", localtime: "_localtime64", mktime: "_mktime64" },
  ...{ ctime: "_ctime64", hypotf: "_hypotf", __mingw_strtod: "strtod", __strtod: "strtod", __mingw_strtof: "strtof" },
  ...{
    _setjmp: "__intrinsic_setjmp",
    _setjmpex: "__intrinsic_setjmpex",
    strcasecmp: "_stricmp",
    strncasecmp: "_strnicmp",
  },
};

function isForLongDouble(name, exported) {
  return (
    /told$|nexttoward|^_strtold|^_wcstold/.test(name) ||
    (name.endsWith("l") &&
      exported.has(`${name.slice(0, -1)}f`) &&
      exported.has(name.slice(0, -1)) &&
      !/^(strto|wcsto|ato|_wto)/.test(name))
  );
}

/** The parts of libSystem that are C's and POSIX's library, the loader and the compiler's runtime. */
function listLibSystem() {
  const parts =
    /\/lib(System\.B|compiler_rt|dyld|dispatch|unwind|commonCrypto|copyfile|system_(c|m|kernel|malloc|platform|pthread|info|blocks))\.dylib/;
  const text = fs.readFileSync(`${packages}/zig_impl_linux-64-0.15.2/lib/zig/libc/darwin/libSystem.tbd`, "utf8");
  const documents = text
    .split(/^--- /m)
    .filter((document) => parts.test(/^install-name:.*/m.exec(document)?.[0] ?? ""));
  const lists = documents.flatMap((document) => [
    ...document.matchAll(/targets: *\[[^\]]*arm64e?-macos[^\]]*\]\s*symbols: *\[([^\]]*)/g),
  ]);
  const names = lists.flatMap(([, list]) => list.match(/(?<=[\s']_)[\w$]+/g) ?? []);
  write(
    "macos.ts",
    "libSystem, as the SDK of macOS 15 has it.",
    "libSystem(): string",
    wrap([...new Set(names)].sort()),
  );
}

const sysroot = (platform, arch, release) =>
  `${packages}/sysroot_${platform}-${release}/${arch}-conda-linux-gnu/sysroot/lib64`;

listGlibc(
  ["2.28", "2.39"].map((release) => sysroot("linux-64", "x86_64", release)),
  "ld-linux-x86-64.so.2",
  "/usr/lib/x86_64-linux-gnu/libgcc_s.so.1",
  "linux-x86_64.ts",
  "glibcForX86_64",
);
listGlibc(
  ["2.28", "2.39"].map((release) => sysroot("linux-aarch64", "aarch64", release)),
  "ld-linux-aarch64.so.1",
  "/usr/aarch64-linux-gnu/lib/libgcc_s.so.1",
  "linux-aarch64.ts",
  "glibcForAarch64",
);
listGlibc(
  ["/usr/riscv64-linux-gnu/lib", sysroot("linux-riscv64", "riscv64", "2.39")],
  "ld-linux-riscv64-lp64d.so.1",
  "/usr/riscv64-linux-gnu/lib/libgcc_s.so.1",
  "linux-riscv64.ts",
  "glibcForRiscv64",
  "glibc 2.36",
);
writeLibraries(
  "windows.ts",
  "The Universal C Runtime, with the POSIX names that MinGW gives, and the kernel's library.",
  "windowsLibraries",
  {
    "ucrtbase.dll": listDll("ucrtbase"),
    "kernel32.dll": listDll("kernel32"),
  },
);
listLibSystem();

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { Source } from "@rucc/base";
import { main } from "@rucc/driver";
import { compileModule } from "@rucc/driver/internal";
import { parseModule } from "@rucc/ir";
import * as portable from "@rucc/module";
import { chooseTarget, ModuleCompiler } from "@rucc/module/internal";
import { linkExecutable } from "@rucc/object";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { IN_ORDER, usingMarks } from "./marks.ts";
import { run, scratchFolder } from "./native.ts";

const folder = scratchFolder();
const at = (file) => path.join(folder, file);
const env = { ...process.env, LD_LIBRARY_PATH: folder };

/** Every input can print a number with @show. */
const PRELUDE = `declare func @printf(ptr, ...) -> i32
private const @format = { "%d \\00" }
internal func @show(i32) { b(%n: i32): call @printf(@format, %n)\n return }
`;
const func = (header, ...lines) => `${header} {\nentry:\n${lines.join("\n")}\n}\n`;
const mainOf = (...lines) => func("func @main() -> i32", ...lines, "return 0");
const showing = (header, number) => func(header, `call @show(${number})`, "return");
let values = 0;
const show = (operation) => `%v${++values} = ${operation}\ncall @show(%v${values})`;

/** Runs the command on these texts, and returns what it says. */
function rucc(texts, ...flags) {
  const files = texts.map((text, index) => {
    fs.writeFileSync(at(`input${index}.rir`), PRELUDE + text);
    return at(`input${index}.rir`);
  });
  let said = "";
  const spy = vi.spyOn(process.stderr, "write").mockImplementation((text) => Boolean((said += text)));
  fs.rmSync(at("program"), { force: true });
  main([...files, "-o", at("program"), `-L${folder}`, ...flags]);
  spy.mockRestore();
  return said.replaceAll(`${folder}/`, "");
}

function output(texts, ...flags) {
  expect(rucc(texts, ...flags)).toBe("");
  return run([at("program")], { env }).trim();
}

/** Links with both linkers, leaving rucc's program behind. */
function expectFromBoth(expected, texts, ...flags) {
  for (const linker of ["cc", "rucc"]) expect(output(texts, `--linker=${linker}`, ...flags), linker).toBe(expected);
}

const readelf = (flag) => run(["readelf", "-W", flag, at("program")]);
const needed = () => [...readelf("-d").matchAll(/NEEDED.*\[(.*)\]/g)].map((match) => match[1]);

function gcc(text, ...flags) {
  run(["gcc", "-fPIC", "-x", "c", "-", ...flags], { cwd: folder, input: text });
}

beforeAll(() => {
  const source = path.join(import.meta.dirname, "executables/library");
  const flags = ["-shared", `-Wl,--version-script=${source}.map,-soname=libtest.so.1`, "-o", "libtest.so.1"];
  gcc(fs.readFileSync(`${source}.c`), ...flags);
  fs.symlinkSync("libtest.so.1", at("libtest.so"));
});

describe("symbols", () => {
  test("a strong definition beats a common one, which beats a weak one, and the first weak one wins", () => {
    const first = `weak data @a = { i32 1 }\ncommon data @b = { zero 4 }\nweak data @c = { i32 1 }
      weak data @d = { i32 4 }\ninternal data @e = { i32 5 }\ndeclare data @second\n`;
    const second = `data @a = { i32 2, 6 }\ndata @b = { i32 3 }\ncommon data @c = { zero 4 }
      weak data @d = { i32 9 }\ndata @e = { i32 9 }\nalias data @second = @a + 4\n`;
    const loads = ["a", "b", "c", "d", "e", "second"].map((name) => show(`load i32 @${name}`));
    expectFromBoth("2 3 0 4 5 6", [first + mainOf(...loads), second]);
  });

  test("common data gets its largest size and alignment", () => {
    const lines = [
      "store i32 -1, @big + 60",
      show("load i32 @after"),
      "%n = bitcast @big to i64",
      "%low = and %n, 255",
    ];
    const first = `common data @before = { zero 1 }\ncommon data @big = { zero 4 }\ncommon data @after align 4 = { zero 64 }\n`;
    const second = "common data @big align 256 = { zero 64 }";
    expectFromBoth("0 0", [first + mainOf(...lines, show("trunc %low to i32")), second]);
    expect(readelf("-s")).toMatch(/ 64 OBJECT .* big\n/);
  });

  test("an absent weak symbol is null, in code and in data", () => {
    const text = `declare weak func @absent()\ndata @held = { ptr @absent }\n`;
    const lines = ["%n = bitcast @absent to i64", show("trunc %n to i32"), show("load i32 @held")];
    expectFromBoth("0 0", [text + func("func @unused()", "call @absent()", "return") + mainOf(...lines)]);
  });

  test("a named section gathers every input's part between its bounds", () => {
    const text = `declare data @__start_list\ndeclare data @__stop_list\ndata @a section "list" = { i32 1 }\n`;
    const lines = [show("load i32 @__start_list"), show("load i32 @__stop_list - 4")];
    expectFromBoth("1 2", [text + mainOf(...lines), 'data @b section "list" = { i32 2 }']);
  });

  test("constructors, exit handlers and destructors run in order", () => {
    const hook = (kind, number, priority = "") =>
      `${showing(`internal func @f${number}()`, number)}${kind} @f${number} ${priority && `priority ${priority}`}\n`;
    const first = hook("constructor", 3) + hook("constructor", 2, 1000) + hook("destructor", 9, 200);
    const second = hook("constructor", 4) + hook("constructor", 1, 200) + hook("destructor", 7);
    const program = `declare func @atexit(ptr) -> i32\n${showing("func @last()", 6)}${hook("destructor", 8, 1000)}`;
    expectFromBoth("1 2 3 4 5 6 7 8 9", [first, second, program + mainOf("call @atexit(@last)", "call @show(5)")]);
  });

  test("handlers for fork and quick_exit are called", () => {
    const imports = `declare func @pthread_atfork(ptr, ptr, ptr) -> i32\ndeclare func @at_quick_exit(ptr) -> i32
      declare func @fork() -> i32\ndeclare func @wait(ptr) -> i32\ndeclare func @quick_exit(i32)
      declare func @fflush(ptr) -> i32\n`;
    const handlers = [1, 2, 3].map((n) => showing(`func @f${n}()`, n)).join("");
    const flush = func("func @flush()", "call @fflush(0)", "return");
    const lines = ["@pthread_atfork(@f1, @f2, @f3)", "@at_quick_exit(@flush)", "@fork()", "@wait(0)", "@quick_exit(0)"];
    expectFromBoth("1 3 1 2", [imports + handlers + flush + mainOf(...lines.map((line) => `call ${line}`))]);
  });

  test("a program may define a helper itself, and f128 comes from libgcc_s", () => {
    const own = "func @__udivti3(i128, i128) -> i128 { b(%a: i128, %b: i128): return 9 }\n";
    const data = "data @n = { i128 -84, 2 }\n";
    const lines = ["%a = load i128 @n", "%b = load i128 @n + 16", "%s = sdiv %a, %b", "%u = udiv %a, %b"];
    const quad = ["%q = sitof %s to f128", "%square = fmul %q, %q", show("ftosi %square to i32")];
    const text = data + mainOf(...lines, show("trunc %s to i32"), show("trunc %u to i32"), ...quad);
    expect(output([text, own])).toBe("-42 9 1764");
    expect(needed()).toEqual(["libc.so.6", "libgcc_s.so.1"]);
  });
});

describe("imports", () => {
  const ANSWER = `declare func @answer() -> i32\n${mainOf(show("call @answer()"))}`;

  test("a function is bound at its default version, and only needed libraries are named", () => {
    expectFromBoth("42", [ANSWER], "-ltest", "-lm", "-lpthread", "-ldl", "-lrt", "-pthread");
    expect(readelf("--dyn-syms")).toContain("answer@NEW");
    expect(needed()).toEqual(["libtest.so.1", "libc.so.6"]);
  });

  test.each(["", "dso_local"])("%s data and functions are the same ones that the library sees", (near) => {
    const text = `declare ${near} data @counter\ndeclare ${near} func @bump() -> i32\ndeclare func @is_bump(ptr) -> i32
      const @held = { ptr @bump, @counter }\n`;
    const direct = [show("call @bump()"), show("load i32 @counter"), show("call @is_bump(@bump)")];
    const held = ["%f = load ptr @held", "%p = load ptr @held + 8", show("call @is_bump(%f)"), show("load i32 %p")];
    expect(output([text + mainOf(...direct, ...held)], "-ltest")).toBe("14 6 1 1 6");
    expect(readelf("-r").includes("R_X86_64_COPY")).toBe(near !== "");
  });

  test.each([
    ["data and zeros", "thread_local data @own = { i32 3 }\nthread_local data @zeros align 4096 = { zero 12 }", 3],
    ["zeros alone", "thread_local data @own = { zero 4 }\nthread_local data @zeros align 64 = { zero 9000 }", 0],
  ])("each thread has its own thread-locals: %s", (_, data, first) => {
    const names = ["own", "zeros", "per_thread"];
    const imports = `declare thread_local data @own\ndeclare thread_local data @zeros
      declare thread_local data @per_thread\ndeclare func @in_thread(ptr)\n`;
    const lines = names.flatMap((name) => [show(`load i32 @${name}`), `store i32 9, @${name}`]);
    const aligned = ["%n = bitcast @zeros to i64", "%low = and %n, 63", show("trunc %low to i32")];
    const text = imports + func("func @visit()", ...lines, ...aligned, "return");
    const program = text + mainOf("call @visit()", "call @in_thread(@visit)", "call @visit()");
    expectFromBoth(`${first} 0 7 0 ${first} 0 7 0 9 9 9 0`, [program, data], "-ltest");
  });

  test("a library finds the program's definitions, and libc uses its malloc", () => {
    const text = `declare func @call_program() -> i32\ndeclare func @strdup(ptr) -> ptr\ndeclare func @sbrk(i64) -> ptr
      data @asked = { i64 0 }\n${func("func @from_program() -> i32", "return 8")}
      func @malloc(i64) -> ptr { b(%size: i64): store %size, @asked\n %p = call @sbrk(%size)\n return %p }
      func @free(ptr) { b(%p: ptr): return }\n`;
    const lines = ["call @strdup(@format)", show("load i32 @asked"), show("call @call_program()")];
    expectFromBoth("4 8", [text + mainOf(...lines)], "-ltest");
  });

  test("-rdynamic lets dlsym find what is not hidden", () => {
    const text = `declare func @dlsym(ptr, ptr) -> ptr\ndata @seen = { "seen\\00" }\nhidden data @unseen = { "unseen\\00" }\n`;
    const finds = (name) => `%${name} = call @dlsym(0, @${name})\n%is_${name} = icmp eq %${name}, @${name}`;
    const lines = ["seen", "unseen"].flatMap((name) => [finds(name), show(`zext %is_${name} to i32`)]);
    expectFromBoth("1 0", [text + mainOf(...lines)], "-rdynamic");
    expectFromBoth("0 0", [text + mainOf(...lines)]);
  });

  test("a library is found without development files, through a script, by its file's name and as an input", () => {
    fs.copyFileSync(at("libtest.so.1"), at("libbare.so.10"));
    fs.writeFileSync(at("libbare.so.9"), "an older version");
    fs.writeFileSync(at("libscript.so"), "/* INPUT(no) */ OUTPUT_FORMAT(elf64)\nGROUP ( -lm AS_NEEDED(libtest.so.1) )");
    for (const flag of ["-lbare", "-lscript", "-l:libtest.so.1", at("libtest.so.1")])
      expect(output([ANSWER], "--linker=rucc", flag), flag).toBe("42");
  });

  test.each(["gnu", "sysv"])("names are told apart in a library with a %s hash table", (style) => {
    // All four of these have one GNU hash.
    const [first, second, wanted, absent] = ["abab", "abbA", "bAab", "bAbA"];
    const source = `int ${wanted}(void); int ${first}(void) { return 1; } int ${second}(void) { return ${wanted}(); }`;
    gcc(source, "-shared", `-Wl,--hash-style=${style}`, "-o", "libhash.so");
    const calling = (...names) =>
      func(`func @${wanted}() -> i32`, "return 2") +
      names.map((name) => `declare func @${name}() -> i32\n`).join("") +
      mainOf(...names.map((name) => show(`call @${name}()`)));
    expectFromBoth("1 2", [calling(first, second)], "-lhash");
    expect(rucc([calling(absent)], "-lhash")).toContain(`@${absent} is not defined`);
  });

  test("a library that does not name what it needs gets it from the program", () => {
    gcc("int bump(void); int relay(void) { return 3 * bump(); }", "-shared", "-o", "librelay.so");
    expect(output([ANSWER.replaceAll("answer", "relay")], "-lrelay", "-ltest")).toBe("42");
    expect(needed()).toEqual(["librelay.so", "libtest.so.1", "libc.so.6"]);
  });

  test("objects, archives and linker flags go to cc", () => {
    gcc("int answer(void) { return 3; }", "-c", "-o", "three.o");
    run(["ar", "rc", "libthree.a", "three.o"], { cwd: folder });
    for (const flags of [[at("three.o")], ["-lthree"], ["-lthree", "-static"]])
      expect(output([ANSWER], ...flags)).toBe("3");
    expect(output([ANSWER], "-ltest", "-Wl,-z,now")).toBe("42");
    expect(output([ANSWER], "-lthree", "--linker=rucc")).toBe("3");
  });

  test("compileModule finds libraries under Node, takes bytes anywhere, and always gives the same bytes", () => {
    const module = parseModule(new Source("answer.rir", PRELUDE + ANSWER));
    const bytes = compileModule(module, { emit: "executable", libraries: ["test"], libraryFolders: [folder] });
    const libc = run(["gcc", "-print-file-name=libc.so.6"]).trim();
    const libraries = [at("libtest.so"), libc].map((name) => ({ name, bytes: fs.readFileSync(name) }));
    expect(portable.compileModule(module, { emit: "executable", libraries: libraries.slice(0, 1) })).toEqual(bytes);
    const withLibc = portable.compileModule(module, { emit: "executable", libraries });
    fs.writeFileSync(at("with-libc"), withLibc, { mode: 0o755 });
    expect(run([at("with-libc")], { env }).trim()).toBe("42");
    expect(output([ANSWER], "-ltest")).toBe("42");
    expect(fs.readFileSync(at("program")).equals(bytes)).toBe(true);
    expect(() => portable.compileModule(module, { emit: "executable" })).toThrow("@answer is not defined");
    expect(() => compileModule(module, { emit: "executable", target: "x86_64-linux-musl" })).toThrow(
      /does not link for x86_64-linux-musl/,
    );
  });
});

describe("what libraries need", () => {
  const ASK = `declare func @ask() -> i32\n${mainOf(show("call @ask()"))}`;
  const library = (name, text, ...flags) => gcc(text, "-shared", "-L.", ...flags, "-o", `lib${name}.so`);
  const expectBothRefuse = (message, texts, ...flags) => {
    expect(rucc(texts, "--linker=cc", ...flags)).not.toBe("");
    expect(rucc(texts, "--linker=rucc", ...flags)).toMatch(message);
    expect(fs.existsSync(at("program"))).toBe(false);
  };

  test("a library that is three steps away gets the program's definitions, and gives it weak ones", () => {
    fs.mkdirSync(at("far"));
    const deepest = "int setting = 1, optional = 30, hook(void); int deepest(void) { return setting + hook(); }";
    gcc(deepest, "-shared", "-o", "far/libdeepest.so");
    const beside = ["-Wl,-rpath,$ORIGIN/far", "-Lfar", "-ldeepest"];
    library("middle", "int deepest(void); int middle(void) { return deepest(); }", ...beside);
    library("near", "int middle(void); int ask(void) { return middle(); }", "-Wl,-rpath,$ORIGIN", "-lmiddle");
    const own = `data @setting = { i32 2 }\n${func("func @hook() -> i32", "return 10")}declare weak data @optional\n`;
    const text = `declare func @ask() -> i32\n${own}${mainOf(show("call @ask()"), show("load i32 @optional"))}`;
    expectFromBoth("12 30", [text], "-lnear");
    expect(needed()).toEqual(["libnear.so", "libc.so.6"]);
    expectBothRefuse(/libdeepest.so needs @hook, which is not defined/, [ASK], "-lnear");
  });

  test("a name that is undefined, hidden or in a library that is gone is refused, unless it is weak", () => {
    const asking = (attribute) => `${attribute} int lost(void); int ask(void) { return lost ? lost() : 5; }`;
    library("weak", asking("__attribute__((weak))"));
    expectFromBoth("5", [ASK], "-lweak");
    library("strong", asking(""));
    expectBothRefuse(/libstrong.so needs @lost, which is not defined/, [ASK], "-lstrong");
    const hidden = func("hidden func @lost() -> i32", "return 1");
    expectBothRefuse(/@lost is hidden, but libstrong.so needs it/, [hidden + ASK], "-lstrong");
    library("gone", "int lost(void) { return 1; }");
    library("orphan", asking(""), "-lgone");
    fs.rmSync(at("libgone.so"));
    expectBothRefuse(/needs @lost.*also needs libgone.so, which cannot be found/, [ASK], "-lorphan");
  });

  test("a version that is no longer the default serves, and one that is gone does not", () => {
    const build = (script, text) => {
      fs.writeFileSync(at("versions.map"), script);
      library("versions", text, "-Wl,--version-script=versions.map");
    };
    build("ONE { old; };", "int old(void) { return 1; }");
    library("user", "int old(void); int ask(void) { return old(); }", "-Wl,-rpath,$ORIGIN", "-lversions");
    build("ONE { old; };", 'int kept(void) { return 2; } __asm__(".symver kept, old@ONE");');
    expectFromBoth("2", [ASK], "-luser");
    build("TWO { old; };", "int old(void) { return 3; }");
    expectBothRefuse(/needs @old at version ONE/, [ASK], "-luser");
  });

  test("a library is given the bounds of the program's data, as a garbage collector needs", () => {
    const text = `extern char __data_start[], data_start[] __attribute__((weak)), _end[], __start_roots[], __stop_roots[];
      int within(char *p) { return (__data_start <= p && p < _end) + (data_start == __data_start) + (__stop_roots - __start_roots); }`;
    library("collector", text);
    const data = 'data @one = { i32 1 }\ndata @none = { zero 4 }\nexternal data @root section "roots" = { zero 10 }\n';
    const lines = ["one", "none", "root", "format"].map((name) => show(`call @within(@${name})`));
    expectFromBoth("12 12 12 11", [`declare func @within(ptr) -> i32\n${data}${mainOf(...lines)}`], "-lcollector");
  });

  test("an executable is not a library", () => {
    gcc("int ask(void) { return 1; } int main(void) {}", "-pie", "-rdynamic", "-o", "libprogram.so");
    expectBothRefuse(/libprogram.so is an executable/, [ASK], "-lprogram");
  });
});

describe("sections", () => {
  test.each(["cc", "rucc"])("the marks of the linker %s are defined, and in order", (linker) => {
    const others = ["etext", "_etext", "data_start", "edata", "end", "_DYNAMIC", "__GNU_EH_FRAME_HDR", "__tdata_start"];
    fs.writeFileSync(at("marks.rir"), usingMarks(others));
    expect(main([at("marks.rir"), `--linker=${linker}`, "-o", at("marks")])).toBe(0);
    expect(run([at("marks")])).toBe(IN_ORDER);
  });

  test.each([[[]], [["-g", "-ffunction-sections", "-fdata-sections"]]])("one copy of a group is kept %j", (flags) => {
    const copy = (number) => `declare func @backtrace(ptr, i32) -> i32\ndeclare func @lost${number}()
      weak comdat(@group) data @entry section "entries" = { i32 ${number} }
      internal data @frames align 8 = { zero 256 }
      ${func("weak comdat(@group) func @depth() -> i32", `call @lost${number}()`, "%n = call @backtrace(@frames, 2)", "return %n")}
      ${showing("internal comdat(@group) func @start()", number)}constructor @start group(@group)\n`;
    const bounds = [
      "%a = bitcast @__start_entries to i64",
      "%b = bitcast @__stop_entries to i64",
      "%size = sub %b, %a",
    ];
    const lines = [...bounds, show("trunc %size to i32"), show("load i32 @entry"), show("call @depth()")];
    const rest = `declare data @__start_entries\ndeclare data @__stop_entries\n${func("func @lost1()", "return")}`;
    expectFromBoth("1 4 1 2", [copy(1), copy(2) + rest + mainOf(...lines)], ...flags);
    expect(readelf("-S")).not.toMatch(/\.(text|data|bss|rodata)\.(?!rel\.ro )/);
    expect(spawnSync("readelf", ["-aw", at("program")], { encoding: "utf8" }).stderr).toBe("");
  });

  test("a named section is read-only unless some input puts a variable there", () => {
    const writing = `const @fixed section "mine" = { i32 1 }\n${mainOf("volatile_store i32 2, @fixed")}`;
    for (const linker of ["--linker=cc", "--linker=rucc"]) {
      expect(rucc([writing], linker)).toBe("");
      expect(spawnSync(at("program")).signal).toBe("SIGSEGV");
    }
    const using = `data @free section "mine" = { i32 1 }\n${mainOf("volatile_store i32 2, @free", show("load i32 @free"))}`;
    const constant = 'const @fixed section "mine" = { i32 1 }';
    expectFromBoth("2", [using, constant]);
    expectFromBoth("2", [constant, using]);
  });

  test("each note has a segment", () => {
    const note = (name) => `const @${name} align 4 section ".note.${name}" = { i32 4, 0, 1, "${name}\\00" }\n`;
    expect(output([note("abc") + note("xyz") + mainOf()], "--linker=rucc")).toBe("");
    expect(readelf("-l").match(/^ +NOTE /gm)).toHaveLength(2);
    expect(readelf("-n")).toMatch(/^ +abc [^]*^ +xyz /m);
  });

  test("padding counts towards the size of the file", () => {
    const aligned = (name) => `retained data @${name} align ${2 ** 30} = { i8 1 }\n`;
    expect(rucc([aligned("a") + mainOf(), aligned("b"), aligned("c")])).toMatch(/over 2 GiB/);
  });

  test("an object that was compiled for a shared library links too", () => {
    const text = `${PRELUDE}weak thread_local data @each = { i32 7 }\n${mainOf(show("load i32 @each"))}`;
    const module = parseModule(new Source("each.rir", text));
    const object = new ModuleCompiler(module, chooseTarget(module, undefined), {}).object();
    fs.writeFileSync(at("dynamic"), linkExecutable([object]), { mode: 0o755 });
    expect(run([at("dynamic")])).toBe("7 ");
  });
});

describe("the image", () => {
  test("backtrace() walks through every input to the start", () => {
    const trace = func("func @inner()", show("call @backtrace(@frames, 32)"), "return");
    const second = `declare func @backtrace(ptr, i32) -> i32\ndata @frames align 8 = { zero 256 }\n${trace}`;
    const first = `declare func @inner()\n${mainOf("call @inner()")}`;
    expectFromBoth(output([first, second], "--linker=cc"), [first, second]);
    expect(Number(output([first, second]))).toBeGreaterThan(3);
  });

  test("relocated constants cannot be written, nothing writable can be run, and readelf finds no fault", () => {
    expect(rucc([`const @table = { ptr @main }\n${mainOf("volatile_store i64 0, @table")}`])).toBe("");
    expect(spawnSync(at("program")).signal).toBe("SIGSEGV");
    expect(readelf("-l")).toMatch(/GNU_STACK.* RW /);
    expect(readelf("-l")).not.toContain("RWE");
    expect(spawnSync("readelf", ["-aw", at("program")], { encoding: "utf8" }).stderr).toBe("");
  });

  test("gigabytes of zeros take no room in the file", () => {
    const text = "data @huge = { zero 3000000000 }\ndata @beyond = { zero 4 }\n";
    const lines = ["%p = ptradd @huge, 2999999996", "store i32 7, %p", show("load i32 %p"), show("load i32 @beyond")];
    expect(output([text + mainOf(...lines)])).toBe("7 0");
    expect(fs.statSync(at("program")).size).toBeLessThan(20_000);
  });
});

describe("a link that cannot be made is refused with the cause", () => {
  const reading = (declaration, name) => `${declaration} @${name}\n${mainOf(show(`load i32 @${name}`))}`;

  test.each([
    [[reading("declare data", "lost")], /^input0.rir:5:\d+: error: @lost is not defined in the program or in its/],
    [
      [`declare data @a\ndeclare data @b\nretained data @p = { ptr @a, @b }\n${mainOf()}`],
      /@a is not defined .*; nor is @b\n/,
    ],
    [[reading("declare data", "retired")], /@retired is not defined/],
    [[reading("declare hidden data", "counter")], /@counter is not defined in the program, where a hidden/],
    [[""], /^rucc: error: @main is not defined/],
    [[mainOf(), mainOf()], /^input1.rir:5:\d+: error: @main is defined twice, first at input0.rir:5\n/],
    [[reading("declare data", "per_thread")], /@per_thread is thread-local, but is not used as such/],
    [[reading("declare thread_local data", "counter")], /@counter is not thread-local, but is used as such/],
    [[reading("declare dso_local data", "guarded")], /libtest.so defines it as protected; remove dso_local/],
    [
      [`data @huge = { zero 3000000000 }\ninternal data @far = { zero 4 }\n${mainOf(show("load i32 @far"))}`],
      /@far is too far/,
    ],
    [[`retained data @p section ".text" = { ptr @main }\n${mainOf()}`], /@main has its address in section .text/],
    [[`data @p section ".ctors" = { ptr @main }\n${mainOf()}`], /does not run section .ctors/],
  ])("case %#", (texts, message) => {
    expect(rucc(texts, "-ltest", "--linker=rucc")).toMatch(message);
    expect(fs.existsSync(at("program"))).toBe(false);
  });

  test("a library that is missing, foreign or damaged", () => {
    expect(rucc([mainOf()], "-lnone")).toMatch(/cannot find the library none: there is no libnone.so or libnone.a/);
    fs.writeFileSync(at("libtext.so"), "hello");
    expect(rucc([mainOf()], "-ltext")).toMatch(/libtext.so is not an object, an archive or a shared library/);
    fs.writeFileSync(at("libcut.so"), fs.readFileSync(at("libtest.so")).subarray(0, 5000));
    expect(rucc([mainOf()], "-lcut")).toMatch(/libcut.so is cut short or damaged/);
  });
});

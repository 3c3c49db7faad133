/** `rucc --server` does what `rucc` does. Each test has servers of its own, in its own folder for temporary files. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import v8 from "node:v8";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { serversIn } from "../../../tools/corpus/server.js";
import { ROOT, RUCC, run, scratchFolder } from "./native.ts";

const scratch = scratchFolder();
const GCD = fs.readFileSync(path.join(ROOT, "examples/gcd.rir"), "utf8");
/** The server reads a file of this size itself. */
const LARGE = GCD + "\n".repeat(100_000);
let folder;
const at = (...parts) => path.join(folder, ...parts);
const registry = () => at(`rucc-server-${process.geteuid()}`);
const pids = () => serversIn(folder).map(({ pid }) => pid);
const isRunning = (pid) => fs.existsSync(`/proc/${pid}/cwd`);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const settings = ({ env, ...more } = {}) => ({ cwd: folder, env: { ...process.env, TMPDIR: folder, ...env }, ...more });

function rucc(args, options, [node, cli] = RUCC) {
  const { status, stdout, stderr } = spawnSync(node, [cli, ...args], { encoding: "latin1", ...settings(options) });
  return { status, stdout, stderr };
}

/** A client that is still running. */
function client(args) {
  const child = spawn(RUCC[0], [RUCC[1], "--server", ...args], settings());
  let stdout = "";
  child.stdout.setEncoding("latin1").on("data", (text) => (stdout += text));
  return { child, outcome: once(child, "close").then(([status]) => ({ status, stdout })) };
}

const ASSEMBLE = ["-S", "gcd.rir", "-o", "-"];
const warm = (options) => rucc(["--server", ...ASSEMBLE], options);

beforeEach(() => {
  folder = fs.mkdtempSync(path.join(scratch, "u"));
  fs.writeFileSync(at("gcd.rir"), GCD);
});
afterEach(() => rucc(["--stop-server"]));

test("output, messages and status are those of the command, from one server", () => {
  fs.writeFileSync(at("large.rir"), LARGE);
  fs.writeFileSync(at("bad.rir"), "func @f() {\nentry:\n  nonsense\n}");
  fs.writeFileSync(at("warns.c"), "#warning mind\nint main(void) { return VALUE; }");
  const commands = [
    [0, "-O2", "-g", "-c", "gcd.rir", "-o", "-"],
    [0, "-g", "-S", "large.rir", "-o", "-"],
    [0, "--target=arm64-apple-macos", "-c", "gcd.rir", "-o", "-"],
    [0, "-DVALUE=3", "-S", "warns.c", "-o", "-"],
    [0, "-x", "rir", "-S", "-", "-o", "-"],
    [0, "--help"],
    [0, "--version"],
    [0, "run", "gcd.rir"],
    [1, "-c", "warns.c"],
    [1, "-c", "bad.rir"],
    [1, "-c", "missing.rir"],
    [1, "-c", "gcd.rir", "-o", "gcd.rir"],
    [1, "-c", "gcd.rir", "-o", "no/such/folder.o"],
    [1, "--no-such-flag"],
    [1],
  ];
  warm();
  const first = pids();
  for (const [status, ...args] of commands) {
    const expected = rucc(args, { input: GCD });
    expect(expected.status, `${args}: ${expected.stderr}`).toBe(status);
    expect(rucc(["--server", ...args], { input: GCD })).toEqual(expected);
  }
  expect(first).toHaveLength(1);
  expect(pids()).toEqual(first);
});

test("it takes the client's folder and environment, and keeps no result", () => {
  warm();
  for (const value of [3, 4]) {
    const cwd = at(`${value}`);
    fs.mkdirSync(path.join(cwd, "include"), { recursive: true });
    fs.writeFileSync(path.join(cwd, "include/value.h"), `#define VALUE ${value}`);
    fs.writeFileSync(path.join(cwd, "main.c"), "#include <value.h>\nint main(void) { return VALUE; }");
    expect(rucc(["--server", "main.c"], { cwd, env: { CPATH: "include" } }).stderr).toBe("");
    expect(spawnSync(path.join(cwd, "a.out")).status).toBe(value);
  }
  for (const name of ["one", "two"]) {
    fs.writeFileSync(at("gcd.rir"), LARGE.replaceAll("@gcd", `@${name}`));
    expect(warm().stdout).toContain(`${name}:`);
  }
});

test("make -j builds with it, and one server is left", async () => {
  const names = Array.from({ length: 6 }, (_, index) => `part${index}`);
  for (const [index, name] of names.entries())
    fs.writeFileSync(at(`${name}.c`), `int ${name}(void) { return ${index}; }`);
  const declarations = names.map((name) => `int ${name}(void);`).join("");
  fs.writeFileSync(at("main.c"), `${declarations} int main(void) { return ${names.join("() + ")}(); }`);
  fs.writeFileSync(at("Makefile"), `main: main.o ${names.join(".o ")}.o`);
  run(["make", "-j", `CC=${RUCC.join(" ")} --server`], settings());
  expect(spawnSync(at("main")).status).toBe(15);
  await eventually(() => expect(pids()).toHaveLength(1));
});

test("a server that is killed in a compile costs only time", async () => {
  const { stdout } = warm();
  const [pid] = pids();
  run(["mkfifo", at("pipe.rir")]);
  const { outcome } = client(["-S", "pipe.rir", "-o", "-"]);
  // The pipe opens once the server has asked for it, and can be read only once.
  const pipe = await fs.promises.open(at("pipe.rir"), "w");
  process.kill(pid, "SIGKILL");
  await pipe.writeFile(GCD);
  await pipe.close();
  expect(await outcome).toEqual({ status: 0, stdout: stdout.replaceAll("gcd.rir", "pipe.rir") });
  expect(warm().stdout).toBe(stdout);
  expect(pids()).toHaveLength(1);
  expect(pids()).not.toContain(pid);
});

test("a client that waits holds up no other, and one that is killed leaves the server working", async () => {
  const expected = warm();
  const before = pids();
  run(["mkfifo", at("pipe.rir")]);
  const { child, outcome } = client(["-S", "pipe.rir", "-o", "-"]);
  const pipe = await fs.promises.open(at("pipe.rir"), "w");
  expect(warm()).toEqual(expected);
  child.kill("SIGKILL");
  await Promise.all([outcome, pipe.close()]);
  expect([warm(), pids()]).toEqual([expected, before]);
});

test.each([
  ["when it is told to", {}, () => rucc(["--stop-server"])],
  ["when it is idle", { RUCC_SERVER_IDLE: "2" }, () => {}],
])("it ends %s, and leaves no file", async (_, env, act) => {
  warm({ env });
  const [pid] = pids();
  expect(isRunning(pid)).toBe(true);
  act();
  await eventually(() => expect([isRunning(pid), fs.readdirSync(registry())]).toEqual([false, []]));
});

test("another build of rucc has its own server", () => {
  fs.cpSync(path.join(ROOT, "dist"), at("dist"), { recursive: true, filter: (file) => !file.endsWith("types") });
  const help = () => rucc(["--server", "--help"], {}, [RUCC[0], at("dist/cli.js")]).stdout;
  expect(help()).toContain("As for cc:");
  const file = at("dist/command.js");
  fs.writeFileSync(file, fs.readFileSync(file, "latin1").replace("As for cc:", "AS FOR CC:"), "latin1");
  expect(help()).toContain("AS FOR CC:");
  expect(pids()).toHaveLength(2);
});

test("its folder is the user's alone, and one that is not is never used", () => {
  fs.mkdirSync(registry(), { mode: 0o755 });
  expect(warm()).toEqual(rucc(ASSEMBLE));
  expect(fs.readdirSync(registry())).toEqual([]);
  fs.rmdirSync(registry());
  warm();
  expect([fs.statSync(registry()).mode & 0o777, pids().length]).toEqual([0o700, 1]);
});

test("a connection that does not know the greeting gets nothing", async () => {
  warm();
  const [{ name, pid }] = serversIn(folder);
  const socket = net.connect(path.join(registry(), name));
  const heard = [];
  for (const frame of [Buffer.from("hello"), v8.serialize("stop")])
    socket.write(Buffer.concat([Buffer.from(Uint32Array.of(frame.length).buffer), frame]));
  socket.on("data", (data) => heard.push(data)).on("error", () => {});
  await new Promise((resolve) => socket.on("close", resolve));
  expect([heard, warm().status, pids()]).toEqual([[], 0, [pid]]);
});

test("with no room for a socket, the command is done without a server", () => {
  for (const TMPDIR of ["/dev/null", at("x".repeat(120))]) expect(warm({ env: { TMPDIR } })).toEqual(rucc(ASSEMBLE));
});

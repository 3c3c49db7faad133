// Measures the JIT in the bundle: `node tools/bundle.js && node tools/bench-jit.js [PART...]`.
// WebAssembly is the peer. V8 compiles it on demand, so each latency runs up to the end of the first call.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import v8 from "node:v8";
import vm from "node:vm";
import { transformSync } from "esbuild";
import { Program } from "rucc";
import { jit } from "rucc/jit";
import { KERNELS, LINUX, prepare, run as runCommand } from "./corpus/corpus.js";

const CYCLES = 100_000;
const SAMPLES = 5000;
const ROUNDS = 16;
const POINTS = 1 << 20;

v8.setFlagsFromString("--expose-gc");
const collect = vm.runInNewContext("gc");

// Just enough of WebAssembly's binary format for one exported function and its memory.
const [I32, F64, V128, EMPTY] = [0x7f, 0x7c, 0x7b, 0x40];
const Op = {
  ...{ block: 0x02, loop: 0x03, end: 0x0b, br: 0x0c, brIf: 0x0d, select: 0x1b, get: 0x20, set: 0x21 },
  ...{ f64Load: 0x2b, i32Const: 0x41, f64Const: 0x44, i32LtU: 0x49, i32GeU: 0x4f, i32Add: 0x6a, i32Mul: 0x6c },
  ...{ i32Xor: 0x73, f64Add: 0xa0, f64Mul: 0xa2, i32Load: 0x28, tee: 0x22 },
};
const Simd = {
  load: [0xfd, 0x00],
  splat: [0xfd, 0x11],
  lane: [0xfd, 0x1b],
  gtS: [0xfd, 0x3b],
  sub: [0xfd, 0xb1, 0x01],
};
/** LEB128 for a natural number. It ends below 64, so it reads the same signed or not. */
const leb = (value) => (value < 64 ? [value] : [(value & 0x7f) | 0x80, ...leb(value >>> 7)]);
const vector = (items) => [...leb(items.length), ...items.flat()];
const double = (value) => [Op.f64Const, ...new Uint8Array(Float64Array.of(value).buffer)];

function instantiate({ params, result, locals = [], code, pages = 0 }) {
  const name = (text) => vector([...Buffer.from(text)]);
  const section = (id, ...entries) => [id, ...vector(vector(entries))];
  const memory = pages > 0 ? [[...name("memory"), 2, 0]] : [];
  const bytes = [
    ...Buffer.from("\0asm\x01\0\0\0"),
    ...section(1, [0x60, ...vector(params), ...vector([result])]),
    ...section(3, [0]),
    ...section(5, ...memory.map(() => [0, ...leb(pages)])),
    ...section(7, [...name("run"), 0, 0], ...memory),
    ...section(10, vector([...vector(locals.map((type) => [1, type])), ...code.flat(), Op.end])),
  ];
  return new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes))).exports;
}

// The small function: 16 rounds of 3 operations, then a comparison, a selection and a return. Each seed gives other code.
function withRucc(seed, level) {
  const program = new Program();
  const mix = program.function("mix", ["u32", "u32"], "u32", (f, x, y) => {
    let hash = x;
    for (let round = 0; round < ROUNDS; round++) hash = f.add(f.mul(f.xor(hash, y), seed + round), x);
    f.return(f.select(f.lt(hash, y), x, hash));
  });
  const code = jit(program.module, { level });
  const result = code.function(mix)(3, 5);
  code.dispose();
  return result;
}

function withWasm(seed) {
  const [x, y, hash] = [0, 1, 2];
  const code = [[Op.get, x]];
  for (let round = 0; round < ROUNDS; round++)
    code.push([Op.get, y, Op.i32Xor, Op.i32Const, ...leb(seed + round), Op.i32Mul, Op.get, x, Op.i32Add]);
  code.push([Op.set, hash, Op.get, x, Op.get, hash, Op.get, hash, Op.get, y, Op.i32LtU, Op.select]);
  return instantiate({ params: [I32, I32], result: I32, locals: [I32], code }).run(3, 5) >>> 0;
}

/** Sorted milliseconds, after as many runs again to warm up. */
function sample(count, run) {
  const times = Array.from({ length: 2 * count }, (_, index) => {
    const start = performance.now();
    run(index);
    return performance.now() - start;
  });
  return times.slice(count).sort((left, right) => left - right);
}

const quantile = (times, share) => times[Math.floor(times.length * share)];
const row = (label, ...cells) => console.log(label.padEnd(16) + cells.map((cell) => cell.padStart(12)).join(""));

function latency() {
  console.log(`A function of ${3 * ROUNDS + 3} instructions: build, compile, load, call and dispose (ms)`);
  row("", "median", "99th", "to wasm");
  const peer = sample(SAMPLES, withWasm);
  const show = (label, times) => {
    const [median, tail] = [0.5, 0.99].map((share) => quantile(times, share));
    row(label, median.toFixed(3), tail.toFixed(3), (median / quantile(peer, 0.5)).toFixed(2));
  };
  for (const level of [0, 1, 2]) {
    assert.equal(withRucc(12345, level), withWasm(12345));
    show(
      `rucc -O${level}`,
      sample(SAMPLES, (seed) => withRucc(seed, level)),
    );
  }
  show("WebAssembly", peer);
}

function memory() {
  console.log(`\nMemory over ${CYCLES} such cycles, at each level in turn, without yielding to the event loop (MiB)`);
  row("cycles", "resident", "heap", "mappings");
  for (let cycle = 0; cycle <= CYCLES; cycle++) {
    if (cycle % Math.ceil(CYCLES / 5) === 0) {
      collect();
      const { rss, heapUsed } = process.memoryUsage();
      const mappings = fs.readFileSync("/proc/self/maps", "utf8").split("\n").length - 1;
      row(String(cycle), ...[rss, heapUsed].map((bytes) => (bytes / 2 ** 20).toFixed(1)), String(mappings));
    }
    withRucc(cycle, cycle % 3);
  }
}

/** The example, run against the bundle. */
function importKernel() {
  const url = new URL("../examples/kernel.ts", import.meta.url);
  const define = { "import.meta.url": JSON.stringify(url) };
  const { code } = transformSync(fs.readFileSync(url, "utf8"), { loader: "ts", define });
  const linked = code.replace(/from "(rucc.*)"/g, (_, name) => `from ${JSON.stringify(import.meta.resolve(name))}`);
  return import(`data:text/javascript,${encodeURIComponent(linked)}`);
}

/** Both peers are specialised to the coefficients, as the example is. */
function kernelInJavaScript([leading, ...rest]) {
  const y = rest.reduce((sofar, coefficient) => `(${sofar} * x + ${coefficient})`, leading);
  const loop = `for (let index = 0; index < values.length; index++) { const x = values[index]; sum += ${y}; }`;
  return new Function("values", `let sum = 0; ${loop} return sum;`);
}

/** The values are copied into its memory beforehand, and that is not timed. */
function kernelInWasm([leading, ...rest], values) {
  const [end, at, x, sum] = [0, 1, 2, 3];
  const code = [
    [Op.block, EMPTY, Op.loop, EMPTY, Op.get, at, Op.get, end, Op.i32GeU, Op.brIf, 1],
    [Op.get, at, Op.f64Load, 3, 0, Op.set, x, Op.get, sum, ...double(leading)],
    ...rest.map((coefficient) => [Op.get, x, Op.f64Mul, ...double(coefficient), Op.f64Add]),
    [Op.f64Add, Op.set, sum, Op.get, at, Op.i32Const, 8, Op.i32Add, Op.set, at, Op.br, 0, Op.end, Op.end, Op.get, sum],
  ];
  const pages = Math.ceil(values.byteLength / 65536);
  const { run, memory } = instantiate({ params: [I32], result: F64, locals: [I32, F64, F64], code, pages });
  new Float64Array(memory.buffer).set(values);
  return ({ byteLength }) => run(byteLength);
}

async function kernel() {
  const { compileKernel, EXPONENTIAL, midpoints } = await importKernel();
  const values = midpoints(POINTS);
  const plain = kernelInJavaScript(EXPONENTIAL);
  const kernels = {
    JavaScript: plain,
    WebAssembly: kernelInWasm(EXPONENTIAL, values),
    "rucc -O2": compileKernel(EXPONENTIAL),
  };
  compareOver(`A polynomial over ${POINTS} values`, kernels, values);
}

function compareOver(title, kernels, values) {
  console.log(`\n${title} (medians)`);
  row("", "ms", "to wasm");
  const times = Object.entries(kernels).map(([label, run]) => {
    assert.equal(run(values), kernels.JavaScript(values));
    return [
      label,
      quantile(
        sample(200, () => run(values)),
        0.5,
      ),
    ];
  });
  const peer = new Map(times).get("WebAssembly");
  for (const [label, time] of times) row(label, time.toFixed(3), (time / peer).toFixed(2));
}

/** Counts the values over a limit. rucc is given a plain loop, and WebAssembly one in SIMD. */
function scan() {
  const LIMIT = 1000;
  const values = Int32Array.from({ length: POINTS }, (_, index) => Math.imul(index, 0x9e37_79b1));
  const program = new Program();
  const count = program.function("count", ["ptr", "u64", "i32"], "i32", (f, array, length, limit) => {
    const total = f.variable("i32", 0);
    f.for(0, length, (index) => {
      total.set(f.add(total.get(), f.convert(f.gt(f.load("i32", f.element("i32", array, index)), limit), "i32")));
    });
    f.return(total.get());
  });
  const native = jit(program.module, { level: 2 }).function(count);

  const [end, limit, at, limits, totals] = [0, 1, 2, 3, 4];
  const code = [
    [Op.get, limit, ...Simd.splat, Op.set, limits, Op.loop, EMPTY],
    [Op.get, totals, Op.get, at, ...Simd.load, 4, 0, Op.get, limits, ...Simd.gtS, ...Simd.sub, Op.set, totals],
    [Op.get, at, Op.i32Const, 16, Op.i32Add, Op.tee, at, Op.get, end, Op.i32LtU, Op.brIf, 0, Op.end],
    ...[0, 1, 2, 3].map((lane) => [Op.get, totals, ...Simd.lane, lane]),
    [Op.i32Add, Op.i32Add, Op.i32Add],
  ];
  const pages = values.byteLength / 65536;
  const { run, memory } = instantiate({ params: [I32, I32], result: I32, locals: [I32, V128, V128], code, pages });
  new Int32Array(memory.buffer).set(values);
  const inJavaScript = (array) => {
    let total = 0;
    for (let index = 0; index < array.length; index++) total += Number(array[index] > LIMIT);
    return total;
  };
  const kernels = {
    JavaScript: inJavaScript,
    WebAssembly: ({ byteLength }) => run(byteLength, LIMIT),
    "rucc -O2": (array) => native(array, array.length, LIMIT),
  };
  compareOver(`A scan with no branches over ${POINTS} values`, kernels, values);
}

function calls() {
  const COUNT = 100_000;
  const program = new Program();
  program.function("add", ["i32", "i32"], "i32", (f, left, right) => f.return(f.add(left, right)));
  program.function("first", ["ptr", "i32"], "i32", (f, array, right) => f.return(f.add(f.load("i32", array), right)));
  const code = jit(program.module, { level: 2 });
  const { run } = instantiate({ params: [I32, I32], result: I32, code: [Op.get, 0, Op.get, 1, Op.i32Add] });
  const callees = {
    WebAssembly: [run, 1],
    "two i32": [code.function("add"), 1],
    "a typed array": [code.function("first"), Int32Array.of(1)],
  };
  console.log("\nA call from a loop in JavaScript (medians)");
  row("", "ns", "to wasm");
  let peer;
  for (const [label, [callee, one]] of Object.entries(callees)) {
    // Each has a loop of its own, as it would in a program.
    const body = `let total = 0; for (let turn = 0; turn < ${COUNT}; turn++) total = callee(one, total); return total;`;
    const loop = new Function("callee", "one", `/* ${label} */ ${body}`);
    assert.equal(loop(callee, one), COUNT);
    const time =
      (quantile(
        sample(100, () => loop(callee, one)),
        0.5,
      ) *
        1e6) /
      COUNT;
    peer ??= time;
    row(label, time.toFixed(1), (time / peer).toFixed(1));
  }
}

function checks() {
  const script = fileURLToPath(new URL("corpus/through-jit.js", import.meta.url));
  console.log("\nThe kernels at level 2, with and without the checks (best of 5, ms)");
  row("", "with", "without", "ratio");
  const ratios = KERNELS.map((name) => {
    const { file, expected } = prepare(name, "raw", LINUX);
    const best = [Infinity, Infinity];
    for (let round = 0; round < 5; round++) {
      for (const [side, flags] of [[], ["--no-checks"]].entries()) {
        const { stdout, stderr } = runCommand([process.execPath, script, file, ...flags]);
        assert.equal(stdout, expected);
        best[side] = Math.min(best[side], Number(stderr));
      }
    }
    row(name, ...best.map((time) => time.toFixed(1)), (best[0] / best[1]).toFixed(2));
    return best[0] / best[1];
  });
  row("geomean", "", "", (ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length)).toFixed(3));
}

const PARTS = { latency, memory, kernel, scan, calls, checks };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();

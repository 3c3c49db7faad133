#!/usr/bin/env node
// Starts the bundled command. A compile is over in a second or so, and much of that is V8 warming up.
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const v8 = require("node:v8");
const vm = require("node:vm");

for (const flag of [
  // The optimiser has hundreds of functions to get through, and each runs several times slower until it has.
  "--max-inlined-bytecode-size=60",
  "--max-inlined-bytecode-size-cumulative=200",
  "--no-turbo-loop-peeling",
  "--no-baseline-batch-compilation",
  // The heap is small, and the threads that would help collect it are busy optimising.
  "--no-parallel-scavenge",
]) {
  v8.setFlagsFromString(flag);
}

const cacheOf = (name) => path.join(__dirname, `${name}.cache`);

function compile(name, cachedData) {
  const filename = path.join(__dirname, `${name}.js`);
  return new vm.Script(`(function (require) {${fs.readFileSync(filename, "latin1")}\n})`, { filename, cachedData });
}

/** Node optimises on four threads, which on a small machine would crowd out this one. Linux lets each have a priority. */
function favourMainThread() {
  const threads = "/proc/self/task";
  if (os.availableParallelism() === 1 || os.availableParallelism() > 4 || !fs.existsSync(threads)) return;
  const lower = Math.min(os.getPriority() + 10, os.constants.priority.PRIORITY_LOW);
  const ids = fs.readdirSync(threads).map(Number);
  // Where /proc belongs to another namespace, its numbers are not those of our threads.
  if (ids.includes(process.pid)) for (const id of ids) if (id !== process.pid) os.setPriority(id, lower);
}

/** This module brings in Node's streams and sockets, and most compiles start no process. */
const childProcess = {
  spawn: (...args) => require("node:child_process").spawn(...args),
  spawnSync: (...args) => require("node:child_process").spawnSync(...args),
};

if (require.main === module) {
  favourMainThread();
  const name = process.argv[2] === "run" ? "run" : "command";
  // V8 ignores a cache that another version of it made, and compiles the source instead.
  compile(name, fs.readFileSync(cacheOf(name))).runInThisContext()((id) =>
    id === "node:child_process" ? childProcess : require(id),
  );
} else {
  // The build loads this file to write the caches, with every function compiled.
  for (const name of ["command", "run"]) {
    v8.setFlagsFromString("--no-lazy");
    const script = compile(name);
    v8.setFlagsFromString("--lazy");
    fs.writeFileSync(cacheOf(name), script.createCachedData());
  }
}

#!/usr/bin/env node
// Starts the bundled command. A compile is over in a second or so, and much of that is V8 warming up.
const fs = require("node:fs");
const path = require("node:path");
const v8 = require("node:v8");
const vm = require("node:vm");

// Node's own modules have a code cache too, which a change of flags would void.
require("node:child_process");

// The optimiser has hundreds of functions to get through, and each runs several times slower until it has. Inlining
// only accessors halves that work.
v8.setFlagsFromString(
  "--max-inlined-bytecode-size=60 --max-inlined-bytecode-size-cumulative=200 --no-turbo-loop-peeling",
);

const filename = path.join(__dirname, "command.js");
const cache = path.join(__dirname, "command.cache");
const source = `(function (require) {${fs.readFileSync(filename, "latin1")}\n})`;

if (require.main === module) {
  // V8 ignores a cache that another version of it made, and compiles the source instead.
  new vm.Script(source, { filename, cachedData: fs.readFileSync(cache) }).runInThisContext()(require);
} else {
  // The build loads this file to write the cache, with every function compiled.
  v8.setFlagsFromString("--no-lazy");
  const script = new vm.Script(source, { filename });
  v8.setFlagsFromString("--lazy");
  fs.writeFileSync(cache, script.createCachedData());
}

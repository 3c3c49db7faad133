// Tries the addon of sample.ts, which is beside this file, and prints "ok".
const assert = require("node:assert/strict");
const { Worker } = require("node:worker_threads");
const addon = require("./sample.node");

assert.equal(addon.add(40, 2), 42);
assert.equal(addon.sum(Float64Array.of(9, 1, 2.5).subarray(1), 2), 3.5);
assert.equal(addon.length("é"), 2n);
assert.deepEqual(addon.divide(2 ** 32 - 1, 1), [2 ** 32 - 1, 0]);
assert.deepEqual(addon.flip({ x: 1, y: 2 }), { x: 2, y: 1 });
assert.deepEqual([addon.count(), addon.count()], [101, 102]);
assert.equal(addon['odd "name" */ \u2028'](), 7);
assert.equal(addon.__proto__(), true);
assert.deepEqual([addon.add.name, addon.add.length, addon.secret, addon.begin], ["add", 2, undefined, undefined]);

assert.throws(() => addon.add(1), new TypeError("@add (i32, i32) -> i32 takes 2 arguments, and was given 1"));
assert.throws(() => addon.divide(-1, 1), RangeError);
assert.throws(() => addon.divide(1, 0), {
  message: "division by zero in @divide at sample.src:4:1",
  reason: "undefined",
});
assert.throws(() => addon.raise(8), { message: "uncaught exception 8 in @raise", thrown: 8n });
assert.throws(() => addon.deep(new Int32Array(1)), { message: "stack overflow in @deep" });

Reflect.deleteProperty(require.cache, require.resolve("./sample.node"));
assert.deepEqual([require("./sample.node").add(1, 2), addon.add(3, 4)], [3, 7]);

const script = `
  const { parentPort, workerData } = require("node:worker_threads");
  const addon = require(workerData);
  try { addon.divide(1, 0); } catch (error) { parentPort.postMessage([addon.count(), error.reason]); }`;
new Worker(script, { eval: true, workerData: require.resolve("./sample.node") }).once("message", (message) => {
  assert.deepEqual([message, addon.count()], [[101, "undefined"], 103]);
  console.log("ok");
});

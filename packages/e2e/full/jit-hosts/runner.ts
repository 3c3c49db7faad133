/** Stands in for vitest where that cannot run: its own matchers, and just enough of its `test` and `describe`. */
import { format } from "node:util";
import { chai, JestAsymmetricMatchers, JestChaiExpect, JestExtend } from "@vitest/expect";

for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);
export const expect = chai.expect;

const tests = [];
const groups = [];

function withEach(declare) {
  const each = (rows) => (name, body) =>
    rows
      .map((row) => (Array.isArray(row) ? row : [row]))
      .forEach((args) => declare(format(name, ...args), () => body(...args)));
  return Object.assign(declare, { each });
}

export const test = withEach((name, body) => tests.push([[...groups, name].join(" > "), body]));
export const describe = withEach((name, body) => {
  groups.push(name);
  body();
  groups.pop();
});

export async function runAll() {
  let passed = 0;
  for (const [name, body] of tests) {
    try {
      await body();
      passed++;
    } catch (error) {
      console.log(`${name}\n${error.stack}`);
    }
  }
  console.log(`${passed} of ${tests.length} passed`);
}

import { caseOf, FastAllocator, GreedyAllocator, randomFunction, scoreAllocator } from "@rucc/regalloc";
import { expect, test } from "vitest";
import { viewAllocation } from "../src/index.ts";
import { drawGraph, mark, Stages } from "../src/internal.ts";

const op = (op, defs, ...uses) => ({ op, defs, uses });
const allocators = () => ({ fast: new FastAllocator(), greedy: new GreedyAllocator() });

test("a page for a machine of the user's own", async () => {
  const given = caseOf({ registers: { word: ["x", "y"] } }, [
    { name: "start", insts: [op("read", ["a"]), op("read", ["b"]), op("read", ["c"])], successors: [{ to: "loop" }] },
    {
      name: "loop",
      insts: [op("add", ["a"], "a", "b"), op("test", [], "a", "c")],
      successors: [{ to: "loop" }, { to: "end" }],
    },
    { name: "end", insts: [] },
  ]);
  const body = /<details.*<\/details>/s.exec(viewAllocation(given, allocators()))[0];
  await expect(body.replace(/(<\/(div|section|tr)>|\/>)/g, "$1\n")).toMatchFileSnapshot("own-machine.txt");
});

test("the counts and the arrows are those of each allocation", () => {
  for (let seed = 0; seed < 20; seed++) {
    const page = viewAllocation(randomFunction(seed), allocators());
    const charts = page.split('<div class="chart">').slice(1);
    Object.entries(allocators()).forEach(([name, allocator], index) => {
      const { coalesced, moves, stores, loads } = scoreAllocator(allocator, [randomFunction(seed)]);
      expect(page).toContain(
        `${name}</th>${[coalesced, moves, stores, loads].map((count) => `<td>${count}</td>`).join("")}`,
      );
      expect(["move", "spill", "reload"].map((kind) => charts[index].split(`class="edge ${kind}"`).length - 1)).toEqual(
        [moves, stores, loads],
      );
    });
  }
});

test("every name stays text", () => {
  const name = (role) => `<img title='${role}'>"`;
  const given = caseOf({ registers: { word: [name("register")] } }, [
    { name: name("block"), insts: [op(name("op"), [name("value")])] },
  ]);
  const page = viewAllocation(given, { [name("allocator")]: new FastAllocator() });
  expect(page).not.toContain("<img");
  for (const role of ["register", "block", "op", "value", "allocator"])
    expect(page).toContain(`&#60;img title=&#39;${role}&#39;&#62;&#34;`);
});

test("a pass's changes are marked, whatever it renumbers, and one that changes nothing is only named", () => {
  const stages = new Stages();
  stages.add("input", "ir", `${mark(1, "%0")} = dead\n${mark(2, "%1")} = live\njump block2\n`);
  for (const pass of ["clean", "idle", "clean"]) stages.add(pass, "ir", `${mark(2, "%0")} = live\nnew\njump block1\n`);
  expect(stages.unchanged).toEqual(["idle"]);
  expect(stages.columns.slice(1)).toEqual([
    {
      title: "clean",
      change: "+1 \u22121",
      html: '<del><b data-value="1">%0</b> = dead\n</del><b data-value="2">%0</b> = live\n<ins>new\n</ins>jump block1\n',
    },
  ]);
});

test("a graph that is too large is not drawn", () => {
  const chain = (length) =>
    Array.from({ length }, (_, index) => ({ name: "b", successors: [index, (index + 1) % length] }));
  expect(drawGraph(chain(150)).match(/<rect/g)).toHaveLength(150);
  expect(drawGraph(chain(151))).toContain("too many to draw");
});

test("wrong arguments are named", () => {
  expect(() => viewAllocation({}, allocators())).toThrow("needs what caseOf() or randomFunction() gives");
  expect(() => viewAllocation(randomFunction(0), [new FastAllocator()])).toThrow("needs allocators by name");
});

/** `@rucc/regalloc` for a made-up machine whose two registers are too few for `(a + b) * (a + c)`. */
import { allocate } from "@rucc/regalloc";

const machine = { registers: { word: ["x", "y"] } };
const inst = (op: string, defs: string[], ...uses: string[]) => ({ op, defs, uses });

const { blocks } = allocate(machine, [
  {
    name: "entry",
    insts: [
      ...["a", "b", "c"].map((value) => inst("read", [value])),
      inst("add", ["left"], "a", "b"),
      inst("add", ["right"], "a", "c"),
      inst("mul", ["product"], "left", "right"),
      inst("write", [], "product"),
    ],
  },
]);

const show = (place: string | number): string => (typeof place === "number" ? `[${place}]` : place);
for (const step of blocks[0].steps) {
  if (step.inst !== undefined) console.log(step.inst.op, [...step.defs, ...step.uses].map(show).join(", "));
  else console.log("move", [step.to, step.from].map(show).join(", "));
}

/** `@rucc/target` as an FFI would use it: how `struct { long id; double weight; }` lies in memory and is passed. */
import { structLayout } from "@rucc/base";
import { parseTriple, TargetInfo } from "@rucc/target";

for (const text of ["x86_64-unknown-linux-gnu", "x86_64-w64-windows-gnu"]) {
  const triple = parseTriple(text);
  if (triple === undefined) throw new Error(`${text} is not a triple`);
  const target = new TargetInfo(triple);
  const layout = structLayout([target.scalarOf("long"), target.scalarOf("double")]);
  const passing = target.convention?.classify(layout, "argument");
  const how =
    typeof passing === "object" ? `in registers, as ${passing.map(({ type }) => type).join(" and ")}` : `by ${passing}`;
  console.log(`${text}: ${layout.size} bytes, starting with an ${target.scalarOf("long")}, passed ${how}`);
}

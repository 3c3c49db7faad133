import { describe, isRecord } from "@rucc/base/internal";
import { type Allocator, type Case, Environment, formatCase, outline } from "@rucc/regalloc";
import { namesOf, runChecked, timelineOf } from "@rucc/regalloc/internal";
import { mark } from "./markup.ts";
import { formatPage } from "./page.ts";
import { Stages } from "./stages.ts";

/**
 * A page that shows a function for any machine, and what each of some allocators makes of it. They are given by name.
 *
 * @throws AllocationError if an allocation does not pass the checker.
 */
export function viewAllocation(given: Case, allocators: Readonly<Record<string, Allocator>>): string {
  if (!((given as Partial<Case> | null | undefined)?.environment instanceof Environment))
    throw new TypeError(`viewAllocation() needs what caseOf() or randomFunction() gives, not ${describe(given)}`);
  if (!isRecord(allocators) || Object.keys(allocators).length === 0)
    throw new TypeError(`viewAllocation() needs allocators by name, as { mine }, not ${describe(allocators)}`);
  const { func, environment } = given;
  const names = namesOf(func);
  // The values of one variable are followed together.
  const ids = new Map<string, number>();
  const idOf = (vreg: number): number => ids.get(names.value(vreg)) ?? ids.set(names.value(vreg), ids.size).size - 1;
  const marked = (vreg: number, name: string): string => mark(idOf(vreg), name);

  const stages = new Stages();
  const input = formatCase(given, undefined, marked);
  const code = input.split("\n").flatMap((line) => (line.startsWith(" ") ? line.trim() : []));
  stages.add("input", "input", input);
  const allocations = Object.entries(allocators).map(([name, allocator]) => {
    const allocation = runChecked(given, allocator);
    stages.add(name, `after ${name}`, formatCase(given, allocation, marked));
    const [timeline, counts] = [timelineOf(func, environment, allocation), allocation.counts(func)];
    const nameOf = (register: number): string => names.register(register);
    return { name, timeline, counts, instructions: code.length + allocation.editCount, nameOf, idOf };
  });
  return formatPage([
    { name: "function", stages, code, blockNames: outline(func).map(({ id }) => names.block(id)), allocations },
  ]);
}

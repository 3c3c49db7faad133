/** A function as text, for people to read. It is no format, and nothing reads it back. */
import type { Mark } from "@rucc/base";
import { Policy } from "@rucc/base/internal";
import { type Allocation, formatLocation } from "./allocation.ts";
import { type Case, type Names, namesOf, regsOfMask, type VReg } from "./function.ts";
import { outline, type OutlineInst, type OutlineOperand } from "./outline.ts";

const INDENT = "    ";

/** An operand is its value, any constraints in parentheses, and with an allocation `@` and its location. */
export function formatCase(
  { func, environment }: Case,
  allocation?: Allocation,
  mark: Mark = (_, name) => name,
): string {
  const names = namesOf(func);
  const value = (vreg: VReg): string => mark(vreg, names.value(vreg));
  const withList = (name: string, vregs: readonly VReg[]): string =>
    vregs.length === 0 ? name : `${name}(${vregs.map(value).join(", ")})`;
  const registers = (regs: readonly number[]): string => regs.map((reg) => names.register(reg)).join(" ");
  const formatInst = (inst: OutlineInst): string => {
    const list = (isDef: boolean): string[] =>
      inst.operands
        .filter((operand) => operand.isDef === isDef)
        .map((operand) => {
          const place = allocation === undefined ? "" : `@${formatLocation(allocation.location(operand.id), names)}`;
          return value(operand.value) + formatConstraint(operand, inst, names) + place;
        });
    const results = list(true).length === 0 ? "" : `${list(true).join(", ")} = `;
    const clobbers = inst.clobbers.length === 0 ? "" : ` clobbers ${registers(inst.clobbers)}`;
    return `${results}${names.inst(inst.id)} ${list(false).join(", ")}`.trimEnd() + clobbers;
  };

  const lines = Array.from({ length: environment.classCount }, (_, regClass) => {
    const saved = regsOfMask(regClass, environment.allocatable[regClass] & ~environment.preferred[regClass]);
    return `registers ${registers(environment.registers(regClass))}${saved.length === 0 ? "" : `; callee-saved ${registers(saved)}`}`;
  });
  if (func.returnsTwice) lines.push("a call may return twice");
  let edit = 0;
  for (const { id, params, frequency, insts, successors } of outline(func)) {
    lines.push("", `${withList(names.block(id), params)}${frequency === 1 ? "" : ` frequency ${frequency}`}:`);
    for (const inst of insts) {
      for (
        ;
        allocation !== undefined && edit < allocation.editCount && allocation.editBefore(edit) === inst.id;
        edit++
      ) {
        const [from, to] = [allocation.editFrom(edit), allocation.editTo(edit)].map((place) =>
          formatLocation(place, names),
        );
        lines.push(`${INDENT}move ${from} to ${to}`);
      }
      const edges = inst === insts.at(-1) ? successors.map((edge) => withList(names.block(edge.id), edge.args)) : [];
      lines.push(INDENT + formatInst(inst) + (edges.length === 0 ? "" : ` -> ${edges.join(", ")}`));
    }
  }
  return `${lines.join("\n")}\n`;
}

function formatConstraint(operand: OutlineOperand, { operands }: OutlineInst, names: Names): string {
  const { policy, register, reuses, isDef, isThroughout } = operand;
  const words = [
    register !== undefined && `in ${names.register(register)}`,
    reuses !== undefined && `over ${names.value(operands[reuses].value)}`,
    policy === Policy.Anywhere && "anywhere",
    policy === Policy.Stack && "stack",
    isThroughout && (isDef ? "early" : "late"),
  ].filter((word) => word !== false);
  return words.length === 0 ? "" : `(${words.join(", ")})`;
}

/** Writes the callers and callees of cases in C. */
import { storedType } from "./cases.ts";
import { aggregatesOf, alignOf, isAggregate, sizeOf } from "./types.ts";

/** The C compiler must agree with rucc's layout, or the file does not compile. */
function definition({ c, ir, keyword, members, pack, align }) {
  const fields = members.map(({ type, count }, index) => `${type.c} m${index}${count === 1 ? "" : `[${count}]`};`);
  const attributes = [pack === 1 && "packed", align && `aligned(${align})`].filter(Boolean);
  const typedef = `typedef ${keyword} __attribute__((${attributes.join()})) { ${fields.join(" ")} } ${c};`;
  const offsets = ir.fields.map(({ offset }, index) => ` && __builtin_offsetof(${c}, m${index}) == ${offset}`);
  return [
    ...(pack > 1 ? [`#pragma pack(push, ${pack})`, typedef, "#pragma pack(pop)"] : [typedef]),
    `_Static_assert(sizeof(${c}) == ${ir.size} && _Alignof(${c}) == ${ir.align}${offsets.join("")}, "layout");`,
  ];
}

function send({ type, cell }) {
  const stored = `*(${storedType(type).c} *)sent[${cell}]`;
  return type.ir === "i1" ? `${stored} & 1` : stored;
}

const receive = ({ type, cell }, value) => `*(${storedType(type).c} *)received[${cell}] = ${value};`;
const carry = ({ bystanders }) =>
  bystanders.length === 0 ? [] : [`carry(${bystanders[0].cell}, ${bystanders.length});`];

function prototype({ named, isVariadic, result }, name) {
  const params = [...named.map(({ type, cell }) => `${type.c} a${cell}`), ...(isVariadic ? ["..."] : [])];
  return `${result?.type.c ?? "void"} CC ${name}(${params.join(", ") || "void"})`;
}

function callee(own) {
  const { seed, named, unnamed, again, result } = own;
  const lines = named.flatMap((arg) => [
    receive(arg, `a${arg.cell}`),
    ...(isAggregate(arg.type) ? [`scribble(&a${arg.cell}, ${sizeOf(arg.type)}, 1);`] : []),
  ]);
  if (own.isVariadic) lines.push("VA_LIST list, copy;", `VA_START(list, a${named.length - 1});`);
  for (const arg of unnamed) {
    if (arg === again[0]?.copyOf) lines.push("VA_COPY(copy, list);");
    lines.push(receive(arg, `VA_ARG(list, ${arg.type.c})`));
  }
  lines.push(...again.map((arg) => receive(arg, `VA_ARG(copy, ${arg.type.c})`)), ...carry(own.callee));
  if (result !== undefined) lines.push(`return ${send(result)};`);
  return `static ${prototype(own, `callee${seed}`)} {\n  ${lines.join("\n  ")}\n}`;
}

function caller(own) {
  const { seed, args, result } = own;
  const call = `((signature${seed} *)watcher)(${args.map(send).join(", ")})`;
  const lines = [result === undefined ? `${call};` : receive(result, call), ...carry(own.caller)];
  return `typedef ${prototype(own, `signature${seed}`)};\nstatic void caller${seed}(void) {\n  ${lines.join("\n  ")}\n}`;
}

const definitions = ({ args, result }) =>
  [...args, ...(result === undefined ? [] : [result])].flatMap(({ type }) => aggregatesOf(type));

/** `takesPart(case, role)` says which functions the compiler is trusted with. */
export function cSide(name, cases, takesPart) {
  const entry = (own, role) => (takesPart(own, role) ? `${role}${own.seed}` : "0");
  return [
    '#include "runner.h"',
    ...cases.flatMap(definitions).flatMap(definition),
    // gcc is slow to change from one convention to another, so the callees stay together.
    ...cases.filter((own) => takesPart(own, "callee")).map(callee),
    ...cases.filter((own) => takesPart(own, "caller")).map(caller),
    `const struct entry ${name}[] = {`,
    ...cases.map((own) => `  {${entry(own, "caller")}, ${entry(own, "callee")}, 0, WATCH_NATIVE},`),
    "};\n",
  ].join("\n");
}

/** A case as a person would want to see it in a failure. */
export function describeCase(own) {
  const spell = (type) => {
    if (!isAggregate(type)) return type.c;
    const members = type.members.map(({ type: member, count }) => spell(member) + (count === 1 ? "" : `[${count}]`));
    return `${type.keyword}${type.pack ? ` pack ${type.pack}` : ""}${type.align ? ` align ${alignOf(type)}` : ""} {${members.join(", ")}}`;
  };
  const params = own.args.map(({ type }, index) => `${index}: ${spell(type)}`);
  if (own.isVariadic) params.splice(own.named.length, 0, "...");
  return `${own.result === undefined ? "void" : spell(own.result.type)} (${params.join("; ")})`;
}

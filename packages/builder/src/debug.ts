/** Names and types for a debugger. */
import type { BaseType, DebugType, DebugVariable } from "@rucc/base";
import {
  checkOptions,
  type DebugChecker,
  type OptionRules,
  type WrittenField,
  writtenFields,
} from "@rucc/base/internal";
import { laneCount } from "@rucc/ir/internal";
import { infoOf, isLayout, Kind, type ParamType, sizeOf } from "./types.ts";

export interface Description {
  readonly name: string;
  /** How to show it. By default, as the type that it has. */
  readonly type?: DebugType | undefined;
}

export const DESCRIPTION_RULES: OptionRules<Description> = { name: "string", type: "object" };

const BASE_KINDS: Partial<Record<Kind, BaseType["kind"]>> = {
  [Kind.Signed]: "signed",
  [Kind.Unsigned]: "unsigned",
  [Kind.Float]: "float",
  [Kind.Bool]: "bool",
  [Kind.Reference]: "unsigned",
};

const scalars = new Map<ParamType, DebugType>();
const structs = new WeakMap<object, DebugType>();

/** How a debugger shows one of the builder's types, for use in the description of a larger one. */
export function debugTypeOf(type: ParamType): DebugType {
  const known = (isLayout(type) ? structs.get(type) : scalars.get(type)) ?? convert(type);
  if (isLayout(type)) structs.set(type, known);
  else scalars.set(type, known);
  return known;
}

function convert(type: ParamType): DebugType {
  if (isLayout(type)) {
    const members = (writtenFields.get(type) as readonly WrittenField<ParamType>[] | undefined)?.map(
      ({ name, type: field, count }, index) => ({
        name,
        type: arrayOf(field, count),
        offset: type.fields[index].offset,
      }),
    );
    return members === undefined ? arrayOf("u8", type.size) : { kind: "struct", size: type.size, members };
  }
  const { kind, lane, ir } = infoOf(type);
  if (lane !== undefined) return arrayOf(lane, laneCount(ir));
  const base = BASE_KINDS[kind];
  return base === undefined ? { kind: "pointer" } : { kind: base, name: type, size: sizeOf(type) };
}

/** Without a count, just the type. */
export function arrayOf(type: ParamType, count: number | undefined): DebugType {
  return count === undefined ? debugTypeOf(type) : { kind: "array", element: debugTypeOf(type), count };
}

export function variableOf(
  caller: string,
  description: Description,
  usual: DebugType | undefined,
  checker: DebugChecker,
  more: Pick<DebugVariable, "parameter" | "path"> = {},
): DebugVariable {
  checkOptions(`the description for ${caller}`, description, DESCRIPTION_RULES, "field");
  const variable = { kind: "variable", name: description.name, type: description.type ?? usual, ...more };
  const fault = checker.fault(variable, "variable");
  if (fault !== undefined) throw new TypeError(`the description for ${caller}: ${fault}`);
  return variable as DebugVariable;
}

/** What a debugger is told of a program's types, scopes and variables. They are plain objects, and types may form cycles. */

/** A place in a program's source. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column?: number | undefined;
  /** By default, the function as a whole. */
  readonly scope?: DebugScope | undefined;
  /** For code that was inlined, the call that it stands for. Each such call is one object. */
  readonly inlinedAt?: Place | undefined;
}

export type DebugType = BaseType | PointerType | ArrayType | RecordType | EnumType | AliasType | CodeType;

export interface BaseType {
  readonly kind: "signed" | "unsigned" | "float" | "complex" | "bool" | "char" | "unsigned_char" | "unicode";
  readonly name: string;
  /** Sizes and offsets are in bytes. */
  readonly size: number;
}

export interface PointerType {
  readonly kind: "pointer";
  /** Without one it is C's `void *`. */
  readonly target?: DebugType | undefined;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: DebugType;
  readonly count?: number | undefined;
}

export interface RecordType {
  readonly kind: "struct" | "union";
  readonly name?: string | undefined;
  /** Without one, it is only declared. */
  readonly size?: number | undefined;
  readonly members: readonly DebugMember[];
}

export interface DebugMember {
  readonly name?: string | undefined;
  readonly type: DebugType;
  readonly offset: number;
  /** For a bit field: how many bits it has, and how many come between `offset` and it. */
  readonly bits?: number | undefined;
  readonly bitOffset?: number | undefined;
}

export interface EnumType {
  readonly kind: "enum";
  readonly name?: string | undefined;
  readonly base: BaseType;
  readonly values: readonly { readonly name: string; readonly value: number | bigint }[];
}

export interface AliasType {
  readonly kind: "alias";
  readonly name: string;
  readonly target?: DebugType | undefined;
}

/** What a pointer to a function points to. */
export interface CodeType {
  readonly kind: "code";
}

export type DebugScope = FunctionScope | BlockScope;

export interface FunctionScope {
  readonly kind: "function";
  readonly name: string;
  readonly result?: DebugType | undefined;
}

export interface BlockScope {
  readonly kind: "block";
  readonly parent: DebugScope;
}

/** Its place says which scope it is in. */
export interface DebugVariable {
  readonly kind: "variable";
  readonly name: string;
  readonly type: DebugType;
  /** Which parameter it is, from 1. */
  readonly parameter?: number | undefined;
  /** The way from the address that is declared to the variable: each step adds a number of bytes, or follows a pointer. */
  readonly path?: readonly (number | "follow")[] | undefined;
}

interface Roles {
  type: DebugType;
  base: BaseType;
  scope: DebugScope;
  variable: DebugVariable;
  place: Place;
  member: DebugMember;
  enumerator: EnumType["values"][number];
}

/** What a field holds. `?` makes it optional, and `[]` a list. */
type Fields = Readonly<Record<string, `${keyof Roles | keyof typeof LEAVES}${"" | "[]"}${"" | "?"}`>>;

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

const LEAVES = {
  text: ["a string", (value: unknown): boolean => typeof value === "string"],
  count: ["a whole number", isCount],
  line: ["a number that counts from 1", (value: unknown): boolean => isCount(value) && value > 0 && value < 2 ** 31],
  integer: ["an integer", (value: unknown): boolean => typeof value === "bigint" || Number.isSafeInteger(value)],
  step: ['a whole number or "follow"', (value: unknown): boolean => value === "follow" || isCount(value)],
} as const;

const MAX_DEPTH = 256;
const BASE_KINDS = ["signed", "unsigned", "float", "complex", "bool", "char", "unsigned_char", "unicode"];
const BASES = Object.fromEntries(BASE_KINDS.map((kind): [string, Fields] => [kind, { name: "text", size: "line" }]));
const RECORD: Fields = { name: "text?", size: "count?", members: "member[]" };

/** By role, and then by kind, which is "" where there is only one. */
const SHAPES: Readonly<Record<keyof Roles, Readonly<Record<string, Fields>>>> = {
  base: BASES,
  type: {
    ...BASES,
    pointer: { target: "type?" },
    array: { element: "type", count: "count?" },
    struct: RECORD,
    union: RECORD,
    enum: { name: "text?", base: "base", values: "enumerator[]" },
    alias: { name: "text", target: "type?" },
    code: {},
  },
  member: { "": { name: "text?", type: "type", offset: "count", bits: "line?", bitOffset: "count?" } },
  enumerator: { "": { name: "text", value: "integer" } },
  scope: { function: { name: "text", result: "type?" }, block: { parent: "scope" } },
  variable: { variable: { name: "text", type: "type", parameter: "line?", path: "step[]?" } },
  place: { "": { file: "text", line: "line", column: "line?", scope: "scope?", inlinedAt: "place?" } },
};

/** Checks descriptions that come from outside. Each object is looked at once for each role. */
export class DebugChecker {
  private readonly sound = new Map<keyof Roles, WeakSet<object>>();
  /** How many links lead on from each. */
  private readonly depths = new WeakMap<object, number>();

  /** What is wrong with it, or with anything that it leads to. */
  fault(root: unknown, rootRole: keyof Roles): string | undefined {
    const pending: [unknown, keyof Roles][] = [[root, rootRole]];
    for (const [node, role] of pending) {
      if (typeof node !== "object" || node === null) return `a ${role} must be an object`;
      const sound = this.sound.get(role) ?? new WeakSet();
      if (sound.has(node)) continue;
      this.sound.set(role, sound.add(node));
      const fault = shapeFault(node as Record<string, unknown>, role, pending) ?? this.chainFault(node);
      if (fault === undefined) continue;
      this.sound.clear();
      return fault;
    }
    return undefined;
  }

  /** A debugger follows these links to their end. */
  private chainFault(start: object): string | undefined {
    const chain: object[] = [];
    let node: unknown = start;
    for (; typeof node === "object" && node !== null && !this.depths.has(node) && chain.length <= MAX_DEPTH;) {
      chain.push(node);
      const { parent, inlinedAt, target, element } = node as Record<string, unknown>;
      node = parent ?? inlinedAt ?? target ?? element;
    }
    const depth = chain.length + (this.depths.get(node as object) ?? 0);
    if (depth > MAX_DEPTH)
      return `a scope, an inlined call or a type leads through over ${MAX_DEPTH} others, or to itself but for a member`;
    chain.forEach((link, index) => this.depths.set(link, depth - index));
    return undefined;
  }
}

function shapeFault(
  node: Record<string, unknown>,
  role: keyof Roles,
  pending: [unknown, keyof Roles][],
): string | undefined {
  const { kind = "", ...given } = node;
  if (typeof kind !== "string" || !Object.hasOwn(SHAPES[role], kind))
    return `the kind of a ${role} must be ${Object.keys(SHAPES[role]).join(", ") || "left out"}`;
  const fields = SHAPES[role][kind];
  const stray = Object.keys(given).find((name) => !Object.hasOwn(fields, name));
  if (stray !== undefined) return `a ${kind || role} has no "${stray}"; it has ${Object.keys(fields).join(", ")}`;
  for (const [name, wanted] of Object.entries(fields)) {
    const value = given[name];
    if (value === undefined && wanted.endsWith("?")) continue;
    if (value === undefined) return `a ${kind || role} needs "${name}"`;
    if (wanted.includes("[]") && !Array.isArray(value)) return `"${name}" must be an array`;
    const holds = wanted.replace(/\W+$/, "");
    for (const each of wanted.includes("[]") ? (value as unknown[]) : [value]) {
      if (holds in SHAPES) pending.push([each, holds as keyof Roles]);
      else if (!LEAVES[holds as keyof typeof LEAVES][1](each))
        return `"${name}" must be ${LEAVES[holds as keyof typeof LEAVES][0]}`;
    }
  }
  return undefined;
}

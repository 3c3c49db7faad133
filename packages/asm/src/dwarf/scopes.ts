/** The tree of a function's blocks and inlined calls, with the code and the variables of each, from the places of its rows. */
import type { DebugScope, Place } from "@rucc/base";
import type { CodePoint, FunctionLines, FunctionVariable } from "../compiled-function.ts";

export class ScopeNode {
  readonly parent: ScopeNode | undefined;
  readonly scope: DebugScope | undefined;
  /** The call, if this is the whole of a function that was inlined. */
  readonly call: Place | undefined;
  /** By scope for a block, and by place for a call. */
  readonly children = new Map<DebugScope | Place, ScopeNode>();
  readonly ranges: [from: CodePoint, to: CodePoint][] = [];
  readonly variables: FunctionVariable[] = [];

  constructor(parent?: ScopeNode, scope?: DebugScope, call?: Place) {
    this.parent = parent;
    this.scope = scope;
    this.call = call;
  }

  child(scope: DebugScope | undefined, call?: Place): ScopeNode {
    const key = call ?? (scope as DebugScope);
    const node = this.children.get(key) ?? new ScopeNode(this, scope, call);
    this.children.set(key, node);
    return node;
  }
}

export function scopeTreeOf({ place, rows, end, variables }: FunctionLines): ScopeNode {
  const root = new ScopeNode(undefined, place.scope);
  const nodeOf = ({ scope, inlinedAt }: Pick<Place, "scope" | "inlinedAt">): ScopeNode => {
    if (scope?.kind === "block") return nodeOf({ scope: scope.parent, inlinedAt }).child(scope);
    return inlinedAt === undefined ? root : nodeOf(inlinedAt).child(scope, inlinedAt);
  };
  rows.forEach((row, index) => {
    const to = rows.at(index + 1) ?? end;
    for (let node = nodeOf(row.place); node.parent !== undefined; node = node.parent) {
      const last = node.ranges.at(-1);
      if (last?.[1] === row) last[1] = to;
      else node.ranges.push([row, to]);
    }
  });
  for (const variable of variables) nodeOf(variable.place).variables.push(variable);
  return root;
}

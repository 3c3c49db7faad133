/** The tree of one ML module. */
import type { Place } from "rucc";

export type Expression = { readonly place: Place } & (
  | { readonly kind: "int"; readonly value: bigint }
  | { readonly kind: "string"; readonly text: string }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "construct"; readonly name: string; readonly args: readonly Expression[] }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "call"; readonly callee: Expression; readonly args: readonly Expression[] }
  | { readonly kind: "fn"; readonly params: readonly string[]; readonly body: Expression }
  | { readonly kind: "if"; readonly condition: Expression; readonly then: Expression; readonly otherwise: Expression }
  // `let` and `;` are matches with one arm.
  | { readonly kind: "match" | "try"; readonly subject: Expression; readonly arms: readonly Arm[] }
  | { readonly kind: "raise"; readonly exception: Expression }
);

export interface Arm {
  readonly pattern: Pattern;
  readonly body: Expression;
}

export type Pattern = { readonly place: Place } & (
  | { readonly kind: "int"; readonly value: bigint }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "construct"; readonly name: string; readonly args: readonly Pattern[] }
);

/** `list(a)`. A function's type has the name `fn`, and its result last. */
export interface TypeName {
  readonly name: string;
  readonly args: readonly TypeName[];
  readonly place: Place;
}

export interface Variant {
  readonly name: string;
  readonly fields: readonly TypeName[];
  readonly place: Place;
}

export interface Fun {
  readonly name: string;
  readonly params: readonly string[];
  readonly body: Expression;
  readonly place: Place;
}

export type Declaration =
  | { readonly kind: "type"; readonly name: string; readonly params: string[]; readonly variants: readonly Variant[] }
  | { readonly kind: "exception"; readonly variant: Variant }
  // Functions that may call each other.
  | { readonly kind: "group"; readonly funs: readonly Fun[] };

export interface ModuleSyntax {
  readonly imports: readonly { readonly name: string; readonly place: Place }[];
  readonly declarations: readonly Declaration[];
}

/** The syntax tree of Mini. */
import type { Place } from "rucc";

export type Scalar = "int" | "float" | "bool" | "string";
export type Type = Scalar | `${Scalar}[]` | "void";

export type Expression = { readonly place: Place } & (
  | { readonly kind: "literal"; readonly type: Scalar; readonly value: bigint | number | boolean | string }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
  | { readonly kind: "binary"; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "call"; readonly name: string; readonly args: Expression[] }
  | { readonly kind: "new"; readonly element: Scalar; readonly length: Expression }
  | { readonly kind: "index"; readonly array: Expression; readonly index: Expression }
);

export type Statement = { readonly place: Place } & (
  | { readonly kind: "let"; readonly name: string; readonly value: Expression }
  | { readonly kind: "assign"; readonly target: Expression; readonly value: Expression }
  | { readonly kind: "if"; readonly condition: Expression; readonly then: Statement[]; readonly otherwise: Statement[] }
  | { readonly kind: "while"; readonly condition: Expression; readonly body: Statement[] }
  | {
      readonly kind: "for";
      readonly name: string;
      readonly from: Expression;
      readonly to: Expression;
      readonly body: Statement[];
    }
  | { readonly kind: "break" | "continue" }
  | { readonly kind: "return"; readonly value: Expression | undefined }
  | { readonly kind: "expression"; readonly value: Expression }
);

export interface Declaration {
  readonly place: Place;
  readonly name: string;
  readonly params: { readonly name: string; readonly type: Type }[];
  readonly result: Type;
  /** A C function has none. */
  readonly body: Statement[] | undefined;
}

/** Where each type lives in a machine: its class of register, and its shape as an argument. */
import { type Param, type Signature, Type } from "@rucc/ir";
import { sizeOf, TYPES } from "@rucc/ir/internal";
import { type Placement, type Shape } from "@rucc/target";
import { RegClass } from "@rucc/target/internal";

const KINDS: Readonly<Record<Type, Shape["kind"]>> = {
  [Type.Void]: "int",
  [Type.I1]: "int",
  [Type.I8]: "int",
  [Type.I16]: "int",
  [Type.I32]: "int",
  [Type.I64]: "int",
  [Type.Ptr]: "int",
  [Type.Ref]: "int",
  [Type.I128]: "pair",
  [Type.F32]: "float",
  [Type.F64]: "float",
  [Type.F80]: "x87",
  [Type.F128]: "float",
  [Type.V128]: "float",
  [Type.I8x16]: "float",
  [Type.I16x8]: "float",
  [Type.I32x4]: "float",
  [Type.I64x2]: "float",
  [Type.F32x4]: "float",
  [Type.F64x2]: "float",
};

const SHAPES = TYPES.map((type): Shape => ({ kind: KINDS[type], size: sizeOf(type), align: sizeOf(type) }));
const CLASSES = SHAPES.map(({ kind }) => (kind === "int" || kind === "pair" ? RegClass.Int : RegClass.Float));
const SRET_SHAPE: Shape = { kind: "sret", size: 8, align: 8 };

/** A signature that was rewritten. Its structs may have passed registers by, which its parameters no longer show. */
export interface PlacedSignature extends Signature {
  readonly placement?: Placement;
}

export function classOfType(type: Type): RegClass {
  return CLASSES[type];
}

/** For a parameter that is no struct. */
export function shapeOf(param: Param): Shape {
  return param.kind === "sret" ? SRET_SHAPE : param.kind === "memory" ? param : SHAPES[param.type];
}

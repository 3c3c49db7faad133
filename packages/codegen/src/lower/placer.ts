/** Asks a signature's convention where its parameters and results go, and refuses what has no place. */
import { type Param, type Signature, sizeOf, Type } from "@rucc/ir";
import { TYPE_COUNT } from "@rucc/ir/internal";
import { placeArguments, type Placement, placeResults, RegClass, type Shape } from "@rucc/target";
import { PAGE_SIZE } from "../expand/memory.ts";
import { MAX_FRAME_SIZE } from "../frame/frame.ts";
import type { Selection } from "./selection.ts";

const SRET_SHAPE: Shape = { kind: "sret", size: 8, align: 8 };

export class Placer {
  private readonly selection: Selection;
  private readonly scalarShapes = new Array<Shape | undefined>(TYPE_COUNT).fill(undefined);
  /** A module's calls share a few signatures. */
  private readonly knownParams = new WeakMap<Signature, Placement>();
  private readonly knownResults = new WeakMap<Signature, Placement>();

  constructor(selection: Selection) {
    this.selection = selection;
  }

  params(signature: Signature): Placement {
    return this.knownParams.get(signature) ?? this.placeParams(signature);
  }

  results(signature: Signature): Placement {
    return this.knownResults.get(signature) ?? this.placeResults(signature);
  }

  private placeParams(signature: Signature): Placement {
    const placement = placeArguments(this.selection.machine.conventionOf(signature), this.shapes(signature.params));
    if (placement.stackSize >= MAX_FRAME_SIZE) throw this.selection.unsupported("passing 1 GiB of arguments");
    this.knownParams.set(signature, placement);
    return placement;
  }

  private placeResults(signature: Signature): Placement {
    const convention = this.selection.machine.conventionOf(signature);
    const shapes = this.shapes(signature.results);
    const hasPair = convention.largeByReference && shapes.some(({ kind }) => kind === "pair");
    const placement = hasPair ? undefined : placeResults(convention, shapes);
    if (placement === undefined)
      throw this.selection.unsupported("returning more than fits in registers, without sret,");
    this.knownResults.set(signature, placement);
    return placement;
  }

  private shapes(params: readonly Param[]): Shape[] {
    const shapes: Shape[] = [];
    for (const param of params) {
      if (param.kind === "sret") shapes.push(SRET_SHAPE);
      else if (param.kind !== "memory") shapes.push((this.scalarShapes[param.type] ??= this.scalarShape(param.type)));
      else if (param.align <= PAGE_SIZE) shapes.push(param);
      else throw this.selection.unsupported(`an argument aligned to ${param.align} bytes`);
    }
    return shapes;
  }

  private scalarShape(type: Type): Shape {
    if (type === Type.F80 && this.selection.machine.conventions.every(({ x87Results }) => x87Results === 0))
      throw this.selection.unsupported("f80 on this architecture");
    const plain = this.selection.classOfType(type) === RegClass.Int ? "int" : "float";
    const kind = type === Type.I128 ? "pair" : type === Type.F80 ? "x87" : plain;
    return { kind, size: sizeOf(type), align: sizeOf(type) };
  }
}

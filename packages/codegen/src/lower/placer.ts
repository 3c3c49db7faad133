/** Asks a signature's convention where its parameters and results go, and refuses what has no place. */
import type { Param, Signature } from "@rucc/ir";
import { MAX_POPPED_SIZE } from "@rucc/mir/internal";
import { placeArguments, type Placement, placeResults, type Shape } from "@rucc/target";
import type { Cursor } from "../context/cursor.ts";
import { MAX_FRAME_SIZE, PAGE_SIZE, type Platform } from "../context/platform.ts";
import { type PlacedSignature, shapeOf } from "../context/shapes.ts";

export class Placer {
  private readonly platform: Platform;
  private readonly cursor: Cursor;
  /** A module's calls share a few signatures. */
  private readonly knownParams = new WeakMap<Signature, Placement>();
  private readonly knownResults = new WeakMap<Signature, Placement>();

  constructor(platform: Platform, cursor: Cursor) {
    this.platform = platform;
    this.cursor = cursor;
  }

  params(signature: Signature): Placement {
    return this.knownParams.get(signature) ?? this.placeParams(signature);
  }

  results(signature: Signature): Placement {
    return this.knownResults.get(signature) ?? this.placeResults(signature);
  }

  private placeParams(signature: PlacedSignature): Placement {
    const shapes = this.shapes(signature.params);
    const placement =
      signature.placement ?? placeArguments(this.platform.conventionOf(signature), shapes, signature.namedCount);
    if (placement.stackSize >= MAX_FRAME_SIZE) throw this.cursor.unsupported("passing 1 GiB of arguments");
    if (placement.stackSize > MAX_POPPED_SIZE && this.platform.conventionOf(signature).calleePops)
      throw this.cursor.unsupported("passing 64 KiB of arguments in the tail convention");
    this.knownParams.set(signature, placement);
    return placement;
  }

  private placeResults(signature: Signature): Placement {
    const convention = this.platform.conventionOf(signature);
    // Expansion has sent through memory those that would not fit.
    const placement = placeResults(convention, this.shapes(signature.results)) as Placement;
    this.knownResults.set(signature, placement);
    return placement;
  }

  private shapes(params: readonly Param[]): Shape[] {
    const shapes = params.map(shapeOf);
    for (const { kind, align } of shapes) {
      if (align > PAGE_SIZE) throw this.cursor.unsupported(`an argument aligned to ${align} bytes`);
      if (kind === "x87" && this.platform.convention.x87Results === 0)
        throw this.cursor.unsupported("f80 on this architecture");
    }
    return shapes;
  }
}

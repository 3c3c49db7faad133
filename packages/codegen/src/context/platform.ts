/** What every pass may know of the machine: its row of the table of targets, and its conventions. */
import type { Signature } from "@rucc/ir";
import type { Convention, Feature, TargetInfo } from "@rucc/target";

/** A guard page is at least this large, so the stack must be touched at least this often as it grows. */
export const PAGE_SIZE = 4096;
/** So that an offset in the frame plus a displacement always fits in 32 bits. */
export const MAX_FRAME_SIZE = 2 ** 30;

export class Platform {
  readonly target: TargetInfo;
  /** That of a signature that names none, and those that one may name. */
  readonly convention: Convention;
  readonly conventions: readonly Convention[];

  /** The extensions that code may use. */
  readonly features: readonly Feature[];

  constructor(
    target: TargetInfo,
    convention: Convention,
    conventions: readonly Convention[],
    features = target.features,
  ) {
    this.features = features;
    this.target = target;
    this.convention = convention;
    this.conventions = conventions;
  }

  /** Whether a signature's convention is one of these, as `conventionOf` requires. */
  knows({ convention: wanted }: Signature): boolean {
    return wanted === undefined || this.conventions.some(({ name }) => name === wanted);
  }

  conventionOf({ convention: wanted }: Signature): Convention {
    if (wanted === undefined || wanted === this.convention.name) return this.convention;
    return this.conventions.find(({ name }) => name === wanted) as Convention;
  }
}

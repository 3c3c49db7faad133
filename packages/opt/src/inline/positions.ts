/** The positions of a function that others have been inlined into. Those below NO_POSITION are of inlined code. */
import type { DebugScope, DebugVariable, Location, Locator, Place } from "@rucc/base";
import { NO_POSITION } from "@rucc/base/internal";
import type { Func, Inst } from "@rucc/ir";

/** One call that was inlined. */
interface Site {
  readonly source: Locator;
  readonly position: number;
  /** For a callee whose places have none. */
  readonly scope: DebugScope;
  /** By a call that had been inlined into the callee, the same call in this copy. `undefined` stands for this call itself. */
  readonly calls: Map<Place | undefined, Place | undefined>;
}

export class InlinedPositions implements Locator {
  private readonly own: Locator;
  private readonly entries: (readonly [Site, position: number])[] = [];

  private constructor(own: Locator) {
    this.own = own;
  }

  /** Returns what becomes of each position of the callee. */
  static forCall(caller: Func, call: Inst, { source }: Func, name: string): (position: number) => number {
    const position = caller.position(call);
    if (caller.source === undefined || source === undefined || position === NO_POSITION) return () => position;
    const positions = caller.source instanceof InlinedPositions ? caller.source : new InlinedPositions(caller.source);
    const site: Site = { source, position, scope: { kind: "function", name }, calls: new Map() };
    caller.source = positions;
    return (inner) => (inner === NO_POSITION ? inner : NO_POSITION - positions.entries.push([site, inner]));
  }

  get hasOwnSource(): boolean {
    return this.own.hasOwnSource === true;
  }

  locate(position: number): Location {
    const [source, inner] = this.find(position);
    return source.locate(inner);
  }

  variable(position: number): DebugVariable | undefined {
    const [source, inner] = this.find(position);
    return source.variable?.(inner);
  }

  origin(position: number): Place | undefined {
    if (position >= 0) return this.own.origin(position);
    const [site, inner] = this.entries[NO_POSITION - 1 - position];
    if (!site.calls.has(undefined)) {
      const call = this.origin(site.position);
      // Two calls may have one place, and still be two calls.
      site.calls.set(undefined, call && { ...call });
    }
    const place = site.source.origin(inner);
    return place && site.calls.get(undefined) && within(site, place);
  }

  private find(position: number): readonly [Locator, number] {
    if (position >= 0) return [this.own, position];
    const [{ source }, inner] = this.entries[NO_POSITION - 1 - position];
    return [source, inner];
  }
}

function within(site: Site, place: Place): Place {
  const { inlinedAt, scope = site.scope } = place;
  if (inlinedAt !== undefined && !site.calls.has(inlinedAt)) site.calls.set(inlinedAt, within(site, inlinedAt));
  return { ...place, scope, inlinedAt: site.calls.get(inlinedAt) };
}

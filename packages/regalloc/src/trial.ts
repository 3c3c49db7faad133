/** Tests and scores an allocator on random functions. */
import { describe } from "@rucc/base/internal";
import { Allocation, type Allocator, type EditCounts } from "./allocation.ts";
import { check } from "./checker.ts";
import { formatCase } from "./format.ts";
import { AllocationError, type Case, located } from "./function.ts";
import { outline } from "./outline.ts";
import { type RandomCase, randomFunction } from "./random-function.ts";
import { shrink } from "./shrink.ts";

export function requireAllocator(allocator: Allocator): void {
  if (typeof (allocator as Partial<Allocator> | null | undefined)?.run !== "function")
    throw new TypeError(`the allocator must be one such as new LinearScanAllocator(), not ${describe(allocator)}`);
}

function runOn({ func, environment }: Case, allocator: Allocator): Allocation {
  const allocation = allocator.run(func, environment);
  if (allocation instanceof Allocation) return allocation;
  throw new TypeError(`an allocator's run() must return an Allocation, not ${describe(allocation)}`);
}

/** Runs the allocator and the checker. An error names the block. */
export function runChecked(given: Case, allocator: Allocator): Allocation {
  requireAllocator(allocator);
  try {
    const allocation = runOn(given, allocator);
    check(given.func, given.environment, allocation);
    return allocation;
  } catch (error) {
    throw error instanceof AllocationError ? located(given.func, error) : error;
  }
}

/** What `testAllocator` throws. Its message shows the smallest function that fails, and its `cause` is the failure. */
export class FailedCase extends Error {
  override name = "FailedCase";
  /** `randomFunction` gives the function as it was before it was shrunk. */
  readonly seed: number;
  readonly smallest: RandomCase;

  /** @internal */
  constructor(seed: number, smallest: RandomCase, text: string, cause: unknown) {
    super(`seed ${seed}, shrunk: ${cause instanceof Error ? cause.message : String(cause)}\n\n${text}`, { cause });
    this.seed = seed;
    this.smallest = smallest;
  }
}

/** @throws FailedCase if the allocator throws, or fails the checker, on any of the first `count` random functions. */
export function testAllocator(allocator: Allocator, count = 1000): void {
  requireAllocator(allocator);
  const failureOn = (given: Case): { error: unknown } | undefined => {
    try {
      runChecked(given, allocator);
      return undefined;
    } catch (error) {
      return { error };
    }
  };
  for (const seed of seeds(count)) {
    const given = randomFunction(seed);
    const first = failureOn(given);
    if (first === undefined) continue;
    const smallest = shrink(given, (candidate) => failureOn(candidate) !== undefined);
    let allocation: Allocation | undefined;
    const { error } = failureOn(smallest) ?? first;
    try {
      allocation = runOn(smallest, allocator);
    } catch {
      // Then that is the failure, and there is no allocation to show.
    }
    throw new FailedCase(seed, smallest, formatCase(smallest, allocation), error);
  }
}

export interface Score extends EditCounts {
  /** The moves, loads, stores and recomputed values, each times the frequency of its block. */
  readonly cost: number;
}

/** The totals over these functions, or over that many random ones. Each allocation is checked. */
export function scoreAllocator(allocator: Allocator, cases: number | readonly Case[] = 1000): Score {
  const score = { coalesced: 0, moves: 0, loads: 0, stores: 0, recomputed: 0, slots: 0, cost: 0 };
  for (const each of Array.isArray(cases) ? (cases as readonly Case[]) : seeds(cases as number)) {
    const given = typeof each === "number" ? randomFunction(each) : each;
    const allocation = runChecked(given, allocator);
    for (const [name, count] of Object.entries(allocation.counts(given.func)))
      score[name as keyof Score] += count as number;
    const frequencies = new Map(
      outline(given.func).flatMap(({ insts, frequency }) => insts.map(({ id }) => [id, frequency] as const)),
    );
    for (let edit = 0; edit < allocation.editCount; edit++)
      score.cost += frequencies.get(allocation.editBefore(edit)) as number;
  }
  return score;
}

function seeds(count: number): number[] {
  if (!Number.isSafeInteger(count) || count < 1)
    throw new RangeError(`the count must be a whole number above 0, not ${describe(count)}`);
  return Array.from({ length: count }, (_, seed) => seed);
}

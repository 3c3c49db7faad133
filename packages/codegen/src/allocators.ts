import { FastAllocator, GreedyAllocator, LinearScanAllocator, LocalAllocator, TreeAllocator } from "@rucc/regalloc";

export const ALLOCATOR_CLASSES = {
  fast: FastAllocator,
  "linear-scan": LinearScanAllocator,
  greedy: GreedyAllocator,
  local: LocalAllocator,
  tree: TreeAllocator,
};

export type AllocatorName = keyof typeof ALLOCATOR_CLASSES;
export const ALLOCATORS = Object.keys(ALLOCATOR_CLASSES) as readonly AllocatorName[];

const BY_LEVEL: readonly AllocatorName[] = ["fast", "linear-scan", "greedy"];

export function defaultAllocator(level: number): AllocatorName {
  return BY_LEVEL[level];
}

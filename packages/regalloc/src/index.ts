export {
  classOfReg,
  type Constraint,
  def,
  detailOf,
  isDef,
  isThroughout,
  type PhysReg,
  physReg,
  Policy,
  policyOf,
  throughout,
  use,
} from "@rucc/base/internal";
export {
  Allocation,
  type Allocator,
  type EditCounts,
  isRegister,
  isSlot,
  type Location,
  RECOMPUTED,
  slotIndex,
} from "./allocation.ts";
export { check } from "./checker.ts";
export { FastAllocator } from "./block-local/fast.ts";
export { LocalAllocator } from "./block-local/local.ts";
export { TreeAllocator } from "./block-local/tree.ts";
export { GreedyAllocator } from "./greedy/greedy.ts";
export { LinearScanAllocator } from "./linear-scan/linear-scan.ts";
export {
  AllocationError,
  type AllocFunction,
  type Case,
  Environment,
  type Names,
  NONE,
  type VReg,
} from "./function.ts";
export { ParallelMoves } from "./parallel-moves.ts";
export { type PlainBlock, type PlainEdge, PlainFunction, type PlainInst, type PlainOperand } from "./plain-function.ts";
export { type RandomCase, randomFunction } from "./random-function.ts";
export { validate } from "./validate.ts";
export { allocate, type Allocated, caseOf, type Place, type Step } from "./allocate.ts";
export type { NamedBlock, NamedInst, NamedMachine, NamedOperand } from "./named.ts";
export { formatCase } from "./format.ts";
export {
  type Copies,
  LiveValues,
  outline,
  type OutlineBlock,
  type OutlineInst,
  type OutlineOperand,
} from "./outline.ts";
export { shrink } from "./shrink.ts";
export { FailedCase, type Score, scoreAllocator, testAllocator } from "./trial.ts";

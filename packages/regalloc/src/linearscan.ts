/** A drop-in for the API of the `linearscan` package, over our `linear-scan`. docs/linearscan.md describes it. */
import { AllocationError, Environment } from "./function.ts";
import { LinearScanAllocator } from "./linear-scan/linear-scan.ts";
import { readDeclarations } from "./drop-in/declarations.ts";
import { ClientGraph } from "./drop-in/graph.ts";
import { OutputWriter } from "./drop-in/output.ts";
import type { AllocatedBlock, Block, Config } from "./drop-in/types.ts";
import { validate } from "./validate.ts";

export type * from "./drop-in/types.ts";

export interface Linearscan {
  /** The first block is the entry. */
  run(blocks: readonly Block[]): AllocatedBlock[];
  /** How many stack slots the last run used. */
  spillCount(): number;
}

export function create(config: Config): Linearscan {
  const declarations = readDeclarations(config);
  const registers = config.registers.map((_, index) => index);
  const environment = new Environment(registers);
  const allocator = new LinearScanAllocator();
  let slotCount = 0;
  return {
    spillCount: () => slotCount,
    run(blocks) {
      slotCount = 0;
      if (blocks.length === 0) return [];
      const graph = new ClientGraph(blocks, declarations, registers);
      try {
        validate(graph.func, environment);
        const allocation = allocator.run(graph.func, environment);
        slotCount = allocation.slotCount;
        return new OutputWriter(config, graph, allocation).write(blocks);
      } catch (error) {
        throw error instanceof AllocationError ? graph.explain(error) : error;
      }
    },
  };
}

/** Pages of this process. They start writable, and code loses that in the step that makes it executable. */
import { host } from "./host.ts";
import { memoryAt } from "./memory.ts";
import type { Protection } from "./protection.ts";

const collectedViews = new FinalizationRegistry<Mapping>((mapping) => {
  mapping.release();
});

export class Mapping {
  /** The first byte that has the alignment asked for. */
  readonly base: bigint;
  /** Frees whatever else must last as long as the pages. */
  beforeUnmapping: (() => void) | undefined = undefined;
  private readonly start: bigint;
  private readonly size: number;
  private holders = 1;

  constructor(size: number, align: number) {
    const { bridge, pageSize } = host();
    this.size = Math.max(size, 1) + Math.max(align - pageSize, 0);
    this.start = bridge.map(this.size);
    if (this.start === 0n) throw new Error(`cannot map ${size} bytes: the system has no memory to give`);
    this.base = (this.start + BigInt(align - 1)) & -BigInt(align);
  }

  protect(offset: number, size: number, protection: Protection): void {
    const error = size === 0 ? 0 : host().bridge.protect(this.base + BigInt(offset), size, protection);
    if (error !== 0) throw new Error(`cannot protect the compiled code: the system gave error ${error}`);
  }

  /** The pages stay until the buffer has been collected. */
  view(address: bigint, size: number): ArrayBuffer {
    const view = memoryAt(address, size);
    this.holders++;
    collectedViews.register(view, this);
    return view;
  }

  release(): void {
    if (--this.holders > 0) return;
    this.beforeUnmapping?.();
    host().bridge.unmap(this.start, this.size);
  }
}

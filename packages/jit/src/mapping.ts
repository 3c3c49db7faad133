/** Pages of this process. They start writable, and code loses that in the step that makes it executable. */
import { host } from "./host.ts";

export enum Protection {
  ReadOnly = 1,
  Writable = 1 | 2,
  Executable = 1 | 4,
}

const MAP_PRIVATE = 0x02;
const MAP_ANONYMOUS = 0x20;
const MAP_FAILED = 2n ** 64n - 1n;

const collectedViews = new FinalizationRegistry<Mapping>((mapping) => {
  mapping.release();
});

export class Mapping {
  /** The first byte that has the alignment asked for. */
  readonly base: bigint;
  private readonly start: bigint;
  private readonly size: number;
  private holders = 1;

  constructor(size: number, align: number) {
    const { mmap, pageSize } = host();
    this.size = Math.max(size, 1) + Math.max(align - pageSize, 0);
    this.start = mmap(null, this.size, Protection.Writable, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (this.start === MAP_FAILED) throw systemError(`cannot map ${size} bytes`);
    this.base = (this.start + BigInt(align - 1)) & -BigInt(align);
  }

  protect(offset: number, size: number, protection: Protection): void {
    if (size > 0 && host().mprotect(this.base + BigInt(offset), size, protection) !== 0)
      throw systemError("cannot protect the compiled code");
  }

  /** A buffer over native memory cannot be detached, so the pages stay until it has been collected. */
  view(address: bigint, size: number): ArrayBuffer {
    const view = host().koffi.view(address, size);
    this.holders++;
    collectedViews.register(view, this);
    return view;
  }

  release(): void {
    if (--this.holders === 0) host().munmap(this.start, this.size);
  }
}

function systemError(what: string): Error {
  const { koffi, strerror } = host();
  return new Error(`${what}: ${strerror(koffi.errno())}`);
}

/** What a Linux program owes to its architecture, beyond its instructions. */
import type { ObjectFile } from "../../object-file.ts";
import type { ElfReader } from "../reader.ts";

/** What the loader can be asked to do to a word, or for `copy` to a variable. */
export type LoaderAction =
  | "relative"
  | "absolute"
  | "address"
  | "call"
  | "copy"
  | "threadOffset"
  | "threadModule"
  | "threadBlockOffset"
  | "threadDescriptor";

export interface Port {
  readonly pageSize: number;
  readonly interpreter: string;
  readonly loaderRelocations: Readonly<Record<LoaderAction, number>>;
  /** Whether code finds a thread-local of any library through a descriptor, or else by a module and an offset. */
  readonly hasDescriptors: boolean;
  /** What `__tls_get_addr` adds to an offset in a block, so that one is stored less that. */
  readonly threadBlockBias?: number;
  /** For objects whose relocations are not each complete in itself. */
  readonly Reader?: typeof ElfReader;
  /** By soname, what glibc and libgcc offer. */
  readonly libraries: () => Readonly<Record<string, string>>;

  /** The distance from the thread pointer to the executable's own thread-locals. */
  threadBlockOffset(size: number, align: number): number;
  /** An object whose `_start` passes `main` and, if there is one, `__libc_csu_init` to the C library. */
  startObject(): ObjectFile;
}

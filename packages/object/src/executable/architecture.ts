/** All that an executable's writer must know of a processor. */
import type { ByteBuffer } from "@rucc/base/internal";
import type { ObjectFile, RelocationKind } from "../object-file.ts";

/** What the loader can be asked to do to a word, or for `copy` to a variable. */
export type LoaderAction = "relative" | "absolute" | "address" | "call" | "threadOffset" | "copy";

/** What a field in code refers to. `address` and `threadOffset` are words in the global offset table. */
export type Reference = "direct" | "call" | "address" | "threadOffset";

export interface Architecture {
  readonly name: string;
  /** Its number in an ELF header. */
  readonly machine: number;
  readonly pageSize: number;
  readonly interpreter: string;
  /** Where distributions keep its libraries, in the order of search. */
  readonly libraryFolders: readonly string[];
  readonly loaderRelocations: Readonly<Record<LoaderAction, number>>;
  /** The kinds of relocation that are relative to their place. */
  readonly references: Readonly<Partial<Record<RelocationKind, Reference>>>;
  /** The longest distance that code can span. */
  readonly reach: number;
  /** A kind of table load, and how to turn one into a direct reference. */
  readonly relaxation?: { readonly kind: RelocationKind; apply(file: ByteBuffer, field: number): void };
  readonly stubSize: number;
  /** What fills the gaps in code. */
  readonly trap: number;

  /** Fills in the field at `field`, whose address is `place`. Returns false if `target` is out of its reach. */
  patch(file: ByteBuffer, field: number, kind: RelocationKind, target: number, place: number): boolean;
  /** Appends code, for the address `place`, that jumps to the address held at `slot`. */
  writeStub(out: ByteBuffer, place: number, slot: number): void;
  /** The distance from the thread pointer to the executable's own thread-locals. */
  threadBlockOffset(size: number, align: number): number;
  /** An object whose `_start` passes `main` and, if there is one, `__libc_csu_init` to the C library. */
  startObject(): ObjectFile;
}

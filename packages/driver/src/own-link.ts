/** rucc's own linker, under Node. */
import { linkProgram, type LinkRequest } from "@rucc/module/internal";
import { LinkError, type LinkInput } from "@rucc/object/internal";
import type { LibrarySearch } from "./libraries.ts";

/** The output depends on this machine only if the program needs a name that rucc does not know glibc to have. */
export function linkHere(inputs: readonly LinkInput[], request: LinkRequest, search: LibrarySearch): Uint8Array {
  try {
    return linkProgram(inputs, request);
  } catch (error) {
    const installed = error instanceof LinkError && error.missing.length > 0 ? search.installedCLibrary() : [];
    if (installed.length === 0) throw error;
    return linkProgram([...inputs, ...installed], request);
  }
}

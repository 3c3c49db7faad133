import { ExecutionError } from "@rucc/ir";
import type { Site } from "@rucc/module/internal";

/** What a call throws when native code has been stopped. Its message has the cause, the function and the place. */
export class NativeError extends ExecutionError {
  /** The function that was running, where that is known. */
  readonly function: string | undefined;
  /** For the reason `exception`, the word that was thrown. */
  readonly thrown: bigint | undefined;

  /** @internal */
  constructor(site: Site, message: string, thrown: bigint | undefined) {
    super(site.reason, message, site.location);
    this.function = site.function;
    this.thrown = thrown;
  }
}

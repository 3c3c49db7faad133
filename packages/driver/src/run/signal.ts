import os from "node:os";

/** Ends this process by a signal. Where that cannot be done, it returns the exit code that a shell would show. */
export function dieBy(signal: NodeJS.Signals): number {
  if (process.platform !== "win32") {
    // Node ignores or catches some signals. Taking away the last listener brings back the system's own action.
    if (signal !== "SIGKILL") process.on(signal, () => undefined).removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  return 128 + os.constants.signals[signal];
}

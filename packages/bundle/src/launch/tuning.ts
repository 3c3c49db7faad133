/** Sets V8 for a short life. A compile is over in a second or so, and much of that is V8 warming up. */
import fs from "node:fs";
import os from "node:os";
import v8 from "node:v8";

const FLAGS = [
  // The optimiser has hundreds of functions to get through, and each runs several times slower until it has.
  "--max-inlined-bytecode-size=60",
  "--max-inlined-bytecode-size-cumulative=200",
  "--no-turbo-loop-peeling",
  "--no-baseline-batch-compilation",
  // The heap is small, and the threads that would help collect it are busy optimising.
  "--no-parallel-scavenge",
];

export function tuneForShortLife(): void {
  for (const flag of FLAGS) v8.setFlagsFromString(flag);
  favourMainThread();
}

/** Node optimises on four threads, which on a small machine would crowd out this one. Linux lets each have a priority. */
function favourMainThread(): void {
  const threads = "/proc/self/task";
  if (os.availableParallelism() === 1 || os.availableParallelism() > 4 || !fs.existsSync(threads)) return;
  const lower = Math.min(os.getPriority() + 10, os.constants.priority.PRIORITY_LOW);
  const ids = fs.readdirSync(threads).map(Number);
  // Where /proc belongs to another namespace, its numbers are not those of our threads.
  if (ids.includes(process.pid)) for (const id of ids) if (id !== process.pid) os.setPriority(id, lower);
}

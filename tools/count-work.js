// For the scaling tests, which must not depend on time. V8 counts how often each block of code runs, so no loop can
// escape the count. It counts only in code that is loaded after this file, so import that dynamically.
import { Session } from "node:inspector/promises";
import { afterAll } from "vitest";

const session = new Session();
session.connect();
await session.post("Profiler.enable");
await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
afterAll(() => session.disconnect());

/** How many blocks a job runs in the source of some packages. */
export async function countWork(packages, job) {
  await session.post("Profiler.takePreciseCoverage");
  job();
  const { result } = await session.post("Profiler.takePreciseCoverage");
  return result
    .filter(({ url }) => packages.some((name) => url.includes(`/${name}/src/`)))
    .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges))
    .reduce((sum, { count }) => sum + count, 0);
}

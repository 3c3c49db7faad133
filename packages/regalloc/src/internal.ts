/** For the other rucc packages only: nothing here is promised to stay. */
export { type Timeline, timelineOf } from "./timeline.ts";
export { slotLocation } from "./allocation.ts";
export { Liveness } from "./liveness.ts";
export { namesOf } from "./function.ts";
export { runChecked } from "./trial.ts";

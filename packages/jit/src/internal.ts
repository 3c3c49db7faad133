/** For the other rucc packages only: nothing here is promised to stay. */
export { writeBridges } from "./bridge/files.ts";

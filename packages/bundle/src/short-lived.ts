/** `import "rucc/short-lived"`, ahead of rucc, tunes the whole process as the command tunes its own. */
import { tuneForShortLife } from "./launch/tuning.ts";

tuneForShortLife();

import { testLoops } from "./loops/agreement.ts";
import { HOST } from "./records.ts";

testLoops(0, 400, [HOST]);

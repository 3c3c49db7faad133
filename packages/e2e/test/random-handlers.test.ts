import { testHandlers } from "./handlers/agreement.ts";
import { run } from "./native.ts";

testHandlers(60, [{ target: undefined, execute: run }]);

import { testHandlers } from "./handlers/agreement.ts";
import { run } from "./native.ts";

testHandlers(40, [{ target: undefined, execute: run }]);

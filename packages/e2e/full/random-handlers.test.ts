import { testHandlers } from "../test/handlers/agreement.ts";
import { PLATFORMS } from "./link/platforms.ts";

testHandlers(process.env.RUCC_SHORT ? 80 : 240, PLATFORMS);

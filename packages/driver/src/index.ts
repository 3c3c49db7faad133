export { ExitCode, main } from "./driver.ts";

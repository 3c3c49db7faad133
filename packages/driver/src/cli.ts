import { main } from "./driver.ts";

process.exitCode = main(process.argv.slice(2));

import { main } from "./driver.ts";

const outcome = main(process.argv.slice(2));
if (typeof outcome === "number") process.exitCode = outcome;
else void outcome.then((code) => (process.exitCode = code));

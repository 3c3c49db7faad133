#!/usr/bin/env node
import { main } from "./driver.ts";

// A reader that has had enough, such as `head`, is no failure of ours.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`rucc: error: cannot write standard output: ${error.message}\n`);
  process.exitCode = 1;
});
process.exitCode = main(process.argv.slice(2));

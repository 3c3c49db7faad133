/** What `--stats` and `--time-passes` print. */
import type { Statistics } from "@rucc/module";
import type { Options } from "./options.ts";

export function formatReport({ counters, times }: Statistics, { stats, timePasses }: Options): string {
  if (stats === "json") {
    return `${JSON.stringify({ ...counters, milliseconds: timePasses ? Object.fromEntries(times) : undefined })}\n`;
  }
  const lines: string[] = [];
  for (const [name, count] of stats === undefined ? [] : Object.entries(counters)) {
    lines.push(`${String(count).padStart(10)}  ${name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}\n`);
  }
  for (const [phase, milliseconds] of timePasses ? times : []) {
    lines.push(`${milliseconds.toFixed(1).padStart(7)} ms  ${phase}\n`);
  }
  return lines.join("");
}

// Looks at resident compilers from outside, on Linux.
import fs from "node:fs";
import path from "node:path";

const TICKS_PER_SECOND = 100;

/** The records of the servers whose clients have this folder for temporary files, oldest first. */
export function serversIn(temporary) {
  const folder = path.join(temporary, `rucc-server-${process.geteuid()}`);
  const files = fs.existsSync(folder) ? fs.readdirSync(folder).filter((file) => file.endsWith(".json")) : [];
  return files.sort().map((file) => JSON.parse(fs.readFileSync(path.join(folder, file), "utf8")));
}

/** A process's CPU time so far in seconds, and its memory in MiB. */
export function usageOf({ pid }) {
  const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").slice(11, 13);
  const status = fs.readFileSync(`/proc/${pid}/status`, "utf8");
  const memory = /^VmRSS:\s+(\d+)/m.exec(status)[1] / 1024;
  return { cpu: (Number(user) + Number(system)) / TICKS_PER_SECOND, memory };
}

import path from "node:path";
import { chromium } from "playwright-core";
import { run } from "../test/native.ts";

const OFFLINE = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Opens a page in Chromium, and returns the value that its script left in the title as URI-encoded JSON. */
export function reportOf(page) {
  const asRoot = process.getuid() === 0 ? ["--no-sandbox"] : [];
  const profile = path.join(path.dirname(page), "profile");
  const flags = ["--headless", "--disable-gpu", ...OFFLINE, ...asRoot, `--user-data-dir=${profile}`];
  const dom = run(["chromium", ...flags, "--dump-dom", page]);
  return JSON.parse(decodeURIComponent(/<title>(.*?)<\/title>/.exec(dom)[1]));
}

export function launch() {
  return chromium.launch({ executablePath: run(["which", "chromium"]).trim(), args: ["--disable-gpu", ...OFFLINE] });
}

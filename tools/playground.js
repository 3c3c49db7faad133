// Builds the playground as one file, packages/playground/dist/index.html: node tools/playground.js [--serve] [--out FOLDER]
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build, context } from "esbuild";
import { licencesOf } from "./licences.js";

const { values: options } = parseArgs({ options: { serve: { type: "boolean" }, out: { type: "string" } } });
const inRoot = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));
const own = (file) => inRoot(`packages/playground/${file}`);
const folder = options.out ?? own("dist");

const EXAMPLES = [
  ["Euclid's GCD", inRoot("examples/gcd.rir"), "2"],
  ["Register pressure", own("examples/pressure.rir"), "1"],
  ["Fibonacci", own("examples/fibonacci.ll"), "2"],
  ["Primes", own("examples/primes.ts"), "1"],
  ["A vectorised sum", own("examples/vectors.ts"), "2"],
  ["Expression trees", inRoot("examples/lecture.tree"), "0"],
].map(([title, file, level]) => ({ title, file: path.basename(file), level, text: fs.readFileSync(file, "utf8") }));

const metafiles = [];

/** esbuild keeps `</script` out of what it writes. */
async function bundle(entry, more) {
  const common = { bundle: true, minify: true, target: "es2023", write: false, tsconfig: inRoot("tsconfig.json") };
  const { outputFiles, metafile } = await build({ ...common, entryPoints: [entry], metafile: true, ...more });
  metafiles.push(metafile);
  return outputFiles[0].text;
}

const viewerModule = await bundle(inRoot("packages/viewer/src/internal.ts"), { format: "esm" });
const viewer = await import(`data:text/javascript,${encodeURIComponent(viewerModule)}`);
// Error messages name the builder's methods.
const worker = await bundle(own("src/worker.ts"), { minify: false, minifySyntax: true, minifyWhitespace: true });
const define = { WORKER_SCRIPT: JSON.stringify(worker), EXAMPLES: JSON.stringify(EXAMPLES) };
// After `<!--`, a browser may read on past the end of a script.
const scripts = [viewer.SCRIPT, (await bundle(own("src/page.ts"), { define })).replaceAll("<!--", "\\x3c!--")];

// The workers inherit this, so a script in the editor cannot reach the network, nor have the page run anything.
const hashes = scripts.map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
const policy = `default-src 'none'; script-src ${hashes.join(" ")} 'unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;

fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(
  path.join(folder, "index.html"),
  `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>rucc playground</title>
<link rel="icon" href="data:,">
<style>${viewer.STYLE}
${fs.readFileSync(own("src/page.css"), "utf8")}</style>
${fs.readFileSync(own("src/body.html"), "utf8")}
${scripts.map((script) => `<script>${script}</script>`).join("\n")}
<!--
${licencesOf(metafiles).replaceAll("-->", "->")}
-->
`,
);

if (options.serve) {
  const { port } = await (await context({})).serve({ servedir: folder, host: "127.0.0.1" });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
}

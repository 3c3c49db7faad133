/** The page of `--emit=html`. It loads nothing from anywhere. */
import { escapeHtml } from "./markup.ts";
import type { Column, Trace } from "./trace.ts";

const STYLE = `
body { margin: 12px; font: 14px system-ui, sans-serif; color: #222; }
summary { padding: 4px 0; font-weight: 600; cursor: pointer; }
.columns { display: flex; gap: 8px; overflow-x: auto; }
section { flex: none; max-width: 440px; border: 1px solid #ccc; }
h2 { margin: 0; padding: 4px 8px; font-size: 13px; background: #eee; }
.pane { max-height: 80vh; padding: 0 8px; overflow: auto; }
pre, svg { display: block; margin: 0; font: 11px/16px ui-monospace, monospace; }
b { font-weight: inherit; color: #05a; }
[data-value] { cursor: pointer; }
.lanes { position: sticky; top: 0; background: white; }
.lane { font-size: 9px; text-anchor: middle; }
.block { fill: #eee; stroke: #888; }
.rule { stroke: #ddd; }
.edge { fill: none; stroke: #555; marker-end: url(#arrow); }
.spill { stroke: #c22; }
.reload { stroke: #26c; }
.remade { fill: #26c; }
b.chosen { color: black; background: gold; }
.stay.chosen { fill: gold; stroke: black; }
.edge.chosen { stroke-width: 2; }`;

const SCRIPT = `
addEventListener("click", ({ target }) => {
  const { value } = target.dataset;
  if (value === undefined) return;
  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  for (const pane of target.closest("details").querySelectorAll(".pane")) {
    const found = pane.querySelectorAll('[data-value="' + value + '"]');
    for (const element of found) element.classList.add("chosen");
    if (found.length === 0 || pane.contains(target)) continue;
    pane.scrollTop += found[0].getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
  }
});`;

const ARROW =
  '<svg height="0"><marker id="arrow" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto" markerUnits="userSpaceOnUse"><path d="M0 0L6 3L0 6z"/></marker></svg>';

function formatFunction({ name, columns, graph, chart }: Trace, index: number): string {
  const all: Column[] = [
    { title: "control flow at allocation", html: graph },
    { title: "registers", html: chart },
    ...columns.map(({ title, html }) => ({ title, html: `<pre>${html}</pre>` })),
  ];
  const sections = all.map(
    ({ title, html }) => `<section><h2>${title}</h2><div class="pane">${html}</div></section>\n`,
  );
  return `<details${index === 0 ? " open" : ""}><summary>${escapeHtml(name)}</summary><div class="columns">\n${sections.join("")}</div></details>\n`;
}

export function formatPage(traces: readonly Trace[]): string {
  return `<!doctype html>
<meta charset="utf-8">
<title>rucc</title>
<style>${STYLE}</style>
<p>Click a value to follow it through the passes. Among the registers, red arrows are spills, blue ones reloads and grey ones moves; a dot is a value made again.</p>
${ARROW}
${traces.map(formatFunction).join("")}<script>${SCRIPT}</script>
`;
}

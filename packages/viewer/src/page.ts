/** The viewer as a whole. It loads nothing from anywhere. */
import { type AllocationView, drawAllocations, formatCounts } from "./allocations.ts";
import { drawGraph } from "./graph.ts";
import { escapeHtml } from "./markup.ts";
import type { Stages } from "./stages.ts";
import { STYLE } from "./style.ts";

export interface FunctionView {
  readonly name: string;
  /** From `drawGraph`, for the first stage, unless that is what was allocated. */
  readonly inputGraph?: string | undefined;
  readonly stages: Stages;
  readonly note?: string | undefined;
  /** The instructions and the blocks that the allocators were given. */
  readonly code: readonly string[];
  readonly blockNames: readonly string[];
  readonly allocations: readonly AllocationView[];
}

/** It listens on the document, so the playground can replace the functions at any time. */
export const SCRIPT = `
function follow(scope, value, origin) {
  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  for (const pane of scope.querySelectorAll(".pane")) {
    const found = pane.querySelectorAll('[data-value="' + value + '"]');
    for (const element of found) element.classList.add("chosen");
    if (found.length === 0 || pane.contains(origin)) continue;
    const depth = found[0].getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (depth < 0 || depth > pane.clientHeight - 20) pane.scrollTop += depth - pane.clientHeight / 3;
  }
}
addEventListener("click", ({ target }) => {
  if (target.dataset?.value !== undefined) follow(target.closest(".viewer details"), target.dataset.value, target);
});
addEventListener("input", ({ target }) => {
  if (!target.matches(".viewer .follow")) return;
  const scope = target.closest("details");
  const names = ["", "%", "$"].map((sigil) => sigil + target.value.trim());
  follow(scope, [...scope.querySelectorAll("b")].find((b) => names.includes(b.textContent))?.dataset.value, target);
});`;

const ARROW =
  '<svg height="0" aria-hidden="true"><marker id="arrow" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto" markerUnits="userSpaceOnUse"><path d="M0 0L6 3L0 6z" fill="context-stroke"/></marker></svg>';
const KEY =
  "A bar is a value in a register. Red arrows are spills, blue ones reloads and grey ones moves; a dot is a value made again. An operand that is read straight from the stack is no reload.";

function column(title: string, body: string, change = "", kind = ""): string {
  return `<section class="column${kind}"><h3>${escapeHtml(title)}${change === "" ? "" : ` <small>${change}</small>`}</h3>${body}</section>`;
}

const pane = (tag: string, title: string, html: string): string =>
  `<${tag} class="pane" tabindex="0" role="group" aria-label="${escapeHtml(title)}">${html}</${tag}>`;
const graphColumn = (graph: string): string => column("control flow", pane("div", "control flow", graph));
const note = (text: string): string => `<p class="note">${escapeHtml(text)}</p>`;

function formatPasses({ inputGraph, stages, note: remark }: FunctionView): string {
  const columns = stages.columns.map(({ title, change, html }) =>
    column(title, pane("pre", title, `<code>${html}</code>`), change),
  );
  if (inputGraph !== undefined) columns.splice(1, 0, graphColumn(inputGraph));
  const idle = stages.unchanged.length === 0 ? "" : note(`These changed nothing: ${stages.unchanged.join(", ")}.`);
  return `<div class="passes"><div class="columns">${columns.join("\n")}</div>${idle}</div>${remark === undefined ? "" : note(remark)}`;
}

function formatRegisters({ code, blockNames, allocations }: FunctionView): string {
  if (allocations.length === 0) return "";
  const graph = drawGraph(
    allocations[0].timeline.blocks.map(({ successors }, block) => ({ name: blockNames[block], successors })),
  );
  const charts = column("live ranges", drawAllocations(code, blockNames, allocations), "", " wide");
  const counts = `<div class="tally">${formatCounts(allocations)}</div>`;
  return `<div class="registers">${counts}<div class="columns">${charts}${graphColumn(graph)}</div>${note(KEY)}</div>`;
}

/** What the playground shows, and a page holds. */
export function formatFunctions(views: readonly FunctionView[]): string {
  const follow =
    '<p class="note"><label>Click a value to follow it, or name one:<input class="follow" spellcheck="false"></label></p>';
  const functions = views.map((view, index) => {
    const head = `<details${index === 0 ? " open" : ""}><summary>${escapeHtml(view.name)}</summary>`;
    return `${head}${follow}${formatPasses(view)}${formatRegisters(view)}</details>\n`;
  });
  return `<div class="viewer">${ARROW}\n${functions.join("") || note("There are no functions.")}</div>`;
}

export function formatPage(views: readonly FunctionView[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>rucc</title>
<style>${STYLE}</style>
${formatFunctions(views)}
<script>${SCRIPT}</script>
`;
}

/** Allocations of one function side by side: their counts, and their registers beside the code. */
import type { EditCounts } from "@rucc/regalloc";
import type { Timeline } from "@rucc/regalloc/internal";
import { escapeHtml, withoutMarks, withValues } from "./markup.ts";

/** The height of an instruction, which the style sheet gives its line too. */
export const ROW = 22;
const [MIN_LANE, CHARACTER] = [19, 6.2];

export interface AllocationView {
  readonly name: string;
  readonly timeline: Timeline;
  readonly counts: EditCounts;
  /** How many instructions there are in the end. */
  readonly instructions: number;
  readonly nameOf: (register: number) => string;
  /** The number that a virtual register has in the marked text. */
  readonly idOf: (vreg: number) => number;
}

const COUNTS: readonly (readonly [string, (view: AllocationView) => number])[] = [
  ["copies coalesced", ({ counts }) => counts.coalesced],
  ["moves", ({ counts }) => counts.moves],
  ["spills", ({ counts }) => counts.stores],
  ["reloads", ({ counts }) => counts.loads],
  ["recomputed", ({ counts }) => counts.recomputed],
  ["slots", ({ counts }) => counts.slots],
  ["instructions", ({ instructions }) => instructions],
];

export function formatCounts(views: readonly AllocationView[]): string {
  const head = COUNTS.map(([title]) => `<th scope="col">${title}</th>`).join("");
  const rows = views.map((view) => {
    const cells = COUNTS.map(([, count]) => `<td>${count(view)}</td>`).join("");
    return `<tr><th scope="row">${escapeHtml(view.name)}</th>${cells}</tr>`;
  });
  return `<table class="counts"><tr><td></td>${head}</tr>${rows.join("")}</table>`;
}

/** `code` is marked text, with a line for each instruction. */
export function drawAllocations(
  code: readonly string[],
  blockNames: readonly string[],
  views: readonly AllocationView[],
): string {
  const starts = new Map(views[0].timeline.blocks.map(({ start }, block) => [start, blockNames[block]]));
  const rows = code.map((line, position) => {
    const name = starts.get(position);
    const label = `<span>${escapeHtml(name ?? "")}</span>`;
    return `<div${name === undefined ? "" : ' class="first"'}>${label}<code title="${escapeHtml(withoutMarks(line))}">${withValues(line)}</code></div>`;
  });
  const listing = `<div class="listing"><div class="heading"></div>${rows.join("")}</div>`;
  return `<div class="pane charts" tabindex="0" role="group" aria-label="Live ranges">${listing}${views.map(drawChart).join("")}</div>`;
}

/** A lane for each register in use, and one for the stack. A bar is a value in a register, and an arrow is an edit. */
function drawChart({ name, timeline: { blocks, stays, edits }, nameOf, idOf }: AllocationView): string {
  const lanes = [...new Set(stays.map(({ location }) => location))].sort((a, b) => a - b);
  const names = [...lanes.map(nameOf), "stack"];
  const pitch = Math.max(MIN_LANE, ...lanes.map(nameOf).map(({ length }) => Math.ceil(length * CHARACTER)));
  // Its name is longer than most registers'.
  const stack = lanes.length + 0.4;
  const x = (location: number): number => pitch * (0.75 + (lanes.includes(location) ? lanes.indexOf(location) : stack));
  const y = (position: number): number => ROW * (position + 0.5);
  const value = (vreg: number): string => (vreg < 0 ? "" : ` data-value="${idOf(vreg)}"`);
  const width = pitch * (stack + 1.75);

  const head = names.map(
    (each, lane) => `<text class="label" x="${x(lanes[lane] ?? -1)}" y="12">${escapeHtml(each)}</text>`,
  );
  const bars = stays.map(({ location, vreg, start, end }) => {
    const size = `x="${x(location) - 5}" y="${y(start)}" width="10" height="${Math.max(y(end) - y(start) - 1, 4)}" rx="2"`;
    return `<rect class="stay"${value(vreg)} ${size} fill="hsl(${(idOf(vreg) * 67) % 360} 55% 60%)"/>`;
  });
  let sharing = 0;
  const arrows = edits.map(({ position, from, to, vreg }, index) => {
    // Edits in one gap are drawn a little apart.
    sharing = edits[index - 1]?.position === position ? sharing + 1 : 0;
    const at = y(position) + (sharing % 4) * 3;
    if (from === undefined)
      return `<circle class="remade"${value(vreg)} cx="${x(to)}" cy="${at}" r="3"><title>recompute</title></circle>`;
    const kind = !lanes.includes(to) ? "spill" : lanes.includes(from) ? "move" : "reload";
    return `<path class="edge ${kind}"${value(vreg)} d="M${x(from)} ${at}H${x(to)}"><title>${kind}</title></path>`;
  });
  const rules = blocks.map(({ start }) => `<path class="rule" d="M0 ${ROW * start + 0.5}H${width}"/>`);
  const heading = `<div class="heading"><h4>${escapeHtml(name)}</h4><svg width="${width}" height="18">${head.join("")}</svg></div>`;
  const size = `width="${width}" height="${ROW * blocks[blocks.length - 1].end}"`;
  return `<div class="chart">${heading}<svg role="img" aria-label="Registers" ${size}>${[...rules, ...bars, ...arrows].join("")}</svg></div>`;
}

import { ROW } from "./allocations.ts";

/** For the viewer's own page, and for the playground, which uses its colours too. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --paper: light-dark(#fff, #15171c); --shade: light-dark(#f4f5f7, #1d2027); --line: light-dark(#dcdfe5, #343945);
  --ink: light-dark(#1d2230, #e3e6ed); --faint: light-dark(#646c7d, #99a1b3); --accent: light-dark(#1b5fd0, #7fb0ff);
  --good: light-dark(#dff5e3, #173622); --bad: light-dark(#fdeaea, #3a1d21); --red: light-dark(#c22a2a, #ff8b8b);
  --mono: 12px/18px ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
* { box-sizing: border-box; }
body { margin: 0; font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
.viewer { padding: 4px 14px 14px; }
.viewer .note { margin: 8px 0; color: var(--faint); font-size: 12.5px; }
.viewer summary { padding: 8px 0; font: var(--mono); font-size: 14px; font-weight: 700; cursor: pointer; overflow-wrap: anywhere; }
.viewer details + details { border-top: 1px solid var(--line); }
.viewer .follow { width: 9em; margin-left: 6px; padding: 2px 6px; font: var(--mono); color: var(--ink); background: var(--paper); border: 1px solid var(--line); border-radius: 5px; }
.viewer .columns { display: flex; gap: 10px; align-items: stretch; margin-bottom: 12px; padding-bottom: 6px; overflow-x: auto; position: relative; }
.viewer .column { flex: none; max-width: min(480px, 86vw); overflow: hidden; border: 1px solid var(--line); border-radius: 8px; }
.viewer .column.wide { max-width: none; }
.viewer h3 { display: flex; justify-content: space-between; gap: 16px; margin: 0; padding: 6px 10px; font-size: 13px; background: var(--shade); border-bottom: 1px solid var(--line); }
.viewer h3 small { font: var(--mono); color: var(--faint); }
.viewer .pane { max-height: 68vh; margin: 0; overflow: auto; font: var(--mono); }
.viewer pre.pane { padding: 6px 0; }
.viewer pre > code { display: block; width: max-content; min-width: 100%; padding: 0 10px; font: inherit; }
.viewer ins, .viewer del, .viewer .fold { display: block; margin: 0 -10px; padding: 0 10px; }
.viewer ins { text-decoration: none; background: var(--good); }
.viewer del { color: var(--faint); background: var(--bad); text-decoration-thickness: 1px; }
.viewer .fold { color: var(--faint); background: var(--shade); }
.viewer b { font-weight: inherit; color: var(--accent); border-radius: 3px; }
.viewer del b { color: inherit; }
.viewer [data-value] { cursor: pointer; }
.viewer svg { display: block; overflow: visible; font: var(--mono); }
.viewer .graph { margin: 0 auto; }
.viewer .label { fill: var(--ink); text-anchor: middle; }
.viewer .block { fill: var(--shade); stroke: var(--faint); }
.viewer .rule { stroke: var(--line); }
.viewer .edge { fill: none; stroke: var(--faint); stroke-width: 1.3; marker-end: url(#arrow); }
.viewer .spill { stroke: var(--red); }
.viewer .reload { stroke: var(--accent); }
.viewer .remade { fill: var(--accent); }
.viewer .tally { overflow-x: auto; }
.viewer .counts { margin: 4px 0 10px; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.viewer .counts :is(th, td) { padding: 3px 12px; text-align: right; border-bottom: 1px solid var(--line); }
.viewer .counts th[scope=col] { font-weight: 400; color: var(--faint); }
.viewer .counts th[scope=row] { padding-left: 0; text-align: left; }
.viewer .charts { display: flex; align-items: flex-start; padding-bottom: 8px; }
.viewer .heading { position: sticky; top: 0; z-index: 1; height: 42px; background: var(--paper); }
.viewer .heading h4 { margin: 0; font: 600 13px/24px system-ui, sans-serif; text-align: center; }
.viewer .heading .label { font-size: 9px; fill: var(--faint); }
.viewer .chart { border-left: 1px solid var(--line); }
.viewer .listing > div:not(.heading) { display: flex; height: ${ROW}px; padding: 0 10px; line-height: ${ROW}px; white-space: pre; }
.viewer .listing .first { box-shadow: inset 0 1px var(--line); }
.viewer .listing span { width: 7.5ch; overflow: hidden; color: var(--faint); text-overflow: ellipsis; }
.viewer .listing code { max-width: clamp(24ch, 100vw - 1160px, 56ch); overflow: hidden; font: inherit; text-overflow: ellipsis; }
.viewer b.chosen { color: #1d2230; background: #ffd84d; }
.viewer .stay.chosen { fill: #ffd84d; stroke: var(--ink); }
.viewer .edge.chosen { stroke-width: 2.5; }`;

/** The control-flow graph, as SVG. */
import dagre from "@dagrejs/dagre";
import { escapeHtml } from "./markup.ts";

/** The layout takes far more than linear time, and nobody could read a larger one. */
const [MAX_BLOCKS, MAX_EDGES] = [150, 300];
const [CHARACTER, PADDING, HEIGHT] = [7.3, 20, 26];

export interface GraphBlock {
  readonly name: string;
  /** Indexes into the list of blocks. */
  readonly successors: readonly number[];
}

interface Point {
  readonly x: number;
  readonly y: number;
}

const spell = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** A curve from the first point to the last, which the others pull towards them. */
function through(points: readonly Point[]): string {
  const bends = points.slice(1, -1).map((point, index, inner) => {
    const next = points[index + 2];
    const end = index === inner.length - 1 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${spell(point)} ${spell(end)}`;
  });
  return `M${spell(points[0])}${bends.length === 0 ? `L${spell(points[1])}` : bends.join("")}`;
}

export function drawGraph(blocks: readonly GraphBlock[]): string {
  const edges = blocks.flatMap(({ successors }, from) => [...new Set(successors)].map((to) => [from, to]));
  if (blocks.length > MAX_BLOCKS || edges.length > MAX_EDGES)
    return `<p class="note">${blocks.length} blocks and ${edges.length} edges are too many to draw.</p>`;
  const graph = new dagre.graphlib.Graph().setGraph({ nodesep: 28, ranksep: 28, marginx: 28, marginy: 12 });
  const widths = blocks.map(({ name }) => name.length * CHARACTER + PADDING);
  widths.forEach((width, block) => graph.setNode(`b${block}`, { width, height: HEIGHT }));
  for (const [from, to] of edges) if (from !== to) graph.setEdge(`b${from}`, `b${to}`, {});
  dagre.layout(graph);

  const centres = blocks.map((_, block) => graph.node(`b${block}`) as Point);
  const paths = edges.map(([from, to]) => {
    const { x, y } = centres[from];
    const side = x + widths[from] / 2;
    const loop = `M${spell({ x: side, y: y + 6 })}c26 14 26 -26 0 -12`;
    const path = from === to ? loop : through((graph.edge(`b${from}`, `b${to}`) as { points: Point[] }).points);
    return `<path class="edge" d="${path}"/>`;
  });
  const boxes = blocks.map(({ name }, block) => {
    const { x, y } = centres[block];
    const box = `<rect class="block" x="${(x - widths[block] / 2).toFixed(1)}" y="${y - HEIGHT / 2}" width="${widths[block].toFixed(1)}" height="${HEIGHT}" rx="6"/>`;
    return `${box}<text class="label" x="${x.toFixed(1)}" y="${y + 4}">${escapeHtml(name)}</text>`;
  });
  const { width, height } = graph.graph() as { width: number; height: number };
  const size = `width="${Math.ceil(width)}" height="${Math.ceil(height)}"`;
  return `<svg class="graph" role="img" aria-label="The control-flow graph" ${size}>${paths.join("")}${boxes.join("")}</svg>`;
}

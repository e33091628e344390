// The gradient, drawn on the hidden graph's edges and on the edges that it could have.

import { box, number, paint, stroke, text, vertex } from "playground/draw.js";
import { distance, names, pairsOf, sheet } from "playground/graph.js";
import { state } from "playground/state.js";

/** A slope below this is a rounding error. */
export const flat = 1e-9;
/** More edges than this leave no room for their numbers. */
const mostLabelled = 6;

/** @type {(i: number) => Point} */
function place(i) {
  const [x, y] = state.example.h.places[i];
  return [170 + 1.6 * (x - sheet.width / 2), 122 + 1.6 * (y - sheet.height / 2)];
}

/**
 * Returns the point at a share of the way along an edge, and at a share of its length to the side.
 * @type {(edge: number[], along: number, aside: number) => Point}
 */
function pointOn([i, j], along, aside) {
  const [[x0, y0], [x1, y1]] = [place(i), place(j)];
  return [x0 + along * (x1 - x0) + aside * (y1 - y0), y0 + along * (y1 - y0) - aside * (x1 - x0)];
}

/**
 * An edge bends if it would run through a vertex, as between the ends of a straight path.
 * @param {number[]} edge
 */
function bend(edge) {
  const ends = edge.map(place);
  const others = state.example.h.places.map((_, k) => place(k)).filter((_, k) => !edge.includes(k));
  const isInTheWay = (/** @type {Point} */ p) => distance(ends[0], p) + distance(p, ends[1]) < distance(ends[0], ends[1]) + 4;
  return others.some(isInTheWay) ? 0.4 : 0;
}

/** @param {Contrast} contrast */
export function drawGradient({ gradient, obstacle }) {
  const { h } = state.example;
  const sloping = obstacle ? [] : pairsOf(h.places.length).filter(([i, j]) => Math.abs(gradient[i][j]) > flat);
  const steepest = Math.max(...sloping.map(([i, j]) => Math.abs(gradient[i][j])));

  const edges = sloping.map(([i, j]) => {
    const classes = `slope ${gradient[i][j] > 0 ? "up" : "down"} ${h.weights[i][j] > 0 ? "" : "missing"}`;
    const width = 1 + (6 * Math.abs(gradient[i][j])) / steepest;
    return stroke(`M${place(i)}Q${pointOn([i, j], 0.5, bend([i, j]))} ${place(j)}`, classes, `stroke-width:${width}px`);
  });
  const middles = sloping.map((edge) => pointOn(edge, 0.5, bend(edge) / 2));
  const labels = sloping.map(([i, j], at) => {
    const crossed = middles.some((other, k) => k !== at && distance(other, middles[at]) < 40);
    const [x, y] = crossed ? pointOn([i, j], 0.3, 0.42 * bend([i, j])) : middles[at];
    const words = `${gradient[i][j] > 0 ? "+" : ""}${number(gradient[i][j], 2)}`;
    const width = 7.2 * words.length + 6;
    return box([x - width / 2, y - 8], width, 16, "label") + text([x, y], words);
  });
  const vertices = h.places.map((_, i) => vertex(place(i), 16, h.colours[i], names.h[i], "pair"));

  const key = [
    text([56, 258], "━ should grow", "note lit"),
    text([170, 258], "━ should shrink", "note"),
    text([284, 258], "pale: weight 0", "note plain"),
  ];
  const nothing = text([170, 258], obstacle ? "There is no gradient." : "The gradient is zero on every edge.", "note plain");
  paint(
    "gradient",
    ...edges,
    ...(sloping.length > mostLabelled ? [] : labels),
    ...vertices,
    ...(sloping.length > 0 ? key : [nothing]),
  );
}

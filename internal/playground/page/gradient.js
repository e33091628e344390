// The gradient, drawn on the hidden graph's edges and on the edges that it could have.

import { curve } from "playground/curve.js";
import { box, number, paint, stroke, text, vertex } from "playground/draw.js";
import { distance, names, pairsOf, sheet } from "playground/graph.js";
import { state } from "playground/state.js";

/** A slope below this is a rounding error. */
export const flat = 1e-9;
/** More edges than this leave no room for their numbers. */
const mostLabelled = 6;
const radius = 16;

/**
 * Enlarges a place on the hidden graph's sheet.
 * @type {(place: Point) => Point}
 */
const enlarged = ([x, y]) => [170 + 1.6 * (x - sheet.width / 2), 122 + 1.6 * (y - sheet.height / 2)];

/** @param {Contrast} contrast */
export function drawGradient({ gradient, obstacle }) {
  const { h } = state.example;
  const sloping = obstacle ? [] : pairsOf(h.places.length).filter(([i, j]) => Math.abs(gradient[i][j]) > flat);
  const steepest = Math.max(...sloping.map(([i, j]) => Math.abs(gradient[i][j])));

  const places = h.places.map(enlarged);
  const lines = sloping.map((edge) => curve(places, edge, radius));
  const edges = sloping.map(([i, j], at) => {
    const classes = `slope ${gradient[i][j] > 0 ? "up" : "down"} ${h.weights[i][j] > 0 ? "" : "missing"}`;
    const width = 1 + (6 * Math.abs(gradient[i][j])) / steepest;
    return stroke(lines[at].path, classes, `stroke-width:${width}px`);
  });
  const middles = lines.map((line) => line.at(0.5));
  const labels = sloping.map(([i, j], at) => {
    const crossed = middles.some((other, k) => k !== at && distance(other, middles[at]) < 40);
    const [x, y] = lines[at].at(crossed ? 0.3 : 0.5);
    const words = `${gradient[i][j] > 0 ? "+" : ""}${number(gradient[i][j], 2)}`;
    const width = 7.2 * words.length + 6;
    return box([x - width / 2, y - 8], width, 16, "label") + text([x, y], words);
  });
  const vertices = places.map((place, i) => vertex(place, radius, h.colours[i], names.h[i], "pair"));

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

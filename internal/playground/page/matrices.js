// The adjacency matrices of G, of H and of their product.

import { box, byWeight, find, number, paint, pointIn, stroke, text } from "playground/draw.js";
import { names, upTo, withEdgeToggled } from "playground/graph.js";
import { lightUnderPointer } from "playground/product.js";
import { edit, state } from "playground/state.js";

/** @typedef {{left: number, top: number, cell: number, order: number}} Frame */

/** @type {("g" | "h")[]} */
const factors = ["g", "h"];

/** @type {(role: "g" | "h") => Frame} */
function factorFrame(role) {
  const order = state.example[role].places.length;
  const cell = Math.min(32, 136 / Math.max(state.example.g.places.length, state.example.h.places.length));
  return { left: (role === "g" ? 86 : 268) - (order * cell) / 2, top: 94 - (order * cell) / 2, cell, order };
}

/** @type {() => Frame} */
function productFrame() {
  const order = state.example.g.places.length * state.example.h.places.length;
  return { left: 56, top: 22, cell: Math.min(32, 244 / order), order };
}

/** @type {(frame: Frame, point: Point) => number[] | undefined} */
function entryAt({ left, top, cell, order }, [x, y]) {
  const entry = [Math.floor((y - top) / cell), Math.floor((x - left) / cell)];
  return entry.every((index) => index >= 0 && index < order) ? entry : undefined;
}

/**
 * Draws the entries, with a rule after every `block` rows and columns. Lit is a row, or a row and a column.
 * @type {(frame: Frame, entries: number[][], block: number, lit: number[][]) => string}
 */
function drawMatrix({ left, top, cell, order }, entries, block, lit) {
  const size = cell * order;
  /** @type {(row: number, column: number) => Point} */
  const corner = (row, column) => [left + column * cell, top + row * cell];
  const [xs, ys] = [left, top].map((start) => upTo(order).map((k) => (start + k * cell).toFixed(1)));
  const side = cell.toFixed(2);
  const square = `h${side}v${side}h-${side}z`;
  /** @type {(entries: number[][], classes: string) => string} */
  const squares = (entries, classes) =>
    byWeight(
      entries.map(([row, column, weight]) => [`M${xs[column]} ${ys[row]}${square}`, weight]),
      classes,
    );
  const isLit = (/** @type {number[]} */ [row, column]) => lit.some((one) => one[0] === row && (one[1] ?? column) === column);
  const rules = upTo(order / block + 1).map((k) => `M${corner(k * block, 0)}h${size}M${corner(0, k * block)}v${size}`);
  const outlines = lit.map(([row, column]) => box(corner(row, column ?? 0), column === undefined ? size : cell, cell, "outline"));
  return (
    squares(
      entries.filter((entry) => !isLit(entry)),
      "entries",
    ) +
    squares(entries.filter(isLit), "entries lit") +
    stroke(rules.join(""), "rule") +
    outlines.join("")
  );
}

/** @type {(frame: Frame, labels: string[], lit: number[], classes?: string) => string} */
function drawLabels({ left, top, cell, order }, labels, lit, classes = "name") {
  const pitch = (cell * order) / labels.length;
  const both = labels.map((label, k) => {
    const row = text([left - 11, top + (k + 0.5) * pitch], label, lit[0] === k ? `${classes} lit` : classes);
    return row + text([left + (k + 0.5) * pitch, top - 10], label, lit[1] === k ? `${classes} lit` : classes);
  });
  return both.join("");
}

/** @param {"g" | "h"} role */
function drawFactor(role) {
  const [frame, lit] = [factorFrame(role), state.lit[role]];
  const entries = state.example[role].weights.flatMap((row, v) => row.map((weight, u) => [v, u, weight]));
  const edges = entries.filter(([, , weight]) => weight > 0);
  const digits = entries.map(([v, u, weight]) => {
    const words = Number.isInteger(weight) ? weight : frame.cell > 24 ? number(weight, 1).replace(/^0/, "") : "";
    const centre = /** @type {Point} */ ([frame.left + (u + 0.5) * frame.cell, frame.top + (v + 0.5) * frame.cell]);
    return text(centre, words, weight > 0 ? "digit" : "digit zero");
  });
  const labels = drawLabels(frame, [...names[role].slice(0, frame.order)], lit);
  return drawMatrix(frame, edges, 1, lit.length > 0 ? [lit] : []) + digits.join("") + labels;
}

/** @param {Numbers} numbers */
export function drawMatrices(numbers) {
  paint("factors", ...factors.map(drawFactor));

  const frame = productFrame();
  const c = state.example.h.places.length;
  const { g, h } = state.lit;
  const entries = numbers.product.flatMap(([from, to, weight]) => [
    [from, to, weight],
    [to, from, weight],
  ]);
  // Where only one graph has something lit, every vertex of the other goes with it.
  const pairs = upTo(frame.order).map((pair) => [Math.floor(pair / c), pair % c]);
  const withEnd = (/** @type {number} */ end) =>
    upTo(frame.order).filter(
      (pair) => (g[end] ?? pairs[pair][0]) === pairs[pair][0] && (h[end] ?? pairs[pair][1]) === pairs[pair][1],
    );
  const ends = Math.max(g.length, h.length);
  const rows = ends === 0 ? [] : withEnd(0);
  const lit = ends === 2 ? rows.flatMap((row) => withEnd(1).map((column) => [row, column])) : rows.map((row) => [row]);

  const pairNames = pairs.map(([v, i]) => names.g[v] + names.h[i]);
  const labels =
    frame.cell >= 15
      ? drawLabels(frame, pairNames, lit.length === 1 ? lit[0] : [], "tiny")
      : drawLabels(frame, [...names.g.slice(0, frame.order / c)], g);
  paint("kronecker", drawMatrix(frame, entries, c, lit), labels);
}

const factorsPicture = find("factors", SVGSVGElement);
lightUnderPointer(factorsPicture, (point) => {
  const [g, h] = factors.map((role) => entryAt(factorFrame(role), point));
  return g || h ? { g: g ?? [], h: h ?? [] } : undefined;
});
factorsPicture.addEventListener("pointerup", (event) => {
  for (const role of factors) {
    const [v, u] = entryAt(factorFrame(role), pointIn(factorsPicture, event)) ?? [];
    if (event.button === 0 && v !== u) edit({ [role]: withEdgeToggled(state.example[role], v, u) });
  }
});
lightUnderPointer(find("kronecker", SVGSVGElement), (point) => {
  const entry = entryAt(productFrame(), point);
  const c = state.example.h.places.length;
  return entry && { g: entry.map((pair) => Math.floor(pair / c)), h: entry.map((pair) => pair % c) };
});

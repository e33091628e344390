// The product graph, drawn with a row for each vertex of G and a column for each vertex of H.

import { byWeight, pointIn, text, trail, vertex } from "playground/draw.js";
import { names, upTo } from "playground/graph.js";
import { light, state } from "playground/state.js";

/** Returns where the pairs stand in a picture of 340 by 270. */
function grid() {
  const [n, c] = [state.example.g.places.length, state.example.h.places.length];
  const [across, down] = [Math.min(96, 312 / c), Math.min(76, 250 / n)];
  const [left, top] = [24 + (312 - across * c) / 2, 18 + (250 - down * n) / 2];
  /** @type {(pair: number) => Point} */
  const place = (pair) => [left + across * ((pair % c) + 0.5), top + down * (Math.floor(pair / c) + 0.5)];
  return { n, c, across, down, left, top, place, radius: Math.min(17, 0.39 * Math.min(across, down)) };
}

/**
 * Returns an edge's path. One that would run through other vertices bends round them.
 * @type {(layout: ReturnType<typeof grid>, from: number, to: number) => string}
 */
function edgePath({ c, place, radius }, from, to) {
  const [[x0, y0], [x1, y1]] = [place(from), place(to)];
  const rows = Math.abs(Math.floor(from / c) - Math.floor(to / c));
  const columns = Math.abs((from % c) - (to % c));
  const blocked = [2, 3, 5, 7].some((factor) => rows % factor === 0 && columns % factor === 0);
  const bend = blocked ? (Math.sign(to - from) * 2.9 * radius) / Math.hypot(x1 - x0, y1 - y0) : 0;
  const middle = [(x0 + x1) / 2 + bend * (y1 - y0), (y0 + y1) / 2 - bend * (x1 - x0)];
  return `M${x0 | 0} ${y0 | 0}Q${middle[0] | 0} ${middle[1] | 0} ${x1 | 0} ${y1 | 0}`;
}

/** @type {(v: number, i: number) => boolean} */
export const coloursMatch = (v, i) => state.example.g.colours[v] === state.example.h.colours[i];

/**
 * Tells whether the lit vertices of G and of H take in the pair v, i.
 * @type {(v: number, i: number) => boolean}
 */
function isLit(v, i) {
  const { g, h } = state.lit;
  const ends = upTo(Math.max(g.length, h.length));
  return ends.some((end) => (g[end] ?? v) === v && (h[end] ?? i) === i);
}

/**
 * Returns the picture. Label gives the words on a pair, and may give it a heat from 0 to 1.
 * @type {(numbers: Numbers, label: (pair: number, name: string, roomy: boolean) => [string, number?]) => string}
 */
export function drawProduct(numbers, label) {
  const layout = grid();
  const { n, c, place, radius } = layout;
  const lit = upTo(n * c).map((pair) => isLit(Math.floor(pair / c), pair % c));
  const isStep = Math.max(state.lit.g.length, state.lit.h.length) === 2;
  const walked = state.walk.map(([v, i]) => v * c + i);

  /** @type {(edges: Numbers["product"], classes: string) => string} */
  const drawEdges = (edges, classes) =>
    byWeight(
      edges.map(([from, to, weight]) => [edgePath(layout, from, to), weight]),
      classes,
    );
  const litEdges = numbers.product.filter(([from, to]) => (isStep ? lit[from] && lit[to] : lit[from] || lit[to]));
  const strides = walked.slice(1).map((to, step) => edgePath(layout, walked[step], to));

  const [left, top] = [place(0)[0] - radius - 14, place(0)[1] - radius - 11];
  const headings = [
    ...upTo(n).map((v) => text([left, place(v * c)[1]], names.g[v], state.lit.g.includes(v) ? "name lit" : "name")),
    ...upTo(c).map((i) => text([place(i)[0], top], names.h[i], state.lit.h.includes(i) ? "name lit" : "name")),
  ];
  const pairs = upTo(n * c).map((pair) => {
    const [v, i] = [Math.floor(pair / c), pair % c];
    if (!coloursMatch(v, i)) return vertex(place(pair), 3, 0, "", lit[pair] ? "absent lit" : "absent");
    const [words, heat] = label(pair, names.g[v] + names.h[i], radius > 14);
    const classes = `pair ${lit[pair] ? "lit" : ""} ${radius > 14 ? "" : "small"} ${heat === undefined ? "" : "heated"}`;
    return vertex(place(pair), radius, state.example.g.colours[v], words, classes, `--share:${Math.round(100 * (heat ?? 0))}%`);
  });
  const edges = drawEdges(numbers.product, numbers.product.length > 150 ? "link dense" : "link");
  return [edges, walked.length > 0 ? trail(strides) : drawEdges(litEdges, "link lit"), ...headings, ...pairs].join("");
}

/**
 * Lights what a pointer is over. What a finger has touched stays lit.
 * @type {(svg: SVGSVGElement, litAt: (point: Point) => Lit | undefined) => void}
 */
export function lightUnderPointer(svg, litAt) {
  const follow = (/** @type {PointerEvent} */ event) => {
    if (state.playing?.name === "walk") return;
    const lit = litAt(pointIn(svg, event));
    if (lit) state.walk = [];
    light(lit?.g ?? [], lit?.h ?? []);
  };
  svg.addEventListener("pointermove", follow);
  svg.addEventListener("pointerdown", follow);
  svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && !state.playing && light([], []));
}

/** @type {(point: Point) => Lit | undefined} */
export function pairAt([x, y]) {
  const { n, c, across, down, left, top } = grid();
  const [v, i] = [Math.floor((y - top) / down), Math.floor((x - left) / across)];
  return v >= 0 && v < n && i >= 0 && i < c ? { g: [v], h: [i] } : undefined;
}

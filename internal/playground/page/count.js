// The view Count: the product graph, the matrices, one walk, and the walks of each length.

import { arrows, box, find, number, onClick, paint, text } from "playground/draw.js";
import { compute } from "playground/engine.js";
import { isPlain, names } from "playground/graph.js";
import { drawMatrices } from "playground/matrices.js";
import { coloursMatch, drawProduct, lightUnderPointer, pairAt } from "playground/product.js";
import { light, pause, play, redraw, state } from "playground/state.js";

const playedSteps = 6;

/** @type {(v: number, i: number) => string} */
const pairName = (v, i) => `<i>${names.g[v]}</i>${names.h[i]}`;

/** Returns the product graph's vertex that the reader points at, if there is just one. */
function pointedPair() {
  const { g, h } = state.lit;
  const isOne = g.length === 1 && h.length === 1 && state.walk.length === 0;
  return isOne ? g[0] * state.example.h.places.length + h[0] : undefined;
}

/** @param {Numbers} numbers */
function drawBars({ walks, walksFrom }) {
  const pair = pointedPair();
  const totals = walks.slice(0, walksFrom.length);
  const shown = pair === undefined ? totals : walksFrom.map((from) => from[pair]);
  const width = (/** @type {number} */ count) => (200 * Math.log1p(count)) / Math.log1p(Math.max(1, ...totals));
  const rows = shown.map((count, l) => {
    const y = 36 + 27 * l;
    const lit = pair === undefined ? "" : "lit";
    const bar = box([44, y - 9], width(count), 18, `column ${lit}`);
    return text([22, y], l, "tick") + bar + text([50 + width(count), y], number(count), `value start ${lit}`);
  });
  paint("bars", text([22, 12], "length", "tick"), text([336, 12], "logarithmic scale", "tick end"), ...rows);
  paint("bars-note", pair === undefined ? "of each length" : `that start at ${pairName(state.lit.g[0], state.lit.h[0])}`);
  find("bars", SVGSVGElement).ariaLabel = `Common walks of length 0 and up: ${shown.map((count) => number(count)).join("; ")}`;
}

/** @param {Numbers} numbers */
function describePointed({ product, pieces }) {
  const { g, h } = state.lit;
  const pair = pointedPair();
  const { example } = state;
  if (pair !== undefined && !coloursMatch(g[0], h[0])) {
    return `<i>${names.g[g[0]]}</i> and ${names.h[h[0]]} differ in colour, so no common walk passes ${pairName(g[0], h[0])}.`;
  }
  if (pair !== undefined) {
    const degree = product.filter(([from, to]) => from === pair || to === pair).length;
    const how = `a neighbour of <i>${names.g[g[0]]}</i> with a neighbour of ${names.h[h[0]]}`;
    return `${pairName(g[0], h[0])} has degree ${degree}. Each of its neighbours pairs ${how}.`;
  }
  if (g.length === 2 && h.length === 2) {
    const steps = `${number(example.g.weights[g[0]][g[1]])} in <i>A</i>, times ${number(example.h.weights[h[0]][h[1]])} in <i>H</i>`;
    const barred = coloursMatch(g[0], h[0]) && coloursMatch(g[1], h[1]) ? "" : ", times 0 because the colours differ";
    return `From ${pairName(g[0], h[0])} to ${pairName(g[1], h[1])}: ${steps}${barred}.`;
  }
  const edges = `The product graph has ${product.length} ${product.length === 1 ? "edge" : "edges"}`;
  if (isPlain(example.g) && isPlain(example.h)) return `${edges}, in ${pieces[3] === 1 ? "one piece" : `${pieces[3]} pieces`}.`;
  return `${edges}. A pair of two colours is left out, with its row and its column.`;
}

/** @param {Numbers} numbers */
function describeWalk({ product }) {
  if (product.length === 0) return "The product graph has no edge to walk along.";
  if (state.walk.length === 0) return "Both graphs take a step at once.";
  const inG = state.walk.map(([v]) => names.g[v]).join(" ");
  const inH = state.walk.map(([, i]) => names.h[i]).join(" ");
  return `<i>${inG}</i> with ${inH} is <b class="lit">${state.walk.map(([v, i]) => pairName(v, i)).join(" ")}</b>`;
}

/** Takes a random step, from the pair that is pointed at if the walk is new. It turns back only where it must. */
function stepWalk() {
  const c = state.example.h.places.length;
  const moves = compute(state.example).product.flatMap(([a, b]) => [
    [a, b],
    [b, a],
  ]);
  const [here, previous] = state.walk.map(([v, i]) => v * c + i).reverse();
  const fromHere = moves.filter(([from]) => from === (here ?? pointedPair()));
  const onward = fromHere.filter(([, to]) => to !== previous);
  const choices = [onward, fromHere, moves].find((some) => some.length > 0) ?? [];
  const [from, to] = choices[Math.floor(Math.random() * choices.length)];
  const next = here === undefined ? from : to;

  const [v, i] = [Math.floor(next / c), next % c];
  state.walk.push([v, i]);
  state.lit = { g: [v], h: [i] };
  redraw();
  return state.walk.length <= playedSteps;
}

onClick("walk", () => {
  if (state.playing) return pause();
  state.walk = [];
  play("walk", 800, stepWalk);
});

const picture = find("product", SVGSVGElement);
lightUnderPointer(picture, pairAt);
picture.addEventListener("keydown", (event) => {
  if (!(event.key in arrows)) return;
  event.preventDefault();
  const [across, down] = pointedPair() === undefined ? [0, 0] : arrows[event.key];
  /** @type {(role: "g" | "h", by: number) => number[]} */
  const moved = (role, by) => [Math.max(0, Math.min(state.example[role].places.length - 1, (state.lit[role][0] ?? 0) + by))];
  state.walk = [];
  light(moved("g", down), moved("h", across));
});

/** @type {View} */
export const count = {
  draw() {
    const numbers = compute(state.example);
    paint(
      "product",
      drawProduct(numbers, (_, name) => [name]),
    );
    drawBars(numbers);
    drawMatrices(numbers);
    paint("pointed", describePointed(numbers));
    paint("walked", describeWalk(numbers));
    paint("walk", state.playing ? "Stop the walk" : "Play a walk");
    find("walk", HTMLButtonElement).disabled = numbers.product.length === 0;
  },
  solved() {
    const { pieces, product } = compute(state.example);
    const [inG, inH, , inProduct] = pieces;
    return (
      isPlain(state.example.g) && isPlain(state.example.h) && inG === 1 && inH === 1 && inProduct === 2 && product.length > 0
    );
  },
};

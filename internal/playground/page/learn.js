// The view Learn: the hidden graph follows the gradient of log k(G, H) − log k(G′, H).

import { chart } from "playground/chart.js";
import { drawDecay } from "playground/decay.js";
import { find, number, onClick, paint, text } from "playground/draw.js";
import { compare, compute, learn as stepUp } from "playground/engine.js";
import { drawGradient, flat } from "playground/gradient.js";
import { names, pairsOf, withWeight } from "playground/graph.js";
import { change, edit, pause, play, redraw, remember, replace, state } from "playground/state.js";

const chooser = find("edge", HTMLSelectElement);
const slider = find("weight", HTMLInputElement);

/** The kernels before each step that led to the example described by `reached`. Any other example starts anew. */
let training = { reached: "", kernels: /** @type {number[][]} */ ([]) };

/** @param {Example} example */
const fingerprint = ({ g, rival, h, lambda }) => JSON.stringify([lambda, ...[g, rival, h].map((x) => [x.weights, x.colours])]);
const earlierKernels = () => (training.reached === fingerprint(state.example) ? training.kernels : []);
const edgesOfH = () => pairsOf(state.example.h.places.length);
/** @type {() => number[] | undefined} */
const chosenEdge = () => edgesOfH()[chooser.selectedIndex];

/** Takes a step, and returns whether there was one to take. */
function step() {
  const weights = stepUp(state.example);
  if (!weights) return false;
  const kernels = [...earlierKernels(), compare(state.example).kernels];
  const h = { ...state.example.h, weights };
  training = { reached: fingerprint({ ...state.example, h }), kernels };
  change({ h });
  return true;
}

/** @param {Contrast} contrast */
function drawHistory({ kernels, obstacle }) {
  const all = obstacle ? [] : [...earlierKernels(), kernels];
  const last = 20 * Math.max(1, Math.ceil((all.length - 1) / 20));
  const axes = chart({ last, low: 0, high: 1.25 * Math.max(1, ...all.flat()), label: "gradient step" });
  const curves = ["lit", "blue"].map((classes, which) => {
    const values = all.map((both) => both[which]);
    const x = Math.max(90, Math.min(290, axes.x(all.length - 1)));
    const y = axes.y(kernels[which]) + (kernels[0] >= kernels[1] === (which === 0) ? -14 : 16);
    const label = text([x, y], `k(${["G", "G′"][which]}, H) = ${number(kernels[which], 3)}`, `note ${classes}`);
    return obstacle ? "" : axes.line(values, classes) + axes.dots(values, classes) + label;
  });
  paint("history", axes.frame, ...curves);
}

/** @param {Contrast} contrast */
function drawWeighing({ gradient, obstacle }) {
  paint("edge", ...edgesOfH().map(([i, j]) => `<option>${names.h[i]}–${names.h[j]}</option>`));
  const edge = chosenEdge();
  find("weighing", HTMLElement).hidden = !edge;
  if (!edge) return;
  const [i, j] = edge;
  const weight = state.example.h.weights[i][j];
  slider.value = String(weight);
  paint("weight-shown", weight.toFixed(2));
  if (obstacle) return paint("slope", "");
  const slope = Math.abs(gradient[i][j]) > flat ? gradient[i][j] : 0;
  paint("slope", `gradient <data id="slope-value" value="${slope}">${number(slope, 3)}</data>`);
}

/** @type {(contrast: Contrast, canStep: boolean) => string} */
function describe({ obstacle, rate, ratio }, canStep) {
  if (obstacle === "diverges") {
    return `<strong class="lit">There is no sum.</strong> With <i>G</i> or <i>G</i>′, <i>λρ</i> is ${number(rate, 3)}. Lower <i>λ</i>, or cut an edge.`;
  }
  if (obstacle === "empty")
    return "<strong>One kernel is 0.</strong> Give <i>H</i> a vertex of a colour that occurs in that graph.";
  const value = `<strong><i>k</i>(<i>G</i>, <i>H</i>) / <i>k</i>(<i>G</i>′, <i>H</i>) = <data id="ratio" value="${ratio}">${number(ratio)}</data></strong>`;
  const next = canStep
    ? "Each step moves the weights up the gradient of this ratio’s logarithm, which the fixed point gives with no need to go back through the iterations."
    : "No step raises it further, with weights from 0 to 1 and <i>λρ</i> at most 0.9. Swap the graphs, or change one, and train again.";
  return `${value} ${next}`;
}

onClick("train", () => {
  if (state.playing) return pause();
  remember();
  play("train", 140, step);
});
onClick("learn-once", () => {
  remember();
  pause();
  step();
});
onClick("forget", () => {
  const { h } = state.example;
  edit({ h: { ...h, weights: h.weights.map((row, i) => row.map((_, j) => (i === j ? 0 : 0.5))) } });
});
onClick("swap", () => edit({ g: state.example.rival, rival: state.example.g }));
chooser.addEventListener("change", redraw);
slider.addEventListener("focus", remember);
slider.addEventListener("input", () => {
  const [i, j] = chosenEdge() ?? [];
  replace({ h: withWeight(state.example.h, i, j, slider.valueAsNumber) });
});

/** @type {View} */
export const learn = {
  draw() {
    const contrast = compare(state.example);
    const canStep = stepUp(state.example) !== null;
    drawDecay(contrast);
    drawGradient(contrast);
    drawHistory(contrast);
    drawWeighing(contrast);
    paint("train", state.playing ? "Pause" : "Train");
    for (const id of ["train", "learn-once"]) find(id, HTMLButtonElement).ariaDisabled = String(!canStep);
    paint("learnt", describe(contrast, canStep));
  },
  solved() {
    const { obstacle, ratio, gradient } = compare(state.example);
    const { pieces, product } = compute(state.example);
    const blind = !obstacle && Math.abs(ratio - 1) < flat && gradient.flat().every((slope) => Math.abs(slope) < flat);
    return blind && pieces[0] === 1 && pieces[2] === 2 && product.length > 0;
  },
};

// The view Sum: the series and its closed form, on both sides of the limit.

import { chart } from "playground/chart.js";
import { drawDecay } from "playground/decay.js";
import { number, paint } from "playground/draw.js";
import { compute } from "playground/engine.js";
import { isPlain } from "playground/graph.js";
import { state } from "playground/state.js";

/** The longest walk that the charts show. */
const last = 30;

/** @param {Numbers} numbers */
function drawTerms({ terms, diverges }) {
  const high = 1.1 * Math.max(1, ...terms.slice(0, last + 1));
  const axes = chart({ last, low: 0, high, label: "length of the walks" });
  paint("terms", axes.frame, axes.bars(terms, diverges ? "lit" : ""));
}

/** @param {Numbers} numbers */
function drawSums({ sums, closedForm, diverges }) {
  const closed = closedForm ?? 0;
  const high = 1.2 * Math.max(1, diverges ? Math.min(sums[last], 40 * sums[0]) : closed);
  const low = Math.max(-high, Math.min(0, closed - 0.05 * high));
  const axes = chart({ last, low, high, label: "length of the longest walk" });
  const words = `${diverges ? "the formula says" : "closed form"} ${number(closed)}`;
  const classes = diverges ? "lit" : "";
  paint(
    "sums",
    axes.frame,
    closedForm === null ? "" : axes.across(closed, words, "plain"),
    axes.line(sums, classes),
    axes.dots(sums, classes),
  );
}

/** @param {Numbers} numbers */
function describe({ sums, closedForm, diverges, rate }) {
  const partial = `Walks up to length ${last} add up to ${number(sums[last], 6)}`;
  if (diverges || closedForm === null) {
    const formula =
      closedForm === null
        ? "The linear system has no single solution either."
        : `The formula still gives ${number(closedForm)}, but that counts nothing.`;
    return `<strong class="lit">There is no sum.</strong> With <i>λρ</i> = ${number(rate, 3)} the terms do not shrink. ${partial}, and more keep coming. ${formula}`;
  }
  const kernel = `<strong><i>k</i>(<i>G</i>, <i>H</i>) = <data id="kernel" value="${closedForm}">${number(closedForm, 6)}</data></strong>`;
  return `${kernel} ${partial}. In the long run the terms shrink by <i>λρ</i> = ${number(rate, 3)} a step, where <i>ρ</i> is the largest eigenvalue of <i>A</i><sub>×</sub>.`;
}

/** @type {View} */
export const sum = {
  draw() {
    const numbers = compute(state.example);
    drawDecay(numbers);
    drawTerms(numbers);
    drawSums(numbers);
    paint("summed", describe(numbers));
  },
  solved() {
    const { limit, guaranteed } = compute(state.example);
    const plain = isPlain(state.example.g) && isPlain(state.example.h);
    return plain && limit !== null && guaranteed !== null && limit / guaranteed > 3 - 1e-9;
  },
};

// The view Solve: the iteration z ← 1 + λA×z, one step at a time.

import { lastStep } from "playground/address.js";
import { chart } from "playground/chart.js";
import { drawDecay } from "playground/decay.js";
import { find, number, onClick, paint, text } from "playground/draw.js";
import { compute } from "playground/engine.js";
import { upTo } from "playground/graph.js";
import { drawProduct, lightUnderPointer, pairAt } from "playground/product.js";
import { change, pause, play, replace, state } from "playground/state.js";

const slider = find("step", HTMLInputElement);

/**
 * Returns the iteration at which playing stops.
 * @param {Numbers} numbers
 */
const finish = ({ needed, diverges }) => (diverges ? 30 : needed || lastStep);

/**
 * Writes a value in the few characters that fit a vertex.
 * @type {(value: number, roomy: boolean) => string}
 */
function brief(value, roomy) {
  if (value >= 999.5) return value.toExponential(0).replace("+", "");
  const decimals = (roomy ? 2 : 1) - Math.floor(Math.log10(Math.max(1, value)));
  return value.toFixed(Math.max(0, decimals));
}

/** @param {Numbers} numbers */
function drawZ(numbers) {
  const { z, fixedPoint } = numbers;
  const largest = Math.max(1 + 1e-9, ...(fixedPoint ?? z));
  paint(
    "z",
    drawProduct(numbers, (pair, _, roomy) => [brief(z[pair], roomy), (z[pair] - 1) / (largest - 1)]),
  );
}

/** @param {Numbers} numbers */
function drawChanges(numbers) {
  const { changes, rate, diverges } = numbers;
  const { step } = state.example;
  const last = Math.max(step, finish(numbers)) > 30 ? lastStep : 30;
  const axes = chart({ last, low: diverges ? -2 : -6, high: diverges ? 6 : 2, label: "iteration", logarithmic: true });
  const slope = upTo(last + 1).map((t) => changes[0] * rate ** t);
  const classes = diverges ? "lit" : "";
  const done = changes.slice(0, step + 1);
  const key = text([328, 28], `dashed: a factor of λρ = ${number(rate, 3)} each time`, "note end plain");
  paint("changes", axes.frame, axes.line(slope, "dashed plain"), axes.line(done, classes), axes.dots(done, classes), key);
}

/** @param {Numbers} numbers */
function describe({ sums, changes, closedForm, diverges, needed, rate }) {
  const { step } = state.example;
  const total = `<strong><b>z</b> adds up to <data id="z-sum" value="${sums[step]}">${number(sums[step], 6)}</data></strong>`;
  const factor =
    step > 0 && changes[step - 1] > 0
      ? ` The last change was ${number(changes[step] / changes[step - 1], 3)} times the one before.`
      : "";
  if (diverges || closedForm === null) {
    return `${total} <span class="lit">It never settles: with <i>λρ</i> = ${number(rate, 3)} there is no sum.</span>${factor}`;
  }
  const cost = needed > 0 ? `at iteration <b>${needed}</b>` : `only after more than ${lastStep} iterations`;
  return `${total} It is on its way to <i>k</i> = ${number(closedForm, 6)}.${factor} The change falls below the tolerance, 10⁻⁴ of <b>z</b>, ${cost}.`;
}

slider.addEventListener("input", () => replace({ step: slider.valueAsNumber }));
onClick("step-once", () => replace({ step: Math.min(lastStep, state.example.step + 1) }));
onClick("rewind", () => replace({ step: 0 }));
onClick("iterate", () => {
  if (state.playing) return pause();
  const end = () => finish(compute(state.example));
  if (state.example.step >= end()) change({ step: 0 });
  play("iterate", Math.min(350, 7000 / end()), () => {
    change({ step: Math.min(lastStep, state.example.step + 1) });
    return state.example.step < end();
  });
});
lightUnderPointer(find("z", SVGSVGElement), pairAt);

/** @type {View} */
export const solve = {
  draw() {
    const numbers = compute(state.example);
    drawDecay(numbers);
    drawZ(numbers);
    drawChanges(numbers);
    slider.value = String(state.example.step);
    paint("step-shown", slider.value);
    paint("iterate", state.playing ? "Pause" : "Play");
    paint("solved", describe(numbers));
  },
  solved: () => compute(state.example).needed === 25,
};

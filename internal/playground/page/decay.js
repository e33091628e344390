// The control of λ, with the guaranteed bound and the true limit marked under it.

import { largestLambda } from "playground/address.js";
import { find, number, paint } from "playground/draw.js";
import { change, state } from "playground/state.js";

const slider = find("lambda", HTMLInputElement);
const typed = find("lambda-typed", HTMLInputElement);

/** @param {number} value */
const choose = (value) => change({ lambda: Math.min(largestLambda, Number(value.toPrecision(3))) });

slider.addEventListener("input", () => choose(slider.valueAsNumber));
typed.addEventListener("input", () => {
  const lambda = typed.valueAsNumber;
  const valid = lambda > 0 && lambda <= largestLambda;
  typed.setCustomValidity(valid ? "" : `λ must be above 0 and at most ${largestLambda}.`);
  if (valid) change({ lambda });
});
typed.addEventListener("change", () => typed.reportValidity());
typed.addEventListener("blur", () => change({}));

/** @param {Bounds} bounds */
export function drawDecay({ guaranteed, limit, diverges }) {
  const { lambda } = state.example;
  const end = Math.min(largestLambda, limit === null ? 1 : 1.3 * limit);
  slider.min = String(end / 1000);
  slider.max = String(end);
  slider.value = String(lambda);
  slider.ariaValueText = `λ = ${lambda}${diverges ? ", past the limit" : ""}`;
  if (document.activeElement !== typed) {
    typed.value = String(lambda);
    typed.setCustomValidity("");
  }

  const share = (/** @type {number | null} */ value) => 100 * Math.min(1, (value ?? end) / end);
  const bound = guaranteed === null ? "" : `guaranteed: 1/(ΔΔ′) = ${number(guaranteed, 3)}`;
  const truth = limit === null ? "the product has no edge, so any λ will do" : `the true limit 1/ρ = ${number(limit, 3)}`;
  paint(
    "zones",
    `<div class="zones" style="--safe:${share(guaranteed)}%;--sum:${share(limit)}%">
      <div class="track"></div>
      <span class="safe" title="Δ and Δ′ are the largest degrees in G and H">${bound}</span>
      <span class="limit" title="ρ is the spectral radius of the product graph">${truth}</span>
      <span class="beyond">${share(limit) < 90 ? "no sum" : ""}</span>
    </div>`,
  );
}

// The frame of a chart of 340 by 270, and the marks in it.

import { box, number, powerOfTen, stroke, text } from "playground/draw.js";
import { upTo } from "playground/graph.js";

const [left, right, top, bottom] = [48, 328, 14, 228];

/**
 * Returns about five round values from low to high.
 * @type {(low: number, high: number, least: number) => number[]}
 */
function roundTicks(low, high, least) {
  const rough = Math.max(least, (high - low) / 5);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return upTo(Math.floor(high / step) - first + 1).map((k) => (first + k) * step);
}

/** @param {number} value */
const tickLabel = (value) =>
  Math.abs(value) >= 1e5
    ? value
        .toExponential(1)
        .replace(/\.0|\+/g, "")
        .replace("-", "−")
    : number(value);

/**
 * Returns a chart whose x runs from 0 to last, and whose y runs from low to high. On a logarithmic
 * scale those two are exponents of ten. Marks beyond the range are left out.
 * @param {{last: number, low: number, high: number, label: string, logarithmic?: boolean}} axes
 */
export function chart({ last, low, high, label, logarithmic = false }) {
  const x = (/** @type {number} */ value) => left + 6 + ((right - left - 6) * value) / last;
  const level = (/** @type {number} */ value) => bottom - ((bottom - top) * (value - low)) / (high - low);
  const y = (/** @type {number} */ value) => level(logarithmic ? Math.log10(Math.max(value, 1e-300)) : value);
  const visible = (/** @type {number} */ value) => y(value) >= top - 1 && y(value) <= bottom + 1;
  /** @type {(inside: string) => string} */
  const clipped = (inside) => {
    const [width, height] = [right - left + 8, bottom - top + 6];
    return `<svg x="${left}" y="${top - 6}" width="${width}" height="${height}" viewBox="${left} ${top - 6} ${width} ${height}">${inside}</svg>`;
  };

  const rules = roundTicks(low, high, logarithmic ? 1 : 0).map((tick) => {
    const words = logarithmic ? powerOfTen(tick) : tickLabel(tick);
    const rule = stroke(`M${left} ${level(tick)}H${right}`, tick === 0 && !logarithmic ? "axis" : "rule");
    return rule + text([left - 6, level(tick)], words, "tick end");
  });
  const ticks = roundTicks(0, last, 1).map((tick) => text([x(tick), bottom + 13], tick, "tick"));

  return {
    x,
    y,
    frame: [...rules, ...ticks, text([(left + right) / 2, bottom + 32], label, "tick")].join(""),
    /** @type {(values: number[], classes: string) => string} */
    line(values, classes) {
      const points = values.slice(0, last + 1).map((value, k) => [x(k), Math.max(-1e4, Math.min(1e4, y(value)))]);
      return clipped(stroke(`M${points.join("L")}`, `curve ${classes}`));
    },
    /** @type {(values: number[], classes: string) => string} */
    dots(values, classes) {
      const dot = (/** @type {number} */ value, /** @type {number} */ k) =>
        visible(value) ? `<circle cx="${x(k)}" cy="${y(value)}" r="${last > 50 ? 1.6 : 2.6}" class="dot ${classes}"/>` : "";
      return values
        .slice(0, last + 1)
        .map(dot)
        .join("");
    },
    /** @type {(values: number[], classes: string) => string} */
    bars(values, classes) {
      const width = (0.72 * (right - left)) / (last + 1);
      const bar = (/** @type {number} */ value, /** @type {number} */ k) =>
        box([x(k) - width / 2, y(value)], width, y(0) - y(value), `column ${classes}`);
      return values
        .slice(0, last + 1)
        .map(bar)
        .join("");
    },
    /** @type {(value: number, words: string, classes: string) => string} */
    across(value, words, classes) {
      if (!visible(value)) return "";
      return (
        stroke(`M${left} ${y(value)}H${right}`, `curve dashed ${classes}`) +
        text([right, y(value) - 11], words, `note end ${classes}`)
      );
    },
  };
}

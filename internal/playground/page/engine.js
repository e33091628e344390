// Starts the Go program that is inside the page, and calls it. No other script computes a kernel.

import { find } from "playground/draw.js";

export async function start() {
  const packed = await fetch(`data:application/gzip;base64,${find("program", HTMLScriptElement).text}`);
  const unpacked = new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(await unpacked.arrayBuffer(), go.importObject);
  go.run(instance);
}

/**
 * Returns one of the program's functions. It keeps its last answer, since pointing redraws the same example.
 * @param {string} name
 */
function offered(name) {
  let last = { question: "", answer: JSON.parse("null") };
  return (/** @type {Example} */ { g, h, rival, lambda, step }) => {
    const question = JSON.stringify({ g, h, rival, lambda, step }, (key, value) => (key === "places" ? undefined : value));
    if (question !== last.question) {
      const answer = engine[name](question);
      if (answer instanceof Error) throw answer;
      last = { question, answer: JSON.parse(answer) };
    }
    return last.answer;
  };
}

/** @type {(example: Example) => Numbers} */
export const compute = offered("compute");
/** @type {(example: Example) => Contrast} */
export const compare = offered("compare");
/** @type {(example: Example) => number[][] | null} */
export const learn = offered("learn");
/** @type {(example: Example) => string} */
export const cell = offered("cell");
/** @type {(example: Example) => string} */
export const cellWithRival = offered("cellWithRival");

// What the page shows. Each function here that changes it announces that, and main.js then redraws.

import { read } from "playground/address.js";

export const changes = new EventTarget();

export const state = {
  example: read(""),
  /** @type {Example[]} The examples that Undo goes back to. */
  past: [],
  /** @type {Lit} */
  lit: { g: [], h: [] },
  /** @type {{role: Role, vertex: number} | null} */
  selected: null,
  /** @type {[v: number, i: number][]} The pairs that the played walk has visited. */
  walk: [],
  /** @type {{name: string, timer: number} | null} */
  playing: null,
};

export const redraw = () => changes.dispatchEvent(new Event("change"));

/** Marks the present example as one that Undo goes back to. */
export function remember() {
  state.past.push(state.example);
}

/** @param {Partial<Example>} parts */
export function change(parts) {
  state.example = { ...state.example, ...parts };
  redraw();
}

/**
 * Changes the example, and drops what may refer to vertices that are gone.
 * @param {Partial<Example>} parts
 */
export function replace(parts) {
  halt();
  Object.assign(state, { lit: { g: [], h: [] }, selected: null, walk: [] });
  change(parts);
}

/**
 * Replaces parts of the example in a way that can be undone.
 * @param {Partial<Example>} parts
 */
export function edit(parts) {
  remember();
  replace(parts);
}

/** @type {(g: number[], h: number[]) => void} */
export function light(g, h) {
  if (JSON.stringify({ g, h }) === JSON.stringify(state.lit)) return;
  state.lit = { g, h };
  redraw();
}

function halt() {
  clearInterval(state.playing?.timer);
  state.playing = null;
}

export function pause() {
  halt();
  redraw();
}

/**
 * Calls advance at once and then at intervals, until it returns false or the reader does something else.
 * @type {(name: string, milliseconds: number, advance: () => boolean) => void}
 */
export function play(name, milliseconds, advance) {
  halt();
  const tick = () => {
    const more = advance();
    if (!more) pause();
  };
  state.playing = { name, timer: setInterval(tick, milliseconds) };
  tick();
}

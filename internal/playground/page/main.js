// Starts the playground, and keeps the page, the address and the state alike.

import { edited, read, viewNames, write } from "playground/address.js";
import { count } from "playground/count.js";
import { arrows, find, onClick, paint } from "playground/draw.js";
import { drawEditors } from "playground/editor.js";
import { cell, cellWithRival, start } from "playground/engine.js";
import { learn } from "playground/learn.js";
import { presets } from "playground/presets.js";
import { solve } from "playground/solve.js";
import { changes, edit, redraw, replace, state } from "playground/state.js";
import { sum } from "playground/sum.js";

const views = { count, sum, solve, learn };
const main = find("playground", HTMLElement);
const notice = find("notice", HTMLElement);
const chooser = find("preset", HTMLSelectElement);
const sharing = find("sharing", HTMLElement);
const tabs = [...find("tabs", HTMLElement).querySelectorAll("button")];
const embedded = window.parent !== window;

function draw() {
  const { example } = state;
  main.dataset.view = example.view;
  for (const part of main.querySelectorAll("[data-in]")) {
    part.toggleAttribute("hidden", !part.matches(`[data-in~=${example.view}]`));
  }
  for (const tab of tabs) {
    tab.ariaSelected = String(tab.dataset.view === example.view);
    tab.tabIndex = tab.dataset.view === example.view ? 0 : -1;
  }
  chooser.value = edited(example).length > 0 ? "" : example.preset;
  find("undo", HTMLButtonElement).disabled = state.past.length === 0;

  drawEditors();
  views[example.view].draw();
  const solved = views[example.view].solved();
  find("challenge", HTMLElement).classList.toggle("solved", solved);
  paint("challenge-state", solved ? "✓ Solved" : "Challenge");
  if (!sharing.hidden) {
    find("link", HTMLInputElement).value = new URL(`#${write(example)}`, location.href).href;
    find("cell", HTMLTextAreaElement).value = example.view === "learn" ? cellWithRival(example) : cell(example);
  }
}

/** Tells the lesson around the playground how high it is and what it shows. */
function report() {
  if (embedded) window.parent.postMessage({ height: Math.ceil(main.offsetHeight), example: write(state.example) }, "*");
}

/** The example that the address stands for, and the timer that will write it there. */
let addressed = state.example;
let writing = 0;

/** Writes the address once the example rests, because browsers limit how often a page may do that. */
function keepAddress() {
  if (state.example === addressed) return;
  addressed = state.example;
  notice.textContent = "";
  clearTimeout(writing);
  writing = setTimeout(() => {
    history.replaceState(null, "", `#${write(state.example)}`);
    report();
  }, 200);
}

/** Shows the example in the address. A faulty address stays as it is, so that the reader can mend it. */
function followAddress() {
  let [example, complaint] = [state.example, ""];
  try {
    example = read(location.hash.slice(1));
  } catch (fault) {
    complaint = `The address was not understood: ${fault instanceof Error ? fault.message : fault}.`;
  }
  replace(example);
  clearTimeout(writing);
  notice.textContent = complaint;
}

/**
 * Opens a view. A visitor who has chosen no graphs finds coloured ones in Learn, because with plain
 * graphs a hidden graph has little to learn.
 * @param {ViewName} view
 */
function open(view) {
  const hasChosen = state.past.length > 0 || state.example.preset !== "course" || edited(state.example).length > 0;
  if (view === "learn" && !hasChosen) edit(read("view=learn&preset=rings"));
  else replace({ view });
}

for (const [at, tab] of tabs.entries()) {
  tab.addEventListener("click", () => open(viewNames[at]));
  tab.addEventListener("keydown", (event) => {
    const across = arrows[event.key]?.[0];
    if (!across) return;
    const next = tabs[(at + across + tabs.length) % tabs.length];
    next.focus();
    next.click();
  });
}

const options = Object.entries(presets).map(([name, { title }]) => `<option value="${name}">${title}</option>`);
paint("preset", `<option value="" hidden>Your own graphs</option>`, ...options);
chooser.addEventListener("change", () => edit(read(`view=${state.example.view}&preset=${chooser.value}`)));
onClick("undo", () => replace({ ...state.past.pop(), view: state.example.view }));
onClick("share", () => {
  sharing.hidden = !sharing.hidden;
  find("share", HTMLButtonElement).ariaExpanded = String(!sharing.hidden);
  redraw();
});
for (const button of sharing.querySelectorAll("button")) {
  const field = /** @type {HTMLInputElement} */ (find(button.dataset.copies ?? "", HTMLElement));
  const label = button.textContent;
  button.addEventListener("click", async () => {
    field.select(); // where the browser refuses the clipboard, the reader's own keys copy it
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
    setTimeout(() => button.replaceChildren(label), 1500);
  });
}

document.body.classList.toggle("embedded", embedded);
try {
  await start();
  changes.addEventListener("change", draw);
  changes.addEventListener("change", keepAddress);
  addEventListener("hashchange", followAddress);
  followAddress();
  main.ariaBusy = "false";
} catch (fault) {
  notice.textContent = `The playground could not start in this browser: ${fault}`;
}
report();
new ResizeObserver(report).observe(main);

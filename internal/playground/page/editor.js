// The three sheets on which the reader draws, by mouse, touch or keyboard.

import { roles } from "playground/address.js";
import { curve } from "playground/curve.js";
import { arrows, find, onClick, paint, pointIn, stroke, trail, vertex } from "playground/draw.js";
import * as graphs from "playground/graph.js";
import { change, edit, light, remember, replace, state } from "playground/state.js";

const { distance, names, sheet } = graphs;
const radius = 12;
/** How near a pointer must be to a vertex and to an edge, and how far it must move to drag. */
const reach = { vertex: 18, edge: 7, drag: 5 };
/** Why the last action did nothing. It is shown once. */
let refusal = "";

/** @type {(graph: Graph, point: Point, except?: number) => number | undefined} */
function vertexAt(graph, point, except) {
  const away = (/** @type {number} */ v) => distance(graph.places[v], point);
  const near = graphs.upTo(graph.places.length).filter((v) => v !== except && away(v) < reach.vertex);
  return near.sort((v, u) => away(v) - away(u))[0];
}

/** @type {(graph: Graph, point: Point) => number[] | undefined} */
function edgeAt(graph, point) {
  const away = (/** @type {number[]} */ edge) => curve(graph.places, edge, radius).distanceTo(point);
  const near = graphs.edgesOf(graph).filter((edge) => away(edge) < reach.edge);
  return near.sort((a, b) => away(a) - away(b))[0];
}

/** @param {Role} role */
const selectedIn = (role) => (state.selected?.role === role ? state.selected.vertex : undefined);

/** @type {(role: Role, vertex?: number) => void} */
function select(role, vertex) {
  state.selected = vertex === undefined ? null : { role, vertex };
  drawEditors();
}

/** @param {string} reason */
function refuse(reason) {
  refusal = reason;
  drawEditors();
}

/**
 * Selects a vertex, or joins it to the selected one or parts it from that.
 * @type {(role: Role, v: number) => void}
 */
function choose(role, v) {
  const first = selectedIn(role);
  if (first === undefined) select(role, v);
  else if (first === v) select(role);
  else edit({ [role]: graphs.withEdgeToggled(state.example[role], first, v) });
}

/** @type {(role: Role, place: Point) => void} */
function add(role, place) {
  const graph = state.example[role];
  if (graph.places.length === graphs.mostVertices) return refuse(`A graph here has at most ${graphs.mostVertices} vertices.`);
  edit({ [role]: graphs.withVertex(graph, place) });
  select(role, graph.places.length);
}

/** @type {(role: Role, v: number) => void} */
function remove(role, v) {
  if (state.example[role].places.length === 1) return refuse("A graph keeps at least one vertex.");
  edit({ [role]: graphs.withoutVertex(state.example[role], v) });
}

/** @type {(role: Role, v: number) => void} */
function recolour(role, v) {
  const before = selectedIn(role);
  edit({ [role]: graphs.withNextColour(state.example[role], v) });
  select(role, before);
}

/** @type {(role: Role, point: Point) => void} */
function tap(role, point) {
  const graph = state.example[role];
  const v = vertexAt(graph, point);
  const edge = edgeAt(graph, point);
  if (v !== undefined) choose(role, v);
  else if (edge) edit({ [role]: graphs.withEdgeToggled(graph, edge[0], edge[1]) });
  else if (state.selected) select(role);
  else add(role, point);
}

/** @type {(role: Role, vertices: number[]) => void} */
function pointAt(role, vertices) {
  if (state.example.view === "learn" || state.playing) return;
  if (role === "g") light(vertices, []);
  else light([], vertices);
}

/** @type {(role: Role, svg: SVGSVGElement) => void} */
function followPointer(role, svg) {
  /** @type {{graph: Graph, from: Point, vertex?: number, dragged: boolean} | null} */
  let press = null;
  svg.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const [graph, from] = [state.example[role], pointIn(svg, event)];
    press = { graph, from, vertex: vertexAt(graph, from), dragged: false };
    svg.setPointerCapture(event.pointerId);
  });
  // A finger on a vertex drags it. Anywhere else it scrolls the page.
  svg.addEventListener("touchstart", (event) => press?.vertex !== undefined && event.preventDefault(), { passive: false });
  svg.addEventListener("pointermove", (event) => {
    const point = pointIn(svg, event);
    if (!press) {
      const v = vertexAt(state.example[role], point);
      return pointAt(role, v === undefined ? (edgeAt(state.example[role], point) ?? []) : [v]);
    }
    if (!event.isPrimary || (!press.dragged && distance(point, press.from) < reach.drag)) return;
    if (!press.dragged && press.vertex !== undefined) remember();
    press.dragged = true;
    if (press.vertex === undefined) return;
    const { graph, vertex: v } = press;
    const onto = vertexAt(graph, point, v);
    replace({ [role]: onto === undefined ? graphs.withPlace(graph, v, point) : graphs.withEdgeToggled(graph, v, onto) });
  });
  svg.addEventListener("pointerup", (event) => {
    if (!event.isPrimary) return;
    if (press && !press.dragged) tap(role, press.from);
    press = null;
  });
  svg.addEventListener("pointercancel", () => {
    press = null;
  });
  svg.addEventListener("pointerleave", () => pointAt(role, []));
}

/** @type {(role: Role, v: number, handle: SVGElement) => void} */
function followKeys(role, v, handle) {
  handle.addEventListener("focus", () => handle.matches(":focus-visible") && pointAt(role, [v]));
  handle.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const graph = state.example[role];
    if (event.key === "Enter" || event.key === " ") choose(role, v);
    else if (event.key === "Escape") select(role);
    else if (event.key.toLowerCase() === "c") recolour(role, v);
    else if (event.key === "Delete" || event.key === "Backspace") {
      find(`${role}-${Math.max(0, v - 1)}`, SVGElement).focus();
      remove(role, v);
    } else if (event.key in arrows) {
      const [[x, y], [dx, dy]] = [graph.places[v], arrows[event.key]];
      change({ [role]: graphs.withPlace(graph, v, [x + 6 * dx, y + 6 * dy]) });
    } else return;
    event.preventDefault();
  });
}

// Each vertex has a handle that outlives every redrawing, so that the keyboard's focus stays on it.
for (const role of roles) {
  const title = graphs.titles[role];
  const handles = graphs.upTo(graphs.mostVertices).map((v) => `${role}-${v}`);
  find(`editor-${role}`, HTMLElement).insertAdjacentHTML(
    "beforeend",
    `<svg id="${role}-sheet" viewBox="0 0 ${sheet.width} ${sheet.height}" role="group" aria-label="The graph ${title}">
      <g id="${role}-picture" aria-hidden="true"></g>
      ${handles.map((id) => `<circle id="${id}" class="handle" r="16" tabindex="0" role="button" aria-describedby="hint"/>`).join("")}
    </svg>
    <div class="controls">
      <button type="button" id="${role}-add" aria-label="Add a vertex to ${title}">Add</button>
      <button type="button" id="${role}-colour" aria-label="Colour the selected vertex of ${title}">Colour</button>
      <button type="button" id="${role}-remove" aria-label="Remove the selected vertex of ${title}">Remove</button>
    </div>`,
  );
  followPointer(role, find(`${role}-sheet`, SVGSVGElement));
  for (const [v, id] of handles.entries()) followKeys(role, v, find(id, SVGElement));
  onClick(`${role}-add`, () => add(role, graphs.freePlace(state.example[role])));
  onClick(`${role}-colour`, () => recolour(role, selectedIn(role) ?? 0));
  onClick(`${role}-remove`, () => remove(role, selectedIn(role) ?? 0));
}

/** @param {Role} role */
function drawSheet(role) {
  const graph = state.example[role];
  const lit = role === "rival" ? [] : state.lit[role];
  const walked = role === "rival" ? [] : state.walk.map(([v, i]) => (role === "g" ? v : i));
  const line = (/** @type {number[]} */ ends) => curve(graph.places, ends, radius).path;

  const edges = graphs.edgesOf(graph).map(([v, u]) => {
    const isLit = lit.length > 0 && lit.every((end) => end === v || end === u) && walked.length === 0;
    return stroke(line([v, u]), isLit ? "edge lit" : "edge", `--weight:${graph.weights[v][u]}`);
  });
  const strides = walked.slice(1).map((to, step) => line([walked[step], to]));
  const vertices = graph.places.map((place, v) => {
    const classes = `${lit.includes(v) ? "lit" : ""} ${selectedIn(role) === v ? "selected" : ""}`;
    return vertex(place, radius, graph.colours[v], names[role][v], classes);
  });
  paint(`${role}-picture`, ...edges, trail(strides), ...vertices);

  for (const v of graphs.upTo(graphs.mostVertices)) describe(role, v);
  for (const action of ["colour", "remove"]) {
    find(`${role}-${action}`, HTMLButtonElement).disabled = selectedIn(role) === undefined;
  }
}

/**
 * Puts a vertex's handle in place, and tells a screen reader what it is.
 * @type {(role: Role, v: number) => void}
 */
function describe(role, v) {
  const [graph, handle] = [state.example[role], find(`${role}-${v}`, SVGElement)];
  handle.toggleAttribute("hidden", v >= graph.places.length);
  if (v >= graph.places.length) return;
  const neighbours = [...names[role]].filter((_, u) => graph.weights[v][u] > 0).join(", ") || "nothing";
  handle.setAttribute("transform", `translate(${graph.places[v]})`);
  handle.ariaLabel = `${names[role][v]}, ${graphs.colourNames[graph.colours[v]]}, joined to ${neighbours}`;
  handle.ariaPressed = String(selectedIn(role) === v);
}

function hint() {
  if (document.activeElement?.matches(".handle:focus-visible")) {
    return "Enter on two vertices joins or parts them. C colours a vertex, Delete removes it, and the arrow keys move it.";
  }
  if (state.selected) {
    const name = names[state.selected.role][state.selected.vertex];
    return `Click another vertex to join it to <i>${name}</i>, or to part them. Or colour <i>${name}</i>: only vertices of one colour pair up.`;
  }
  return "Click two vertices to join them, an edge to cut it, or empty space for a new vertex. Drag a vertex to move it.";
}

export function drawEditors() {
  roles.forEach(drawSheet);
  paint("hint", refusal ? `<b>${refusal}</b>` : hint());
  refusal = "";
}

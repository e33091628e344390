// Reads and writes an example as the part of an address after #. docs/playground.md describes the keys.

import { edgesOf, isPlain, mostVertices, names, withoutEdges, withPlace, withWeight } from "playground/graph.js";
import { presets } from "playground/presets.js";

export const largestLambda = 10;
export const lastStep = 100;
/** @type {Role[]} */
export const roles = ["g", "h", "rival"];
/** @type {ViewName[]} */
export const viewNames = ["count", "sum", "solve", "learn"];

const knownKeys = ["view", "preset", "lambda", "step", ...roles.flatMap((role) => [role, `${role}.colours`, `${role}.at`])];

/**
 * Returns the example: a preset, and over it whatever else the address says. A fault is an Error that names it.
 * @type {(address: string) => Example}
 */
export function read(address) {
  const given = new URLSearchParams(address);
  const unknown = [...given.keys()].find((key) => !knownKeys.includes(key));
  if (unknown) throw new Error(`“${unknown}” is none of ${knownKeys.join(", ")}`);
  const view = viewNames.find((name) => name === (given.get("view") ?? "count"));
  if (!view) throw new Error(`view must be one of ${viewNames.join(", ")}`);
  const preset = given.get("preset") ?? "course";
  if (!Object.hasOwn(presets, preset)) throw new Error(`preset must be one of ${Object.keys(presets).join(", ")}`);

  const keys = new URLSearchParams(presets[preset].address);
  for (const role of roles.filter((role) => given.has(role))) {
    keys.delete(`${role}.colours`);
    keys.delete(`${role}.at`);
  }
  for (const [key, value] of given) keys.set(key, value);

  const lambda = Number(keys.get("lambda"));
  if (!(lambda > 0 && lambda <= largestLambda)) throw new Error(`lambda must be a number above 0 and at most ${largestLambda}`);
  const step = Number(keys.get("step") ?? 1);
  if (!Number.isInteger(step) || step < 0 || step > lastStep)
    throw new Error(`step must be a whole number from 0 to ${lastStep}`);
  return { view, preset, lambda, step, g: readGraph(keys, "g"), h: readGraph(keys, "h"), rival: readGraph(keys, "rival") };
}

/** @type {(keys: URLSearchParams, role: Role) => Graph} */
function readGraph(keys, role) {
  const [, order, edges] = keys.get(role)?.match(/^(\d+)(?::(.*))?$/) ?? [];
  const n = Number(order);
  if (!(n >= 1 && n <= mostVertices))
    throw new Error(`${role} must begin with its number of vertices, from 1 to ${mostVertices}`);
  let graph = withoutEdges(n);

  const own = names[role].slice(0, n);
  for (const edge of edges ? edges.split(",") : []) {
    const [, from, to, weight = "1"] = edge.match(`^([${own}])([${own}])(?:\\*(.+))?$`) ?? [];
    if (from === to) throw new Error(`the edge “${edge}” of ${role} must name two of the vertices ${[...own].join(", ")}`);
    if (!(Number(weight) >= 0.001 && Number(weight) <= 1)) throw new Error(`the edge “${edge}” must weigh from 0.001 to 1`);
    graph = withWeight(graph, own.indexOf(from), own.indexOf(to), Number(weight));
  }

  const colours = keys.get(`${role}.colours`) ?? "0".repeat(n);
  if (!colours.match(`^[0-3]{${n}}$`)) throw new Error(`${role}.colours must be ${n} digits from 0 to 3`);
  graph.colours = [...colours].map(Number);

  const at = keys.get(`${role}.at`)?.split(",").map(Number) ?? graph.places.flat();
  if (at.length !== 2 * n || !at.every(Number.isFinite)) throw new Error(`${role}.at must be ${2 * n} numbers`);
  for (let v = 0; v < n; v++) graph = withPlace(graph, v, [at[2 * v], at[2 * v + 1]]);
  return graph;
}

/** @type {(graph: Graph, role: Role) => string} */
function writeGraph(graph, role) {
  const edges = edgesOf(graph).map(([v, u]) => {
    const weight = graph.weights[v][u];
    return names[role][v] + names[role][u] + (weight === 1 ? "" : `*${weight}`);
  });
  const colours = isPlain(graph) ? "" : `&${role}.colours=${graph.colours.join("")}`;
  return `${role}=${graph.weights.length}:${edges.join(",")}${colours}&${role}.at=${graph.places.join(",")}`;
}

/**
 * Returns the graphs that are no longer the preset's.
 * @param {Example} example
 */
export function edited(example) {
  const original = read(`preset=${example.preset}`);
  return roles.filter((role) => writeGraph(example[role], role) !== writeGraph(original[role], role));
}

/** @param {Example} example */
export function write(example) {
  const step = example.view === "solve" ? [`step=${example.step}`] : [];
  const graphs = edited(example).map((role) => writeGraph(example[role], role));
  return [`view=${example.view}`, `preset=${example.preset}`, `lambda=${example.lambda}`, ...step, ...graphs].join("&");
}

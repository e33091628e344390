// Graphs as values: every edit returns a new graph.

export const mostVertices = 8;
export const colourNames = ["plain", "blue", "yellow", "green"];
/** The size of the sheet that a graph is drawn on, and the margin that its vertices keep. */
export const sheet = { width: 200, height: 150, margin: 17 };

/** The names of each graph's vertices. */
export const names = { g: "abcdefgh", rival: "abcdefgh", h: "12345678" };
export const titles = { g: "G", rival: "G′", h: "H" };

/** @param {number} n */
export const upTo = (n) => Array.from({ length: n }, (_, i) => i);

/**
 * Returns every pair of n vertices, the smaller one first.
 * @param {number} n
 */
export const pairsOf = (n) => upTo(n).flatMap((v) => upTo(n - v - 1).map((gap) => [v, v + gap + 1]));

/** @param {Graph} graph */
export const edgesOf = (graph) => pairsOf(graph.weights.length).filter(([v, u]) => graph.weights[v][u] > 0);

/** @param {Graph} graph */
export const isPlain = (graph) => graph.colours.every((colour) => colour === 0);

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * Returns n points round a circle, clockwise from the top.
 * @type {(n: number, centre: Point, radius: number) => Point[]}
 */
export function ring(n, [x, y], radius) {
  const angles = upTo(n).map((v) => (2 * Math.PI * v) / n);
  return angles.map((angle) => [Math.round(x + radius * Math.sin(angle)), Math.round(y - radius * Math.cos(angle))]);
}

/** @type {(n: number) => Graph} */
export function withoutEdges(n) {
  const places = ring(n, [sheet.width / 2, sheet.height / 2], sheet.height / 2 - sheet.margin);
  return { weights: upTo(n).map(() => Array(n).fill(0)), colours: Array(n).fill(0), places };
}

/** @type {(graph: Graph, v: number, u: number, weight: number) => Graph} */
export function withWeight(graph, v, u, weight) {
  const weights = structuredClone(graph.weights);
  weights[v][u] = weight;
  weights[u][v] = weight;
  return { ...graph, weights };
}

/** @type {(graph: Graph, v: number, u: number) => Graph} */
export const withEdgeToggled = (graph, v, u) => withWeight(graph, v, u, graph.weights[v][u] > 0 ? 0 : 1);

/** @type {(graph: Graph, v: number) => Graph} */
export function withNextColour(graph, v) {
  return { ...graph, colours: graph.colours.with(v, (graph.colours[v] + 1) % colourNames.length) };
}

/** @type {(graph: Graph, v: number, place: Point) => Graph} */
export function withPlace(graph, v, [x, y]) {
  /** @type {(value: number, size: number) => number} */
  const inside = (value, size) => Math.round(Math.min(size - sheet.margin, Math.max(sheet.margin, value)));
  return { ...graph, places: graph.places.with(v, [inside(x, sheet.width), inside(y, sheet.height)]) };
}

/** @type {(graph: Graph, place: Point) => Graph} */
export function withVertex(graph, place) {
  const n = graph.weights.length;
  const weights = [...graph.weights.map((row) => [...row, 0]), Array(n + 1).fill(0)];
  return withPlace({ weights, colours: [...graph.colours, 0], places: [...graph.places, place] }, n, place);
}

/** @type {(graph: Graph, v: number) => Graph} */
export function withoutVertex(graph, v) {
  return {
    weights: graph.weights.toSpliced(v, 1).map((row) => row.toSpliced(v, 1)),
    colours: graph.colours.toSpliced(v, 1),
    places: graph.places.toSpliced(v, 1),
  };
}

/**
 * Returns the place for a new vertex that is farthest from the others.
 * @param {Graph} graph
 */
export function freePlace(graph) {
  const room = (/** @type {Point} */ place) => Math.min(...graph.places.map((other) => distance(place, other)));
  const candidates = ring(24, [sheet.width / 2, sheet.height / 2], sheet.height / 2 - sheet.margin);
  return candidates.reduce((best, place) => (room(place) > room(best) ? place : best));
}

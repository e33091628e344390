// The line of an edge between placed vertices. It is straight, unless it would run through another vertex.

import { distance } from "playground/graph.js";

/** @type {(point: Point, from: Point, to: Point) => number} */
function distanceToSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
  return distance([x, y], [x0 + along * dx, y0 + along * dy]);
}

/**
 * Returns the line from v to u, among vertices of this radius.
 * @param {Point[]} places
 * @param {number[]} ends
 * @param {number} radius
 */
export function curve(places, [v, u], radius) {
  const [[x0, y0], [x1, y1]] = [places[v], places[u]];
  const length = distance(places[v], places[u]) || 1;
  const obstacle = places.find((place, k) => k !== v && k !== u && distanceToSegment(place, places[v], places[u]) < radius);

  // It bends away from the obstacle, and the same way from either end.
  const across = [(y1 - y0) / length, (x0 - x1) / length];
  const side = obstacle ? Math.sign((x0 - obstacle[0]) * across[0] + (y0 - obstacle[1]) * across[1]) || Math.sign(u - v) : 0;
  const bend = 4.5 * radius * side;
  /** @type {(along: number, aside: number) => Point} */
  const offset = (along, aside) => [x0 + along * (x1 - x0) + aside * across[0], y0 + along * (y1 - y0) + aside * across[1]];
  const at = (/** @type {number} */ along) => offset(along, 2 * along * (1 - along) * bend);

  return {
    path: `M${places[v]}Q${offset(0.5, bend)} ${places[u]}`,
    /** Returns the point at a share of the way. */
    at,
    distanceTo: (/** @type {Point} */ point) =>
      Math.min(...[0, 0.25, 0.5, 0.75].map((along) => distanceToSegment(point, at(along), at(along + 0.25)))),
  };
}

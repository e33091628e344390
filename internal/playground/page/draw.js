// Small pieces of SVG and of text. Markup is made only of numbers and of the page's own words, never of the address's text.

/**
 * Returns the element with this id, which must be of this kind.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @type {(id: string, action: () => void) => void} */
export const onClick = (id, action) => find(id, HTMLButtonElement).addEventListener("click", action);

/** @type {WeakMap<Element, string>} */
const painted = new WeakMap();

/**
 * Fills an element, unless it already holds the same.
 * @type {(id: string, ...parts: string[]) => void}
 */
export function paint(id, ...parts) {
  const element = find(id, Element);
  const markup = parts.join("");
  if (painted.get(element) === markup) return;
  painted.set(element, markup);
  element.innerHTML = markup;
}

/**
 * Returns where a pointer is, in the coordinates of a picture.
 * @type {(svg: SVGSVGElement, event: MouseEvent) => Point}
 */
export function pointIn(svg, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return [x, y];
}

/** @type {Record<string, Point>} */
export const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(at: Point, words: string | number, classes?: string) => string} */
export const text = ([x, y], words, classes = "") => `<text x="${x}" y="${y}" class="${classes}">${words}</text>`;

/** @type {(path: string, classes: string, style?: string) => string} */
export const stroke = (path, classes, style = "") => `<path d="${path}" class="${classes}" style="${style}"/>`;

/**
 * Draws a walk's edges, of which the last is being crossed.
 * @param {string[]} paths
 */
export const trail = (paths) =>
  `${stroke(paths.join(""), "trail")}<path d="${paths.at(-1) ?? ""}" class="stride" pathLength="100"/>`;

/** @type {(corner: Point, width: number, height: number, classes: string) => string} */
export const box = ([x, y], width, height, classes) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" class="${classes}"/>`;

/**
 * Draws a vertex. Each colour has a shape too, for readers who cannot tell the colours apart.
 * @type {(at: Point, radius: number, colour: number, label: string, classes?: string, style?: string) => string}
 */
export function vertex([x, y], radius, colour, label, classes = "", style = "") {
  const r = radius;
  const square = `x="${-0.9 * r}" y="${-0.9 * r}" width="${1.8 * r}" height="${1.8 * r}" rx="${0.2 * r}"`;
  const hexagon = [1.12, 0, 0.56, 0.97, -0.56, 0.97, -1.12, 0, -0.56, -0.97, 0.56, -0.97].map((part) => part * r);
  const shapes = [`circle r="${r}"`, `rect ${square}`, `rect ${square} transform="rotate(45)"`, `polygon points="${hexagon}"`];
  return `<g transform="translate(${x} ${y})" class="vertex colour-${colour} ${classes}">
    <${shapes[colour]} class="shape" style="${style}"/><text>${label}</text></g>`;
}

/**
 * Draws many weighted marks as a few paths, one for each tenth of weight. A product graph has up to 1,568 edges.
 * @type {(marks: [path: string, weight: number][], classes: string) => string}
 */
export function byWeight(marks, classes) {
  const paths = Array(11).fill("");
  for (const [path, weight] of marks) paths[Math.ceil(10 * weight)] += path;
  return paths.map((path, tenths) => (path ? stroke(path, classes, `--weight:${tenths / 10}`) : "")).join("");
}

/** @param {number} exponent */
export const powerOfTen = (exponent) =>
  `10${[...String(exponent)].map((digit) => (digit === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])).join("")}`;

/**
 * Writes a number with so many significant digits, and a whole number in full while it is short.
 * @type {(value: number, digits?: number) => string}
 */
export function number(value, digits = 4) {
  const size = Math.abs(value);
  if (value < 0) return `−${number(size, digits)}`;
  if (size >= 1e9 || (size > 0 && size < 1e-4)) {
    const [mantissa, exponent] = size.toExponential(Math.min(digits, 3) - 1).split("e");
    return `${mantissa} × ${powerOfTen(Number(exponent))}`;
  }
  return size.toLocaleString("en", size >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits });
}

/** What the tools draw over the picture. Every line has a dark edge, so that it shows on any art. */
/** @import { Point } from "../core/types.js" */
/** @import { Glass } from "../stage/viewport.js" */

/** The radius of a handle, in pixels of the page. */
export const HANDLE = 8;

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * @param {Glass} glass
 * @param {Path2D} path
 * @param {string} [color]
 */
export function outline({ pen, pixel }, path, color = "#fff") {
  pen.strokeStyle = "#06121cb0";
  pen.lineWidth = 3.5 * pixel;
  pen.stroke(path);
  pen.strokeStyle = color;
  pen.lineWidth = 1.5 * pixel;
  pen.stroke(path);
}

/** @type {(at: Point, radius: number) => Path2D} */
export function circle([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/** @type {(points: Point[], path?: Path2D) => Path2D} */
export function line(points, path = new Path2D()) {
  points.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
  return path;
}

/**
 * @param {Glass} glass
 * @param {Point} at
 * @param {string} color
 * @param {"+" | "-"} sign
 */
export function badge(glass, at, color, sign) {
  const [x, y] = at;
  const arm = (HANDLE / 2) * glass.pixel;
  const disc = circle(at, HANDLE * glass.pixel);
  glass.pen.fillStyle = color;
  glass.pen.fill(disc);
  outline(glass, disc);
  glass.pen.stroke(
    line([
      [x - arm, y],
      [x + arm, y],
    ]),
  );
  if (sign === "+")
    glass.pen.stroke(
      line([
        [x, y - arm],
        [x, y + arm],
      ]),
    );
}

/** @param {Glass} glass */
export function drawCursor(glass) {
  if (glass.cursor) outline(glass, circle(glass.cursor, 2 * glass.pixel));
}

/**
 * A dragged path, with no two points closer than `spacing`.
 * @param {Point} start
 * @param {number} spacing
 */
export function trail(start, spacing) {
  const kept = [start];
  let end = start;
  return {
    /** @param {Point} at */
    add(at) {
      end = at;
      if (distance(at, kept[kept.length - 1]) >= spacing) kept.push(at);
    },
    get points() {
      return distance(end, kept[kept.length - 1]) >= 2 ? [...kept, end] : [...kept];
    },
  };
}

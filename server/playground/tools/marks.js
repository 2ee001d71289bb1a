/** What the tools draw over the picture. Every line has a dark edge, so that it shows on any art. */
/** @import { Point, Region } from "../core/types.js" */
/** @import { Glass } from "../stage/viewport.js" */

/** The radius of a handle, in pixels of the page. */
export const HANDLE = 8;
export const CHOSEN_COLOR = "#ffd23e";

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
 * @param {string} sign
 */
export function badge(glass, at, color, sign) {
  const { pen, pixel } = glass;
  const disc = circle(at, HANDLE * pixel);
  pen.fillStyle = color;
  pen.fill(disc);
  outline(glass, disc);
  pen.save();
  pen.translate(...at);
  pen.scale(pixel, pixel);
  pen.font = "bold 13px sans-serif";
  pen.fillStyle = "#fff";
  pen.textAlign = "center";
  pen.fillText(sign, 0, 4.5);
  pen.restore();
}

/** @param {Region} region */
export function box(region) {
  const path = new Path2D();
  path.rect(...region);
  return path;
}

/** @type {(glass: Glass, points: Point[], radius: number) => void} */
export function drawStroke(glass, points, radius) {
  glass.pen.strokeStyle = "#ffffff40";
  glass.pen.lineWidth = 2 * radius;
  glass.pen.stroke(line(points));
  outline(glass, line(points));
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
      return distance(end, kept[kept.length - 1]) > 0 ? [...kept, end] : [...kept];
    },
  };
}

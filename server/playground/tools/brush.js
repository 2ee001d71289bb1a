/** Turns a stroke of a round brush into a polygon of few corners. */
/** @import { Point } from "../core/types.js" */
import { distance } from "./marks.js";

/** The stroke is drawn on a grid with this many cells to its radius, or on pixels. */
const CELLS = 8;
/** How far the polygon may stray, in cells. Any less would follow the steps of the grid. */
const TOLERANCE = 1.5;

/** @type {(at: Point, a: Point, b: Point) => number} */
export function distanceToSegment(at, a, b) {
  const [x, y] = [b[0] - a[0], b[1] - a[1]];
  const along = ((at[0] - a[0]) * x + (at[1] - a[1]) * y) / (x * x + y * y || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return distance(at, [a[0] + x * share, a[1] + y * share]);
}

/**
 * The cells within `radius` of the path, by their names.
 * @param {Point[]} path
 * @param {number} radius
 */
function cellsNear(path, radius) {
  /** @type {Map<string, Point>} */
  const cells = new Map();
  path.forEach((to, index) => {
    const from = path[index - 1] ?? to;
    const [left, top] = [0, 1].map((i) => Math.floor(Math.min(from[i], to[i]) - radius));
    const [right, bottom] = [0, 1].map((i) => Math.max(from[i], to[i]) + radius);
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        if (distanceToSegment([x + 0.5, y + 0.5], from, to) <= radius) {
          cells.set(`${x},${y}`, [x, y]);
        }
      }
    }
  });
  return cells;
}

/**
 * The outline of the cells and of each hole in them. Each ends where it began.
 * @param {Map<string, Point>} cells
 */
function contoursOf(cells) {
  /** @type {Map<string, Point[]>} where the edges from each corner lead */
  const edges = new Map();
  /** @type {(neighbour: Point, from: Point, to: Point) => unknown} */
  const border = (neighbour, from, to) =>
    cells.has(`${neighbour}`) || edges.set(`${from}`, [...(edges.get(`${from}`) ?? []), to]);
  for (const [x, y] of cells.values()) {
    border([x, y - 1], [x, y], [x + 1, y]);
    border([x + 1, y], [x + 1, y], [x + 1, y + 1]);
    border([x, y + 1], [x + 1, y + 1], [x, y + 1]);
    border([x - 1, y], [x, y + 1], [x, y]);
  }
  return [...edges.values()].flatMap((ends) => {
    const contour = [];
    for (let at = ends.pop(); at; at = edges.get(`${at}`)?.pop()) contour.push(at);
    return contour.length ? [[...contour, contour[0]]] : [];
  });
}

/**
 * Douglas and Peucker's method.
 * @type {(points: Point[], tolerance: number) => Point[]}
 */
function simplified(points, tolerance) {
  const [first, last] = [points[0], points[points.length - 1]];
  const errors = points.map((at) => distanceToSegment(at, first, last));
  const worst = errors.reduce((best, error, i) => (error > errors[best] ? i : best), 0);
  if (errors[worst] <= tolerance) return [first, last];
  const head = simplified(points.slice(0, worst + 1), tolerance);
  return [...head, ...simplified(points.slice(worst), tolerance).slice(1)];
}

/**
 * A hole is joined on by a line there and back, which the even-odd rule leaves unseen.
 * @param {Point[]} path of pixels
 * @param {number} radius at least 2
 * @returns {Point[]}
 */
export function strokePolygon(path, radius) {
  const cell = Math.max(1, Math.floor(radius / CELLS));
  /** @type {Point[]} */
  const centres = path.map(([x, y]) => [(x + 0.5) / cell, (y + 0.5) / cell]);
  const [outer, ...holes] = contoursOf(cellsNear(centres, radius / cell))
    .map((contour) => simplified(contour, TOLERANCE))
    .filter((contour) => contour.length > 3);
  return [...outer, ...holes.flatMap((hole) => [...hole, outer[0]])]
    .slice(0, -1)
    .map(([x, y]) => [x * cell, y * cell]);
}

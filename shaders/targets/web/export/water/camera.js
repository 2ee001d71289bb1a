/** @import { Camera, Level } from "./types.js" */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Bounds */

/**
 * From map pixels to clip space.
 * @param {WebGL2RenderingContext} gl
 * @param {Camera} camera
 */
export function matrixOf(gl, camera) {
  const matrix = "length" in camera ? Array.from(camera) : matrixAt(gl, camera);
  if (matrix.length !== 9 || !matrix.every(Number.isFinite)) {
    throw new TypeError("A camera is {x, y, zoom}, or the nine numbers of a matrix.");
  }
  return matrix;
}

/** @param {WebGL2RenderingContext} gl @param {{x: number, y: number, zoom?: number}} camera */
function matrixAt(gl, { x, y, zoom = 1 }) {
  const [, , width, height] = gl.getParameter(gl.VIEWPORT);
  const [across, down] = [(2 * zoom) / (width || 1), (-2 * zoom) / (height || 1)];
  return [across, 0, 0, 0, down, 0, -1 - x * across, 1 - y * down, 1];
}

/** The same, from the planes' pixels. @param {number[]} matrix @param {Level} level */
export function fromPlanes([a, b, , c, d, , tx, ty], { density, window: [x, y] }) {
  [a, b, c, d] = [a, b, c, d].map((part) => part / density);
  return [a, b, 0, c, d, 0, tx + a * x + c * y, ty + b * x + d * y, 1];
}

/** What the camera sees, in map pixels. @param {number[]} matrix @returns {Bounds} */
export function boundsOf([a, b, , c, d, , tx, ty]) {
  const area = a * d - b * c;
  const [x, y] = [(c * ty - d * tx) / area, (b * tx - a * ty) / area];
  const across = (Math.abs(c) + Math.abs(d)) / Math.abs(area);
  const down = (Math.abs(a) + Math.abs(b)) / Math.abs(area);
  return { left: x - across, top: y - down, right: x + across, bottom: y + down };
}

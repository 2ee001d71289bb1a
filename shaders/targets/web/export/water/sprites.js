/** Draws the game's sprites on a 2D canvas, for the shader to reflect. */
/** @import { Bounds } from "./camera.js" */
/** @import { DrawSprite, Level } from "./types.js" */

const LARGEST_CANVAS = 2048;
const MARGIN = 96; // waves bring in reflections from this far outside the view

/**
 * @typedef {{y: number, draw: DrawSprite}} Sprite
 * @typedef {{x: number, y: number, scale: number, width: number, height: number}} Area
 */

/**
 * The canvas's corner in the planes, its pixels to one of theirs, and its size.
 * @param {Level} level
 * @param {Bounds} bounds
 * @returns {Area}
 */
export function spriteArea({ density, window }, { left, top, right, bottom }) {
  const x = Math.max(Math.floor((left - MARGIN) * density) - window[0], 0);
  const y = Math.max(Math.floor((top - MARGIN) * density) - window[1], 0);
  const width = Math.min((right - left + 2 * MARGIN) * density, window[2]);
  const height = Math.min((bottom - top + 2 * MARGIN) * density, window[3]);
  const scale = Math.min(LARGEST_CANVAS / Math.max(width, height), 1);
  return { x, y, scale, width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

/**
 * @param {OffscreenCanvas} canvas
 * @param {Level} level
 * @param {Area} area
 * @param {Sprite[]} sprites
 * @param {boolean} isFlipped
 */
export function drawSprites(canvas, { density, window }, area, sprites, isFlipped) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  // Setting a size also clears the canvas and its state.
  canvas.width = area.width;
  canvas.height = area.height;
  context.imageSmoothingEnabled = false;
  context.scale(area.scale, area.scale);
  context.translate(-area.x - window[0], -area.y - window[1]);
  context.scale(density, density);
  for (const { y, draw } of sprites) {
    context.save();
    if (isFlipped) context.transform(1, 0, 0, -1, 0, 2 * y);
    draw(context);
    context.restore();
  }
}

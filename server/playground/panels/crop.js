/** Which part of a map shows its water best. */
/** @import { Point, Region } from "../core/types.js" */

/** Mostly water, with some shore for the effects that need one. */
const BEST_SHARE = 0.7;
const STEPS_TO_A_CROP = 6;

/**
 * @param {Pick<ImageData, "data" | "width" | "height">} mask of the whole map, at any scale
 * @param {Point} mapSize
 * @param {Point} cropSize
 * @returns {Region}
 */
export function cropToWater(mask, mapSize, cropSize) {
  const [width, height] = cropSize.map((side, axis) => Math.min(side, mapSize[axis]));
  const scale = mask.width / mapSize[0];
  /** @type {(side: number, room: number) => number[]} */
  function starts(side, room) {
    const count = Math.ceil(room / Math.max(side / STEPS_TO_A_CROP, 1 / scale));
    return Array.from({ length: count + 1 }, (_, i) => Math.round((room * i) / (count || 1)));
  }
  /** @type {(left: number, top: number) => number} */
  function shareAt(left, top) {
    let [sum, count] = [0, 0];
    for (let y = Math.floor(top * scale); y < (top + height) * scale; y++) {
      for (let x = Math.floor(left * scale); x < (left + width) * scale; x++, count++) {
        sum += mask.data[4 * (y * mask.width + x)] ?? 0;
      }
    }
    return sum / count / 255;
  }
  let best = { miss: Infinity, x: 0, y: 0 };
  for (const y of starts(height, mapSize[1] - height)) {
    for (const x of starts(width, mapSize[0] - width)) {
      const miss = Math.abs(shareAt(x, y) - BEST_SHARE);
      if (miss < best.miss) best = { miss, x, y };
    }
  }
  return [best.x, best.y, width, height];
}

/** From selected cells to the new text of tarn.json. Nothing here needs Tiled. */
import { append, spell } from "./json.mjs";

/**
 * @typedef {object} Grid
 * @property {(column: number, row: number) => point} place Tiled's `tileToScreen`, in tarn's picture
 * @property {number[][]} [outline] of one cell from its place, on a staggered or hexagonal map
 */

/**
 * A staggered cell is a hexagon whose straight sides have no length.
 * @type {(width: number, height: number, side: number, shiftsColumns: boolean) => number[][]}
 */
export function hexagon(width, height, side, shiftsColumns) {
  if (shiftsColumns) return hexagon(height, width, side, false).map(([x, y]) => [y, x]);
  const [half, tip] = [Math.floor(width / 2), Math.floor((height - side) / 2)];
  const xs = [half, 2 * half, 2 * half, half, 0, 0];
  const ys = [0, tip, tip + side, 2 * tip + side, tip + side, tip];
  return xs.map((x, i) => [x, ys[i]]);
}

/** @type {(grid: Grid, cells: rect) => object} */
function blockSelector({ place }, { x, y, width, height }) {
  const [right, bottom] = [x + width, y + height];
  const [a, b, c, d] = [place(x, y), place(right, y), place(right, bottom), place(x, bottom)];
  if (a.y === b.y && a.x === d.x) return { rect: [a.x, a.y, c.x - a.x, c.y - a.y] };
  return { polygon: [a, b, c, d].map((corner) => [corner.x, corner.y]) };
}

/** @type {(grid: Grid, blocks: rect[]) => object[]} */
export function selectorsOf(grid, blocks) {
  const { place, outline } = grid;
  if (!outline) return blocks.map((cells) => blockSelector(grid, cells));
  const selectors = [];
  for (const { x, y, width, height } of blocks) {
    for (let i = 0; i < width * height; i++) {
      const corner = place(x + (i % width), y + Math.floor(i / width));
      selectors.push({ polygon: outline.map(([dx, dy]) => [corner.x + dx, corner.y + dy]) });
    }
  }
  return selectors;
}

/**
 * The pattern that matches this path alone.
 * @param {string} path
 */
export const literal = (path) => path.replace(/[\\*?[]/g, "\\$&");

/** @type {(where: unknown) => unknown[]} */
const listOf = (where) => (Array.isArray(where) ? where : [where]);

/**
 * Extends the map's own entry if its `where` is the one in force. Otherwise a new last entry
 * repeats that, since a later list replaces an earlier one.
 * @param {string | undefined} text of tarn.json, if there is one
 * @param {string} path of the map, from there
 * @param {unknown} where in force now
 * @param {object[]} selectors
 */
export function corrected(text, path, where, selectors) {
  const match = literal(path);
  const entry = { match, scene: { water: { where: listOf(where).concat(selectors) } } };
  if (text === undefined) return `{\n  "maps": [\n    ${spell(entry)}\n  ]\n}\n`;
  /** @type {any[]} */
  const entries = JSON.parse(text.replace(/^\ufeff/, "")).maps || [];
  const index = entries
    .map((one) => one.match === match && !("level" in one) && one.scene && one.scene.water)
    .map((water) => Boolean(water) && spell(listOf(water.where)) === spell(listOf(where)))
    .lastIndexOf(true);
  if (index < 0) return append(text, ["maps"], [entry]);
  return append(text, ["maps", index, "scene", "water", "where"], selectors);
}

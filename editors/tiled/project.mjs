/** Saves the selected cells in tarn.json, as water or as land. */
import { corrected, hexagon, selectorsOf } from "./correction.mjs";
import { inspect, snapshotOf } from "./snapshot.mjs";
import { readText, writeText } from "./system.mjs";

/**
 * At the top of the repository, or else beside the map.
 * @param {string} mapPath
 */
function newProjectFile(mapPath) {
  const folders = mapPath.split("/").map((_, i, parts) => parts.slice(0, -1 - i).join("/"));
  const file = `${folders.find((folder) => File.exists(`${folder}/.git`)) || folders[0]}/tarn.json`;
  if (File.exists(file)) throw new Error(`"${file}" is not a project file. Give it another name.`);
  return file;
}

/**
 * Tiled shows the selection at the current layer's offset.
 * @param {TileMap} map
 * @param {number[]} origin
 * @returns {import("./correction.mjs").Grid}
 */
function gridOf(map, [left, top]) {
  for (let /** @type {Layer | null} */ layer = map.currentLayer; layer; layer = layer.parentLayer) {
    left += layer.offset.x;
    top += layer.offset.y;
  }
  /** @type {(column: number, row: number) => point} */
  function place(column, row) {
    const { x, y } = map.tileToScreen(column, row);
    return { x: x + left, y: y + top };
  }
  const isHexagonal = map.orientation === TileMap.Hexagonal;
  if (!isHexagonal && map.orientation !== TileMap.Staggered) return { place };
  const side = isHexagonal ? map.hexSideLength : 0;
  const shiftsColumns = map.staggerAxis === TileMap.StaggerX;
  return { place, outline: hexagon(map.tileWidth, map.tileHeight, side, shiftsColumns) };
}

/**
 * If tarn refuses the result, the file is put back.
 * @type {(map: TileMap, isWater: boolean) => void}
 */
export function correct(map, isWater) {
  if (!map.fileName) throw new Error("Save the map first, since tarn.json names it by its path.");
  const blocks = Array.from(map.selectedArea.get().rects);
  if (!blocks.length) throw new Error("Select some tiles first, as with Rectangular Select.");
  const snapshot = snapshotOf(map);
  const { project } = inspect(snapshot);
  const file = project ? project.file : newProjectFile(map.fileName);
  snapshot.workingFolder = FileInfo.path(file); // where the path of a mask in `where` will start
  const { origin, scene } = inspect(snapshot);
  if (!scene.water) throw new Error("tarn.json turns this map's water off.");
  if (Array.isArray(scene.water))
    throw new Error("tarn.json gives this map a list of bodies. Correct the one you mean there.");
  const { where = "auto" } = scene.water;
  const shapes = selectorsOf(gridOf(map, origin), blocks);
  const selectors = isWater ? shapes : shapes.map((shape) => ({ not: shape }));

  const before = project ? readText(file) : undefined;
  const path = FileInfo.relativePath(FileInfo.path(file), map.fileName);
  writeText(file, corrected(before, path, where, selectors));
  try {
    inspect(snapshot);
  } catch (error) {
    if (before === undefined) File.remove(file);
    else writeText(file, before);
    throw error;
  }
  tiled.log(`tarn: saved the correction in ${file}`);
}

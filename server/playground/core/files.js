/** What dropped files are. */
/** @import { Files } from "./types.js" */
import { groupBy, listOf, parseObject } from "./json.js";
import { nameOf } from "./paths.js";

/** Also those that tarn refuses, so that the service says why. */
export const ARCHIVE = /\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|zst|7z|rar|lz4?|z)$/i;
export const IMAGE = /\.(png|jpe?g|webp|gif|ase|aseprite)$/i;
export const WORLD = /\.world$/i;
const MAP = /\.(tmx|tmj|ldtk|world)$/i;
/** No map names its project, so the service never asks for it. */
export const TILED_PROJECT = /\.tiled-project$/i;
const OTHER_ART = /\.(tsx|tsj|tx|tj|ldtkl|json|xml|gpl|bmp|tga|tiff?|svg|psd)$/i;
export const PROJECT_NAME = "tarn.json";

/** A blob's type keeps its kind, also across a reload. */
export const KINDS = {
  map: "application/x-map",
  scene: "application/x-scene",
  project: "application/x-project",
};

/** @param {string} name */
export const isToolFolder = (name) => /^(\.|node_modules$|__MACOSX$)/.test(name);

/**
 * Whether a file in a folder is worth keeping, since a game's folder holds much else.
 * @param {string} path
 */
export const mayBeUsed = (path) =>
  [MAP, IMAGE, TILED_PROJECT, OTHER_ART].some((kind) => kind.test(path)) &&
  !path.split("/").some(isToolFolder);

/** @type {(path: string, text: string) => string} */
function kindOf(path, text) {
  const json = parseObject(text);
  const isMap = (json?.layers && json.tilewidth) || (json?.defs && json.jsonVersion);
  if (MAP.test(path) || isMap || /^\s*<map\s/m.test(text)) return KINDS.map;
  const mayBeProject = nameOf(path) === PROJECT_NAME && !json?.frames && !json?.tilewidth;
  if (mayBeProject && !json?.tilemap) return KINDS.project;
  return (json ? json.tilemap : /"tilemap"\s*:/.test(text)) ? KINDS.scene : "";
}

/**
 * A copy, since a browser cannot read a dropped file once it has changed on the disk.
 * @param {string} path
 * @param {Blob} blob
 */
export async function takeIn(path, blob) {
  const text = /\.(json|xml)$/i.test(path) ? await blob.text() : "";
  return new Blob([await blob.arrayBuffer()], { type: kindOf(path, text) });
}

/**
 * Those nearest the top come first, and a world before the maps beside it.
 * @type {(files: Files, kind: string) => string[]}
 */
export const pathsOf = (files, kind) =>
  [...files.keys()]
    .filter((path) => files.get(path)?.type === kind)
    .sort(
      (a, b) =>
        a.split("/").length - b.split("/").length ||
        Number(WORLD.test(b)) - Number(WORLD.test(a)) ||
        a.localeCompare(b),
    );

/** @type {(a: Blob, b: Blob) => Promise<boolean>} */
export async function sameBytes(a, b) {
  if (a.size !== b.size) return false;
  const [these, those] = [await a.arrayBuffer(), await b.arrayBuffer()].map(
    (x) => new Uint8Array(x),
  );
  return these.every((byte, index) => byte === those[index]);
}

/** @type {WeakMap<Blob, Promise<string[]>>} */
const levelsIn = new WeakMap();

/** @type {(text: string) => string[]} */
function listLevels(text) {
  try {
    const root = JSON.parse(text);
    /** @type {string[][]} */
    const all = [root, ...listOf(root.worlds)].flatMap((world) =>
      listOf(world.levels).map(({ identifier }) => [String(identifier), world.identifier]),
    );
    const namesakes = groupBy(all, ([name]) => name);
    return all.map(([name, world]) =>
      world && namesakes.get(name)?.[1] ? `${world}/${name}` : name,
    );
  } catch {
    return []; // another kind of map, or a damaged one
  }
}

/**
 * The levels of an LDtk project. The service lists them only beside a level that it can draw.
 * @param {Blob | undefined} blob
 * @returns {Promise<string[]>}
 */
export async function levelsOf(blob) {
  if (blob?.type !== KINDS.map) return [];
  const levels = levelsIn.get(blob) ?? blob.text().then(listLevels);
  levelsIn.set(blob, levels);
  return levels;
}

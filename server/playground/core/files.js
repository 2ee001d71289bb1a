/** What dropped files are, and the work that they make. */
/** @import { Files, Json, Work } from "./types.js" */
import { isExample } from "./examples.js";
import { isObject } from "./json.js";
import { mapFile, withMapKey } from "./scene.js";

export const ARCHIVE = /\.(zip|tar|tgz|tar\.\w+)$/i;
export const IMAGE = /\.(png|jpe?g|webp|gif|ase|aseprite)$/i;
const MAP = /\.(tmx|tmj|ldtk|world)$/i;
/** No map names its project, so the service never asks for it. */
export const PROJECT = /\.tiled-project$/i;
const OTHER_ART = /\.(tsx|tsj|tx|tj|ldtkl|json|xml|gpl|bmp|tga|tiff?|svg|psd)$/i;

/** A blob's type keeps its kind, also across a reload. */
export const KINDS = { map: "application/x-map", scene: "application/x-scene" };

/** @type {(path: string) => string} */
export const nameOf = (path) => path.replace(/^.*[/\\]/s, "");

/** @param {string} name */
export const isToolFolder = (name) => /^(\.|node_modules$|__MACOSX$)/.test(name);

/**
 * Whether a file in a folder is worth keeping, since a game's folder holds much else.
 * @param {string} path
 */
export const mayBeUsed = (path) =>
  [MAP, IMAGE, PROJECT, OTHER_ART].some((kind) => kind.test(path)) &&
  !path.split("/").some(isToolFolder);

/**
 * Undefined unless the text is a JSON object.
 * @param {string} text
 * @returns {Json}
 */
export function parseObject(text) {
  try {
    const json = JSON.parse(text);
    return isObject(json) ? json : undefined;
  } catch {
    return undefined;
  }
}

/**
 * A copy, since a browser cannot read a dropped file once it has changed on the disk.
 * @param {string} path
 * @param {Blob} blob
 */
export async function takeIn(path, blob) {
  const text = /\.(json|xml)$/i.test(path) ? await blob.text() : "";
  const json = parseObject(text);
  const isMap = MAP.test(path) || (json?.layers && json.tilewidth) || /^\s*<map\s/m.test(text);
  const isScene = !isMap && (json ? json.tilemap : /"tilemap"\s*:/.test(text));
  const type = isMap ? KINDS.map : isScene ? KINDS.scene : "";
  return new Blob([await blob.arrayBuffer()], { type });
}

/**
 * Those nearest the top come first.
 * @type {(files: Files, kind: string) => string[]}
 */
export const pathsOf = (files, kind) =>
  [...files.keys()]
    .filter((path) => files.get(path)?.type === kind)
    .sort((a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b));

/** @type {(home: string, path: string) => string} */
export function relativeTo(home, path) {
  if (path.startsWith(home)) return path.slice(home.length);
  return "../" + relativeTo(home.replace(/[^/]*\/$/, ""), path);
}

/** @type {(home: string, path: string) => string} */
function resolveFrom(home, path) {
  if (!home || !path.startsWith("../")) return home + path;
  return resolveFrom(home.replace(/[^/]*\/$/, ""), path.slice(3));
}

/**
 * The files that a scene can use, by the paths that it would name.
 * @type {(work: Work) => Files}
 */
export const filesInReach = ({ files, home }) =>
  new Map(
    [...files]
      .filter(([, blob]) => blob.type !== KINDS.scene)
      .map(([path, blob]) => [relativeTo(home, path), blob]),
  );

/** @type {(work: Work) => string} */
const openMapOf = ({ home, scene }) =>
  mapFile(scene) ? resolveFrom(home, String(mapFile(scene))) : "";

/**
 * The shelf with the scene on it, for when its map or level is opened again.
 * @param {Work} work
 * @param {string} [key]
 * @returns {{shelf: Record<string, Json>}}
 */
export const setAside = (work, key = openMapOf(work)) => ({
  shelf: { ...work.shelf, [key]: { home: work.home, scene: work.scene } },
});

/**
 * Only the style carries over to another place.
 * @type {(scene: Json, tilemap: Json) => Json}
 */
function freshScene(scene, tilemap) {
  const style = isExample(scene) ? undefined : scene.water?.style;
  return { tilemap, ...(style && { water: { style } }) };
}

/** @type {(work: Work, shown: string, level: string) => Work} */
export function openLevel(work, shown, level) {
  const { shelf } = setAside(work, `${openMapOf(work)}#${shown}`);
  const scene = shelf[`${openMapOf(work)}#${level}`]?.scene ?? freshScene(work.scene, null);
  return {
    ...work,
    shelf,
    scene: withMapKey({ ...scene, tilemap: work.scene.tilemap }, "level", level),
  };
}

/**
 * The work with another map or scene.
 * @param {Work} work
 * @param {string} path among its files
 * @returns {Promise<Work>}
 */
export async function openPath(work, path) {
  const { files } = work;
  const { shelf } = setAside(work);
  const blob = files.get(path);
  if (blob?.type !== KINDS.scene) {
    return { files, shelf, home: "", scene: freshScene(work.scene, path), ...shelf[path] };
  }
  const text = await blob.text();
  const scene = parseObject(text);
  const home = path.slice(0, path.lastIndexOf("/") + 1);
  return { files, shelf, home, scene: scene ?? work.scene, draft: scene ? undefined : text };
}

/**
 * Adds files. One that was missing goes where it was looked for.
 * @param {Work} work
 * @param {Files} dropped
 * @param {string[]} [missing]
 * @returns {Work}
 */
function addFiles(work, dropped, missing = []) {
  const files = new Map(work.files);
  const places = [
    ...missing.filter((path) => !/^(\/|\w:)/.test(path)).map((at) => resolveFrom(work.home, at)),
    ...files.keys(),
  ];
  for (const [path, blob] of dropped) {
    const fitting = places.filter((place) => `/${place}`.endsWith(`/${path}`));
    files.set(fitting.length === 1 ? fitting[0] : path, blob);
  }
  return { ...work, files };
}

/**
 * A scene or a new map opens. Anything else joins the work, and a drop that holds the open map
 * never replaces the scene.
 * @param {Work} work
 * @param {Files} dropped
 * @param {string[]} missing
 * @returns {Promise<Work>}
 */
export async function dropFiles(work, dropped, missing) {
  const [scene] = pathsOf(dropped, KINDS.scene);
  const maps = pathsOf(dropped, KINDS.map);
  const open = openMapOf(work);
  const joined = addFiles(work, dropped, missing);
  const renewsMap = joined.files.get(open) !== work.files.get(open);
  if (renewsMap && (maps.length || !scene)) return joined;

  const around = maps.filter((path) => path.endsWith(`/${open}`));
  if (around.length === 1) {
    const folder = around[0].slice(0, -open.length);
    const moved = [...work.files].map(
      ([path, blob]) => /** @type {const} */ ([resolveFrom(folder, path), blob]),
    );
    return { ...work, home: folder + work.home, files: new Map([...moved, ...dropped]) };
  }
  if (maps.length) return openPath({ ...work, files: dropped }, scene ?? maps[0]);
  if (scene) return openPath({ ...work, files: new Map([...work.files, ...dropped]) }, scene);
  const [only, ...others] = dropped.keys();
  const isNew = !others.length && !missing.length && joined.files.size > work.files.size;
  const replacesMap = isNew && IMAGE.test(only) && (!open || IMAGE.test(open));
  return replacesMap ? openPath(joined, only) : joined;
}

/** Reads the work that the first release kept in the browser. */
/** @import { Files, Json, Work } from "./types.js" */
import { addFiles } from "./drop.js";
import { levelsOf, takeIn } from "./files.js";
import { isObject, same, setAt } from "./json.js";
import { offPath } from "./off.js";
import { emptyProject, fitsEntry, keyOf, sceneOf } from "./project.js";
import { withDraft, withScene, withSketch } from "./project.js";
import { mapFile, withMapKey } from "./scene.js";

/**
 * Opens a scene as its map's entry in tarn.json. One that an entry would change becomes a sketch.
 * @param {Work} work
 * @param {{home: string, scene: Json}} stored
 * @returns {Promise<Work>}
 */
async function restore(work, { home, scene }) {
  const path = mapFile(scene);
  const level = scene.tilemap?.level;
  if (!home && typeof path === "string" && work.files.has(path)) {
    const levels = await levelsOf(work.files.get(path));
    const opened = { ...work, open: level === undefined ? { path } : { path, level } };
    const isPlain = levels.length ? levels.includes(level) : level === undefined;
    if (isPlain && fitsEntry(opened, scene)) return withScene(opened, scene, () => undefined);
  }
  const { scenes } = work;
  const twin = Object.keys(scenes).find((at) => at.startsWith(home) && same(scenes[at], scene));
  const sketched = twin ? { ...work, open: { path: twin } } : withSketch(work, scene, home);
  return withScene(sketched, scene, () => undefined);
}

/**
 * Its shelf held scenes under "MAP" and "MAP#LEVEL", and the settings of effects that were off
 * under the JSON of [map, level, path].
 * @param {{scene: Json, home: string, files: Files, shelf?: Json, draft?: string}} old
 * @returns {Promise<Work>}
 */
export async function migrate({ scene, home, files, shelf = {}, draft }) {
  /** @type {Files} */
  const sorted = new Map();
  for (const [path, blob] of files) sorted.set(path, await takeIn(path, blob));
  let work = await addFiles({ ...emptyProject(), others: [] }, sorted, async () => false);

  const [levels, maps, effects] = /** @type {Json[][]} */ ([[], [], []]);
  for (const [key, value] of Object.entries(shelf)) {
    if (!value) continue;
    if (!isObject(value.scene)) {
      effects.push([...JSON.parse(key), value]);
      continue;
    }
    const level = key.split(`${mapFile(value.scene)}#`)[1];
    if (level) levels.push({ ...value, scene: withMapKey(value.scene, "level", level) });
    else maps.push(value);
  }
  // Of two scenes for one level, the later in this order is the newer.
  for (const stored of [...levels, ...maps, { home, scene }]) {
    work = await restore(work, stored);
    const shown = sceneOf(work);
    for (const [map, level, path, settings] of effects) {
      const named = shown.tilemap?.level;
      const fits = typeof named !== "string" || named === level;
      if (!fits || (map ?? undefined) !== mapFile(shown)) continue;
      work = { ...work, off: setAt(work.off, [keyOf(work.open), ...offPath(path)], settings) };
    }
  }
  return withDraft(work, draft);
}

/** The settings of effects that are switched off, which a tarn.json has no place for. */
/** @import { Json, Path } from "./types.js" */
import { same } from "./json.js";
import { bodiesOf } from "./scene.js";

/**
 * Where they are kept, in an object shaped like a scene. A lone body counts as the first of a list.
 * @param {Path} path of an effect
 * @returns {Path}
 */
export const offPath = (path) =>
  path[0] === "water"
    ? [
        "water",
        ...(typeof path[1] === "number" ? path.slice(1) : [0, ...path.slice(1)]).map(String),
      ]
    : path;

/**
 * Each body keeps its own when bodies come, go or change places.
 * @param {Json} off
 * @param {Json} before the scene
 * @param {Json} after
 */
export function followBodies(off, before, after) {
  if (!off?.water) return off;
  const [old, bodies] = [bodiesOf(before), bodiesOf(after)];
  const left = new Set(old.keys());
  /** @type {(fits: (at: number) => boolean) => number | undefined} */
  function take(fits) {
    const at = [...left].find(fits);
    left.delete(at ?? -1);
    return at;
  }
  const origins = bodies
    .map((body) => take((at) => old[at] === body))
    .map((found, index) => found ?? take((at) => same(old[at], bodies[index])))
    .map((found) => found ?? take(() => true));
  const water = origins.map((at, index) => [index, off.water[at ?? -1]]).filter(([, own]) => own);
  return { ...off, water: Object.fromEntries(water) };
}

/** Turns a change of the scene into uniforms of a level that was exported before it, if it can. */
/** @import { Catalog, Declaration, Json, Path, Report } from "../core/types.js" */
/** @import { Body, Value } from "../water/types.js" */
import { getAt, isObject, isPoint, same, setAt } from "../core/json.js";
import { bodyPaths, effectPath, presetOf } from "../core/scene.js";

/**
 * @typedef {object} Exported
 * @property {Json} scene
 * @property {Report} report
 * @property {Body[]} bodies as the export had them
 */

/** @param {Json} text */
function colorOf(text) {
  if (typeof text !== "string" || !/^#([\da-f]{3}|[\da-f]{6}|[\da-f]{8})$/i.test(text)) return;
  const digits = text.length === 4 ? text.slice(1).replace(/./g, "$&$&") : text.slice(1);
  return [0, 2, 4, 6].map((at) => parseInt(`${digits}ff`.slice(at, at + 2), 16) / 255);
}

/**
 * Nothing for a value that may be wrong, since only the service can say why.
 * @param {Catalog} catalog
 * @param {Declaration} declared
 * @param {Json} value
 * @returns {Value | undefined}
 */
function uniformOf(catalog, declared, value) {
  const { type, range } = declared;
  /** @type {(number: Json, range?: [number, number]) => boolean} */
  const isWithin = (number, range) =>
    Number.isFinite(number) && !!range && number >= range[0] && number <= range[1];
  if (type === "color") {
    return value === "auto" && declared.default === "auto" ? [0, 0, 0, -1] : colorOf(value);
  }
  if (type === "point" && isPoint(value)) {
    const limits = range ?? catalog.types.coordinate.range;
    return value.every((part) => isWithin(part, limits)) ? value : undefined;
  }
  const isNumber = type === "number" || (type === "integer" && Number.isInteger(value));
  return isNumber && isWithin(value, range) ? value : undefined;
}

/** @type {(value: Value, at: number) => number} */
const floatAt = (value, at) => Math.fround([value].flat()[at]);

/**
 * The uniforms of each body that make the level show `scene`. Nothing if it needs a new export.
 * @param {Catalog} catalog
 * @param {Exported} exported
 * @param {Json} scene
 */
export function uniformsFor(catalog, { scene: before, report, bodies }, scene) {
  const scenes = [before, scene];
  const paths = bodyPaths(before);
  /** @type {(json: Json, body: number, effect: string) => ReturnType<typeof presetOf>} */
  const preset = (json, body, effect) => presetOf(catalog, json, paths[body], effect, report);
  // What is left of the two scenes without their uniforms.
  let rests = scenes.map((json) => ({ ...json, water: bodiesAsObjects(json.water) }));
  const result = [];
  for (const { uniforms, tuning } of bodies) {
    const tuned = { ...uniforms };
    for (const [name, key] of Object.entries(tuning.keys)) {
      const [effect, parameter] = key.split(".");
      if (!paths[tuning.water] || !catalog.effects[effect]) return undefined;
      const path = effectPath(catalog, paths[tuning.water], effect);
      const owners = catalog.effects[effect].scene ? [...paths.keys()] : [tuning.water];
      // To name a plugin takes other effects out, even if it was on already.
      const isUsual =
        !catalog.effects[effect].plugin && owners.every((body) => preset(before, body, effect).on);
      rests = rests.map((rest) => without(rest, path, parameter, isUsual));

      const [old, own] = scenes.map((json) => getAt(json, [...path, parameter]));
      if (same(old, own)) continue;
      const given =
        own === undefined ? preset(before, tuning.water, effect).values[parameter] : own;
      const value = uniformOf(catalog, catalog.effects[effect].parameters[parameter], given);
      if (value === undefined) return undefined;
      const baked = tuning.baked[name] ?? [];
      if (baked.some((at) => floatAt(value, at) !== floatAt(uniforms[name], at))) return undefined;
      tuned[name] = value;
    }
    result.push(tuned);
  }
  return same(sorted(rests[0]), sorted(rests[1])) ? result : undefined;
}

/** @type {(water: Json) => Json} */
const bodiesAsObjects = (water) =>
  Array.isArray(water)
    ? water.map(bodiesAsObjects)
    : water === undefined || water === true
      ? {}
      : water;

/**
 * An effect with nothing else left is written in the shortest way that keeps it on.
 * @param {Json} scene
 * @param {Path} path of the effect
 * @param {string} parameter
 * @param {boolean} isUsual whether it is on where the scene is silent
 */
function without(scene, path, parameter, isUsual) {
  const setting = getAt(scene, path);
  const rest = isObject(setting) ? setAt(setting, [parameter], undefined) : setting;
  const isBare = rest === true || same(rest, {});
  return rest === undefined ? scene : setAt(scene, path, isBare ? !isUsual || undefined : rest);
}

/** @type {(json: Json) => Json} */
const sorted = (json) =>
  isObject(json)
    ? Object.fromEntries(
        Object.keys(json)
          .sort()
          .map((key) => [key, sorted(json[key])]),
      )
    : Array.isArray(json)
      ? json.map(sorted)
      : json;

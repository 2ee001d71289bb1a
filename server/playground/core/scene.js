/** What a scene means, as far as the controls must know: styles, defaults and short forms. */
/** @import { Catalog, Json, Path, Report } from "./types.js" */
import { getAt, isObject, setAt } from "./json.js";

/** @type {(scene: Json) => Path[]} */
export const bodyPaths = (scene) =>
  Array.isArray(scene.water) && scene.water.length
    ? [...scene.water.keys()].map((index) => ["water", index])
    : [["water"]];

/** @type {(scene: Json) => Json[]} */
export const bodiesOf = (scene) =>
  bodyPaths(scene).map((path) => (isObject(getAt(scene, path)) ? getAt(scene, path) : {}));

/**
 * The style that a body is drawn in. Only the service knows what "auto" stands for.
 * @param {Json} scene
 * @param {Path} body
 * @param {Report} [report]
 * @returns {string}
 */
export function styleOf(scene, body, report) {
  const style = getAt(scene, body)?.style ?? "auto";
  return style === "auto" ? (report?.water[Number(body[1] ?? 0)]?.auto_style ?? "pixel") : style;
}

/** @type {(catalog: Catalog, body: Path, effect: string) => Path} */
export const effectPath = (catalog, body, effect) =>
  catalog.effects[effect].scene ? [effect] : [...body, effect];

/** @type {(catalog: Catalog, scene: Json, body: Path) => boolean} */
const addsPlugin = (catalog, scene, body) =>
  Object.entries(catalog.effects).some(
    ([name, { plugin }]) => plugin && getAt(scene, effectPath(catalog, body, name)),
  );

/**
 * What holds for an effect where the scene is silent on it, as in api/scene/bodies.c.
 * @param {Catalog} catalog
 * @param {Json} scene
 * @param {Path} body
 * @param {string} name
 * @param {Report} [report]
 * @returns {{on: boolean, values: Record<string, Json>}}
 */
export function presetOf(catalog, scene, body, name, report) {
  const { scene: isShared, on_by_default, off_with_plugins, parameters } = catalog.effects[name];
  const isUsual = isShared && catalog.schema.$defs.scene.properties[name].default === true;
  const { effects, side } = catalog.styles[styleOf(scene, body, report)] ?? {};
  const fromSide = report?.view === "side" ? side?.[name] : undefined;
  const preset = fromSide ?? effects?.[name] ?? (isUsual || on_by_default);
  const defaults = Object.entries(parameters).map(([key, declared]) => [key, declared.default]);
  const on = preset !== false && !(off_with_plugins && addsPlugin(catalog, scene, body));
  return { on, values: { ...Object.fromEntries(defaults), ...preset } };
}

/**
 * The value that means the same as none at `path`, if there is one.
 * @param {Catalog} catalog
 * @param {Json} scene
 * @param {Path} path
 * @param {Report} [report]
 * @returns {Json}
 */
export function usualAt(catalog, scene, path, report) {
  const depth = path[0] !== "water" ? 0 : typeof path[1] === "number" ? 2 : 1;
  const [name, key, ...deeper] = path.slice(depth).map(String);
  if (name === undefined || deeper.length) return undefined;
  if (catalog.effects[name]) {
    const body = depth ? path.slice(0, depth) : bodyPaths(scene)[0];
    const { on, values } = presetOf(catalog, scene, body, name, report);
    return key === undefined ? on : values[key];
  }
  const last = key ?? name;
  if (["where", "style", "view"].includes(last)) return "auto";
  if (["hide", "sprites", "lamps"].includes(last)) return [];
  return catalog.schema.$defs[key === undefined ? "scene" : name]?.properties?.[last]?.default;
}

/**
 * The path of the scene's map, unless it is a sketch or a grid.
 * @type {(scene: Json) => string | undefined}
 */
export const mapFile = ({ tilemap }) => (typeof tilemap === "string" ? tilemap : tilemap?.file);

/** @type {(scene: Json, key: string, value: Json) => Json} */
export const withMapKey = (scene, key, value) => ({
  ...scene,
  tilemap: setAt(isObject(scene.tilemap) ? scene.tilemap : { file: scene.tilemap }, [key], value),
});

/** @type {(catalog: Catalog, scene: Json, key: string) => Json} */
export function outputOf(catalog, scene, key) {
  const usual = catalog.schema.$defs.output.properties[key].default;
  const own = scene.output?.[key];
  return typeof own === typeof usual ? own : usual;
}

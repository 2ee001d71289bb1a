/** What a scene means, as far as the controls must know: styles, defaults and short forms. */
/** @import { Catalog, Json, Path, Report } from "./types.js" */
import { getAt, isObject, same, setAt } from "./json.js";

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

/**
 * What holds for an effect where the scene is silent.
 * @param {Catalog} catalog
 * @param {string} style
 * @param {string} name
 * @param {Report} [report]
 * @returns {{on: boolean, values: Record<string, Json>}}
 */
export function presetOf(catalog, style, name, report) {
  const { scene, parameters } = catalog.effects[name];
  const isUsual = scene && catalog.schema.$defs.scene.properties[name].default === true;
  const { effects, side } = catalog.styles[style] ?? {};
  const fromSide = report?.view === "side" ? side?.[name] : undefined;
  const preset = fromSide ?? effects?.[name] ?? (isUsual || name === "falls");
  const defaults = Object.entries(parameters).map(([key, declared]) => [key, declared.default]);
  return { on: preset !== false, values: { ...Object.fromEntries(defaults), ...preset } };
}

/**
 * @param {Json} setting
 * @param {ReturnType<typeof presetOf>[]} presets of every body that it bears on
 */
function difference(setting, presets) {
  if (isObject(setting)) {
    const differing = Object.entries(setting).filter(([key, value]) =>
      presets.some((preset) => !same(preset.values[key], value)),
    );
    setting = differing.length ? Object.fromEntries(differing) : true;
  }
  return presets.every((preset) => preset.on === setting) ? undefined : setting;
}

/**
 * The same scene, without what its styles and the defaults say anyway.
 * @param {Catalog} catalog
 * @param {Json} scene
 * @param {Report} [report]
 */
export function tidy(catalog, scene, report) {
  /** @type {(path: Path, usual: Json) => void} */
  const drop = (path, usual) => {
    if (same(getAt(scene, path), usual)) scene = setAt(scene, path, undefined);
  };
  const bodies = bodyPaths(scene);
  for (const body of bodies) {
    for (const [name, effect] of Object.entries(catalog.effects)) {
      const path = effectPath(catalog, body, name);
      const presets = (effect.scene ? bodies : [body]).map((each) =>
        presetOf(catalog, styleOf(scene, each, report), name, report),
      );
      scene = setAt(scene, path, difference(getAt(scene, path), presets));
    }
    drop([...body, "style"], catalog.default);
  }
  const { output, scene: root } = catalog.schema.$defs;
  for (const key in output.properties) drop(["output", key], output.properties[key].default);
  for (const key in root.properties) {
    if (!catalog.effects[key]) drop([key], root.properties[key].default);
  }
  drop(["water"], {});
  if (same(Object.keys(scene.tilemap ?? {}), ["file"])) {
    scene = setAt(scene, ["tilemap"], scene.tilemap.file);
  }
  return scene;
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

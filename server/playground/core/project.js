/**
 * The scene of what is open, read from a project's documents and written back to them. A map's
 * settings are an entry of tarn.json. A scene file or a sketch holds its own, as those would win.
 */
/** @import { Files, Json, Path, Place, Project } from "./types.js" */
import { LAKE } from "./examples.js";
import { KINDS, PROJECT_NAME } from "./files.js";
import { formatJson, getAt, isObject, listOf, parseObject, same, setAt } from "./json.js";
import { merge, unmerge } from "./merge.js";
import { folderOf, freePath, matches, nameOf, parentOf } from "./paths.js";
import { patternFor, relativeTo, resolveFrom } from "./paths.js";
import { mapFile } from "./scene.js";

const SKETCH = "sketch.json";

/** @type {(name?: string) => Project} */
export const emptyProject = (name = "") => ({
  name,
  files: new Map(),
  projects: {},
  scenes: {},
  drafts: {},
  off: {},
  open: { path: "" },
});

/** @type {(place: Place) => string} */
export const keyOf = ({ path, level }) => (level === undefined ? path : `${path}\n${level}`);

/** @type {(project: Project) => boolean} */
export const showsScene = ({ scenes, open }) => Object.hasOwn(scenes, open.path);

/**
 * The path of the tarn.json that applies: the nearest above, or else one at the top.
 * @param {Project} project
 */
export function projectPath({ projects, open }) {
  let folder = folderOf(open.path);
  while (folder && !(folder + PROJECT_NAME in projects)) folder = parentOf(folder);
  return folder + PROJECT_NAME;
}

/** @type {(project: Project) => Json} */
export const projectOf = (project) => project.projects[projectPath(project)] ?? { version: 1 };

/**
 * The document that edits go to.
 * @type {(project: Project) => string}
 */
export const documentPath = (project) =>
  showsScene(project) ? project.open.path : projectPath(project);

/**
 * The folder that the scene's paths start from.
 * @type {(project: Project) => string}
 */
export const homeOf = (project) => folderOf(documentPath(project));

/**
 * The map that is drawn, also through a scene file. A sketch has none.
 * @type {(project: Project) => Place | undefined}
 */
export function mapOf(project) {
  if (!showsScene(project)) return project.open;
  const scene = project.scenes[project.open.path];
  const file = mapFile(scene);
  if (typeof file !== "string") return undefined;
  return { path: resolveFrom(homeOf(project), file), level: scene.tilemap.level };
}

/** @type {(wanted: Json, level: Json) => boolean} */
const isLevel = (wanted, level) =>
  typeof level === "string" &&
  [level, nameOf(level)].some((name) => name.toLowerCase() === String(wanted).toLowerCase());

/**
 * The positions in `maps` of the entries that apply.
 * @param {Project} project
 */
export function entriesOf(project) {
  const map = mapOf(project);
  const top = folderOf(projectPath(project));
  const paths = [project.open, map ?? project.open].map(({ path }) => relativeTo(top, path));
  return listOf(projectOf(project).maps).flatMap((entry, index) => {
    const applies =
      typeof entry?.match === "string" &&
      paths.some((path) => matches(entry.match, path)) &&
      (entry.level === undefined || isLevel(entry.level, map?.level));
    return applies ? [index] : [];
  });
}

/**
 * What the open map or scene inherits, and what is its own. A map's own entry must be the last
 * that applies, or another would win over it.
 * @param {Project} project
 */
function layersOf(project) {
  const { path, level } = project.open;
  const json = projectOf(project);
  const maps = listOf(json.maps);
  const indexes = entriesOf(project);
  const match = patternFor(relativeTo(homeOf(project), path));
  const last = maps[indexes.at(-1) ?? -1];
  const isOwn = !showsScene(project) && last?.match === match && last.level === level;
  const index = (isOwn ? indexes.pop() : undefined) ?? maps.length;
  const under = [json.defaults, ...indexes.map((at) => maps[at].scene)]
    .filter(isObject)
    .reduce((below, above) => merge(below, above), {});
  return { under, index, entry: maps[index] ?? { match, ...(level !== undefined && { level }) } };
}

/**
 * The value at `path` that the open map or scene would have without its own.
 * @param {Project} project
 * @param {Path} path
 * @returns {Json}
 */
export function inheritedAt(project, path) {
  const { under } = layersOf(project);
  // One inherited body lies under each of a list's.
  const isShared = path[0] === "water" && isObject(under.water);
  return getAt(under, isShared ? path.filter((step) => typeof step !== "number") : path);
}

/** @type {(scene: Json) => Json} */
const withLongMap = (scene) =>
  typeof scene.tilemap === "string" ? { ...scene, tilemap: { file: scene.tilemap } } : scene;

/** @type {(project: Project, settings: Json) => Json} */
function withOpenMap(project, { tilemap, ...settings }) {
  const { path, level } = project.open;
  const file = relativeTo(homeOf(project), path);
  const long = { file, ...tilemap, ...(level !== undefined && { level }) };
  return { tilemap: Object.keys(long).length > 1 ? long : file, ...settings };
}

/** @type {WeakMap<Project, Json>} */
const known = new WeakMap();

/**
 * The scene as tarn will read it.
 * @param {Project} project
 * @returns {Json}
 */
export function sceneOf(project) {
  if (known.has(project)) return known.get(project);
  const { under, entry } = layersOf(project);
  const own = project.scenes[project.open.path];
  const scene = own
    ? merge(under, under.tilemap ? withLongMap(own) : own)
    : withOpenMap(project, merge(under, isObject(entry.scene) ? entry.scene : {}));
  known.set(project, scene);
  return scene;
}

/**
 * Opens a scene that is no file yet.
 * @template {Project} P
 * @param {P} project
 * @param {Json} [scene]
 * @param {string} [home]
 * @returns {P}
 */
export function withSketch(project, scene = LAKE, home = "") {
  const path = freePath(home + SKETCH, (at) => at in project.scenes || project.files.has(at));
  return { ...project, scenes: { ...project.scenes, [path]: scene }, open: { path } };
}

/**
 * Whether an entry for the open map can hold a scene, which may leave the map out.
 * @type {(project: Project, scene: Json) => boolean}
 */
export function fitsEntry(project, scene) {
  if (scene.files !== undefined) return false;
  if (scene.tilemap === undefined) return true;
  const open = withLongMap(sceneOf(project)).tilemap;
  const { file, level } = withLongMap(scene).tilemap ?? {};
  return file === open.file && level === open.level;
}

/**
 * Whether a scene cannot be written, since it belongs in a tarn.json that could not be read.
 * @type {(project: Project, scene: Json) => boolean}
 */
export const isBlocked = (project, scene) =>
  typeof projectOf(project) === "string" && !showsScene(project) && fitsEntry(project, scene);

/**
 * The project in which `sceneOf` gives this scene. One that names another map becomes a sketch.
 * @template {Project} P
 * @param {P} project
 * @param {Json} scene
 * @param {(path: Path) => Json} usualAt
 * @returns {P}
 */
export function withScene(project, scene, usualAt) {
  const { under, index, entry } = layersOf(project);
  const { path } = project.open;
  if (showsScene(project)) {
    const long = under.tilemap ? withLongMap(scene) : scene;
    const own = unmerge(under, project.scenes[path], long, usualAt);
    return { ...project, scenes: { ...project.scenes, [path]: own } };
  }
  if (!fitsEntry(project, scene)) return withSketch(project, scene, homeOf(project));
  let settings = setAt(withLongMap(scene), ["tilemap", "file"], undefined);
  settings = setAt(settings, ["tilemap", "level"], under.tilemap?.level);
  if (same(settings.tilemap, {})) settings = setAt(settings, ["tilemap"], undefined);
  const own = unmerge(under, entry.scene, settings, usualAt) ?? {};
  const changed = same(own, {}) ? undefined : { ...entry, scene: own };
  const json = setAt(projectOf(project), ["maps", index], changed);
  return { ...project, projects: { ...project.projects, [projectPath(project)]: json } };
}

/**
 * Text in the editor that is not yet a JSON object, or that waits for tarn.json to be mended.
 * @type {(project: Project) => string | undefined}
 */
export const draftOf = ({ drafts, open }) => drafts[keyOf(open)];

/**
 * A draft that no longer has to wait. It was typed without tarn.json's settings, so it lies over them.
 * @type {(project: Project) => Json}
 */
export function sceneOfDraft(project) {
  const typed = parseObject(draftOf(project) ?? "");
  if (!typed || isBlocked(project, typed)) return undefined;
  return merge(withLongMap(sceneOf(project)), withLongMap(typed));
}

/** @type {<P extends Project>(project: P, text?: string) => P} */
export const withDraft = (project, text) => ({
  ...project,
  drafts: setAt(project.drafts, [keyOf(project.open)], text),
});

/** @type {(project: Project) => string} */
export const textOf = (project) => draftOf(project) ?? formatJson(sceneOf(project)) + "\n";

/**
 * A document as a file. One that could not be read is kept as its text.
 * @type {(json: Json) => Blob}
 */
export const fileOf = (json) => new Blob([isObject(json) ? formatJson(json) + "\n" : json]);

/**
 * The files that a scene can use, by the paths that it would name.
 * @param {Project} project
 * @returns {Files}
 */
export function filesInReach(project) {
  const home = homeOf(project);
  return new Map(
    [...project.files]
      .filter(([, { type }]) => type !== KINDS.scene && type !== KINDS.project)
      .map(([path, blob]) => [relativeTo(home, path), blob]),
  );
}

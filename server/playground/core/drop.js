/** Which project dropped files belong to, and what they do to it. Nothing is replaced unasked. */
/** @import { Files, Json, Project, Work } from "./types.js" */
import { isExample } from "./examples.js";
import { IMAGE, KINDS, pathsOf, PROJECT_NAME, sameBytes } from "./files.js";
import { groupBy, listOf, parseObject, same, setAt } from "./json.js";
import { folderOf, freePath, nameOf, patternFor, relativeTo, resolveFrom } from "./paths.js";
import { emptyProject, mapOf, projectOf, projectPath, showsScene } from "./project.js";

/**
 * @typedef {object} Drop
 * @property {Files} files
 * @property {string} name of the folder or archive, or "" for loose files
 * @property {string} [map] the one to open
 * @property {string[]} [missing] the paths that the service has asked for
 * @property {(question: string, yes: string, no: string) => Promise<boolean>} ask
 */

/** @type {(files: Files, move: (path: string) => string) => Files} */
const moveFiles = (files, move) => new Map([...files].map(([path, blob]) => [move(path), blob]));

/** @type {(files: Files) => string[]} */
const inputsOf = (files) => [...pathsOf(files, KINDS.scene), ...pathsOf(files, KINDS.map)];

/** @type {(project: Project) => boolean} */
const showsExample = (project) =>
  showsScene(project) &&
  !project.files.has(project.open.path) &&
  !(project.open.path in project.drafts) &&
  isExample(project.scenes[project.open.path]);

/**
 * Brings a project to the front, or for -1 a new one.
 * @type {(work: Work, index: number) => Work}
 */
export const switchProject = ({ others, ...current }, index) => ({
  ...(others[index] ?? emptyProject()),
  others: [current, ...others.filter((_, at) => at !== index)],
});

/**
 * The same work, seen from a folder above.
 * @type {(work: Work, folder: string) => Work}
 */
function moveInto(work, folder) {
  /** @type {(path: string) => string} */
  const move = (path) => resolveFrom(folder, path);
  /** @type {<T>(byPath: Record<string, T>) => Record<string, T>} */
  const moveKeys = (byPath) =>
    Object.fromEntries(Object.entries(byPath).map(([path, value]) => [move(path), value]));
  return {
    ...work,
    files: moveFiles(work.files, move),
    added: work.added?.map(move),
    projects: moveKeys(work.projects),
    scenes: moveKeys(work.scenes),
    drafts: moveKeys(work.drafts),
    off: moveKeys(work.off),
    open: { ...work.open, path: move(work.open.path) },
  };
}

/**
 * The settings with each file that they name seen from another folder.
 * @type {(json: Json, move: (path: string) => string) => Json}
 */
function movePaths(json, move) {
  if (typeof json === "string") return move(json);
  if (typeof json !== "object" || !json) return json;
  if (Array.isArray(json)) return json.map((item) => movePaths(item, move));
  return Object.fromEntries(Object.entries(json).map(([key, at]) => [key, movePaths(at, move)]));
}

/**
 * Hands the entries of a tarn.json that the page began to the one that applies in its folder.
 * @type {(work: Work, path: string, begun: Json) => Work}
 */
function handOver(work, path, begun) {
  const there = { ...work, open: { path } };
  const [target, json] = [projectPath(there), projectOf(there)];
  if (typeof json === "string") return { ...work, projects: { ...work.projects, [path]: begun } };
  const [from, to] = [folderOf(path), folderOf(target)];
  /** @type {(name: string) => string} */
  const move = (name) =>
    work.files.has(resolveFrom(from, name)) ? relativeTo(to, resolveFrom(from, name)) : name;
  const maps = listOf(json.maps);
  const added = listOf(begun.maps)
    .map((entry) => ({
      ...entry,
      match: resolveFrom(patternFor(relativeTo(to, from)), entry.match),
      scene: movePaths(entry.scene, move),
    }))
    .filter((entry) => !maps.some((other) => same(other, entry)));
  if (!added.length) return work;
  const projects = { ...work.projects, [target]: { ...json, maps: [...maps, ...added] } };
  const off = Object.entries(work.off).map(([key, settings]) => [
    key,
    key.startsWith(from) && !(key in work.scenes) ? movePaths(settings, move) : settings,
  ]);
  return { ...work, projects, off: Object.fromEntries(off) };
}

/**
 * Adds files, and reads the documents among them. The page's edits to a document stay, unless the
 * file has changed too and the user prefers it.
 * @param {Work} work
 * @param {Files} files
 * @param {Drop["ask"]} ask
 * @returns {Promise<Work>}
 */
export async function addFiles(work, files, ask) {
  const [projects, scenes, drafts] = [{ ...work.projects }, { ...work.scenes }, { ...work.drafts }];
  let { off } = work;
  const begun = Object.entries(projects).filter(([path]) => !work.files.has(path));
  for (const [path] of begun) delete projects[path];
  for (const [path, blob] of files) {
    if (blob.type !== KINDS.scene && blob.type !== KINDS.project) continue;
    const [text, earlier] = [await blob.text(), await work.files.get(path)?.text()];
    const json = parseObject(text);
    const own = drafts[path] ?? scenes[path] ?? projects[path];
    if (own !== undefined && earlier === undefined && !same(own, json)) {
      const free = freePath(path, (at) => at in scenes || files.has(at) || work.files.has(at));
      scenes[free] = scenes[path];
      if (path in drafts) drafts[free] = drafts[path];
      off = setAt(setAt(off, [free], off[path]), [path], undefined);
    } else if (own !== undefined && earlier !== undefined) {
      if (text === earlier) continue;
      const isEdited = ![json, parseObject(earlier) ?? earlier].some((each) => same(each, own));
      const question = `${path} has changed both here and on the disk.`;
      if (isEdited && !(await ask(question, "Use the file", "Keep my edits"))) continue;
    }
    delete drafts[path];
    if (blob.type === KINDS.project) projects[path] = json ?? text;
    else scenes[path] = json ?? {};
    if (blob.type === KINDS.scene && !json) drafts[path] = text;
  }
  const all = new Map([...work.files, ...files]);
  const added = { ...work, projects, scenes, drafts, off, files: all };
  return begun.reduce((sum, [path, json]) => handOver(sum, path, json), added);
}

/**
 * How a drop lies to a project, going by the maps that both have: the folder of the drop that is
 * the project, or that of the project which is the drop. Folders' names must agree where known.
 * @param {Project} project
 * @param {Drop} drop
 */
function align(project, { files, name }) {
  /** @type {(some: Files) => string[]} */
  const anchors = (some) => (inputsOf(some).length ? inputsOf(some) : [...some.keys()]);
  const namesakes = groupBy(anchors(project.files), nameOf);
  const fits = anchors(files).flatMap((path) =>
    (namesakes.get(nameOf(path)) ?? []).flatMap((own) => {
      const isAround = `/${path}`.endsWith(`/${own}`);
      if (!isAround && !own.endsWith(`/${path}`)) return [];
      const [above, below] = isAround
        ? [path.slice(0, -own.length), ""]
        : ["", own.slice(0, -path.length)];
      const names = [
        nameOf(above.slice(0, -1)) || name,
        nameOf(below.slice(0, -1)) || project.name,
      ];
      return names[0] === names[1] || names.includes("") ? [{ above, below, path, own }] : [];
    }),
  );
  return fits.filter(({ above, below }) => above === fits[0].above && below === fits[0].below);
}

/**
 * The work with the drop's project in front, and the drop's files by their paths in it.
 * @param {Work} work
 * @param {Drop} drop
 * @returns {Promise<{work: Work, files: Files, isKnown: boolean}>}
 */
async function findProject(work, drop) {
  const { files, name } = drop;
  let isNamesake = false;
  for (const [index, project] of [work, ...work.others].entries()) {
    const pairs = align(project, drop);
    if (!pairs.length) continue;
    const changed = [];
    for (const { path, own } of pairs) {
      const [mine, theirs] = [project.files.get(own), files.get(path)];
      if (mine && theirs && !(await sameBytes(mine, theirs))) changed.push(own);
    }
    const question = `${changed[0]} differs from the one in ${project.name || "the open files"}.`;
    if (
      changed.length &&
      !(await drop.ask(question, "It is a newer copy", "It is another project"))
    ) {
      isNamesake ||= !index;
      continue;
    }
    const { above, below } = pairs[0];
    const front = moveInto(index ? switchProject(work, index - 1) : work, above);
    return {
      work: { ...front, name: above || (name && !below) ? name : front.name },
      files: moveFiles(files, (path) => below + path),
      isKnown: true,
    };
  }
  const joins = !isNamesake && (!name || !work.files.size);
  const front = joins ? work : switchProject(work, -1);
  return { work: { ...front, name: name || front.name }, files, isKnown: false };
}

/**
 * A file that was missing goes where it was looked for, and a namesake where the open one is.
 * @param {Work} work
 * @param {Drop} drop
 * @returns {Promise<Files>}
 */
async function placeArt(work, { files, name, missing = [], ask }) {
  const places = new Set([...missing.filter((at) => !/^(\/|\w:)/.test(at)), ...work.files.keys()]);
  const namesakes = groupBy(places, nameOf);
  /** @type {Files} */
  const placed = new Map();
  /** @type {boolean | undefined} */
  let replaces;
  for (const [path, blob] of files) {
    const fitting = namesakes.get(nameOf(path))?.filter((at) => `/${at}`.endsWith(`/${path}`));
    let place = fitting?.length === 1 ? fitting[0] : name ? `${name}/${path}` : path;
    const taken = work.files.get(place);
    if (taken && !blob.type && !(await sameBytes(taken, blob))) {
      replaces ??= await ask(`${place} is open already.`, "Replace it", "Keep both");
      if (!replaces) place = freePath(place, (at) => places.has(at) || placed.has(at));
    }
    placed.set(place, blob);
  }
  return placed;
}

/** @type {(work: Work, files: Files) => Work} */
const markAdded = (work, files) => ({
  ...work,
  added: [...new Set([...(work.added ?? []), ...files.keys()])],
});

/**
 * Opens a map or a scene. An example that was not changed is no work, so it goes.
 * @type {(work: Work, path: string) => Work}
 */
export function openPath(work, path) {
  const scenes = { ...work.scenes };
  if (showsExample(work) && path !== work.open.path) delete scenes[work.open.path];
  return { ...work, scenes, open: { path } };
}

/**
 * A scene or a map that is new opens. Anything else joins the work, and leaves the open one open.
 * @param {Work} work
 * @param {Drop} drop
 * @returns {Promise<Work>}
 */
export async function dropFiles(work, drop) {
  const isMissed = (/** @type {string} */ path) =>
    drop.missing?.some((at) => nameOf(at) === nameOf(path));
  if (inputsOf(drop.files).every(isMissed)) {
    const isFirst = showsExample(work) && !drop.missing?.length;
    const isWhole = drop.files.has(PROJECT_NAME) || (isFirst && !work.files.size);
    const files = await placeArt(work, isWhole ? { ...drop, name: "" } : drop);
    const picture = [...files.keys()].find((path) => IMAGE.test(path));
    const joined = await addFiles(markAdded(work, files), files, drop.ask);
    return isFirst && picture ? openPath(joined, picture) : joined;
  }
  const found = await findProject(work, drop);
  const isLoose = !found.isKnown && !drop.name;
  const files = isLoose ? await placeArt(found.work, { ...drop, missing: [] }) : found.files;
  const front = isLoose && found.work.files.size ? markAdded(found.work, files) : found.work;
  const joined = await addFiles(front, files, drop.ask);
  const named = [...files.keys()].find(
    (path) => files.get(path) === drop.files.get(drop.map ?? ""),
  );
  const holdsOpen = [joined.open, mapOf(joined)].some((place) => place && files.has(place.path));
  if (found.isKnown && holdsOpen && !named) return joined;
  return openPath(joined, named ?? inputsOf(files)[0]);
}

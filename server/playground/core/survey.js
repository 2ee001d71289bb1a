/** Finds out what a scene holds and which files it needs, no more often than that can change. */
/** @import { Files, Json, Report, Work } from "./types.js" */
/** @import { Order, Service } from "./service.js" */
import { IMAGE, KINDS, TILED_PROJECT, WORLD } from "./files.js";
import { getAt, listOf, setAt } from "./json.js";
import { folderOf, nameOf } from "./paths.js";
import { draftOf, entriesOf, fileOf, homeOf, mapOf, projectOf } from "./project.js";
import { projectPath, sceneOf, showsScene } from "./project.js";
import { bodyPaths } from "./scene.js";
import { Problem, SCENE_NAME } from "./service.js";

const MOST_MISSING = 40;
const SMALL_FOLDER = 8e6;
/** What one more file costs in an upload, whatever its size. */
const PART_BYTES = 4e3;

/**
 * Every string that could be the name of a file.
 * @type {(json: Json) => string[]}
 */
const namesIn = (json) =>
  typeof json === "object" && json
    ? Object.values(json).flatMap(namesIn)
    : typeof json === "string" && /[.:]|^map$/.test(json)
      ? [json]
      : [];

/** @param {string} path */
function standIn(path) {
  if (/\.tsx$/i.test(path)) return new Blob(['<tileset tilewidth="1" tileheight="1"/>']);
  if (/\.(tsj|json)$/i.test(path)) return new Blob(['{"tilewidth": 1, "tileheight": 1}']);
  if (!IMAGE.test(path)) return undefined;
  const canvas = new OffscreenCanvas(1, 1);
  canvas.getContext("2d");
  return canvas.convertToBlob();
}

/**
 * The service stops at the first missing file. With a blank in its place, it names the next.
 * @param {Service} service
 * @param {Order} order
 * @param {string[]} missing is added to
 */
async function findAllMissing(service, order, missing) {
  const files = new Map(order.files);
  for (const path of missing) {
    const blank = await standIn(path);
    if (!blank || missing.length >= MOST_MISSING) return;
    await service.inspect({ ...order, files: files.set(path, blank) }).catch((error) => {
      missing.push(...Problem.from(error).missing.filter((next) => !missing.includes(next)));
    });
  }
}

/** @type {(path: string) => string} */
const foldedName = (path) => nameOf(path).normalize().toLowerCase();

/** @type {(work: Work) => string} */
const scenePath = (work) => (showsScene(work) ? work.open.path : homeOf(work) + SCENE_NAME);

/** @type {(work: Work, problem: Problem) => number} */
const faultyEntry = (work, { file, pointer }) =>
  Number((file === projectPath(work) && pointer?.match(/^\/maps\/(\d+)\/scene\b/)?.[1]) || NaN);

/**
 * A problem in the documents of what is open, told of the one scene that the page shows.
 * @type {(work: Work, problem: Problem) => Problem}
 */
export function inScene(work, problem) {
  const { file, pointer = "" } = problem;
  if (file === scenePath(work)) return Object.assign(problem, { file: SCENE_NAME });
  const isShared = file === projectPath(work) && pointer.startsWith("/defaults/");
  if (!isShared && !entriesOf(work).includes(faultyEntry(work, problem))) return problem;
  const inner = pointer.replace(/^\/(defaults|maps\/\d+\/scene)/, "");
  return Object.assign(problem, { file: SCENE_NAME, pointer: inner, line: undefined });
}

/**
 * @param {Work} work
 * @param {Files} files to send beside the documents
 * @param {number[]} skipped entries of tarn.json to leave empty
 * @returns {Order}
 */
function orderOf(work, files, skipped) {
  const project = skipped.reduce(
    (json, at) => setAt(json, ["maps", at, "scene"], {}),
    projectOf(work),
  );
  const all = new Map(files).set(projectPath(work), fileOf(project));
  const own = draftOf(work) ?? work.scenes[work.open.path];
  if (own === undefined) return { files: all, map: work.open.path, level: work.open.level };
  return { files: all.set(scenePath(work), fileOf(own)), scene: scenePath(work) };
}

export class Survey {
  /** @type {{all: Files, key: string, report: Report, files: Files, skipped: number[]} | undefined} */
  #last;
  /** @type {Set<string>} of the files that the service has asked for */
  #names = new Set();
  #service;
  #warn;

  /**
   * @param {Service} service
   * @param {(text: string) => void} warn
   */
  constructor(service, warn) {
    this.#service = service;
    this.#warn = warn;
  }

  /**
   * The report, and an order with only the files that are used.
   * @param {Work} work
   * @param {AbortSignal} [signal]
   * @returns {Promise<{report: Report, order: Order}>}
   */
  async take(work, signal) {
    const scene = sceneOf(work);
    const applying = entriesOf(work);
    const maps = listOf(projectOf(work).maps);
    const wheres = bodyPaths(scene).map((body) => [
      getAt(scene, body)?.where,
      getAt(scene, body)?.falls?.where,
    ]);
    const key = JSON.stringify([
      work.open,
      draftOf(work),
      maps.map((entry, at) => !applying.includes(at) && [at, entry]).filter(Boolean),
      scene.tilemap,
      namesIn(scene),
      wheres,
      scene.water === false,
      scene.output?.tileable,
      scene.output?.format, // a preview overrides it, and so would hide a mistake
    ]);
    let last = this.#last;
    if (last?.all !== work.files || last.key !== key) {
      /** @type {number[]} */
      const skipped = [];
      const report = await this.#inspect(work, skipped, signal);
      const used = new Set(report.files);
      const files = new Map([...work.files].filter(([path]) => used.has(path)));
      last = this.#last = { all: work.files, key, report, files, skipped };
    }
    if (last.skipped.length) {
      const { match, level } = maps[last.skipped[0]];
      this.#warn(
        `The settings of ${level ?? match} have a mistake, so tarn will refuse tarn.json.`,
      );
    }
    return { report: last.report, order: { ...orderOf(work, last.files, last.skipped), signal } };
  }

  /**
   * Of a large folder, a file is sent only once it has been missed, together with its namesakes.
   * A mistake in the settings of another map does not stop this one.
   * @param {Work} work
   * @param {number[]} skipped is added to
   * @param {AbortSignal} [signal]
   * @returns {Promise<Report>}
   */
  async #inspect(work, skipped, signal) {
    const all = [...work.files].filter(([, { type }]) => !type || type === KINDS.map);
    const isSmall = all.reduce((sum, [, blob]) => sum + blob.size + PART_BYTES, 0) < SMALL_FOLDER;
    const map = mapOf(work)?.path ?? "";
    const sent = all.filter(
      ([path, { type }]) =>
        isSmall ||
        path === map ||
        TILED_PROJECT.test(path) ||
        (WORLD.test(map) && type && folderOf(path) === folderOf(map)) || // its patterns name none
        this.#names.has(foldedName(path)),
    );
    const order = { ...orderOf(work, new Map(sent), skipped), signal };
    try {
      return await this.#service.inspect(order);
    } catch (error) {
      const problem = Problem.from(error);
      const name = foldedName(problem.missing[0] ?? "");
      const entry = faultyEntry(work, problem);
      if (entry >= 0 && ![...entriesOf(work), ...skipped].includes(entry)) {
        skipped.push(entry);
      } else if (all.some(([path]) => !order.files.has(path) && foldedName(path) === name)) {
        this.#names.add(name);
      } else {
        if (isSmall) await findAllMissing(this.#service, order, problem.missing);
        throw error;
      }
      return this.#inspect(work, skipped, signal);
    }
  }
}

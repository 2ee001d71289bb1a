/** Finds out what a scene holds and which files it needs, no more often than that can change. */
/** @import { Files, Json, Report, Work } from "./types.js" */
/** @import { Order, Service } from "./service.js" */
import { filesInReach, IMAGE, nameOf, PROJECT } from "./files.js";
import { formatJson, getAt } from "./json.js";
import { bodyPaths } from "./scene.js";
import { Problem } from "./service.js";

const MOST_MISSING = 40;
const SMALL_FOLDER = 8e6;
/** What one more file costs in an upload, whatever its size. */
const PART_BYTES = 4e3;

/** @type {(work: Work) => string} */
export const textOf = (work) => work.draft ?? formatJson(work.scene) + "\n";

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

export class Survey {
  /** @type {{all: Files, key: string, report: Report, files: Files} | undefined} */
  #last;
  /** @type {Set<string>} of the files that the service has asked for */
  #names = new Set();
  #service;

  /** @param {Service} service */
  constructor(service) {
    this.#service = service;
  }

  /**
   * The report, and an order with only the files that are used.
   * @param {Work} work
   * @param {AbortSignal} [signal]
   * @returns {Promise<{report: Report, order: Order}>}
   */
  async take(work, signal) {
    const { scene, home, draft } = work;
    const text = textOf(work);
    const wheres = bodyPaths(scene).map((body) => [
      getAt(scene, body)?.where,
      getAt(scene, body)?.falls?.where,
    ]);
    const key = JSON.stringify([
      home,
      draft,
      scene.tilemap,
      namesIn(scene),
      wheres,
      scene.water === false,
      scene.output?.tileable,
    ]);
    let last = this.#last;
    if (last?.all !== work.files || last.key !== key) {
      const all = filesInReach(work);
      const report = await this.#inspect({ text, files: all, signal });
      const used = new Set(report.files);
      const files = new Map([...all].filter(([path]) => used.has(path)));
      last = this.#last = { all: work.files, key, report, files };
    }
    return { report: last.report, order: { text, files: last.files, signal } };
  }

  /**
   * Of a large folder, a file is sent only once it has been missed, together with its namesakes.
   * @param {Order} whole
   * @returns {Promise<Report>}
   */
  async #inspect(whole) {
    const all = [...whole.files];
    const isSmall = all.reduce((sum, [, blob]) => sum + blob.size + PART_BYTES, 0) < SMALL_FOLDER;
    const sent = all.filter(
      ([path]) => isSmall || PROJECT.test(path) || this.#names.has(foldedName(path)),
    );
    const order = { ...whole, files: new Map(sent) };
    try {
      return await this.#service.inspect(order);
    } catch (error) {
      const { missing } = Problem.from(error);
      const name = foldedName(missing[0] ?? "");
      if (all.some(([path]) => !order.files.has(path) && foldedName(path) === name)) {
        this.#names.add(name);
        return this.#inspect(whole);
      }
      if (isSmall) await findAllMissing(this.#service, order, missing);
      throw error;
    }
  }
}

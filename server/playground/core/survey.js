/** Finds out what a scene holds and which files it needs, no more often than that can change. */
/** @import { Files, Json, Report, Work } from "./types.js" */
/** @import { Order, Service } from "./service.js" */
import { filesInReach, IMAGE } from "./files.js";
import { formatJson, getAt } from "./json.js";
import { bodyPaths } from "./scene.js";
import { Problem } from "./service.js";

const MOST_MISSING = 40;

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

export class Survey {
  /** @type {{all: Files, sources: string, shape: string, report: Report, files: Files} | undefined} */
  #last;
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
    const { scene } = work;
    const text = textOf(work);
    const sources = JSON.stringify([work.home, work.draft, scene.tilemap, namesIn(scene)]);
    const wheres = bodyPaths(scene).map((body) => getAt(scene, body)?.where);
    const shape = JSON.stringify([wheres, scene.water === false]);
    let last = this.#last;
    if (last?.all !== work.files || last.sources !== sources || last.shape !== shape) {
      const order = { text, files: filesInReach(work), signal };
      const report = await this.#service.inspect(order).catch(async (error) => {
        await findAllMissing(this.#service, order, Problem.from(error).missing);
        throw error;
      });
      const used = new Set(report.files);
      const files = new Map([...order.files].filter(([path]) => used.has(path)));
      last = this.#last = { all: work.files, sources, shape, report, files };
    }
    return { report: last.report, order: { text, files: last.files, signal } };
  }
}

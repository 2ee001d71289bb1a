/** Asks the service which pixels a `where` picks, and shows them. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Point, Region } from "../core/types.js" */
/** @import { Glass } from "../stage/viewport.js" */
import { same } from "../core/json.js";
import { Problem } from "../core/service.js";
import { Signal, watch } from "../core/signal.js";
import { pixelsOf } from "../dom.js";

/** @typedef {{pixels: ImageData, region: Region}} Mask */

const LARGEST_MASK = 2048;
const REST_MILLISECONDS = 120;

/**
 * @param {App} app
 * @param {Json} where
 * @param {AbortSignal} [signal]
 * @returns {Promise<Mask>}
 */
export async function maskOf(app, where, signal) {
  const { report, order } = await app.survey.take(app.work.value, signal);
  const region = app.scene.output?.region ?? [0, 0, ...report.size];
  const overrides = {
    water: [{ where, falls: false, flow: false }],
    output: { format: "png", show: "mask", region, max_size: LARGEST_MASK },
  };
  return { pixels: await pixelsOf(await app.service.render({ ...order, overrides })), region };
}

/** @type {(mask: Mask, at: Point) => boolean} */
export function holds({ pixels, region }, [x, y]) {
  const column = Math.floor(((x - region[0]) / region[2]) * pixels.width);
  const row = Math.floor(((y - region[1]) / region[3]) * pixels.height);
  return pixels.data[4 * (row * pixels.width + column)] > 0;
}

/** Draws masks in one colour, with a solid edge. */
export class Tint {
  /** @type {WeakMap<ImageData, OffscreenCanvas>} */
  #canvases = new WeakMap();
  #color;
  #opacity;

  /**
   * @param {number[]} color red, green and blue
   * @param {number} opacity of the inside
   */
  constructor(color, opacity) {
    this.#color = color;
    this.#opacity = opacity;
  }

  /** @type {(glass: Glass, mask: Mask) => void} */
  draw({ pen }, { pixels, region }) {
    const canvas = this.#canvases.get(pixels) ?? this.#paint(pixels);
    this.#canvases.set(pixels, canvas);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(canvas, ...region);
  }

  /** @param {ImageData} mask */
  #paint({ width, height, data }) {
    const tint = new ImageData(width, height);
    const steps = [-4, 4, -4 * width, 4 * width];
    for (let at = 0; at < data.length; at += 4) {
      if (!data[at]) continue;
      const isEdge = steps.some((step) => data[at + step] === 0);
      tint.data.set(this.#color, at);
      tint.data[at + 3] = isEdge ? 255 : data[at] * this.#opacity;
    }
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d")?.putImageData(tint, 0, 0);
    return canvas;
  }
}

/** What a `where` would pick, fetched once the pointer rests. */
export class Candidate {
  mask = new Signal(/** @type {Mask | undefined} */ (undefined));
  /** Why it picks nothing. */
  refusal = new Signal("");
  /** @type {Json} */
  #where;
  #asking = new AbortController();
  #timer = 0;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    watch([app.work], () => this.show(undefined));
  }

  /** @param {Json} where undefined for none */
  show(where) {
    if (same(where, this.#where)) return;
    this.#where = where;
    this.#asking.abort();
    clearTimeout(this.#timer);
    this.refusal.set("");
    // It would flicker if it went with each move within one pond.
    const shown = this.mask.value;
    if (!(shown && where?.at && holds(shown, where.at))) this.mask.set(undefined);
    if (where !== undefined) this.#timer = setTimeout(() => this.#fetch(), REST_MILLISECONDS);
  }

  async #fetch() {
    const { signal } = (this.#asking = new AbortController());
    const answer = await maskOf(this.#app, this.#where, signal).catch(Problem.from);
    if (signal.aborted) return;
    const isRefused = answer instanceof Problem;
    this.mask.set(isRefused ? undefined : answer);
    this.refusal.set(isRefused && answer.code === "no_water" ? answer.message : "");
  }
}

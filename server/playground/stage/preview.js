/**
 * Keeps the picture in step with the work. Stills go one at a time, each for the newest state, and
 * the animation only after the last of them. So answers cannot arrive out of order.
 */
/** @import { App } from "../core/app.js" */
/** @import { Json, Region, Report } from "../core/types.js" */
/** @import { Player } from "./player.js" */
/** @import { Viewport } from "./viewport.js" */
import { mapFile } from "../core/scene.js";
import { Problem } from "../core/service.js";
import { watch } from "../core/signal.js";
import { find } from "../dom.js";

const REST_MILLISECONDS = 250;
const LARGEST_OVERLAY = 2048;
const MOST_PIXELS_UNASKED = 250e6;
const PLAYABLE = ["apng", "gif", "webp"];

/** @type {(scene: Json, report: Report) => Region} */
const regionOf = (scene, report) => scene.output?.region ?? [0, 0, ...report.size];

/** @type {(blob: Blob) => string} */
const sizeOf = ({ size }) =>
  size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;

export class Preview {
  #version = 0;
  #stillVersion = 0;
  #still = new AbortController();
  #rest = new AbortController();
  /** @type {Promise<boolean> | undefined} */
  #catchingUp;
  #timer = 0;
  #status = find("span", "status");
  #app;
  #player;
  #viewport;

  /**
   * @param {App} app
   * @param {Player} player
   * @param {Viewport} viewport
   */
  constructor(app, player, viewport) {
    this.#app = app;
    this.#player = player;
    this.#viewport = viewport;
    watch([app.work, player.wish, viewport.tool], () => this.refresh());
  }

  refresh() {
    this.#version++;
    this.#player.hold();
    this.#say("working", "Rendering…");
    this.#rest.abort();
    const { signal } = (this.#rest = new AbortController());
    const caughtUp = (this.#catchingUp ??= this.#catchUp());
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      if (this.#stillVersion !== this.#version) this.#still.abort();
      if (!(await caughtUp) || signal.aborted) return;
      await this.#showAtRest(signal).catch((error) => signal.aborted || this.#fail(error));
    }, REST_MILLISECONDS);
  }

  /** Whether the newest state has its still. */
  async #catchUp() {
    for (;;) {
      const version = (this.#stillVersion = this.#version);
      this.#still = new AbortController();
      const error = await this.#showStill(this.#still.signal).catch(Problem.from);
      if (version !== this.#version) continue;
      this.#catchingUp = undefined;
      if (error) this.#fail(error);
      else this.#app.problem.set(undefined);
      return !error;
    }
  }

  /** @param {AbortSignal} signal */
  async #showStill(signal) {
    const work = this.#app.work.value;
    const overrides = { "output.format": "png", ...this.#startAt(this.#player.frame) };
    const { report, order } = await this.#app.survey.take(work, signal);
    this.#app.report.set(report);
    const picture = await this.#app.service.render({ ...order, overrides });
    await this.#viewport.showPicture(picture, regionOf(work.scene, report), signal);
  }

  /** @param {AbortSignal} signal */
  async #showAtRest(signal) {
    const app = this.#app;
    const { report, order } = await app.survey.take(app.work.value, signal);
    const region = regionOf(app.scene, report);
    const tool = this.#viewport.tool.value;
    const show = tool.field?.();
    const output = { format: "png", show, region, max_size: LARGEST_OVERLAY };
    const blob = show && (await app.service.render({ ...order, overrides: { output } }));
    const field = blob ? await pixelsOf(blob) : undefined;
    signal.throwIfAborted();
    this.#viewport.showField(field);
    const pixels = region[2] * region[3] * app.output("scale") ** 2 * app.output("frames");
    if (pixels > MOST_PIXELS_UNASKED && this.#player.pauseUnlessAsked()) {
      return app.notice.set("This one is large, so it moves only when you press Play.");
    }
    if (!this.#player.wish.value.playing) return this.#say("still", report.size.join(" × "));

    const first = app.output("loop") ? this.#player.frame : 0;
    const format = PLAYABLE.includes(app.output("format")) ? app.output("format") : "apng";
    const overrides = { "output.format": format, ...this.#startAt(first) };
    const animation = await app.service.render({ ...order, overrides });
    await this.#viewport.showPicture(animation, region, signal);
    this.#player.started(first);
    this.#say("playing", `${report.size.join(" × ")} · ${sizeOf(animation)}`);
  }

  /** @param {number} frame */
  #startAt(frame) {
    const app = this.#app;
    const time = app.scene.output?.time ?? 0;
    const canShift = frame && time >= 0 && typeof time === "number" && app.output("fps") > 0;
    return canShift ? { "output.time": time + frame / app.output("fps") } : {};
  }

  /** @param {unknown} error */
  #fail(error) {
    const app = this.#app;
    const shown = app.report.value;
    if (shown && mapFile(shown.scene) !== mapFile(app.scene)) app.report.set(undefined);
    app.problem.set(Problem.from(error));
    this.#viewport.showField(undefined);
    this.#say("failed", "");
  }

  /**
   * @param {"working" | "still" | "playing" | "failed"} state
   * @param {string} text
   */
  #say(state, text) {
    document.body.dataset.state = state;
    this.#status.textContent = text;
  }
}

/** @param {Blob} png */
async function pixelsOf(png) {
  const bitmap = await createImageBitmap(png, { colorSpaceConversion: "none" });
  const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
  pen?.drawImage(bitmap, 0, 0);
  return pen?.getImageData(0, 0, bitmap.width, bitmap.height);
}

/**
 * Keeps the picture in step with the work. Stills go one at a time, each for the newest state, and
 * the animation only after the last of them. So answers cannot arrive out of order. While the live
 * water plays it stands in for the stills, and a change to its uniforms needs no request.
 */
/** @import { App } from "../core/app.js" */
/** @import { Json, Region, Report, Work } from "../core/types.js" */
/** @import { Order } from "../core/service.js" */
/** @import { Player } from "./player.js" */
/** @import { Tool, Viewport } from "./viewport.js" */
import { sceneOf } from "../core/project.js";
import { mapFile } from "../core/scene.js";
import { Problem } from "../core/service.js";
import { watch } from "../core/signal.js";
import { find, pixelsOf } from "../dom.js";
import { Live } from "./live.js";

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
  /** @type {Tool | undefined} set while the live water and this tool's field are up to date */
  #liveWith;
  /** @type {{work: Work, blob: Blob} | undefined} the last animation under `max_bytes` */
  #reduced;
  #live;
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
    this.#live = new Live(app, player, viewport);
    watch([app.work, player.wish, viewport.tool], () => this.refresh());
  }

  refresh() {
    const live = this.#live;
    if (!this.#player.wish.value.playing || !live.suitsScene || !live.hasMap) live.stop();
    if (live.isPlaying && live.tune() && this.#liveWith === this.#viewport.tool.value) {
      this.#app.problem.set(undefined);
      document.body.dataset.state = "playing";
      return;
    }
    this.#liveWith = undefined;
    this.#version++;
    if (!live.isPlaying) this.#player.hold();
    if (!this.#app.scene.output?.max_bytes) this.#player.reduceTo(undefined);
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
    if (this.#live.isPlaying) return;
    if (this.#reduced?.work === work && "ImageDecoder" in window) {
      return this.#showFrameOf(this.#reduced.blob, regionOf(sceneOf(work), report), signal);
    }
    const picture = await this.#app.service.render({ ...order, overrides });
    await this.#viewport.showPicture(picture, regionOf(sceneOf(work), report), signal);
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

    const [live, player] = [this.#live, this.#player];
    const { playing } = player.wish.value;
    const size = report.size.join(" × ");
    if (
      playing &&
      live.suitsScene &&
      (live.tune() || (await live.load({ ...order, signal }, report)))
    ) {
      live.play();
      this.#liveWith = tool;
      return this.#say("playing", `${size} · live`);
    }
    live.stop();
    player.hold();
    const pixels = region[2] * region[3] * app.output("scale") ** 2 * app.output("frames");
    const isLarge = pixels > MOST_PIXELS_UNASKED;
    if (isLarge && player.pauseUnlessAsked()) {
      return app.notice.set("This one is large, so it moves only when you press Play.");
    }
    const hasBudget = Boolean(app.scene.output?.max_bytes);
    if (!playing && (!hasBudget || isLarge)) return this.#say("still", size);

    // What a budget gives up depends on the first frame, so that stays the download's.
    const first = app.output("loop") && !hasBudget ? player.frame : 0;
    const animation = await this.#animate({ ...order, signal }, first);
    if (playing) {
      await this.#viewport.showPicture(animation, region, signal);
      player.started(first);
    } else {
      await this.#showStill(signal);
    }
    this.#say(playing ? "playing" : "still", `${size} · ${sizeOf(animation)}`);
  }

  /**
   * @param {Order & {signal: AbortSignal}} order
   * @param {number} first
   */
  async #animate(order, first) {
    const app = this.#app;
    const work = app.work.value;
    if (this.#reduced?.work === work) return this.#reduced.blob;
    const format = PLAYABLE.includes(app.output("format")) ? app.output("format") : "apng";
    const overrides = { "output.format": format, ...this.#startAt(first) };
    const { blob, fps } = await app.service.animate({ ...order, overrides });
    order.signal.throwIfAborted();
    this.#player.reduceTo(fps);
    this.#reduced = app.scene.output?.max_bytes ? { work, blob } : undefined;
    return blob;
  }

  /**
   * A still would have the whole budget to itself, and so look better than any frame.
   * @param {Blob} animation
   * @param {Region} region
   * @param {AbortSignal} signal
   */
  async #showFrameOf(animation, region, signal) {
    const seconds = (this.#player.frame + 0.5) / this.#player.fps;
    await this.#viewport.showPicture(await frameAt(animation, seconds), region, signal);
  }

  /** @param {number} frame */
  #startAt(frame) {
    const time = this.#app.scene.output?.time ?? 0;
    const { fps } = this.#player;
    const canShift = frame && time >= 0 && typeof time === "number" && fps > 0;
    // A tool's marks lie on the map, so the camera must not move under them.
    const rests = this.#viewport.tool.value.press && this.#app.scene.output?.pan;
    return {
      ...(rests && { "output.pan": [0, 0] }),
      ...(canShift && { "output.time": time + frame / fps }),
    };
  }

  /** @param {unknown} error */
  #fail(error) {
    const app = this.#app;
    this.#live.stop();
    this.#player.hold();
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

/**
 * By time, since a format may join frames that are alike.
 * @param {Blob} animation
 * @param {number} seconds
 */
async function frameAt(animation, seconds) {
  const type = animation.type.replace("apng", "png");
  const decoder = new ImageDecoder({ data: await animation.arrayBuffer(), type });
  try {
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const last = (decoder.tracks.selectedTrack?.frameCount ?? 1) - 1;
    for (let frameIndex = 0, end = 0; ; frameIndex++) {
      const { image } = await decoder.decode({ frameIndex });
      end += (image.duration ?? Infinity) / 1e6;
      const canvas =
        (end > seconds || frameIndex >= last) &&
        new OffscreenCanvas(image.displayWidth, image.displayHeight);
      if (canvas) canvas.getContext("2d")?.drawImage(image, 0, 0);
      image.close();
      if (canvas) return await canvas.convertToBlob();
    }
  } finally {
    decoder.close();
  }
}

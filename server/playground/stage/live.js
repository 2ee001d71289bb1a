/** Plays the water in the browser, with the web export's own module and a level exported for it. */
/** @import { App } from "../core/app.js" */
/** @import { Order } from "../core/service.js" */
/** @import { Files, Report } from "../core/types.js" */
/** @import { Player } from "./player.js" */
/** @import { Exported } from "./tuning.js" */
/** @import { Viewport } from "./viewport.js" */
import { same } from "../core/json.js";
import { make } from "../dom.js";
import { Water } from "../water/water.js";
import { uniformsFor } from "./tuning.js";

/** @type {(files: Files) => (url: string) => Promise<Response>} */
const fetchFrom = (files) => async (url) => {
  const blob = files.get(new URL(url, "file:///").pathname.slice(1));
  return new Response(blob, { status: blob ? 200 : 404 });
};

export class Live {
  /** Holds only the part in view, so a large map costs no more to draw than a small one. */
  #canvas = make("canvas");
  #element = make("div", { id: "picture", role: "img", ariaLabel: "The live scene" }, this.#canvas);
  /** @type {{water: Water, files: Files} & Exported | undefined} */
  #level;
  /** What the canvas shows. */
  #drawn = "";
  #request = 0;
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
  }

  get isPlaying() {
    return this.#request !== 0;
  }

  /** An export refuses these settings in a scene, but skips them in a project. */
  get suitsScene() {
    const { pan, palette, max_bytes, show } = this.#app.scene.output ?? {};
    const isPlain = same(pan ?? [0, 0], [0, 0]) && (show ?? "all") === "all";
    return isPlain && !palette && !max_bytes && this.#app.draft === undefined;
  }

  get hasMap() {
    return same(this.#level?.scene.tilemap, this.#app.scene.tilemap);
  }

  /** Whether the level that it has could be brought up to date. */
  tune() {
    const [app, level] = [this.#app, this.#level];
    if (level?.files !== app.work.value.files) return false;
    const uniforms = uniformsFor(app.catalog, level, app.scene);
    uniforms?.forEach((values, index) => (level.water.level.bodies[index].uniforms = values));
    if (uniforms) this.#drawn = "";
    return Boolean(uniforms);
  }

  /**
   * Whether it could get a level for the scene. If not, a render shows the scene or its error.
   * @param {Order & {signal: AbortSignal}} order
   * @param {Report} report
   */
  async load(order, report) {
    const { scene, work } = this.#app;
    const { files } = work.value;
    const water = await this.#fetch(order).catch(() => undefined);
    if (order.signal.aborted) water?.destroy();
    order.signal.throwIfAborted();
    if (!water) return false;
    this.#level?.water.destroy();
    this.#level = { water, files, scene, report, bodies: structuredClone(water.level.bodies) };
    return true;
  }

  /** @param {Order & {signal: AbortSignal}} order */
  async #fetch(order) {
    const { service } = this.#app;
    // The buffer is kept, since the canvas is drawn only when it changes.
    const options = { antialias: false, depth: false, preserveDrawingBuffer: true };
    const gl = this.#canvas.getContext("webgl2", options);
    if (!gl || !("isContextLost" in gl) || gl.isContextLost()) return undefined;
    const overrides = { ...order.overrides, "output.name": "live" };
    const files = await service.unpack(await service.export({ ...order, overrides }, "web"));
    order.signal.throwIfAborted();
    return Water.load(this.#canvas, "water/levels/live", "demo/levels/live", fetchFrom(files));
  }

  play() {
    if (!this.#level) return;
    const { water } = this.#level;
    this.stop();
    this.#player.started(this.#player.frame);
    this.#viewport.show(this.#element, water.level.view);
    const tick = () => {
      this.#request = requestAnimationFrame(tick);
      if (this.#level) this.#draw(this.#level.water);
    };
    this.#drawn = "";
    tick();
  }

  stop() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
  }

  /** Draws the loop's own frames, at its own rate and scale. @param {Water} water */
  #draw(water) {
    const { view, scale, fps } = water.level;
    const { visible, zoom: shown } = this.#viewport;
    const { frame } = this.#player;
    const key = JSON.stringify([frame, visible]);
    if (key === this.#drawn) return;
    this.#drawn = key;

    // Zoomed out, it draws more than the screen shows, or fine patterns would flicker.
    const dots = shown * devicePixelRatio;
    const zoom = Math.min(scale, 2 * dots);
    const [[left, width], [top, height]] = [0, 1].map((axis) => {
      const from = visible[axis] - view[axis];
      const first = Math.max(0, Math.floor(from * zoom));
      const end = Math.min(
        Math.ceil((from + visible[axis + 2]) * zoom),
        Math.round(view[axis + 2] * zoom),
      );
      return [first, Math.max(1, end - first)];
    });
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    /** @type {(pixels: number) => string} */
    const onPage = (pixels) => `${(pixels / zoom) * shown}px`;
    Object.assign(canvas.style, {
      left: onPage(left),
      top: onPage(top),
      width: onPage(width),
      height: onPage(height),
      imageRendering: dots >= zoom ? "pixelated" : "auto",
    });
    const camera = { x: view[0] + left / zoom, y: view[1] + top / zoom, zoom };
    water.time = frame / fps;
    water.clear();
    water.drawMap(camera);
    water.draw(camera);
    water.drawOver(camera);
  }
}

/** The picture, its zoom, and the sheet of glass over it on which a tool draws. */
/** @import { Point, Region } from "../core/types.js" */
import { same } from "../core/json.js";
import { Signal, watch } from "../core/signal.js";
import { find, make } from "../dom.js";

/**
 * Lengths are in map pixels. `reach` is how near a mark must be to count as under the pointer.
 * @typedef {object} Tool
 * @property {string} name
 * @property {HTMLElement} options
 * @property {HTMLElement} [panel] shown above the controls
 * @property {{watchers: (() => void)[]}[]} [signals] on which it is drawn again
 * @property {(at: Point | undefined, reach: number) => void} [hover]
 * @property {() => string | undefined} [field] the `output.show` that it draws from
 * @property {(at: Point, reach: number) => Drag | undefined} [press] without it, dragging moves the picture
 * @property {(glass: Glass) => void} [draw]
 * @property {() => void} [remove] for the Delete key
 */

/**
 * @typedef {object} Drag
 * @property {(at: Point) => void} [move] only once the pointer has clearly left its place
 * @property {() => void} [release] not if it is cancelled, by Escape or by a second finger
 * @property {() => void} [end] after it, either way
 */

/**
 * @typedef {object} Glass
 * @property {CanvasRenderingContext2D} pen
 * @property {number} pixel the size of a pixel of the page
 * @property {Region} region what the picture and the field cover
 * @property {Region} visible
 * @property {ImageData} [field]
 * @property {Point} [cursor]
 */

const ZOOMS = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
const MARGIN = 8;

export class Viewport {
  element = find("div", "viewport");
  /** @type {Region} */
  region = [0, 0, 1, 1];
  zoom = 1;
  /** @type {Point} the map's point in the middle of the view */
  centre = [0, 0];
  /** @type {Point | undefined} */
  cursor;
  /** @type {ImageData | undefined} */
  #field;
  #fitted = true;
  /** @type {HTMLElement} */
  #picture = find("img", "picture");
  #glass = find("canvas", "glass");

  /** @param {Tool} tool */
  constructor(tool) {
    this.tool = new Signal(tool);
    find("button", "zoom-in").onclick = () => this.zoomBy(1);
    find("button", "zoom-out").onclick = () => this.zoomBy(-1);
    find("button", "zoom").onclick = () => this.fit();
    new ResizeObserver(() => (this.#fitted ? this.fit() : this.draw())).observe(this.element);
    watch([this.tool], () => this.showField(undefined));
  }

  /**
   * @param {Blob} blob
   * @param {Region} region
   * @param {AbortSignal} signal
   */
  async showPicture(blob, region, signal) {
    const src = URL.createObjectURL(blob);
    const picture = make("img", { id: "picture", alt: "The rendered scene", src });
    try {
      await picture.decode();
      signal.throwIfAborted();
    } catch (error) {
      URL.revokeObjectURL(src);
      throw error;
    }
    this.show(picture, region);
  }

  /**
   * @param {HTMLElement} picture
   * @param {Region} region
   */
  show(picture, region) {
    if (this.#picture instanceof HTMLImageElement) URL.revokeObjectURL(this.#picture.src);
    this.#picture.replaceWith(picture);
    this.#picture = picture;
    const moved = !same(region, this.region);
    this.region = region;
    if (moved) this.fit();
    else this.draw();
  }

  /** @param {ImageData | undefined} field */
  showField(field) {
    this.#field = field;
    this.draw();
  }

  /** Enlarges only by whole device pixels, so that every pixel of the art is the same size. */
  fit() {
    const [x, y, width, height] = this.region;
    const { clientWidth, clientHeight } = this.element;
    const room = Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    const dots = Math.max(room, 0.001) * devicePixelRatio;
    this.zoom = (dots >= 1 ? Math.floor(dots) : dots) / devicePixelRatio;
    this.centre = [x + width / 2, y + height / 2];
    this.#fitted = true;
    this.draw();
  }

  /**
   * @param {1 | -1} direction
   * @param {Point} [about] stays where it is
   */
  zoomBy(direction, about = this.centre) {
    const crisp = ZOOMS.map((zoom) =>
      zoom >= 1 ? Math.round(zoom * devicePixelRatio) / devicePixelRatio : zoom,
    );
    const next =
      direction > 0
        ? crisp.find((zoom) => zoom > this.zoom * 1.01)
        : crisp.findLast((zoom) => zoom < this.zoom / 1.01);
    if (!next) return;
    const share = 1 - this.zoom / next;
    this.zoom = next;
    this.panBy([(about[0] - this.centre[0]) * share, (about[1] - this.centre[1]) * share]);
  }

  /** @param {Point} by */
  panBy(by) {
    this.centre = this.confine([this.centre[0] + by[0], this.centre[1] + by[1]]);
    this.#fitted = false;
    this.draw();
  }

  /** @type {(at: Point) => Point} */
  confine(at) {
    const [x, y, width, height] = this.region;
    return [
      Math.min(Math.max(at[0], x), x + width - 1),
      Math.min(Math.max(at[1], y), y + height - 1),
    ];
  }

  /** @returns {Region} */
  get visible() {
    const width = this.element.clientWidth / this.zoom;
    const height = this.element.clientHeight / this.zoom;
    /** @type {(length: number) => number} */
    const snap = (length) => {
      const dots = this.zoom * devicePixelRatio;
      return Math.round(length * dots) / dots;
    };
    return [snap(this.centre[0] - width / 2), snap(this.centre[1] - height / 2), width, height];
  }

  /** @type {(event: MouseEvent) => Point} */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    const [x, y] = this.visible;
    return [x + (clientX - left) / this.zoom, y + (clientY - top) / this.zoom];
  }

  draw() {
    const { zoom, region, visible, cursor } = this;
    const pixels = this.#picture instanceof HTMLImageElement ? this.#picture.naturalWidth : 0;
    Object.assign(this.#picture.style, {
      left: `${(region[0] - visible[0]) * zoom}px`,
      top: `${(region[1] - visible[1]) * zoom}px`,
      width: `${region[2] * zoom}px`,
      height: `${region[3] * zoom}px`,
      imageRendering: region[2] * zoom * devicePixelRatio >= pixels ? "pixelated" : "auto",
    });
    find("button", "zoom").textContent = `${Math.round(zoom * 100)}%`;
    const dots = zoom * devicePixelRatio;
    this.#glass.width = Math.round(visible[2] * dots);
    this.#glass.height = Math.round(visible[3] * dots);
    const pen = this.#glass.getContext("2d");
    if (!pen) return;
    pen.setTransform(dots, 0, 0, dots, -visible[0] * dots, -visible[1] * dots);
    pen.lineCap = pen.lineJoin = "round";
    this.tool.value.draw?.({ pen, pixel: 1 / zoom, region, visible, field: this.#field, cursor });
  }
}

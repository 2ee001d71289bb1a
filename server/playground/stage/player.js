/**
 * Play, pause and step. The browser plays the service's own animation, and a paused frame is a
 * still of the same loop, so the page decodes nothing.
 */
/** @import { App } from "../core/app.js" */
import { Signal, watch } from "../core/signal.js";
import { find } from "../dom.js";

export class Player {
  /** What the user wants to see. A running animation leaves this frame behind. */
  wish = new Signal({ playing: !matchMedia("(prefers-reduced-motion)").matches, frame: 0 });
  /** @type {{since: number, first: number} | undefined} */
  #running;
  #frame = 0;
  /** @type {unknown} */
  #askedFor;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const play = find("button", "play");
    const scrubber = find("input", "frame");
    const counter = find("span", "frame-count");
    play.onclick = () => this.toggle();
    find("button", "step-back").onclick = () => this.step(-1);
    find("button", "step-on").onclick = () => this.step(1);
    scrubber.oninput = () => this.#go(false, scrubber.valueAsNumber - 1);
    watch([this.wish], () => {
      const action = this.wish.value.playing ? "pause" : "play";
      play.className = `icon ${action}`;
      play.title = play.ariaLabel = action === "play" ? "Play" : "Pause";
    });
    const tick = () => {
      const text = `${this.frame + 1} / ${this.#count}`;
      if (counter.textContent !== text) {
        counter.textContent = text;
        scrubber.max = String(this.#count);
        scrubber.valueAsNumber = this.frame + 1;
      }
      requestAnimationFrame(tick);
    };
    tick();
  }

  get #count() {
    return Math.max(1, Math.floor(this.#app.output("frames")));
  }

  get frame() {
    if (!this.#running) return this.#frame % this.#count;
    const seconds = (performance.now() - this.#running.since) / 1000;
    return (this.#running.first + Math.floor(seconds * this.#app.output("fps"))) % this.#count;
  }

  /** @param {number} first the frame with which the animation now on show begins */
  started(first) {
    this.#running = { since: performance.now(), first };
  }

  hold() {
    this.#frame = this.frame;
    this.#running = undefined;
  }

  /** Whether it paused: not if the user has pressed Play since the last edit. */
  pauseUnlessAsked() {
    const pauses = this.wish.value.playing && this.#askedFor !== this.#app.work.value;
    if (pauses) this.#go(false, this.frame);
    return pauses;
  }

  toggle() {
    this.#askedFor = this.#app.work.value;
    this.#go(!this.wish.value.playing, this.frame);
  }

  /** @param {number} by */
  step(by) {
    this.#go(false, (this.frame + by + this.#count) % this.#count);
  }

  /**
   * @param {boolean} playing
   * @param {number} frame
   */
  #go(playing, frame) {
    this.#running = undefined;
    this.#frame = frame;
    this.wish.set({ playing, frame });
  }
}

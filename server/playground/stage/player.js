/**
 * Play, pause and step, and the clock that says which frame is on show.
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
  /** Whether the page paused by itself, which holds only for the work that was open. */
  #waits = false;
  /** The part of the loop's frames that `max_bytes` leaves. */
  #share = 1;
  #request = 0;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const play = find("button", "play");
    const scrubber = find("input", "frame");
    play.onclick = () => this.toggle();
    find("button", "step-back").onclick = () => this.step(-1);
    find("button", "step-on").onclick = () => this.step(1);
    scrubber.oninput = () => this.#go(false, scrubber.valueAsNumber - 1);
    watch([this.wish], () => {
      const action = this.wish.value.playing ? "pause" : "play";
      play.className = `icon ${action}`;
      play.title = play.ariaLabel = action === "play" ? "Play" : "Pause";
    });
    watch([app.work], () => {
      if (this.#waits) this.#go(true, this.frame);
      this.#showCount();
    });
  }

  #showCount() {
    const [counter, scrubber] = [find("span", "frame-count"), find("input", "frame")];
    const text = `${this.frame + 1} / ${this.#count}`;
    if (counter.textContent !== text) {
      counter.textContent = text;
      scrubber.max = String(this.#count);
      scrubber.valueAsNumber = this.frame + 1;
    }
    cancelAnimationFrame(this.#request);
    if (this.#running) this.#request = requestAnimationFrame(() => this.#showCount());
  }

  get #count() {
    return Math.max(1, Math.round(this.#app.output("frames") * this.#share));
  }

  get fps() {
    const [fps, frames] = [this.#app.output("fps"), this.#app.output("frames")];
    return this.#share === 1 ? fps : (fps * this.#count) / frames;
  }

  get frame() {
    if (!this.#running) return this.#frame % this.#count;
    const seconds = (performance.now() - this.#running.since) / 1000;
    return (this.#running.first + Math.floor(seconds * this.fps)) % this.#count;
  }

  /** @param {number | undefined} fps to which the service lowered the rate, if it did */
  reduceTo(fps) {
    const share = fps ? fps / this.#app.output("fps") : 1;
    if (share === this.#share) return;
    this.#frame = Math.floor((this.frame * share) / this.#share);
    this.#share = share;
    this.#showCount();
  }

  /** @param {number} first the frame with which the animation now on show begins */
  started(first) {
    this.#running = { since: performance.now(), first };
    this.#showCount();
  }

  hold() {
    this.#frame = this.frame;
    this.#running = undefined;
  }

  /** Whether it paused: not if the user has pressed Play since the last edit. */
  pauseUnlessAsked() {
    const pauses = this.wish.value.playing && this.#askedFor !== this.#app.work.value;
    if (pauses) this.#go(false, this.frame);
    this.#waits ||= pauses;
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
    this.#waits = false;
    this.#showCount();
    this.wish.set({ playing, frame });
  }
}

import { Signal } from "./signal.js";

const MOST_STEPS = 500;

/**
 * A value with undo and redo.
 * @template T
 * @extends {Signal<T>}
 */
export class History extends Signal {
  /** @type {T[]} */
  past = [];
  /** @type {T[]} */
  future = [];
  /** @type {unknown} */
  #gesture;

  /**
   * @param {T} value
   * @param {unknown} [gesture] changes in a row with the same one are undone together
   */
  record(value, gesture) {
    if (!gesture || gesture !== this.#gesture) {
      this.past = [...this.past.slice(1 - MOST_STEPS), this.value];
    }
    this.future = [];
    this.#gesture = gesture;
    this.set(value);
  }

  endGesture() {
    this.#gesture = undefined;
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /**
   * @param {T[]} from
   * @param {T[]} to
   */
  #travel(from, to) {
    const value = from.pop();
    if (value === undefined) return;
    to.push(this.value);
    this.endGesture();
    this.set(value);
  }
}

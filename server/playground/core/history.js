import { Signal } from "./signal.js";

const MOST_STEPS = 500;

/**
 * A value with undo and redo.
 * @template T
 * @extends {Signal<T>}
 */
export class History extends Signal {
  /** @type {unknown} */
  #gesture;

  /**
   * @param {T} value
   * @param {T[]} [past]
   * @param {T[]} [future] with the nearest last
   */
  constructor(value, past = [], future = []) {
    super(value);
    this.past = past;
    this.future = future;
  }

  /** @param {History<T>} other takes the place of this one */
  restore({ past, value, future }) {
    Object.assign(this, { past, future });
    this.endGesture();
    this.set(value);
  }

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

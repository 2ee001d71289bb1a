/**
 * A value that tells its watchers when it changes.
 * @template T
 */
export class Signal {
  /** @type {(() => void)[]} */
  watchers = [];

  #adapt;

  /**
   * @param {T} value
   * @param {(value: T) => T} [adapt] what each later value goes through
   */
  constructor(value, adapt = (each) => each) {
    this.value = value;
    this.#adapt = adapt;
  }

  /** @param {T} value */
  set(value) {
    if (value === this.value) return;
    this.value = this.#adapt(value);
    for (const watcher of this.watchers) watcher();
  }
}

/**
 * Calls `watcher` now, and whenever one of the signals changes.
 * @param {{watchers: (() => void)[]}[]} signals
 * @param {() => void} watcher
 */
export function watch(signals, watcher) {
  for (const signal of signals) signal.watchers.push(watcher);
  watcher();
}

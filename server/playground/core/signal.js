/**
 * A value that tells its watchers when it changes.
 * @template T
 */
export class Signal {
  /** @type {(() => void)[]} */
  watchers = [];

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    if (value === this.value) return;
    this.value = value;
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

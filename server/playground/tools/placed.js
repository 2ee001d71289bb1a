/** A list in the scene whose items are placed, chosen, moved and removed by pointer. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Point } from "../core/types.js" */
/** @import { Drag } from "../stage/viewport.js" */
import { same, setAt } from "../core/json.js";
import { Signal, watch } from "../core/signal.js";
import { distance } from "./marks.js";

/**
 * Where an item of one list is in the next, or -1.
 * @type {(before: Json[], after: Json[], index: number) => number}
 */
export function follow(before, after, index) {
  if (before.length === after.length) return index;
  const isIt = (/** @type {Json} */ item) => item !== undefined && same(item, before[index]);
  return isIt(after[index]) ? index : after.findIndex(isIt);
}

/**
 * Keeps `chosen` on its item when others come and go, as they do by undo.
 * @param {App} app
 * @param {Signal<number>} chosen
 * @param {() => Json[]} items
 * @param {number} none for when the item itself goes
 */
export function keepChosen(app, chosen, items, none) {
  let [before, index] = [items(), chosen.value];
  watch([app.work, chosen], () => {
    const next = index === chosen.value ? follow(before, items(), index) : chosen.value;
    [before, index] = [items(), next < 0 ? none : next];
    chosen.set(index);
  });
}

/**
 * @typedef {object} Kind
 * @property {() => Json[]} items
 * @property {(items: Json[]) => void} save
 * @property {(at: Point) => Json} create
 * @property {(item: Json) => Point} placeOf
 */

export class Placed {
  chosen = new Signal(-1);
  /** @type {{index: number, item: Json} | undefined} */
  #held;
  #kind;

  /**
   * @param {App} app
   * @param {Kind} kind
   */
  constructor(app, kind) {
    this.#kind = kind;
    keepChosen(app, this.chosen, kind.items, -1);
  }

  get current() {
    return this.#kind.items()[this.chosen.value];
  }

  /** The items as the drag would leave them. */
  get shown() {
    const [items, held] = [this.#kind.items(), this.#held];
    const active = held?.index ?? this.chosen.value;
    /** @type {Json[]} */
    const list = held ? setAt(items, [held.index], held.item) : items;
    return list.map((item, index) => ({ item, isChosen: index === active }));
  }

  remove() {
    if (this.current === undefined) return;
    this.#kind.save(setAt(this.#kind.items(), [this.chosen.value], undefined));
    this.chosen.set(-1);
  }

  /**
   * Takes hold of the item at a point, or of a new one. The scene changes only on release, so a
   * drag that is cancelled leaves no trace in the history.
   * @param {Point} at
   * @param {number} reach
   * @param {(item: Json) => (to: Point) => Json} start gives what a drag makes of the item
   * @returns {Drag}
   */
  press(at, reach, start) {
    const { items, save, create, placeOf } = this.#kind;
    const hit = items().findLastIndex((item) => distance(placeOf(item), at) <= reach);
    const held = (this.#held =
      hit < 0 ? { index: items().length, item: create(at) } : { index: hit, item: items()[hit] });
    const dragged = start(held.item);
    return {
      move: (to) => (held.item = dragged(to)),
      release: () => {
        save(setAt(items(), [held.index], held.item));
        this.chosen.set(held.index);
      },
      end: () => (this.#held = undefined),
    };
  }
}

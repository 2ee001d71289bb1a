/**
 * Keeps the work and its history in the browser. Each tab writes to a slot of its own, and no slot
 * is ever evicted. Files are stored apart, so that each is written once.
 */
/** @import { Files, Json, Project, Work } from "./types.js" */
import { History } from "./history.js";
import { migrate } from "./migrate.js";

/**
 * @typedef {object} Slot
 * @property {string} id
 * @property {string} revision changes with each write
 * @property {number} time
 * @property {string} name
 * @property {Set<string>} blobs the keys of its files
 * @property {Json[]} steps each a Work with keys in place of its blobs, oldest first
 * @property {number} present the step that is shown
 */

const STORES = ["slots", "files"];
const TAB_KEY = "tarn-tab";
/** In localStorage, which a closing tab can still write to. */
const closedKey = (/** @type {string} */ id) => `tarn-closed-${id}`;

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} name */
async function openDatabase(name) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => STORES.forEach((each) => opening.result.createObjectStore(each));
  const database = await resultOf(opening);
  database.onversionchange = () => database.close();
  return () => {
    const transaction = database.transaction(STORES, "readwrite");
    const [slots, files] = STORES.map((each) => transaction.objectStore(each));
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return { slots, files, done };
  };
}

/**
 * Gives a function that swaps what a work's files hold. Steps that shared their files still do.
 * @param {(value: Json) => Json} swap
 * @returns {(work: Json) => Json}
 */
function swapper(swap) {
  /** @type {WeakMap<object, Json>} */
  const made = new WeakMap();
  /** @type {(from: object, make: () => Json) => Json} */
  const once = (from, make) => made.get(from) ?? made.set(from, make()).get(from);
  /** @type {(project: Project & Partial<Work>) => Json} */
  const convert = (project) =>
    once(project, () => {
      const { files, others } = project;
      return {
        ...project,
        files: once(files, () => new Map([...files].map(([path, each]) => [path, swap(each)]))),
        ...(others && { others: once(others, () => others.map(convert)) }),
      };
    });
  return convert;
}

export class Saved {
  /** @type {WeakMap<Blob, string>} */
  #keys = new WeakMap();
  #pack = swapper((blob) => this.#keys.get(blob) ?? this.#keys.set(blob, newId()).get(blob));
  /** The slot that this tab may write to, for as long as nothing else has. */
  #own = { id: "", revision: "" };
  #begin;

  /** @param {Awaited<ReturnType<typeof openDatabase>>} begin */
  constructor(begin) {
    this.#begin = begin;
    addEventListener("pagehide", () => this.#release());
    addEventListener("pageshow", () => localStorage.removeItem(closedKey(this.#own.id)));
  }

  static async open() {
    const saved = new Saved(await openDatabase("tarn-work"));
    await saved.#migrate();
    return saved;
  }

  /** Moves each slot of the first release here, and deletes it only once that is done. */
  async #migrate() {
    const begin = await openDatabase("tarn");
    for (const { tab, time, stamp, work } of await resultOf(begin().slots.getAll())) {
      const files = (await resultOf(begin().files.get(stamp))) ?? new Map();
      const history = new History(await migrate({ ...work, files }));
      const id = await this.#write(history, { id: tab, revision: "" }, time).then((own) => own.id);
      localStorage.setItem(closedKey(id), "1");
      await resultOf(begin().slots.delete(tab));
    }
    const { slots, files } = begin();
    if (!(await resultOf(slots.count()))) files.clear();
  }

  #release() {
    if (this.#own.id) localStorage.setItem(closedKey(this.#own.id), "1");
  }

  /**
   * The slots of other tabs, open or closed, latest first.
   * @returns {Promise<Slot[]>}
   */
  async others() {
    /** @type {Slot[]} */
    const slots = await resultOf(this.#begin().slots.getAll());
    const shown = sessionStorage.getItem(TAB_KEY);
    return slots.filter(({ id }) => id !== shown).sort((a, b) => b.time - a.time);
  }

  /**
   * A slot's history: by default this tab's, or else the latest. If another tab has it open, the
   * first change here goes to a new slot.
   * @param {string | null} [id]
   * @returns {Promise<History<Work> | undefined>}
   */
  async load(id = sessionStorage.getItem(TAB_KEY)) {
    const stores = this.#begin();
    /** @type {Slot[]} */
    const slots = await resultOf(stores.slots.getAll());
    for (const key of await resultOf(stores.files.getAllKeys())) {
      if (!slots.some(({ blobs }) => blobs.has(String(key)))) stores.files.delete(key);
    }
    const slot = slots.find((each) => each.id === id) ?? slots.sort((a, b) => b.time - a.time)[0];
    if (!slot) return undefined;
    /** @type {Files} */
    const blobs = new Map();
    const reading = [...slot.blobs].map(async (key) => {
      const blob = await resultOf(stores.files.get(key));
      blobs.set(key, blob);
      this.#keys.set(blob, key);
    });
    await Promise.all(reading);
    this.#release();
    this.#own = localStorage.getItem(closedKey(slot.id)) ? slot : { id: "", revision: "" };
    localStorage.removeItem(closedKey(slot.id));
    sessionStorage.setItem(TAB_KEY, slot.id);
    const steps = slot.steps.map(swapper((key) => blobs.get(key)));
    const { present } = slot;
    return new History(steps[present], steps.slice(0, present), steps.slice(present + 1).reverse());
  }

  /**
   * One call must end before the next.
   * @param {History<Work>} history
   */
  async save(history) {
    this.#own = await this.#write(history, this.#own, Date.now());
    sessionStorage.setItem(TAB_KEY, this.#own.id);
  }

  /**
   * @param {History<Work>} history
   * @param {{id: string, revision: string}} own
   * @param {number} time
   */
  async #write({ past, value, future }, own, time) {
    const works = [...past, value, ...future.toReversed()];
    const steps = works.map(this.#pack);
    const lists = new Set(
      works.flatMap((work) => [work, ...work.others].map(({ files }) => files)),
    );
    const blobs = new Map(
      [...lists].flatMap((list) => [...list.values()].map((b) => [this.#keys.get(b) ?? "", b])),
    );
    const { slots, files, done } = this.#begin();
    /** @type {Slot | undefined} */
    const stored = await resultOf(slots.get(own.id));
    const isOwn = own.id && (!stored || stored.revision === own.revision);
    const next = { id: isOwn ? own.id : newId(), revision: newId() };
    const name = value.name || value.open.path;
    const keys = new Set(blobs.keys());
    slots.put({ ...next, time, name, blobs: keys, steps, present: past.length }, next.id);
    for (const [key, blob] of blobs) {
      if (stored?.blobs.has(key)) continue;
      const counting = files.count(key);
      counting.onsuccess = () => counting.result || files.put(blob, key);
    }
    await done;
    return next;
  }
}

/** Keeps the work in the browser, so that a reload does not lose it. */
/** @import { Files, Work } from "./types.js" */

/** @typedef {{tab: string, time: number, stamp: number, work: Omit<Work, "files">}} Slot */

const STORES = ["slots", "files"];
const TAB_KEY = "tarn-tab";
const MOST_SLOTS = 8;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Each tab has a slot of its own, and a new tab starts from the latest. Files are stored apart,
 * under a stamp, so that they are written only when they change.
 * @returns {Promise<{work: Work | undefined, save: (work: Work) => Promise<void>}>}
 */
export async function openSaved() {
  const tab = sessionStorage.getItem(TAB_KEY) ?? String(Math.random());
  sessionStorage.setItem(TAB_KEY, tab);
  const opening = indexedDB.open("tarn");
  opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
  const database = await resultOf(opening);

  /** @param {IDBTransactionMode} mode */
  function begin(mode) {
    const transaction = database.transaction(STORES, mode);
    const [slots, files] = STORES.map((name) => transaction.objectStore(name));
    return { transaction, slots, files };
  }

  const stores = begin("readwrite");
  /** @type {Slot[]} */
  const slots = await resultOf(stores.slots.getAll());
  slots.sort((a, b) => Number(b.tab === tab) - Number(a.tab === tab) || b.time - a.time);
  for (const slot of slots.splice(MOST_SLOTS)) stores.slots.delete(slot.tab);
  for (const stamp of await resultOf(stores.files.getAllKeys())) {
    if (!slots.some((slot) => slot.stamp === stamp)) stores.files.delete(stamp);
  }
  const [last] = slots;
  const lastFiles = last && (await resultOf(stores.files.get(last.stamp)));
  /** @type {WeakMap<Files, number>} */
  const stamps = new WeakMap(lastFiles ? [[lastFiles, last.stamp]] : []);

  /** @type {(work: Work) => Promise<void>} */
  const save = ({ files, ...work }) =>
    new Promise((resolve, reject) => {
      const stamp = stamps.get(files) ?? Math.random();
      stamps.set(files, stamp);
      const stores = begin("readwrite");
      stores.slots.put({ tab, time: Date.now(), stamp, work }, tab);
      const stored = stores.files.count(stamp);
      stored.onsuccess = () => stored.result || stores.files.put(files, stamp);
      stores.transaction.oncomplete = () => resolve();
      stores.transaction.onabort = () => reject(stores.transaction.error);
    });

  return { work: lastFiles && { ...last.work, files: lastFiles }, save };
}

/** Keeps the work in the browser, so that a reload does not lose it. */
/** @import { Files, Work } from "./types.js" */

const STORE = "work";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @returns {Promise<{work: Work | undefined, save: (work: Work) => Promise<void>}>} */
export async function openSaved() {
  const opening = indexedDB.open("tarn");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await resultOf(opening);
  const store = database.transaction(STORE).objectStore(STORE);
  const [last, files] = await Promise.all(
    ["scene", "files"].map((key) => resultOf(store.get(key))),
  );

  /**
   * Files are written only if the stored scene had others, as after a drop here or in another tab.
   * @type {WeakMap<Files, number>}
   */
  const stamps = new WeakMap(last ? [[files, last.stamp]] : []);

  /** @type {(work: Work) => Promise<void>} */
  const save = ({ files, ...rest }) =>
    new Promise((resolve, reject) => {
      const stamp = stamps.get(files) ?? Math.random();
      stamps.set(files, stamp);
      const transaction = database.transaction(STORE, "readwrite");
      const store = transaction.objectStore(STORE);
      const before = store.get("scene");
      before.onsuccess = () => before.result?.stamp === stamp || store.put(files, "files");
      store.put({ work: rest, stamp }, "scene");
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
    });

  return { work: last && { ...last.work, files }, save };
}

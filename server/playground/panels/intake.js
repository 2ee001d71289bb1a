/** Takes files in: dropped on the page, or chosen in a dialog. */
/** @import { App } from "../core/app.js" */
/** @import { Files } from "../core/types.js" */
import { dropFiles } from "../core/drop.js";
import { ARCHIVE, isToolFolder, mayBeUsed, sameBytes, takeIn } from "../core/files.js";
import { freePath } from "../core/paths.js";
import { homeOf, keyOf } from "../core/project.js";
import { Problem } from "../core/service.js";
import { find, make } from "../dom.js";
import { ask } from "./question.js";

/** @typedef {[path: string, blob: Blob][]} Listing */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Listing>}
 */
async function walk(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath.slice(1), await new Promise((ok, no) => file.file(ok, no))]];
  }
  if (isToolFolder(entry.name)) return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((ok, no) => reader.readEntries(ok, no));
    if (!some.length) return (await Promise.all(entries.map(walk))).flat();
    entries.push(...some);
  }
}

/**
 * Paths start inside a lone folder, where the page's commands are to be run.
 * @param {App} app
 * @param {Listing} listing
 * @returns {Promise<{files: Files, name: string}>}
 */
async function gather(app, listing) {
  const top = listing[0]?.[0].match(/^[^/]*\//)?.[0] ?? "";
  const start = listing.every(([path]) => path.startsWith(top)) ? top.length : 0;
  /** @type {(path: string) => boolean | undefined} */
  const isMissed = (path) => app.problem.value?.missing.some((at) => `/${at}`.endsWith(`/${path}`));
  /** @type {Files} */
  const files = new Map();
  for (const [path, blob] of listing) {
    const isLoose = !path.includes("/");
    const held = isLoose && ARCHIVE.test(path) ? await app.service.unpack(blob) : undefined;
    for (const [inner, content] of held ?? new Map([[path.slice(start), blob]])) {
      if (mayBeUsed(inner) || (isLoose && !held && isMissed(inner)))
        files.set(inner, await takeIn(inner, content));
    }
  }
  if (!files.size) throw new Problem({ detail: "There is no map, scene or picture in that." });
  const isArchive = listing.length === 1 && ARCHIVE.test(listing[0][0]);
  const name = isArchive ? listing[0][0].replace(/(\.tar)?\.\w+$/i, "") : top.slice(0, start && -1);
  return { files, name };
}

/**
 * @param {Partial<HTMLInputElement>} kind
 * @returns {Promise<Listing>}
 */
const choose = (kind) =>
  new Promise((resolve) => {
    const input = make("input", { type: "file", multiple: true, ...kind });
    input.oncancel = input.onchange = () =>
      resolve([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
    input.click();
  });

/**
 * @param {App} app
 * @param {Listing} listing
 */
async function take(app, listing) {
  if (!listing.length) return;
  const { files, name } = await gather(app, listing);
  const missing = app.problem.value?.missing;
  const before = keyOf(app.work.value.open);
  await app.open((work) => dropFiles(work, { files, name, missing, ask }));
  if (before !== keyOf(app.work.value.open)) return;
  app.notice.set(`Took in ${files.size > 1 ? `${files.size} files` : [...files.keys()]}.`);
}

let dropsBeingRead = 0;

/**
 * @param {App} app
 * @param {Listing | Promise<Listing>} coming
 */
async function open(app, coming) {
  const sign = find("span", "reading");
  sign.hidden = !++dropsBeingRead;
  await app.attempt(async () => take(app, await coming));
  sign.hidden = !--dropsBeingRead;
}

/** @param {App} app */
export const openFiles = async (app) => open(app, await choose({}));

/**
 * Never opens one as a map, and never replaces one. Gives their paths as the scene names them.
 * @param {App} app
 */
export async function addPictures(app) {
  const listing = await choose({ accept: "image/*,.ase,.aseprite,.json" });
  if (!listing.length) return [];
  const { files: pictures } = await gather(app, listing);
  /** @type {string[]} */
  let paths = [];
  await app.open(async (work) => {
    const [files, home] = [new Map(work.files), homeOf(work)];
    paths = [];
    for (const [name, blob] of pictures) {
      const taken = files.get(home + name);
      const isOpen = taken && (await sameBytes(taken, blob));
      const path = isOpen ? name : freePath(name, (at) => files.has(home + at));
      files.set(home + path, blob);
      paths.push(path);
    }
    return { ...work, files };
  });
  return paths;
}

/** @param {App} app */
export function acceptFiles(app) {
  find("button", "open-files").onclick = () => openFiles(app);
  find("button", "open-folder").onclick = async () =>
    open(app, await choose({ webkitdirectory: true }));
  const veil = find("div", "drop");
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  window.ondragover = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = false;
  };
  window.ondragleave = (event) => event.relatedTarget ?? (veil.hidden = true);
  window.ondrop = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = true;
    const walks = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? walk(entry) : /** @type {Listing} */ (file ? [[file.name, file]] : []);
    });
    open(
      app,
      Promise.all(walks).then((listings) => listings.flat()),
    );
  };
}

/** Fetches a level and its shaders. All is kept, so that a lost context needs no network. */
/** @import { Fetch, Level } from "./types.js" */

const FORMAT = 1;

/**
 * @typedef {object} Files
 * @property {Level} level
 * @property {string[]} shaders of each body
 * @property {string} picture the shader that draws a plane as it is
 * @property {string[]} pages the names of the array texture's layers
 * @property {Map<string, ImageBitmap>} images by name
 */

/** @param {Fetch} fetch @param {string | URL} folder @param {string} file */
async function getWith(fetch, folder, file) {
  const url = `${String(folder).replace(/\/$/, "")}/${file}`;
  const response = await fetch(url);
  // Development servers answer for a missing file with their home page.
  if (!response.ok || response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error(`The water needs ${url}, which the server did not send (${response.status}).`);
  }
  return response;
}

/** The planes hold numbers, which a browser must not treat as colours. @param {Response} response */
const decode = async (response) =>
  createImageBitmap(await response.blob(), {
    premultiplyAlpha: "none",
    colorSpaceConversion: "none",
  });

/**
 * @param {string | URL} folder
 * @param {string | URL} [mapFolder]
 * @param {Fetch} [fetchFile]
 * @returns {Promise<Files>}
 */
export async function loadFiles(folder, mapFolder, fetchFile = fetch) {
  const get = getWith.bind(undefined, fetchFile);
  /** @type {Level} */
  const level = await (await get(folder, "level.json")).json();
  if (level.format !== FORMAT) {
    throw new Error(`${folder} needs the runtime that was exported with it.`);
  }
  /** @type {Map<string, string | URL>} */
  const folders = new Map();
  for (const { file, plane } of level.pages) {
    const from = plane === "map" ? mapFolder : folder;
    if (from) folders.set(file, from);
  }
  const pages = [...folders.keys()];
  for (const file of ["index.png", ...level.bodies.flatMap((body) => Object.values(body.images))]) {
    folders.set(file, folder);
  }
  const sources = ["picture.glsl", ...level.bodies.map((body) => body.shader)];
  const [[picture, ...shaders], images] = await Promise.all([
    Promise.all(sources.map(async (file) => (await get(folder, `../../shaders/${file}`)).text())),
    Promise.all(
      [...folders].map(
        async ([file, from]) => /** @type {const} */ ([file, await decode(await get(from, file))]),
      ),
    ),
  ]);
  return { level, shaders, picture, pages, images: new Map(images) };
}

/** The open map as it is now, which tarn takes for the file at the map's own path. */
import { run, withTemporaryFolder } from "./system.mjs";

/** @typedef {{path: string, text: string, workingFolder?: string}} Snapshot */

/** @param {string} path */
const asXml = (path) =>
  path.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;").replace(/"/g, "&quot;");

/**
 * Tiled writes paths from where it saves, so they are turned to start from the map's own folder.
 * @type {(map: TileMap) => Snapshot}
 */
export const snapshotOf = (map) =>
  withTemporaryFolder((folder) => {
    const copy = `${folder}/untitled.tmx`;
    const path = map.fileName || copy;
    /** @type {MapFormat} */ (tiled.mapFormat("tmx")).write(map, copy);
    const file = new TextFile(copy, TextFile.ReadOnly);
    file.codec = "UTF-8";
    const written = file.readAll();
    file.close();
    const text = written.replace(
      /(<(?:tileset|image|object)\b[^>]* (?:source|template)=")(?!\w+:)([^"]+)/g,
      (_, before, link) => {
        const target = link.startsWith("/") ? link : FileInfo.cleanPath(`${asXml(folder)}/${link}`);
        return before + FileInfo.relativePath(asXml(FileInfo.path(path)), target);
      }
    );
    return { path, text };
  });

/** @type {(command: string, snapshot: Snapshot, words?: string[]) => string} */
export const tarn = (command, { path, text, workingFolder }, words = []) =>
  run("tarn", [command, "-", "--stdin-path", path].concat(words), text, workingFolder);

/** @type {(snapshot: Snapshot) => any} */
export const inspect = (snapshot) => JSON.parse(tarn("inspect", snapshot));

/** The files that the folder on the disk needs, so that tarn renders there what the page shows. */
/** @import { App } from "../core/app.js" */
/** @import { Files, Work } from "../core/types.js" */
import { nameOf } from "../core/paths.js";
import { draftOf, fileOf, projectOf, projectPath, showsScene } from "../core/project.js";
import { button, download, find, make } from "../dom.js";

/**
 * A scene file or a sketch holds its own settings, and needs a tarn.json only if there is one.
 * @param {Work} work
 * @returns {Files}
 */
export function documentsOf(work) {
  const [path, documents] = [projectPath(work), new Map()];
  if (!showsScene(work) || path in work.projects) documents.set(path, fileOf(projectOf(work)));
  if (showsScene(work)) {
    documents.set(work.open.path, fileOf(draftOf(work) ?? work.scenes[work.open.path]));
  }
  return documents;
}

/**
 * @param {App} app
 * @param {Files} [used] by the open map, once that is known
 */
export function listFilesToSave(app, used = new Map()) {
  const work = app.work.value;
  const added = [...used].filter(([path]) => work.added?.includes(path));
  const rows = [...new Map([...added, ...documentsOf(work)])].reverse().map(([path, blob]) => {
    const place = make("code", {}, work.name ? `${work.name}/${path}` : path);
    const beside = work.name ? "" : " among the files that you opened";
    return make(
      "div",
      { className: "row" },
      button(`Save ${nameOf(path)}`, () => download(blob, nameOf(path))),
      make("span", { className: "hint" }, "Put it at ", place, work.files.size ? beside : ""),
    );
  });
  find("div", "save").replaceChildren(...rows);
}

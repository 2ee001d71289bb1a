/**
 * Takes a map and its files from the local page that opened this one, which the extension for
 * Tiled writes (editors/tiled/handover.mjs). The service has no part in it, and nothing goes back.
 */
/** @import { App } from "../core/app.js" */
/** @import { Files } from "../core/types.js" */
import { dropFiles } from "../core/drop.js";
import { takeIn } from "../core/files.js";
import { ask } from "./question.js";

/** @param {App} app */
export function acceptHandover(app) {
  const sender = window.opener;
  if (location.hash !== "#handover" || !sender) return;
  history.replaceState(null, "", location.pathname); // a reload keeps the work
  window.onmessage = ({ source, origin, data }) => {
    if (source !== sender || origin !== "null") return;
    window.onmessage = window.opener = null;
    app.attempt(async () => {
      /** @type {Files} */
      const files = new Map();
      for (const [path, bytes] of data.files)
        files.set(path, await takeIn(path, new Blob([bytes])));
      await app.open((work) => dropFiles(work, { files, name: "", map: String(data.map), ask }));
    });
  };
  sender.postMessage("ready", "*");
}

/** Which map is open, its level and its layers. */
/** @import { App } from "../core/app.js" */
import { IMAGE, KINDS, openLevel, openPath, pathsOf, relativeTo } from "../core/files.js";
import { listOf } from "../core/json.js";
import { mapFile, withMapKey } from "../core/scene.js";
import { watch } from "../core/signal.js";
import { find, make, option, rebuild } from "../dom.js";

/** @param {App} app */
function showSources(app) {
  const select = find("select", "map");
  select.onchange = () =>
    app.attempt(async () => app.work.record(await openPath(app.work.value, select.value)));
  watch([app.work], () => {
    const { files, home, scene } = app.work.value;
    const maps = pathsOf(files, KINDS.map);
    const groups = Object.entries({
      Maps: maps,
      Scenes: pathsOf(files, KINDS.scene),
      Pictures: maps.length ? [] : [...files.keys()].filter((path) => IMAGE.test(path)).sort(),
    }).filter(([, paths]) => paths.length);
    const open = [...files.keys()].find((path) => relativeTo(home, path) === mapFile(scene));
    const other = open ? undefined : String(mapFile(scene) ?? "A sketch of built-in tiles");
    rebuild(select, [groups, other], () => [
      ...(other ? [option(other, "")] : []),
      ...groups.map(([label, paths]) =>
        make("optgroup", { label }, ...paths.map((p) => option(p))),
      ),
    ]);
    select.title = select.value = open ?? "";
    select.disabled = !groups.length;
  });
}

/** @param {App} app */
function showLevels(app) {
  const select = find("select", "level");
  select.onchange = () =>
    app.work.record(openLevel(app.work.value, app.report.value?.level ?? "", select.value));
  watch([app.report], () => {
    const { levels = [], level = "" } = app.report.value ?? {};
    rebuild(select, levels, () => levels.map((name) => option(name)));
    select.value = level;
    select.hidden = !levels.length;
  });
}

/** @param {App} app */
function showLayers(app) {
  const list = find("div", "layers");
  const hidden = () => listOf(app.scene.tilemap?.hide).map(String);
  /** @type {(a: string, b: string) => boolean} */
  const alike = (a, b) => a.toLowerCase() === b.toLowerCase();
  /** @param {string} name */
  function row(name) {
    const box = make("input", { type: "checkbox", value: name });
    box.onchange = () => {
      const names = box.checked
        ? hidden().filter((each) => !alike(each, name))
        : [...hidden(), name];
      app.edit(withMapKey(app.scene, "hide", names.length ? names : undefined));
    };
    return make("label", { className: "layer" }, box, make("span", {}, name));
  }
  watch([app.report, app.work], () => {
    const report = app.report.value;
    const layers = report?.layers.filter(({ name }) => name) ?? [];
    const names = [...new Set(layers.map(({ name }) => name))].reverse();
    rebuild(list, names, () => names.map(row));
    const reported = listOf(report?.scene.tilemap?.hide);
    for (const box of list.querySelectorAll("input")) {
      const isAmong = (/** @type {string[]} */ some) => some.some((each) => alike(each, box.value));
      const isDrawn = layers.some((layer) => layer.name === box.value && !layer.hidden);
      box.disabled = !isDrawn && !isAmong(reported);
      box.checked = !box.disabled && !isAmong(hidden());
      box.title = box.disabled ? "The map itself hides this layer." : "";
    }
  });
}

/** @param {App} app */
export function showMap(app) {
  showSources(app);
  showLevels(app);
  showLayers(app);
}

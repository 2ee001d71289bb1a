/** Which map is open, its level and its layers. */
/** @import { App } from "../core/app.js" */
import { openPath } from "../core/drop.js";
import { IMAGE, KINDS, levelsOf, pathsOf } from "../core/files.js";
import { listOf } from "../core/json.js";
import { mapOf } from "../core/project.js";
import { withMapKey } from "../core/scene.js";
import { watch } from "../core/signal.js";
import { find, make, option, rebuild } from "../dom.js";

/** @param {App} app */
function showSources(app) {
  const select = find("select", "map");
  select.onchange = () => {
    const path = select.value;
    app.attempt(() => app.open((work) => openPath(work, path)));
  };
  watch([app.work], () => {
    const { files, scenes, open } = app.work.value;
    const groups = Object.entries({
      Maps: pathsOf(files, KINDS.map),
      Scenes: Object.keys(scenes).sort(),
      Pictures: [...files.keys()].filter((path) => IMAGE.test(path)).sort(),
    }).filter(([, paths]) => paths.length);
    rebuild(select, groups, () =>
      groups.map(([label, paths]) => make("optgroup", { label }, ...paths.map((p) => option(p)))),
    );
    select.title = select.value = open.path;
  });
}

/** @param {App} app */
function showLevels(app) {
  const select = find("select", "level");
  select.onchange = () => {
    const [path, level] = [mapOf(app.work.value)?.path, select.value];
    if (path) app.attempt(() => app.open((work) => ({ ...work, open: { path, level } })));
  };
  watch([app.work, app.report], async () => {
    const work = app.work.value;
    const map = mapOf(work);
    const levels = await levelsOf(map && work.files.get(map.path));
    if (work !== app.work.value) return;
    rebuild(select, levels, () => [
      ...levels.map((name) => option(name)),
      option("* (all levels)", "*"),
    ]);
    select.value = (typeof map?.level === "string" ? map.level : app.report.value?.level) ?? "";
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

/** The bodies of water, and a section for each effect that the service lists. */
/** @import { App } from "../core/app.js" */
import { isObject, listOf, pointerTo, setAt } from "../core/json.js";
import { bodiesOf, effectPath, presetOf } from "../core/scene.js";
import { watch } from "../core/signal.js";
import { choices, find, make, option, rebuild, titleOf } from "../dom.js";
import { control, fromSchema } from "./control.js";
import { switchField } from "./fields.js";

const OUTPUT_KEYS = ["frames", "fps", "loop", "scale", "show", "tileable", "compression"];
/** The lengths of waves that give way, so that their effect's speed is exact in a loop. */
const WAVELENGTHS = ["shore.spacing", "refraction.length", "waterline.length"];

/** @param {App} app */
export function showBodies(app) {
  const select = find("select", "body");
  const remove = find("button", "remove-body");
  const bodies = () => bodiesOf(app.scene);
  select.onchange = () => app.bodyIndex.set(select.selectedIndex);
  find("button", "add-body").onclick = () => app.addsBody.set(true);
  remove.onclick = () => {
    const others = listOf(setAt(bodies(), [app.bodyNumber], undefined));
    app.set(["water"], others.length > 1 ? others : others[0]);
  };
  watch([app.work, app.bodyIndex], () => {
    const { length } = bodies();
    rebuild(select, length, () => bodies().map((_, index) => option(`Water ${index + 1}`)));
    select.selectedIndex = app.bodyNumber;
    select.hidden = remove.hidden = length < 2;
  });
}

/**
 * @param {App} app
 * @param {string} name
 */
function effectSection(app, name) {
  const { description, parameters } = app.catalog.effects[name];
  const path = () => effectPath(app.catalog, app.body, name);
  const presetNow = () => presetOf(app.catalog, app.scene, app.body, name, app.report.value);
  const speed = () => app.get([...path(), "speed"]) ?? presetNow().values.speed;
  const controls = Object.entries(parameters).map(([key, declaration]) => ({
    key,
    ...control(
      app,
      key,
      declaration,
      () => [...path(), key],
      WAVELENGTHS.includes(`${name}.${key}`) ? speed : undefined,
    ),
  }));
  const toggle = switchField(
    { type: "boolean" },
    { label: titleOf(name), change: (on) => app.switchEffect(path(), on) },
  );
  const element = make(
    "div",
    { className: "effect" },
    ...toggle.inputs,
    make(
      "details",
      {},
      make("summary", { title: description }, titleOf(name)),
      make("p", { className: "hint" }, description),
      ...controls.map((each) => each.element),
    ),
  );
  watch([app.work, app.bodyIndex, app.report], () => {
    const preset = presetNow();
    toggle.show(app.get(path()) ?? preset.on);
    element.classList.toggle("changed", app.get(path()) !== undefined);
    element.dataset.pointer = pointerTo(path());
    for (const { key, refresh } of controls) refresh(preset.values[key]);
  });
  return element;
}

/** @param {App} app */
function showTimeOfDay(app) {
  const { values = [], default: usual } = app.catalog.effects.light.parameters.time;
  const picker = choices("Time of day", values, (time) => {
    const light = app.settingsAt(["light"]);
    if (light || time !== usual) app.set(["light"], { ...(isObject(light) && light), time });
  });
  find("div", "time").append(picker.element);
  watch([app.work], () => picker.show(app.get(["light", "time"]) ?? usual));
}

/** @param {App} app */
export function showEffects(app) {
  const { effects } = app.catalog;
  const names = Object.keys(effects).sort();
  const sections = Object.fromEntries(names.map((name) => [name, effectSection(app, name)]));
  /** @type {(id: string, some: string[]) => void} */
  const list = (id, some) => rebuild(find("div", id), some, () => some.map((n) => sections[n]));
  const ofBody = names.filter((name) => !effects[name].scene);
  const shared = names.filter((name) => effects[name].scene);
  list("scene-effects", shared);
  showTimeOfDay(app);

  const [more, search] = [find("details", "more"), find("input", "find-effect")];
  let [owner, inUse] = ["", new Set()];
  // A section never jumps from under the pointer: none leaves the first list while the style
  // stays, and none joins it while the second is open.
  function arrange() {
    const report = app.report.value;
    const next = `${app.bodyNumber} ${app.style} ${report?.view}`;
    if (next !== owner) inUse = new Set();
    for (const name of next !== owner || !more.open ? ofBody : []) {
      const isOn =
        app.get([...app.body, name]) || presetOf(app.catalog, app.scene, app.body, name, report).on;
      if (isOn) inUse.add(name);
    }
    owner = next;
    const words = search.value.trim().toLowerCase();
    const rest = ofBody.filter((name) => !inUse.has(name));
    /** @param {string} name */
    const matches = (name) => `${name} ${effects[name].description}`.toLowerCase().includes(words);
    list(
      "effects",
      ofBody.filter((name) => inUse.has(name)),
    );
    list("more-effects", rest);
    for (const name of ofBody) sections[name].hidden = !inUse.has(name) && !matches(name);
    find("small", "more-count").textContent = String(rest.length);
  }
  more.ontoggle = search.oninput = arrange;
  watch([app.work, app.bodyIndex, app.report], arrange);
}

/** @param {App} app */
export function showOutput(app) {
  const { output, scene } = app.catalog.schema.$defs;
  const controls = [
    ...OUTPUT_KEYS.map((key) =>
      control(app, key, fromSchema(output.properties[key]), () => ["output", key]),
    ),
    control(app, "seed", fromSchema(scene.properties.seed), () => ["seed"]),
  ];
  find("div", "output").append(...controls.map(({ element }) => element));
  watch([app.work], () => controls.forEach(({ refresh }) => refresh()));
}

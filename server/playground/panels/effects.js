/** The styles, the bodies of water, and a section for each effect that the service lists. */
/** @import { App } from "../core/app.js" */
import { exampleFor, isExample } from "../core/examples.js";
import { listOf, pointerTo, setAt } from "../core/json.js";
import { bodiesOf, effectPath, presetOf } from "../core/scene.js";
import { watch } from "../core/signal.js";
import { choices, find, make, option, rebuild, titleOf } from "../dom.js";
import { control, fromSchema } from "./control.js";
import { switchField } from "./fields.js";

const OUTPUT_KEYS = ["frames", "fps", "loop", "scale", "show", "tileable", "compression"];

/** @param {App} app */
export function showStyles(app) {
  const { styles } = app.catalog;
  const names = Object.keys(styles);
  const picker = choices("Style", names, (style) =>
    app.edit(
      isExample(app.scene) ? exampleFor(style) : setAt(app.scene, [...app.body, "style"], style),
    ),
  );
  picker.buttons.forEach((button, index) => (button.title = styles[names[index]].description));
  find("div", "styles").append(picker.element);
  watch([app.work, app.bodyIndex, app.report], () => {
    picker.show(app.style);
    find("p", "style-description").textContent = styles[app.style]?.description ?? "";
  });
}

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
  const controls = Object.entries(parameters).map(([key, declaration]) => ({
    key,
    ...control(app, key, declaration, () => [...path(), key]),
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
      make("summary", {}, titleOf(name)),
      make("p", { className: "hint" }, description),
      ...controls.map((each) => each.element),
    ),
  );
  watch([app.work, app.bodyIndex, app.report], () => {
    const preset = presetOf(app.catalog, app.style, name, app.report.value);
    toggle.show(app.get(path()) ?? preset.on);
    element.classList.toggle("changed", app.get(path()) !== undefined);
    element.dataset.pointer = pointerTo(path());
    for (const { key, refresh } of controls) refresh(preset.values[key]);
  });
  return element;
}

/** @param {App} app */
export function showEffects(app) {
  const sections = Object.keys(app.catalog.effects)
    .sort()
    .map((name) => ({ name, element: effectSection(app, name) }));
  // By the style and not by the switch, so that a section never jumps from under the pointer.
  watch([app.work, app.bodyIndex, app.report], () => {
    for (const [id, on] of Object.entries({ effects: true, "more-effects": false })) {
      rebuild(find("div", id), `${app.style} ${app.report.value?.view}`, () =>
        sections
          .filter(({ name }) => presetOf(app.catalog, app.style, name, app.report.value).on === on)
          .map(({ element }) => element),
      );
    }
  });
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

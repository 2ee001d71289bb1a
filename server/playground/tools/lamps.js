/** Places, moves and removes `light.lamps`. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Point } from "../core/types.js" */
/** @import { Tool } from "../stage/viewport.js" */
import { listOf, same, setAt } from "../core/json.js";
import { watch } from "../core/signal.js";
import { button, make } from "../dom.js";
import { control, fromSchema } from "../panels/control.js";
import { CHOSEN_COLOR, circle, drawCursor, HANDLE, outline } from "./marks.js";
import { Placed } from "./placed.js";

/** @type {(lamp: Json) => Point} */
const placeOf = (lamp) => [lamp?.x ?? 0, lamp?.y ?? 0];

/**
 * @param {App} app
 * @returns {Tool}
 */
export function lampTool(app) {
  const declared = app.catalog.schema.$defs.lamp.properties;
  /** @param {Json[]} list */
  function save(list) {
    const light = setAt(app.settingsAt(["light"]), ["lamps"], list.length ? list : undefined);
    app.set(["light"], same(light, {}) ? undefined : light);
  }
  const lamps = new Placed(app, {
    items: () => listOf(app.settingsAt(["light"])?.lamps),
    save,
    create: ([x, y]) => ({ x, y }),
    placeOf,
  });

  const remover = button("Remove", () => lamps.remove());
  const hint = make("p", { className: "hint" }, "Click to place a lamp. Drag its ring to move it.");
  const settings = ["radius", "color"].map((key) =>
    control(app, key, fromSchema(declared[key]), () => ["light", "lamps", lamps.chosen.value, key]),
  );
  const panel = make("section", {}, make("h2", {}, "Lamp"), ...settings.map((s) => s.element));
  watch([app.work, lamps.chosen], () => {
    remover.disabled = lamps.current === undefined;
    panel.hidden = !app.get(["light", "lamps", lamps.chosen.value]);
    if (!panel.hidden) for (const setting of settings) setting.refresh();
  });

  return {
    name: "lamps",
    options: make("div", { className: "options" }, remover, hint),
    panel,
    signals: [lamps.chosen],
    remove: () => lamps.remove(),
    press: (at, reach) =>
      lamps.press(at, reach, (lamp) => (to) => {
        const [x, y] = placeOf(lamp);
        return { ...lamp, x: x + to[0] - at[0], y: y + to[1] - at[1] };
      }),
    draw(glass) {
      for (const { item, isChosen } of lamps.shown) {
        const color = isChosen ? CHOSEN_COLOR : undefined;
        const radius = item?.radius > 0 ? item.radius : declared.radius.default;
        outline(glass, circle(placeOf(item), HANDLE * glass.pixel), color);
        if (isChosen) outline(glass, circle(placeOf(item), radius), color);
      }
      drawCursor(glass);
    },
  };
}

/** Shows the water that was found, and corrects it and its falls by writing `where`. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Point, Region } from "../core/types.js" */
/** @import { Drag, Glass, Tool } from "../stage/viewport.js" */
import { isPoint, listOf, same, setAt } from "../core/json.js";
import { bodiesOf } from "../core/scene.js";
import { Signal, watch } from "../core/signal.js";
import { button, choices, iconButton, make, rebuild } from "../dom.js";
import { strokePolygon } from "./brush.js";
import { findingsPanel } from "./findings.js";
import { badge, box, circle, distance, drawCursor, drawStroke, outline, trail } from "./marks.js";
import { Candidate, Tint } from "./masks.js";
import { keepChosen } from "./placed.js";
import { slider } from "./slider.js";
import { appended, describe, positive, selectorsOf, shortForm, spanned } from "./where.js";

/** @type {Record<string, string>} */
const AIMS = {
  add: "to add water",
  remove: "to take water away",
  only_this: "to make it the only water",
  add_fall: "to mark a waterfall",
  remove_fall: "to unmark a waterfall",
};
/** No water is magenta. */
const [FILLED, EDGED] = [0.45, 0].map((opacity) => new Tint([255, 64, 200], opacity));
const PROPOSED = new Tint([255, 210, 62], 0.5);
const FLASH_MILLISECONDS = 1200;

/** @type {(region: Region) => Point} */
const middleOf = ([x, y, width, height]) => [x + width / 2, y + height / 2];

/**
 * @param {App} app
 * @returns {Tool}
 */
export function waterTool(app) {
  const [mode, shape] = [new Signal("add"), new Signal("box")];
  const size = slider("Size", { min: "2", max: "96", value: "12" });
  const candidate = new Candidate(app);
  /** The tint would hide the water, so it fills it only under the pointer and just after a change. */
  const flashes = new Signal(false);
  let flashTimer = 0;
  /** @type {((glass: Glass) => void) | undefined} */
  let drawDrag;
  keepChosen(app, app.bodyIndex, () => bodiesOf(app.scene), 0);

  const isFall = () => mode.value.endsWith("fall");
  const path = (ofFall = isFall()) => [...app.body, ...(ofFall ? ["falls"] : []), "where"];
  const selectors = (ofFall = isFall()) => selectorsOf(app.get(path(ofFall)));
  const doubts = () => (isFall() ? [] : (app.report.value?.doubts ?? []));

  /** @param {Json[]} list */
  function save(list, ofFall = isFall()) {
    if (!ofFall) return app.set(path(false), shortForm(list));
    const falls = [...app.body, "falls"];
    const settings = setAt(app.settingsAt(falls), ["where"], shortForm(list));
    app.set(falls, same(settings, {}) ? undefined : settings);
  }

  /** @param {Json} where */
  function addBody(where) {
    app.set(["water"], [...bodiesOf(app.scene), { where }]);
    app.bodyIndex.set(bodiesOf(app.scene).length - 1);
    app.addsBody.set(false);
  }

  /** @param {Json} selector */
  function pick(selector) {
    if (app.addsBody.value) return addBody(selector);
    if (mode.value === "only_this") return save([selector]);
    save(appended(selectors(), [mode.value.startsWith("remove") ? { not: selector } : selector]));
  }

  /** @param {Json} where of a doubt */
  const accept = (where) =>
    app.addsBody.value ? addBody(where) : save(appended(selectors(false), listOf(where)), false);

  /** @param {number} index */
  const drop = (index) => save(setAt(selectors(), [index], undefined));

  /**
   * What a click would take, and how. A mark under it comes first.
   * @param {Point} at
   * @param {number} reach
   * @returns {{where: Json, take: () => void}}
   */
  function clickAt(at, reach) {
    const doubt = doubts().find(({ bounds }) => distance(middleOf(bounds), at) <= reach);
    if (doubt) return { where: doubt.where, take: () => accept(doubt.where) };
    const points = app.addsBody.value ? [] : selectors().map((each) => positive(each)?.at);
    const index = points.findLastIndex((point) => isPoint(point) && distance(point, at) <= reach);
    if (index >= 0) return { where: { at: points[index] }, take: () => drop(index) };
    return { where: { at }, take: () => pick({ at }) };
  }

  /** @type {(start: Point, reach: number) => Drag} */
  function startBox(start, reach) {
    /** @type {Region | undefined} */
    let rect;
    return {
      move(at) {
        const dragged = (rect = spanned(start, at));
        drawDrag = (glass) => outline(glass, box(dragged));
        candidate.show(undefined);
      },
      release: () => (rect ? pick({ rect }) : clickAt(start, reach).take()),
    };
  }

  /** @type {(start: Point) => Drag} */
  function startBrush(start) {
    const radius = size.input.valueAsNumber;
    const stroke = trail(start, radius / 3);
    drawDrag = (glass) => drawStroke(glass, stroke.points, radius);
    return {
      move: stroke.add,
      release: () => pick({ polygon: strokePolygon(stroke.points, radius) }),
    };
  }

  const modes = choices("A click", Object.keys(AIMS), (name) => mode.set(name));
  const shapes = choices("A drag", ["box", "brush"], (name) => shape.set(name));
  const hint = make("p", { className: "hint" });
  const chips = make("div", { className: "chips" });
  const reset = button("Find it again", () => save([]));
  /** @type {(selector: Json, index: number, all: Json[]) => HTMLElement} */
  const chip = (selector, index, all) =>
    make(
      "span",
      { className: "chip" },
      make("span", {}, describe(selector)),
      ...(all.length > 1
        ? [iconButton("close", `Remove ${describe(selector)}`, () => drop(index))]
        : []),
    );

  watch([app.work, app.bodyIndex, app.addsBody, mode, shape], () => {
    modes.show(mode.value);
    shapes.show(shape.value);
    size.input.disabled = shape.value !== "brush";
    reset.disabled = app.get(path()) === undefined;
    rebuild(chips, selectors(), () => selectors().map(chip));
    const aim = app.addsBody.value ? "to give water a style of its own" : AIMS[mode.value];
    hint.textContent = `${shape.value === "box" ? "Click, or drag a box," : "Paint"} ${aim}.`;
  });

  /** @type {Uint8ClampedArray | undefined} */
  let flashed;
  /** @param {ImageData} field */
  function flashIfChanged({ data }) {
    const before = flashed;
    flashed = data;
    if (before === data || (before && data.every((byte, i) => byte === before[i]))) return;
    clearTimeout(flashTimer);
    flashTimer = setTimeout(() => flashes.set(false), FLASH_MILLISECONDS);
    flashes.value = true;
  }

  return {
    name: "water",
    options: make(
      "div",
      { className: "options" },
      ...[modes.element, shapes.element, size.element, hint],
    ),
    panel: findingsPanel(app, candidate, { pick, accept }, [chips, reset]),
    signals: [candidate.mask, flashes, mode, app.report],
    field: () => "mask",
    hover: (at, reach) =>
      candidate.show(at && shape.value === "box" ? clickAt(at, reach).where : undefined),
    press: (start, reach) => ({
      ...(shape.value === "box" ? startBox(start, reach) : startBrush(start)),
      end: () => (drawDrag = undefined),
    }),
    draw(glass) {
      const { field, region, cursor } = glass;
      if (field) {
        flashIfChanged(field);
        (cursor || flashes.value ? FILLED : EDGED).draw(glass, { pixels: field, region });
      }
      if (candidate.mask.value) PROPOSED.draw(glass, candidate.mask.value);
      for (const { falls } of app.report.value?.water ?? []) {
        for (const fall of falls) outline(glass, box(fall), "#6ee7ff");
      }
      doubts().forEach(({ bounds }, index) => {
        outline(glass, box(bounds), "#ffd23e");
        badge(glass, middleOf(bounds), "#9a6a00", String(index + 1));
      });
      for (const selector of selectors()) {
        const at = positive(selector)?.at;
        if (isPoint(at)) badge(glass, at, "#c2188f", selector.not ? "−" : "+");
      }
      drawDrag?.(glass);
      if (cursor && shape.value === "brush") {
        outline(glass, circle(cursor, size.input.valueAsNumber));
      }
      drawCursor(glass);
    },
  };
}

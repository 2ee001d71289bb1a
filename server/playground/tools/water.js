/** Shows the water that was found, and corrects it by writing `where`. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Point, Region } from "../core/types.js" */
/** @import { Tool } from "../stage/viewport.js" */
import { listOf, setAt } from "../core/json.js";
import { bodiesOf } from "../core/scene.js";
import { Signal, watch } from "../core/signal.js";
import { button, choices, iconButton, make, rebuild } from "../dom.js";
import { badge, distance, drawCursor, outline } from "./marks.js";

/** @type {Record<string, string>} */
const RULES = {
  given: "as chosen here",
  marks: "found by the map's own marks",
  look: "found by its look",
};
const SHORTEST_DRAG = 6;

/** @type {WeakMap<ImageData, OffscreenCanvas>} */
const tints = new WeakMap();

/**
 * Magenta, which no water is, with a solid edge.
 * @param {ImageData} mask
 */
function tintOf(mask) {
  const known = tints.get(mask);
  if (known) return known;
  const { width, height, data } = mask;
  const tint = new ImageData(width, height);
  for (let at = 0; at < data.length; at += 4) {
    if (!data[at]) continue;
    const isEdge = [-4, 4, -4 * width, 4 * width].some((step) => data[at + step] === 0);
    tint.data.set([255, 64, 200, isEdge ? 255 : data[at] * 0.45], at);
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(tint, 0, 0);
  tints.set(mask, canvas);
  return canvas;
}

/** @type {(a: Point, b: Point) => Region} */
const spanned = (a, b) => [
  Math.min(a[0], b[0]),
  Math.min(a[1], b[1]),
  Math.abs(a[0] - b[0]) + 1,
  Math.abs(a[1] - b[1]) + 1,
];

/** @type {(selector: Json) => string} */
const describe = (selector) =>
  typeof selector === "string"
    ? selector
    : Object.entries(selector ?? {})
        .map(
          ([key, value]) =>
            `${key} ${key === "not" ? describe(value) : [value].flat(2).join(", ")}`,
        )
        .join();

/**
 * @param {App} app
 * @returns {Tool}
 */
export function waterTool(app) {
  const mode = new Signal("add");
  /** @type {Region | undefined} */
  let box;
  const found = () => app.report.value?.water[app.bodyNumber];
  const given = () => app.get([...app.body, "where"]);
  const selectors = () => listOf(given() ?? found()?.where ?? undefined);
  /** @param {Json[]} list */
  function choose(list) {
    // A `not` with nothing left before it has nothing to take away from.
    const first = list.findIndex((selector) => !selector?.not);
    const kept = first < 0 ? [] : list.slice(first);
    app.set([...app.body, "where"], kept.length > 1 ? kept : kept[0]);
  }

  /** @param {Json} selector */
  async function pick(selector) {
    if (app.addsBody.value) {
      app.set(["water"], [...bodiesOf(app.scene), { where: selector }]);
      app.bodyIndex.set(bodiesOf(app.scene).length - 1);
      return app.addsBody.set(false);
    }
    if (mode.value !== "add") return choose([selector]);
    // The report on show may still be that of the last map.
    if (given() === undefined) app.report.set((await app.survey.take(app.work.value)).report);
    choose([...selectors(), selector]);
  }

  const modes = choices("A click", ["add", "only_this"], (name) => mode.set(name));
  const chips = make("span", { className: "chips" });
  const summary = make("p", { className: "hint" });
  const reset = button("Find it again", () => choose([]));
  /** @type {(selector: Json, index: number, all: Json[]) => HTMLElement} */
  const chip = (selector, index, all) =>
    make(
      "span",
      { className: "chip" },
      make("span", {}, describe(selector)),
      ...(all.length > 1
        ? [
            iconButton("close", `Remove ${describe(selector)}`, () =>
              choose(setAt(all, [index], undefined)),
            ),
          ]
        : []),
    );

  watch([app.work, app.report, app.bodyIndex, app.addsBody, mode], () => {
    modes.show(mode.value);
    reset.disabled = given() === undefined;
    rebuild(chips, selectors(), () => selectors().map(chip));
    const { rule = "none", share = 0 } = found() ?? {};
    const amount = RULES[rule]
      ? `${(share * 100).toFixed(1)}% is water, ${RULES[rule]}.`
      : "No water was found.";
    const action = mode.value === "add" ? "to add it" : "to make it the only water";
    summary.textContent = app.addsBody.value
      ? "Click the water, or drag a box, that is to have a style of its own."
      : `${amount} Click water, or drag a box, ${action}.`;
  });

  return {
    name: "water",
    options: make("div", { className: "options" }, modes.element, chips, reset, summary),
    field: () => "mask",
    press: (start) => ({
      move(at) {
        box = distance(start, at) < SHORTEST_DRAG ? undefined : spanned(start, at);
      },
      release() {
        const selector = box ? { rect: box } : { at: start };
        box = undefined;
        app.attempt(() => pick(selector));
      },
      cancel: () => (box = undefined),
    }),
    draw(glass) {
      glass.pen.imageSmoothingEnabled = false;
      if (glass.field) glass.pen.drawImage(tintOf(glass.field), ...glass.region);
      for (const selector of selectors()) {
        if (Array.isArray(selector?.at)) badge(glass, selector.at, "#c2188f", "+");
      }
      const path = new Path2D();
      if (box) path.rect(...box);
      outline(glass, path);
      drawCursor(glass);
    },
  };
}

/** The flow painter. It writes `water.flow`, and draws arrows from the field that the service solves. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Path, Point } from "../core/types.js" */
/** @import { Glass, Tool } from "../stage/viewport.js" */
import { isObject, isPoint, listOf, same, setAt } from "../core/json.js";
import { bodiesOf, bodyPaths, presetOf } from "../core/scene.js";
import { Signal, watch } from "../core/signal.js";
import { button, choices, download, make } from "../dom.js";
import { badge, circle, distance, drawCursor, drawStroke, line, outline, trail } from "./marks.js";
import { holds, maskOf } from "./masks.js";
import { slider } from "./slider.js";

/** @type {Record<string, string>} */
const HINTS = {
  paint: "Drag the way that the water should run.",
  erase: "Drag to still the water.",
  smooth: "Drag to even out the current.",
  source: "Click where water enters, and tarn solves the current. Click a mark to remove it.",
  sink: "Click where water leaves, and tarn solves the current. Click a mark to remove it.",
};
/** These give the whole current, so they cannot stand beside sources and sinks. */
const RIVALS = ["direction", "map", "grid"];
const WAYS = [...RIVALS, "sources", "sinks", "strokes"];
/** In pixels of the page. */
const ARROW_SPACING = 22;
const SLOWEST_SHOWN = 0.04;

/** @param {Glass} glass */
function drawArrows(glass) {
  const { field, region, visible, pixel } = glass;
  if (!field) return;
  const spacing = ARROW_SPACING * pixel;
  const path = new Path2D();
  /** @type {(axis: 0 | 1) => number[]} */
  const stations = (axis) => {
    const first = Math.ceil(Math.max(region[axis], visible[axis]) / spacing - 0.5);
    const end = Math.min(region[axis] + region[axis + 2], visible[axis] + visible[axis + 2]);
    const length = Math.ceil(end / spacing - 0.5) - first;
    return Array.from({ length }, (_, index) => (first + index + 0.5) * spacing);
  };
  for (const y of stations(1)) {
    for (const x of stations(0)) {
      const column = Math.floor(((x - region[0]) / region[2]) * field.width);
      const row = Math.floor(((y - region[1]) / region[3]) * field.height);
      const at = 4 * (row * field.width + column);
      const [across, down] = [0, 1].map((channel) => (field.data[at + channel] - 128) / 127);
      const speed = Math.hypot(across, down);
      if (speed < SLOWEST_SHOWN) continue;
      const half = (spacing * 0.42 * Math.sqrt(speed)) / speed;
      /** @type {(along: number, aside: number) => Point} */
      const point = (along, aside) => [
        x + (across * along - down * aside) * half,
        y + (down * along + across * aside) * half,
      ];
      line([point(-1, 0), point(1, 0)], path);
      line([point(0.35, 0.45), point(1, 0), point(0.35, -0.45)], path);
    }
  }
  outline(glass, path);
}

/**
 * The body that holds most of a path. Of two that hold as much, the later lies on top.
 * @param {App} app
 * @param {Point[]} path
 */
async function bodyUnder(app, path) {
  const masks = await Promise.all(bodiesOf(app.scene).map(({ where }) => maskOf(app, where)));
  const counts = masks.map((mask) => path.filter((at) => holds(mask, at)).length);
  const most = Math.max(...counts);
  return most ? counts.lastIndexOf(most) : app.bodyNumber;
}

/**
 * @param {App} app
 * @returns {Tool}
 */
export function flowTool(app) {
  const { stroke } = app.catalog.schema.$defs;
  const mode = new Signal("paint");
  const size = slider("Size", { min: "4", max: "160", value: "32" });
  const strength = slider("Strength", { min: "0.05", max: "1", step: "0.05", value: "1" });
  /** @type {ReturnType<typeof trail> | undefined} */
  let dragged;

  const flow = () => app.settingsAt([...app.body, "flow"]);
  /** @param {Json} settings */
  const save = (settings) =>
    app.set([...app.body, "flow"], same(settings, {}) ? undefined : settings);
  const isBrush = () => stroke.properties.mode.enum.includes(mode.value);
  /** @param {Path} body */
  const flows = (body) =>
    app.get([...body, "flow"]) ??
    presetOf(app.catalog, app.scene, body, "flow", app.report.value).on;
  const anyFlows = () => bodyPaths(app.scene).some(flows);

  /** @param {Point[]} path */
  function addStroke(path) {
    if (mode.value === "paint" && path.length < 2) return;
    const brush = {
      mode: mode.value,
      radius: size.input.valueAsNumber,
      strength: strength.input.valueAsNumber,
    };
    const differing = Object.entries(brush).filter(
      ([key, value]) => value !== stroke.properties[key].default,
    );
    const strokes = [...listOf(flow()?.strokes), { ...Object.fromEntries(differing), path }];
    // What the arrows showed before the first stroke stays under it.
    const showsFound = flows(app.body) && !WAYS.some((way) => flow()?.[way]);
    save(setAt(showsFound ? setAt(flow(), ["found"], true) : flow(), ["strokes"], strokes));
  }

  /**
   * @param {Point} at
   * @param {number} reach
   */
  function toggleMouth(at, reach) {
    for (const key of ["sources", "sinks"]) {
      const points = listOf(flow()?.[key]);
      const others = points.filter((point) => !isPoint(point) || distance(point, at) > reach);
      if (others.length < points.length) {
        return save(setAt(flow(), [key], others.length ? others : undefined));
      }
    }
    const rival = RIVALS.find((way) => flow()?.[way]);
    if (rival) {
      return app.notice.set(
        `The flow's ${rival} gives the whole current. Clear it to place a ${mode.value}.`,
      );
    }
    const key = `${mode.value}s`;
    save(setAt(flow(), [key], [...listOf(flow()?.[key]), at]));
  }

  /**
   * Makes a change to the body that it was drawn on.
   * @param {Point[]} path
   * @param {() => void} change
   */
  function onBodyUnder(path, change) {
    if (bodyPaths(app.scene).length < 2) return change();
    app.attempt(async () => {
      const [before, index] = [app.bodyNumber, await bodyUnder(app, path)];
      app.bodyIndex.set(index);
      change();
      if (index !== before && !app.notice.value) app.notice.set(`That is body ${index + 1}.`);
    });
  }

  const modes = choices("Brush", Object.keys(HINTS), (name) => mode.set(name));
  const hint = make("p", { className: "hint" });
  const clear = button("Clear", () => {
    const { speed } = flow();
    save(speed === undefined ? undefined : { speed });
  });
  const exporter = button("Export flow map", () =>
    app.attempt(async () => {
      const { order } = await app.survey.take(app.work.value);
      const output = { format: "png", show: "flow" };
      download(await app.service.render({ ...order, overrides: { output } }), "flow.png");
    }),
  );
  watch([app.work, app.report, app.bodyIndex, mode], () => {
    modes.show(mode.value);
    hint.textContent = HINTS[mode.value];
    size.input.disabled = strength.input.disabled = !isBrush();
    clear.disabled = !isObject(flow());
    exporter.disabled = !anyFlows() || app.isDry;
  });

  return {
    name: "flow",
    options: make(
      "div",
      { className: "options" },
      ...[modes.element, size.element, strength.element, hint, clear, exporter],
    ),
    field: () => (anyFlows() && !app.isDry ? "flow" : undefined),
    press(at, reach) {
      if (!isBrush()) return { release: () => onBodyUnder([at], () => toggleMouth(at, reach)) };
      const path = (dragged = trail(at, Math.max(4, size.input.valueAsNumber / 2)));
      return {
        move: path.add,
        release: () => onBodyUnder(path.points, () => addStroke(path.points)),
        end: () => (dragged = undefined),
      };
    },
    draw(glass) {
      const radius = size.input.valueAsNumber;
      if (dragged) drawStroke(glass, dragged.points, radius);
      drawArrows(glass);
      for (const at of listOf(flow()?.sources).filter(isPoint)) badge(glass, at, "#12894b", "+");
      for (const at of listOf(flow()?.sinks).filter(isPoint)) badge(glass, at, "#d1342b", "−");
      if (glass.cursor && isBrush()) outline(glass, circle(glass.cursor, radius));
      drawCursor(glass);
    },
  };
}

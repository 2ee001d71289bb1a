/** Places sprites, drags them, and draws the paths that they move along. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Point } from "../core/types.js" */
/** @import { Drag, Tool } from "../stage/viewport.js" */
import { isPoint, listOf, same, setAt } from "../core/json.js";
import { Signal, watch } from "../core/signal.js";
import { button, choices, find, make, option, rebuild, titleOf } from "../dom.js";
import { control, fromSchema, imagePaths } from "../panels/control.js";
import { addPictures } from "../panels/intake.js";
import { circle, distance, drawCursor, HANDLE, line, outline, trail } from "./marks.js";

const FIGURES = ["duck", "boat", "rock", "reeds", "tree", "maple", "pine", "bush"];
const SETTINGS = ["scale", "flip_x", "tint", "height", "frames", "speed", "ripples"];
const PATH_SPACING = 12;
const CHOSEN_COLOR = "#ffd23e";

/** @type {(sprite: Json) => Point[]} */
const pathOf = (sprite) => listOf(sprite?.path).filter(isPoint);

/** @type {(sprite: Json) => Point} */
const placeOf = (sprite) => pathOf(sprite)[0] ?? [sprite?.x ?? 0, sprite?.y ?? 0];

/** @type {(sprite: Json, path: Point[]) => Json} */
function withPath(sprite, path) {
  const [x, y] = path[0];
  const place = path.length > 1 ? { path } : { x, y };
  const bare = ["x", "y", "path"].reduce((rest, key) => setAt(rest, [key], undefined), sprite);
  return { image: sprite?.image, ...place, ...bare };
}

/**
 * How far a sprite goes before it is back: round a closed path, or there and back.
 * @param {Point[]} path
 */
function roundTrip(path) {
  const length = path.slice(1).reduce((sum, point, i) => sum + distance(point, path[i]), 0);
  return same(path[0], path.at(-1)) ? length : 2 * length;
}

/**
 * @param {App} app
 * @returns {Tool & {chosen: Signal<number>}}
 */
export function spriteTool(app) {
  const mode = new Signal("place");
  const chosen = new Signal(-1);
  const declared = app.catalog.schema.$defs.sprite.properties;
  const sprites = () => listOf(app.scene.sprites);
  const current = () => sprites()[chosen.value];
  const frames = () =>
    Math.ceil(
      (roundTrip(pathOf(current())) / (current()?.speed ?? declared.speed.default)) *
        app.output("fps"),
    );
  /** @type {ReturnType<typeof trail> | undefined} */
  let drawn;
  let pixel = 1;

  /** @type {(at: Point, gesture: object) => Drag} */
  function startMoving(at, gesture) {
    const sprite = current();
    const path = pathOf(sprite).length ? pathOf(sprite) : [placeOf(sprite)];
    return {
      move(to) {
        /** @type {(point: Point) => Point} */
        const shift = ([x, y]) => [x + to[0] - at[0], y + to[1] - at[1]];
        app.set(["sprites", chosen.value], withPath(sprite, path.map(shift)), gesture);
      },
    };
  }

  /** @type {(at: Point, gesture: object) => Drag} */
  function startDrawing(at, gesture) {
    const path = (drawn = trail(at, PATH_SPACING));
    return {
      move: path.add,
      release() {
        const { points } = path;
        drawn = undefined;
        if (points.length > 4 && distance(at, points[points.length - 1]) < 2 * PATH_SPACING) {
          points[points.length - 1] = at;
        }
        if (points.length > 1)
          app.set(["sprites", chosen.value], withPath(current(), points), gesture);
      },
    };
  }

  function remove() {
    if (current() !== undefined) app.set(["sprites", chosen.value], undefined);
    chosen.set(-1);
  }

  const modes = choices("A drag", ["place", "draw_path"], (name) => mode.set(name));
  const image = make("select", { ariaLabel: "Picture" });
  const adder = button("Add a picture…", () =>
    app.attempt(async () => {
      const [path] = await addPictures(app);
      if (path) image.value = path;
    }),
  );
  const remover = button("Remove", remove);
  const fitter = button("Fit the loop to the path", () => app.set(["output", "frames"], frames()));
  const hint = make("p", { className: "hint" });
  const settings = SETTINGS.map((key) =>
    control(app, key, fromSchema(declared[key]), () => ["sprites", chosen.value, key]),
  );
  find("div", "sprite-settings").append(...settings.map(({ element }) => element));

  watch([app.work, chosen, mode], () => {
    const own = imagePaths(app);
    rebuild(image, own, () => [
      ...FIGURES.map((name) => option(titleOf(name), `tarn:${name}`)),
      ...own.map((path) => option(path)),
    ]);
    modes.show(mode.value);
    remover.disabled = current() === undefined;
    fitter.hidden = !(frames() > 1.25 * app.output("frames"));
    hint.textContent = !fitter.hidden
      ? `At its speed this path takes ${frames()} frames, so it is hurried to fit the loop.`
      : mode.value === "place"
        ? "Click to place a sprite. Drag its ring to move it."
        : "Drag from a sprite's ring to draw its path. End at the start to make a round.";
    if (current() !== undefined) for (const setting of settings) setting.refresh();
  });

  return {
    name: "sprites",
    chosen,
    options: make(
      "div",
      { className: "options" },
      ...[modes.element, image, adder, remover, fitter, hint],
    ),
    remove,
    press(at) {
      const gesture = {};
      const before = app.work.value;
      const reach = Math.max(2 * HANDLE * pixel, 10);
      const hit = sprites().findLastIndex((sprite) => distance(placeOf(sprite), at) <= reach);
      if (hit < 0)
        app.set(["sprites"], [...sprites(), { image: image.value, x: at[0], y: at[1] }], gesture);
      chosen.set(hit < 0 ? sprites().length - 1 : hit);
      const drag =
        mode.value === "place"
          ? startMoving(at, gesture)
          : startDrawing(placeOf(current()), gesture);
      return {
        ...drag,
        cancel() {
          drawn = undefined;
          if (app.work.value !== before) app.work.undo();
        },
      };
    },
    draw(glass) {
      pixel = glass.pixel;
      sprites().forEach((sprite, index) => {
        const color = index === chosen.value ? CHOSEN_COLOR : undefined;
        outline(glass, line(pathOf(sprite)), color);
        outline(glass, circle(placeOf(sprite), HANDLE * pixel), color);
      });
      if (drawn) outline(glass, line(drawn.points), CHOSEN_COLOR);
      drawCursor(glass);
    },
  };
}

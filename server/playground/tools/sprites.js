/** Places sprites, drags them, and draws the paths that they move along. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Point } from "../core/types.js" */
/** @import { Tool } from "../stage/viewport.js" */
import { isPoint, listOf, parseObject, same, setAt } from "../core/json.js";
import { filesInReach } from "../core/project.js";
import { Signal, watch } from "../core/signal.js";
import { button, choices, make, option, rebuild, titleOf } from "../dom.js";
import { control, fromSchema, imagePaths } from "../panels/control.js";
import { addPictures } from "../panels/intake.js";
import {
  CHOSEN_COLOR,
  circle,
  distance,
  drawCursor,
  HANDLE,
  line,
  outline,
  trail,
} from "./marks.js";
import { Placed } from "./placed.js";

const FIGURES = ["duck", "boat", "rock", "reeds", "tree", "maple", "pine", "bush"];
const SETTINGS = ["scale", "flip_x", "tint", "height", "frames", "speed", "ripples"];
const PATH_SPACING = 12;
const ASEPRITE = /\.(json|ase|aseprite)$/i;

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

/** @type {(sprite: Json, from: Point) => (to: Point) => Json} */
function moving(sprite, from) {
  const path = pathOf(sprite).length ? pathOf(sprite) : [placeOf(sprite)];
  return (to) =>
    withPath(
      sprite,
      path.map(([x, y]) => [x + to[0] - from[0], y + to[1] - from[1]]),
    );
}

/** @type {(sprite: Json) => (to: Point) => Json} */
function drawingPath(sprite) {
  const start = placeOf(sprite);
  const path = trail(start, PATH_SPACING);
  return (to) => {
    path.add(to);
    const { points } = path;
    const closes = points.length > 4 && distance(start, to) < 2 * PATH_SPACING;
    return withPath(sprite, closes ? [...points.slice(0, -1), start] : points);
  };
}

/** @type {WeakMap<Blob, Promise<boolean>>} */
const sheets = new WeakMap();

/**
 * The JSON files that Aseprite wrote for its sheets.
 * @param {App} app
 */
async function sheetPaths(app) {
  const paths = [];
  for (const [path, blob] of filesInReach(app.work.value)) {
    if (!/\.json$/i.test(path)) continue;
    if (!sheets.has(blob))
      sheets.set(
        blob,
        blob.text().then((text) => Boolean(parseObject(text)?.frames)),
      );
    if (await sheets.get(blob)) paths.push(path);
  }
  return paths;
}

/**
 * @param {App} app
 * @returns {Tool}
 */
export function spriteTool(app) {
  const mode = new Signal("place");
  const image = make("select", { ariaLabel: "Picture" });
  const sprites = new Placed(app, {
    items: () => listOf(app.scene.sprites),
    save: (list) => app.set(["sprites"], list.length ? list : undefined),
    create: ([x, y]) => ({ image: image.value, x, y }),
    placeOf,
  });
  const { chosen } = sprites;
  const declared = app.catalog.schema.$defs.sprite.properties;
  const current = () => sprites.current;
  const frames = () =>
    Math.ceil(
      (roundTrip(pathOf(current())) / (current()?.speed ?? declared.speed.default)) *
        app.output("fps"),
    );

  /** @param {string[]} [added] of which a sheet is chosen, rather than its picture */
  async function listPictures(added = []) {
    const own = [...(await sheetPaths(app)), ...imagePaths(app)];
    const wanted = own.find((path) => added.includes(path)) ?? image.value;
    rebuild(image, own, () => [
      ...FIGURES.map((name) => option(titleOf(name), `tarn:${name}`)),
      ...own.map((path) => option(path)),
    ]);
    image.value = wanted;
    image.selectedIndex = Math.max(0, image.selectedIndex);
  }

  const modes = choices("A drag", ["place", "draw_path"], (name) => mode.set(name));
  const adder = button("Add a picture…", () =>
    app.attempt(async () => listPictures(await addPictures(app))),
  );
  const remover = button("Remove", () => sprites.remove());
  const fitter = button("Fit the loop to the path", () => app.set(["output", "frames"], frames()));
  const hint = make("p", { className: "hint" });
  const settings = SETTINGS.map((key) =>
    control(app, key, fromSchema(declared[key]), () => ["sprites", chosen.value, key]),
  );
  const panel = make("section", {}, make("h2", {}, "Sprite"), ...settings.map((s) => s.element));

  watch([app.work], () => app.attempt(listPictures));
  watch([app.work, chosen, mode], () => {
    panel.hidden = current() === undefined;
    settings[SETTINGS.indexOf("frames")].element.hidden = ASEPRITE.test(current()?.image);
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
    panel,
    signals: [chosen],
    options: make(
      "div",
      { className: "options" },
      ...[modes.element, image, adder, remover, fitter, hint],
    ),
    remove: () => sprites.remove(),
    press: (at, reach) =>
      sprites.press(at, reach, (sprite) =>
        mode.value === "place" ? moving(sprite, at) : drawingPath(sprite),
      ),
    draw(glass) {
      for (const { item, isChosen } of sprites.shown) {
        const color = isChosen ? CHOSEN_COLOR : undefined;
        outline(glass, line(pathOf(item)), color);
        outline(glass, circle(placeOf(item), HANDLE * glass.pixel), color);
      }
      drawCursor(glass);
    },
  };
}

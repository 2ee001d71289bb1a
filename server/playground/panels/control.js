/** One value of the scene: its name, its inputs, its description and a reset. */
/** @import { App } from "../core/app.js" */
/** @import { Declaration, Json, Path } from "../core/types.js" */
import { IMAGE } from "../core/files.js";
import { pointerTo, same } from "../core/json.js";
import { filesInReach, inheritedAt } from "../core/project.js";
import { iconButton, make, titleOf } from "../dom.js";
import { fieldFor } from "./fields.js";

/** @type {WeakMap<object, string[]>} */
const imagesOf = new WeakMap();
let controlCount = 0;

/** @param {App} app */
export function imagePaths({ work: { value: work } }) {
  const paths = imagesOf.get(work) ?? [...filesInReach(work).keys()].filter((p) => IMAGE.test(p));
  imagesOf.set(work, paths);
  return paths;
}

/** @type {(property: Json) => Declaration} */
export const fromSchema = (property) => ({
  type: property.enum
    ? "choice"
    : String(property.default).startsWith("#")
      ? "color"
      : property.type,
  description: property.description,
  default: property.default,
  range: [property.minimum, property.maximum],
  values: property.enum,
  unit: property["x-unit"],
});

/**
 * @param {App} app
 * @param {string} name
 * @param {Declaration} declaration
 * @param {() => Path} locate
 * @param {() => number} [speed] of the wave, if this is its length
 */
export function control(app, name, declaration, locate, speed) {
  const label = name === "fps" ? "Frame rate" : titleOf(name);
  let usual = declaration.default;
  /** @type {(declared: Declaration) => Declaration} */
  const resolve = (declared) => {
    const named = app.catalog.types[declared.type];
    return named ? resolve({ ...named, ...declared, type: named.type }) : declared;
  };
  /** @param {Json} value */
  const change = (value) => app.set(locate(), same(value, usual) ? undefined : value, element);
  const field = fieldFor(resolve(declaration), {
    label,
    change,
    resolve,
    images: () => imagePaths(app),
    whole() {
      const seconds = app.output("loop") ? app.output("frames") / app.output("fps") : 0;
      return seconds * (declaration.unit === "seconds" ? 1 : Math.abs(speed?.() ?? 0));
    },
  });
  const inherited = () => inheritedAt(app.work.value, locate());
  const reset = iconButton("reset", `Reset ${label}`, () => {
    app.set(locate(), inherited());
    element.querySelector("input")?.focus();
  });
  const id = `description-${++controlCount}`;
  for (const input of field.inputs) input.setAttribute("aria-describedby", id);
  const element = make(
    "div",
    { className: "control", onchange: () => app.work.endGesture() },
    make("span", { className: "name" }, label, make("small", {}, declaration.unit ?? "")),
    reset,
    make("span", { className: "inputs" }, ...field.inputs),
    make("p", { id, className: "hint" }, declaration.description ?? ""),
  );
  return {
    element,
    /** @param {Json} [preset] what holds where the scene is silent */
    refresh(preset = declaration.default) {
      const own = app.get(locate());
      usual = preset;
      field.show(own ?? preset);
      reset.disabled = own === undefined || same(own, inherited());
      element.dataset.pointer = pointerTo(locate());
    },
  };
}

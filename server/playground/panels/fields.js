/** The inputs for each type of parameter. */
/** @import { Declaration, Json } from "../core/types.js" */
import { listOf, setAt } from "../core/json.js";
import { make, option, rebuild, titleOf } from "../dom.js";
import { sliderScale } from "./slider.js";

/**
 * @typedef {object} Field
 * @property {HTMLElement[]} inputs
 * @property {(value: Json) => void} show
 */

/**
 * @typedef {object} Wiring
 * @property {string} label
 * @property {(value: Json) => void} change undefined resets
 * @property {(declaration: Declaration) => Declaration} resolve follows named types
 * @property {() => string[]} images
 * @property {() => number | undefined} whole see `sliderScale`
 */

/** A slider over more than this would be no use. */
const WIDEST_SLIDER = 5000;

/** @type {(declaration: Declaration, wiring: Wiring) => Field} */
function numberBox({ type }, { label, change }) {
  const box = make("input", {
    type: "number",
    ariaLabel: label,
    step: type === "integer" ? "1" : "any",
  });
  box.onchange = () => change(box.value === "" ? undefined : box.valueAsNumber);
  return { inputs: [box], show: (value) => (box.value = Number.isFinite(value) ? value : "") };
}

/** @type {(declaration: Declaration, wiring: Wiring) => Field} */
function numberField(declaration, wiring) {
  const box = numberBox(declaration, wiring);
  const { range } = declaration;
  if (!range || range[1] - range[0] > WIDEST_SLIDER) return box;
  let whole = wiring.whole();
  let scale = sliderScale(declaration, whole);
  const slider = make("input", { type: "range", ariaLabel: wiring.label });
  slider.oninput = () => wiring.change(scale.values[slider.valueAsNumber]);
  return {
    inputs: [slider, ...box.inputs],
    show(value) {
      box.show(value);
      slider.ariaValueText = String(value);
      if (whole !== wiring.whole()) {
        whole = wiring.whole();
        scale = sliderScale(declaration, whole);
      }
      slider.max = String(scale.values.length - 1);
      slider.value = String(scale.stepOf(value ?? range[1]));
    },
  };
}

/** @type {(declaration: Declaration, wiring: Wiring) => Field} */
function colorField(_, { label, change }) {
  const picker = make("input", { type: "color", ariaLabel: `${label} picker` });
  const text = make("input", { type: "text", ariaLabel: label, spellcheck: false });
  picker.oninput = () =>
    change(picker.value + (/^#.{8}$/.test(text.value) ? text.value.slice(7) : ""));
  text.onchange = () => change(text.value.trim() || undefined);
  return {
    inputs: [picker, text],
    show(value) {
      text.value = value ?? "";
      const full = text.value.replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3").match(/^#[\da-f]{6}/i);
      picker.value = full?.[0] ?? "#3a7fb8";
      picker.classList.toggle("auto", !full);
    },
  };
}

/** @type {(declaration: Declaration, wiring: Pick<Wiring, "label" | "change">) => Field} */
export function switchField(_, { label, change }) {
  const input = make("input", { type: "checkbox", role: "switch", ariaLabel: label });
  input.onchange = () => change(input.checked);
  return { inputs: [input], show: (value) => (input.checked = Boolean(value)) };
}

/** @type {(declaration: Declaration, wiring: Wiring) => Field} */
function choiceField({ values = [] }, { label, change }) {
  const select = make("select", { ariaLabel: label }, ...values.map((v) => option(titleOf(v), v)));
  select.onchange = () => change(select.value);
  return { inputs: [select], show: (value) => (select.value = value) };
}

/** @type {(declaration: Declaration, wiring: Wiring) => Field} */
function imageField(_, { label, change, images }) {
  const select = make("select", { ariaLabel: label });
  select.onchange = () => change(select.value || undefined);
  return {
    inputs: [select],
    show(value) {
      const paths = [...new Set([...images(), ...listOf(value)])];
      rebuild(select, paths, () => [option("None", ""), ...paths.map((path) => option(path))]);
      select.value = value ?? "";
    },
  };
}

/**
 * A point or a matrix is a box for each number. Longer lists are made by the tools.
 * @type {(declaration: Declaration, wiring: Wiring) => Field}
 */
function listField({ length: [least, most] = [0, Infinity], items }, wiring) {
  if (least !== most || !items) {
    const count = make("span", { className: "value" });
    return {
      inputs: [count],
      show: (value) => (count.textContent = String(listOf(value).length || "None")),
    };
  }
  /** @type {Json} */
  let shown;
  const item = wiring.resolve(items);
  const parts = Array.from({ length: least }, (_, index) =>
    (item.type === "list" ? listField : numberBox)(item, {
      ...wiring,
      label: `${wiring.label} ${least === 2 ? "xy"[index] : index + 1}`,
      change: (value) => wiring.change(setAt(shown ?? Array(least).fill(0), [index], value ?? 0)),
    }),
  );
  return {
    inputs: [make("span", { className: "numbers" }, ...parts.flatMap((part) => part.inputs))],
    show(value) {
      shown = value;
      parts.forEach((part, index) => part.show(value?.[index]));
    },
  };
}

/** @type {Record<string, (declaration: Declaration, wiring: Wiring) => Field>} */
const FIELDS = {
  number: numberField,
  integer: numberField,
  color: colorField,
  boolean: switchField,
  choice: choiceField,
  image: imageField,
};

/** @type {(declaration: Declaration, wiring: Wiring) => Field} */
export const fieldFor = (declaration, wiring) =>
  (FIELDS[declaration.type] ?? listField)(declaration, wiring);

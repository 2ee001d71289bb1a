/** Building the page. Text only ever goes in as text. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 */
export function find(tag, id) {
  const element = document.querySelector(`${tag}#${id}`);
  if (!element) throw new Error(`The page has no ${tag} called ${id}.`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @type {(text: string, onclick: () => unknown) => HTMLButtonElement} */
export const button = (text, onclick) => make("button", { type: "button", onclick }, text);

/** @type {(icon: string, label: string, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (icon, label, onclick) =>
  make("button", {
    type: "button",
    className: `icon ${icon}`,
    title: label,
    ariaLabel: label,
    onclick,
  });

/** @type {(label: string, value?: string) => HTMLOptionElement} */
export const option = (label, value = label) => make("option", { value }, label);

/** @type {(name: string) => string} */
export const titleOf = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {string[]} names
 * @param {(name: string) => void} pick
 */
export function choices(label, names, pick) {
  const buttons = names.map((name) => button(titleOf(name), () => pick(name)));
  return {
    element: make("div", { className: "choices", role: "group", ariaLabel: label }, ...buttons),
    buttons,
    /** @param {string} chosen */
    show(chosen) {
      buttons.forEach((each, index) => (each.ariaPressed = String(names[index] === chosen)));
    },
  };
}

/** @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/**
 * Builds an element's children again only if `facts` have changed, so that the focus survives.
 * @param {Element} element
 * @param {unknown} facts
 * @param {() => Node[]} build
 */
export function rebuild(element, facts, build) {
  const key = JSON.stringify(facts) ?? "";
  if (builtFrom.get(element) !== key) element.replaceChildren(...build());
  builtFrom.set(element, key);
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Blob} png */
export async function pixelsOf(png) {
  const bitmap = await createImageBitmap(png, { colorSpaceConversion: "none" });
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.drawImage(bitmap, 0, 0);
  return pen.getImageData(0, 0, bitmap.width, bitmap.height);
}

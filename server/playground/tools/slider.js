import { make } from "../dom.js";

/**
 * A setting of a tool, which is no part of the scene.
 * @param {string} label
 * @param {Partial<HTMLInputElement>} properties
 */
export function slider(label, properties) {
  const input = make("input", { type: "range", ariaLabel: label, ...properties });
  const value = make("span", { className: "value" }, input.value);
  input.oninput = () => (value.textContent = input.value);
  return { input, element: make("label", { className: "inline" }, label, input, value) };
}

/** A question with two answers. */
import { button, make } from "../dom.js";

/**
 * Escape gives the second answer, which must be the one that loses nothing.
 * @param {string} question
 * @param {string} yes
 * @param {string} no
 * @returns {Promise<boolean>}
 */
export function ask(question, yes, no) {
  const answers = [yes, no].map((answer) => button(answer, () => dialog.close(answer)));
  /** @type {HTMLDialogElement} */
  const dialog = make(
    "dialog",
    { ariaLabel: question },
    make("p", {}, question),
    make("div", { className: "row" }, ...answers),
  );
  document.body.append(dialog);
  dialog.showModal();
  answers[1].focus();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === yes);
    };
  });
}

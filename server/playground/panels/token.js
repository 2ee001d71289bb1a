import { find } from "../dom.js";

/**
 * @param {boolean} wasWrong
 * @returns {Promise<string>}
 */
export function askForToken(wasWrong) {
  const dialog = find("dialog", "login");
  const input = find("input", "token");
  find("p", "token-wrong").hidden = !wasWrong;
  input.value = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => dialog.showModal();
    find("form", "token-form").onsubmit = (event) => {
      event.preventDefault();
      dialog.onclose = null;
      dialog.close();
      resolve(input.value.trim());
    };
  });
}

/** Says what is wrong, and leads to the line and the control at fault. */
/** @import { App } from "../core/app.js" */
import { SCENE_NAME } from "../core/service.js";
import { watch } from "../core/signal.js";
import { button, find, make } from "../dom.js";
import { openFiles } from "./intake.js";

/**
 * The innermost control that holds the value at `pointer`.
 * @param {string} pointer
 */
const controlAt = (pointer) =>
  [...document.querySelectorAll("div")].findLast(
    (each) =>
      each.dataset.pointer &&
      `${pointer}/`.startsWith(`${each.dataset.pointer}/`) &&
      !each.closest("dialog"),
  );

/** @param {HTMLElement} control */
function reveal(control) {
  for (const details of document.querySelectorAll("details")) {
    if (details.contains(control)) details.open = true;
  }
  control.scrollIntoView({ block: "center" });
  /** @type {HTMLElement | null} */ (control.querySelector("input, select"))?.focus();
}

/** @param {string[]} paths */
const describeMissing = (paths) => [
  make(
    "p",
    {},
    `${paths.length > 1 ? "These files are" : "This file is"} missing. Drop ${paths.length > 1 ? "them" : "it"} here, or open the whole folder.`,
  ),
  make("ul", {}, ...paths.map((path) => make("li", {}, path))),
];

/**
 * @param {App} app
 * @param {{faultyLine: () => number | undefined, goTo: (line: number) => void}} editor
 * @param {() => void} retry
 */
export function showProblems(app, editor, retry) {
  const banner = find("div", "problem");
  watch([app.problem], () => {
    const problem = app.problem.value;
    document.querySelector(".faulty[data-pointer]")?.classList.remove("faulty");
    banner.hidden = !problem;
    if (!problem) return;
    const { file = SCENE_NAME, pointer, missing } = problem;
    const line = editor.faultyLine();
    const control = pointer && file === SCENE_NAME ? controlAt(pointer) : undefined;
    control?.classList.add("faulty");
    const place =
      file === SCENE_NAME ? "" : `${file}${problem.line ? `, line ${problem.line}` : ""}: `;
    const actions = [
      missing.length > 0 && button("Add files…", () => openFiles(app)),
      line && button(`Go to line ${line}`, () => editor.goTo(line)),
      control && button("Show the control", () => reveal(control)),
      app.work.past.length > 0 && button("Undo", () => app.work.undo()),
      !line && !missing.length && button("Try again", retry),
    ];
    banner.replaceChildren(
      ...(missing.length ? describeMissing(missing) : [make("p", {}, place + problem.message)]),
      make("div", { className: "row" }, ...actions.filter((action) => action instanceof Node)),
    );
  });
}

/** The scene as text. A clear text area lies over a coloured copy of itself. */
/** @import { App } from "../core/app.js" */
import { lineAt, TOKEN } from "../core/json.js";
import { textOf } from "../core/project.js";
import { SCENE_NAME } from "../core/service.js";
import { watch } from "../core/signal.js";
import { find, make } from "../dom.js";

/** Longer lines hold paths or data, and colouring them would only be slow. */
const LONGEST_COLORED = 400;
/** Typing is undone in bursts. */
const PAUSE_MILLISECONDS = 1000;

/** @param {string} text */
function colored(text) {
  const line = make("div");
  let end = 0;
  for (const match of text.length > LONGEST_COLORED ? [] : text.matchAll(TOKEN)) {
    const { 0: token, 1: string, 2: colon, index } = match;
    if (/^[{}[\],]/.test(token)) continue;
    const className = colon ? "key" : string ? "string" : "literal";
    line.append(text.slice(end, index), make("span", { className }, string ?? token));
    end = index + (string ?? token).length;
  }
  line.append(text.slice(end) || (text ? "" : " "));
  return line;
}

/** @param {App} app */
export function showEditor(app) {
  const area = find("textarea", "scene");
  const copy = find("div", "scene-copy");
  /** @type {string[]} */
  let lines = [];
  let isTyping = false;
  let typedAt = 0;

  function paint() {
    const next = area.value.split("\n");
    const kept = [...copy.children];
    copy.replaceChildren(...next.map((text, i) => (text === lines[i] ? kept[i] : colored(text))));
    lines = next;
  }

  /** The line of the present problem, if it is in the scene. */
  function faultyLine() {
    const { pointer, file = SCENE_NAME, line } = app.problem.value ?? {};
    if (file !== SCENE_NAME) return undefined;
    if (app.draft !== undefined) return line && Math.min(line, lines.length);
    return pointer ? lineAt(area.value, pointer) : undefined;
  }

  area.oninput = () => {
    if (performance.now() - typedAt > PAUSE_MILLISECONDS) app.work.endGesture();
    typedAt = performance.now();
    isTyping = true;
    app.type(area.value, area);
    isTyping = false;
    paint();
  };
  area.onblur = () => app.work.endGesture();
  watch([app.work], () => {
    if (isTyping) return;
    area.value = textOf(app.work.value);
    paint();
  });
  watch([app.problem], () => {
    copy.querySelector(".faulty")?.classList.remove("faulty");
    const line = copy.children[(faultyLine() ?? 0) - 1];
    line?.classList.add("faulty");
    area.ariaInvalid = String(Boolean(line));
  });

  return {
    faultyLine,
    /** @param {number} line */
    goTo(line) {
      const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
      area.focus({ preventScroll: true });
      area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
      copy.children[line - 1]?.scrollIntoView({ block: "center" });
    },
  };
}

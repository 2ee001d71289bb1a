/** Puts the page together. docs/playground.md describes it. */
/** @import { Tool } from "./stage/viewport.js" */
import { App } from "./core/app.js";
import { History } from "./core/history.js";
import { Saved } from "./core/saved.js";
import { Problem, Service } from "./core/service.js";
import { watch } from "./core/signal.js";
import { choices, find, make } from "./dom.js";
import { showEditor } from "./panels/editor.js";
import { showBodies, showEffects, showOutput } from "./panels/effects.js";
import { offerExport } from "./panels/export.js";
import { acceptHandover } from "./panels/handover.js";
import { acceptFiles } from "./panels/intake.js";
import { showMap } from "./panels/map.js";
import { showProblems } from "./panels/problem.js";
import { showStyles } from "./panels/styles.js";
import { firstWork, showProjects } from "./panels/projects.js";
import { askForToken } from "./panels/token.js";
import { listenToInput } from "./stage/input.js";
import { Player } from "./stage/player.js";
import { Preview } from "./stage/preview.js";
import { Viewport } from "./stage/viewport.js";
import { flowTool } from "./tools/flow.js";
import { lampTool } from "./tools/lamps.js";
import { spriteTool } from "./tools/sprites.js";
import { waterTool } from "./tools/water.js";

/** @param {App} app */
function showStage(app) {
  const hint =
    "Drop a map's folder, its files or a zip anywhere. Drag to look around, and scroll to zoom.";
  const options = make("div", { className: "options" }, make("p", { className: "hint" }, hint));
  const water = waterTool(app);
  /** @type {Tool[]} */
  const tools = [{ name: "look", options }, water, flowTool(app), spriteTool(app), lampTool(app)];
  const viewport = new Viewport(tools[0]);
  const names = tools.map(({ name }) => name);
  const picker = choices("Tool", names, (name) => viewport.tool.set(tools[names.indexOf(name)]));
  find("div", "tools").append(picker.element);
  watch([app.addsBody], () => app.addsBody.value && viewport.tool.set(water));
  watch([app.work], () => {
    app.notice.set("");
    for (const part of [find("aside", "controls"), find("div", "tool-options"), viewport.element]) {
      part.inert = app.draft !== undefined;
    }
  });
  watch([app.notice, app.report], () => {
    const isMissed = app.isDry && app.report.value?.water.length;
    find("span", "notice").textContent =
      app.notice.value || (isMissed ? "No water here. Point it out with the Water tool." : "");
  });
  watch([viewport.tool], () => {
    if (viewport.tool.value !== water) app.addsBody.set(false);
    picker.show(viewport.tool.value.name);
    viewport.element.dataset.tool = viewport.tool.value.name;
    find("div", "tool-options").replaceChildren(viewport.tool.value.options);
    for (const { panel } of tools) panel?.remove();
    if (viewport.tool.value.panel) find("aside", "controls").prepend(viewport.tool.value.panel);
  });
  const signals = tools.flatMap((tool) => tool.signals ?? []);
  watch([app.work, app.bodyIndex, ...signals], () => viewport.draw());
  listenToInput(viewport);
  return { viewport, tools };
}

/**
 * @param {App} app
 * @param {Record<string, () => void>} keys
 */
function listenToShortcuts(app, keys) {
  window.onkeydown = (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const key = event.key.toLowerCase();
    if (target.closest("dialog, [type=text], [type=number]") || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key === "y" || (key === "z" && event.shiftKey)) app.work.redo();
      else if (key === "z") app.work.undo();
      else return;
    } else {
      const owners = key === " " ? "textarea, select, button, input, summary" : "textarea, select";
      if (!keys[key] || target.matches(owners)) return;
      keys[key]();
    }
    event.preventDefault();
  };
  // Or else Space would click it again, rather than pause.
  window.onclick = ({ detail, target }) => {
    const isButton =
      target instanceof HTMLElement && target.matches("button, summary, [type=checkbox]");
    if (detail && isButton && !target.closest("dialog")) target.blur();
  };
}

async function start() {
  const service = new Service(askForToken);
  const [catalog, saved] = await Promise.all([
    service.catalog(),
    Saved.open().catch(() => undefined),
  ]);
  const work = await saved?.load().catch(() => undefined);
  const app = new App(service, catalog, work ?? new History(firstWork()));
  for (const part of [
    showMap,
    showStyles,
    showBodies,
    showEffects,
    showOutput,
    acceptFiles,
    acceptHandover,
    offerExport,
  ]) {
    part(app);
  }
  showProjects(app, saved);
  const { viewport, tools } = showStage(app);
  const player = new Player(app);
  const preview = new Preview(app, player, viewport);
  showProblems(app, showEditor(app), () => preview.refresh());
  listenToShortcuts(app, {
    ...Object.fromEntries(tools.map((tool, i) => [i + 1, () => viewport.tool.set(tool)])),
    " ": () => player.toggle(),
    ",": () => player.step(-1),
    ".": () => player.step(1),
    "+": () => viewport.zoomBy(1),
    "=": () => viewport.zoomBy(1),
    "-": () => viewport.zoomBy(-1),
    0: () => viewport.fit(),
  });
}

start().catch((error) => {
  const banner = find("div", "problem");
  banner.replaceChildren(make("p", {}, Problem.from(error).message));
  banner.hidden = false;
});

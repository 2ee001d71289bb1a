/** Undo, keeping the work, and the menu of the projects that are kept. */
/** @import { App } from "../core/app.js" */
/** @import { Saved } from "../core/saved.js" */
/** @import { Project, Work } from "../core/types.js" */
import { openPath, switchProject } from "../core/drop.js";
import { isExample } from "../core/examples.js";
import { emptyProject, withSketch } from "../core/project.js";
import { Signal, watch } from "../core/signal.js";
import { find, make, option, rebuild } from "../dom.js";
import { ask } from "./question.js";

/** @type {() => Work} */
export const firstWork = () => withSketch({ ...emptyProject(), others: [] });

/** @type {(project: Project) => string} */
const titleOf = ({ name, open }) => name || open.path;

/**
 * Writes one state at a time, and always ends on the newest. Until that is written, the browser
 * asks before it leaves the page.
 * @param {App} app
 * @param {Saved | undefined} saved
 */
function keepWork(app, saved) {
  const warning = find("span", "unsaved");
  const keeping = { work: app.work.value, done: Promise.resolve() };
  async function write() {
    if (!saved || keeping.work === app.work.value) return;
    const work = app.work.value;
    try {
      await saved.save(app.work);
      keeping.work = work;
      warning.hidden = true;
    } catch {
      warning.hidden = false;
    }
  }
  warning.hidden = Boolean(saved);
  watch([app.work], () => (keeping.done = keeping.done.then(write)));
  window.onbeforeunload = (event) => {
    if (keeping.work !== app.work.value) event.preventDefault();
  };
  return keeping;
}

/**
 * @param {App} app
 * @param {Saved | undefined} saved
 */
export function showProjects(app, saved) {
  const [undo, redo] = [find("button", "undo"), find("button", "redo")];
  const select = find("select", "project");
  const close = find("button", "close-project");
  const keeping = keepWork(app, saved);
  const slots = new Signal(/** @type {{id: string, name: string, time: number}[]} */ ([]));
  const listSlots = async () =>
    slots.set((await saved?.others())?.map(({ id, name, time }) => ({ id, name, time })) ?? []);

  /** @param {string} id */
  async function showSlot(id) {
    await keeping.done;
    if (keeping.work !== app.work.value)
      throw new Error("This tab's work is not kept. Save it first.");
    const history = await saved?.load(id);
    if (history) {
      keeping.work = history.value;
      app.work.restore(history);
    }
    await listSlots();
  }

  async function closeProject() {
    const question = `Close ${titleOf(app.work.value)}, and forget its files and settings?`;
    if (!(await ask(question, "Forget it", "Keep it"))) return;
    const [next = firstWork(), ...others] = app.work.value.others;
    app.work.record({ ...next, others });
  }

  undo.onclick = () => app.work.undo();
  redo.onclick = () => app.work.redo();
  close.onclick = closeProject;
  find("button", "example").onclick = () => {
    const work = app.work.value;
    const kept = Object.keys(work.scenes).find((path) => isExample(work.scenes[path]));
    app.work.record(kept ? openPath(work, kept) : withSketch(work));
  };
  select.onchange = () => {
    const index = select.selectedIndex - 1;
    if (index < app.work.value.others.length) app.work.record(switchProject(app.work.value, index));
    else app.attempt(() => showSlot(select.value));
  };
  watch([app.work, slots], () => {
    undo.disabled = !app.work.past.length;
    redo.disabled = !app.work.future.length;
    const titles = [app.work.value, ...app.work.value.others].map(titleOf);
    const tabs = slots.value.map(({ id, name, time }) => [
      `${name}, ${new Date(time).toLocaleString()}`,
      id,
    ]);
    rebuild(select, [titles, tabs], () => [
      ...titles.map((title) => option(title)),
      make(
        "optgroup",
        { label: "From other tabs", hidden: !tabs.length },
        ...tabs.map(([label, id]) => option(label, id)),
      ),
    ]);
    select.selectedIndex = 0;
  });
  select.onpointerenter = select.onfocus = listSlots;
  listSlots();
}

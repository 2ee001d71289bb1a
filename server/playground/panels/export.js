/** Downloads, and the commands that give the same bytes. */
/** @import { App } from "../core/app.js" */
import { COMMANDS } from "../core/commands.js";
import { Problem } from "../core/service.js";
import { Signal, watch } from "../core/signal.js";
import { button, choices, download, find } from "../dom.js";
import { control, fromSchema } from "./control.js";
import { documentsOf, listFilesToSave } from "./save.js";

/** @type {Record<string, [label: string, extension: string]>} */
const FORMATS = {
  apng: ["APNG", "png"],
  png: ["Still", "png"],
  gif: ["GIF", "gif"],
  webp: ["WebP", "webp"],
  webm: ["Video", "webm"],
  sheet: ["Sprite sheet", "zip"],
  frames: ["Frames", "zip"],
};

/** What the formats that have a quality do without one. WebP is then lossless. */
const USUAL_QUALITY = new Map([
  ["webm", 52],
  ["webp", undefined],
]);

const TARGETS = { godot: "Godot", love: "LÖVE", web: "Web", tiled: "Tiled" };

/** @param {App} app */
export function offerExport(app) {
  const dialog = find("dialog", "export");
  const command = find("textarea", "command");
  const note = find("p", "export-note");
  const save = find("button", "download");
  const tool = new Signal(Object.keys(COMMANDS)[0]);
  function fileName() {
    const taken = new Set([...app.work.value.files.keys()].map((path) => path.toLowerCase()));
    let name = `${app.output("name")}.${FORMATS[app.output("format")]?.[1] ?? "png"}`;
    // curl would write over a tileset of the same name.
    while (taken.has(name.toLowerCase())) name = `rendered-${name}`;
    return name;
  }
  /** @param {unknown} error */
  const complain = (error) => (note.textContent = Problem.from(error).message);

  const formats = choices("Format", Object.keys(FORMATS), (name) =>
    app.set(["output", "format"], name),
  );
  Object.values(FORMATS).forEach(([label], index) => (formats.buttons[index].textContent = label));
  const tools = choices("Command", Object.keys(COMMANDS), (name) => tool.set(name));
  Object.keys(COMMANDS).forEach((label, index) => (tools.buttons[index].textContent = label));
  const declared = fromSchema(app.catalog.schema.$defs.output.properties.quality);
  const quality = control(app, "quality", declared, () => ["output", "quality"]);
  find("div", "formats").append(formats.element, quality.element);
  find("div", "commands").append(tools.element);

  async function refresh() {
    if (!dialog.open) return;
    const work = app.work.value;
    formats.show(app.output("format"));
    quality.element.hidden = !USUAL_QUALITY.has(app.output("format"));
    quality.refresh(USUAL_QUALITY.get(app.output("format")));
    tools.show(tool.value);
    save.textContent = `Download ${fileName()}`;
    note.textContent = command.value = "";
    listFilesToSave(app);
    const order = await app.request();
    if (work !== app.work.value) return;
    listFilesToSave(app, order.files);
    const files = new Map(order.files);
    if (!documentsOf(work).has(app.projectPath)) files.delete(app.projectPath);
    command.value = COMMANDS[tool.value]({
      order: { ...order, files },
      output: fileName(),
      server: new URL(".", location.href).href,
      needsToken: app.service.token !== null,
    });
  }

  watch([app.work, tool], () => refresh().catch(complain));
  find("button", "open-export").onclick = () => {
    dialog.showModal();
    refresh().catch(complain);
  };
  /**
   * @param {string} name
   * @param {string} [target] of an export
   */
  async function fetchAndSave(name, target) {
    note.textContent = target ? "Exporting…" : "Rendering…";
    try {
      const used = await app.request();
      // A copy of the map also needs the tilesets that it does not draw from.
      const order =
        target === "tiled"
          ? { ...used, files: new Map([...app.work.value.files, ...used.files]) }
          : used;
      download(
        await (target ? app.service.export(order, target) : app.service.render(order)),
        name,
      );
      note.textContent = "";
    } catch (error) {
      complain(error);
    }
  }
  save.onclick = () => fetchAndSave(fileName());
  find("div", "targets").append(
    ...Object.entries(TARGETS).map(([target, label]) =>
      button(label, () => fetchAndSave(`${app.output("name")}-${target}.zip`, target)),
    ),
  );
  find("button", "copy").onclick = () => {
    command.select();
    // The clipboard API is missing on plain HTTP, which is what tarn speaks.
    note.textContent = document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy.";
  };
}

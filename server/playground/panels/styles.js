/** The styles, each as a thumbnail of the open map's own water. */
/** @import { App } from "../core/app.js" */
/** @import { Json, Report } from "../core/types.js" */
import { exampleFor, isExample } from "../core/examples.js";
import { watch } from "../core/signal.js";
import { choices, find, make, pixelsOf } from "../dom.js";
import { cropToWater } from "./crop.js";

const [WIDTH, HEIGHT] = [126, 84];
const LARGEST_MASK = 256;
/** The picture goes first. */
const REST_MILLISECONDS = 600;

/**
 * A thumbnail shows its style untuned, so moving a slider renders none of them again.
 * @param {App} app
 * @param {Report} report
 * @param {Map<string, HTMLCanvasElement>} canvases by style
 * @param {AbortSignal} signal
 */
async function drawThumbnails(app, report, canvases, signal) {
  const { where } = report.water[app.bodyNumber] ?? {};
  /** @type {(style: string, output: Json) => Promise<ImageData>} */
  async function render(style, output) {
    const water = [{ style, where: where ?? undefined }];
    const overrides = { water, light: false, output: { format: "png", ...output } };
    const pixels = await pixelsOf(await app.service.render(await app.request(overrides, signal)));
    signal.throwIfAborted();
    return pixels;
  }
  const mask = await render("auto", { show: "mask", max_size: LARGEST_MASK });
  const region = cropToWater(mask, report.size, [WIDTH, HEIGHT]);
  for (const [style, canvas] of canvases) {
    const pixels = await render(style, { region });
    Object.assign(canvas, { width: pixels.width, height: pixels.height });
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  }
}

/**
 * @param {App} app
 * @param {Map<string, HTMLCanvasElement>} canvases
 */
function keepThumbnails(app, canvases) {
  const list = find("div", "styles");
  let drawing = new AbortController();
  /** @type {{key?: string, files?: unknown}} */
  let drawn = {};
  watch([app.report, app.bodyIndex, app.problem], () => {
    const report = app.report.value;
    const { files } = app.work.value;
    const key = JSON.stringify([report?.scene.tilemap, report?.water[app.bodyNumber]?.where]);
    if (app.problem.value || !report || (drawn.key === key && drawn.files === files)) return;
    drawn = { key, files };
    drawing.abort();
    const { signal } = (drawing = new AbortController());
    list.ariaBusy = "true";
    setTimeout(async () => {
      if (signal.aborted) return;
      // The picture reports the failure, and the thumbnails are tried again once that is mended.
      await drawThumbnails(app, report, canvases, signal).catch(() => {
        if (signal.aborted) return;
        drawn = {};
        for (const canvas of canvases.values()) canvas.getContext("2d")?.reset();
      });
      if (!signal.aborted) list.ariaBusy = "false";
    }, REST_MILLISECONDS);
  });
}

/** @param {App} app */
export function showStyles(app) {
  const { styles } = app.catalog;
  const names = Object.keys(styles);
  const picker = choices("Style", names, (style) =>
    isExample(app.scene) ? app.edit(exampleFor(style)) : app.set([...app.body, "style"], style),
  );
  const canvases = new Map(names.map((name) => [name, make("canvas")]));
  [...canvases].forEach(([name, canvas], index) => {
    picker.buttons[index].title = styles[name].description;
    picker.buttons[index].prepend(canvas);
  });
  find("div", "styles").append(picker.element);
  keepThumbnails(app, canvases);
  watch([app.work, app.bodyIndex, app.report], () => {
    picker.show(app.style);
    find("p", "style-description").textContent = styles[app.style]?.description ?? "";
  });
}

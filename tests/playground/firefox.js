/** What driving a stock Firefox takes beyond Playwright's own calls: see chromium.js. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { firefox } from "playwright-core";

export const COMMAND = process.env.FIREFOX || "firefox-esr";

/** Playwright's own profile turns off updates and reports. With no name resolved, nothing leaves. */
export const launch = (executablePath, args) =>
  firefox.launch({
    channel: "moz-firefox",
    executablePath,
    args,
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" }, // or its server cannot be changed
    firefoxUserPrefs: {
      "services.settings.server": "data:,#remote-settings-dummy/v1",
      "network.proxy.type": 0,
      "network.dns.disabled": true,
      "webgl.force-enabled": true, // with no GPU
      "dom.w3c_touch_events.enabled": 1,
      "browser.download.alwaysOpenPanel": false,
      "browser.download.viewableInternally.enabledTypes": "",
    },
  });

/** WebDriver BiDi cannot emulate a media query. */
export async function newContext(browser, options) {
  const context = await browser.newContext(options);
  if (options.reducedMotion !== "reduce") return context;
  await context.addInitScript(() => {
    const match = matchMedia.bind(window);
    window.matchMedia = (query) => match(query.includes("reduced-motion") ? "all" : query);
  });
  return context;
}

/** Playwright has no public way to the BiDi session, and its version is pinned. */
const sessionOf = (page) => page._connection.toImpl(page).delegate._session;

function send(page, method, parameters) {
  const session = sessionOf(page);
  return session.send(method, { context: session.sessionId, ...parameters });
}

/** Firefox refuses a folder from BiDi, so a zip of its contents takes its place. */
function zipIfFolder(page, path) {
  if (!statSync(path).isDirectory()) return path;
  const zip = join(mkdtempSync(join(tmpdir(), "tarn-")), `${basename(path)}.zip`);
  page.once("close", () => rmSync(dirname(zip), { recursive: true }));
  execFileSync("zip", ["-qr", zip, "."], { cwd: path });
  return zip;
}

/** BiDi cannot drag from outside, so the files come through an input. */
export async function drop(page, paths) {
  const files = paths.map((path) => zipIfFolder(page, path));
  const { result } = await send(page, "script.evaluate", {
    expression: `window.dropped = Object.assign(document.createElement("input"), { type: "file", multiple: true })`,
    target: { context: sessionOf(page).sessionId },
    awaitPromise: false,
  });
  await send(page, "input.setFiles", { element: { sharedId: result.sharedId }, files });
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    for (const file of window.dropped.files) dataTransfer.items.add(file);
    for (const type of ["dragenter", "dragover", "drop"]) {
      const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
      document.body.dispatchEvent(event);
    }
  });
}

/** Playwright overlooks a download that is no navigation. */
export async function nextDownload(page) {
  const signal = AbortSignal.timeout(90_000);
  const [{ filepath }] = await once(sessionOf(page), "browsingContext.downloadEnd", { signal });
  return filepath;
}

export function touch(page, moments) {
  const pause = { type: "pause" };
  const actions = moments.at(-1).map((_, finger) => ({
    type: "pointer",
    id: `finger ${finger}`,
    parameters: { pointerType: "touch" },
    actions: moments
      .flatMap(({ [finger]: at }, index) => [
        at ? { type: "pointerMove", x: Math.round(at[0]), y: Math.round(at[1]) } : pause,
        at && !moments[index - 1]?.[finger] ? { type: "pointerDown", button: 0 } : pause,
      ])
      .concat({ type: "pointerUp", button: 0 }),
  }));
  return send(page, "input.performActions", { actions });
}

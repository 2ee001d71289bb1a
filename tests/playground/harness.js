/** A real service and a real headless browser: Chromium, or the one that TEST_BROWSER names. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const BROWSER = process.env.TEST_BROWSER || "chromium";
const driver = await import(`./${BROWSER}.js`);
export const PROGRAM = resolve(process.env.TARN_PROGRAM ?? "build/tarn");
const PATIENCE = 90_000;
const ENVIRONMENT = { ...process.env, TARN_DEVICE: "cpu" };

export const tarn = (words, options) =>
  execFileSync(PROGRAM, words, { env: ENVIRONMENT, stdio: "pipe", maxBuffer: 1e9, ...options });

export async function serve(words = [], variables = {}) {
  const child = spawn(PROGRAM, ["serve", "--listen", "127.0.0.1:0", "--workers", "1", ...words], {
    env: { ...ENVIRONMENT, ...variables },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  let log = "";
  const address = await new Promise((found, failed) => {
    child.stderr.on("data", (text) => {
      const match = (log += text).match(/127\.0\.0\.1:\d+/);
      if (match) found(match[0]);
    });
    exited.then(() => failed(new Error(log)));
  });
  return { url: `http://${address}/`, stop: () => child.kill("SIGKILL") && exited };
}

export function launch(...flags) {
  const path = execFileSync("sh", ["-c", 'command -v "$0"', driver.COMMAND]);
  return driver.launch(path.toString().trim(), flags);
}

/** A folder that is removed after the test. */
export function folderOf(test, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tarn-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** The page as a user works it. A script error or a breach of the policy fails the test. */
export async function visit(test, browser, service, options = {}) {
  const context = await driver.newContext(browser, {
    viewport: { width: 1440, height: 900 },
    ...options,
  });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "console",
    (line) => /Security Policy|Trusted/.test(line.text()) && faults.push(line.text()),
  );
  page.on("request", (request) => {
    if (
      !request
        .url()
        .replace(/^blob:/, "")
        .startsWith(service.url)
    )
      faults.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(service.url);

  const user = {
    page,
    faults,
    click: (name) => page.getByRole("button", { name, exact: true }).click(),
    scene: async () => JSON.parse(await page.locator("#scene").inputValue()),
    type: (scene) =>
      page
        .locator("#scene")
        .fill(typeof scene === "string" ? scene : JSON.stringify(scene, null, 1)),
    /** `null` expects any state. */
    async settle(expected = "playing") {
      await page.locator("body[data-state]:not([data-state=working])").waitFor();
      const state = await page.locator("body").getAttribute("data-state");
      assert.equal(state, expected ?? state, await page.locator("#problem").textContent());
    },
    /** Waits for the work to change, which files do only once they have been read. */
    async changing(action) {
      await page.evaluate(() => delete document.body.dataset.state);
      await action();
      await page.locator("body[data-state]").waitFor();
    },
    choose: (name, paths) =>
      user.changing(async () => {
        const [chooser] = await Promise.all([page.waitForEvent("filechooser"), user.click(name)]);
        await chooser.setFiles(paths);
      }),
    /** For a drop that may change nothing. */
    startDrop: (files) => driver.drop(page, files),
    drop: (files) => user.changing(() => user.startDrop(files)),
    /** Each moment lists the fingers' places on the page. All lift after the last. */
    touch: (...moments) => driver.touch(page, moments),
    /** Through points of the map, by finger if the page `hasTouch`. One point is a click. */
    async drag(...points) {
      const box = await page.evaluate(() => {
        const picture = document.querySelector("#picture"); // each still is a new element
        const { x, y, width } = picture.getBoundingClientRect();
        return { x, y, zoom: width / picture.naturalWidth };
      });
      const places = points.map(([x, y]) => [
        box.x + (x + 0.5) * box.zoom,
        box.y + (y + 0.5) * box.zoom,
      ]);
      if (options.hasTouch) return user.touch(...places.map((place) => [place]));
      for (const [index, place] of places.entries()) {
        await page.mouse.move(...place, { steps: index ? 8 : 1 });
        if (!index) await page.mouse.down();
      }
      await page.mouse.up();
    },
    async download(name) {
      const [path] = await Promise.all([driver.nextDownload(page), user.click(name)]);
      return readFileSync(path);
    },
    /** The RGBA of what is on show; of an animation, its first frame. */
    shown: async () =>
      Buffer.from(
        await page.locator("#picture").evaluate((img) => {
          const pen = new OffscreenCanvas(img.naturalWidth, img.naturalHeight).getContext("2d");
          pen.drawImage(img, 0, 0);
          const { data } = pen.getImageData(0, 0, img.naturalWidth, img.naturalHeight);
          return Array.from(data, (byte) => String.fromCharCode(byte)).join("");
        }),
        "latin1",
      ),
  };
  return user;
}

/** Every frame's RGBA, one after another, as an independent decoder reads them. */
export function decode(input) {
  const script = 'f=$(mktemp); cat >"$f"; ffmpeg -v error -i "$f" $0; rm "$f"'; // APNG needs seeking
  return execFileSync("sh", ["-c", script, "-vsync 0 -f rawvideo -pix_fmt rgba -"], {
    input,
    maxBuffer: 1e9,
  });
}

/** What driving Chromium takes beyond Playwright's own calls. firefox.js has the same functions. */
import { chromium } from "playwright-core";

export const COMMAND = process.env.CHROMIUM || "chromium";

/** Playwright's own flags turn off updates and reports. With no name resolved, nothing leaves. */
export const launch = (executablePath, flags) =>
  chromium.launch({
    executablePath,
    args: [
      "--enable-unsafe-swiftshader", // WebGL with no GPU
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...flags,
    ],
  });

export const newContext = (browser, options) => browser.newContext(options);

export async function drop(page, files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 400, data });
  }
}

/** The path of the next download. */
export const nextDownload = async (page) => (await page.waitForEvent("download")).path();

/** Each moment lists where the fingers are. A finger lands when it is first listed. */
export async function touch(page, moments) {
  const session = await page.context().newCDPSession(page);
  for (const [index, fingers] of moments.entries()) {
    await session.send("Input.dispatchTouchEvent", {
      type: fingers.length === moments[index - 1]?.length ? "touchMove" : "touchStart",
      touchPoints: fingers.map(([x, y], id) => ({ x, y, id })),
    });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

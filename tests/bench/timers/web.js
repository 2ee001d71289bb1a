/** Plays an export's demo in the browser named. Prints a frame's seconds on the clock and on the CPU. */
import { launch } from "../../playground/harness.js";
import { openDemo, openSite } from "../../playground/site.js";

const FRAMES = 240;
const [command, folder] = process.argv.slice(2);
process.env.CHROMIUM = command;
const browser = await launch("--disable-frame-rate-limit", "--disable-gpu-vsync");
const session = await browser.newBrowserCDPSession();
const { page, close } = await openSite(browser, folder, {
  viewport: { width: 1920, height: 1080 },
});

/** Gives the time afterwards, on the clock and on the CPU. */
async function play(frames) {
  await page.evaluate(async (frames) => {
    while (frames--) await new Promise(requestAnimationFrame);
    document.querySelector("canvas").toDataURL(); // waits for the frames that are still queued
  }, frames);
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return [performance.now() / 1000, processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0)];
}

await openDemo(page);
const [start, end] = [await play(10), await play(FRAMES)];
console.log("frame", ...end.map((seconds, index) => String((seconds - start[index]) / FRAMES)));
await close();
await browser.close();

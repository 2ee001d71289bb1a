/** Prints, as JSON, the answers of a folder's plays; or, given a time, a picture of its demo. */
import assert from "node:assert/strict";
import { launch } from "../../playground/harness.js";
import { openDemo, openSite } from "../../playground/site.js";

async function photograph(page, seconds) {
  await openDemo(page, `?time=${seconds}`);
  const clip = { ...(await page.locator("main").boundingBox()), x: 0, y: 0 };
  const picture = await page.screenshot({ clip, style: "html { background: black }" });
  return picture.toString("base64");
}

const perform = (page) => page.evaluate(async () => (await import("/plays.js")).perform());

const [folder, seconds] = process.argv.slice(2);
const browser = await launch();
const { page, faults, close } = await openSite(browser, folder);
try {
  console.log(JSON.stringify(await (seconds ? photograph(page, seconds) : perform(page))));
  assert.deepEqual(faults, []);
} finally {
  await close();
  await browser.close();
}

/** The styles, the list of effects, the banner and the layout. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameBytes, open, PLUGINS, POND, render, still } from "./fixtures.js";

const switchOf = (user, name) => user.page.getByRole("switch", { name, exact: true });

test("each style's thumbnail is the open map's water in that style", async (t) => {
  const rows = ["............", "............", "..........~~", "..........~~"];
  const scene = { ...POND, tilemap: { rows }, output: undefined };
  const user = await open(t, scene);
  await user.page.locator("#styles[aria-busy=false]").waitFor();
  for (const style of ["toon", "lava"]) {
    const canvas = user.page.locator("#styles button", { hasText: style }).locator("canvas");
    const pixels = await canvas.evaluate((each) => [
      ...each.getContext("2d").getImageData(0, 0, each.width, each.height).data,
    ]);
    const output = { region: [384 - 126, 128 - 84, 126, 84] };
    assertSameBytes(Buffer.from(pixels), still({ ...scene, water: { style }, output }));
  }
});

test("the effects in use come first, and light and sky stand apart", async (t) => {
  const user = await open(t, POND);
  const names = (id) => user.page.locator(`#${id} summary:visible`).allTextContents();
  assert.deepEqual(await names("scene-effects"), ["Light", "Sky"]);
  const first = await names("effects");
  assert.ok(first.includes("Glints") && !first.includes("Sky") && !first.includes("Rain"));
  assert.deepEqual(await names("more-effects"), []);
  await user.page.getByText("More effects").click();
  await user.page.getByLabel("Find an effect").fill("duckw");
  assert.deepEqual(await names("more-effects"), ["Duckweed"]);
  await switchOf(user, "Duckweed").check();
  assert.deepEqual(await names("effects"), first);
  await user.page.getByText("More effects").click();
  await user.page.locator("#effects").getByText("Duckweed", { exact: true }).waitFor();
  await user.click("Night");
  assert.deepEqual((await user.scene()).light, { time: "night" });
});

test("a wavelength's slider ends at the longest wave that the loop can show", async (t) => {
  const scene = { ...POND, output: { frames: 8, fps: 4 }, water: { shore: { speed: 12 } } };
  const user = await open(t, scene);
  await user.page.getByText("Shore", { exact: true }).click();
  await user.page.getByRole("slider", { name: "Spacing" }).press("End");
  assert.equal((await user.scene()).water.shore.spacing, 24);
  const spaced = (spacing) => still({ ...scene, water: { shore: { speed: 12, spacing } } });
  assertSameBytes(spaced(24), spaced(64));
  assert.ok(!spaced(24).equals(spaced(12)));
});

test("a video is downloaded at the chosen quality", async (t) => {
  const user = await open(t, POND);
  await user.click("Export…");
  await user.click("Video");
  await user.page.getByRole("slider", { name: "Quality" }).fill("19");
  const output = { ...POND.output, format: "webm", quality: 20 };
  assertSameBytes(await user.download("Download water.webm"), render({ ...POND, output }));
});

test("a repeated key and an unknown format are errors", async (t) => {
  const user = await open(t, POND);
  const problem = () => user.page.locator("#problem").textContent();
  await user.type({ ...POND, output: { ...POND.output, format: "gfi" } });
  await user.settle("failed");
  assert.match(await problem(), /gfi/);
  await user.type(JSON.stringify(POND).replace("{", '{"seed": 1, "seed": 2, '));
  await user.settle("failed");
  assert.match(await problem(), /seed/);
});

test("the banner covers no part of the map", async (t) => {
  const user = await open(t);
  await user.type({ ...POND, water: { rain: { rate: -1 } } });
  await user.settle("failed");
  const map = await user.page.locator("#viewport").boundingBox();
  assert.ok((await user.page.locator("#problem").boundingBox()).y >= map.y + map.height);
});

test("nothing sticks out of a phone's screen", async (t) => {
  const user = await open(t, POND, { viewport: { width: 320, height: 700 }, hasTouch: true });
  const outside = () =>
    user.page.locator(":is(button, input, select, textarea):visible").evaluateAll((all) =>
      all
        .filter((each) => {
          const { left, right } = each.getBoundingClientRect();
          return (
            left < 0 ||
            right > 320 ||
            (each.matches("button") && each.scrollWidth > each.clientWidth)
          );
        })
        .map((each) => each.outerHTML),
    );
  for (const name of ["Water", "Flow", "Sprites", "Export…"]) {
    await user.click(name);
    assert.deepEqual(await outside(), []);
  }
  await user.click("Close");
  await switchOf(user, "Glints").uncheck();
  const { y, height } = await user.page.locator("#viewport").boundingBox();
  assert.ok(y >= 0 && height >= 200, "the picture stays in view");
});

test("a plugin switches ramps and dashes off, and each can be switched back on", async (t) => {
  const user = await open(t, POND);
  const states = () => Promise.all(["Ramps", "Dashes"].map((n) => switchOf(user, n).isChecked()));
  assert.deepEqual(await states(), [true, true]);
  await user.page.getByText("More effects").click();
  await switchOf(user, "Caustics").check();
  assert.deepEqual(await states(), [false, false]);
  await switchOf(user, "Ramps").check();
  assert.deepEqual(await states(), [true, false]);
  const scene = { ...POND, water: { caustics: true, ramps: true } };
  assert.deepEqual(await user.scene(), scene);
  await user.settle("still");
  assertSameBytes(await user.shown(), still(scene, ["--effects", PLUGINS]));
  await switchOf(user, "Caustics").uncheck();
  assert.deepEqual(await states(), [true, true]);
});

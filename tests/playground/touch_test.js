/** The tools under a finger. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, POND } from "./fixtures.js";

test("a finger taps, boxes, paints and moves a sprite", async (t) => {
  const user = await open(t, POND, { hasTouch: true });
  await user.page.evaluate(() => {
    window.pointers = new Set();
    const note = ({ pointerType }) => window.pointers.add(pointerType);
    document.querySelector("#viewport").addEventListener("pointerdown", note);
  });
  await user.click("Flow");
  await user.drag([40, 64], [90, 64], [150, 64]);
  const { path } = (await user.scene()).water.flow.strokes[0];
  assert.deepEqual([...path[0], ...path.at(-1)], [40, 64, 150, 64]);

  await user.click("Sprites");
  await user.drag([60, 60]);
  await user.drag([60, 60], [65, 70], [70, 80]);
  assert.deepEqual((await user.scene()).sprites, [{ image: "tarn:duck", x: 70, y: 80 }]);

  await user.click("Water");
  await user.settle("still");
  await user.drag([10, 10], [30, 20], [49, 39]);
  await user.settle("still");
  assert.match(JSON.stringify((await user.scene()).water.where), /"rect":\[10,10,40,30\]/);
  assert.deepEqual(await user.page.evaluate(() => [...window.pointers]), ["touch"]);
});

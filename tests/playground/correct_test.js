/** Correcting the water, placing lamps, and the pointer's manners, in a real browser. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { level, open, POND, still } from "./fixtures.js";
import { folderOf, tarn } from "./harness.js";

const [MAGENTA, YELLOW] = [
  [255, 64, 200],
  [255, 210, 62],
];
const whereOf = async (user) => (await user.scene()).water?.where;

const onPage = (user, at) =>
  user.page.evaluate(([x, y]) => {
    const picture = document.querySelector("#picture");
    const { left, top, width } = picture.getBoundingClientRect();
    const zoom = width / picture.naturalWidth;
    return [left + (x + 0.5) * zoom, top + (y + 0.5) * zoom];
  }, at);

/** Waits until a point of the map has this tint, or none. */
const tinted = async (user, at, color) =>
  user.page.waitForFunction(
    ([[x, y], color]) => {
      const glass = document.querySelector("#glass");
      const { left, top } = glass.getBoundingClientRect();
      const { data } = glass.getContext("2d").getImageData(x - left, y - top, 1, 1);
      return color ? color.every((value, i) => Math.abs(value - data[i]) < 60) : !data[3];
    },
    [await onPage(user, at), color],
  );

async function openLevel(t, extra) {
  const user = await open(t);
  await user.drop([folderOf(t, level("tiles.png", extra))]);
  await user.settle("still");
  await user.click("Water");
  return user;
}

test("hovering shows what a click takes, and the tint does not stay on", async (t) => {
  const user = await openLevel(t);
  await user.page.mouse.move(...(await onPage(user, [100, 60])));
  await tinted(user, [200, 80], YELLOW);
  await tinted(user, [10, 10]);
  assert.equal(await whereOf(user), undefined);
  await user.drag([100, 60]);
  assert.deepEqual(await whereOf(user), ["auto", { at: [100, 60] }]);
  await tinted(user, [200, 80], MAGENTA);
  await user.page.mouse.move(0, 0);
  await tinted(user, [200, 80]);
  await user.drag([101, 60]);
  assert.equal(await whereOf(user), undefined);
});

test("water is taken away and added by box and brush; a fall and the view are set, by finger", async (t) => {
  const user = await open(t, POND, { hasTouch: true });
  await user.click("Water");
  await user.click("Remove");
  await user.drag([32, 32], [63, 95]);
  assert.deepEqual(await whereOf(user), ["auto", { not: { rect: [32, 32, 32, 64] } }]);
  await user.click("Brush");
  await user.drag([120, 40], [120, 90]);
  await user.click("Add");
  await user.drag([20, 14], [100, 14]);
  const mask = still(await user.scene(), ["--set", "output.show=mask"]);
  const isWet = (x, y) => mask[4 * (192 * y + x)] > 0;
  assert.deepEqual(
    [isWet(48, 64), isWet(90, 64), isWet(120, 64), isWet(60, 14)],
    [false, true, false, true],
  );

  await user.click("Box");
  await user.click("Add fall");
  await user.drag([80, 0], [95, 39]);
  assert.deepEqual((await user.scene()).water.falls, {
    where: ["auto", { rect: [80, 0, 16, 40] }],
  });
  await tinted(user, [95.5, 32], [110, 231, 255]);
  await user.page.getByLabel("View", { exact: true }).selectOption("side");
  assert.equal((await user.scene()).tilemap.view, "side");
  await user.settle("still");
});

test("an object with no art is picked from the list, and shown first", async (t) => {
  const object = '<object name="&lt;i>Pit" x="160" y="64" width="64" height="32"/>';
  const user = await openLevel(t, `<objectgroup name="Zones">${object}</objectgroup>`);
  await user.page.getByLabel("Name in the map").selectOption({ label: "<i>Pit" });
  await tinted(user, [200, 80], YELLOW);
  await user.click("Apply");
  assert.deepEqual(await whereOf(user), ["auto", { objects: "<i>Pit" }]);
  const tiles = user.page.locator("optgroup[label^=Tiles\\,] option");
  assert.deepEqual(await tiles.allTextContents(), ["1", "2"]);
  await user.click("Only this");
  await user.page.getByLabel("Name in the map").selectOption({ label: "2" });
  await user.click("Apply");
  await user.page.getByText("37.5% is water").waitFor();
  await user.settle("still");
});

test("a doubt is explained, and accepted by a click on its mark", async (t) => {
  const user = await open(t);
  const doubt = { bounds: [32, 32, 192, 64], reason: "It is a box.", where: { tiles: [2] } };
  await user.page.route("**/v1/inspect*", async (route) => {
    await route.fulfill({ json: { ...report, doubts: [doubt] } });
  });
  const folder = folderOf(t, level());
  const report = JSON.parse(tarn(["inspect", "maps/lake.tmx"], { cwd: folder }));
  await user.drop([folder]);
  await user.settle("still");
  await user.click("Water");
  await user.page.getByText(doubt.reason).waitFor();
  await user.page.getByText(report.water[0].reason).waitFor();
  await user.page.unrouteAll();
  await user.drag([128, 64]);
  assert.deepEqual(await whereOf(user), ["auto", { tiles: [2] }]);
  await user.page.getByText("37.5% is water").waitFor();
});

test("a drag is measured on the page, Escape cancels it, and the banner is off the map", async (t) => {
  const user = await open(t, POND);
  const { mouse, keyboard } = user.page;
  await user.click("Water");
  await user.drag([10, 10], [13, 13]);
  const where = ["auto", { rect: [10, 10, 4, 4] }];
  assert.deepEqual(await whereOf(user), where);
  await user.settle("still");
  await mouse.move(...(await onPage(user, [100, 10])));
  await mouse.down();
  await mouse.move(...(await onPage(user, [150, 50])));
  await keyboard.press("Escape");
  await mouse.up();
  assert.deepEqual(await whereOf(user), where);

  await user.type({ ...POND, water: { where: { layer: "none" } } });
  await user.settle("failed");
  const [banner, map] = await Promise.all(
    ["#problem", "#viewport"].map((id) => user.page.locator(id).boundingBox()),
  );
  assert.ok(banner.y >= map.y + map.height || banner.y + banner.height <= map.y);
});

test("lamps are placed, moved and removed, and undo keeps the choice", async (t) => {
  const user = await open(t, POND);
  const lamps = async () => (await user.scene()).light?.lamps;
  await user.click("Lamps");
  await user.drag([20, 20]);
  await user.drag([100, 20]);
  await user.drag([20, 20], [30, 40]);
  assert.deepEqual(await lamps(), [
    { x: 30, y: 40 },
    { x: 100, y: 20 },
  ]);
  await user.click("Remove");
  await user.drag([100, 20]);
  await user.click("Undo");
  await user.click("Remove");
  assert.deepEqual(await lamps(), [{ x: 30, y: 40 }]);
  await user.drag([30, 40]);
  await user.click("Remove");
  assert.deepEqual(await user.scene(), POND);
});

test("a finger places a sprite, and a pinch after an undo keeps the redo", async (t) => {
  const user = await open(t, POND, { hasTouch: true });
  await user.click("Sprites");
  const [x, y] = await onPage(user, [60, 60]);
  await user.touch([[x, y]]);
  await user.click("Undo");
  const moments = [[x], [x - 30], [x - 30, x + 70], [x - 30, x + 140]];
  await user.touch(...moments.map((xs) => xs.map((each) => [each, y])));
  await user.click("Redo");
  assert.deepEqual((await user.scene()).sprites, [{ image: "tarn:duck", x: 60, y: 60 }]);
});

test("a source leaves nothing behind, and never replaces another current", async (t) => {
  const user = await open(t, POND);
  await user.click("Flow");
  await user.click("Source");
  await user.drag([60, 60]);
  await user.drag([60, 60]);
  assert.deepEqual(await user.scene(), POND);
  const mapped = { ...POND, water: { flow: { map: "tarn:duck" } } };
  await user.type(mapped);
  await user.drag([60, 60]);
  await user.page.getByText("The flow's map gives the whole current").waitFor();
  assert.deepEqual(await user.scene(), mapped);
});

test("a stroke goes to the body that it is drawn on", async (t) => {
  const user = await open(t, { ...POND, water: [{}, { where: { rect: [96, 32, 64, 64] } }] });
  await user.click("Flow");
  await user.drag([110, 64], [150, 64]);
  await user.page.getByText("That is body 2.").waitFor();
  const { water } = await user.scene();
  assert.deepEqual(
    water.map(({ flow }) => flow?.strokes.length),
    [undefined, 1],
  );
});

test("under a tool the camera rests, so that marks keep their place", async (t) => {
  const output = { frames: 8, region: [0, 0, 96, 96], pan: [300, 0] };
  const user = await open(t, { ...POND, output, water: false });
  await user.click("Lamps");
  await user.settle("still");
  const home = await user.shown();
  for (let step = 0; step < 3; step++) await user.click("Next frame");
  await user.settle("still");
  assert.ok(home.equals(await user.shown()));
  await user.click("Look");
  await user.settle("still");
  assert.ok(!home.equals(await user.shown()));
});

test("an Aseprite sheet is chosen with its picture, and placed", async (t) => {
  const frames = [0, 32].map((x) => ({ frame: { x, y: 0, w: 32, h: 32 }, duration: 100 }));
  const folder = folderOf(t, {
    "fish.png": level()["art/tiles.png"],
    "fish.json": JSON.stringify({ frames, meta: { image: "fish.png" } }),
  });
  const user = await open(t, POND);
  await user.click("Sprites");
  await user.choose(
    "Add a picture…",
    ["fish.png", "fish.json"].map((name) => join(folder, name)),
  );
  await user.settle("still");
  await user.drag([60, 60]);
  await user.settle("still");
  assert.deepEqual((await user.scene()).sprites, [{ image: "fish.json", x: 60, y: 60 }]);
});

/** The tools that draw on the picture, in headless Chromium against a real service. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertSameBytes, level, open, POND, service } from "./fixtures.js";
import { decode, folderOf, tarn } from "./harness.js";

/** The shift along x that best carries each frame's lake onto that of three frames later. */
function drift(animation) {
  const frames = decode(animation);
  const size = 256 * 128 * 4;
  const misfit = (shift) => {
    let sum = 0;
    for (let frame = 0; frame + 4 * size <= frames.length; frame += size) {
      for (let y = 54; y < 74; y++) {
        for (let x = 80; x < 176; x++) {
          const at = frame + 4 * (y * 256 + x) + 1;
          sum += Math.abs(frames[at] - frames[at + 3 * size + 4 * shift]);
        }
      }
    }
    return sum;
  };
  const misfits = Array.from({ length: 17 }, (_, index) => misfit(index - 8));
  return misfits.indexOf(Math.min(...misfits)) - 8;
}

test("from a folder to a painted current, with the same bytes from tarn render", async (t) => {
  const folder = folderOf(t, level());
  const user = await open(t);
  await user.drop([folder]);
  await user.settle("still");
  await user.click("Water");
  await user.page.getByText("No water was found.").waitFor();
  await user.drag([100, 60]);
  await user.page.getByText("37.5% is water").waitFor();
  await user.settle("still");
  const tinted = await user.page.locator("#glass").evaluate((glass) => {
    const { data } = glass.getContext("2d").getImageData(0, 0, glass.width, glass.height);
    const { width, height } = document.querySelector("#picture").getBoundingClientRect();
    return data.filter((alpha, index) => index % 4 === 3 && alpha).length / width / height;
  });
  assert.ok(Math.abs(tinted - 0.375) < 0.01, `the overlay covers ${tinted}`);

  await user.click("River");
  await user.click("Flow");
  async function exported() {
    await user.click("Export…");
    const files = [
      await user.download("Download water.png"),
      await user.download("Save tarn.json"),
    ];
    await user.click("Close");
    return files;
  }
  await user.drag([40, 64], [216, 64]);
  const [rightward, scene] = await exported();
  writeFileSync(join(folder, "tarn.json"), scene);
  assertSameBytes(rightward, tarn(["render", join(folder, "maps/lake.tmx"), "-o", "-"]));

  await user.click("Export…");
  for (const [label, target] of [
    ["LÖVE", "love"],
    ["Tiled", "tiled"],
  ]) {
    assertSameBytes(
      await user.download(label),
      tarn(["export", join(folder, "maps/lake.tmx"), "--to", target, "-o", "-"]),
    );
  }
  await user.click("curl");
  const input = await user.page.getByRole("textbox", { name: "Command" }).inputValue();
  await user.click("Close");
  execFileSync("sh", { input, cwd: folder, stdio: "pipe" });
  assertSameBytes(readFileSync(join(folder, "water.png")), rightward);

  await user.click("Undo");
  await user.drag([216, 64], [40, 64]);
  const [leftward] = await exported();
  // 36 pixels a second is 3.6 in three frames.
  assert.ok([3, 4].includes(drift(rightward)), `it drifts by ${drift(rightward)}`);
  assert.ok([-3, -4].includes(drift(leftward)), `it drifts by ${drift(leftward)}`);

  await user.click("Erase");
  await user.drag([180, 64]);
  const flow = decode(await user.download("Export flow map"));
  const current = (x) => [...flow.subarray(4 * (64 * 256 + x)).subarray(0, 2)];
  assert.deepEqual(
    [current(100), current(180)],
    [
      [1, 128],
      [128, 128],
    ],
  );
});

test("sources and sinks, sprites and paths go into the scene, and survive a reload", async (t) => {
  const user = await open(t, POND);
  await user.click("Flow");
  for (const [mode, at] of [
    ["Source", [40, 64]],
    ["Sink", [150, 64]],
    ["Sink", [100, 50]],
    ["Sink", [100, 50]],
  ]) {
    await user.click(mode);
    await user.drag(at);
  }
  assert.deepEqual((await user.scene()).water, {
    flow: { sources: [[40, 64]], sinks: [[150, 64]] },
  });
  await user.click("Sprites");
  await user.drag([60, 60]);
  await user.drag([60, 60], [70, 80]);
  assert.deepEqual((await user.scene()).sprites, [{ image: "tarn:duck", x: 70, y: 80 }]);
  await user.click("Draw path");
  await user.drag([70, 80], [90, 80]);
  await user.click("Fit the loop to the path");
  const {
    sprites: [{ path }],
    output,
  } = await user.scene();
  assert.deepEqual([path[0], path.at(-1), output], [[70, 80], [90, 80], { frames: 60 }]);

  await user.click("Place");
  const figures = user.page.getByLabel("Picture", { exact: true });
  for (let index = 1; index < (await figures.locator("option").count()); index++) {
    await figures.selectOption({ index });
    await user.drag([index * 22, 20]);
  }
  await user.settle("still");
  const [scene, picture] = [await user.scene(), await user.shown()];
  assert.equal(new Set(scene.sprites.map(({ image }) => image)).size, 8);
  await user.page.reload();
  await user.settle("still");
  assert.deepEqual(await user.scene(), scene);
  assertSameBytes(await user.shown(), picture);
});

test("brushes work on the current that was found, and a switch does not lose them", async (t) => {
  const river = {
    tilemap: { rows: ["......", "~~~~~~", "~~~~~~", "......"] },
    water: { style: "river" },
  };
  const user = await open(t, river);
  await user.click("Flow");
  const eastward = async (...xs) => {
    const flow = decode(await user.download("Export flow map"));
    return xs.map((x) => flow[4 * (64 * 192 + x)] - 128);
  };
  const found = await eastward(40, 150);
  await user.page.getByRole("slider", { name: "Size" }).fill("12");
  await user.click("Erase");
  await user.drag([40, 64]);
  assert.deepEqual(await eastward(40, 150), [0, found[1]]);
  await user.page.getByRole("slider", { name: "Size" }).fill("60");
  await user.click("Smooth");
  await user.drag([40, 64]);
  const [smoothed] = await eastward(40);
  assert.ok(smoothed > found[0] / 2 && smoothed < found[0], `${smoothed} of ${found[0]}`);

  const painted = await user.scene();
  await user.page.getByRole("switch", { name: "Flow" }).uncheck();
  assert.equal((await user.scene()).water.flow, false);
  await user.page.getByRole("switch", { name: "Flow" }).check();
  assert.deepEqual(await user.scene(), painted);
});

test("water is replaced, boxed, and given a second body, and each tab keeps its own", async (t) => {
  const user = await open(t, POND);
  await user.click("Water");
  await user.click("Only this");
  await user.drag([10, 10], [49, 39]);
  await user.click("Add a body of water");
  await user.drag([100, 64]);
  await user.click("Toon");
  const water = [
    { where: { rect: [10, 10, 40, 30] } },
    { where: { at: [100, 64] }, style: "toon" },
  ];
  assert.deepEqual((await user.scene()).water, water);
  await user.settle("still");

  const other = await user.page.context().newPage();
  await other.goto(service.url);
  await other.getByRole("button", { name: "River" }).click();
  await other.locator("body[data-state=still]").waitFor();
  await user.page.reload();
  await user.settle("still");
  assert.deepEqual((await user.scene()).water, water);
});

test("auto and not are listed, and a not goes with the last selector before it", async (t) => {
  const where = ["auto", { not: { rect: [0, 0, 32, 32] } }, { at: [100, 64] }];
  const user = await open(t, { ...POND, water: { where } });
  await user.click("Water");
  await user.page.getByText("not rect 0, 0, 32, 32", { exact: true }).waitFor();
  await user.click("Remove auto");
  assert.deepEqual((await user.scene()).water.where, { at: [100, 64] });
});

test("a pinch zooms and paints nothing", async (t) => {
  const user = await open(t, POND, { hasTouch: true });
  await user.click("Flow");
  const moments = [[650], [620], [620, 720], [620, 790]];
  await user.touch(...moments.map((xs) => xs.map((x) => [x, 500])));
  await user.page.getByRole("button", { name: "600%" }).waitFor();
  assert.deepEqual(await user.scene(), POND);
});

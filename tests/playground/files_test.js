/** Files coming in and commands going out, in headless Chromium against a real service. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { assertSameBytes, browser, level, open, render } from "./fixtures.js";
import { decode, folderOf, PROGRAM, serve, visit } from "./harness.js";

test("of a large folder only what is used is sent, and no command writes over it", async (t) => {
  const { "art/water.png": tiles, "maps/lake.tmx": map } = level("water.png");
  const files = { "lake.tmx": map.replace("../art/", ""), "water.png": tiles };
  const small = await serve(["--limit", "body=1M"]);
  t.after(small.stop);
  const user = await visit(t, browser, small, { reducedMotion: "reduce" });
  await user.settle("still");
  await user.drop([folderOf(t, { ...files, "unused.png": Buffer.alloc(9e6) })]);
  await user.settle("still");
  await user.click("Export…");
  assert.equal(await user.page.locator("#download").textContent(), "Download rendered-water.png");
});

test("missing files are all named, and a zip and its layers are kept", async (t) => {
  const files = level("tiles.png", '<imagelayer name="Fog"><image source="fog.png"/></imagelayer>');
  const folder = folderOf(t, { ...files, "maps/fog.png": files["art/tiles.png"] });
  const user = await open(t);
  await user.choose("Open files…", join(folder, "maps/lake.tmx"));
  await user.settle("failed");
  assert.deepEqual(await user.page.locator("#problem li").allTextContents(), [
    "fog.png",
    "../art/tiles.png",
  ]);
  await user.choose(
    "Add files…",
    ["art/tiles.png", "maps/fog.png"].map((path) => join(folder, path)),
  );
  await user.settle("still");

  await user.click("Example");
  await user.settle("still");
  execFileSync("zip", ["-qr", "level.zip", "maps", "art"], { cwd: folder });
  await user.drop([join(folder, "level.zip")]);
  await user.page.getByRole("checkbox", { name: "Fog" }).uncheck();
  await user.settle("still");
  await user.page.reload();
  await user.settle("still");
  const scene = { tilemap: { file: "maps/lake.tmx", hide: ["Fog"] } };
  assert.deepEqual(await user.scene(), scene);
  assertSameBytes(
    await user.shown(),
    decode(render(scene, ["--set", "output.format=png"], folder)),
  );
  assert.deepEqual(await user.page.locator(".layer").allTextContents(), ["Fog", "<b>Floor"]);
  await user.page.getByRole("checkbox", { name: "Fog" }).check();
  assert.deepEqual(await user.scene(), { tilemap: "maps/lake.tmx" });
});

test("an LDtk level can be chosen, and keeps its own scene", async (t) => {
  const levels = [
    ["West", 64],
    ["East", 96],
  ].map(([identifier, pxWid]) => ({
    ...{ identifier, iid: identifier, pxWid, pxHei: 32, __bgColor: "#336633", layerInstances: [] },
  }));
  const project = {
    jsonVersion: "1.5.3",
    defs: { layers: [], tilesets: [], entities: [] },
    levels,
  };
  const user = await open(t);
  await user.choose("Open folder…", folderOf(t, { "world.ldtk": JSON.stringify(project) }));
  await user.settle("still");
  await user.click("Sprites");
  await user.drag([9, 9]);
  await user.page.getByLabel("Level").selectOption("East");
  await user.settle("still");
  assert.deepEqual(await user.scene(), { tilemap: { file: "world.ldtk", level: "East" } });
  assert.equal((await user.shown()).length, 96 * 32 * 4);
  await user.page.getByLabel("Level").selectOption("West");
  assert.equal((await user.scene()).sprites.length, 1);
});

test("the commands give the download's bytes, whatever the files are called", async (t) => {
  const { "maps/lake.tmx": map, ...art } = level(`<i>it's "$(x)"; é=,%22.png`);
  const scene = {
    tilemap: "../maps/-a b.tmx",
    water: { where: { at: [99, 60] } },
    output: { frames: 4 },
  };
  const folder = folderOf(t, {
    ...art,
    "maps/-a b.tmx": map,
    "my scenes/s.json": JSON.stringify(scene),
  });
  const user = await open(t, undefined, { permissions: ["clipboard-read"] });
  await user.drop([folder]);
  await user.click("Export…");
  const env = {
    ...process.env,
    TARN_DEVICE: "cpu",
    PATH: `${dirname(PROGRAM)}:${process.env.PATH}`,
  };
  const formats = {
    APNG: "png",
    Still: "png",
    GIF: "gif",
    WebP: "webp",
    "Sprite sheet": "zip",
    Frames: "zip",
  };
  for (const [format, extension] of Object.entries(formats)) {
    await user.click(format);
    const expected = await user.download(`Download water.${extension}`);
    writeFileSync(join(folder, "my scenes/s.json"), await user.download("Save s.json"));
    for (const tool of ["tarn render", "tarn render --server", "curl"]) {
      const result = join(folder, `water.${extension}`);
      await user.click(tool);
      await user.page.waitForFunction(() => document.querySelector("#command").value);
      await user.click("Copy");
      const input = await user.page.evaluate(() => navigator.clipboard.readText());
      execFileSync("rm", ["-f", result]);
      execFileSync("sh", { input, env, cwd: folder, stdio: "pipe" });
      assertSameBytes(readFileSync(result), expected);
    }
  }
  assert.equal(await user.page.locator("i").count(), 0);
});

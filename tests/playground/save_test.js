/** What the page saves makes the command line give the page's bytes. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { assertSameBytes, level, open, POND } from "./fixtures.js";
import { folderOf, PROGRAM, tarn } from "./harness.js";

const env = { ...process.env, TARN_DEVICE: "cpu", PATH: `${dirname(PROGRAM)}:${process.env.PATH}` };

async function run(user, tool, cwd) {
  await user.click(tool);
  await user.page.waitForFunction(() => document.querySelector("#command").value);
  const input = await user.page.locator("#command").inputValue();
  return spawnSync("sh", { input, env, cwd, encoding: "utf8" });
}

/** Does as the dialog says, and runs each command. Gives the paths that were saved. */
async function saveAndCompare(user, folder) {
  await user.click("Export…");
  const expected = await user.download("Download water.png");
  const places = await user.page.locator("#save code").allTextContents();
  const paths = places.map((place) => place.replace(`${basename(folder)}/`, ""));
  for (const path of paths) {
    writeFileSync(join(folder, path), await user.download(`Save ${basename(path)}`));
  }
  for (const tool of ["tarn render", "tarn render --server", "curl"]) {
    rmSync(join(folder, "water.png"), { force: true });
    const { status, stderr } = await run(user, tool, folder);
    assert.equal(status, 0, stderr);
    assertSameBytes(readFileSync(join(folder, "water.png")), expected);
  }
  return paths;
}

test("the commands work after a file was added, and a refused curl writes nothing", async (t) => {
  const files = level();
  const folder = folderOf(t, files);
  const user = await open(t);
  await user.choose("Open folder…", folder);
  await user.choose("Open files…", [
    join(folderOf(t, { "b.png": files["art/tiles.png"] }), "b.png"),
  ]);
  await user.type({
    tilemap: "maps/lake.tmx",
    water: { style: "toon", where: { at: [99, 60] } },
    sprites: [{ image: "b.png", x: 99, y: 70 }],
    output: { frames: 3 },
  });
  await user.settle("still");
  assert.deepEqual(await saveAndCompare(user, folder), ["tarn.json", "b.png"]);
  for (const [label, target] of Object.entries({ Godot: "godot", LÖVE: "love", Web: "web" })) {
    const words = ["export", "maps/lake.tmx", "--to", target, "-o", "-"];
    assertSameBytes(await user.download(label), tarn(words, { cwd: folder }));
  }

  const picture = join(folder, "water.png");
  const before = readFileSync(picture);
  writeFileSync(join(folder, "tarn.json"), '{"defaults": {"seed": "x"}}');
  assert.equal((await run(user, "curl", folder)).status, 22);
  assertSameBytes(readFileSync(picture), before);
  rmSync(picture);
  await run(user, "curl", folder);
  assert.ok(!existsSync(picture));
});

test("a sketch is saved as a scene file", async (t) => {
  assert.deepEqual(await saveAndCompare(await open(t, POND), folderOf(t)), ["sketch.json"]);
});

test("the commands name the open LDtk level", async (t) => {
  const levels = Object.entries({ West: 64, East: 96 }).map(([identifier, pxWid]) => ({
    ...{ identifier, iid: identifier, pxWid, pxHei: 32, __bgColor: "#336633", layerInstances: [] },
  }));
  const defs = { layers: [], tilesets: [], entities: [] };
  const folder = folderOf(t, { "w.ldtk": JSON.stringify({ jsonVersion: "1.5.3", defs, levels }) });
  const user = await open(t);
  await user.choose("Open folder…", folder);
  await user.settle("still");
  await user.changing(() => user.page.getByLabel("Level").selectOption("East"));
  const water = { where: { rect: [8, 8, 80, 16] } };
  await user.type({ ...(await user.scene()), water, output: { frames: 3 } });
  await user.settle("still");
  assert.deepEqual(await saveAndCompare(user, folder), ["tarn.json"]);
});

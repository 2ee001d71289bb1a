/** No work is lost, in a browser against a real service. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { level, open, POND, service } from "./fixtures.js";
import { folderOf } from "./harness.js";

const menu = (user, name) => user.page.getByRole("combobox", { name, exact: true });
const toggle = (user, name) => user.page.getByRole("switch", { name, exact: true });
const pick = (user, name, value) => user.changing(() => menu(user, name).selectOption(value));
async function reload(user, state = "still") {
  await user.settle(state);
  await user.page.reload();
  await user.settle(state);
}

function ldtk(...names) {
  const levels = names.map((identifier) => ({
    ...{ identifier, iid: identifier, pxWid: 32, pxHei: 32, __bgColor: "#336633" },
    ...(identifier === "Lost"
      ? { layerInstances: null, externalRelPath: "w/Lost.ldtkl" }
      : { layerInstances: [] }),
  }));
  const defs = { layers: [], tilesets: [], entities: [] };
  return JSON.stringify({ jsonVersion: "1.5.3", worldLayout: "LinearHorizontal", defs, levels });
}

test("typed text, switches and tunings stay as they were left, with their history", async (t) => {
  const wrong = { ...POND, water: { style: "tooon", foam: false } };
  const user = await open(t, POND);
  await user.type(wrong);
  await user.page.locator("#scene").blur();
  await reload(user, "failed");
  assert.deepEqual(await user.scene(), wrong);
  assert.match(await user.page.locator("#scene-copy .faulty").textContent(), /tooon/);

  const tuned = { ...POND, water: { glints: false, shore: { reach: 21 } } };
  await user.type(tuned);
  for (const style of ["Toon", "Pixel"]) await user.click(style);
  await toggle(user, "Shore").uncheck();
  await reload(user);
  await toggle(user, "Shore").check();
  assert.deepEqual((await user.scene()).water, { ...tuned.water, style: "pixel" });
  for (let steps = 0; steps < 4; steps++) await user.click("Undo");
  await reload(user);
  assert.deepEqual(await user.scene(), tuned);
  await user.click("Redo");
  assert.equal((await user.scene()).water.style, "toon");
});

test("each level keeps its own, past one with a mistake and one with no file", async (t) => {
  const user = await open(t);
  await user.choose("Open folder…", folderOf(t, { "w.ldtk": ldtk("Lost", "West", "East") }));
  await user.settle("still");
  await pick(user, "Level", "Lost");
  await user.settle("failed");
  const scenes = {
    West: { tilemap: { file: "w.ldtk", level: "West" }, water: { style: "tooon" } },
    East: { tilemap: { file: "w.ldtk", level: "East", view: "side" }, seed: 3 },
  };
  for (const [name, scene] of Object.entries(scenes)) {
    await pick(user, "Level", name);
    await user.type(scene);
    await user.settle(name === "West" ? "failed" : "still");
  }
  assert.match(await user.page.locator("#notice").textContent(), /West have a mistake/);
  for (const name of ["Lost", "West", "East", "*", "West"]) {
    await menu(user, "Level").selectOption(name);
  }
  await user.settle("failed");
  assert.deepEqual(await user.scene(), scenes.West);
  assert.match(await user.page.locator("#scene-copy .faulty").textContent(), /tooon/);
  await pick(user, "Level", "East");
  assert.deepEqual(await user.scene(), scenes.East);
});

test("all levels and a world open as one picture, with the settings of tarn.json", async (t) => {
  const maps = [0, 256].map((x) => ({ fileName: "maps/lake.tmx", x, y: 0 }));
  const folder = folderOf(t, {
    ...level(),
    "a.ldtk": ldtk("West", "East"),
    "z.world": JSON.stringify({ type: "world", maps }),
    "tarn.json": '{"defaults": {"output": {"scale": 2}}}',
  });
  const user = await open(t);
  await user.choose("Open folder…", folder);
  await user.settle("still");
  assert.deepEqual(await user.scene(), { tilemap: "z.world", output: { scale: 2 } });
  assert.match(await user.page.locator("#status").textContent(), /512 × 128/);
  await pick(user, "Map", "a.ldtk");
  await pick(user, "Level", "*");
  await user.type({ ...(await user.scene()), seed: 2 });
  await user.settle("still");
  assert.match(await user.page.locator("#status").textContent(), /64 × 32/);
});

test("a namesake is asked about, and a 7-Zip or RAR archive is refused", async (t) => {
  const user = await open(t);
  await user.choose("Open folder…", folderOf(t, level()));
  await user.type({ tilemap: "maps/lake.tmx", seed: 4 });
  await user.settle("still");
  const other = folderOf(t, {
    "lake.tmx": level("other.png")["maps/lake.tmx"],
    "a.7z": Buffer.from(`377abcaf271c0004${"0".repeat(48)}`, "hex"),
    "a.rar": Buffer.from(`526172211a070100${"0".repeat(48)}`, "hex"),
  });
  for (const [name, format] of Object.entries({ "a.7z": "7-Zip", "a.rar": "RAR" })) {
    const choosing = user.page.waitForEvent("filechooser");
    await user.click("Open files…");
    await (await choosing).setFiles(join(other, name));
    await user.page.locator("#problem").getByText(format).waitFor();
  }
  const chosen = user.choose("Open files…", join(other, "lake.tmx"));
  await user.click("It is another project");
  await chosen;
  assert.deepEqual(await user.scene(), { tilemap: "lake.tmx" });
  await reload(user, "failed");
  await pick(user, "Project", { index: 1 });
  await user.settle("still");
  assert.equal((await user.scene()).seed, 4);
});

test("tabs keep their own work, however many there have been", async (t) => {
  const user = await open(t, { ...POND, seed: 100 });
  const seedIn = async (page) => JSON.parse(await page.locator("#scene").inputValue()).seed;
  const rest = (page) => page.locator("body[data-state=still]").waitFor();
  const tabs = [];
  for (let seed = 0; seed < 9; seed++) {
    const page = await user.page.context().newPage();
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(service.url);
    await rest(page);
    assert.equal(await seedIn(page), seed ? seed - 1 : 100);
    await page.locator("#scene").fill(JSON.stringify({ ...POND, seed }));
    await rest(page);
    tabs.push(page);
  }
  await Promise.all(tabs.map((page) => page.close()));
  await reload(user);
  assert.equal(await seedIn(user.page), 100);
  await user.page.locator("#project optgroup option").nth(8).waitFor({ state: "attached" });
  await pick(user, "Project", { index: 9 });
  assert.equal(await seedIn(user.page), 0);
});

/** Tries to close the tab, and stays if the browser asks. */
async function asksOnClosing({ page }) {
  const answer = new Promise((done) => {
    page.once("dialog", (dialog) => dialog.dismiss().then(() => done(true)));
    page.once("close", () => done(false));
  });
  await page.close({ runBeforeUnload: true });
  return answer;
}

test("closing the tab asks while the storage is full, and not once the work is kept", async (t) => {
  const user = await open(t, POND);
  await user.page.evaluate(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function () {
      this.transaction.abort();
    };
  });
  await user.click("Toon");
  await user.page.locator("#unsaved").waitFor();
  assert.equal(await asksOnClosing(user), true);

  await user.page.evaluate(() => void (IDBObjectStore.prototype.put = window.put));
  await user.click("Pixel");
  await user.page.locator("#unsaved").waitFor({ state: "hidden" });
  assert.equal(await asksOnClosing(user), false);
});

test("with no storage at all, closing the tab asks once there is work", async (t) => {
  const user = await open(t);
  await user.page.addInitScript(() => delete IDBFactory.prototype.open);
  await reload(user);
  await user.click("Toon");
  assert.equal(await asksOnClosing(user), true);
});

test("text that is typed while tarn.json is damaged outlasts a reload", async (t) => {
  const user = await open(t);
  await user.choose("Open folder…", folderOf(t, { ...level(), "tarn.json": '{"maps": [' }));
  const typed = { tilemap: "maps/lake.tmx", seed: 4 };
  await user.type(typed);
  await reload(user, "failed");
  assert.deepEqual(await user.scene(), typed);
  assert.match(await user.page.locator("#problem").textContent(), /tarn\.json/);
  await user.choose("Open files…", join(folderOf(t, { "tarn.json": "{}" }), "tarn.json"));
  await user.settle("still");
  await user.click("Toon");
  assert.deepEqual(await user.scene(), { ...typed, water: { style: "toon" } });
});

test("what the first release stored opens, and only once", async (t) => {
  const user = await open(t);
  const files = Object.entries(level()).map(([path, bytes]) => [path, [...Buffer.from(bytes)]]);
  const scene = { tilemap: "maps/lake.tmx", water: { shore: false } };
  const shelf = { '["maps/lake.tmx",null,["water","shore"]]': { reach: 21 } };
  await user.page.evaluate(
    async ([files, work]) => {
      const opening = indexedDB.open("tarn");
      await new Promise((done) => (opening.onsuccess = done));
      const writing = opening.result.transaction(["slots", "files"], "readwrite");
      const blobs = files.map(([path, bytes]) => [path, new Blob([Uint8Array.from(bytes)])]);
      writing.objectStore("slots").put({ tab: "0.5", time: 1, stamp: 0.25, work }, "0.5");
      writing.objectStore("files").put(new Map(blobs), 0.25);
      sessionStorage.setItem("tarn-tab", "0.5");
      await new Promise((done) => (writing.oncomplete = done));
    },
    [files, { scene, home: "", shelf, draft: '{"seed": ' }],
  );
  await user.page.reload();
  await user.settle("failed");
  assert.equal(await user.page.locator("#scene").inputValue(), '{"seed": ');
  await user.type(scene);
  await reload(user);
  await toggle(user, "Shore").check();
  assert.deepEqual((await user.scene()).water, { shore: { reach: 21 } });
  assert.equal(await menu(user, "Project").locator("option").count(), 1);
});

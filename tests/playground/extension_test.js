/** The parts of the extension for Tiled that need no Tiled. `make conformance` has the rest. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { corrected, hexagon, selectorsOf } from "../../editors/tiled/correction.mjs";
import { commonFolder, handoverPage } from "../../editors/tiled/handover.mjs";
import { append } from "../../editors/tiled/json.mjs";
import { folderOf, launch, serve, tarn } from "./harness.js";

const BOX = { rect: [0, 0, 8, 8] };
const entry = (match, where) => ({ match, scene: { water: { where } } });
const mapOf = (image) =>
  `<map width="2" height="1" tilewidth="16" tileheight="16"><tileset firstgid="1" tilewidth="16"
  tileheight="16"><image source="${image}"/></tileset><layer name="Water" width="2" height="1">
  <data encoding="csv">1,1</data></layer></map>`;
const ART = readFileSync("docs/images/playground.png");

test("an addition keeps the file's own layout", () => {
  for (const [before, after] of [
    ["{}", '{"a": [1]}'],
    ['{"a":[ ]}', '{"a":[1 ]}'],
    ['{"a":"]"}', '{"a":["]", 1]}'],
    ['{"\\u0061":[1.0e0]}', '{"\\u0061":[1.0e0, 1]}'],
    ['\ufeff{\r\n\t"b": {"a": 0}\r\n}', '\ufeff{\r\n\t"b": {"a": 0},\r\n\t"a": [1]\r\n}'],
  ])
    assert.equal(append(before, ["a"], [1]), after);
});

test("an addition to any JSON is one insertion, and means what it should", () => {
  let seed = 1;
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const pick = (list) => list[below(list.length)];
  const any = (depth) => {
    if (!depth || !below(3)) return pick([null, true, -1.5e-9, '"]}', "\\", "é,:", "a"]);
    const items = Array.from({ length: below(4) }, () => any(depth - 1));
    return below(2) ? items : Object.fromEntries(items.map((v) => [pick(["a", "{", "0"]), v]));
  };
  for (let round = 0; round < 500; round++) {
    const json = { x: any(3), a: [any(2), { a: [any(2)].slice(below(2)) }], z: any(3) };
    const before = JSON.stringify(json, null, pick([0, 1, "\t"]));
    const items = [any(2), any(2)];
    const after = append(before, ["a", 1, "a"], items);
    json.a[1].a.push(...items);
    assert.deepEqual(JSON.parse(after), json);
    const at = [...before].findIndex((letter, i) => letter !== after[i]);
    assert.ok(after.endsWith(before.slice(at)), after);
  }
});

test("a correction extends the map's entry only if that is in force", () => {
  const maps = (text, where) => JSON.parse(corrected(text, "a.tmx", where, [BOX])).maps;
  const own = JSON.stringify({ maps: [entry("a.tmx", "auto"), entry("b.tmx", "auto")] });
  assert.deepEqual(maps(undefined, "auto"), [entry("a.tmx", ["auto", BOX])]);
  assert.deepEqual(maps(own, "auto"), [entry("a.tmx", ["auto", BOX]), entry("b.tmx", "auto")]);
  assert.deepEqual(maps(own, { layer: "x" })[2], entry("a.tmx", [{ layer: "x" }, BOX]));
});

test("cells become the shapes that their grid gives them", () => {
  const cell = [{ x: 1, y: 0, width: 1, height: 1 }];
  const place = (x, y) => ({ x: 8 * x + 3, y: 4 * y });
  const points = (grid) => selectorsOf(grid, cell)[0].polygon.join(" ");
  assert.deepEqual(selectorsOf({ place }, cell), [{ rect: [11, 0, 8, 4] }]);
  assert.equal(points({ place: (x, y) => ({ x: x - y, y: x + y }) }), "1,1 2,2 1,3 0,2");
  assert.equal(points({ place, outline: hexagon(8, 4, 4, true) }), "11,2 13,4 17,4 19,2 17,0 13,0");
  assert.equal(commonFolder(["/a/bc/d", "/a/b/d"]), "/a/");
});

test("a piped map stands for the file at --stdin-path", (t) => {
  const folder = folderOf(t, { "art/t.png": ART, "maps/a.tmx": "as it was saved" });
  const words = ["--stdin-path", join(folder, "maps/a.tmx")];
  const input = mapOf("../art/t.png").replace("<layer", '<layer offsetx="-5"');
  const report = JSON.parse(tarn(["inspect", "-", ...words], { input }));
  assert.deepEqual([...report.size, ...report.origin], [37, 16, 5, 0]);
  assert.throws(() => tarn(["inspect", "-", ...words], { input: mapOf("no.png") }), /maps\/a.tmx/);
  assert.throws(() => tarn(["inspect", "b.tmx", ...words]), /names standard input/);
});

test("the hand-over opens the map in the playground, and its name stays text", async (t) => {
  const [service, browser] = await Promise.all([serve(), launch()]);
  t.after(() => Promise.all([browser.close(), service.stop()]));
  const map = "maps/</script><b>'\"é.tmx";
  const html = handoverPage(service.url.slice(0, -1), `/game/${map}`, [
    [`/game/${map}`, btoa(mapOf("../../art/t.png"))],
    ["/game/tarn.json", btoa('{"defaults": {"water": {"style": "lava"}}}')],
    ["/game/art/t.png", ART.toString("base64")],
  ]);
  const sender = await browser.newPage();
  const opened = sender.waitForEvent("popup");
  await sender.goto(pathToFileURL(join(folderOf(t, { "a.html": html }), "a.html")).href);
  assert.equal(await sender.locator("button").textContent(), `Open ${map} in the playground`);
  const page = await opened;
  const report = page.context().waitForEvent("response", {
    predicate: async (response) =>
      response.url().includes("inspect") && (await response.json()).size?.[0] === 32,
    timeout: 90_000,
  });
  const isShown = () => document.querySelector("#picture")?.naturalWidth === 32;
  await page.waitForFunction(isShown, null, { timeout: 90_000 });
  assert.deepEqual(JSON.parse(await page.locator("#scene").inputValue()), {
    tilemap: map,
    water: { style: "lava" },
  });
  assert.equal((await (await report).json()).scene.water.style, "lava");
  assert.equal(page.url(), service.url);
});

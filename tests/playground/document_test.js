/** The page's documents with no browser, against the program. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { App } from "../../server/playground/core/app.js";
import { dropFiles, openPath, switchProject } from "../../server/playground/core/drop.js";
import { takeIn } from "../../server/playground/core/files.js";
import { History } from "../../server/playground/core/history.js";
import { getAt } from "../../server/playground/core/json.js";
import { migrate } from "../../server/playground/core/migrate.js";
import { matches, patternFor } from "../../server/playground/core/paths.js";
import { emptyProject, withSketch } from "../../server/playground/core/project.js";
import { bodyPaths, presetOf } from "../../server/playground/core/scene.js";
import { folderOf, tarn } from "./harness.js";

const described = (name) => JSON.parse(tarn(["describe", name]));
const catalog = { ...described("effects"), ...described("styles"), schema: described("schema") };
const inspect = (words, options) => JSON.parse(tarn(["inspect", ...words], options));
const tmx = (width = 2) =>
  `<map orientation="orthogonal" width="${width}" height="2" tilewidth="8" tileheight="8"/>`;
const picker = (seed) => (list) => list[(seed = (seed * 48271) % 2147483647) % list.length];

async function filesOf(contents) {
  const files = new Map();
  for (const [path, content] of Object.entries(contents)) {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    files.set(path, await takeIn(path, new Blob([text])));
  }
  return files;
}

const start = (work = withSketch({ ...emptyProject(), others: [] })) =>
  new App(undefined, catalog, new History(work));
const show = (app, path, level) =>
  app.work.record({ ...openPath(app.work.value, path), open: { path, level } });

/** With no `answer`, a question fails the test. */
async function drop(app, name, contents, { answer, missing } = {}) {
  const ask = async (question) => answer ?? assert.fail(question);
  const files = await filesOf(contents);
  app.work.record(await dropFiles(app.work.value, { files, name, missing, ask }));
  return app;
}

test("a pattern matches what it does in tarn", (t) => {
  const paths = ["a.tmx", "b[1].tmx", "c/a.tmx", "c/d/é.tmx"];
  const patterns = ["*.tmx", "**/a.tmx", "c", "./c/**", "c/*/?.tmx", "[a-b]*", "[!a]*", "**"];
  patterns.push("c/**/a.tmx", "A.tmx", "b[1].tmx", "[z-a]", "c/d/", ...paths.map(patternFor));
  patterns.push("c/d/??.tmx", "c/d/[à-ü].tmx", "c/d/[!é]*");
  for (const match of patterns) {
    const project = JSON.stringify({ maps: [{ match, scene: { seed: 7 } }] });
    for (const path of paths) {
      const folder = folderOf(t, { "tarn.json": project, [path]: tmx() });
      const applies = inspect([path], { cwd: folder }).scene.seed === 7;
      assert.equal(matches(match, path), applies, `${match} on ${path}`);
    }
  }
});

test("whatever is edited, tarn reads tarn.json as the page shows it, and the rest stays", async (t) => {
  const pick = picker(4);
  const waters = [
    { style: "toon", shore: { reach: 9 } },
    { glints: false, where: { rect: [0, 0, 8, 8] } },
    [{ style: "lava" }, { shore: { reach: 4 }, where: { rect: [0, 0, 4, 4] } }],
  ];
  const edits = [
    (app) => app.set([...app.body, "style"], pick(["pixel", "river", undefined])),
    (app) => app.set([...app.body, "shore", "reach"], pick([5, 20, undefined])),
    (app) => app.set([...app.body, "where"], pick([{ rect: [2, 2, 6, 6] }, undefined])),
    (app) => app.switchEffect([...app.body, pick(["shore", "glints"])], pick([true, false])),
    (app) => app.set(["output", "frames"], pick([4, undefined])),
    (app) => app.set(["water"], pick([...waters, undefined])),
  ];
  for (let round = 0; round < 12; round++) {
    const project = {
      $schema: "schema.json",
      defaults: { water: pick(waters), output: { frames: 6 } },
      maps: [
        { match: "a.tmx", scene: { seed: 2 } },
        { match: pick(["*.tmx", "b.tmx"]), scene: { water: pick(waters) } },
      ],
      exclude: ["old"],
    };
    const app = await drop(start(), "game", { "a.tmx": tmx(), "tarn.json": project });
    assert.deepEqual(app.project, project);
    for (let step = 0; step < 5; step++) pick(edits)(app);
    app.set([...app.body, "shore", "reach"], 11);
    assert.equal(app.get([...app.body, "shore", "reach"]), 11);
    assert.deepEqual({ ...app.project, maps: project.maps }, project);
    assert.deepEqual(app.project.maps[1], project.maps[1]);
    const cwd = folderOf(t, { "a.tmx": tmx(), "tarn.json": JSON.stringify(app.project) });
    const bare = folderOf(t, { "a.tmx": tmx() });
    assert.deepEqual(
      inspect(["a.tmx"], { cwd }).scene,
      inspect(["-"], { cwd: bare, input: JSON.stringify(app.scene) }).scene,
    );
  }
});

test("an effect's tuning returns to its own body, and is never in tarn.json while off", async () => {
  const app = await drop(start(), "game", { "a.tmx": tmx() });
  app.set(["water"], [{ foam: { reach: 1 } }, { seed: 1, foam: { reach: 2 } }]);
  for (const index of [0, 1]) app.switchEffect(["water", index, "foam"], false);
  assert.doesNotMatch(JSON.stringify(app.project), /reach/);
  app.set(["water"], app.scene.water[1]);
  app.switchEffect(["water", "foam"], true);
  assert.deepEqual(app.scene.water, { seed: 1, foam: { reach: 2 } });
  app.switchEffect(["water", "foam"], false);
  app.set(["water", "foam", "speed"], 3);
  assert.deepEqual(app.scene.water.foam, { reach: 2, speed: 3 });
});

test("scene files, sketches and half-typed text keep their edits", async () => {
  const app = start();
  app.type('{"tilemap": {"rows": ["~"]}}');
  const scene = { tilemap: "../a.tmx", seed: 5 };
  await drop(app, "game", { "a.tmx": tmx(), "s/s.json": scene });
  app.set(["seed"], 6);
  show(app, "a.tmx");
  app.type('{"seed": 1, "seed": 2}');
  show(app, "sketch.json");
  assert.deepEqual([app.scene, app.draft], [{ tilemap: { rows: ["~"] } }, undefined]);
  show(app, "s/s.json");
  await drop(app, "game", { "a.tmx": tmx(), "s/s.json": scene });
  assert.equal(app.scene.seed, 6);
  await drop(app, "game", { "s/s.json": { ...scene, seed: 9 } }, { answer: true });
  assert.equal(app.scene.seed, 9);
  show(app, "a.tmx");
  assert.equal(app.draft, '{"seed": 1, "seed": 2}');
});

test("a sketch that gives its name to a file keeps the effects that are off", async () => {
  const [app, shore] = [start(), ["water", "shore"]];
  app.type('{"tilemap": {"rows": ["~"]}, "water": {"shore": {"reach": 7}}}');
  app.switchEffect(shore, false);
  await drop(app, "", { "sketch.json": { tilemap: { rows: ["~~"] }, water: { shore: false } } });
  assert.equal(app.settingsAt(shore), false);
  show(app, "sketch-2.json");
  assert.deepEqual(app.settingsAt(shore), { reach: 7 });
});

test("the parent folder keeps the tunings, and another project's namesake is apart", async () => {
  const app = await drop(start(), "maps", { "a.tmx": tmx(), "duck.png": "1" });
  app.set(["sprites"], [{ image: "duck.png" }]);
  const shared = { defaults: { seed: 3 } };
  await drop(app, "game", { "maps/a.tmx": tmx(), "maps/duck.png": "1", "tarn.json": shared });
  const tuned = { tilemap: "maps/a.tmx", seed: 3, sprites: [{ image: "maps/duck.png" }] };
  assert.deepEqual(app.scene, tuned);
  await drop(app, "other", { "maps/a.tmx": tmx() });
  assert.deepEqual(app.scene, { tilemap: "maps/a.tmx" });
  await drop(app, "game", { "maps/a.tmx": tmx(3) }, { answer: true });
  assert.deepEqual(app.scene, tuned);
  assert.equal(await app.work.value.files.get("maps/a.tmx").text(), tmx(3));
  await drop(app, "", { "a.tmx": tmx(4) }, { answer: false });
  assert.deepEqual(app.scene, { tilemap: "a.tmx" });
  app.work.record(switchProject(app.work.value, 0));
  assert.deepEqual(app.scene, tuned);
});

test("more files are added beside the open ones", async () => {
  const app = await drop(start(), "", { "lake.png": "1" });
  await drop(app, "", { "flow.png": "2" });
  await drop(app, "", { "lake.png": "3" }, { answer: false });
  await drop(app, "", { "t.png": "4" }, { missing: ["art/t.png"] });
  assert.deepEqual(app.scene, { tilemap: "lake.png" });
  await drop(app, "", { "b.tmx": tmx() });
  const paths = ["lake.png", "flow.png", "lake-2.png", "art/t.png", "b.tmx"];
  assert.deepEqual([[...app.work.value.files.keys()], app.scene], [paths, { tilemap: "b.tmx" }]);
});

test("a damaged tarn.json is never written over", async () => {
  const app = await drop(start(), "game", { "a.tmx": tmx(), "tarn.json": '{"maps": [' });
  app.set(["seed"], 1);
  assert.equal(app.project, '{"maps": [');
  assert.match(app.notice.value, /tarn.json cannot be read/);
});

test("text that is typed meanwhile is kept, and lies over the mended tarn.json", async () => {
  const files = { "a.tmx": tmx(), "b.tmx": tmx(), "tarn.json": '{"maps": [' };
  const app = await drop(start(), "game", files);
  const texts = { "b.tmx": '{"seed": 2}', "a.tmx": '{"tilemap": "a.tmx", "seed": 1}' };
  for (const [path, text] of Object.entries(texts)) {
    show(app, path);
    app.type(text);
    assert.deepEqual([app.draft, app.project], [text, files["tarn.json"]]);
  }
  const own = { tilemap: { view: "side" }, water: { style: "toon" } };
  const mended = await filesOf({ "tarn.json": { maps: [{ match: "a.tmx", scene: own }] } });
  await app.open((work) => dropFiles(work, { files: mended, name: "", ask: assert.fail }));
  await app.open((work) => openPath(work, "b.tmx"));
  assert.deepEqual(app.work.value.drafts ?? {}, {});
  assert.deepEqual(app.project.maps, [
    { match: "a.tmx", scene: { ...own, seed: 1 } },
    { match: "b.tmx", scene: { seed: 2 } },
  ]);
});

test("a scene file can be edited beside a damaged tarn.json", async () => {
  const scene = { tilemap: { rows: ["~"] } };
  const app = await drop(start(), "game", { "s.json": scene, "tarn.json": '{"maps": [' });
  app.type(JSON.stringify({ ...scene, seed: 3 }));
  assert.deepEqual([app.scene, app.project], [{ ...scene, seed: 3 }, '{"maps": [']);
});

test("the first release's work opens whole, with its shelf and its draft", async () => {
  const levels = [{ identifier: "West" }, { identifier: "East" }];
  const east = {
    tilemap: { file: "w.ldtk", level: "East", hide: ["Top"] },
    water: { foam: false },
  };
  const [sketch, gone] = [{ tilemap: { rows: ["~"] } }, { tilemap: "gone.tmx", seed: 4 }];
  const edited = { tilemap: "../b.tmx", seed: 8 };
  const work = await migrate({
    files: await filesOf({ "a.tmx": tmx(), "b.tmx": tmx(), "w.ldtk": { levels } }),
    home: "",
    scene: east,
    draft: '{"seed": ',
    shelf: {
      "": { home: "", scene: sketch },
      "a.tmx": { home: "", scene: { tilemap: "a.tmx", seed: 2, sky: false } },
      "b.tmx": { home: "s/", scene: edited },
      "gone.tmx": { home: "", scene: gone },
      "w.ldtk#West": { home: "", scene: { tilemap: "w.ldtk", seed: 3 } },
      "w.ldtk#East": { home: "", scene: { tilemap: east.tilemap, seed: 99 } },
      '["w.ldtk","East",["water","foam"]]': { reach: 7 },
      '["a.tmx",null,["sky"]]': { color: "#112233" },
      '["a.tmx",null,["water","rain"]]': undefined,
    },
  });
  const app = start(work);
  assert.deepEqual([app.scene, app.draft], [east, '{"seed": ']);
  assert.deepEqual(app.settingsAt(["water", "foam"]), { reach: 7 });
  show(app, "w.ldtk", "West");
  assert.deepEqual(app.scene, { tilemap: { file: "w.ldtk", level: "West" }, seed: 3 });
  show(app, "a.tmx");
  assert.deepEqual([app.scene.seed, app.settingsAt(["sky"])], [2, { color: "#112233" }]);
  assert.deepEqual(work.scenes, {
    "sketch.json": sketch,
    "s/sketch.json": edited,
    "sketch-2.json": gone,
  });
});

test("a switch is on where the effect's header says so, whatever its name", (context) => {
  const plugin = (name, keys) =>
    `/*${JSON.stringify({ description: "A test.", stages: { paint: 50 }, ...keys })}*/
     void ${name}_paint(inout Water water) {}`;
  const folder = folderOf(context, {
    "haze.glsl": plugin("haze", { on_by_default: true }),
    "falls.glsl": plugin("falls", {}),
  });
  const all = ["effects", "styles", "schema"].map((name) =>
    JSON.parse(tarn(["describe", name, "--effects", folder])),
  );
  const own = { ...all[0], ...all[1], schema: all[2] };
  assert.deepEqual(
    ["haze", "falls", "tarn_falls"].map(
      (name) => presetOf(own, { water: { style: "pixel" } }, ["water"], name).on,
    ),
    [true, false, true],
  );
});

test("with a plugin, the switches show the effects that the program draws", () => {
  const words = ["--effects", "examples/plugins"];
  const own = { ...catalog, ...JSON.parse(tarn(["describe", "effects", ...words])) };
  const ofBody = Object.keys(own.effects).filter((name) => !own.effects[name].scene);
  for (const water of [
    {},
    { caustics: true },
    { caustics: {} },
    { caustics: false },
    { caustics: true, ramps: true },
    { tarn_caustics: true },
    { style: "river", caustics: true },
    [{ caustics: true }, {}],
  ]) {
    const scene = { tilemap: { rows: ["..~~", "..~~"] }, water };
    const report = inspect(["-", ...words], { input: JSON.stringify(scene) });
    for (const body of bodyPaths(scene)) {
      const isOn = (name) =>
        getAt(scene, [...body, name]) ?? presetOf(own, scene, body, name, report).on;
      const isDrawn = (name) => getAt(report.scene, [...body, name]);
      assert.deepEqual(ofBody.filter(isOn), ofBody.filter(isDrawn), JSON.stringify(water));
    }
  }
});

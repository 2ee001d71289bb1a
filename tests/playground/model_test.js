/** The modules that need no browser, against the program and the shell. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { quote } from "../../server/playground/core/commands.js";
import { dropFiles, takeIn } from "../../server/playground/core/files.js";
import { History } from "../../server/playground/core/history.js";
import { formatJson, getAt, lineAt, pointerTo } from "../../server/playground/core/json.js";
import { presetOf, tidy } from "../../server/playground/core/scene.js";
import { tarn } from "./harness.js";

const described = (name) => JSON.parse(tarn(["describe", name]));
const catalog = { ...described("effects"), ...described("styles"), schema: described("schema") };

function picker(seed) {
  return (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
}

const AWKWARD = [
  "a",
  "a/b",
  "~",
  "'",
  '"',
  "\\",
  " ",
  "$(id)",
  "`",
  "\n",
  "{,}",
  ":",
  "é水",
  "*",
  "!",
];

function randomJson(pick, depth) {
  const size = pick([0, 1, 2, 5]);
  const some = () => Array.from({ length: size }, () => randomJson(pick, depth - 1));
  const leaf = () => pick([1, -2.5e-9, true, null, pick(AWKWARD)]);
  const object = () => Object.fromEntries(some().map((value) => [pick(AWKWARD), value]));
  return (depth ? pick([some, object, object]) : leaf)();
}

const pathsIn = (json) =>
  Object.entries(typeof json === "object" ? (json ?? {}) : {}).flatMap(([key, value]) =>
    [[], ...pathsIn(value)].map((rest) => [key, ...rest]),
  );

test("formatted JSON reads back, and a pointer leads to its line", () => {
  const pick = picker(1);
  for (let round = 0; round < 60; round++) {
    const json = randomJson(pick, 3);
    assert.deepEqual(JSON.parse(formatJson(json)), json);
    for (const path of pathsIn(json)) {
      const marked = structuredClone(json);
      getAt(marked, path.slice(0, -1))[path.at(-1)] = "here";
      for (const text of [formatJson(marked), JSON.stringify(marked, null, 1)]) {
        const expected = text.split("\n").findIndex((line) => line.includes('"here"')) + 1;
        assert.equal(lineAt(text, pointerTo(path)), expected);
        assert.equal(lineAt(text, pointerTo([...path, "absent"])), expected);
      }
    }
  }
});

test("tidying a scene never changes what it means", () => {
  const pick = picker(2);
  const meaning = (scene) =>
    JSON.parse(tarn(["inspect", "-"], { input: JSON.stringify(scene) })).scene;
  function setting(style, name) {
    const { values } = presetOf(catalog, style, name);
    const entries = Object.entries(catalog.effects[name].parameters).map(([key, declared]) => [
      key,
      pick([undefined, values[key], declared.default, declared.range?.[1]]),
    ]);
    return pick([undefined, true, false, Object.fromEntries(entries)]);
  }
  function body() {
    const style = pick(Object.keys(catalog.styles));
    const names = Object.keys(catalog.effects).filter((name) => !catalog.effects[name].scene);
    return { style, ...Object.fromEntries(names.map((name) => [name, setting(style, name)])) };
  }
  for (let round = 0; round < 30; round++) {
    const water = pick([body(), [body(), body()]]);
    const text = JSON.stringify({ tilemap: { rows: [".~"] }, sky: setting("pixel", "sky"), water });
    const tidied = tidy(catalog, JSON.parse(text));
    assert.deepEqual(meaning(tidied), meaning(JSON.parse(text)));
    assert.ok(JSON.stringify(tidied).length < text.length);
  }
});

test("a scene with the style auto is tidied against the style that it stands for", () => {
  const tilemap = { rows: [".~"], view: "side" };
  const report = JSON.parse(tarn(["inspect", "-"], { input: JSON.stringify({ tilemap }) }));
  const water = { style: "auto", mirror: false, waterline: true };
  assert.deepEqual(tidy(catalog, { tilemap, water }, report).water, { mirror: false });
});

test("a scene with every default filled in tidies to nothing", () => {
  for (const style of Object.keys(catalog.styles)) {
    const bare = { tilemap: { rows: [".~"] }, water: { style } };
    const { scene } = JSON.parse(tarn(["inspect", "-"], { input: JSON.stringify(bare) }));
    assert.deepEqual(tidy(catalog, { ...scene, tilemap: bare.tilemap }), bare);
  }
});

test("the shell reads a quoted word as it was", () => {
  const pick = picker(3);
  const words = Array.from({ length: 300 }, () => pick(AWKWARD) + pick(AWKWARD) + pick(AWKWARD));
  const said = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(quote).join(" ")}`]);
  assert.deepEqual(said.toString().split("\0").slice(0, -1), words);
});

test("one gesture is one step of undo", () => {
  const history = new History(0);
  for (const value of [1, 2, 3]) history.record(value, "drag");
  history.endGesture();
  history.record(4, "drag");
  const after = (step) => (history[step](), history.value);
  assert.deepEqual(["undo", "undo", "undo", "redo", "redo"].map(after), [3, 0, 0, 3, 4]);
});

test("a drop opens a new map, and keeps the scene for a newer copy or a missing file", async () => {
  const dropped = async (files) =>
    new Map(
      await Promise.all(
        Object.entries(files).map(async ([path, text]) => [
          path,
          await takeIn(path, new Blob([text])),
        ]),
      ),
    );
  const scene = { tilemap: "../maps/a.tmx", seed: 5 };
  const first = await dropped({ "maps/a.tmx": "1", "scenes/s.json": JSON.stringify(scene) });
  const work = await dropFiles({ scene: {}, files: new Map(), home: "" }, first, []);
  assert.deepEqual([work.home, work.scene], ["scenes/", scene]);

  const renewed = await dropFiles(work, await dropped({ "a.tmx": "2" }), []);
  assert.deepEqual([renewed.scene, await renewed.files.get("maps/a.tmx").text()], [scene, "2"]);
  const completed = await dropFiles(work, await dropped({ "t.png": "" }), ["../art/t.png"]);
  assert.deepEqual([completed.scene, completed.files.has("art/t.png")], [scene, true]);
  const other = await dropFiles(work, await dropped({ "b.tmx": "" }), []);
  assert.deepEqual([other.scene, [...other.files.keys()]], [{ tilemap: "b.tmx" }, ["b.tmx"]]);
  const back = await dropFiles(other, await dropped({ "maps/a.tmx": "" }), []);
  assert.deepEqual([back.home, back.scene], ["scenes/", scene]);
  const around = await dropFiles(other, await dropped({ "x/a.tmx": "", "x/b.tmx": "" }), []);
  assert.deepEqual([around.home, around.scene], ["x/", other.scene]);
});

/** What the page makes of a changed scene must be what a new export would hold. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setAt } from "../../server/playground/core/json.js";
import { effectPath } from "../../server/playground/core/scene.js";
import { uniformsFor } from "../../server/playground/stage/tuning.js";
import { folderOf, tarn } from "./harness.js";

const json = (words, scene) => JSON.parse(tarn(words, { input: JSON.stringify(scene) }));
const [effects, styles, schema] = ["effects", "styles", "schema"].map((name) =>
  json(["describe", name]),
);
const catalog = { ...effects, ...styles, schema };
const MAP = { tilemap: { rows: ["....", ".~~.", "...."], tile_size: 8 }, output: { frames: 2 } };

function exported(t, scene, words = []) {
  const folder = folderOf(t);
  tarn(["export", "-", "--to", "web", "-o", folder, ...words], { input: JSON.stringify(scene) });
  const { bodies } = JSON.parse(readFileSync(join(folder, "water/levels/water/level.json")));
  return { scene, bodies, report: json(["inspect", "-", ...words], scene) };
}

const floats = (json) =>
  JSON.stringify(json, (_, value) => (typeof value === "number" ? Math.fround(value) : value));

test("in every style, all that can be tuned gives a new export's uniforms and shaders", (t) => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const anyOf = ({ type, range }) =>
    type === "color"
      ? `#${Math.floor(random() * 2 ** 24)
          .toString(16)
          .padStart(6, "0")}`
      : range &&
        (type === "integer" ? Math.round : Number)(range[0] + random() * (range[1] - range[0]));
  for (const style of Object.keys(styles.styles)) {
    const before = exported(t, { ...MAP, water: { style } });
    const keys = Object.values(before.bodies[0].tuning.keys);
    let { scene } = before;
    let taken = 0;
    for (const [effect, parameter] of keys.map((key) => key.split("."))) {
      const value = anyOf(catalog.effects[effect].parameters[parameter]);
      const next = setAt(scene, [...effectPath(catalog, ["water"], effect), parameter], value);
      if (uniformsFor(catalog, before, next)) [scene, taken] = [next, taken + 1];
    }
    assert.ok(taken > keys.length / 2, `${style}: ${taken} of ${keys.length}`);
    const after = exported(t, scene);
    for (const [from, to] of [
      [before, after],
      [after, before],
    ]) {
      assert.equal(
        floats(uniformsFor(catalog, from, to.scene)),
        floats(to.bodies.map((body) => body.uniforms)),
        style,
      );
      assert.deepEqual(
        from.bodies.map((body) => body.shader),
        to.bodies.map((body) => body.shader),
      );
    }
  }
});

test("anything else needs the service", (t) => {
  const before = exported(t, { ...MAP, water: { rain: { rate: 3 } } });
  assert.ok(uniformsFor(catalog, before, { ...MAP, water: { rain: true } }));
  for (const change of [
    { water: {} },
    { water: { rain: false } },
    { water: { rain: { rate: "3" } } },
    { water: { rain: { rate: -1 } } },
    { water: { rain: { rat: 3 } } },
    { water: { rain: true, shore: { color: "red" } } },
    { water: { rain: true, style: "toon" } },
    { water: [{ rain: true }, {}] },
    { water: null },
    { seed: 2 },
  ]) {
    assert.equal(
      uniformsFor(catalog, before, { ...before.scene, ...change }),
      undefined,
      floats(change),
    );
  }
});

test("the first change to a plugin that is on by default needs a new export", (t) => {
  const amount = { type: "number", default: 0.5, range: [0, 1], description: "How much." };
  const header = { description: "A test.", on_by_default: true, stages: { paint: 50 } };
  const folder = folderOf(t, {
    "haze.glsl": `/*${JSON.stringify({ ...header, parameters: { amount } })}*/
      void haze_paint(inout Water water) { water.color *= haze_amount; }`,
  });
  const words = ["--effects", folder];
  const own = { ...catalog, ...json(["describe", "effects", ...words]) };
  const hazy = (amount) => ({ ...MAP, water: { haze: { amount } } });
  const [silent, named] = [MAP, hazy(0.5)].map((scene) => exported(t, scene, words));
  assert.ok(silent.report.scene.water.ramps && !named.report.scene.water.ramps);
  assert.equal(uniformsFor(own, silent, hazy(0.25)), undefined);
  assert.ok(uniformsFor(own, named, hazy(0.25)));
});

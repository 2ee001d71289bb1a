/** The sliders' values and the thumbnails' crop, with no browser. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { fromSchema } from "../../server/playground/panels/control.js";
import { cropToWater } from "../../server/playground/panels/crop.js";
import { sliderScale } from "../../server/playground/panels/slider.js";
import { tarn } from "./harness.js";

const described = (name) => JSON.parse(tarn(["describe", name]));

test("a slider spans its range, holds its default, and changes at every step", () => {
  const { effects } = described("effects");
  const declarations = Object.values(effects).flatMap((each) => Object.values(each.parameters));
  for (const declaration of declarations.filter(({ range }) => range)) {
    const { values, stepOf } = sliderScale(declaration);
    const ends = declaration.range[0] === -360 ? [0, 360] : declaration.range;
    assert.deepEqual([values[0], values.at(-1)], ends);
    assert.ok(values.includes(declaration.default));
    assert.ok(values.every((value, step) => stepOf(value) === step));
    assert.ok(values.every((value, step) => !step || value > values[step - 1]));
    if (declaration.type === "integer") assert.ok(values.every(Number.isInteger));
  }
  const { values, stepOf } = sliderScale(effects.waves.parameters.direction);
  assert.equal(values[stepOf(-90)], 270);
});

test("the scale and the rate land on the numbers that people use", () => {
  const { properties } = described("schema").$defs.output;
  const wanted = {
    scale: [0.25, 0.5, 1, 2, 3, 4, 8],
    fps: [8, 10, 12, 15, 20, 24, 25, 30, 50, 60],
  };
  for (const [key, numbers] of Object.entries(wanted)) {
    const { values } = sliderScale(fromSchema(properties[key]));
    assert.deepEqual(
      numbers.filter((number) => !values.includes(number)),
      [],
    );
  }
});

test("in a loop, each step of a period gives another picture", () => {
  const { values } = sliderScale(described("effects").effects.surf.parameters.period, 2);
  assert.deepEqual(values, [0.4, 0.5, 0.667, 1, 2]);
  const pictures = [...values, 30].map((period) => {
    const scene = { tilemap: { rows: [".~~~"] }, water: { surf: { period } } };
    const input = JSON.stringify({ ...scene, output: { format: "png", time: 0.73 } });
    return tarn(["render", "-", "-o", "-"], { input }).toString("base64");
  });
  assert.equal(new Set(pictures).size, values.length);
});

test("a crop stays on the map and holds water, wherever that is", () => {
  let seed = 7;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 60; round++) {
    const [width, height, zoom] = [1 + below(90), 1 + below(90), 1 + below(40)];
    const [x, y] = [below(width), below(height)];
    const data = new Uint8Array(4 * width * height);
    data[4 * (y * width + x)] = 255;
    const size = [width * zoom, height * zoom];
    const [left, top, w, h] = cropToWater({ data, width, height }, size, [126, 84]);
    assert.ok(left >= 0 && top >= 0 && left + w <= size[0] && top + h <= size[1]);
    assert.ok(left < (x + 1) * zoom && left + w > x * zoom, `round ${round}`);
    assert.ok(top < (y + 1) * zoom && top + h > y * zoom, `round ${round}`);
  }
});

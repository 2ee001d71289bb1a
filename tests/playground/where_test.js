/** The lists and outlines that the Water tool writes. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceToSegment, strokePolygon } from "../../server/playground/tools/brush.js";
import { follow } from "../../server/playground/tools/placed.js";
import { appended, selectorsOf, shortForm } from "../../server/playground/tools/where.js";

const seeded = (seed) => (count) => (seed = (seed * 48271) % 2147483647) % count;
const corrected = (where, selector) => shortForm(appended(selectorsOf(where), [selector]));

test("a correction replaces those that it makes needless", () => {
  const [small, large] = [{ rect: [4, 4, 8, 8] }, { rect: [0, 0, 20, 20] }];
  assert.deepEqual(corrected(undefined, small), ["auto", small]);
  assert.deepEqual(corrected(["auto", small], small), ["auto", small]);
  assert.deepEqual(corrected(["auto", small], { not: large }), ["auto", { not: large }]);
  assert.deepEqual(corrected(large, { not: small }), [large, { not: small }]);
  assert.deepEqual(corrected(small, { not: large }), ["auto", { not: "auto" }]);
  assert.deepEqual(corrected(["auto", { not: "auto" }], small), small);
  assert.equal(shortForm(["auto"]), undefined);
});

test("a shortened list picks what the whole one would", () => {
  const random = seeded(7);
  const has = (selector, x) =>
    selector === "auto"
      ? x % 2 === 0
      : x >= selector.rect[0] && x < selector.rect[0] + selector.rect[2];
  const picks = (list, x) =>
    list.reduce((wet, each) => (has(each.not ?? each, x) ? !each.not : wet), false);
  for (let round = 0; round < 300; round++) {
    let where = round % 2 ? undefined : { rect: [3, 0, 2, 1] };
    const whole = [...selectorsOf(where)];
    for (let step = 0; step < 8; step++) {
      const box = { rect: [random(8), 0, 1 + random(8), 1] };
      whole.push(random(2) ? box : { not: box });
      where = corrected(where, whole.at(-1));
      for (let x = 0; x < 16; x++) {
        assert.equal(picks(selectorsOf(where), x), picks(whole, x), JSON.stringify(whole));
      }
    }
  }
});

test("a stroke's polygon covers the stroke and no more, also where it crosses itself", () => {
  const random = seeded(11);
  const isInside = (corners, [x, y]) =>
    corners.filter(([ax, ay], i) => {
      const [bx, by] = corners[(i + 1) % corners.length];
      return ay <= y !== by <= y && ax + ((y - ay) * (bx - ax)) / (by - ay) < x;
    }).length %
      2 ===
    1;
  for (let round = 0; round < 60; round++) {
    const radius = 2 + random(30);
    const path = Array.from({ length: 1 + random(7) }, () => [random(200), random(200)]);
    const polygon = strokePolygon(path, radius);
    assert.ok(polygon.length >= 3 && polygon.length <= 16 * path.length, `${polygon.length}`);
    for (let sample = 0; sample < 300; sample++) {
      const at = [random(200), random(200)];
      const away = Math.min(...path.map((to, i) => distanceToSegment(at, path[i - 1] ?? to, to)));
      if (Math.abs(away - radius) < 1.5 + radius / 4) continue;
      assert.equal(isInside(polygon, [at[0] + 0.5, at[1] + 0.5]), away < radius);
    }
  }
});

test("a choice follows its item", () => {
  assert.equal(follow(["b"], ["a", "b"], 0), 1);
  assert.equal(follow(["a", "b"], ["a", "c"], 1), 1);
  assert.equal(follow(["a", "b"], ["b"], 0), -1);
});

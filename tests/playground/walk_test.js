/** Whatever a user does can be undone and redone, and outlasts a reload. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { level, open, POND } from "./fixtures.js";
import { BROWSER, folderOf } from "./harness.js";
import { walk } from "./walk.js";

const SEEDS = (process.env.WALK_SEEDS ?? (BROWSER === "firefox" ? "2" : "1")).split(" ");
const COUNT = Number(process.env.WALK_STEPS ?? 30);

function inputs(t) {
  const levels = ["West", "East"].map((identifier) => ({
    ...{ identifier, iid: identifier, pxWid: 96, pxHei: 64, layerInstances: [] },
    __bgColor: "#336633",
  }));
  const defs = { layers: [], tilesets: [], entities: [] };
  const files = level();
  const world = JSON.stringify({ jsonVersion: "1.5.3", defs, levels });
  const game = folderOf(t, { ...files, "world.ldtk": world, "pond.json": JSON.stringify(POND) });
  const picture = join(folderOf(t, { "flow.png": files["art/tiles.png"] }), "flow.png");
  const loose = ["pond.json", "world.ldtk", "maps/lake.tmx"].map((path) => join(game, path));
  return { picture, drops: [game, game, folderOf(t, files), picture, ...loose] };
}

/** The editor keeps typed text as it is, until the work changes some other way. */
function canonical(text) {
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  try {
    return JSON.stringify(JSON.parse(text), sorted);
  } catch {
    return text;
  }
}

/** All that the page shows of the work, with the first tool and body chosen. */
async function look(user) {
  await user.settle(null);
  await user.page.evaluate(() => {
    document.querySelector("#tools button").click();
    const body = document.querySelector("#body");
    if (body.selectedIndex > 0) {
      body.selectedIndex = 0;
      body.dispatchEvent(new Event("change"));
    }
  });
  await user.settle(null);
  const seen = await user.page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const { state } = document.body.dataset;
    // While a scene is refused, the controls keep what the last good one gave them.
    const controls =
      state === "failed"
        ? []
        : all("#controls :is(input, select):not(section[hidden] *, #find-effect)");
    const text = document.querySelector("#scene").value;
    const maps = all("#project option, #map option").map(({ value, selected }) => [
      value,
      selected,
    ]);
    const values = controls.map((control) => {
      const { ariaLabel, id, type, checked, value } = control;
      const place = control.closest("[data-pointer]")?.dataset.pointer ?? "";
      return [
        `${place} ${ariaLabel ?? (id || value)} ${type}`,
        type === "checkbox" ? checked : value,
      ];
    });
    return { state, text, maps: JSON.stringify(maps), ...Object.fromEntries(values) };
  });
  return { ...seen, text: canonical(seen.text) };
}

/** Names only what differs, since there are hundreds of controls. */
async function assertLooks(user, expected) {
  const actual = await look(user);
  const keys = Object.keys({ ...actual, ...expected }).filter(
    (key) => actual[key] !== expected[key],
  );
  const cut = (values) => Object.fromEntries(keys.slice(0, 8).map((key) => [key, values[key]]));
  assert.deepEqual(cut(actual), cut(expected));
}

/** Presses Undo or Redo, at most `most` times, and lists the text before and after each press. */
const travel = (user, id, most = Infinity) =>
  user.page
    .evaluate(
      async ([id, most]) => {
        const [button, area] = [id, "scene"].map((each) => document.getElementById(each));
        const texts = [area.value];
        while (!button.disabled && texts.length <= most) {
          button.click();
          await new Promise((done) => setTimeout(done));
          texts.push(area.value);
        }
        return texts;
      },
      [id, most],
    )
    .then((texts) => texts.map(canonical));

async function check(t, seed, steps) {
  const user = await open(t, undefined, { hasTouch: seed % 2 === 0 });
  const start = await look(user);
  await user.type(POND);
  await user.page.locator("#scene").blur();
  await user.settle("still");
  await walk(user, { seed, count: COUNT, steps, ...inputs(t) });
  const end = await look(user);

  steps.push("undo all, and redo all");
  const past = await travel(user, "undo");
  assert.ok(past.length > COUNT / 6, "The walk changed next to nothing.");
  await assertLooks(user, start);
  const history = await travel(user, "redo");
  assert.deepEqual(history.slice(0, past.length), [...past].reverse());
  await travel(user, "undo", history.length - past.length);
  await assertLooks(user, end);

  steps.push("undo half, and reload");
  const { length } = await travel(user, "undo", past.length >> 1);
  const middle = await look(user);
  await user.page.reload();
  await assertLooks(user, middle);
  await travel(user, "redo", length - 1);
  await assertLooks(user, end);
  assert.deepEqual(await travel(user, "undo"), past);
  await assertLooks(user, start);
  assert.deepEqual(await travel(user, "redo"), history);
  assert.deepEqual(user.faults, []);
}

for (const seed of SEEDS.map(Number)) {
  test(`random walk ${seed} is undone, redone and reloaded`, async (t) => {
    const steps = [];
    await check(t, seed, steps).catch((error) => {
      t.diagnostic([`WALK_SEEDS=${seed} WALK_STEPS=${COUNT}`, ...steps].join("\n"));
      throw error;
    });
  });
}

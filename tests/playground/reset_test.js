/** Values that a map inherits from tarn.json. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, POND } from "./fixtures.js";
import { folderOf } from "./harness.js";

const MAP = '<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8"/>';

test("a reset returns to the inherited value, and leaves no entry", async (t) => {
  const user = await open(t, POND);
  const project = { version: 1, defaults: { seed: 7 } };
  await user.drop([folderOf(t, { "a.tmx": MAP, "tarn.json": JSON.stringify(project) })]);
  const seed = user.page.getByRole("spinbutton", { name: "Seed", exact: true });
  await seed.fill("9");
  await seed.press("Enter");
  await user.click("Reset Seed");
  assert.equal((await user.scene()).seed, 7);
  assert.ok(await user.page.getByRole("button", { name: "Reset Seed" }).isDisabled());
  await user.click("Export…");
  const { maps = [] } = JSON.parse(await user.download("Save tarn.json"));
  assert.deepEqual(maps, []);
});

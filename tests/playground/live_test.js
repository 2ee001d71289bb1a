/** The live water, and the service's animation where that cannot stand in. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameBytes, open, POND, render } from "./fixtures.js";
import { decode } from "./harness.js";

const SIZE = 192 * 128 * 4;

async function play(t, scene) {
  const user = await open(t, scene);
  await user.click("Play");
  await user.settle();
  await user.page.locator("#styles[aria-busy=false]").waitFor();
  const asked = [];
  user.page.on("request", (request) => asked.push(...(request.url().match(/(?<=v1\/)\w+/) ?? [])));
  return { ...user, asked };
}

/** Compares the canvas with the service's frame that the counter names, once that is past the first. */
async function assertLive(user) {
  const { frame, url } = await user.page.evaluate(async () => {
    const number = () => parseInt(document.querySelector("#frame-count").textContent);
    const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    for (;;) {
      await drawn();
      const frame = number();
      await drawn();
      const url = document.querySelector("#picture canvas").toDataURL();
      await drawn();
      if (frame > 1 && frame === number()) return { frame, url };
    }
  });
  const shown = decode(Buffer.from(url.split(",")[1], "base64"));
  const expected = decode(render(await user.scene())).subarray((frame - 1) * SIZE, frame * SIZE);
  assert.equal(shown.length, SIZE);
  const { length } = shown.filter((byte, at) => Math.abs(byte - expected[at]) > 3);
  assert.ok(length <= SIZE / 400, `${length} bytes differ`);
}

const SLOW = { ...POND, output: { frames: 3, fps: 1 } };

test("the live water is the service's frame, and a slider or a colour asks for nothing", async (t) => {
  const user = await play(t, SLOW);
  await assertLive(user);
  await user.page.getByText("Shore", { exact: true }).click();
  const shore = user.page.locator('[data-pointer="/water/shore"]');
  await shore.getByRole("slider", { name: "Reach" }).press("End");
  await shore.getByLabel("Color picker").fill("#ff0000");
  await assertLive(user);
  await user.click("Reset Reach");
  await assertLive(user);
  assert.deepEqual(user.asked, []);
});

test("a switch or a baked value fetches an export, and a wrong value its error", async (t) => {
  const user = await play(t, SLOW);
  for (const tint of [false, { color: "#ff000080" }, { color: "#ff0000ff" }]) {
    await user.type({ ...SLOW, water: { tint } });
    await user.settle();
    assert.deepEqual(user.asked.splice(0), ["export", "unpack"]);
  }
  await assertLive(user);
  await user.type({ ...SLOW, water: { tint: { color: "#ff0000ff" }, shore: { reach: -1 } } });
  await user.settle("failed");
});

test("each body is tuned by itself", async (t) => {
  const tilemap = { rows: ["......", ".~~.~.", ".~~.~.", "......"] };
  const [left, right] = [48, 144].map((x) => ({ where: { at: [x, 48] } }));
  const user = await play(t, { ...SLOW, tilemap, water: [left, right] });
  const shore = { color: "#f0f", reach: 30 };
  await user.type({ ...SLOW, tilemap, water: [left, { ...right, shore }] });
  await assertLive(user);
  assert.deepEqual(user.asked, []);
});

test("a paused page asks for no animation frames", async (t) => {
  const user = await play(t, SLOW);
  await user.click("Pause");
  await user.settle("still");
  const calls = await user.page.evaluate(async () => {
    const ask = requestAnimationFrame.bind(window);
    let calls = 0;
    window.requestAnimationFrame = (callback) => (calls++, ask(callback));
    for (let frames = 0; frames < 3; frames++) await new Promise(ask);
    return calls;
  });
  assert.equal(calls, 0);
});

test("without WebGL 2 the service's animation plays", async (t) => {
  const user = await open(t, POND);
  await user.page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      return kind === "webgl2" ? null : getContext.call(this, kind);
    };
  });
  await user.click("Play");
  await user.settle();
  assertSameBytes(await user.shown(), decode(render(POND)).subarray(0, SIZE));
});

test("what an export cannot show takes over from the live water", async (t) => {
  const user = await play(t, POND);
  for (const output of [{ show: "water" }, { region: [0, 0, 96, 64], pan: [8, 0] }]) {
    await user.type({ ...POND, output: { ...POND.output, ...output } });
    await user.settle();
    assert.equal(await user.page.locator("img#picture").count(), 1);
  }
  assert.ok(!user.asked.includes("export"));
});

test("under max_bytes the counter and the paused frame are the reduced animation's", async (t) => {
  const whole = { ...POND, output: { frames: 30, fps: 30, compression: "small" } };
  const max_bytes = Math.round(render(whole).length / 2);
  const scene = { ...whole, output: { ...whole.output, max_bytes } };
  const frames = decode(render(scene));
  const count = frames.length / SIZE;
  assert.ok(Number.isInteger(count) && count < 30);
  const user = await open(t, scene);
  await user.click("Previous frame");
  await user.settle("still");
  assert.equal(await user.page.locator("#frame-count").textContent(), `${count} / ${count}`);
  assertSameBytes(await user.shown(), frames.subarray(-SIZE));
});

test("the map after one that was too large to play unasked plays", async (t) => {
  const user = await play(t, POND);
  await user.type({ ...POND, output: { frames: 1000, scale: 4, show: "water" } });
  await user.page.getByText("This one is large").waitFor();
  await user.settle("still");
  await user.type(POND);
  await user.settle();
});
